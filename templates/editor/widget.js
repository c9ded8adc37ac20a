// anywidget's entry. Messages go over the notebook's own channel, and an id pairs each with its reply.

const PATIENCE_MILLISECONDS = 15000;

function render({ model, el }) {
  const waiting = new Map();
  const onReply = ({ id, reply }) => waiting.get(id)?.(reply);
  model.on("msg:custom", onReply);
  const page = new EditorPage(el, (message) => new Promise((resolve) => {
    const id = Math.random();
    // A kernel that runs another cell answers late, and one that has stopped never does.
    const timer = setTimeout(() => page.notify(words.no_kernel), PATIENCE_MILLISECONDS);
    waiting.set(id, (reply) => {
      clearTimeout(timer);
      waiting.delete(id);
      resolve(reply);
    });
    model.send({ id, message });
  }));
  return () => model.off("msg:custom", onReply);
}

export default { render };

(() => {
  "use strict";
  const root = document.currentScript.parentElement;
  const data = JSON.parse(root.querySelector('script[type="application/json"]').textContent);
  const picture = root.querySelector(".picture");
  const svg = picture.querySelector("svg");
  const boxOfKey = new Map(data.boxes.map((box, index) => [box.key, index]));
  const marks = data.boxes.map(() => ({}));
  for (const mark of svg.querySelectorAll("[data-role]")) marks[boxOfKey.get(mark.dataset.key)][mark.dataset.role] = mark;
  const children = data.boxes.map(() => []);
  data.boxes.forEach((box, index) => children[box.parent]?.push(index));

  function element(tag, content, className = "") {
    const made = Object.assign(document.createElement(tag), { className });
    made.append(...[content].flat());
    return made;
  }

  function shareLine(code, amount) {
    const swatch = element("i", "");
    swatch.style.background = data.classes[code].color;
    return element("div", [swatch, element("span", data.classes[code].name), element("span", amount)], "share");
  }

  // Pan and zoom move the viewBox.
  const view = svg.viewBox.baseVal;
  const whole = { x: 0, y: 0, width: view.width, height: view.height };
  const inTree = (x, y) => new DOMPoint(x, y).matrixTransform(svg.getScreenCTM().inverse());

  function fit() {
    const grow = Math.max(1.02, Math.min(picture.clientWidth / whole.width, picture.clientHeight / whole.height) / 2.2);
    const [width, height] = [whole.width * grow, whole.height * grow];
    Object.assign(view, { x: (whole.width - width) / 2, y: (whole.height - height) / 2, width, height });
  }

  function pan(across, down) {
    const scale = svg.getScreenCTM().a;
    view.x -= across / scale;
    view.y -= down / scale;
  }

  function zoom(factor, about = { x: view.x + view.width / 2, y: view.y + view.height / 2 }) {
    factor = Math.max(Math.min(factor, 12 / svg.getScreenCTM().a), view.width / whole.width / 4);
    const [x, y] = [about.x - (about.x - view.x) / factor, about.y - (about.y - view.y) / factor];
    Object.assign(view, { x, y, width: view.width / factor, height: view.height / factor });
  }

  // Brings a node into sight at a readable size.
  function reveal(mark) {
    if (svg.getScreenCTM().a < 0.75) zoom(1.2 / svg.getScreenCTM().a);
    const [box, frame] = [mark.getBoundingClientRect(), picture.getBoundingClientRect()];
    if (box.left < frame.left || box.right > frame.right || box.top < frame.top || box.bottom > frame.bottom) {
      pan((frame.left + frame.right - box.left - box.right) / 2, (frame.top + frame.bottom - box.top - box.bottom) / 2);
    }
  }

  let selected = null;

  function select(index) {
    marks[selected]?.node.classList.remove("selected");
    marks[(selected = index)].node.classList.add("selected");
    // A later condition on a feature already holds the earlier ones.
    const conditions = new Map();
    for (let box = data.boxes[index]; box.parent !== null; box = data.boxes[box.parent]) {
      const field = data.nodes.find((node) => node.box === box.parent).field;
      if (!conditions.has(field)) conditions.set(field, box.condition);
    }
    const box = data.boxes[index];
    const rule = [...conditions.values()].reverse().map((text) => element("li", text));
    root.querySelector(".details").replaceChildren(
      rule.length ? element("ol", rule) : element("p", data.start, "hint"),
      element("strong", box.title),
      element("p", box.facts, "hint"),
      ...box.counts.map((count) => shareLine(...count)),
    );
  }

  function neighbour(key) {
    if (selected === null) return 0;
    const arrows = data.sideways ? ["Left", "Right", "Up", "Down"] : ["Up", "Down", "Left", "Right"];
    const siblings = children[data.boxes[selected].parent] ?? [];
    const place = siblings.indexOf(selected);
    const moves = [data.boxes[selected].parent, children[selected][0], siblings[place - 1], siblings[place + 1]];
    return moves[arrows.indexOf(key.slice(5))] ?? selected;
  }

  picture.addEventListener("keydown", (event) => {
    const { key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (key.startsWith("Arrow") && event.shiftKey) {
      pan(60 * ((key === "ArrowLeft") - (key === "ArrowRight")), 60 * ((key === "ArrowUp") - (key === "ArrowDown")));
    } else if (key.startsWith("Arrow")) {
      select(neighbour(key));
      reveal(marks[selected].node);
    } else if (key === "+" || key === "=") zoom(1.3);
    else if (key === "-") zoom(1 / 1.3);
    else if (key === "0") fit();
    else return;
    event.preventDefault();
  });
  picture.addEventListener("wheel", (event) => {
    // Inside a longer page, the wheel scrolls the page until the tree is clicked.
    if (root.parentElement !== document.body && document.activeElement !== picture && !event.ctrlKey) return;
    event.preventDefault();
    zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), inTree(event.clientX, event.clientY));
  }, { passive: false });

  let grip = null;
  picture.addEventListener("pointerdown", (event) => {
    grip = { x: event.clientX, y: event.clientY, moved: 0, node: event.target.closest('[data-role="node"]') };
    picture.setPointerCapture(event.pointerId);
  });
  picture.addEventListener("pointermove", (event) => {
    if (!grip || !event.isPrimary) return;
    const [across, down] = [event.clientX - grip.x, event.clientY - grip.y];
    pan(across, down);
    Object.assign(grip, { x: event.clientX, y: event.clientY, moved: grip.moved + Math.hypot(across, down) });
  });
  picture.addEventListener("pointerup", () => {
    if (grip?.node && grip.moved < 5) select(boxOfKey.get(grip.node.dataset.key));
  });
  picture.addEventListener("lostpointercapture", () => (grip = null));
  const tool = (name, action) => root.querySelector(`.tools [name="${name}"]`).addEventListener("click", action);
  tool("in", () => zoom(1.3));
  tool("out", () => zoom(1 / 1.3));
  tool("fit", fit);
  addEventListener("beforeprint", () => Object.assign(view, whole));
  fit();

  function takes({ op, value }, answer) {
    if (op === "<=") return answer <= Number(value);
    if (op === ">") return answer > Number(value);
    return value.includes(answer) === (op === "=" || op === "in");
  }

  // The same rules as dtviz.predict. NaN is a missing value.
  function trace(answers) {
    const result = { boxes: [], shares: data.classes.map(() => 0), choice: null, notes: new Set() };
    const waiting = [[data.nodes[0], 1]];
    while (waiting.length) {
      const [node, weight] = waiting.pop();
      result.boxes.push(node.box);
      const answer = answers[node.field];
      const branch = node.branches?.find((each) => (Number.isNaN(answer) ? each.missing : takes(each, answer)));
      if (branch) {
        waiting.push([data.nodes[branch.to], weight]);
      } else if (node.branches && (Number.isNaN(answer) || !node.shares)) {
        result.notes.add("blended");
        for (const each of node.branches) if (each.share) waiting.push([data.nodes[each.to], weight * each.share]);
      } else {
        if (node.kind !== "leaf") result.notes.add(node.kind === "split" ? "stopped" : "folded");
        for (const [code, share] of node.shares ?? []) result.shares[code] += weight * share;
        if (weight === 1) result.choice = node.choice;
      }
    }
    const most = Math.max(...result.shares);
    result.choice ??= result.shares.findIndex((share) => share >= most - data.tolerance);
    return result;
  }

  function answerOf(field) {
    if (field.tagName === "SELECT") return parseInt(field.value);
    return field.type === "number" ? field.valueAsNumber : field.valueAsNumber / 86400000;
  }

  const form = root.querySelector("form");
  if (!form) return;
  const output = form.querySelector("output");

  function light(boxes) {
    for (const mark of svg.querySelectorAll(".lit")) mark.classList.remove("lit");
    for (const box of boxes) for (const mark of Object.values(marks[box])) mark.classList.add("lit");
    picture.classList.toggle("tracing", boxes.length > 0);
  }

  function showTrace() {
    const { boxes, shares, choice, notes } = trace([...form.querySelectorAll("select, input")].map(answerOf));
    light(boxes);
    if (!notes.has("blended")) reveal(marks[boxes.at(-1)].node);
    const percent = new Intl.NumberFormat("en", { style: "percent", maximumFractionDigits: 1 });
    output.replaceChildren(
      element("h3", output.dataset.prediction),
      notes.has("folded") ? "" : element("strong", data.outcomes[choice]),
      ...[...notes].map((note) => element("p", output.dataset[note], "hint")),
      ...shares.flatMap((share, code) => (share ? [shareLine(code, percent.format(share))] : [])),
    );
  }

  form.addEventListener("input", showTrace);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    showTrace();
  });
  form.addEventListener("reset", () => {
    light([]);
    output.replaceChildren();
  });
})();

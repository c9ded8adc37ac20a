// Joins the parts, once the view is on the screen and can be measured.

// A tree of up to this many boxes opens whole. A larger one opens with the levels that its frame has room for.
const MOST_OPENED_WHOLE = 48;
const SQUARE_PIXELS_PER_BOX = 22000;

const part = (selector) => root.querySelector(selector);
const onClick = (name, action) => part(`button[name="${name}"]`)?.addEventListener("click", action);

function connectPicture(state, picture, viewport) {
  const { frame } = viewport;
  const embedded = !root.matches(".whole-page > *") || window.top !== window;
  root.classList.toggle("embedded", embedded);
  listenToWheel(frame, viewport, embedded);
  listenToKeys(frame, pictureKeys(state, viewport));
  listenToPointers(frame, viewport, (press) => {
    const button = press.target.closest(".toggle");
    const box = button ? Number(button.dataset.box) : picture.boxAt(viewport.pointAt(press.clientX, press.clientY));
    if (box === undefined) return;
    state.select(box);
    if (button) state.toggle(box);
  });
  onClick("in", () => viewport.zoom(ZOOM_STEP));
  onClick("out", () => viewport.zoom(1 / ZOOM_STEP));
  onClick("fit", () => viewport.fit());

  state.addEventListener("fold", ({ detail: anchor }) => {
    const before = picture.rectOfBox(anchor);
    picture.fold();
    viewport.measure();
    const after = picture.rectOfBox(anchor);
    viewport.pan((before.x - after.x) * viewport.scale, (before.y - after.y) * viewport.scale);
    if (anchor === state.selected && !state.collapsed.has(anchor)) {
      viewport.reveal([anchor, ...state.children[anchor]].map((box) => picture.rectOfBox(box)));
    }
  });
  state.addEventListener("select", () => {
    picture.drawMarks();
    const { selected, parents } = state;
    viewport.reveal([picture.rectOfBox(selected), picture.rectOfBox(selected, true), picture.rectOfBox(parents[selected] ?? 0)]);
  });
  addEventListener("beforeprint", () => viewport.setViewBox(viewport.bounds));
  addEventListener("afterprint", () => viewport.update());
}

function connectOutline(state, picture, viewport, outline) {
  outline.listen();
  state.addEventListener("fold", () => outline.draw());
  state.addEventListener("select", () => {
    showPanel("outline");
    part(".details").replaceChildren(...detailsOf(state.selected, state));
    part(".details").scrollTop = 0;
    outline.showSelection();
  });
  const invitation = part(".details").firstChild;
  state.addEventListener("deselect", () => {
    part(".details").replaceChildren(invitation);
    outline.showSelection();
  });
  for (const [name, levels] of [["collapse", 1], ["expand", Infinity]]) {
    onClick(name, () => {
      state.showLevels(levels);
      viewport.showFromRoot();
    });
  }

  const query = part('input[type="search"]');
  let matches = null;
  query.addEventListener("input", () => {
    matches = query.value.trim() ? search(query.value, state) : null;
    part(".found").textContent = matches ? phrase(matches.length ? "found" : "not_found", { count: matches.length }) : "";
    outline.filter(matches);
    picture.showMatches(matches ?? []);
    if (matches?.length) state.select(matches[0]);
  });
  listenToKeys(query, { Enter: (event) => outline.step(matches ?? [], event.shiftKey ? -1 : 1, true) });
}

function showPanel(name) {
  for (const panel of root.querySelectorAll("[data-panel]")) panel.hidden = panel.dataset.panel !== name;
  for (const tab of root.querySelectorAll(".tabs button")) tab.setAttribute("aria-pressed", tab.name === name);
}

// Dims all but the boxes that a row reaches, and brings its path into view, from its end up.
function showRow(state, picture, viewport, reached, path) {
  picture.showTraced(reached);
  state.expand(path);
  if (path.length) viewport.reveal([...path].reverse().map((box) => picture.rectOfBox(box)));
}

// Siblings may run off the frame, but the last level must not, or its buttons would be cut off.
function collapseToFit(state, viewport) {
  const { clientWidth, clientHeight } = viewport.frame;
  let levels = state.levelsWithin(Math.floor((clientWidth * clientHeight) / SQUARE_PIXELS_PER_BOX));
  levels = Math.min(levels, Math.max(...state.depths));
  do state.showLevels(levels);
  while (--levels > 0 && !viewport.fitsReadably({ ...viewport.bounds, [data.sideways ? "height" : "width"]: 0 }));
}

function start(state, outline) {
  const picture = new Picture(part(".picture > svg"), state);
  const viewport = new Viewport(part(".picture"), picture);
  connectPicture(state, picture, viewport);
  connectOutline(state, picture, viewport, outline);
  if (data.boxes.length > MOST_OPENED_WHOLE && !viewport.fitsReadably()) collapseToFit(state, viewport);
  outline.draw();
  viewport.showFromRoot();
  showRow(state, picture, viewport, data.highlighted, data.highlighted);

  for (const name of ["outline", "trace"]) onClick(name, () => showPanel(name));
  if (part("form")) {
    listenToTrace(part("form"), (reached, path) => {
      part(".verdict")?.remove();
      // A ring left from before would look like the row's answer.
      state.deselect();
      showRow(state, picture, viewport, reached, path);
    });
  }
  return viewport;
}

function startWhenShown() {
  const state = new TreeState(data.boxes);
  const outline = new Outline(part('[role="tree"]'), state);
  let viewport = null;
  const refresh = () => {
    if (!part(".picture").clientWidth || matchMedia("print").matches) return;
    viewport ??= start(state, outline);
    viewport.update();
  };
  refresh();
  new ResizeObserver(refresh).observe(part(".picture"));
}

startWhenShown();

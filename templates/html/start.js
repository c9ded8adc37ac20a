// Joins the parts, once the view is on the screen and can be measured.

const NARROW_FRAME_PIXELS = 520;
const SQUARE_PIXELS_PER_BOX = 6000;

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
    const point = viewport.pointAt(press.clientX, press.clientY);
    const box = button ? picture.buttonNearest(point) : picture.boxAt(point);
    if (box === undefined) return;
    state.select(box);
    if (button) state.toggle(box);
  });
  onClick("in", () => viewport.zoom(ZOOM_STEP));
  onClick("out", () => viewport.zoom(1 / ZOOM_STEP));
  onClick("fit", () => viewport.fit());
  onClick("svg", () => saveSvg(picture));
  onClick("png", () => savePng(picture));

  state.addEventListener("fold", ({ detail: anchor }) => {
    const [before, wasInView] = [picture.placeOf(anchor), viewport.shows(viewport.inked)];
    picture.fold();
    viewport.measure();
    const after = picture.placeOf(anchor);
    viewport.pan((before.x - after.x) * viewport.scale, (before.y - after.y) * viewport.scale);
    const hasRoom = viewport.scale <= viewport.scaleToFit(viewport.bounds);
    if ((wasInView || hasRoom) && viewport.fitsReadably(viewport.bounds)) viewport.reveal([viewport.inked]);
    else if (anchor === state.selected && !state.collapsed.has(anchor)) {
      viewport.reveal([anchor, ...state.children[anchor]].map((box) => picture.rectOfBox(box)));
    }
  });
  state.addEventListener("select", () => {
    picture.drawMarks();
    revealSelection(state, picture, viewport);
  });
  state.addEventListener("deselect", () => picture.drawMarks());
  addEventListener("beforeprint", () => viewport.setViewBox(viewport.bounds));
  addEventListener("afterprint", () => viewport.update());
}

function revealSelection({ selected, parents }, picture, viewport) {
  if (selected === null) return;
  viewport.reveal([picture.rectOfBox(selected), picture.rectOfBox(selected, true), picture.rectOfBox(parents[selected] ?? 0)]);
}

function connectOutline(state, picture, viewport, outline) {
  outline.listen();
  state.addEventListener("fold", () => outline.draw());
  state.addEventListener("select", () => {
    showPanel("outline");
    part(".details").replaceChildren(...detailsOf(state.selected, state));
    part(".details").scrollTop = 0;
    part('[name="path"]').disabled = false;
    outline.showSelection();
  });
  const invitation = part(".details").firstChild;
  state.addEventListener("deselect", () => {
    part(".details").replaceChildren(invitation);
    part('[name="path"]').disabled = true;
    outline.showSelection();
  });
  const foldings = { collapse: () => state.showLevels(1), expand: () => state.showLevels(Infinity), path: () => state.showOnlyPath(state.selected) };
  for (const [name, fold] of Object.entries(foldings)) {
    onClick(name, () => {
      fold();
      viewport.showFromRoot();
      revealSelection(state, picture, viewport);
    });
  }
  // In the search field, Escape first clears the text.
  root.addEventListener("keydown", ({ key, target }) => key === "Escape" && !target.value && state.deselect());

  const query = part('input[type="search"]');
  let [search, matches] = [null, null];
  query.addEventListener("input", () => {
    search ??= new Search(state);
    matches = searchable(query.value) ? search.find(query.value) : null;
    part(".found").textContent = matches ? phrase(matches.length ? "found" : "not_found", { count: matches.length }) : "";
    outline.filter(matches);
    picture.showMatches(matches ?? []);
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

// A tree opens with as many levels as can be seen whole. If even the first is too much, it runs off the frame.
function collapseToFit(state, viewport) {
  const { clientWidth, clientHeight } = viewport.frame;
  let levels = state.levelsWithin(Math.floor((clientWidth * clientHeight) / SQUARE_PIXELS_PER_BOX));
  levels = Math.min(levels, Math.max(...state.depths));
  if (viewport.fitsWhole()) return;
  while (levels > 0 && !viewport.fitsReadably()) state.showLevels(levels--);
}

// Gives whether the address held a view.
function showAddress(state, picture, viewport) {
  const view = viewInAddress();
  if (!view) return false;
  state.collapseWhere((box) => view.collapsed.has(box));
  viewport.showFromRoot();
  if (view.selected === undefined) state.deselect();
  else state.select(view.selected, false);
  return true;
}

function start(state, outline) {
  const [isNarrow, narrow] = [part(".canvas").clientWidth < NARROW_FRAME_PIXELS, part("template")?.content.firstElementChild];
  if (isNarrow && narrow) part(".canvas > svg").replaceWith(narrow);
  const picture = new Picture(part(".canvas > svg"), state, isNarrow);
  const viewport = new Viewport(part(".canvas"), picture);
  connectPicture(state, picture, viewport);
  connectOutline(state, picture, viewport, outline);
  outline.draw();
  if (showAddress(state, picture, viewport)) {
    picture.showTraced(data.highlighted);
  } else {
    collapseToFit(state, viewport);
    viewport.showFromRoot();
    showRow(state, picture, viewport, data.highlighted, data.highlighted);
  }
  addEventListener("hashchange", () => showAddress(state, picture, viewport));
  for (const change of ["fold", "select", "deselect"]) state.addEventListener(change, () => writeAddress(state));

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
    if (!part(".canvas").clientWidth || matchMedia("print").matches) return;
    viewport ??= start(state, outline);
    viewport.update();
  };
  if (viewInAddress() && root.closest("details")) {
    root.closest("details").open = true;
    root.scrollIntoView();
  }
  refresh();
  new ResizeObserver(refresh).observe(part(".canvas"));
}

startWhenShown();

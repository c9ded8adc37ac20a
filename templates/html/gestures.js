// The mouse, touch and keyboard on the picture. In a longer page, the wheel and a vertical swipe belong to the page.

const ZOOM_STEP = 1.3;
const PAN_STEP_PIXELS = 60;
const TAP_PIXELS = 8;

function listenToWheel(frame, viewport, embedded) {
  frame.addEventListener("wheel", (event) => {
    // A pinch on a trackpad arrives as the wheel with Ctrl.
    if (embedded && !event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const pixelsPerUnit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 25;
    if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) return viewport.pan(-event.deltaX * pixelsPerUnit, 0);
    const steps = clamp((-event.deltaY * pixelsPerUnit) / (event.ctrlKey ? 25 : 100), -1, 1);
    viewport.zoom(ZOOM_STEP ** steps, viewport.pointAt(event.clientX, event.clientY));
  }, { passive: false });
}

// One pointer drags, and two pinch. `onTap` gets the press of a pointer that was lifted where it went down.
function listenToPointers(frame, viewport, onTap) {
  const pointers = new Map();
  let press = null;

  function grip() {
    const [first, second = first] = pointers.values();
    return { x: (first.x + second.x) / 2, y: (first.y + second.y) / 2, spread: Math.hypot(first.x - second.x, first.y - second.y) };
  }

  frame.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    press = pointers.size ? null : event;
    pointers.set(event.pointerId, { x: event.clientX, y: event.clientY });
    frame.setPointerCapture(event.pointerId);
  });
  frame.addEventListener("pointermove", (event) => {
    if (!pointers.has(event.pointerId)) return;
    if (press && Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) < TAP_PIXELS) return;
    press = null;
    const before = grip();
    pointers.set(event.pointerId, { x: event.clientX, y: event.clientY });
    const after = grip();
    viewport.pan(after.x - before.x, after.y - before.y);
    if (before.spread && after.spread) viewport.zoom(after.spread / before.spread, viewport.pointAt(after.x, after.y));
  });
  frame.addEventListener("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && press) onTap(press);
  });
  frame.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  // Without this, a page that may scroll would take two fingers moving up or down for itself.
  frame.addEventListener("touchmove", (event) => {
    if (event.touches.length > 1 && event.cancelable) event.preventDefault();
  }, { passive: false });
}

// `actions` maps a key's name, with "Shift+" before an arrow, to what it does.
function listenToKeys(target, actions) {
  target.addEventListener("keydown", (event) => {
    const action = actions[event.shiftKey && event.key.startsWith("Arrow") ? `Shift+${event.key}` : event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action(event);
  });
}

function pictureKeys(state, viewport) {
  const sibling = (step) => (box) => {
    const siblings = state.children[state.parents[box]] ?? [];
    return siblings[siblings.indexOf(box) + step];
  };
  const firstChild = (box) => state.children[box][0];
  const [toParent, toChild, toPrevious, toNext] = [(box) => state.parents[box], firstChild, sibling(-1), sibling(1)].map(
    (next) => () => state.select(state.selected === null ? 0 : (next(state.selected) ?? state.selected)),
  );
  const toggle = () => (state.selected === null ? state.select(0) : state.toggle(state.selected));
  return {
    ArrowUp: data.sideways ? toPrevious : toParent,
    ArrowDown: data.sideways ? toNext : toChild,
    ArrowLeft: data.sideways ? toParent : toPrevious,
    ArrowRight: data.sideways ? toChild : toNext,
    "Shift+ArrowUp": () => viewport.pan(0, PAN_STEP_PIXELS),
    "Shift+ArrowDown": () => viewport.pan(0, -PAN_STEP_PIXELS),
    "Shift+ArrowLeft": () => viewport.pan(PAN_STEP_PIXELS, 0),
    "Shift+ArrowRight": () => viewport.pan(-PAN_STEP_PIXELS, 0),
    Enter: toggle,
    " ": toggle,
    Home: () => state.select(0),
    "+": () => viewport.zoom(ZOOM_STEP),
    "=": () => viewport.zoom(ZOOM_STEP),
    "-": () => viewport.zoom(1 / ZOOM_STEP),
    0: () => viewport.fit(),
  };
}

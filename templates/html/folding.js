// Hiding collapsed branches in the picture, and closing up the space that they leave.
//
// The picture was laid out in full when the page was written. Cutting its empty strips out needs no knowledge of
// the layout: cards and labels move as wholes, and each point of a branch moves with the strip that it lies in.

const CLOSED_SPACING = 7;
const SHORT_BRANCH = 16;

// Everything drawn, as pieces that are measured once. A piece that belongs to no box is a heading, a legend or an axis.
function piecesOf(svg) {
  const boxOfKey = new Map(data.boxes.map((box, index) => [box.key, index]));
  const [background, ...shapes] = svg.querySelectorAll(":scope > :is(g, rect, ellipse, path, text)");
  const pieces = shapes.map((shape) => {
    const { role, key } = shape.dataset;
    const stretches = role === "branch" || shape.tagName === "path";
    const paths = stretches ? [shape, ...shape.children].filter((each) => each.tagName === "path") : [];
    const drawn = rectOf(shape);
    const outlines = paths.map((path) => [path, path.getAttribute("d")]);
    return { shape, role, box: boxOfKey.get(key), stretches, outlines, drawn, rect: drawn, visible: true };
  });
  background.remove();
  const withRow = new Set(pieces.filter(({ role }) => role === "folded").map(({ box }) => box));
  for (const piece of pieces) piece.givesWay = piece.role === "node" && withRow.has(piece.box);
  return pieces;
}

// Shows only the `visible` boxes, and updates each piece's `rect` and `visible`. In a table or an outline, a
// `collapsed` question gives way to the row that it would have as a group. With `shortBranches`, the levels
// of cards that grow sideways close up too.
function foldPieces(pieces, visible, collapsed, shortBranches) {
  const [axis, size] = data.sideways ? ["y", "height"] : ["x", "width"];
  // The heading and legend of a tree that grows down are beside no strip.
  const movable = pieces.filter((piece) => data.sideways || piece.box !== undefined);
  for (const piece of movable) {
    piece.visible = piece.box === undefined || visible.has(piece.box);
    if (piece.role === "folded") piece.visible &&= collapsed.has(piece.box);
    if (piece.givesWay) piece.visible &&= !collapsed.has(piece.box);
    piece.shape.classList.toggle("collapsed", !piece.visible);
  }
  const spans = movable
    .filter((piece) => !piece.stretches && (piece.visible || !(piece.role === "folded" || (piece.givesWay && visible.has(piece.box)))))
    .map(({ drawn, visible }) => ({ start: drawn[axis], end: drawn[axis] + drawn[size], visible }));
  const moved = { x: (place) => place, y: (place) => place, [axis]: closingUp(spans, CLOSED_SPACING) };
  if (shortBranches) {
    const cards = movable.filter((piece) => piece.visible && piece.box !== undefined && !piece.stretches);
    const columns = cards.map(({ drawn }) => ({ start: drawn.x, end: drawn.x + drawn.width, visible: true }));
    moved.x = closingUp([{ start: 0, end: Infinity, visible: false }, ...columns], SHORT_BRANCH);
  }
  for (const piece of movable.filter((each) => each.visible)) {
    const { x, y, width, height } = piece.drawn;
    const corner = { x: piece.box === undefined ? x : moved.x(x), y: moved.y(y) };
    if (piece.stretches) piece.rect = { ...corner, width: moved.x(x + width) - corner.x, height: moved.y(y + height) - corner.y };
    else movePiece(piece, corner);
    for (const [path, outline] of piece.outlines) {
      path.setAttribute("d", outline.replace(/(-?[\d.]+) (-?[\d.]+)/g, (_, across, down) => `${moved.x(Number(across))} ${moved.y(Number(down))}`));
    }
  }
  if (data.labelsOnLines) keepLabelsOnLines(pieces, axis);
  if (!data.sideways) raiseLegend(pieces);
}

// A label on a slanting line stays the same part of the way from the parent to the child.
function keepLabelsOnLines(pieces, axis) {
  const cards = new Map(pieces.filter((piece) => piece.role === "node").map((piece) => [piece.box, piece]));
  for (const label of pieces.filter((piece) => piece.role === "label" && piece.visible)) {
    const ends = [cards.get(data.boxes[label.box].parent), cards.get(label.box)];
    const [from, to, at] = [...ends, label].map((piece) => centreOf(piece.drawn)[axis]);
    const [fromShift, toShift] = ends.map((piece) => piece.rect[axis] - piece.drawn[axis]);
    movePiece(label, { [axis]: label.drawn[axis] + fromShift + (toShift - fromShift) * clamp((at - from) / (to - from || 1), 0, 1) });
  }
}

function movePiece(piece, corner) {
  piece.rect = { ...piece.rect, ...corner };
  piece.shape.setAttribute("transform", `translate(${piece.rect.x - piece.drawn.x} ${piece.rect.y - piece.drawn.y})`);
}

// Keeps what is under a tree that grows down just under its lowest visible level.
function raiseLegend(pieces) {
  const bottomOf = (some) => some.reduce((lowest, { drawn }) => Math.max(lowest, drawn.y + drawn.height), 0);
  const ofTree = pieces.filter((piece) => piece.box !== undefined);
  const [bottom, visibleBottom] = [bottomOf(ofTree), bottomOf(ofTree.filter((piece) => piece.visible))];
  const shift = Math.min(visibleBottom + 2 * CLOSED_SPACING - bottom, 0);
  for (const piece of pieces.filter(({ box, drawn }) => box === undefined && drawn.y >= bottom)) {
    movePiece(piece, { y: piece.drawn.y + shift });
  }
}

// A function from a place on the axis to its place once the strips that hold only hidden spans are narrowed.
function closingUp(spans, spacing) {
  const strips = [];
  let [filledTo, hiddenTo, removed] = [0, 0, 0];
  for (const { start, end, visible } of spans.sort((a, b) => a.start - b.start)) {
    if (!visible) {
      hiddenTo = Math.max(hiddenTo, end);
      continue;
    }
    if (hiddenTo > filledTo && start - filledTo > spacing) {
      strips.push({ start: filledTo, length: start - filledTo, removedBefore: removed });
      removed += start - filledTo - spacing;
    }
    filledTo = Math.max(filledTo, end);
  }
  return (place) => {
    const strip = strips.findLast((each) => each.start < place);
    if (!strip) return place;
    const inside = Math.min(place - strip.start, strip.length);
    return place - strip.removedBefore - inside * (1 - spacing / strip.length);
  };
}

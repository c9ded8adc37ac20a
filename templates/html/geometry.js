// Rectangles, as { x, y, width, height }.

const AXES = [["x", "width"], ["y", "height"]];

function centreOf({ x, y, width, height }) {
  return { x: x + width / 2, y: y + height / 2 };
}

function clamp(number, least, most) {
  return Math.min(Math.max(number, least), most);
}

function rectOf(shape) {
  const { x, y, width, height } = shape.getBBox();
  return { x, y, width, height };
}

function unionOf(rects) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, width, height } of rects) {
    [left, top] = [Math.min(left, x), Math.min(top, y)];
    [right, bottom] = [Math.max(right, x + width), Math.max(bottom, y + height)];
  }
  return { x: left, y: top, width: right - left, height: bottom - top };
}

function padded({ x, y, width, height }, margin) {
  return { x: x - margin, y: y - margin, width: width + 2 * margin, height: height + 2 * margin };
}

// Moves each row, node and bar from where the last slide had it to where this one has it.

const GLIDE = { duration: 700, easing: "ease-in-out" };
const STRETCHED = ["branch", "bar", "ring"];
const IN_TREE = ["node", "label", "branch", "ring"];

// The parts of a slide that can move. If the candidate that was chosen has an `area` with parts of its own, those alone.
function partsOf(slide, area) {
  const parts = [...slide?.querySelectorAll('[data-key]:not([data-role="choice"])') ?? []];
  const { top, bottom } = area?.getBoundingClientRect() ?? {};
  const inside = parts.filter((part) => part.getBoundingClientRect().top >= top && part.getBoundingClientRect().top < bottom);
  return inside.length ? inside : parts;
}

// Where parts are on the screen now, by their keys. A part that is still moving is caught on its way.
function placesOf(parts) {
  const places = new Map();
  for (const part of parts) {
    const { x, y, width, height } = part.getBBox(), role = part.dataset.role;
    const { a, d, e, f } = new DOMMatrix(getComputedStyle(part).transform);
    const box = { x: a * x + e, y: d * y + f, width: a * width, height: d * height };
    if (role === "line") box.width = box.height;  // a table's line stands for a chip at its start
    const centre = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
    if (!places.has(part.dataset.key)) places.set(part.dataset.key, []);
    places.get(part.dataset.key).push({ ...box, ...centre, part, role });
  }
  return places;
}

// A row may be on a slide several times. If it is new, its later copies come out of the first, as rows leave a node.
function originOf(index, now, before) {
  if (!before) return index ? now[0] : null;
  if (before.length === now.length) return before[index];
  const distance = (place) => Math.hypot(place.x - now[index].x, place.y - now[index].y);
  return before.reduce((nearest, place) => (distance(place) < distance(nearest) ? place : nearest));
}

function transformFrom(from, to) {
  const ratio = (side) => (from[side] && to[side] ? from[side] / to[side] : 1);
  const even = to.role === "line" ? 1 : Math.sqrt(ratio("width") * ratio("height"));
  const [across, down] = STRETCHED.includes(to.role) ? [ratio("width"), ratio("height")] : [even, even];
  return `matrix(${across}, 0, 0, ${down}, ${from.x - across * to.x}, ${from.y - down * to.y})`;
}

function glide(before, slide) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const hadTree = [...before.values()].some(([place]) => place.role === "node");
  for (const [key, now] of placesOf(partsOf(slide))) {
    now.forEach((to, index) => {
      const from = originOf(index, now, before.get(key));
      if (from && (to.role !== "line" || from.role === "line")) to.part.animate({ transform: [transformFrom(from, to), "none"] }, GLIDE);
      else if (hadTree && IN_TREE.includes(to.role)) to.part.animate([{ opacity: 0 }, { opacity: 0 }, { opacity: 1 }], GLIDE);
    });
  }
}

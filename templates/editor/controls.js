// Small parts of the page.

// `id` names a control, so that it keeps the focus when its part of the page is drawn again.
function button(id, content, action, className = "") {
  const made = element("button", className, ...[content].flat());
  Object.assign(made, { type: "button", name: id, onclick: action });
  return made;
}

function redraw(part, ...content) {
  const focused = part.contains(document.activeElement) ? document.activeElement.getAttribute("name") : null;
  const scrolled = [...part.querySelectorAll("[data-scroll]")].map((each) => [each.dataset.scroll, each.scrollTop]);
  part.replaceChildren(...content.filter(Boolean));
  for (const [name, top] of scrolled) part.querySelector(`[data-scroll="${name}"]`)?.scrollTo(0, top);
  if (focused) [...part.querySelectorAll("[name]")].find((each) => each.getAttribute("name") === focused)?.focus({ preventScroll: true });
}

// A group's rate, mean or commonest class, in the picture's colours.
function badge({ figure, color, ink }) {
  const made = element("b", "badge", figure);
  Object.assign(made.style, { background: color, color: ink });
  return made;
}

function bar(share, color) {
  const fill = element("i");
  Object.assign(fill.style, { width: `${100 * share}%`, background: color ?? "" });
  return element("span", "bar", fill);
}

// Making elements and phrases. Users' text only ever goes in as text nodes.

function element(tag, className, ...content) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...content);
  return made;
}

function svgElement(tag, attributes, ...content) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  setAttributes(made, attributes);
  made.append(...content);
  return made;
}

function setAttributes(target, attributes) {
  for (const [name, value] of Object.entries(attributes)) target.setAttribute(name, value);
}

function phrase(key, values) {
  return data.words[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

function swatch(color) {
  const made = element("i", "swatch");
  made.style.background = color ?? "none";
  return made;
}

const CLASSES_LISTED = 4;

// A line for each class, largest first, from [class index, share, text]. A long list shows its end on request.
function classList(amounts) {
  const lines = [...amounts].sort((a, b) => b[1] - a[1]).map(([index, share, text]) => {
    const amount = Object.assign(element("data", "", text), { value: share });
    return element("div", "share", swatch(data.classes[index].color), element("span", "", data.classes[index].name), amount);
  });
  if (lines.length <= CLASSES_LISTED + 1) return lines;
  const rest = lines.splice(CLASSES_LISTED);
  return [...lines, element("details", "", element("summary", "", phrase("more", { count: rest.length })), ...rest)];
}

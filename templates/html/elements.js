// Making elements and phrases. Users' text only ever goes in as text nodes.

function element(tag, className, ...content) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...content);
  return made;
}

function svgElement(tag, attributes, ...content) {
  const made = withAttributes(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
  made.append(...content);
  return made;
}

function withAttributes(target, attributes) {
  for (const [name, value] of Object.entries(attributes)) target.setAttribute(name, value);
  return target;
}

function filled(form, values) {
  return form.replace(/\{(\w+)\}/g, (whole, name) => values[name] ?? whole);
}

function download(name, blob) {
  const link = Object.assign(element("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

function swatch(color) {
  const made = element("i", "swatch");
  made.style.background = color ?? "none";
  return made;
}

// Scrolls only this panel, where scrollIntoView would move the page as well.
function scrollWithin(panel, target) {
  const [outer, inner] = [panel.getBoundingClientRect(), target.getBoundingClientRect()];
  panel.scrollTop += Math.min(Math.max(0, inner.bottom - outer.bottom), inner.top - outer.top);
}

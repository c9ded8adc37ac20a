// Keeping a view: in the address, or as a picture.

const PNG_PIXELS_PER_POINT = 300 / 72;
// What every browser's canvas can hold.
const LARGEST_CANVAS = { area: 16e6, side: 16000 };

// Such as #collapsed=3,8&node=5, by the nodes' own numbers.
function writeAddress(state) {
  const keyOf = (box) => encodeURIComponent(data.boxes[box].key);
  const collapsed = state.visibleBoxes().filter((box) => state.collapsed.has(box));
  const node = state.selected === null ? "" : `&node=${keyOf(state.selected)}`;
  try {
    history.replaceState(null, "", `#collapsed=${collapsed.map(keyOf).join(",")}${node}`);
  } catch {
    // A frame with no address of its own, as in a notebook.
  }
}

function viewInAddress() {
  const parts = /^#collapsed=([^&]*)(?:&node=(.*))?$/.exec(location.hash);
  if (!parts) return null;
  const boxOf = new Map(data.boxes.map(({ key }, box) => [encodeURIComponent(key), box]));
  return { collapsed: new Set(parts[1].split(",").map((key) => boxOf.get(key))), selected: boxOf.get(parts[2]) };
}

// What is open, with no selection, as a file that needs none of this page's styles.
function svgOfView(picture) {
  const copy = picture.svg.cloneNode(true);
  const colors = getComputedStyle(root);
  const [ground, muted] = ["--ground", "--muted"].map((name) => colors.getPropertyValue(name).trim());
  const each = (selector, change) => copy.querySelectorAll(selector).forEach(change);
  each(".collapsed, .marks, .reach, .toggle.open, desc", (shape) => shape.remove());
  each(".dimmed", (shape) => shape.setAttribute("opacity", 0.28));
  each(".toggle rect", (shape) => shape.setAttribute("fill", muted));
  each(".toggle text", (shape) => withAttributes(shape, { fill: ground, "font-weight": 700, "text-anchor": "middle", dy: "0.36em" }));
  const bounds = picture.bounds();
  const { x, y, width, height } = bounds;
  copy.querySelector("style").after(svgElement("rect", { ...bounds, fill: ground }));
  withAttributes(copy, { viewBox: `${x} ${y} ${width} ${height}`, width: `${width}pt`, height: `${height}pt` });
  return new XMLSerializer().serializeToString(copy);
}

function fileName(picture, suffix) {
  return `${picture.svg.querySelector("title").textContent || "tree"}.${suffix}`;
}

function saveSvg(picture) {
  download(fileName(picture, "svg"), new Blob([svgOfView(picture)], { type: "image/svg+xml" }));
}

async function savePng(picture) {
  const { width, height } = picture.bounds();
  const scale = Math.min(PNG_PIXELS_PER_POINT, Math.sqrt(LARGEST_CANVAS.area / width / height), LARGEST_CANVAS.side / Math.max(width, height));
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svgOfView(picture))}` });
  await image.decode();
  const canvas = Object.assign(element("canvas"), { width: width * scale, height: height * scale });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  canvas.toBlob((blob) => download(fileName(picture, "png"), blob));
}

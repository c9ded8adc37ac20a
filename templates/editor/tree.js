// dtviz's own picture, with a target over each node for the mouse, a finger and the keyboard.

const PIXELS_PER_POINT = { least: 1, most: 1.5, mostForCards: 2.2 };
// Beside a row, for the tag on a split that the user chose.
const GUTTER_POINTS = 26;

class TreePicture {
  constructor(onChoose) {
    this.onChoose = onChoose;
    this.frame = withAttributes(element("div", "tree"), { role: "tree", tabindex: 0, "aria-label": words.picture });
    this.frame.addEventListener("click", ({ target }) => target.dataset.node && onChoose(Number(target.dataset.node)));
    this.frame.addEventListener("keydown", (event) => this.onKey(event));
    // Several editors may share a notebook.
    this.idPrefix = `dtviz-${Math.random().toString(36).slice(2)}-`;
    this.boxes = [];
  }

  // The width in points that the picture should be laid out for.
  get room() {
    const pixels = this.frame.clientWidth || 800;
    return pixels / (pixels < 600 ? 1.3 : PIXELS_PER_POINT.most) - (pixels < 600 ? 8 : 26) - GUTTER_POINTS;
  }

  show({ svg, boxes, inRows }) {
    Object.assign(this, { boxes, inRows });
    this.svg = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
    for (const name of ["role", "width", "height"]) this.svg.removeAttribute(name);
    this.svg.querySelector("title").remove();
    this.drawnWidth = this.svg.viewBox.baseVal.width;
    if (inRows) this.svg.viewBox.baseVal.width += GUTTER_POINTS;
    this.frame.replaceChildren(this.svg);
    this.measure();
  }

  // Call when the frame's size changes. A notebook may draw the editor before it is on the screen.
  measure() {
    if (!this.svg || !this.frame.clientWidth) return;
    const { width, height } = this.svg.viewBox.baseVal;
    const padding = 2 * parseFloat(getComputedStyle(this.frame).paddingLeft) + 1;
    // Rows scroll like a page. Cards are better seen whole.
    const fitted = Math.min((this.frame.clientWidth - padding) / width, this.inRows ? Infinity : (this.frame.clientHeight - padding) / height);
    this.svg.style.width = `${width * clamp(fitted, PIXELS_PER_POINT.least, this.inRows ? PIXELS_PER_POINT.most : PIXELS_PER_POINT.mostForCards)}px`;
    // Rows keep their left edge as the tree changes.
    this.svg.style.marginLeft = this.inRows ? 0 : "";
    const shapes = new Map([...this.svg.querySelectorAll('[data-role="node"]')].map((shape) => [Number(shape.dataset.key), shape]));
    const [whole, rects] = [this.svg.getBoundingClientRect(), this.boxes.map(({ node }) => shapes.get(node).getBoundingClientRect())];
    const tags = [];
    const targets = this.boxes.map((box, place) => {
      const [left, top, across, down] = [rects[place].x - whole.x, rects[place].y - whole.y, rects[place].width, rects[place].height].map((pixels) => (pixels * width) / whole.width);
      const rect = this.inRows ? { x: 1, y: top - 1.5, width: width - 2, height: down + 3 } : padded({ x: left, y: top, width: across, height: down }, 2.5);
      const tag = this.inRows ? { x: this.drawnWidth - 5, y: top + down / 2 - 5 } : { x: left + across - 22, y: top - 6 };
      if (box.isChosen) tags.push(svgElement("rect", { ...tag, width: 27, height: 10, rx: 5 }), svgElement("text", { x: tag.x + 13.5, y: tag.y + 7.4 }, words.yours));
      return svgElement("rect", { ...rect, rx: 4, id: this.idPrefix + box.node, role: "treeitem", "aria-level": box.level, "aria-label": box.label, "data-node": box.node });
    });
    for (const old of this.svg.querySelectorAll(".targets, .tags")) old.remove();
    this.svg.querySelector("rect").after(svgElement("g", { class: "targets" }, ...targets));
    this.svg.append(svgElement("g", { class: "tags" }, ...tags));
    this.mark(this.chosen);
  }

  mark(node) {
    this.chosen = node;
    this.frame.querySelector("[aria-selected]")?.removeAttribute("aria-selected");
    const target = this.frame.querySelector(`[data-node="${node}"]`);
    if (!target) return;
    target.setAttribute("aria-selected", true);
    this.frame.setAttribute("aria-activedescendant", target.id);
    scrollWithin(this.frame, target);
  }

  onKey(event) {
    const place = this.boxes.findIndex(({ node }) => node === this.chosen);
    const [parent, child] = [this.boxes[this.boxes[place]?.parent], this.boxes.find((box) => box.parent === place)];
    const next = { ArrowDown: this.boxes[place + 1], ArrowUp: this.boxes[place - 1], ArrowLeft: parent, ArrowRight: child, Home: this.boxes[0], End: this.boxes.at(-1) };
    if (!(event.key in next)) return;
    event.preventDefault();
    if (next[event.key]) this.onChoose(next[event.key].node);
  }
}

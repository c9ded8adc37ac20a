// The picture: where each box is, and the marks for the selection, collapsed boxes, matches and a traced row.

class Picture {
  // The SVG must be on the screen, since it is measured.
  constructor(svg, state) {
    this.state = state;
    this.pieces = piecesOf(svg);
    this.piecesOfBox = data.boxes.map(() => []);
    for (const piece of this.pieces) this.piecesOfBox[piece.box]?.push(piece);
    const sizes = [...svg.querySelectorAll("text")].map((text) => Number(text.getAttribute("font-size")));
    this.smallestText = sizes.reduce((least, size) => Math.min(least, size));
    this.marks = svg.appendChild(svgElement("g", { class: "marks" }));
    this.matches = new Set();
    this.traced = new Set();
  }

  // Of the box's card, or with `withLabel` also of the label on its branch.
  rectOfBox(box, withLabel = false) {
    const pieces = this.piecesOfBox[box].filter(({ role }) => role === "node" || (withLabel && role === "label"));
    return unionOf(pieces.map((piece) => piece.rect));
  }

  // Of the tree's own visible pieces, without the heading and legend.
  treeRects() {
    return this.pieces.filter((piece) => piece.visible && piece.box !== undefined).map((piece) => piece.rect);
  }

  bounds() {
    const rects = this.pieces.filter((piece) => piece.visible).map((piece) => piece.rect);
    return padded(unionOf([...rects, ...this.buttonBoxes().map((box) => this.buttonRect(box))]), this.smallestText * 1.5);
  }

  // The box whose card, row or label holds a point, if there is one.
  boxAt({ x, y }) {
    const holds = (rect) => x >= rect.x && x <= rect.x + rect.width && y >= rect.y && y <= rect.y + rect.height;
    return this.pieces.findLast((piece) => piece.visible && piece.role && !piece.stretches && holds(padded(piece.rect, 2)))?.box;
  }

  fold() {
    foldPieces(this.pieces, new Set(this.state.visibleBoxes()));
    this.drawMarks();
  }

  showMatches(boxes) {
    this.matches = new Set(boxes);
    this.drawMarks();
  }

  // With no boxes, nothing is dimmed.
  showTraced(boxes) {
    this.traced = new Set(boxes);
    this.drawMarks();
  }

  isDimmed(box) {
    return this.traced.size > 0 && box !== undefined && !this.traced.has(box) && box !== this.state.selected;
  }

  drawMarks() {
    for (const { shape, box } of this.pieces) shape.classList.toggle("dimmed", this.isDimmed(box));
    const ring = (box, name) => {
      const rect = padded(this.rectOfBox(box), this.smallestText * 0.4);
      return svgElement("rect", { ...rect, rx: this.smallestText * 0.8, class: name });
    };
    const { selected } = this.state;
    this.marks.replaceChildren(
      ...this.state.visibleBoxes().filter((box) => this.matches.has(box)).map((box) => ring(box, "match")),
      ...(selected === null ? [] : [ring(selected, "selection")]),
      ...this.buttonBoxes().map((box) => this.button(box)),
    );
  }

  // A collapsed box has a button that expands it, and the selected box has one that collapses it.
  buttonBoxes() {
    const { collapsed, selected, children } = this.state;
    return this.state.visibleBoxes().filter((box) => collapsed.has(box) || (box === selected && children[box].length));
  }

  buttonText(box) {
    return this.state.collapsed.has(box) ? `+${this.state.descendants[box]}` : "−";
  }

  buttonRect(box) {
    const card = this.rectOfBox(box);
    const height = Math.min(this.smallestText * 2.1, card.height);
    const width = Math.max(height, this.smallestText * (1.2 + 0.62 * this.buttonText(box).length));
    if (data.sideways) return { x: card.x + card.width + 1, y: card.y + (card.height - height) / 2, width, height };
    return { x: card.x + (card.width - width) / 2, y: card.y + card.height + 1, width, height };
  }

  button(box) {
    const rect = this.buttonRect(box);
    const middle = { x: rect.x + rect.width / 2, y: rect.y + rect.height / 2 };
    return svgElement(
      "g",
      { class: this.isDimmed(box) ? "toggle dimmed" : "toggle", "data-box": box },
      svgElement("rect", { ...rect, rx: rect.height / 2 }),
      svgElement("text", { ...middle, "font-size": this.smallestText }, this.buttonText(box)),
    );
  }
}

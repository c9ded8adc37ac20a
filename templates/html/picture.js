// The picture: where each box is, and the marks for the selection, collapsed boxes, matches and a traced row.

const FINGER_PIXELS = 44;

class Picture {
  // The SVG must be on the screen, since it is measured.
  constructor(svg, state, isNarrow) {
    this.shortBranches = isNarrow && data.sideways && !data.headings && !data.labelsOnLines;
    this.state = state;
    this.svg = svg;
    this.pieces = piecesOf(svg);
    this.showHeadings = headingsOf(svg);
    this.piecesOfBox = data.boxes.map(() => []);
    for (const piece of this.pieces) this.piecesOfBox[piece.box]?.push(piece);
    const sizes = [...svg.querySelectorAll("text")].map((text) => Number(text.getAttribute("font-size")));
    this.smallestText = sizes.reduce((least, size) => Math.min(least, size));
    this.marks = svg.appendChild(svgElement("g", { class: "marks" }));
    this.buttons = svg.appendChild(svgElement("g", {}));
    this.matches = new Set();
    this.traced = new Set();
    // Screen pixels for each point.
    this.scale = 1;
    this.fold();
  }

  // Of the box's card or row, or with `withLabel` also of the label on its branch.
  rectOfBox(box, withLabel = false) {
    const roles = ["node", "folded", ...(withLabel ? ["label"] : [])];
    const pieces = this.piecesOfBox[this.state.shownAs(box)].filter(({ role, visible }) => visible && roles.includes(role));
    return unionOf(pieces.map((piece) => piece.rect));
  }

  // Where the box stands as last drawn, whether as a question or as a group.
  placeOf(box) {
    const cards = this.piecesOfBox[box].filter(({ role }) => role === "node" || role === "folded");
    return centreOf({ ...(cards.find(({ visible }) => visible) ?? cards[0]).rect, width: 0 });
  }

  // Of the tree's own visible pieces and buttons, without the heading and legend.
  treeRects() {
    const pieces = this.pieces.filter((piece) => piece.visible && piece.box !== undefined);
    return [...pieces.map((piece) => piece.rect), ...this.buttonBoxes().map((box) => this.buttonRect(box))];
  }

  bounds() {
    const rects = this.pieces.filter((piece) => piece.visible).map((piece) => piece.rect);
    return padded(unionOf([...rects, ...this.treeRects()]), this.smallestText * 1.5);
  }

  // The box whose card, row or label holds a point, if there is one.
  boxAt({ x, y }) {
    const holds = (rect) => x >= rect.x && x <= rect.x + rect.width && y >= rect.y && y <= rect.y + rect.height;
    return this.pieces.findLast((piece) => piece.visible && piece.role && !piece.stretches && holds(padded(piece.rect, 2)))?.box;
  }

  fold() {
    const { collapsed, children } = this.state;
    const visible = this.state.visibleBoxes();
    foldPieces(this.pieces, new Set(visible), collapsed, this.shortBranches);
    this.showHeadings(visible.filter((box) => collapsed.has(box) || !children[box].length));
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
      if (this.state.shownAs(box) !== box) name += " within";
      const rect = padded(this.rectOfBox(box), this.smallestText * 0.4);
      return svgElement("rect", { ...rect, rx: this.smallestText * 0.8, class: name });
    };
    const { selected } = this.state;
    const matchShownAs = new Map([...this.matches].reverse().map((box) => [this.state.shownAs(box), box]));
    this.marks.replaceChildren(
      ...[...matchShownAs.values()].map((box) => ring(box, "match")),
      ...(selected === null ? [] : [ring(selected, "selection")]),
    );
    this.drawButtons();
  }

  // A collapsed box has a button that expands it, and the selected box has one that collapses it.
  buttonBoxes() {
    const { collapsed, selected, children } = this.state;
    return this.state.visibleBoxes().filter((box) => collapsed.has(box) || (box === selected && children[box].length));
  }

  // Where a finger reaches several buttons, it means the nearest.
  buttonNearest({ x, y }) {
    const distance = (box) => Math.hypot(centreOf(this.buttonRect(box)).x - x, centreOf(this.buttonRect(box)).y - y);
    return this.buttonBoxes().reduce((nearest, box) => (distance(box) < distance(nearest) ? box : nearest));
  }

  setScale(scale) {
    if (scale === this.scale) return;
    this.scale = scale;
    if (matchMedia("(pointer: coarse)").matches) this.drawButtons();
  }

  drawButtons() {
    this.buttons.replaceChildren(...this.buttonBoxes().map((box) => this.button(box)));
  }

  buttonText(box) {
    return this.state.collapsed.has(box) ? `+${this.state.descendants[box]}` : "−";
  }

  buttonRect(box) {
    const card = this.rectOfBox(box);
    const height = Math.min(this.smallestText * 2.1, card.height);
    const width = Math.max(height, this.smallestText * (1.2 + 0.62 * this.buttonText(box).length));
    // In a table, it stands on the branch, where the question was.
    const question = this.piecesOfBox[box].find(({ givesWay, visible }) => givesWay && !visible);
    const isOnBranch = question && question.drawn.x + question.drawn.width < card.x + card.width - height;
    const x = isOnBranch ? question.drawn.x : card.x + card.width + 3;
    if (data.sideways) return { x, y: card.y + (card.height - height) / 2, width, height };
    return { x: card.x + (card.width - width) / 2, y: card.y + card.height + 1, width, height };
  }

  button(box) {
    const rect = this.buttonRect(box);
    const middle = centreOf(rect);
    const reach = padded(rect, matchMedia("(pointer: coarse)").matches ? Math.max((FINGER_PIXELS / this.scale - rect.height) / 2, 0) : 0);
    return svgElement(
      "g",
      { class: `toggle${this.isDimmed(box) ? " dimmed" : ""}${this.state.collapsed.has(box) ? "" : " open"}` },
      svgElement("rect", { ...reach, class: "reach" }),
      svgElement("rect", { ...rect, rx: rect.height / 2 }),
      svgElement("text", { ...middle, "font-size": this.smallestText }, this.buttonText(box)),
    );
  }
}

// Which boxes are collapsed, and which is selected. The picture, the outline and the panel all follow this.

class TreeState extends EventTarget {
  // `boxes` are in depth-first order, so a box's descendants are the boxes just after it.
  constructor(boxes) {
    super();
    this.parents = boxes.map((box) => box.parent);
    this.children = boxes.map(() => []);
    this.depths = boxes.map(() => 0);
    this.descendants = boxes.map(() => 0);
    for (let box = 1; box < boxes.length; box++) {
      this.children[this.parents[box]].push(box);
      this.depths[box] = this.depths[this.parents[box]] + 1;
    }
    for (let box = boxes.length - 1; box > 0; box--) this.descendants[this.parents[box]] += this.descendants[box] + 1;
    this.collapsed = new Set();
    this.selected = null;
  }

  pathTo(box) {
    const path = [];
    for (let each = box; each !== null; each = this.parents[each]) path.push(each);
    return path.reverse();
  }

  visibleBoxes() {
    const visible = [];
    for (let box = 0; box < this.parents.length; box += 1 + (this.collapsed.has(box) ? this.descendants[box] : 0)) {
      visible.push(box);
    }
    return visible;
  }

  // The box itself, or the collapsed one that hides it.
  shownAs(box) {
    return this.pathTo(box).find((each) => this.collapsed.has(each)) ?? box;
  }

  select(box, opens = true) {
    if (opens) this.expand(this.pathTo(box).slice(0, -1));
    this.selected = box;
    this.dispatchEvent(new Event("select"));
  }

  deselect() {
    this.selected = null;
    this.dispatchEvent(new Event("deselect"));
  }

  toggle(box) {
    if (!this.children[box].length) return;
    if (this.shownAs(box) !== box) return this.select(box);
    if (!this.collapsed.delete(box)) this.collapsed.add(box);
    this.announceFolding(box);
  }

  expand(boxes) {
    const opened = boxes.filter((box) => this.collapsed.delete(box));
    if (opened.length) this.announceFolding(opened[0]);
  }

  // Shows this many levels of questions. Infinity shows them all.
  showLevels(levels) {
    this.collapseWhere((box) => this.depths[box] >= levels);
  }

  // Collapses all but the way to a box and what lies under it.
  showOnlyPath(end) {
    const path = new Set(this.pathTo(end));
    this.collapseWhere((box) => !path.has(box) && (box < end || box > end + this.descendants[end]));
  }

  // The selection stays, even where it is hidden.
  collapseWhere(applies) {
    this.collapsed = new Set([...this.parents.keys()].filter((box) => this.children[box].length && applies(box)));
    this.announceFolding(0);
  }

  // The most levels, one at least, that show no more than this many boxes.
  levelsWithin(mostBoxes) {
    const firstLeftOut = [...this.depths].sort((a, b) => a - b)[mostBoxes] ?? Infinity;
    return Math.max(1, firstLeftOut - 1);
  }

  // `anchor` is the box that should stay where it is on the screen.
  announceFolding(anchor) {
    this.dispatchEvent(new CustomEvent("fold", { detail: anchor }));
  }
}

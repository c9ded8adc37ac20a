// The outline: the tree as a list, which a search filters.

const DEEPEST_INDENT = 12;

class Outline {
  constructor(list, state) {
    this.list = list;
    this.state = state;
    this.rows = new Map();
    // Null unless a search is on.
    this.matches = null;
    // Several trees may share a page.
    this.idPrefix = `dtviz-${document.querySelectorAll(".dtviz").length}-`;
  }

  listen() {
    const { state } = this;
    this.list.addEventListener("click", ({ target }) => {
      const row = target.closest('[role="treeitem"]');
      if (!row) return;
      const box = Number(row.dataset.box);
      const toggles = target.closest(".twisty") && !this.matches;
      state.select(box);
      if (toggles) state.toggle(box);
    });
    const onSelected = (action) => () => (state.selected === null ? this.step([...this.rows.keys()], 1) : action(state.selected));
    const isOpen = (box) => state.children[box].length > 0 && !state.collapsed.has(box);
    listenToKeys(this.list, {
      ArrowDown: () => this.step([...this.rows.keys()], 1),
      ArrowUp: () => this.step([...this.rows.keys()], -1),
      ArrowRight: onSelected((box) => (isOpen(box) ? state.select(box + 1) : state.toggle(box))),
      ArrowLeft: onSelected((box) => (isOpen(box) ? state.toggle(box) : state.select(state.parents[box] ?? box))),
      Enter: onSelected((box) => state.toggle(box)),
      " ": onSelected((box) => state.toggle(box)),
      Home: () => state.select(0),
      End: () => state.select([...this.rows.keys()].at(-1) ?? 0),
    });
  }

  // Selects the next of these boxes after the selected one, or the previous. With `wraps`, the ends are joined.
  step(boxes, direction, wraps = false) {
    const inOrder = direction > 0 ? boxes : [...boxes].reverse();
    const { selected } = this.state;
    const next = inOrder.find((box) => selected === null || (box - selected) * direction > 0) ?? (wraps ? inOrder[0] : undefined);
    if (next !== undefined) this.state.select(next);
  }

  // Lists only the matches and the boxes above them. Null lists the tree as it is collapsed.
  filter(matches) {
    this.matches = matches && new Set(matches);
    this.draw();
  }

  draw() {
    let boxes = this.state.visibleBoxes();
    if (this.matches) {
      const kept = new Set(this.matches);
      for (const box of kept) kept.add(this.state.parents[box] ?? 0);
      boxes = [...kept].sort((a, b) => a - b);
    }
    this.rows = new Map(boxes.map((box) => [box, this.row(box)]));
    this.list.replaceChildren(...this.rows.values());
    this.showSelection();
  }

  row(box) {
    const { depths, children, collapsed } = this.state;
    const { condition, name, folded } = data.boxes[box];
    const [answer, color] = folded && collapsed.has(box) ? folded : [data.boxes[box].answer, data.boxes[box].color];
    const text = element("span", "", condition, ...(name ? [" ", element("em", "", name)] : []));
    const classes = [children[box].length ? "" : "leaf", this.matches?.has(box) ? "match" : ""].join(" ").trim();
    const row = element("div", classes, element("i", "twisty"), text, element("b", "", answer), swatch(color));
    withAttributes(row, { id: this.idPrefix + box, role: "treeitem", "aria-level": depths[box] + 1, "data-box": box });
    if (children[box].length) row.setAttribute("aria-expanded", Boolean(this.matches) || !collapsed.has(box));
    row.style.setProperty("--depth", Math.min(depths[box], DEEPEST_INDENT));
    return row;
  }

  showSelection() {
    this.list.querySelector('[aria-selected="true"]')?.removeAttribute("aria-selected");
    const row = this.rows.get(this.state.selected) ?? this.rows.get(this.state.shownAs(this.state.selected));
    if (!row) return this.list.removeAttribute("aria-activedescendant");
    row.setAttribute("aria-selected", true);
    this.list.setAttribute("aria-activedescendant", row.id);
    scrollWithin(this.list, row);
  }
}

// The panel beside the picture: the chosen node, the ways to split it, and one of those in detail.

const DRAGGED = "application/x-dtviz-category";

function nodeHeading(page, node) {
  const name = withAttributes(element("input"), { name: "name", placeholder: words.name_hint, "aria-label": words.name, autocomplete: "off", value: node.name });
  name.addEventListener("change", () => page.ask("name", { text: name.value, node: node.id }));
  const actions = [button("grow", words.grow, () => page.ask("grow")), button("collapse", words.collapse, () => page.ask("collapse"))];
  actions[1].disabled = node.isLeaf;
  return [
    element("h2", "", node.rule),
    element("p", "facts", badge(node.group), element("span", "", node.facts)),
    element("div", "actions", ...actions, name),
  ];
}

function candidateList(page, node, feature) {
  if (!node.candidates.length) return [element("p", "hint", words.no_candidates)];
  const rows = node.candidates.map((candidate) => {
    const cells = [
      element("span", "asks", element("strong", "", candidate.name), " ", candidate.text),
      element("span", "sides", candidate.sides),
      element("span", "gain", bar(candidate.share), element("span", "", candidate.gain)),
      element("span", "chance", candidate.couldBeChance ? withAttributes(element("abbr", "", "?"), { title: words.chance }) : ""),
    ];
    const row = button(`column ${candidate.feature}`, cells, () => page.choose({ feature: candidate.feature }), candidate.couldBeChance ? "doubtful" : "");
    row.addEventListener("dblclick", () => page.ask("split", { feature: candidate.feature, at: null }));
    return withAttributes(row, { "aria-pressed": candidate.feature === feature, title: `${candidate.name} ${candidate.text}\n${candidate.sides}` });
  });
  const headings = [element("h3", "", words.candidates), element("span", "sides", node.sidesTitle), element("span", "", node.gainTitle)];
  return [
    element("div", "headings", ...headings),
    withAttributes(element("div", "candidates", ...rows), { "data-scroll": `candidates-${node.id}` }),
    node.candidates.some((each) => each.couldBeChance) && element("p", "hint key", element("abbr", "", "?"), " ", words.chance),
  ];
}

// For each branch: its rate and rows, and under it any categories, which are dragged to another or moved by arrows.
function branchList(page, { branches, at }) {
  function move(code, to) {
    const groups = [...at, []].map((group) => group.filter((each) => each !== code));
    groups[to].push(code);
    page.tryAt(groups.filter((group) => group.length));
  }
  function mover(category, from, by) {
    const label = filled(by < 0 ? words.move_up : from === at.length - 1 ? words.move_new : words.move_down, { value: category.text });
    const made = withAttributes(button(`move ${category.code} ${by}`, by < 0 ? "↑" : "↓", () => move(category.code, from + by)), { "aria-label": label, title: label });
    made.disabled = from + by < 0 || (at[from].length === 1 && (at.length === 2 || from + by === at.length));
    return made;
  }
  const line = (className, text, group, ...more) => element("div", className, withAttributes(element("span", "", text), { title: text }), badge(group), element("span", "rows", group.rows), ...more);
  return branches.map((branch, place) => {
    const { categories = [] } = branch;
    const movers = (category) => element("span", "movers", mover(category, place, -1), mover(category, place, 1));
    const movable = (className, text, category) => {
      const made = withAttributes(line(className, text, category, movers(category)), { draggable: true });
      made.ondragstart = ({ dataTransfer }) => dataTransfer.setData(DRAGGED, category.code);
      return made;
    };
    const spacer = categories.length ? [element("span", "movers")] : [];
    // A branch of one category needs no second line, unless missing values join it.
    const isSingle = categories.length === 1 && categories[0].rows === branch.rows;
    const lines = isSingle ? [movable("total", branch.text, categories[0])] : [line("total", branch.text, branch, ...spacer), ...categories.map((each) => movable("category", each.text, each))];
    const made = element("div", "branch", ...lines);
    made.ondragover = ({ dataTransfer }) => !dataTransfer.types.includes(DRAGGED);
    made.ondrop = ({ dataTransfer }) => {
      const code = Number(dataTransfer.getData(DRAGGED));
      // Some value must stay in a second branch.
      if (at.some((group, other) => other !== place && group.some((each) => each !== code))) move(code, place);
      return false;
    };
    return made;
  });
}

class ColumnPanel {
  constructor(page) {
    this.page = page;
    this.root = element("section", "column");
  }

  show(column) {
    if (!column) return redraw(this.root);
    this.apply = button("split", words.split, () => this.page.splitAsTried(), "primary");
    this.chooser = column.bins && new CutChooser(column, (at) => this.page.tryAt(at), () => this.page.splitAsTried());
    [this.branches, this.verdict] = [element("div", this.chooser ? "branches beside" : "branches"), withAttributes(element("span", "hint"), { role: "status" })];
    const title = element("h3", "", filled(this.chooser ? words.drag : words.move, { feature: column.name }));
    const heading = element("div", "headings", title, ...(this.chooser ? [this.chooser.heading] : []));
    redraw(this.root, heading, this.chooser?.chart, this.branches, element("div", "apply", this.verdict, this.apply));
  }

  // `asked` is what the user gave for it, if anything.
  showTrial(trial, asked) {
    this.apply.disabled = Boolean(trial.problem) || trial.isCurrent;
    this.apply.textContent = trial.isCurrent ? words.is_current : !trial.isMove ? words.split : this.chooser ? words.move_cut : words.regroup;
    this.verdict.textContent = trial.problem ?? trial.verdict;
    this.verdict.classList.toggle("problem", Boolean(trial.problem));
    this.branches.classList.toggle("outdated", Boolean(trial.problem));
    if (trial.problem) return;
    this.chooser?.showTrial(trial, asked);
    const hadFocus = this.branches.contains(document.activeElement);
    redraw(this.branches, ...branchList(this.page, trial));
    // The arrow that was pressed may now lead nowhere.
    if (hadFocus && !this.branches.contains(document.activeElement)) this.apply.focus({ preventScroll: true });
  }
}

// What the panel says about the selected box.

// A later condition on a feature includes the earlier ones, so it takes their place.
function ruleOf(box, state) {
  const conditions = new Map(data.conditionsAbove);
  for (const each of state.pathTo(box).slice(1)) conditions.set(data.boxes[each].feature, data.boxes[each].condition);
  return [...conditions.values()];
}

function detailsOf(box, state) {
  const { kind, title, facts, counts } = data.boxes[box];
  const rule = ruleOf(box, state).map((condition) => element("li", "", condition));
  return [
    element("div", "caption", data.words[kind]),
    element("strong", "", title),
    ...facts.map((fact) => element("p", "hint", fact)),
    ...classList(counts),
    ...(rule.length ? [element("div", "caption", data.words.rule), element("ol", "", ...rule)] : [element("p", "hint", data.words.top)]),
  ];
}

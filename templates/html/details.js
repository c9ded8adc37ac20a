// What the panel says about the selected box.

function phrase(key, values) {
  return filled(data.words[key], values);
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

// A later condition on a feature includes the earlier ones, so it takes their place.
function ruleOf(box, state) {
  const conditions = new Map(data.conditionsAbove);
  for (const each of state.pathTo(box).slice(1)) conditions.set(data.boxes[each].feature, data.boxes[each].condition);
  return [...conditions.values()];
}

function detailsOf(box, state) {
  const { kind, name, title, facts, counts } = data.boxes[box];
  const rule = ruleOf(box, state).map((condition) => element("li", "", condition));
  return [
    element("div", "caption", data.words[kind]),
    element("strong", "", name || title),
    ...(name && name !== title ? [element("p", "", title)] : []),
    ...facts.map((fact) => element("p", "hint", fact)),
    ...classList(counts),
    ...(rule.length ? [element("div", "caption", data.words.rule), element("ol", "", ...rule)] : [element("p", "hint", data.words.top)]),
  ];
}

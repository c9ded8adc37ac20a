// Sending one row through the tree, by the rules of dtviz.predict. `row` holds a value for each field.

function passes(test, value) {
  if (value === MISSING) return Boolean(test.missing);
  // A boundary is text, since JSON has no infinity.
  if (test.op === "<=") return value <= Number(test.boundary);
  if (test.op === ">") return value > Number(test.boundary);
  return test.values.includes(value) === (test.op === "in");
}

// `visits` are the nodes that the row reaches, parents first. Each has the share of the row that gets there, and
// what it does next: "follows" a branch, "blends" them all, "stops" for want of one, or ends at a "leaf" or "folded".
// `outputs` are the class probabilities, or the one predicted number. `choice` indexes them.
function predict(row) {
  const visits = [];
  const outputs = Array(data.target ? 1 : data.classes.length).fill(0);
  let choice = null;
  const waiting = [[data.nodes[0], 1]];
  while (waiting.length) {
    const [node, weight] = waiting.pop();
    const value = row[node.field];
    const branch = node.branches?.find((each) => passes(each, value));
    let action = node.branches ? "stops" : data.boxes[node.box].kind;
    if (branch) {
      action = "follows";
      waiting.push([data.nodes[branch.to], weight]);
    } else if (node.branches && (value === MISSING || !node.outputs)) {
      action = "blends";
      const shared = node.branches.filter((each) => each.share).map((each) => [data.nodes[each.to], weight * each.share]);
      waiting.push(...shared.reverse());
    } else {
      for (const [index, output] of node.outputs ?? []) outputs[index] += weight * output;
      if (weight === 1) choice = node.choice;
    }
    visits.push({ node, weight, action, value });
  }
  const most = Math.max(...outputs);
  const likeliest = [...outputs.keys()].filter((index) => outputs[index] >= most - data.tolerance);
  return { visits, outputs, likeliest, choice: choice ?? likeliest[0] };
}

// The form that traces a row, and the explanation of its prediction.

const FEATURES_NAMED = 3;
const UNREADABLE = { number: "not_a_number", percent: "not_a_number", duration: "not_a_duration" };

// `onTrace` gets the boxes that the row reaches, and those on its path before any blend. Both are empty for no row.
function listenToTrace(form, onTrace) {
  const controls = [...form.querySelectorAll("select, input")];
  const output = form.querySelector("output");

  function show(content, visits = []) {
    output.replaceChildren(...content);
    output.scrollTop = 0;
    const asked = new Set(visits.map(({ node }) => data.fields[node.field]?.source ?? node.field));
    controls.forEach((control, field) => control.parentElement.classList.toggle("unasked", asked.size > 0 && !asked.has(field)));
    onTrace(visits.map(({ node }) => node.box), singlePath(visits).map(({ node }) => node.box));
    // The answer may have grown, and taken room from the fields.
    if (controls.includes(document.activeElement)) scrollWithin(form.querySelector(".fields"), document.activeElement.parentElement);
  }

  function trace() {
    const row = controls.map((control, field) => valueIn(control, data.fields[field]));
    controls.forEach((control, field) => control.setAttribute("aria-invalid", Number.isNaN(row[field])));
    const unread = data.fields.flatMap(({ name, kind }, field) =>
      Number.isNaN(row[field]) ? [phrase(UNREADABLE[kind] ?? "unfinished", { feature: name, text: controls[field].value })] : []);
    if (unread.length) return show(unread.map((message) => element("p", "problem", message)));
    row.push(...data.fields.slice(row.length).map(({ part, source }) => datePart(row[source], part)));
    const unmet = data.testsAbove.find((test) => !passes(test, row[test.field]));
    if (unmet) return show([element("p", "problem", phrase("outside", { conditions: unmet.condition }))]);
    const prediction = predict(row);
    show(explanation(prediction), prediction.visits);
  }

  form.addEventListener("input", trace);
  // A date that is half typed raises no input event.
  form.addEventListener("focusout", ({ target }) => {
    if (target.validity && (target.validity.badInput || (!target.value && target.ariaInvalid === "true"))) trace();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    trace();
  });
  form.addEventListener("reset", () => {
    for (const control of controls) control.removeAttribute("aria-invalid");
    show([]);
  });
}

// The visits down to the end, or to the first blend.
function singlePath(visits) {
  return visits.slice(0, visits.findIndex(({ action }) => action !== "follows") + 1);
}

function explanation(prediction) {
  const { visits, outputs, choice } = prediction;
  const folded = visits.some(({ action }) => action === "folded");
  const outcome = data.target ? data.target.outcome + targetText(outputs[0]) : data.classes[choice].outcome;
  const headline = Object.assign(element("data", "", outcome), { value: data.target ? outputs[0] : choice });
  const shares = data.target ? [] : outputs.flatMap((share, index) => (share ? [[index, share, percentText(share)]] : []));
  const steps = pathSteps(singlePath(visits)).map((step) => element("li", "", step));
  return [
    element("div", "caption", data.words.prediction),
    element("strong", "", folded ? data.words.goes_on : headline),
    ...notesOn(prediction, folded).map((note) => element("p", "note", note)),
    ...classList(shares),
    element("div", "caption", data.words.path),
    element("ol", "", ...steps),
  ];
}

function notesOn({ visits, likeliest, choice }, folded) {
  const notes = [];
  function noteFeatures(key, applies) {
    const heaviestFirst = visits.filter(applies).sort((a, b) => b.weight - a.weight);
    const names = [...new Set(heaviestFirst.map(({ node }) => data.fields[node.field].name))];
    if (names.length > FEATURES_NAMED + 1) names.push(phrase("more", { count: names.splice(FEATURES_NAMED).length }));
    if (names.length) notes.push(phrase(key, { features: names.join(data.words.list) }));
  }
  if (likeliest.length > 1 && !folded) {
    const classes = likeliest.map((index) => data.classes[index].name).join(data.words.tied_with);
    notes.push(phrase("tie", { classes, choice: data.classes[choice].name }));
  }
  noteFeatures("blended", ({ action, value }) => action === "blends" && value === MISSING);
  noteFeatures("blended_unseen", ({ action, value }) => action === "blends" && value !== MISSING);
  noteFeatures("stopped", ({ action }) => action === "stops");
  if (!data.target && folded && visits.some(({ node }) => !node.branches && node.outputs)) notes.push(data.words.folded_shares);
  return [...notes, ...data.traceNotes];
}

function pathSteps(path) {
  return path.flatMap(({ node, action, value }, place) => {
    const feature = data.fields[node.field]?.name;
    if (action === "follows") {
      const { condition } = data.boxes[path[place + 1].node.box];
      return [value === MISSING ? phrase("step_missing", { feature, conditions: condition }) : condition];
    }
    return action === "blends" || action === "stops" ? [phrase(`step_${action}`, { feature })] : [];
  });
}

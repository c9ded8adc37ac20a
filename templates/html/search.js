// Finding boxes by a few words, by a condition, or by a whole rule that was copied from a report.

// As a reader would type it: any case, width, spacing or brackets, a space for _, <= for ≤, and 1200 for 1,200.
function searchable(text) {
  const signs = { "≤": "<=", "≥": ">=", "≠": "!=", "−": "-" };
  const plain = text.normalize("NFKC").toLowerCase().replace(/[≤≥≠−]/g, (sign) => signs[sign]);
  return plain.replace(/(?<=\d),(?=\d{3})|(?<=\p{L})-(?=\p{L})|(?<!\d)[\s_]|[\s_](?!\d)|[()"“”†‡\u200e\u2066-\u2069]/gu, "");
}

// Like `includes`, but 15 is not found in 150, 115 or 15.5.
function holds(text, part) {
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) {
    const startsInside = /^\d/.test(part) && /\d\.?$/.test(text.slice(Math.max(at - 2, 0), at));
    const endsInside = /\d$/.test(part) && /^\.?\d/.test(text.slice(at + part.length));
    if (!startsInside && !endsInside) return true;
  }
  return false;
}

class Search {
  constructor(state) {
    this.state = state;
    this.boxes = [...data.boxes.keys()];
    this.shown = data.boxes.map(({ condition, name, title, answer }) => searchable([condition, name, title, answer].join("\0")));
    this.wordings = data.boxes.map(({ condition, otherTexts }) => [condition, ...otherTexts].map(searchable).sort((a, b) => b.length - a.length));
  }

  // The first of these ways that finds any box.
  find(query) {
    const wanted = searchable(query);
    const isCondition = /[<>=]/.test(wanted);
    const ways = [
      () => this.boxes.filter((box) => holds(this.shown[box], wanted) || this.wordings[box].includes(wanted)),
      () => this.byRule(wanted),
      // Half typed.
      () => this.boxes.filter((box) => [this.shown[box], ...this.wordings[box]].some((text) => text.includes(wanted))),
      () => (isCondition ? [] : this.byWordsOnPath(query)),
    ];
    for (const way of ways) {
      const found = way();
      if (found.length) return found;
    }
    return [];
  }

  // The boxes whose paths account for every condition in the query, and that are the first on their path to do so.
  byRule(wanted) {
    const features = data.featureNames.map(searchable).filter(Boolean);
    const [whole, rests] = [features.filter((name) => wanted.includes(name)), []];
    const left = this.boxes.filter((box) => {
      const above = rests[this.state.parents[box]] ?? wanted;
      const met = box > 0 && this.wordings[box].find((text) => holds(wanted, text));
      // The longest first, since `x ≤ 9` is part of `3 < x ≤ 9`.
      const path = met ? this.state.pathTo(box).slice(1).flatMap((each) => this.wordings[each]) : [];
      const strike = (text, part) => (holds(text, part) ? text.replace(part, "\0") : text);
      rests[box] = met ? path.sort((a, b) => b.length - a.length).reduce(strike, wanted) : above;
      return rests[box].length < above.length;
    });
    // A name of one or two letters is in any sentence, so it counts only beside a sign.
    const asksMore = (rest) => whole.some((name) => (/^[a-z]{1,2}$/.test(name) ? /[<>]/.test(rest) : rest.includes(name)));
    const complete = left.filter((box) => !asksMore(rests[box]));
    const least = Math.min(...complete.map((box) => rests[box].length));
    return complete.filter((box) => rests[box].length === least);
  }

  // The boxes where the last of the words is met on the way down from the root.
  byWordsOnPath(query) {
    const words = query.split(/\s+/).map(searchable).filter(Boolean);
    const unmet = [];
    return this.boxes.filter((box) => {
      const unmetAbove = unmet[this.state.parents[box]] ?? words;
      unmet[box] = unmetAbove.filter((word) => !holds(this.shown[box], word));
      return unmetAbove.length > 0 && unmet[box].length === 0;
    });
  }
}

// The finding above a table or an outline, and the count of its groups. Both speak of the groups that are shown.

// Gives a function that rewrites them for a list of boxes.
function headingsOf(svg) {
  if (!data.headings) return () => {};
  const { finding, findingForm, name, basis, basisForm, basisOfOne, groups } = data.headings;
  const [setFinding, setBasis] = [finding, basis].map((text) => rewriter(svg, text));
  return (ends) => {
    const isWhole = ends.every((box) => data.boxes[box].kind !== "split");
    const shown = ends.map((box) => groups[box]);
    const ranked = shown.filter(({ text }) => text).sort((a, b) => a.number - b.number);
    const [low, high] = [ranked[0]?.text, ranked.at(-1)?.text];
    const share = `${Math.round(100 * shown.reduce((sum, { right }) => sum + right, 0))}%`;
    setFinding(isWhole ? null : low === high ? name : filled(findingForm, { low, high }));
    setBasis(isWhole ? null : ends.length === 1 ? basisOfOne : filled(basisForm, { count: ends.length.toLocaleString("en"), share }));
  };
}

// Finds the lines that hold a text, and gives a function that puts another there, or with null the first again.
function rewriter(svg, text) {
  const bare = (each) => each.replace(/\s/g, "");
  let rest = bare(text);
  const lines = [...svg.querySelectorAll(":scope > text")].filter(({ textContent }) => {
    const isNext = rest && rest.startsWith(bare(textContent));
    if (isNext) rest = rest.slice(bare(textContent).length);
    return isNext;
  });
  const drawn = lines.map((line) => line.textContent);
  return (other) => {
    const words = other?.match(/[!-~]+\s*|\S\s*/gu) ?? [];
    lines.forEach((line, place) => {
      let own = "";
      while (words.length && (place === lines.length - 1 || !own || (own + words[0].trim()).length <= drawn[place].length)) own += words.shift();
      line.textContent = other === null ? drawn[place] : own;
    });
  };
}

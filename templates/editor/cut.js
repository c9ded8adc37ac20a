// A number's histogram and the gain at each cut, with a cut to drag or type.

const CHART = { width: 440, bars: 92, axis: 20, curve: 58, margin: 10 };

// `onTry` gets a number from the chart, or text as typed. `onApply` makes the split.
class CutChooser {
  constructor(column, onTry, onApply) {
    Object.assign(this, { column, onTry });
    this.field = withAttributes(element("input"), { name: "cut", "aria-label": words.cut, autocomplete: "off" });
    this.field.addEventListener("input", () => this.field.value.trim() && onTry(this.field.value));
    this.field.addEventListener("keydown", ({ key, isComposing }) => key === "Enter" && !isComposing && onApply());
    const height = CHART.bars + CHART.axis + CHART.curve + 2;
    this.line = svgElement("g", { class: "cut" }, svgElement("path", { d: `M0 0V${CHART.bars}m0 ${CHART.axis}V${height}` }), svgElement("circle", { cy: CHART.bars - 3, r: 7 }));
    const slider = { name: "slider", role: "slider", tabindex: 0, "aria-label": words.cut, "aria-valuemin": column.low, "aria-valuemax": column.high };
    this.chart = svgElement("svg", { viewBox: `0 0 ${CHART.width} ${height}`, ...slider }, ...this.bars(), this.line, ...this.axis(), ...this.curve());
    this.listen(onApply);
    this.heading = element("label", "typed", "≤", this.field);
  }

  x(number) {
    const { low, high } = this.column;
    return CHART.margin + clamp((number - low) / (high - low), 0, 1) * (CHART.width - 2 * CHART.margin);
  }

  bars() {
    const tallest = Math.max(...this.column.bins.map(({ parts }) => parts.reduce((sum, [size]) => sum + size, 0)));
    return this.column.bins.map(({ low, high, parts, text }) => {
      let y = CHART.bars;
      const rects = parts.map(([size, fill]) => {
        const height = (size / tallest) * (CHART.bars - 4);
        return svgElement("rect", { x: this.x(low) + 0.5, y: (y -= height), width: Math.max(this.x(high) - this.x(low) - 1, 1), height, fill });
      });
      return svgElement("g", { class: "bin" }, svgElement("title", {}, text), ...rects);
    });
  }

  axis() {
    return this.column.ticks.map(([number, text]) => {
      const [x, half] = [this.x(number), text.length * 3.4];
      return svgElement("text", { x: clamp(x, half, CHART.width - half), y: CHART.bars + 15, "text-anchor": "middle" }, text);
    });
  }

  curve() {
    const { curve, best } = this.column;
    if (!curve.length) return [];
    const [bottom, [bestCut, most]] = [CHART.bars + CHART.axis + CHART.curve, curve.reduce((top, each) => (each[1] > top[1] ? each : top))];
    const points = curve.map(([cut, gain]) => `${this.x(cut)} ${bottom - (gain / (most || 1)) * (CHART.curve - 18)}`);
    const isLeft = this.x(bestCut) > CHART.width / 2;
    return [
      svgElement("path", { class: "floor", d: `M${CHART.margin} ${bottom}H${CHART.width - CHART.margin}` }),
      svgElement("path", { class: "curve", d: `M${points.join("L")}h0.01` }),
      svgElement("text", { class: "curve-name", x: isLeft ? CHART.margin : CHART.width - CHART.margin, y: bottom - CHART.curve + 12, "text-anchor": isLeft ? "start" : "end" }, words.gain_at_each_cut),
      ...(best ? this.peak(this.x(best[0]), bottom - CHART.curve + 18, best[1]) : []),
    ];
  }

  peak(x, y, text) {
    const isLeft = x < CHART.width / 2;
    const label = { class: "curve-name", x: x + (isLeft ? 7 : -7), y: y - 6, "text-anchor": isLeft ? "start" : "end" };
    return [svgElement("circle", { class: "peak", cx: x, cy: y, r: 3.5 }), svgElement("text", label, filled(words.best, { cut: text }))];
  }

  listen(onApply) {
    const { low, high, step } = this.column;
    const moveTo = (number) => {
      const cut = Number((Math.round(clamp(number, low, high) / step) * step).toPrecision(15));
      if (cut === this.cut) return;
      this.place(cut);
      this.onTry(cut);
    };
    const follow = ({ clientX }) => {
      const { left, width } = this.chart.getBoundingClientRect();
      moveTo(low + ((((clientX - left) / width) * CHART.width - CHART.margin) / (CHART.width - 2 * CHART.margin)) * (high - low));
    };
    this.chart.addEventListener("pointerdown", (event) => {
      this.chart.setPointerCapture(event.pointerId);
      this.chart.focus({ preventScroll: true });
      follow(event);
    });
    this.chart.addEventListener("pointermove", (event) => this.chart.hasPointerCapture(event.pointerId) && follow(event));
    this.chart.addEventListener("keydown", (event) => {
      const steps = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, PageDown: -10, PageUp: 10 }[event.key];
      if (event.key === "Enter") onApply();
      if (!steps) return;
      event.preventDefault();
      moveTo((this.cut ?? low) + steps * step);
    });
  }

  place(cut) {
    this.cut = cut;
    this.line.setAttribute("transform", `translate(${this.x(cut)})`);
    this.chart.setAttribute("aria-valuenow", cut);
  }

  // The split that Python has just counted. While the pointer or the field leads, it is not moved back.
  showTrial({ cut, cutText }, asked) {
    if (cut === null) return;
    if (typeof asked !== "number") this.place(cut);
    if (typeof asked !== "string") this.field.value = cutText;
    this.chart.setAttribute("aria-valuetext", cutText);
  }
}

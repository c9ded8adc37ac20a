// The editor. It counts nothing: `send` takes a message to Python, and the reply holds the parts to draw again.

const WATCH_MILLISECONDS = 2000;

class EditorPage {
  constructor(parent, send) {
    this.send = send;
    this.queue = Promise.resolve();
    // What is chosen goes with every message. `at` is a cut or a grouping that is being tried.
    this.chosen = { revision: null, node: 0, feature: null, at: null };
    this.picture = new TreePicture((node) => this.choose({ node, feature: null }));
    this.column = new ColumnPanel(this);
    [this.title, this.scores, this.node] = [element("div", "title"), element("dl", "scores"), element("section", "node")];
    this.notice = withAttributes(element("div", "notice"), { role: "alert" });
    this.steering = element("div", "panel", this.node, this.column.root);
    const stage = element("div", "stage", this.picture.frame, this.scores);
    this.root = element("div", "dtviz-editor", element("header", "", this.title, this.tools()), this.notice, element("div", "columns", stage, this.steering, this.textPanel()));
    // The last keeps JupyterLab's own shortcuts away.
    withAttributes(this.root, { lang: setup.lang, style: setup.colors, "data-lm-suppress-shortcuts": true });
    this.root.addEventListener("keydown", (event) => this.onKey(event));
    this.root.addEventListener("pointerdown", ({ target }) => this.menu.contains(target) || (this.menu.open = false));
    parent.append(this.root);
    this.ask("open");
    new ResizeObserver(() => this.onResize()).observe(this.picture.frame);
  }

  tools() {
    this.undo = button("undo", words.undo, () => this.ask("undo"));
    this.redo = button("redo", words.redo, () => this.ask("redo"));
    this.textButton = withAttributes(button("text", words.text, () => this.showText(this.text.hidden)), { "aria-pressed": false });
    const exports = setup.exports.map(({ title, formats }) =>
      element("div", "", element("span", "", title), ...formats.map(({ id, label }) => button(`export ${id}`, label, () => this.export(id)))));
    this.menu = element("details", "export", element("summary", "primary", words.export), element("div", "menu", ...exports));
    this.menu.addEventListener("focusout", ({ relatedTarget }) => relatedTarget && !this.menu.contains(relatedTarget) && (this.menu.open = false));
    return element("div", "tools", this.undo, this.redo, button("round", words.round, () => this.ask("round")), this.textButton, this.menu);
  }

  textPanel() {
    this.outline = withAttributes(element("textarea"), { name: "outline", "aria-label": words.text, spellcheck: false, wrap: "off" });
    this.applyText = button("apply", words.apply, () => this.ask("text", { text: this.outline.value }), "primary");
    this.dropText = button("discard", words.discard, () => this.setText(this.savedText));
    this.outline.addEventListener("input", () => this.setText(this.outline.value));
    this.outline.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      event.preventDefault();
      if (event.ctrlKey || event.metaKey) return this.applyText.click();
      // A new line keeps the indent, and goes under a question. Only execCommand keeps the field's own undo.
      const line = this.outline.value.slice(0, this.outline.selectionStart).split("\n").at(-1);
      document.execCommand("insertText", false, `\n${line.match(/^\s*/)[0]}${/[?？]\s*$/.test(line) ? "  " : ""}`);
    });
    this.text = element("div", "panel text", this.outline, element("p", "hint", words.text_help), element("div", "apply", this.dropText, this.applyText));
    this.text.hidden = true;
    return this.text;
  }

  showText(isShown) {
    [this.text.hidden, this.steering.hidden] = [!isShown, isShown];
    this.textButton.setAttribute("aria-pressed", isShown);
  }

  setText(text) {
    if (this.outline.value !== text) this.outline.value = text;
    this.applyText.disabled = this.dropText.disabled = text === this.savedText;
  }

  selectLine(number) {
    const lines = this.outline.value.split("\n");
    const end = lines.slice(0, number).join("\n").length;
    this.outline.focus();
    this.outline.setSelectionRange(end - (lines[number - 1] ?? "").trimStart().length, end);
  }

  onKey(event) {
    const key = event.key.toLowerCase();
    if (key === "escape") this.menu.open = false;
    if (event.target.matches("input, textarea")) return;
    const isCommand = event.ctrlKey || event.metaKey;
    const action = isCommand && key === "z" ? (event.shiftKey ? "redo" : "undo") : isCommand && key === "y" ? "redo" : key === "delete" && event.target === this.picture.frame ? "collapse" : null;
    if (!action) return;
    event.preventDefault();
    this.ask(action);
  }

  onResize() {
    this.picture.measure();
    clearTimeout(this.resizing);
    if (Math.abs(this.picture.room - this.room) > 20) this.resizing = setTimeout(() => this.ask("redraw"), 200);
  }

  choose(choice) {
    if ("node" in choice) this.picture.mark(choice.node);
    // Later steps wait in the queue, so they act on what was chosen before them.
    this.ask("choose", { ...choice, at: null });
  }

  // Only the latest place of a moving cut is counted.
  tryAt(at) {
    this.trying = at;
    this.enqueue(() => this.trying === at && this.exchange("try", { at }));
  }

  // Once any cut that was just typed has been counted.
  splitAsTried() {
    this.enqueue(() => this.column.apply.disabled || this.exchange("split"));
  }

  export(format) {
    this.menu.open = false;
    this.notify(words.exporting, "quiet");
    this.ask("export", { format });
  }

  ask(action, details = {}) {
    this.enqueue(() => this.exchange(action, details));
  }

  // One message at a time, in the order that the user acted.
  enqueue(task) {
    this.root.setAttribute("aria-busy", true);
    const last = (this.queue = this.queue.then(task).catch(console.error).then(() => last === this.queue && this.root.removeAttribute("aria-busy")));
  }

  // Notices at once that the program has stopped, or that another tab has changed the tree.
  keepWatch() {
    setInterval(() => {
      if (!this.root.hasAttribute("aria-busy")) this.queue = this.queue.then(() => this.exchange("watch")).catch(console.error);
    }, WATCH_MILLISECONDS);
  }

  async exchange(action, details = {}) {
    const message = { ...this.chosen, ...details, action, room: this.picture.room };
    const reply = await this.send(message).catch(() => null);
    const wasStopped = this.root.classList.contains("stopped");
    this.root.classList.toggle("stopped", !reply);
    if (!reply) return wasStopped || this.notify(words.stopped);
    if (reply.conflict) {
      const keep = button("overwrite", words.overwrite, () => this.ask(action, { ...details, overwrite: true }));
      return this.notify(reply.conflict, "", button("reload", words.reload, () => this.ask("reload")), keep);
    }
    if (reply.problem || reply.note) this.notify(reply.problem ?? reply.note, reply.problem ? "" : "quiet");
    else if (wasStopped || !["watch", "redraw", "score", "try"].includes(action)) this.notify("");
    const faultyLine = action === "text" && reply.problem?.match(/, line (\d+):/);
    if (faultyLine) this.selectLine(Number(faultyLine[1]));
    this.show(reply, message);
    // Scoring reads every row, so the picture does not wait for it.
    if (reply.tree) await this.exchange("score");
  }

  show({ tree, scores, node, column, trial, file }, message) {
    if (tree) this.showTree(tree, message);
    if (scores) this.showScores(scores);
    if (node) {
      Object.assign(this.chosen, { node: node.id, feature: column?.feature ?? null, at: null });
      this.picture.mark(node.id);
      this.node.style.setProperty("--sides", `min(${Math.max(Math.min(0.88 * node.sidesTitle.length, 15), 8, ...node.candidates.map(({ sides }) => sides.length)) * 7.6}px, 38%)`);
      redraw(this.node, ...nodeHeading(this, node), ...candidateList(this, node, this.chosen.feature));
      this.column.show(column);
    }
    if (trial) {
      if (!node && !trial.problem) this.chosen.at = message.at;
      this.column.showTrial(trial, node ? null : message.at);
    }
    // Last, since the list has only the height that the column leaves it.
    const pressed = node && this.node.querySelector('[aria-pressed="true"]');
    if (pressed) scrollWithin(pressed.parentElement, pressed);
    if (file) download(file.name, new Blob([Uint8Array.from(atob(file.content), (each) => each.charCodeAt(0))]));
  }

  showScores(scores) {
    redraw(this.scores, ...scores.map(({ label, value, trend }) => element("div", trend, element("dt", "", label), element("dd", "", value))));
    this.scores.classList.remove("outdated");
  }

  showTree(tree, message) {
    if (tree.revision !== this.chosen.revision) this.scores.classList.add("outdated");
    [this.chosen.revision, this.room] = [tree.revision, message.room];
    redraw(this.title, element("h1", "", tree.name), element("span", "", tree.facts));
    [this.undo.disabled, this.redo.disabled] = [!tree.canUndo, !tree.canRedo];
    // Typing that has not been applied is never thrown away.
    const isDraft = this.savedText !== undefined && this.outline.value !== this.savedText && !tree.isTyped;
    this.savedText = tree.outline;
    this.setText(isDraft ? this.outline.value : tree.outline);
    this.picture.show(tree);
  }

  notify(text, className = "", ...buttons) {
    this.notice.className = `notice ${className}`;
    const close = withAttributes(button("close", "×", () => this.notify("")), { "aria-label": words.close });
    this.notice.replaceChildren(...(text ? [element("span", "", text), ...buttons, close] : []));
  }
}

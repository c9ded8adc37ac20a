// A report or a worksheet as PDF. docs/reports.md lists what `data` holds.
#import "scene.typ": scene
#import "maths.typ": formula

#let data = json(bytes(sys.inputs.data))
#let report = data.report
#let width = report.text_width * 1pt
#let muted = rgb("#55606E")
#let panel = rgb("#F2F5F8")
#let hairline = 0.5pt + rgb("#AEB5BE")
#let look = if report.compact {
  (title: 17pt, subtitle: 10pt, heading: 11pt, above: 15pt, below: 8pt, leading: 0.68em, spacing: 1em, top: 48pt, bottom: 56pt)
} else {
  (title: 22pt, subtitle: 11pt, heading: 14pt, above: 22pt, below: 11pt, leading: 0.78em, spacing: 1.2em, top: 58pt, bottom: 58pt)
}
#set document(title: report.title)
#let (paper, paper-width) = (a4: ("a4", 210mm), letter: ("us-letter", 8.5in)).at(data.page)
#set page(paper: paper, margin: (x: (paper-width - width) / 2, top: look.top, bottom: look.bottom), numbering: "1 / 1")
#set page(footer: context {
  set text(size: 8.5pt, fill: muted)
  grid(columns: (1fr, auto), report.footer, counter(page).display(both: true))
}) if report.footer != ""
// In Chinese, quotation marks and dashes come from the Chinese font, which sets them wide. A compact
// document's tables were sized for the narrow ones.
#let (first-font, ..other-fonts) = data.fonts
#let fonts = if report.lang.starts-with("zh") and not report.compact { ((name: first-font, covers: "latin-in-cjk"), ..other-fonts, first-font) } else { data.fonts }
#set text(font: fonts, size: 10pt, lang: report.lang.split("-").first(), fill: rgb("#1B2430"), ligatures: false)
#set par(leading: look.leading, spacing: look.spacing)
#show heading: set text(size: look.heading)
#show heading: set block(above: look.above, below: look.below)
// A very long word may break, or it would run off the page.
#show regex("[!-~]{28}"): it => it + box()

// A line breaks inside a condition only if that is longer than a line.
#let rich(spans) = for (words, kind) in spans {
  if kind == "strong" { strong(words) } else if kind == "condition" { box(words) } else { words }
}
#let caption(part) = text(size: 9pt, fill: muted)[#strong(part.label) #rich(part.spans.caption)]

#let cells(part) = for (y, row) in part.spans.rows.enumerate() {
  row.enumerate().map(((x, spans)) => table.cell(breakable: false, {
    if (y, x) in part.marked { strong(part.rows.at(y).at(x)) } else { rich(spans) }
    if part.style == "form" { hide[.] }
  }))
}

#let fixed-table(part) = {
  set text(size: part.size * 1pt)
  set par(leading: 0.55em)
  table(
    columns: part.widths.map(each => each * 1pt),
    align: (x, _) => (if part.aligns.at(x) == "r" { right } else { left }) + horizon,
    inset: (_, y) => (x: 0.42em, y: if part.style == "form" and y > 0 { 8pt } else { 4pt }),
    stroke: if part.style == "lines" { (x: none, y: hairline) } else { hairline },
    fill: (x, y) => if (y - 1, x) in part.marked { luma(236) },
    table.header(..part.header.map(cell => text(weight: 700, fill: muted, cell))),
    ..cells(part),
  )
}

#let measured-table(part) = {
  let inset = if part.is_wide { 3pt } else { 5pt }
  set text(size: if part.is_wide { 8pt } else { 9pt })
  set par(leading: 0.6em)
  let (first, ..others) = part.header
  let header = (first, ..others.map(head => if others.len() > 5 { head.replace(" ", "\n", count: 1) } else { head }))
  context {
    // The columns share any spare room. If there is none, the text wraps, and the longest column of text gets the most.
    let needs = header.zip(..part.rows).map(cells => calc.max(..cells.map(cell => measure(strong(cell)).width)) + 2 * inset)
    let spare = (width - needs.sum()) / needs.len()
    let tight = needs.zip(part.aligns.clusters()).map(((need, align)) => if align == "r" { need } else { calc.min(need, 90pt) })
    tight.at(needs.position(need => need == calc.max(..needs))) = 1fr
    table(
      columns: if spare > 0pt { needs.map(need => need + spare) } else { tight },
      align: (x, y) => (if part.aligns.at(x) == "r" { right } else { left }) + (if y == 0 { bottom } else { top }),
      inset: (x: inset, y: 4.5pt),
      stroke: (_, y) => (bottom: if y == 0 { 0.7pt + muted } else { 0.4pt + rgb("#C9CFD6") }),
      fill: (x, y) => if (y - 1, x) in part.marked { panel },
      table.header(..header.map(strong)),
      ..cells(part),
    )
  }
}

// Only a formula that is too long for a line is set in pieces, which may then wrap.
#let equation(pieces) = context {
  let whole = box(formula(pieces.join(), data.fonts))
  if measure(whole).width < width - 5pt { whole } else { pieces.map(piece => box(formula(piece, data.fonts))).join(h(0.22em)) }
}

#let shown(parts) = for (part, next) in parts.zip((..parts, (kind: none)).slice(1)) {
  if part.kind == "paragraph" {
    let words = rich(part.spans.text)
    if part.tone == "strong" { block(sticky: true, above: 11pt, strong(words)) } else {
      block(sticky: next.kind not in (none, "paragraph"), par(if part.tone == "aside" { text(size: 9pt, fill: muted, words) } else { words }))
    }
  } else if part.kind == "command" {
    block(fill: panel, inset: 8pt, radius: 4pt, width: 100%, part.text)
  } else if part.kind == "points" {
    let points = (if part.numbered { enum } else { list }).with(..part.spans.texts.map(rich))
    if part.boxed { block(fill: panel, inset: 12pt, radius: 6pt, width: 100%, points(spacing: 1.1em, tight: true)) } else {
      block(breakable: part.texts.len() > 4, points(spacing: 0.8em, indent: 2pt))
    }
  } else if part.kind == "table" {
    if part.caption != "" { block(above: 16pt, below: 6pt, sticky: true, caption(part)) }
    if part.widths == () { block(below: 16pt, breakable: not part.is_small, measured-table(part)) } else {
      block(breakable: part.rows.len() > 12, sticky: part.style == "strip", above: 8pt, below: 8pt, fixed-table(part))
    }
  } else if part.kind == "figure" {
    let picture = block(breakable: false, fill: rgb(part.scene.background), scene(part.scene, data.fonts))
    if part.caption == "" { align(center, picture) } else {
      block(breakable: false, above: 14pt, block(below: 8pt, picture) + caption(part))
    }
  } else if part.kind == "equations" {
    set text(top-edge: "bounds", bottom-edge: "bounds")
    for line in part.lines {
      block(spacing: 7pt, breakable: false, par(leading: 7pt, line.map(equation).join(h(2.5em, weak: true))))
    }
  } else if part.kind == "blanks" {
    let blank(label) = [#label #box(width: 1fr, stroke: (bottom: hairline), outset: (bottom: 2pt))]
    block(above: 18pt, below: 12pt, part.labels.map(blank).join(h(12pt)))
  } else if part.kind == "space" {
    rect(width: 100%, height: part.height * 1pt, stroke: hairline, radius: 3pt)
  } else if part.kind == "question" {
    let asked = (strong[#part.number.], rich(part.spans.text), text(fill: muted, part.label))
    let body = block(sticky: true, grid(columns: (21pt, 1fr, auto), column-gutter: (0pt, 12pt), ..asked)) + shown(part.blocks)
    // A question stays on one page, unless that would leave much of a page empty.
    let most = if part.blocks.any(each => each.kind == "space" or each.at("style", default: "") == "form") { 400pt } else { 190pt }
    context block(breakable: measure(body, width: width).height > most, above: 20pt, width: 100%, body)
  }
}

#show title: set block(below: if report.compact { 9pt } else { 12pt })
#title(text(size: look.title, report.title))
#text(size: look.subtitle, fill: muted, report.subtitle)

#for section in report.sections {
  if section.heading != "" { heading(section.heading) }
  shown(section.blocks)
}

// A worksheet or its key, as dtviz/documents/exercises/sheets/blocks.py holds it.
#import "scene.typ": scene
#import "maths.typ": formula

#let data = json(bytes(sys.inputs.data))
#let muted = rgb("#55606E")
#let hairline = 0.5pt + rgb("#AEB5BE")
#set document(title: data.title)
#set page(paper: "a4", margin: (x: 52.6pt, top: 48pt, bottom: 56pt), footer: context {
  set text(size: 8.5pt, fill: muted)
  // Loose pages of different variants must not be mixed up.
  grid(columns: (1fr, auto), data.footer, counter(page).display("1 / 1", both: true))
})
#set text(font: data.fonts, size: 10pt, lang: data.lang.split("-").first(), fill: rgb("#1B2430"), ligatures: false)
#set par(leading: 0.68em, spacing: 1em)
// A very long word may break, or it would run off the page.
#show regex("[!-~]{28}"): it => it + box()
#set list(spacing: 0.8em, indent: 2pt)
#show heading.where(level: 2): set text(size: 11pt)
#show heading.where(level: 2): set block(above: 15pt, below: 8pt)

#let cells(part) = {
  set text(size: part.size * 1pt)
  set par(leading: 0.55em)
  let rows = part.rows.enumerate().map(((place, row)) => row.map(cell => table.cell(
    breakable: false, if place == part.marked { strong(cell) } else { cell },
  )))
  block(breakable: part.rows.len() > 12, sticky: part.kind == "strip", above: 8pt, below: 8pt, table(
    columns: part.widths.map(width => width * 1pt),
    align: horizon,
    inset: (_, y) => (x: 0.42em, y: if part.kind == "form" and y > 0 { 8pt } else { 4pt }),
    stroke: if part.kind == "data" { (x: none, y: hairline) } else { hairline },
    fill: (_, y) => if y - 1 == part.marked { luma(236) },
    table.header(..part.header.map(cell => text(weight: 700, fill: muted, cell))),
    ..rows.flatten().map(cell => if part.kind == "form" { table.cell(breakable: false, cell.body + hide[.]) } else { cell }),
  ))
}

// Only a formula that is too long for a line is set in pieces, which may then wrap.
#let equation(pieces) = context {
  let whole = box(formula(pieces.join(), data.fonts))
  if measure(whole).width < 485pt { whole } else { pieces.map(piece => box(formula(piece, data.fonts))).join(h(0.22em)) }
}

#let shown(part) = {
  if part.kind == "heading" { heading(level: 2, part.text) }
  else if part.kind == "text" { block(part.text) }
  else if part.kind == "note" { block(text(size: 9pt, fill: muted, part.text)) }
  else if part.kind == "verdict" { block(sticky: true, above: 11pt, strong(part.text)) }
  else if part.kind == "bullets" { block(breakable: part.texts.len() > 4, list(..part.texts)) }
  else if part.kind == "space" { rect(width: 100%, height: part.height * 1pt, stroke: hairline, radius: 3pt) }
  else if part.kind == "picture" {
    align(center, block(breakable: false, fill: rgb(part.scene.background), scene(part.scene, data.fonts)))
  } else if part.kind == "equations" {
    set text(top-edge: "bounds", bottom-edge: "bounds")
    for line in part.lines {
      block(spacing: 7pt, breakable: false, par(leading: 7pt, line.map(equation).join(h(2.5em, weak: true))))
    }
  } else if part.kind == "blanks" {
    let blank(label) = [#label #box(width: 1fr, stroke: (bottom: hairline), outset: (bottom: 2pt))]
    block(above: 18pt, below: 12pt, part.labels.map(blank).join(h(12pt)))
  } else { cells(part) }
}

#heading(text(size: 17pt, data.title))
#block(above: 9pt, text(fill: muted, data.subtitle))
#for part in data.opening { shown(part) }

#for (number, question) in data.questions.enumerate(start: 1) {
  let body = {
    block(sticky: true, grid(
      columns: (21pt, 1fr, auto), column-gutter: (0pt, 12pt),
      strong[#number.], question.text, text(fill: muted, question.label),
    ))
    for part in question.blocks { shown(part) }
  }
  // A question stays on one page, unless that would leave much of a page empty.
  let most = if question.blocks.any(part => part.kind in ("form", "space")) { 400pt } else { 190pt }
  context block(breakable: measure(body, width: 490pt).height > most, above: 20pt, width: 100%, body)
}

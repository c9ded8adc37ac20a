// The PDF report. docs/reports.md lists what `data` holds.
#import "scene.typ": scene

#let data = json(bytes(sys.inputs.data))
#let report = data.report
#let muted = rgb("#55606E")
#let panel = rgb("#F2F5F8")
#set document(title: report.title)
#let (paper, width) = (a4: ("a4", 210mm), letter: ("us-letter", 8.5in)).at(data.page)
#set page(paper: paper, margin: (x: (width - 480pt) / 2, y: 58pt), numbering: "1 / 1")
#set text(font: data.fonts, size: 10pt, lang: report.lang.split("-").first(), fill: rgb("#1B2430"), ligatures: false)
#set par(leading: 0.78em)
#set list(spacing: 1.1em)
#show heading: set text(size: 14pt)
#show heading: set block(above: 22pt, below: 11pt)

// A very long word may break, or it would run off the page.
#let breakable(body) = {
  show regex("[!-~]{28}"): it => it + box()
  body
}
#let caption(block) = text(size: 9pt, fill: muted)[#strong(block.label) #block.caption]

#let grid-of(block) = {
  let wide = block.header.len() > 10
  set text(size: if wide { 8pt } else { 9.5pt })
  let aligns = block.aligns.clusters()
  let spread = block.rows.all(row => row.sum().len() < 36) and not wide
  table(
    columns: aligns.enumerate().map(((at, _)) => if at == 0 or spread { 1fr } else { auto }),
    align: aligns.map(each => if each == "r" { right } else { left }),
    inset: (x: if wide { 3pt } else { 6pt }, y: 4.5pt),
    stroke: (_, y) => (bottom: if y == 0 { 0.7pt + muted } else { 0.4pt + rgb("#C9CFD6") }),
    fill: (x, y) => if (y - 1, x) in block.marked { panel },
    table.header(..block.header.map(strong)),
    ..for (y, row) in block.rows.enumerate() {
      row.enumerate().map(((x, cell)) => table.cell(breakable: false, if (y, x) in block.marked { strong(cell) } else { cell }))
    },
  )
}

#breakable({
  title(text(size: 22pt, report.title))
  text(size: 11pt, fill: muted, report.subtitle)
})

#for section in report.sections {
  heading(section.heading)
  for (each, next) in section.blocks.zip((..section.blocks.slice(1), (kind: none))) {
    if each.kind == "paragraph" {
      block(sticky: next.kind != none, breakable(par(each.text)))
    } else if each.kind == "command" {
      block(fill: panel, inset: 8pt, radius: 4pt, width: 100%, breakable(each.text))
    } else if each.kind == "points" {
      block(fill: panel, inset: 12pt, radius: 6pt, width: 100%, breakable(list(..each.texts)))
    } else if each.kind == "table" {
      block(above: 16pt, below: 6pt, sticky: true, caption(each))
      block(below: 16pt, breakable: each.rows.len() > 10, breakable(grid-of(each)))
    } else {
      block(breakable: false, above: 14pt, {
        block(fill: rgb(each.scene.background), below: 8pt, scene(each.scene, data.fonts))
        breakable(caption(each))
      })
    }
  }
}

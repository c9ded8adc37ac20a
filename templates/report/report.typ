// The PDF report. docs/reports.md lists what `data` holds.
#import "scene.typ": scene

#let data = json(bytes(sys.inputs.data))
#let report = data.report
#let muted = rgb("#55606E")
#let panel = rgb("#F2F5F8")
#set document(title: report.title)
#let (paper, width) = (a4: ("a4", 210mm), letter: ("us-letter", 8.5in)).at(data.page)
#set page(paper: paper, margin: (x: (width - 480pt) / 2, y: 58pt), numbering: "1 / 1")
// In Chinese, quotation marks and dashes come from the Chinese font, which sets them wide.
#let (first-font, ..other-fonts) = data.fonts
#let fonts = if report.lang.starts-with("zh") { ((name: first-font, covers: "latin-in-cjk"), ..other-fonts, first-font) } else { data.fonts }
#set text(font: fonts, size: 10pt, lang: report.lang.split("-").first(), fill: rgb("#1B2430"), ligatures: false)
#set par(leading: 0.78em)
#set list(spacing: 1.1em)
#show heading: set text(size: 14pt)
#show heading: set block(above: 22pt, below: 11pt)

// A very long word may break, or it would run off the page.
#let breakable(body) = {
  show regex("[!-~]{28}"): it => it + box()
  body
}
// But no line breaks beside a sign, as in "Churn = Yes".
#let prose(body) = {
  show regex(" [=≠≤<>≥] "): it => it.text.replace(" ", "\u{a0}")
  breakable(body)
}
// A rule breaks between its conditions, and inside one only if that is longer than a line.
#let clauses(cell) = {
  let joint = ("; ", "；").find(joint => joint in cell)
  if joint == none or cell.len() > 900 { return cell }
  let (..parts, last) = cell.split(joint)
  (..parts.map(part => part + joint.trim()), last).map(box).join(if joint == "; " { " " })
}
#let caption(block) = prose(text(size: 9pt, fill: muted)[#strong(block.label) #block.caption])

#let table-of(block) = {
  let wide = block.header.len() > 10
  let inset = if wide { 3pt } else { 5pt }
  set text(size: if wide { 8pt } else { 9pt })
  set par(leading: 0.6em)
  let aligns = block.aligns.clusters()
  let (first, ..others) = block.header
  let header = (first, ..others.map(head => if others.len() > 5 { head.replace(" ", "\n", count: 1) } else { head }))
  context {
    // The columns share any spare room. If there is none, the text wraps, and the first column gets the most.
    let needs = header.zip(..block.rows).map(cells => calc.max(..cells.map(cell => measure(strong(cell)).width)) + 2 * inset)
    let spare = (480pt - needs.sum()) / needs.len()
    let tight = needs.zip(aligns).map(((need, align)) => if align == "r" { need } else { calc.min(need, 90pt) })
    table(
      columns: if spare > 0pt { needs.map(need => need + spare) } else { (1fr, ..tight.slice(1)) },
      align: (x, y) => (if aligns.at(x) == "r" { right } else { left }) + (if y == 0 { bottom } else { top }),
      inset: (x: inset, y: 4.5pt),
      stroke: (_, y) => (bottom: if y == 0 { 0.7pt + muted } else { 0.4pt + rgb("#C9CFD6") }),
      fill: (x, y) => if (y - 1, x) in block.marked { panel },
      table.header(..header.map(strong)),
      ..for (y, row) in block.rows.enumerate() {
        row.enumerate().map(((x, cell)) => table.cell(breakable: false, if (y, x) in block.marked { strong(cell) } else { clauses(cell) }))
      },
    )
  }
}

#breakable({
  title(text(size: 22pt, report.title))
  text(size: 11pt, fill: muted, report.subtitle)
})

#for section in report.sections {
  heading(section.heading)
  for (each, next) in section.blocks.zip((..section.blocks.slice(1), (kind: none))) {
    if each.kind == "paragraph" {
      block(sticky: next.kind != none, prose(par(each.text)))
    } else if each.kind == "command" {
      block(fill: panel, inset: 8pt, radius: 4pt, width: 100%, breakable(each.text))
    } else if each.kind == "points" {
      let points = each.leads.zip(each.rests).map(((lead, rest)) => strong(lead) + rest)
      block(fill: panel, inset: 12pt, radius: 6pt, width: 100%, prose(list(..points)))
    } else if each.kind == "table" {
      block(above: 16pt, below: 6pt, sticky: true, caption(each))
      block(below: 16pt, breakable: not each.is_small, prose(table-of(each)))
    } else {
      block(breakable: false, above: 14pt, {
        block(fill: rgb(each.scene.background), below: 8pt, scene(each.scene, data.fonts))
        caption(each)
      })
    }
  }
}

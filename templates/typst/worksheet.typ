// The worksheet and its answers, as dtviz/documents/exercises/worksheet.py hands them over.
#import "scene.typ": scene
#import "maths.typ": formula

#let data = json(bytes(sys.inputs.data))
#let muted = rgb("#55606E")
#let hairline = 0.5pt + rgb("#AEB5BE")
#set document(title: data.title)
#set page(paper: "a4", margin: (x: 52pt, y: 52pt), numbering: "1 / 1")
#set text(font: data.fonts, size: 10pt, lang: data.lang.split("-").first(), fill: rgb("#1B2430"), ligatures: false)
#set par(leading: 0.72em)
#set table(stroke: hairline, align: horizon)
#show table.cell.where(y: 0): set text(weight: 700, fill: muted, size: 9pt)

#let blank(name, width: 1fr) = [#name #box(width: width, stroke: (bottom: hairline), outset: (bottom: 2pt))]
#let question(number, words, body) = block(breakable: false, above: 20pt, width: 100%, {
  grid(columns: (18pt, 1fr), strong[#number.], words)
  body
})

#heading(text(size: 17pt, data.title))
#v(8pt)
#if not data.answers { block(below: 16pt)[#blank(data.words.name, width: 2fr) #h(16pt) #blank(data.words.date)] }
#data.task

#{
  set text(size: 9pt)
  table(
    columns: data.table.header.map(_ => auto), inset: (x: if data.table.header.len() > 8 or data.table.note != "" { 4.5pt } else { 11pt }, y: 4pt), stroke: (x: none, y: hairline),
    table.header(..data.table.header), ..data.table.rows.flatten(),
  )
  text(fill: muted, data.table.note)
}

#for (number, step) in data.steps.enumerate(start: 1) {
  question(number, step.ask, {
    if data.answers {
      block(text(fill: muted, step.where))
    } else if number > 1 and data.table.note == "" {
      block(above: 16pt)[#blank(data.words.branch, width: 3fr) #h(10pt) #blank(data.words.rows, width: 2fr)]
    }
    let worked(pieces) = block(above: 10pt, par(leading: 0.9em, pieces.map(piece => box(formula(piece, data.fonts))).join(h(0.22em))))
    if data.answers { worked(step.formulas.first()) }
    table(
      columns: (auto, 1fr, ..step.header.slice(2).map(_ => 64pt)), inset: (x: 5pt, y: if data.answers { 4.5pt } else { 7pt }),
      fill: (_, y) => if y - 1 == step.winner { luma(236) },
      table.header(..step.header), ..step.table.flatten(),
    )
    if data.answers {
      for pieces in step.formulas.slice(1) { worked(pieces) }
      block(strong(step.verdict))
      list(..step.leaves)
    } else {
      block(above: 16pt)[#blank(data.words.entropy) #h(10pt) #blank(data.words.choice, width: 2fr)]
    }
  })
}

#question(data.steps.len() + 1, data.draw, if data.answers {
  align(center, block(fill: rgb(data.tree.background), scene(data.tree, data.fonts)))
} else {
  rect(width: 100%, height: 290pt, stroke: hairline, radius: 4pt)
})

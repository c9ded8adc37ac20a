// Draws a Scene, as `scene_data` in dtviz/graphics/backends/typst.py lays it out. All lengths are points.

#let paint(color) = if color != none { rgb(color) }
#let point(xy) = (xy.at(0) * 1pt, xy.at(1) * 1pt)

#let drawn(data, fonts) = {
  let dash = data.dash.map(length => length * 1pt)
  let pen(color, width, dashed) = if color != none {
    (paint: rgb(color), thickness: width * 1pt, dash: if dashed { dash })
  }
  // Nothing here may make text wider or narrower than it was measured.
  set text(
    font: fonts, top-edge: "baseline", bottom-edge: "baseline", ligatures: false, cjk-latin-spacing: none,
    overhang: false, hyphenate: false, tracking: 0pt, style: "normal", dir: ltr,
  )
  set par(justify: false, first-line-indent: 0pt)
  set align(left + top)
  block(width: data.width * 1pt, height: data.height * 1pt, breakable: false, for mark in data.marks {
    let kind = mark.first()
    if kind == "text" {
      let (_, x, y, width, size, string, color, bold) = mark
      let line = text(size: size * 1pt, fill: rgb(color), weight: if bold { 700 } else { 400 }, string)
      place(dx: x * 1pt, dy: y * 1pt, block(width: (2 * width + 20) * 1pt, line))
    } else if kind == "path" {
      let (_, start, steps, width, fill, stroke, dashed) = mark
      place(curve(
        fill: paint(fill), stroke: pen(stroke, width, dashed), curve.move(point(start)),
        ..steps.map(step => if step.len() == 1 { curve.line(point(step.first())) } else { curve.cubic(..step.map(point)) }),
      ))
    } else {
      let (_, x, y, width, height, ..rest) = mark
      let size = (width: width * 1pt, height: height * 1pt)
      place(dx: x * 1pt, dy: y * 1pt, if kind == "link" {
        link(label(rest.first()), box(..size))
      } else if kind == "anchor" {
        [#metadata(none)#label(rest.first())]
      } else {
        let (radius, line, fill, stroke, dashed) = rest
        let look = (..size, fill: paint(fill), stroke: pen(stroke, line, dashed))
        if kind == "oval" { ellipse(..look) } else { rect(..look, radius: radius * 1pt) }
      })
    }
  })
}

// In a tagged PDF, a scene with a title or a description is a figure, and those are its alternative text.
#let scene(data, fonts) = if data.alt == "" { drawn(data, fonts) } else {
  show figure: it => it.body
  figure(drawn(data, fonts), alt: data.alt, kind: "scene", supplement: none, numbering: none, outlined: false)
}

// A page for each slide: its text and tables, its pictures, and its formulas.
#import "scene.typ": scene
#import "maths.typ": formula

#let data = json(bytes(sys.inputs.data))
#set document(title: data.slides.first().title, author: if data.author == "" { () } else { data.author })
#set text(lang: data.lang.split("-").first(), font: data.fonts, fill: rgb(data.ink))
#show heading: none  // they only make the PDF's bookmarks

#for slide in data.slides {
  let size = (width: slide.scene.width * 1pt, height: slide.scene.height * 1pt)
  page(..size, margin: 0pt, fill: rgb(slide.scene.background), {
    place(heading(slide.title))
    place(scene(slide.scene, data.fonts))
    for (x, y, picture) in slide.pictures { place(dx: x * 1pt, dy: y * 1pt, scene(picture, data.fonts)) }
    for (x, y, width, height, parts, size) in slide.equations {
      // A strut fixes the baseline, so that fraction lines lie at the middle of the box.
      set text(size: size * 1pt)
      let line = block(width: 2 * width * 1pt, box(height: 2em) + formula(parts, data.fonts))
      place(dx: x * 1pt, dy: (y + height / 2 + size * (0.27 - 2)) * 1pt, line)
    }
  })
}

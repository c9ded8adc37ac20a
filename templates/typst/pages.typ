// A page for each Scene.
#import "scene.typ": scene

#let data = json(bytes(sys.inputs.data))
#set document(title: data.title)
#set text(lang: data.lang.split("-").first())

#for each in data.pages {
  page(width: each.width * 1pt, height: each.height * 1pt, margin: 0pt, fill: rgb(each.background), scene(each, data.fonts))
}

// Sets a formula, as dtviz/documents/math.py holds it.

#let classes = ("=": "relation", "≈": "relation", "|": "relation", ",": "punctuation", "⋯": "normal")

#let terms(formula, fonts) = for (kind, string, first, second) in formula {
  let (first, second) = (terms(first, fonts), terms(second, fonts))
  if kind == "fraction" { math.frac(first, second) }
  else if kind == "index" { math.attach(first, b: second) }
  else if kind == "power" { math.attach(first, t: second) }
  else if kind == "tilde" { math.tilde(first) }
  else if kind == "sum" { math.attach(sym.sum, b: first) }
  else if kind == "()" { $(#first)$.body }
  else if kind == "||" { math.abs(first) }
  else if kind == "name" { math.op(string) }
  else if kind == "words" { box(text(font: fonts, size: 0.92em, ligatures: false, string)) }
  else if kind == "variable" { [#symbol(string)] }
  else if kind == "sign" { math.class(classes.at(string, default: "vary"), [#symbol(string)]) }
  else if kind == "result" { math.bold(math.upright(string)) }
  else { math.upright(string) }
}

#let formula(parts, fonts) = {
  show math.equation: set text(font: ("New Computer Modern Math", ..fonts))
  math.equation(math.display(terms(parts, fonts)))
}

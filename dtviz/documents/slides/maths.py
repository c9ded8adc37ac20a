"""A formula as plain data, which typst, LaTeX and PowerPoint each set in their own way."""

from typing import Literal, NamedTuple

from dtviz.graphics.fonts import Fonts

Kind = Literal["variable", "name", "words", "number", "result", "sign", "fraction", "index", "sum", "()", "||"]


class Term(NamedTuple):
    """`name` is an operator such as log, and `words` is text. A fraction and an index have two parts."""

    kind: Kind
    text: str = ""
    first: "Maths" = ()
    second: "Maths" = ()


Maths = tuple[Term, ...]
_HEIGHTS = {"fraction": 2.5, "sum": 3.1}
_EMS = {"=": 1.34, "+": 1.23, "−": 1.23, "×": 1.23, ",": 0.45, "⋯": 1.2, "|": 0.84}


def maths(*parts: Maths | str) -> Maths:
    """Joins parts. A string is a sign."""
    return tuple(term for part in parts for term in ((Term("sign", part),) if isinstance(part, str) else part))


def atom(kind: Kind, text: str) -> Maths:
    return (Term(kind, text),)


def number(text: str) -> Maths:
    return atom("number", text)


def fraction(top: Maths, bottom: Maths) -> Maths:
    return (Term("fraction", "", top, bottom),)


def indexed(base: Maths, index: Maths) -> Maths:
    return (Term("index", "", base, index),)


def summed(index: Maths) -> Maths:
    return (Term("sum", "", index),)


def bracketed(*parts: Maths | str, kind: Kind = "()") -> Maths:
    return (Term(kind, "", maths(*parts)),)


def as_text(formula: Maths) -> str:
    """On one line, for the alternative text of an equation."""
    return "".join(map(_text, formula)).strip()


def width_of(formula: Maths, fonts: Fonts) -> float:
    """In ems, a little over what the three maths fonts take."""
    return sum(_width(term, fonts) for term in formula)


def height_of(formula: Maths) -> float:
    """In ems."""
    return max([_HEIGHTS.get(term.kind) or height_of(term.first) for term in formula], default=1.35)


def _text(term: Term) -> str:
    first, second = as_text(term.first), as_text(term.second)
    if term.kind == "fraction":
        return "/".join(f"({part})" if " " in part else part for part in (first, second))
    if term.kind == "index":
        return f"{first}₂ " if second == "2" else f"{first}_{second}"
    if term.kind == "sum":
        return f"Σ_{first} "
    if term.kind in ("()", "||"):
        return term.kind[0] + first + term.kind[1]
    if term.kind == "sign":
        return ", " if term.text == "," else f" {term.text} "
    return f" {term.text}" if term.text == "log" else term.text


def _width(term: Term, fonts: Fonts) -> float:
    first, second = width_of(term.first, fonts), width_of(term.second, fonts)
    match term.kind:
        case "fraction":
            return max(first, second) + 0.3
        case "index":
            return first + second * 0.75 + 0.2
        case "sum":
            return 1.8
        case "()" | "||":
            return first + (1.5 if height_of(term.first) > 2 else 0.8)
        case "sign":
            return _EMS[term.text]
        case "variable":
            return 0.85 if term.text.isupper() else 0.55
    return fonts.width(term.text, 1, term.kind == "result") * (0.95 if term.kind == "number" else 1.03)

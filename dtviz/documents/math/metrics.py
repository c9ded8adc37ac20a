"""The size of a formula, in ems: a little over what the maths fonts of typst, LaTeX and Office take."""

from dtviz.documents.math.terms import Maths, Term
from dtviz.graphics.fonts import Fonts

_HEIGHTS = {"fraction": 2.5, "sum": 3.1}
_SIGN_WIDTHS = {"+": 1.23, "−": 1.23, "×": 1.23, ",": 0.45, "⋯": 1.2, "|": 0.84}
_RELATION_WIDTH, _LINE = 1.34, 1.35


def width_of(line: Maths, fonts: Fonts) -> float:
    return sum(_width(term, fonts) for term in line)


def height_of(line: Maths) -> float:
    return max([_HEIGHTS.get(term.kind) or _enclosed_height(term) for term in line], default=_LINE)


def _enclosed_height(term: Term) -> float:
    return height_of(term.first) + (0.4 if term.kind in ("power", "tilde") else 0)


def _width(term: Term, fonts: Fonts) -> float:
    first, second = width_of(term.first, fonts), width_of(term.second, fonts)
    match term.kind:
        case "fraction":
            return max(first, second) + 0.3
        case "index" | "power":
            return first + second * 0.75 + 0.2
        case "tilde":
            return first
        case "sum":
            return max(1.8, first * 0.75 + 0.4)  # its index may be words
        case "()" | "||":
            height = height_of(term.first)  # brackets grow with what they hold
            return first + (1.5 if height > 2 else 1.05 if height > _LINE else 0.8)
        case "sign":
            return _SIGN_WIDTHS.get(term.text, _RELATION_WIDTH)
        case "variable":
            return 0.85 if term.text.isupper() else 0.55
    return fonts.width(term.text, 1, term.kind == "result") * (0.95 if term.kind == "number" else 1.03)

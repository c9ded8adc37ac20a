"""A formula as LaTeX."""

from dtviz.documents.math.terms import Maths, Term
from dtviz.graphics.backends.latex import escape
from dtviz.graphics.fonts import Fonts

_SIGNS = {
    "−": "-", "×": r"\times ", "⋯": r"\cdots ", "|": r"\mid ", "≈": r"\approx ", "ρ": r"\rho ", "α": r"\alpha ",
}  # fmt: skip


def latex(line: Maths, fonts: Fonts) -> str:
    return "".join(_term(term, fonts) for term in line)


def _term(term: Term, fonts: Fonts) -> str:
    first, second = latex(term.first, fonts), latex(term.second, fonts)
    match term.kind:
        case "fraction":
            return f"\\frac{{{first}}}{{{second}}}"
        case "index":
            return f"{first}_{{{second}}}"
        case "power":
            return f"{first}^{{{second}}}"
        case "tilde":
            return f"\\tilde{{{first}}}"
        case "sum":
            return f"\\sum_{{{first}}}"
        case "()" if all(each.kind != "fraction" for each in term.first):  # \left would grow round Chinese text
            return f"({first})"
        case "()" | "||":
            return f"\\mathopen{{}}\\left{term.kind[0]}{first}\\right{term.kind[1]}"
        case "name":
            return f"\\operatorname{{{term.text}}}"
        case "words":
            return f"\\text{{{escape(term.text, fonts)}}}"
        case "number" | "result":
            digits = escape(term.text.replace("−", "-"), fonts).replace(",", "{,}")
            return f"\\mathbf{{{digits}}}" if term.kind == "result" else digits
    return _SIGNS.get(term.text, term.text)

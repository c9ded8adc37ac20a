"""Formulas as trees of terms, and their markup in each format."""

import html
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

TermKind = Literal[
    "variable", "name", "words", "number", "result", "sign", "fraction", "index", "power", "tilde", "sum", "()", "||"
]

_OMML_NAMESPACE = 'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'
_OMML_STYLES = {"variable": "", "result": '<m:rPr><m:sty m:val="b"/></m:rPr>', "words": "<m:rPr><m:nor/></m:rPr>"}
_OMML_UPRIGHT = '<m:rPr><m:sty m:val="p"/></m:rPr>'
_LATEX_SIGNS = {
    "−": "-", "×": r"\times ", "⋯": r"\cdots ", "|": r"\mid ", "≈": r"\approx ",
    "←": r"\leftarrow ", "±": r"\pm ", "ρ": r"\rho ", "α": r"\alpha ",
}  # fmt: skip
_MATHML_TOKENS = {"variable": "mi", "words": "mtext", "sign": "mo"}
_MATHML_PAIRS = {"fraction": "mfrac", "index": "msub", "power": "msup"}


class Term(NamedTuple):
    """One part of a formula. A `name` is an operator such as log, `words` are text, and a `result` is a bold number.

    A fraction, an index and a power have two parts. Brackets, a tilde and a sum's index have one.
    """

    kind: TermKind
    text: str = ""
    first: "Maths" = ()
    second: "Maths" = ()


Maths = tuple[Term, ...]


@dataclass(frozen=True)
class Formula:
    """A line may break between two `pieces`."""

    pieces: tuple[Maths, ...]
    is_definition: bool = False

    @property
    def whole(self) -> Maths:
        return maths(*self.pieces)


def formula(*pieces: Maths) -> Formula:
    return Formula(pieces)


def definition(*pieces: Maths) -> Formula:
    return Formula(pieces, is_definition=True)


def maths(*parts: Maths | str) -> Maths:
    """Joins parts. A string is a sign."""
    return tuple(term for part in parts for term in ((Term("sign", part),) if isinstance(part, str) else part))


def atom(kind: TermKind, text: str) -> Maths:
    return (Term(kind, text),)


def number(text: str) -> Maths:
    return atom("number", text)


def fraction(top: Maths, bottom: Maths) -> Maths:
    return (Term("fraction", "", top, bottom),)


def indexed(base: Maths, index: Maths) -> Maths:
    return (Term("index", "", base, index),)


def power(base: Maths, exponent: Maths) -> Maths:
    return (Term("power", "", base, exponent),)


def squared(base: Maths) -> Maths:
    return power(base, number("2"))


def with_tilde(base: Maths) -> Maths:
    return (Term("tilde", "", base),)


def summed(index: Maths) -> Maths:
    return (Term("sum", "", index),)


def bracketed(*parts: Maths | str, kind: TermKind = "()") -> Maths:
    return (Term(kind, "", maths(*parts)),)


def variable(letter: str) -> Maths:
    return atom("variable", letter)


LOG2, LN, EXP = indexed(atom("name", "log"), number("2")), atom("name", "ln"), atom("name", "exp")


def as_text(line: Maths) -> str:
    """On one line, for the alternative text of an equation."""
    return " ".join("".join(map(_text, line)).split())


def _text(term: Term) -> str:
    first, second = as_text(term.first), as_text(term.second)
    if (term,) in (LOG2, LN):
        return f" {term.text or 'log₂'} "
    match term.kind:
        case "fraction":
            return "/".join(f"({part})" if " " in part else part for part in (first, second))
        case "index":
            return f"{first}_{second}"
        case "power":
            return f"{first}²" if second == "2" else f"{first}^({second})"
        case "tilde":
            return f"{first}\u0303"
        case "sum":
            return f"Σ_{first} "
        case "()" | "||":
            return term.kind[0] + first + term.kind[1]
        case "sign":
            return ", " if term.text == "," else f" {term.text} "
    return term.text


def latex(line: Maths, escape: Callable[[str], str]) -> str:
    """The formula without its dollar signs. `escape` makes words safe for the program that will read them."""
    return "".join(_latex_term(term, escape) for term in line)


def _latex_term(term: Term, escape: Callable[[str], str]) -> str:
    first, second = latex(term.first, escape), latex(term.second, escape)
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
            return f"\\text{{{escape(term.text)}}}"
        case "number" | "result":
            digits = escape(term.text.replace("−", "-")).replace(",", "{,}")
            return f"\\mathbf{{{digits}}}" if term.kind == "result" else digits
    return _LATEX_SIGNS.get(term.text, term.text)


def mathml(line: Maths) -> str:
    """A whole `math` element, which stands in a line of text at the size of a displayed formula."""
    return f'<math xmlns="http://www.w3.org/1998/Math/MathML" displaystyle="true">{_mathml_row(line)}</math>'


def _mathml_row(line: Maths) -> str:
    return f"<mrow>{''.join(map(_mathml_term, line))}</mrow>"


def _mathml_term(term: Term) -> str:
    first, second, text = _mathml_row(term.first), _mathml_row(term.second), html.escape(term.text)
    match term.kind:
        case "fraction" | "index" | "power":
            return f"<{_MATHML_PAIRS[term.kind]}>{first}{second}</{_MATHML_PAIRS[term.kind]}>"
        case "tilde":
            return f'<mover accent="true">{first}<mo>~</mo></mover>'
        case "sum":
            return f"<munder><mo>∑</mo>{first}</munder>"
        case "()" | "||":
            grows = str(any(each.kind in ("fraction", "sum") for each in term.first)).lower()
            left, right = (f'<mo stretchy="{grows}" lspace="0" rspace="0">{mark}</mo>' for mark in term.kind)
            return f"<mrow>{left}{first}{right}</mrow>"
        case "name":
            return f'<mo lspace="0.17em" rspace="0">{text}</mo>'
        case "result":
            return f'<mn style="font-weight:bold">{text}</mn>'
    tag = _MATHML_TOKENS.get(term.kind, "mn")
    return f"<{tag}>{text}</{tag}>"


def omml(line: Maths, look: str = "") -> str:
    """A displayed equation for Word or PowerPoint. `look` is the `a:rPr` or `w:rPr` of its text, bars and brackets."""
    left = '<m:oMathParaPr><m:jc m:val="left"/></m:oMathParaPr>'
    return f"<m:oMathPara {_OMML_NAMESPACE}>{left}<m:oMath>{_omml_row(line, look)}</m:oMath></m:oMathPara>"


def _omml_row(line: Maths, look: str) -> str:
    for place, term in enumerate(line):
        if term.kind == "sum":  # it holds what it sums, which is the rest of the formula
            sign = '<m:chr m:val="∑"/><m:limLoc m:val="undOvr"/><m:supHide m:val="1"/>'
            parts = (
                f"<m:sub>{_omml_row(term.first, look)}</m:sub><m:sup/><m:e>{_omml_row(line[place + 1 :], look)}</m:e>"
            )
            return _omml_row(line[:place], look) + _structure("nary", parts, look, sign)
    return "".join(_omml_term(term, look) for term in line)


def _omml_term(term: Term, look: str) -> str:
    first, second = _omml_row(term.first, look), _omml_row(term.second, look)
    match term.kind:
        case "fraction":
            return _structure("f", f"<m:num>{first}</m:num><m:den>{second}</m:den>", look)
        case "index":
            return _structure("sSub", f"<m:e>{first}</m:e><m:sub>{second}</m:sub>", look)
        case "power":
            return _structure("sSup", f"<m:e>{first}</m:e><m:sup>{second}</m:sup>", look)
        case "tilde":
            return _structure("acc", f"<m:e>{first}</m:e>", look, '<m:chr m:val="\u0303"/>')
        case "()" | "||":
            marks = f'<m:begChr m:val="{term.kind[0]}"/><m:endChr m:val="{term.kind[1]}"/>'
            return _structure("d", f"<m:e>{first}</m:e>", look, marks)
    if term.text == "|":  # as a sign, LibreOffice would read it as a logical "or"
        return f'<m:r>{_OMML_STYLES["words"]}{look}<m:t xml:space="preserve"> | </m:t></m:r>'
    return f"<m:r>{_OMML_STYLES.get(term.kind, _OMML_UPRIGHT)}{look}<m:t>{html.escape(term.text)}</m:t></m:r>"


def _structure(tag: str, parts: str, look: str, settings: str = "") -> str:
    """An element with parts. `m:ctrlPr` colours what is no character: a fraction's bar, a bracket, a sum's sign."""
    return f"<m:{tag}><m:{tag}Pr>{settings}<m:ctrlPr>{look}</m:ctrlPr></m:{tag}Pr>{parts}</m:{tag}>"

"""A formula as LaTeX, as MathML, and in Office's own markup, which Word and PowerPoint can edit."""

import html
from collections.abc import Callable

from dtviz.documents.math.terms import Maths, Term

OMML_NAMESPACE = 'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'
_OMML_STYLES = {"variable": "", "result": '<m:rPr><m:sty m:val="b"/></m:rPr>', "words": "<m:rPr><m:nor/></m:rPr>"}
_OMML_UPRIGHT = '<m:rPr><m:sty m:val="p"/></m:rPr>'
_LATEX_SIGNS = {
    "−": "-", "×": r"\times ", "⋯": r"\cdots ", "|": r"\mid ", "≈": r"\approx ",
    "←": r"\leftarrow ", "±": r"\pm ", "ρ": r"\rho ", "α": r"\alpha ",
}  # fmt: skip
_MATHML_TOKENS = {"variable": "mi", "words": "mtext", "sign": "mo"}
_MATHML_PAIRS = {"fraction": "mfrac", "index": "msub", "power": "msup"}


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
    """The content of an `m:oMath`. `look` is the `a:rPr` or `w:rPr` of its text, bars and brackets."""
    for place, term in enumerate(line):
        if term.kind == "sum":  # it holds what it sums, which is the rest of the formula
            sign = '<m:chr m:val="∑"/><m:limLoc m:val="undOvr"/><m:supHide m:val="1"/>'
            parts = f"<m:sub>{omml(term.first, look)}</m:sub><m:sup/><m:e>{omml(line[place + 1 :], look)}</m:e>"
            return omml(line[:place], look) + _structure("nary", parts, look, sign)
    return "".join(_omml_term(term, look) for term in line)


def _omml_term(term: Term, look: str) -> str:
    first, second = omml(term.first, look), omml(term.second, look)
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

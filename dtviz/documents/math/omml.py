"""A formula in Office's own markup, for an equation that PowerPoint or Word can edit."""

from html import escape

from dtviz.documents.math.terms import Maths, Term

NAMESPACE = 'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'
_STYLES = {"variable": "", "result": '<m:rPr><m:sty m:val="b"/></m:rPr>', "words": "<m:rPr><m:nor/></m:rPr>"}
_UPRIGHT = '<m:rPr><m:sty m:val="p"/></m:rPr>'


def omml(line: Maths, look: str = "") -> str:
    """The content of an `m:oMath`. `look` is the `a:rPr` or `w:rPr` of its text, bars and brackets."""
    for place, term in enumerate(line):
        if term.kind == "sum":  # it holds what it sums, which is the rest of the formula
            sign = '<m:chr m:val="∑"/><m:limLoc m:val="undOvr"/><m:supHide m:val="1"/>'
            parts = f"<m:sub>{omml(term.first, look)}</m:sub><m:sup/><m:e>{omml(line[place + 1 :], look)}</m:e>"
            return omml(line[:place], look) + _structure("nary", parts, look, sign)
    return "".join(_term(term, look) for term in line)


def _term(term: Term, look: str) -> str:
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
        return f'<m:r>{_STYLES["words"]}{look}<m:t xml:space="preserve"> | </m:t></m:r>'
    return f"<m:r>{_STYLES.get(term.kind, _UPRIGHT)}{look}<m:t>{escape(term.text)}</m:t></m:r>"


def _structure(tag: str, parts: str, look: str, settings: str = "") -> str:
    """`m:ctrlPr` colours what is no character: a fraction's bar, a bracket, the sign of a sum."""
    return f"<m:{tag}><m:{tag}Pr>{settings}<m:ctrlPr>{look}</m:ctrlPr></m:{tag}Pr>{parts}</m:{tag}>"

"""A formula as one of PowerPoint's own equations, with a picture of it for programs that have none."""

from html import escape

from dtviz.documents.slides.elements import Equation
from dtviz.documents.slides.maths import Maths, Term, as_text
from dtviz.graphics.backends.drawingml import Canvas, solid
from dtviz.graphics.scene import Rect

_COMPATIBILITY = 'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
_OFFICE_2010 = (
    'xmlns:a14="http://schemas.microsoft.com/office/drawing/2010/main" '
    'xmlns:p14="http://schemas.microsoft.com/office/powerpoint/2010/main"'
)
_MATHS = 'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'
_STYLES = {"variable": "", "result": '<m:rPr><m:sty m:val="b"/></m:rPr>', "words": "<m:rPr><m:nor/></m:rPr>"}
_UPRIGHT = '<m:rPr><m:sty m:val="p"/></m:rPr>'


def equation_shape(canvas: Canvas, equation: Equation, color: str, picture: bytes) -> str:
    font = '<a:latin typeface="Cambria Math"/>'
    look = f'<a:rPr lang="{canvas.lang}" sz="{round(equation.size * 100)}">{solid(color)}{font}</a:rPr>'
    left = '<m:oMathParaPr><m:jc m:val="left"/></m:oMathParaPr>'
    formula = f"<m:oMathPara {_MATHS}>{left}<m:oMath>{_omml(equation.maths, look)}</m:oMath></m:oMathPara>"
    box, text = Rect(*equation[:4]), as_text(equation.maths)
    rich = canvas.text_box(box, f"<a:p><a14:m>{formula}</a14:m></a:p>", text, False, "ctr")
    # LibreOffice takes a choice that needs only a14, and then drops the equation unless its Math is installed.
    return (
        f'<mc:AlternateContent {_COMPATIBILITY}><mc:Choice {_OFFICE_2010} Requires="a14 p14">{rich}</mc:Choice>'
        f"<mc:Fallback>{canvas.picture(box, picture, text)}</mc:Fallback></mc:AlternateContent>"
    )


def _omml(maths: Maths, look: str) -> str:
    for index, term in enumerate(maths):
        if term.kind == "sum":  # it holds what it sums, which is the rest of the formula
            sign = '<m:naryPr><m:chr m:val="∑"/><m:limLoc m:val="undOvr"/><m:supHide m:val="1"/></m:naryPr>'
            parts = f"<m:sub>{_omml(term.first, look)}</m:sub><m:sup/><m:e>{_omml(maths[index + 1 :], look)}</m:e>"
            return f"{_omml(maths[:index], look)}<m:nary>{sign}{parts}</m:nary>"
    return "".join(_term(term, look) for term in maths)


def _term(term: Term, look: str) -> str:
    first, second = _omml(term.first, look), _omml(term.second, look)
    match term.kind:
        case "fraction":
            return f"<m:f><m:num>{first}</m:num><m:den>{second}</m:den></m:f>"
        case "index":
            return f"<m:sSub><m:e>{first}</m:e><m:sub>{second}</m:sub></m:sSub>"
        case "()" | "||":
            marks = f'<m:begChr m:val="{term.kind[0]}"/><m:endChr m:val="{term.kind[1]}"/>'
            return f"<m:d><m:dPr>{marks}</m:dPr><m:e>{first}</m:e></m:d>"
    return f"<m:r>{_STYLES.get(term.kind, _UPRIGHT)}{look}<m:t>{escape(term.text)}</m:t></m:r>"

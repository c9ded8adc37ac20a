"""A formula as one of PowerPoint's own equations, with a picture of it for programs that have none."""

from dtviz.documents.math.omml import NAMESPACE, omml
from dtviz.documents.math.terms import as_text
from dtviz.documents.slides.layout.elements import Equation
from dtviz.graphics.backends.drawingml import Canvas, solid
from dtviz.graphics.scene import Rect

_COMPATIBILITY = 'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
_OFFICE_2010 = (
    'xmlns:a14="http://schemas.microsoft.com/office/drawing/2010/main" '
    'xmlns:p14="http://schemas.microsoft.com/office/powerpoint/2010/main"'
)


def equation_shape(canvas: Canvas, equation: Equation, color: str, picture: bytes) -> str:
    font = '<a:latin typeface="Cambria Math"/>'
    look = f'<a:rPr lang="{canvas.lang}" sz="{round(equation.size * 100)}">{solid(color)}{font}</a:rPr>'
    left = '<m:oMathParaPr><m:jc m:val="left"/></m:oMathParaPr>'
    formula = f"<m:oMathPara {NAMESPACE}>{left}<m:oMath>{omml(equation.maths, look)}</m:oMath></m:oMathPara>"
    box, text = Rect(*equation[:4]), as_text(equation.maths)
    rich = canvas.text_box(box, f"<a:p><a14:m>{formula}</a14:m></a:p>", text, False, "ctr")
    # LibreOffice takes a choice that needs only a14, and then drops the equation unless its Math is installed.
    return (
        f'<mc:AlternateContent {_COMPATIBILITY}><mc:Choice {_OFFICE_2010} Requires="a14 p14">{rich}</mc:Choice>'
        f"<mc:Fallback>{canvas.picture(box, picture, text)}</mc:Fallback></mc:AlternateContent>"
    )

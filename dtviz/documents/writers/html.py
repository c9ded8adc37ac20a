"""A document as one HTML file."""

from markupsafe import Markup

from dtviz.documents.formats import Setup
from dtviz.documents.math import mathml
from dtviz.documents.model import Document, SlideShow, spans_of
from dtviz.export.templating import fill
from dtviz.graphics.backends.svg import svg_text


def write(document: Document | SlideShow, setup: Setup) -> str:
    if isinstance(document, SlideShow):
        from dtviz.documents.writers import lecture  # it loads typst, which a document does not need

        return lecture.write(document, setup)
    values = {
        "report": document,
        "page": setup.page,
        "spans": spans_of,
        "svg": lambda figure: Markup(svg_text(figure.scene)),
        "maths": lambda line: Markup(mathml(line)),
    }
    return fill(setup.template_text(".html"), {**setup.viewer(), **values})

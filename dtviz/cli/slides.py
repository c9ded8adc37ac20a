"""dtviz slides"""

from typing import Any

import dtviz
from dtviz.cli.delivery import deliver
from dtviz.cli.options import COMMON, Format, Outputs, Source, with_options
from dtviz.diagram.style import FINDING_WORDS
from dtviz.documents.slides.options import DECK_SUFFIXES, SlideOptions
from dtviz.files import input_files


@with_options({"The slides": SlideOptions, **COMMON}, without=FINDING_WORDS)
def slides(source: Source, options: dict[str, Any], outputs: Outputs = None, format: Format = None) -> None:
    """Make lecture slides that show the algorithm working: .pdf, .pptx, .tex, .html, or frames as .svg or .png."""
    deliver(lambda: dtviz.slides(source, **options), DECK_SUFFIXES, outputs or [], format, input_files(options, source))

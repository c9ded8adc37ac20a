"""dtviz slides"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import rich_click as click

import dtviz
from dtviz.cli.delivery import deliver
from dtviz.cli.options import COMMON, format_option, outputs_option, source_argument, with_options
from dtviz.diagram.style import FINDING_WORDS
from dtviz.documents.slides.options import DECK_SUFFIXES, SlideOptions
from dtviz.files import input_files


@click.command()
@source_argument
@outputs_option
@format_option
@with_options({"The slides": SlideOptions, **COMMON}, without=FINDING_WORDS)
def slides(source: str, outputs: Sequence[Path], format: str | None, options: dict[str, Any]) -> None:
    """Make lecture slides that show the algorithm working: .pdf, .pptx, .tex, .html, or frames as .svg or .png."""
    deliver(lambda: dtviz.slides(source, **options), DECK_SUFFIXES, outputs, format, input_files(options, source))

"""dtviz worksheet"""

from typing import Any

import dtviz
from dtviz.cli.delivery import deliver
from dtviz.cli.options import COMMON, Format, Outputs, Source, with_options
from dtviz.documents.exercises.options import NOT_FOR_EXERCISES, WORKSHEET_SUFFIXES, WorksheetOptions
from dtviz.files import input_files


@with_options({"The worksheet": WorksheetOptions, **COMMON}, without=NOT_FOR_EXERCISES)
def worksheet(source: Source, options: dict[str, Any], outputs: Outputs = None, format: Format = None) -> None:
    """Make an exercise, an exam or a key as .pdf, .docx, .html, .md or .tex, or a quiz as .xml or .zip."""
    deliver(
        lambda: dtviz.worksheet(source, **options),
        WORKSHEET_SUFFIXES,
        outputs or [],
        format,
        input_files(options, source),
    )

"""dtviz worksheet"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import rich_click as click

import dtviz
from dtviz.cli.delivery import deliver
from dtviz.cli.options import COMMON, format_option, outputs_option, source_argument, with_options
from dtviz.documents.exercises.options import NOT_FOR_EXERCISES, WORKSHEET_SUFFIXES, WorksheetOptions
from dtviz.files import input_files


@click.command()
@source_argument
@outputs_option
@format_option
@with_options({"The worksheet": WorksheetOptions, **COMMON}, without=NOT_FOR_EXERCISES)
def worksheet(source: str, outputs: Sequence[Path], format: str | None, options: dict[str, Any]) -> None:
    """Make an exercise, an exam or a key as .pdf, .docx, .html, .md or .tex, or a quiz as .xml or .zip."""
    deliver(
        lambda: dtviz.worksheet(source, **options),
        WORKSHEET_SUFFIXES,
        outputs,
        format,
        input_files(options, source),
    )

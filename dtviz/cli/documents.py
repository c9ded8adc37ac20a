"""dtviz slides, dtviz worksheet and dtviz report"""

from pathlib import Path
from typing import Annotated, Any

import typer

import dtviz
from dtviz.cli.delivery import deliver
from dtviz.cli.options import COMMON, Outputs, Source, with_options
from dtviz.documents.reports.options import REPORT_SUFFIXES, ReportOptions
from dtviz.documents.slides.options import DECK_SUFFIXES, WORKSHEET_SUFFIXES, SlideOptions, WorksheetOptions
from dtviz.files import input_files

Format = Annotated[str | None, typer.Option(metavar="NAME", help="The format, for standard output.")]


@with_options({"The slides": SlideOptions, **COMMON})
def slides(source: Source, options: dict[str, Any], outputs: Outputs = None, format: Format = None) -> None:
    """Make lecture slides that show the algorithm working: .pdf, .pptx, .tex, or frames as .svg or .png."""
    _document("slides", DECK_SUFFIXES, source, options, outputs, format)


@with_options({"The worksheet": WorksheetOptions, **COMMON})
def worksheet(source: Source, options: dict[str, Any], outputs: Outputs = None, format: Format = None) -> None:
    """Make an exercise, or its worked answers, as a .pdf."""
    _document("worksheet", WORKSHEET_SUFFIXES, source, options, outputs, format)


@with_options({"The report": ReportOptions, **COMMON})
def report(source: Source, options: dict[str, Any], outputs: Outputs = None, format: Format = None) -> None:
    """Write a complete account of a tree in plain words: .html, .pdf, .md or .docx."""
    _document("report", REPORT_SUFFIXES, source, options, outputs, format)


def _document(
    name: str,
    suffixes: dict[str, str],
    source: str,
    options: dict[str, Any],
    outputs: list[Path] | None,
    format: str | None,
) -> None:
    deliver(
        lambda: getattr(dtviz, name)(source, **options), suffixes, outputs or [], format, input_files(options, source)
    )

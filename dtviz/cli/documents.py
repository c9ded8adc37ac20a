"""The commands that make a document: dtviz slides, worksheet and report."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import rich_click as click

import dtviz
from dtviz.cli.console import deliver
from dtviz.cli.options import COMMON, format_option, outputs_option, source_argument, with_options
from dtviz.cli.tree_source import index_option
from dtviz.diagram.style import FINDING_WORDS
from dtviz.documents.exercises.options import NOT_FOR_EXERCISES, WORKSHEET_SUFFIXES, WorksheetOptions
from dtviz.documents.reports.options import REPORT_SUFFIXES, ReportOptions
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


@click.command()
@source_argument
@outputs_option
@format_option
@with_options({"The worksheet": WorksheetOptions, **COMMON}, without=NOT_FOR_EXERCISES)
def worksheet(source: str, outputs: Sequence[Path], format: str | None, options: dict[str, Any]) -> None:
    """Make an exercise, an exam or a key as .pdf, .docx, .html, .md or .tex, or a quiz as .xml or .zip."""
    inputs = input_files(options, source)
    deliver(lambda: dtviz.worksheet(source, **options), WORKSHEET_SUFFIXES, outputs, format, inputs)


@click.command()
@click.argument("source", help="A table's file, -, a data set's name, or a saved tree or model.")
@outputs_option
@format_option
@click.option("--data", metavar="TABLE", help="The rows to try a saved tree or a model on.")
@index_option
@with_options({"The report": ReportOptions, **COMMON})
def report(
    source: str,
    outputs: Sequence[Path],
    format: str | None,
    data: str | None,
    tree: int | None,
    options: dict[str, Any],
) -> None:
    """Write a complete account of a tree in plain words: .html, .pdf, .md, .docx, .tex, or slides as .pptx."""
    inputs = input_files(options, source, data)
    deliver(lambda: dtviz.report(source, data=data, index=tree, **options), REPORT_SUFFIXES, outputs, format, inputs)

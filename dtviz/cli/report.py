"""dtviz report"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import rich_click as click

import dtviz
from dtviz.cli.delivery import deliver
from dtviz.cli.options import COMMON, format_option, outputs_option, with_options
from dtviz.cli.tree_source import index_option
from dtviz.documents.reports.options import REPORT_SUFFIXES, ReportOptions
from dtviz.files import input_files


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

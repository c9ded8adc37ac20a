"""dtviz report"""

from typing import Annotated, Any

import typer

import dtviz
from dtviz.cli.delivery import deliver
from dtviz.cli.options import COMMON, Format, Outputs, with_options
from dtviz.documents.reports.options import REPORT_SUFFIXES, ReportOptions
from dtviz.files import input_files


@with_options({"The report": ReportOptions, **COMMON})
def report(
    source: Annotated[
        str, typer.Argument(metavar="SOURCE", help="A table's file, -, a data set's name, or a saved tree or model.")
    ],
    options: dict[str, Any],
    outputs: Outputs = None,
    format: Format = None,
    data: Annotated[
        str | None, typer.Option(metavar="TABLE", help="The rows to try a saved tree or a model on.")
    ] = None,
    tree: Annotated[int | None, typer.Option(metavar="N", help="Which tree of a model, from 0.")] = None,
) -> None:
    """Write a complete account of a tree in plain words: .html, .pdf, .md, .docx, .tex, or slides as .pptx."""
    inputs = input_files(options, source, data)
    deliver(
        lambda: dtviz.report(source, data=data, index=tree, **options), REPORT_SUFFIXES, outputs or [], format, inputs
    )

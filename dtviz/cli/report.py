"""dtviz report"""

from typing import Any

import dtviz
from dtviz.cli.delivery import deliver
from dtviz.cli.options import COMMON, Format, Outputs, Source, with_options
from dtviz.documents.reports.options import REPORT_SUFFIXES, ReportOptions
from dtviz.files import input_files


@with_options({"The report": ReportOptions, **COMMON})
def report(source: Source, options: dict[str, Any], outputs: Outputs = None, format: Format = None) -> None:
    """Write a complete account of a tree in plain words: .html, .pdf, .md or .docx."""
    deliver(
        lambda: dtviz.report(source, **options), REPORT_SUFFIXES, outputs or [], format, input_files(options, source)
    )

"""The options and formats of a report."""

from dataclasses import dataclass
from pathlib import Path

from dtviz.documents.formats import DOCUMENT_SUFFIXES, FORMATS
from dtviz.errors import OptionError
from dtviz.options import normalise, option, option_text

REPORT_SUFFIXES = DOCUMENT_SUFFIXES | {".pptx": "pptx"}
_TEMPLATE_SUFFIXES = [each.template for each in FORMATS.values() if each.template]


@dataclass(frozen=True)
class ReportOptions:
    test: str | None = option(
        None, "A table of unseen rows to measure on. Default: cross-validation.", "FILE", annotation="Any"
    )
    page: str = option("a4", "The paper of PDF, DOCX and LaTeX.", choices=("a4", "letter"))
    template: str | None = option(None, "Your own template: .html, .typ (for PDF), .md, .docx or .pptx.", "FILE")

    def __post_init__(self) -> None:
        normalise(self)
        if self.template is not None and Path(self.template).suffix.lower() not in _TEMPLATE_SUFFIXES:
            raise OptionError(
                f"{option_text('template')} takes a file that ends in one of {', '.join(_TEMPLATE_SUFFIXES)}."
            )

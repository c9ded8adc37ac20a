"""The options and formats of a report."""

from dataclasses import dataclass

from dtviz.options import normalise, option

REPORT_SUFFIXES = {".html": "html", ".htm": "html", ".pdf": "pdf", ".md": "markdown", ".docx": "docx"}


@dataclass(frozen=True)
class ReportOptions:
    test: str | None = option(None, "A table of unseen rows to measure on. Default: cross-validation.", "FILE")
    page: str = option("a4", "The paper of PDF and DOCX.", choices=("a4", "letter"))
    template: str | None = option(None, "Your own copy of a template.", "FILE")

    def __post_init__(self) -> None:
        normalise(self)

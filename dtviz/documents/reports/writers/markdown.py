"""A report as Markdown, with Mermaid charts."""

import re
from typing import Any

from dtviz.documents.reports.content import ReportContent
from dtviz.documents.reports.writers.setup import PageSetup
from dtviz.export.templating import fill

# Every Markdown takes these after a backslash. The rest, which only some do, become entities.
_BACKSLASHED = r"[\\`*\[\]{}#|]|(?<![^\W_])_|_(?![^\W_])|^[-+](?=\s|-|$)"
_ENTITIES = r"[&~$@^]|<(?! )|^[>=]|:(?=\S)|(?<=www)\.|^\d(?=\d*[.)]\s)"
_SPECIAL = re.compile(f"({_BACKSLASHED})|{_ENTITIES}")


class _Verbatim(str):
    pass


def write(content: ReportContent, setup: PageSetup) -> str:
    return fill(setup.template_text("report.md"), {"report": content, "fenced": _fenced}, _escape)


def _escape(value: Any) -> str:
    if isinstance(value, _Verbatim):
        return value
    text = _SPECIAL.sub(lambda mark: f"\\{mark[0]}" if mark[1] else f"&#{ord(mark[0])};", str(value))
    return text.replace("\n", "<br>")


def _fenced(text: str, language: str) -> _Verbatim:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return _Verbatim(f"{fence}{language}\n{text.rstrip()}\n{fence}")

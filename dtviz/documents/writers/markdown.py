"""A document as Markdown, with charts and formulas in the fences that GitHub draws."""

import re
from collections.abc import Sequence
from typing import Any

from dtviz.documents.formats import Setup
from dtviz.documents.math import Formula, latex
from dtviz.documents.model import Document
from dtviz.export.templating import fill

# Every Markdown takes these after a backslash. The rest, which only some do, become entities.
_BACKSLASHED = r"[\\`*\[\]{}#|]|(?<![^\W_])_|_(?![^\W_])|^[-+](?=\s|-|$)"
_ENTITIES = r"[&~$@^]|<(?! )|^[>=]|:(?=\S)|(?<=www)\.|^\d(?=\d*[.)]\s)"
_SPECIAL = re.compile(f"({_BACKSLASHED})|{_ENTITIES}")
# MathJax and KaTeX agree on these characters only outside \text.
_IN_MATHS = {mark: f"\\{mark}" for mark in "#$%&_{}"} | {"\\": r"\backslash", "^": r"\wedge", "~": r"\sim"}


class _Verbatim(str):
    pass


def write(document: Document, setup: Setup) -> str:
    return fill(setup.template_text(".md"), {"report": document, "fenced": _fenced, "maths": _maths}, escape)


def escape(value: Any) -> str:
    """Any text as Markdown that reads as that text, on one line."""
    if isinstance(value, _Verbatim):
        return value
    text = _SPECIAL.sub(lambda mark: f"\\{mark[0]}" if mark[1] else f"&#{ord(mark[0])};", str(value))
    return text.replace("\n", "<br>")


def _fenced(text: str, language: str) -> _Verbatim:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return _Verbatim(f"{fence}{language}\n{text.rstrip()}\n{fence}")


def _maths(formulas: Sequence[Formula]) -> _Verbatim:
    return _fenced(r" \qquad ".join(latex(each.whole, _words_in_maths) for each in formulas), "math")


def _words_in_maths(text: str) -> str:
    return "".join(f"}}{_IN_MATHS[each]}\\text{{" if each in _IN_MATHS else each for each in text)

"""The files that the Export menu gives."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import dtviz
from dtviz.diagram.content.language import Language
from dtviz.diagram.style import Style
from dtviz.documents.reports.options import REPORT_SUFFIXES
from dtviz.errors import OptionError, unknown
from dtviz.export.formats import SUFFIXES
from dtviz.importers.sources import source_of
from dtviz.learn.tree_data import with_data
from dtviz.options import given_options

# Each heading of the menu, with its suffixes and their names.
_MENU = {
    "figure": {".pdf": "PDF", ".svg": "SVG", ".png": "PNG", ".pptx": "PowerPoint", ".html": "HTML"},
    "report": {".pdf": "PDF", ".docx": "Word", ".html": "HTML"},
    "deck": {".pptx": "PowerPoint"},
    "rules": {".sql": "SQL", ".py": "Python", ".xlsx": "Excel"},
}
_REPORTS = ("report", "deck")


@dataclass(frozen=True)
class Exports:
    """Makes each file with the call that the command line makes, from a tree and the user's `data` and `test`."""

    data: Any
    style: Style
    test: Any = None
    reading: Mapping[str, Any] = field(default_factory=dict)

    def menu(self, words: Language) -> list[dict[str, Any]]:
        return [
            {"title": words(f"editor.{kind}"), "formats": [{"id": kind + each, "label": names[each]} for each in names]}
            for kind, names in _MENU.items()
        ]

    def file(self, tree: Any, stem: str, choice: str) -> tuple[str, bytes]:
        """The name and the content of one of the menu's files. `tree` is a graph or its file."""
        choices = {kind + suffix: (kind, suffix) for kind, names in _MENU.items() for suffix in names}
        if choice not in choices:
            raise OptionError(unknown("export", choice, choices))
        kind, suffix = choices[choice]
        if kind in _REPORTS:
            look = {name: getattr(self.style, name) for name in given_options(self.style)}
            report = dtviz.report(tree, data=self.data, test=self.test, **{**self.reading, **look})
            return f"{stem}-{kind}{suffix}", report.render(REPORT_SUFFIXES[suffix])
        counted, table = with_data(source_of(tree).tree(), self.data, **self.reading)
        return stem + suffix, dtviz.draw(counted, self.style, data=table).render(SUFFIXES[suffix])

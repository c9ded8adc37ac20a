"""The one table of a figure's formats. It imports no writer until one is used."""

from dataclasses import fields
from importlib import import_module
from typing import Any, Literal, NamedTuple

from dtviz.diagram.style import Style, View


class Format(NamedTuple):
    """A format's suffixes, its writer, what that takes, and the options that can change its result.

    `writer` names a function of a module in this package, which returns text or bytes. It takes a `picture` of
    anything, the `drawing` of a tree, the same as a `model` that keeps even stale figures, or the bare `graph`.
    """

    suffixes: tuple[str, ...]
    writer: str
    takes: Literal["picture", "drawing", "model", "graph"]
    options: tuple[str, ...] = ()

    def write(self, source: Any) -> str | bytes:
        module, function = self.writer.rsplit(".", 1)
        return getattr(import_module(f"dtviz.export.{module}"), function)(source)


_RULES = ("rename", "unit", "lang", "subtree")
_TREE = (
    *_RULES,
    "theme",
    "positive",
    "show",
    "digits",
    "title",
    "highlight",
    "levels",
    "merge",
    "noun",
    "outcome",
    "test",
)
_CHART = (*_TREE, "color", "direction")
_LAID_OUT = (*_CHART, "layout", "font", "width")

FORMATS = {
    "pdf": Format((".pdf",), "pictures.scenes.write_pdf", "picture", (*_LAID_OUT, "engine", "page")),
    "svg": Format((".svg",), "pictures.scenes.write_svg", "picture", (*_LAID_OUT, "engine")),
    "png": Format((".png",), "pictures.scenes.write_png", "picture", (*_LAID_OUT, "engine", "dpi")),
    "html": Format((".html", ".htm"), "html.write", "drawing", _LAID_OUT),
    "pptx": Format((".pptx",), "pictures.pptx.write", "picture", (*_LAID_OUT, "page", "template")),
    "tikz": Format((".tex",), "pictures.scenes.write_tikz", "picture", (*_LAID_OUT, "page", "bare")),
    "dot": Format((".dot", ".gv"), "pictures.dot.write", "drawing", (*_CHART, "font")),
    "mermaid": Format((".mmd",), "pictures.mermaid.write", "drawing", _CHART),
    "markdown": Format((".md",), "pictures.mermaid.write_fenced", "drawing", _CHART),
    "text": Format((".txt",), "text.indented.write", "drawing", (*_TREE, "layout")),
    "rules": Format((".rules",), "text.rules.write", "drawing", _RULES),
    "csv": Format((".csv",), "text.rule_table.write_csv", "drawing", (*_RULES, "positive")),
    "xlsx": Format((".xlsx",), "text.rule_table.write_xlsx", "drawing", (*_RULES, "positive")),
    "sql": Format((".sql",), "code.sql.write", "model", ("lang", "positive", "table", "dialect")),
    "python": Format((".py",), "code.python.write", "model", ("lang",)),
    "outline": Format((".tree",), "text.outline.write", "graph"),
    "dict": Format((".dict",), "data.write_dict", "graph"),
    "json": Format((".json",), "data.write_json", "graph"),
    "graphml": Format((".graphml",), "data.write_graphml", "graph"),
}
SUFFIXES = {suffix: name for name, each in FORMATS.items() for suffix in each.suffixes}
PICTURE_SUFFIXES = {suffix: name for suffix, name in SUFFIXES.items() if FORMATS[name].takes == "picture"}


def idle_options(format: str) -> list[str]:
    """The options of a figure that cannot change this format."""
    return [each.name for each in (*fields(Style), *fields(View)) if each.name not in FORMATS[format].options]

"""The one table of a figure's formats. It imports no writer until one is used."""

from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from dtviz.diagram.drawing import Drawing


class Format(NamedTuple):
    """`writer` names a function of a module in this package, which returns text or bytes.

    It takes a Drawing, or the bare graph if the format `is_data` and so has no style.
    """

    suffixes: tuple[str, ...]
    writer: str
    is_data: bool = False

    def write(self, drawing: "Drawing") -> str | bytes:
        module, function = self.writer.rsplit(".", 1)
        return getattr(import_module(f"dtviz.export.{module}"), function)(drawing.tree if self.is_data else drawing)


FORMATS = {
    "pdf": Format((".pdf",), "pictures.pdf.write"),
    "svg": Format((".svg",), "pictures.svg.write"),
    "png": Format((".png",), "pictures.png.write"),
    "html": Format((".html", ".htm"), "html.write"),
    "pptx": Format((".pptx",), "pictures.pptx.write"),
    "tikz": Format((".tex",), "pictures.tikz.write"),
    "dot": Format((".dot", ".gv"), "pictures.dot.write"),
    "mermaid": Format((".mmd",), "pictures.mermaid.write"),
    "markdown": Format((".md",), "pictures.mermaid.write_fenced"),
    "text": Format((".txt",), "text.indented.write"),
    "rules": Format((".rules",), "text.rules.write"),
    "csv": Format((".csv",), "text.rule_table.write_csv"),
    "xlsx": Format((".xlsx",), "text.rule_table.write_xlsx"),
    "sql": Format((".sql",), "code.sql.write"),
    "python": Format((".py",), "code.python.write"),
    "dict": Format((".dict",), "data.nested.write", is_data=True),
    "json": Format((".json",), "data.json.write", is_data=True),
    "graphml": Format((".graphml",), "data.graphml.write", is_data=True),
}
SUFFIXES = {suffix: name for name, each in FORMATS.items() for suffix in each.suffixes}
# What the real `dot` draws under --engine graphviz.
GRAPHVIZ_FORMATS = ("pdf", "svg", "png")

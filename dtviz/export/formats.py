"""The one table of a figure's formats. It imports no writer until one is used."""

from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from dtviz.diagram.drawing import Drawing


class Format(NamedTuple):
    """`writer` names a function of a module beside this one, which returns text or bytes.

    It takes a Drawing, or the bare graph if the format `is_data` and so has no style.
    """

    suffixes: tuple[str, ...]
    writer: str
    is_data: bool = False

    def write(self, drawing: "Drawing") -> str | bytes:
        module, function = self.writer.rsplit(".", 1)
        return getattr(import_module(f"dtviz.export.{module}"), function)(drawing.tree if self.is_data else drawing)


FORMATS = {
    "pdf": Format((".pdf",), "pdf.write"),
    "svg": Format((".svg",), "svg.write"),
    "png": Format((".png",), "png.write"),
    "html": Format((".html", ".htm"), "html.write"),
    "pptx": Format((".pptx",), "pptx.write"),
    "tikz": Format((".tex",), "tikz.write"),
    "dot": Format((".dot", ".gv"), "dot.write"),
    "mermaid": Format((".mmd",), "mermaid.write"),
    "markdown": Format((".md",), "mermaid.write_fenced"),
    "text": Format((".txt",), "text.write"),
    "rules": Format((".rules",), "rules.write"),
    "csv": Format((".csv",), "rule_table.write_csv"),
    "xlsx": Format((".xlsx",), "rule_table.write_xlsx"),
    "sql": Format((".sql",), "code.sql.write"),
    "python": Format((".py",), "code.python.write"),
    "dict": Format((".dict",), "nested.write", is_data=True),
    "json": Format((".json",), "json.write", is_data=True),
    "graphml": Format((".graphml",), "graphml.write", is_data=True),
}
SUFFIXES = {suffix: name for name, each in FORMATS.items() for suffix in each.suffixes}
# What the real `dot` draws under --engine graphviz.
GRAPHVIZ_FORMATS = ("pdf", "svg", "png")

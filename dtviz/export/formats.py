"""The one table of a figure's formats. It imports no writer until one is used."""

from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from dtviz.diagram.drawing import Drawing


class Format(NamedTuple):
    """`writer` names a function of a module beside this one, which takes a Drawing and returns text or bytes."""

    suffixes: tuple[str, ...]
    writer: str

    def write(self, drawing: "Drawing") -> str | bytes:
        module, function = self.writer.split(".")
        return getattr(import_module(f"dtviz.export.{module}"), function)(drawing)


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
    "dict": Format((".dict",), "nested.write"),
    "json": Format((".json",), "saved.write"),
    "graphml": Format((".graphml",), "graphml.write"),
}
SUFFIXES = {suffix: name for name, each in FORMATS.items() for suffix in each.suffixes}
# What the real `dot` draws under --engine graphviz.
GRAPHVIZ_FORMATS = ("pdf", "svg", "png")

"""Which formats each option of a figure can affect."""

from dtviz.diagram.style import Style, View
from dtviz.options import given_options

DRAWN_FORMATS = {"pdf", "svg", "png", "html", "pptx", "tikz"}
_PICTURES = {*DRAWN_FORMATS, "dot", "mermaid", "markdown"}
_TREES = {*_PICTURES, "text"}
_WORDED = {*_TREES, "rules", "csv", "xlsx"}

FORMATS_OF_OPTION = {
    **dict.fromkeys(["color", "direction"], _PICTURES),
    **dict.fromkeys(["theme", "show", "digits", "title", "highlight", "levels", "merge"], _TREES),
    **dict.fromkeys(["rename", "subtree"], _WORDED),
    **dict.fromkeys(["table", "dialect"], frozenset({"sql"})),
    "layout": {*DRAWN_FORMATS, "text"},
    "width": DRAWN_FORMATS,
    "lang": {*_WORDED, "sql", "python"},
    "positive": {*_TREES, "csv", "xlsx", "sql"},
    "font": {*DRAWN_FORMATS, "dot"},
    "page": {"pdf", "tikz", "pptx"},
    "dpi": {"png"},
    "engine": {"pdf", "svg", "png"},
    "bare": {"tikz"},
}


def unused_options(style: Style, view: View, format: str) -> list[str]:
    return [name for name in (*given_options(style), *given_options(view)) if format not in FORMATS_OF_OPTION[name]]

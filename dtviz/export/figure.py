"""A Figure, and the functions that give one format as text."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import networkx as nx

from dtviz.diagram.drawing import Drawing
from dtviz.diagram.style import Style, View
from dtviz.errors import LimitError, OptionError
from dtviz.export.formats import FORMATS, GRAPHVIZ_FORMATS, SUFFIXES
from dtviz.export.output import Output
from dtviz.files import input_files
from dtviz.options import pick, reject_unknown
from dtviz.table.model import Table
from dtviz.tree.schema import check_is_graph

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Figure(Output):
    """A tree in a style. Make one with `draw`; then `save` it, `render` it, `plot` it or let a notebook show it."""

    suffixes = SUFFIXES

    def __init__(self, drawing: Drawing) -> None:
        self.drawing = drawing

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw into a matplotlib axis, by default the current one."""
        from dtviz.graphics.backends.matplotlib import plot

        return plot(self.drawing.scene, ax)

    def _write(self, format: str) -> str | bytes:
        if self.drawing.view.engine == "graphviz" and format in GRAPHVIZ_FORMATS:
            from dtviz.export.graphviz_engine import render

            return render(self.drawing, format)
        return FORMATS[format].write(self.drawing)

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        from dtviz.export.notebook import bundle

        try:
            return bundle(self)
        except LimitError as error:
            return {"text/plain": str(error)}, {}

    def __repr__(self) -> str:
        return f"<dtviz.Figure of a tree with {len(self.drawing.tree):,} nodes>"


def draw(tree: nx.DiGraph, style: Style | None = None, *, data: Any = None, **options: Any) -> Figure:
    """A Figure of the tree as it is now. `options` are the fields of `Style` and `View`, and override `style`.

    `data` is the table that the tree was learnt from, which row ids and histograms need.
    """
    reject_unknown(options, Style, View)
    if not isinstance(style, Style | None):
        raise OptionError("The second argument of draw is a Style. To write a file, call draw(tree).save(path).")
    check_is_graph(tree)
    style, view = replace(style or Style(), **pick(Style, options)), View(**pick(View, options))
    figure = Figure(Drawing(tree.copy(), style, view, None if data is None else _table_for(tree, data)))
    figure.inputs = input_files(vars(style), data)
    return figure


def to_dot(tree: nx.DiGraph, style: Style | None = None, **options: Any) -> str:
    """Graphviz source. It takes the options of `draw`."""
    return draw(tree, style, **options).render("dot").decode()


def to_mermaid(tree: nx.DiGraph, style: Style | None = None, **options: Any) -> str:
    """A Mermaid flowchart. It takes the options of `draw`."""
    return draw(tree, style, **options).render("mermaid").decode()


def to_text(tree: nx.DiGraph, style: Style | None = None, **options: Any) -> str:
    """An indented tree. It takes the options of `draw`."""
    return draw(tree, style, **options).render("text").decode()


def to_rules(tree: nx.DiGraph, style: Style | None = None, **options: Any) -> str:
    """One if-then rule per leaf, a line each. It takes the options of `draw`."""
    return draw(tree, style, **options).render("rules").decode()


def _table_for(tree: nx.DiGraph, data: Any) -> Table:
    if isinstance(data, Table):
        return data
    from dtviz.table.read import read_table

    return read_table(data, **reading_options(tree))


def reading_options(tree: nx.DiGraph) -> dict[str, Any]:
    """The options that read a table's columns in the roles that they had when the tree was learnt."""
    from dtviz.tree.predict import questions_of

    kinds, _ = questions_of(tree)
    return {
        "target": tree.graph.get("target"),
        "keep": list(kinds),
        "categorical": [name for name, kind in kinds.items() if kind == "category"],
        "numeric": [name for name, kind in kinds.items() if kind == "number"],
    }

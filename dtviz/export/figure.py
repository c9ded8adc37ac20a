"""A Figure: one tree in one style, ready to be written in any format."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dtviz.diagram.drawing import Drawing
from dtviz.errors import LimitError, OutputError
from dtviz.export.formats import FORMATS, GRAPHVIZ_FORMATS, SUFFIXES
from dtviz.export.into import with_block
from dtviz.export.option_use import unused_options
from dtviz.export.output import Output, format_of
from dtviz.files import PathLike, check_writable, write_files
from dtviz.options import option_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Figure(Output):
    """A tree in a style. Make one with `draw`; then `save` it, `render` it, `plot` it or let a notebook show it."""

    suffixes = SUFFIXES

    def __init__(self, drawing: Drawing, inputs: Sequence[PathLike] = ()) -> None:
        self.drawing, self.inputs = drawing, inputs

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw into a matplotlib axis, by default the current one."""
        from dtviz.graphics.backends.matplotlib import plot

        return plot(self.drawing.scene, ax)

    def insert_into(
        self, path: PathLike, marker: str = "tree", check: bool = False, also: Sequence[PathLike] = ()
    ) -> bool:
        """Put the tree, as Mermaid, between `<!-- dtviz:MARKER -->` and `<!-- /dtviz:MARKER -->` in a Markdown file.

        Returns whether the file changed. With `check`, nothing is written, and a stale tree is an error.
        `also` are files to save in the same step: if one cannot be written, none is.
        """
        path = Path(path).expanduser()
        current, wanted = with_block(path, marker, self._bytes("markdown").decode())
        changed = {path: wanted} if wanted != current else {}
        if changed and check:
            raise OutputError(f"The tree in {path} is stale. Run the same again without {option_text('check')}.")
        for each in also:
            check_writable(each, [path])
        if changed:
            check_writable(path, self.inputs)
        write_files(self.files(also) | changed)
        self._note_unused_options(["markdown", *(format_of(each, self.suffixes) for each in also)])
        return bool(changed)

    def _unused_options(self, format: str) -> list[str]:
        return unused_options(self.drawing.style, self.drawing.view, format)

    def _write(self, format: str) -> str | bytes:
        if self.drawing.view.engine == "graphviz" and format in GRAPHVIZ_FORMATS:
            from dtviz.export.pictures.graphviz_engine import render

            return render(self.drawing, format)
        return FORMATS[format].write(self.drawing)

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        from dtviz.export.notebook import bundle

        try:
            return bundle(self._bytes("svg").decode(), self.drawing.scene)
        except LimitError as error:
            return {"text/plain": str(error)}, {}

    def __repr__(self) -> str:
        return f"<dtviz.Figure of a tree with {len(self.drawing.tree):,} nodes>"

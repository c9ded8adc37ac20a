"""The figure that users get, which can also go into a document of their own."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from dtviz.errors import OutputError, log
from dtviz.export.figure import DrawnTree
from dtviz.export.output import format_of
from dtviz.files import PathLike, user_path
from dtviz.options import option_text

if TYPE_CHECKING:  # every `draw` makes a Figure, and few go into a document
    from dtviz.documents.embedding.contents import Contents
    from dtviz.documents.embedding.hosts import Host
    from dtviz.documents.embedding.recipes import Recipe
    from dtviz.documents.model import Document


class Figure(DrawnTree):
    """A tree in a style. Make one with `draw`; then `save` it, `render` it, `plot` it or let a notebook show it."""

    def insert_into(
        self, path: PathLike, marker: str = "tree", check: bool = False, also: Sequence[PathLike] = ()
    ) -> bool:
        """Put the tree at `{{dtviz:MARKER}}` in a Word, PowerPoint, Markdown, Quarto, LaTeX or Typst file.

        Returns whether the file changed. With `check`, nothing is written, and a stale tree is an error.
        `also` are files to save in the same step: if one cannot be written, none is.
        """
        from dtviz.documents.embedding.contents import Contents
        from dtviz.documents.embedding.hosts import open_host, require_marker

        host = open_host(path := user_path(path))
        require_marker(path, host, marker)
        return insert(self, path, host, Contents(marker, self.drawing, self._report), None, check, also)

    def _report(self) -> "Document":
        from dtviz.documents.reports.report import report_on_existing
        from dtviz.importers.sources import source_of

        if self.drawing.table is None:
            raise OutputError(f"The groups and the summary need the tree's table. Give draw {option_text('data')}.")
        drawing = self.drawing
        return report_on_existing(source_of(drawing.tree), drawing.table, None, drawing.style, {}).content()


def insert(
    figure: Figure,
    path: Path,
    host: "Host",
    contents: "Contents",
    recipe: "Recipe | None",
    check: bool,
    also: Sequence[PathLike],
) -> bool:
    """Fills one tree's places and saves the document. Returns whether it changed."""
    from dtviz.documents.embedding.hosts import save

    text = recipe.as_text(path) if recipe else None
    if recipe and not text:
        log.warning(
            f"dtviz refresh cannot update this tree in {path}: it reads only files within the document's folder or "
            "the working directory."
        )
    is_stale = host.fill(contents, text)
    if check and is_stale:
        raise OutputError(f"The tree in {path} is stale. Run the same again without {option_text('check')}.")
    changed = not check and bool(save([host], figure.inputs, figure.files(also)))
    own = "markdown" if host.takes_mermaid and not contents.linked else "svg"
    figure._note_unused_options([own, *(format_of(each, figure.suffixes) for each in also)])
    return changed

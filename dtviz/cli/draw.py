"""dtviz draw"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from dtviz.cli.console import say, working
from dtviz.cli.delivery import deliver
from dtviz.cli.options import COMMON, NO_VALUE, Outputs, with_options
from dtviz.cli.tree_source import TreeData, TreeIndex, TreeSource, tree_and_table
from dtviz.diagram.style import Style, View
from dtviz.errors import OptionError
from dtviz.export.formats import FORMATS, SUFFIXES
from dtviz.files import input_files
from dtviz.options import pick

if TYPE_CHECKING:
    from dtviz.export.figure import Figure

_INTO = "In your own Markdown"


@with_options({**COMMON, "The part and the paper": View})
def draw(
    source: TreeSource,
    options: dict[str, Any],
    outputs: Outputs = None,
    format: Annotated[str | None, typer.Option(metavar="NAME", help=f"One of {', '.join(FORMATS)}.")] = None,
    data: TreeData = None,
    tree: TreeIndex = None,
    into: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Put the Mermaid tree between two markers.", rich_help_panel=_INTO),
    ] = None,
    marker: Annotated[
        str, typer.Option(metavar="NAME", help="The name in <!-- dtviz:NAME -->.", rich_help_panel=_INTO)
    ] = "tree",
    check: Annotated[
        bool, typer.Option("--check", metavar=NO_VALUE, help="Write nothing; fail if stale.", rich_help_panel=_INTO)
    ] = False,
) -> None:
    """Learn a tree and draw it. With no -o or --format, print it as text."""
    inputs = input_files(options, source, data)
    formats = [format] if format else [SUFFIXES.get(path.suffix.lower(), "") for path in outputs or ()]
    if into is None:
        if check or marker != "tree":
            raise OptionError("--check and --marker are for the block that --into writes. Add --into FILE.")
        format = format or (None if outputs else "text")
        deliver(lambda: _figure(source, data, tree, options, formats), SUFFIXES, outputs or [], format, inputs)
        return
    if format or (check and outputs):
        raise OptionError("--into writes Mermaid, and --check writes nothing. Leave out --format and -o.")
    with working():
        figure = _figure(source, data, tree, options, formats)
        figure.inputs = inputs
        changed = figure.insert_into(into, marker, check, also=outputs or [])
    say(f"Updated the tree in {into}." if changed else f"The tree in {into} is up to date.")


def _figure(source: str, data: str | None, index: int | None, options: dict[str, Any], formats: list[str]) -> "Figure":
    from dtviz.diagram.drawing import Drawing, SizeGuard
    from dtviz.export.figure import Figure

    # Made first, so that a bad option is refused before the long work.
    style, view = Style(**pick(Style, options)), View(**pick(View, options))
    is_laid_out = any("width" in FORMATS[each].options for each in formats if each in FORMATS)
    is_whole = is_laid_out and view.levels is None and view.subtree is None
    guard = SizeGuard(view.merge, options.get("empty_branches", True)) if is_whole else None
    tree, table = tree_and_table(source, data, index, options, guard)
    return Figure(Drawing(tree, style, view, table))

"""dtviz draw"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from dtviz.cli.console import say, working
from dtviz.cli.delivery import deliver
from dtviz.cli.options import COMMON, NO_VALUE, Outputs, with_options
from dtviz.diagram.style import Style, View
from dtviz.errors import OptionError, OutputError
from dtviz.export.formats import FORMATS, SUFFIXES
from dtviz.files import check_writable, input_files, write_files
from dtviz.learn.options import LearnOptions
from dtviz.options import flag, pick
from dtviz.table.options import ReadOptions

if TYPE_CHECKING:
    from dtviz.export.figure import Figure

_TREE_SUFFIXES = (".json", ".dict")
_INTO = "In your own Markdown"


@with_options({**COMMON, "The part and the paper": View})
def draw(
    source: Annotated[
        str, typer.Argument(metavar="SOURCE", help="A table's file, -, a data set's name, or a tree (.json, .dict).")
    ],
    options: dict[str, Any],
    outputs: Outputs = None,
    format: Annotated[str | None, typer.Option(metavar="NAME", help=f"One of {', '.join(FORMATS)}.")] = None,
    data: Annotated[
        str | None, typer.Option(metavar="TABLE", help="A saved tree's table, for row ids and histograms.")
    ] = None,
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
    if into is None:
        if check:
            raise OptionError("--check tests the block that --into writes. Add --into FILE.")
        format = format or (None if outputs else "text")
        deliver(lambda: _figure(source, data, options), SUFFIXES, outputs or [], format, inputs)
        return
    if format or (check and outputs):
        raise OptionError("--into writes Mermaid, and --check writes nothing. Leave out --format and -o.")
    from dtviz.export.into import with_block

    with working():
        figure = _figure(source, data, options)
        figure.inputs = [*inputs, into]
        current, wanted = with_block(into, marker, figure.render("markdown").decode())
        changed = {into: wanted} if wanted != current else {}
        if changed and check:
            raise OutputError(f"The tree in {into} is stale. Run the same command without --check.")
        if changed:
            check_writable(into, inputs)
        write_files(figure.files(outputs or []) | changed)
    say(f"Updated the tree in {into}." if changed else f"The tree in {into} is up to date.")


def _figure(source: str, data: str | None, options: dict[str, Any]) -> "Figure":
    from dtviz.export.figure import draw, reading_options
    from dtviz.table.read import read_table

    style, view = Style(**pick(Style, options)), pick(View, options)
    reading, learning = pick(ReadOptions, options), pick(LearnOptions, options)
    View(**view)  # refuses a bad option before the long work
    if Path(source).suffix.lower() in _TREE_SUFFIXES:
        from dtviz.importers.tree_file import open_tree

        if idle := [*learning, *(() if data else reading)]:
            raise OptionError(f"{source} is a finished tree, so {flag(idle[0])} cannot apply. Draw from the table.")
        tree = open_tree(source)
        table = read_table(data, **reading_options(tree) | reading) if data else None
        return draw(tree, style, data=table, **view)
    if data:
        raise OptionError("--data goes with a saved tree. SOURCE is the table already: leave it out.")
    from dtviz.learn.sampling import hold_out
    from dtviz.learn.training import learn

    chosen = LearnOptions(**learning)
    chosen.reject_idle_seed()
    table = read_table(source, **reading)
    tree = learn(table, chosen, **reading)
    if chosen.holdout is not None and {"rows", "histogram"} & set(
        style.named
    ):  # nodes must show the rows that they count
        table = table.take(hold_out(table, chosen.holdout, chosen.seed)[0])
    return draw(tree, style, data=table, **view)

"""dtviz draw"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import dtviz
from dtviz.cli.console import say, working
from dtviz.cli.delivery import deliver
from dtviz.cli.options import COMMON, NO_VALUE, Outputs, with_options
from dtviz.diagram.style import Style, View
from dtviz.errors import OptionError
from dtviz.export.formats import FORMATS, SUFFIXES
from dtviz.files import input_files
from dtviz.learn.options import LearnOptions
from dtviz.options import flag, pick
from dtviz.table.options import ReadOptions

if TYPE_CHECKING:
    from dtviz.export.figure import Figure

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
        str | None,
        typer.Option(
            metavar="TABLE", help="A saved tree's table, for row ids, histograms and any counts that it lacks."
        ),
    ] = None,
    tree: Annotated[int | None, typer.Option(metavar="N", help="Which tree of a model, from 0.")] = None,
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
    from dtviz.export.size_guard import size_guard
    from dtviz.importers.tree_file import holds_tree, open_tree
    from dtviz.learn.training import learn
    from dtviz.learn.tree_data import table_for

    style, view = Style(**pick(Style, options)), pick(View, options)
    reading, learning = pick(ReadOptions, options), pick(LearnOptions, options)
    part = View(**view)  # refuses a bad option before the long work
    if holds_tree(source, reading.get("encoding")):
        if idle := [*learning, *(name for name in reading if not data and name != "encoding")]:
            raise OptionError(f"{source} is a finished tree, so {flag(idle[0])} cannot apply. Draw from the table.")
        tree = open_tree(source, index, reading.get("encoding"))
        return dtviz.draw(tree, style, data=table_for(tree, data, **reading) if data else None, **view)
    if data or index is not None:
        given = "--data" if data else "--tree"
        raise OptionError(f"{given} goes with a saved tree or a model. SOURCE is a table: leave it out.")
    chosen, table = LearnOptions(**learning), dtviz.read_table(source, **reading)
    tree = learn(table, chosen, reading, size_guard(formats, part, chosen.empty_branches))
    return dtviz.draw(tree, style, data=table, **view)

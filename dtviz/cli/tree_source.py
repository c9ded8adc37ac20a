"""The tree that a command's SOURCE gives: one that is learnt from a table, or opened from a file."""

from typing import TYPE_CHECKING, Any

import rich_click as click

import dtviz
from dtviz.errors import OptionError
from dtviz.learn.options import LearnOptions
from dtviz.options import flag, pick
from dtviz.table.options import ReadOptions

if TYPE_CHECKING:
    import networkx as nx

    from dtviz.learn.grower.grow import Watcher
    from dtviz.table.model import Table

tree_source_argument = click.argument(
    "source", help="A table's file, -, a data set's name, or an outline, saved tree, printout or model."
)
data_option = click.option("--data", metavar="TABLE", help="The table of a tree that SOURCE holds.")
index_option = click.option("--tree", type=int, metavar="N", help="Which tree of a model, from 0.")


def tree_and_table(
    source: str, data: str | None, index: int | None, options: dict[str, Any], watcher: "Watcher | None" = None
) -> "tuple[nx.DiGraph, Table | None]":
    from dtviz.importers.sources import source_of
    from dtviz.learn.training import learn, training_rows
    from dtviz.learn.tree_data import with_data
    from dtviz.tree.info import info_of

    reading, learning = pick(ReadOptions, options), pick(LearnOptions, options)
    if (found := source_of(source, reading.get("encoding"))).kind != "table":
        tree = found.tree(index, data, **reading)
        if data and info_of(tree).outline:
            return with_data(tree, data, **reading, **learning)
        if idle := [*learning, *(name for name in reading if not data and name not in ("encoding", "unit"))]:
            if info_of(tree).outline:
                raise OptionError(f"{flag(idle[0])} is for the outline's table. Give that with --data.")
            raise OptionError(f"{source} is a finished tree, so {flag(idle[0])} cannot apply. Start from the table.")
        return with_data(tree, data, **reading) if data else (tree, None)
    if data or index is not None:
        given = "--data" if data else "--tree"
        raise OptionError(f"{given} goes with a saved tree or a model. SOURCE is a table: leave it out.")
    chosen, table = LearnOptions(**learning), dtviz.read_table(source, **reading)
    tree = learn(table, chosen, reading, watcher)
    return tree, training_rows(tree, table)

"""Which tree a table gets when no algorithm is named, and the notes that say so."""

from typing import NamedTuple

import networkx as nx

from dtviz.errors import quoted
from dtviz.learn.algorithms import algorithm_named, is_textbook_example
from dtviz.learn.criteria import Array
from dtviz.learn.grower.encoding import EncodedTable
from dtviz.learn.grower.grow import grow
from dtviz.learn.options import LearnOptions
from dtviz.options import option_text
from dtviz.tree.walk import leaves_of

# ID3's full tree can be read with this many leaves, and trusted if they average this many rows.
MOST_ID3_LEAVES = 24
FEWEST_ROWS_PER_LEAF = 10


class Default(NamedTuple):
    """`reason` says why it is not ID3."""

    algorithm: str
    reason: str = ""


class _TooManyLeaves(Exception):
    pass


def default_algorithm(encoded: EncodedTable) -> Default:
    """It goes by the table alone, so that limiting the depth never changes the kind of tree."""
    table = encoded.table
    if table.is_regression:
        return Default("cart", "the target is a number")
    if is_textbook_example(table):
        return Default("id3")
    most = min(MOST_ID3_LEAVES, table.samples // FEWEST_ROWS_PER_LEAF)
    leaves = 1

    def count_leaves(widths: Array, occupied_branches: int) -> None:
        nonlocal leaves
        leaves += occupied_branches - len(widths)
        if leaves > most:
            raise _TooManyLeaves

    try:
        grow(encoded, algorithm_named("id3", LearnOptions(), table).growth, count_leaves)
    except _TooManyLeaves:
        if most == MOST_ID3_LEAVES:
            return Default("cart", f"ID3's tree has over {most} leaves, too many to read")
        return Default("cart", f"ID3's leaves average under {FEWEST_ROWS_PER_LEAF} rows, too few to trust")
    return Default("id3")


def default_note(default: Default, tree: nx.DiGraph, regression: bool) -> str:
    leaves = len(leaves_of(tree))
    note = f"Grew a CART tree, pruned to {leaves:,} {'leaf' if leaves == 1 else 'leaves'}, because {default.reason}."
    return note if regression else f"{note} {option_text('algorithm', 'id3')} gives the full tree."


def nothing_predicts_note(target: str) -> str:
    return f"Nothing in the table predicts {quoted(target)} better than chance."

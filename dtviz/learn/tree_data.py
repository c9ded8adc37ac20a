"""The table that goes with a finished tree."""

from typing import Any

import networkx as nx

from dtviz.learn.recount import recounted
from dtviz.learn.training import training_rows
from dtviz.table.model import Table
from dtviz.table.read import read_table
from dtviz.tree.info import classes_of, info_of
from dtviz.tree.predict import questions_of
from dtviz.tree.schema import check_tree
from dtviz.tree.values import value_of
from dtviz.tree.walk import root_of


def with_data(tree: nx.DiGraph, data: Any, **read_options: Any) -> tuple[nx.DiGraph, Table]:
    """The tree, with its figures filled in if it has none, and the rows that its nodes count."""
    table = table_for(tree, data, **read_options)
    if value_of(tree, root_of(tree)).samples is None:
        return recounted(tree, table), table
    return tree, training_rows(tree, table)


def table_for(tree: nx.DiGraph, data: Any, **read_options: Any) -> Table:
    """Reads the columns in the roles that they had when the tree was learnt."""
    check_tree(tree)
    if isinstance(data, Table):
        return data
    info, (kinds, _) = info_of(tree), questions_of(tree)
    roles: dict[str, Any] = {
        "target": info.target,
        "keep": list(kinds),
        "categorical": [name for name, kind in kinds.items() if kind == "category"],
        "numeric": [name for name, kind in kinds.items() if kind == "number"],
    }
    if info.target is not None:
        roles["categorical" if classes_of(tree) else "numeric"].append(info.target)
    return read_table(data, **roles | read_options)

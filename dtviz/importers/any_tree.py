"""Whatever a user passes where a tree is wanted."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import networkx as nx

from dtviz.errors import OptionError, TreeError
from dtviz.importers.any_model import Naming, import_model
from dtviz.importers.fitted.names import index_option
from dtviz.importers.model_file import holds_model, import_model_dict, is_model_dict, open_model
from dtviz.importers.nested import from_dict
from dtviz.importers.sklearn.pipeline import unwrap
from dtviz.importers.tree_file import holds_tree, open_tree
from dtviz.table.datasets import list_datasets
from dtviz.table.model import Table
from dtviz.tree.schema import check_is_graph

_LEARN_FIRST = "Learn a tree from it first, with dtviz.fit."


def as_tree(source: Any, index: int | None = None, data: Any = None, **read_options: Any) -> nx.DiGraph:
    """A graph, a nested dict, a fitted model or the file of any of them, as a graph.

    `data` supplies the names that a model lacks. `learn.tree_data.with_data` then counts its rows.
    """
    naming = Naming(data, read_options.get("target"), read_options=read_options)
    if isinstance(source, str | PathLike):
        if holds_model(source):
            return open_model(source, index, naming)
        if not holds_tree(source, read_options.get("encoding")) and _is_table(source):
            raise TreeError(f"{source} is a table, not a tree. {_LEARN_FIRST}")
        return open_tree(source, index, read_options.get("encoding"))
    if is_model_dict(source):
        return import_model_dict(source, index, naming)
    if isinstance(source, Table) or hasattr(source, "columns"):
        raise TreeError(f"This {type(source).__name__} is a table, not a tree. {_LEARN_FIRST}")
    if hasattr(source, "predict") or hasattr(source, "fit"):
        steps, last = unwrap(source)
        if steps or not isinstance(getattr(last, "tree_", None), nx.DiGraph):
            return import_model(source, index, naming)
        source = last.tree_  # one of dtviz's own estimators
    tree = from_dict(source) if isinstance(source, Mapping) else source
    check_is_graph(tree)
    if index is not None:
        raise OptionError(
            f"{index_option()} picks a tree of a forest or a booster, and this is one tree. Leave it out."
        )
    return tree


def _is_table(path: Any) -> bool:
    return str(path) in list_datasets() or Path(path).expanduser().is_file()

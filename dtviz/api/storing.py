"""Trees as nested dicts and as saved files."""

from pathlib import Path
from typing import Any

import networkx as nx

from dtviz.api.keywords import public
from dtviz.export.data import to_dict as dict_of_tree
from dtviz.export.data import write_json
from dtviz.files import PathLike, check_writable, input_files, write_files
from dtviz.importers.nested import from_dict as tree_of_dict
from dtviz.importers.sources import open_tree
from dtviz.tree.schema import check_tree


@public
def to_dict(tree: nx.DiGraph, stats: bool = False) -> Any:
    """The tree as `{feature: {value: subtree or class}}`.

    Args:
        tree: A tree from any learner or importer.
        stats: Make each node a dict of its attributes and its `branches` instead. Only this form keeps the counts
            that decide a row with an unseen category, or with a missing value under ID3 and C4.5.

    Example:
        >>> dtviz.to_dict(dtviz.id3("weather", max_depth=1))
        {'outlook': {'sunny': 'no', 'overcast': 'yes', 'rainy': 'yes'}}
    """
    return dict_of_tree(tree, stats)


@public
def from_dict(nested: Any, target: str | None = None) -> nx.DiGraph:
    """A tree from either form that `to_dict` gives, or from the dict that your own ID3 printed.

    Args:
        nested: The dict.
        target: The name of what the tree predicts.

    Example:
        >>> len(dtviz.from_dict({"纹理": {"清晰": "是", "模糊": "否"}}, target="好瓜"))
        3
    """
    return tree_of_dict(nested, target)


@public
def save_tree(tree: nx.DiGraph, path: PathLike) -> None:
    """Write the tree as JSON, with nothing lost. Every later release will open it.

    Args:
        tree: A tree from any learner or importer.
        path: The file to write.

    Example:
        >>> dtviz.save_tree(dtviz.id3("weather"), "tree.json")
    """
    check_tree(tree)
    check_writable(path, input_files({}, tree))
    # A lone surrogate becomes its own JSON escape.
    write_files({Path(path): write_json(tree).encode("utf-8", "backslashreplace")})


@public
def load_tree(path: PathLike, encoding: str | None = None) -> nx.DiGraph:
    """Read what `save_tree` wrote, a model's file, an outline, a printout or PMML. Loading runs no code.

    Args:
        path: The file to read.
        encoding: The text encoding of a printout, such as gbk. Default: detected.

    Example:
        >>> dtviz.save_tree(dtviz.id3("weather"), "tree.json")
        >>> dtviz.load_tree("tree.json").nodes[0]["feature"]
        'outlook'
    """
    return open_tree(path, encoding=encoding)

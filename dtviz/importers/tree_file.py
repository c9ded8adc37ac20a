"""A tree in a file that the command line is given: a saved tree, or the dict that a student's program printed."""

import ast
import warnings
from pathlib import Path

import networkx as nx

from dtviz.errors import TreeError
from dtviz.files import PathLike, read_text
from dtviz.importers.nested import from_dict
from dtviz.importers.saved import read_json, tree_from


def holds_tree(source: PathLike, encoding: str | None = None) -> bool:
    """Whether a file holds a finished tree or a model, and not a table."""
    return Path(source).suffix.lower() in (".json", ".dict")


def open_tree(path: PathLike, index: int | None = None, encoding: str | None = None) -> nx.DiGraph:
    if Path(path).suffix.lower() != ".dict":
        content = read_json(path)
        nested = isinstance(content, dict) and (len(content) == 1 or "branches" in content)
        return from_dict(content) if nested else tree_from(content, path)
    text = read_text(path)
    try:
        with warnings.catch_warnings(action="ignore"):
            content = ast.literal_eval(text.strip())  # reads literals, and runs nothing
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        raise TreeError(
            f"{path} is not a whole dict of plain text and numbers, such as {{'a': {{'x': 'yes', 'y': 'no'}}}}. "
            "Fix it, or pass the dict to dtviz.from_dict."
        ) from None
    return from_dict(content)

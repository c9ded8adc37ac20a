"""What a source is: a table, a tree or a model. Most are tables, so an importer loads only when it is needed."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import networkx as nx

from dtviz.bundled import list_datasets
from dtviz.errors import TreeError
from dtviz.files import remember_sources, user_path
from dtviz.importers.tree_file import ImportOptions, TreeFile, idle_index
from dtviz.table.model import Table
from dtviz.table.readers.frames import is_collection
from dtviz.tree.schema import check_is_graph

if TYPE_CHECKING:
    from dtviz.importers.formats import Importer

SourceKind = Literal["table", "tree", "model"]
_TABLE_SUFFIXES = (".csv", ".tsv", ".arff", ".xlsx", ".xls", ".parquet")


@dataclass(frozen=True)
class Source:
    """What the user has `given`, and how to `read` a tree from it."""

    given: Any
    kind: SourceKind
    read: Callable[[ImportOptions], nx.DiGraph]

    def tree(self, index: int | None = None, data: Any = None, **read_options: Any) -> nx.DiGraph:
        """Read the tree. `data` supplies the names that a model lacks, and `with_data` then counts its rows."""
        tree = self.read(ImportOptions(index, data, read_options.get("target"), read_options=read_options))
        check_is_graph(tree)
        if index is not None and self.kind != "model":
            raise idle_index()
        return tree

    def trees(self, data: Any = None, **read_options: Any) -> list[nx.DiGraph]:
        """Read all the trees of a model."""
        trees: list[nx.DiGraph] = []
        options = ImportOptions(0, data, read_options.get("target"), read_options=read_options, visit=trees.append)
        first = self.read(options)
        return trees or [first]


def source_of(given: Any, encoding: str | None = None) -> Source:
    """Decide what a file or an object is. `encoding` is that of a file's text."""
    if isinstance(given, str | PathLike):
        return _file_source(given, encoding)
    if isinstance(given, Mapping):
        from dtviz.importers import lightgbm, nested, xgboost
        from dtviz.importers.models import import_saved

        for library in (xgboost, lightgbm):
            if library.is_model_dict(given):
                return Source(given, "model", partial(import_saved, library.read_model, given))
        holds_columns = len(given) > 1 and all(map(is_collection, given.values()))
        return Source(given, "table" if holds_columns else "tree", lambda _: nested.from_dict(given))
    if isinstance(given, Table) or hasattr(given, "columns"):
        return Source(given, "table", partial(_refuse_table, f"This {type(given).__name__}"))
    if hasattr(given, "predict") or hasattr(given, "fit"):
        from dtviz.importers.fitted.pipeline import unwrap
        from dtviz.importers.models import import_model

        steps, last = unwrap(given)
        if steps or not isinstance(getattr(last, "tree_", None), nx.DiGraph):
            return Source(given, "model", partial(import_model, given))
        return Source(given, "tree", lambda _: last.tree_)  # one of dtviz's own estimators
    return Source(given, "tree" if isinstance(given, nx.Graph) else "table", lambda _: given)


def _file_source(path: str | PathLike[str], encoding: str | None) -> Source:
    is_file = os.path.isfile(user_path(path))  # noqa: PTH113 (pathlib raises on a bad name)
    table = Source(path, "table", partial(_refuse_table, path))
    if Path(path).suffix.lower() in _TABLE_SUFFIXES if is_file else str(path) in list_datasets():
        return table
    from dtviz.importers.formats import importer_of

    if importer := importer_of(TreeFile.peek(path, encoding)):
        return Source(path, importer.kind, partial(_read_file, path, encoding, importer))
    # What is no file may yet be a pipe.
    return table if is_file else Source(path, "table", partial(_read_file, path, encoding, None))


def open_tree(path: str | PathLike[str], encoding: str | None = None) -> nx.DiGraph:
    """Read a file that must hold a tree or a model."""
    return _read_file(path, encoding, None, ImportOptions())


def _read_file(path: Any, encoding: str | None, importer: "Importer | None", options: ImportOptions) -> nx.DiGraph:
    from dtviz.importers.formats import read_tree

    tree = read_tree(TreeFile.read(path, encoding), options, importer)
    remember_sources(tree, [path])
    return tree


def _refuse_table(name: object, options: ImportOptions) -> nx.DiGraph:
    raise TreeError(f"{name} is a table, not a tree. Learn a tree from it first, with dtviz.fit.")

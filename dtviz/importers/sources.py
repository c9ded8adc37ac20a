"""What a source is: a table, a tree or a model. The table of importers decides for a file, and reads it."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, Literal, NamedTuple

import networkx as nx

from dtviz.errors import TreeError
from dtviz.files import remember_sources
from dtviz.importers import lightgbm, nested, outline, saved, xgboost
from dtviz.importers.fitted.names import idle_index
from dtviz.importers.models import import_model, import_saved
from dtviz.importers.printouts import ensembles, pmml, r, sklearn, text_tree, weka
from dtviz.importers.printouts.graph import import_printout
from dtviz.importers.printouts.nodes import Printout
from dtviz.importers.sklearn.pipeline import unwrap
from dtviz.importers.tree_file import ImportOptions, TreeFile
from dtviz.table.datasets import list_datasets
from dtviz.table.model import Table
from dtviz.table.readers.frames import is_collection
from dtviz.tree.schema import check_is_graph

SourceKind = Literal["table", "tree", "model"]


class Importer(NamedTuple):
    """A format of file. A model may hold many trees. `recognises` may be given only the file's start."""

    kind: SourceKind
    recognises: Callable[[TreeFile], object]
    read: Callable[[TreeFile, ImportOptions], nx.DiGraph]


def _refused(reason: str, start: bytes = b"(?!)", suffixes: Collection[str] = ()) -> Importer:
    """A kind of model that is known by its start or its suffix, only so that the message can name it."""

    def refuse(file: TreeFile, options: ImportOptions) -> nx.DiGraph:
        raise TreeError(f"{file.name} is {reason}")

    return Importer("model", lambda file: re.match(start, file.content, re.S) or file.suffix in suffixes, refuse)


def _printout(sign: re.Pattern[str], read: Callable[[TreeFile], list[Printout]]) -> Importer:
    """A printout is known by a `sign` anywhere in its text, unless the suffix says that this is a table's cell."""

    def recognises(file: TreeFile) -> object:
        return file.suffix not in _TABLE_SUFFIXES and sign.search(file.rough_text)

    return Importer("model", recognises, partial(import_printout, read))


_TABLE_SUFFIXES = (".csv", ".tsv", ".arff", ".xlsx", ".xls", ".parquet")
_PICKLE = (
    "a pickle, which can run any code as it loads, so dtviz never opens one. If you trust it, load it yourself in "
    "Python, and pass the model to dtviz.draw."
)
_SAVE_AS_JSON = "Load it in XGBoost, and save it with save_model('model.json')."
_SUMMARIZE = "which dtviz cannot import exactly. In Python, dtviz.summarize(model, data) fits a tree to any model."

# The first that recognises a file reads it. The last also gets a file that must be a tree, and that none recognises.
IMPORTERS = (
    _refused(_PICKLE, rb"\x80[\x02\x03][c\]}(]|\x80[\x04\x05]\x95", (".pkl", ".pickle", ".joblib")),
    _refused(f"an ONNX model, {_SUMMARIZE}", suffixes=[".onnx"]),
    _refused(f"a CatBoost model, {_SUMMARIZE}", rb'CBM1|\s*\{\s*"(features_info|ctr_data|model_info)"\s*:'),
    _refused(f"a model in XGBoost's old binary format. {_SAVE_AS_JSON}", rb"\{[LUiIl]\x00*.Config|binf|CONFIG-offset"),
    _refused(f"XGBoost's dump of its trees as JSON. {_SAVE_AS_JSON}", rb'\s*\[\s*\{\s*"nodeid"'),
    Importer("model", xgboost.is_model_file, partial(import_saved, xgboost.read_model)),
    Importer("model", lightgbm.is_model_file, partial(import_saved, lightgbm.read_model)),
    Importer("tree", saved.is_saved_tree, saved.saved_tree),
    Importer("tree", outline.is_outline, outline.read_outline),
    _printout(pmml.SIGN, pmml.read),
    _printout(sklearn.TEXT_SIGN, sklearn.read_text),
    _printout(sklearn.DOT_SIGN, sklearn.read_dot),
    _printout(r.RPART_SIGN, r.read_rpart),
    _printout(r.PARTY_SIGN, r.read_party),
    _printout(ensembles.SPARK_SIGN, ensembles.read_spark),
    _printout(ensembles.XGBOOST_SIGN, ensembles.read_xgboost),
    _printout(text_tree.SIGN, text_tree.read),
    _printout(weka.SIGN, weka.read),
    Importer("tree", nested.shows_dict, nested.printed_dict),
)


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
        options = ImportOptions(None, data, read_options.get("target"), read_options=read_options, visit=trees.append)
        first = self.read(options)
        return trees or [first]


def source_of(given: Any, encoding: str | None = None) -> Source:
    """Decide what a file or an object is. `encoding` is that of a file's text."""
    if isinstance(given, str | PathLike):
        if importer := _importer_of(TreeFile.peek(given, encoding)):
            return Source(given, importer.kind, partial(_read_file, given, encoding, importer))
        if str(given) in list_datasets() or Path(given).expanduser().is_file():
            return Source(given, "table", partial(_refuse_table, given))
        return Source(given, "table", partial(_read_file, given, encoding, None))  # a pipe, or no file at all
    if isinstance(given, Mapping):
        for library in (xgboost, lightgbm):
            if library.is_model_dict(given):
                return Source(given, "model", partial(import_saved, library.read_model, given))
        holds_columns = len(given) > 1 and all(map(is_collection, given.values()))
        return Source(given, "table" if holds_columns else "tree", lambda _: nested.from_dict(given))
    if isinstance(given, Table) or hasattr(given, "columns"):
        return Source(given, "table", partial(_refuse_table, f"This {type(given).__name__}"))
    if hasattr(given, "predict") or hasattr(given, "fit"):
        steps, last = unwrap(given)
        if steps or not isinstance(getattr(last, "tree_", None), nx.DiGraph):
            return Source(given, "model", partial(import_model, given))
        return Source(given, "tree", lambda _: last.tree_)  # one of dtviz's own estimators
    return Source(given, "tree" if isinstance(given, nx.Graph) else "table", lambda _: given)


def open_tree(path: str | PathLike[str], encoding: str | None = None, columns: Collection[str] = ()) -> nx.DiGraph:
    """Read a file that must hold a tree or a model. `columns` are those of its table, if that is known."""
    return _read_file(path, encoding, None, ImportOptions(columns=columns))


def tree_from_text(text: str, columns: Collection[str] = ()) -> nx.DiGraph:
    file = TreeFile("The text", text.encode(errors="replace"), "utf-8")
    return (_importer_of(file) or IMPORTERS[-1]).read(file, ImportOptions(columns=columns))


def _importer_of(file: TreeFile) -> Importer | None:
    return next((importer for importer in IMPORTERS if importer.recognises(file)), None)


def _read_file(path: Any, encoding: str | None, importer: Importer | None, options: ImportOptions) -> nx.DiGraph:
    file = TreeFile.read(path, encoding)
    tree = (importer or _importer_of(file) or IMPORTERS[-1]).read(file, options)
    remember_sources(tree, [path])
    return tree


def _refuse_table(name: object, options: ImportOptions) -> nx.DiGraph:
    raise TreeError(f"{name} is a table, not a tree. Learn a tree from it first, with dtviz.fit.")

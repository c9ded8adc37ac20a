"""The one table of the formats of file that hold a tree or a model."""

import re
from collections.abc import Callable, Collection
from functools import partial
from typing import Literal, NamedTuple

import networkx as nx

from dtviz.errors import TreeError
from dtviz.importers import lightgbm, nested, outline, saved, xgboost
from dtviz.importers.models import import_saved
from dtviz.importers.printouts import ensembles, pmml, r, sklearn, text_tree, weka
from dtviz.importers.printouts.graph import import_printout
from dtviz.importers.printouts.nodes import Printout
from dtviz.importers.tree_file import ImportOptions, TreeFile


class Importer(NamedTuple):
    """A format of file. A model may hold many trees. `recognises` may be given only the file's start."""

    kind: Literal["tree", "model"]
    recognises: Callable[[TreeFile], object]
    read: Callable[[TreeFile, ImportOptions], nx.DiGraph]


def _refused(reason: str, start: bytes = b"(?!)", suffixes: Collection[str] = ()) -> Importer:
    """A kind of model that is known by its start or its suffix, only so that the message can name it."""

    def refuse(file: TreeFile, options: ImportOptions) -> nx.DiGraph:
        raise TreeError(f"{file.name} is {reason}")

    return Importer("model", lambda file: re.match(start, file.content, re.S) or file.suffix in suffixes, refuse)


def _printout(sign: re.Pattern[str], read: Callable[[TreeFile], list[Printout]]) -> Importer:
    """A printout is known by a `sign` anywhere in its text."""
    return Importer("model", lambda file: sign.search(file.rough_text), partial(import_printout, read))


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


def importer_of(file: TreeFile) -> Importer | None:
    return next((importer for importer in IMPORTERS if importer.recognises(file)), None)


def read_tree(file: TreeFile, options: ImportOptions, importer: Importer | None = None) -> nx.DiGraph:
    return (importer or importer_of(file) or IMPORTERS[-1]).read(file, options)

"""A model in a file: XGBoost's JSON or UBJSON, or LightGBM's text or JSON. No file is ever unpickled."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import networkx as nx

from dtviz.errors import DtvizError, TreeError
from dtviz.files import PathLike, remember_sources
from dtviz.importers.any_model import Naming, import_tree
from dtviz.importers.fitted.tree import FittedModel
from dtviz.importers.lightgbm.dump import read_dict_dump, read_text_dump
from dtviz.importers.lightgbm.model import LightGBMModel
from dtviz.importers.xgboost.model import XGBoostModel
from dtviz.table.readers.sources import source_bytes

_HEAD_BYTES = 4096
_XGBOOST_JSON = re.compile(rb'\s*\{.*"learner"\s*:\s*\{\s*"(attributes|feature_names|gradient_booster)"', re.DOTALL)
_XGBOOST_UBJSON = re.compile(rb"\{[LUiIl]\x00*.learner\{", re.DOTALL)
_LIGHTGBM_JSON = re.compile(rb'\s*\{.*"(num_tree_per_iteration|max_feature_idx)"\s*:\s*\d', re.DOTALL)
_LIGHTGBM_TEXT = re.compile(rb"tree\r?\nversion=")

_PICKLE = (
    "a pickle, which can run any code as it loads, so dtviz never opens one. If you trust it, load it yourself in "
    "Python, and pass the model to dtviz.draw."
)
_SAVE_AS_JSON = "Load it in XGBoost, and save it with save_model('model.json')."
_SUMMARIZE = "which dtviz cannot import exactly. In Python, dtviz.summarize(model, data) fits a tree to any model."
_REFUSED_SUFFIXES = {
    **dict.fromkeys([".pkl", ".pickle", ".joblib"], _PICKLE),
    ".onnx": f"an ONNX model, {_SUMMARIZE}",
    ".pmml": f"a PMML model, {_SUMMARIZE}",
}
_REFUSED_STARTS = {
    rb"\x80[\x02\x03][c\]}(]|\x80[\x04\x05]\x95": _PICKLE,
    rb"\{[LUiIl]\x00*.Config|binf|CONFIG-offset": f"a model in XGBoost's old binary format. {_SAVE_AS_JSON}",
    rb'booster\[0\]:|\s*\[\s*\{\s*"nodeid"': (
        f"XGBoost's printout of its trees, which lacks the starting score and the categories' names. {_SAVE_AS_JSON}"
    ),
    rb'CBM1|\s*\{\s*"(features_info|ctr_data|model_info)"\s*:': f"a CatBoost model, {_SUMMARIZE}",
}


def holds_model(path: PathLike) -> bool:
    """Also true of the model files that `open_model` refuses."""
    head = _head(path)
    readable = any(pattern.match(head) for pattern in (_XGBOOST_JSON, _XGBOOST_UBJSON, _LIGHTGBM_JSON, _LIGHTGBM_TEXT))
    return readable or _refusal(path, head) is not None


def open_model(path: PathLike, index: int | None = None, naming: Naming | None = None) -> nx.DiGraph:
    head = _head(path)
    if refusal := _refusal(path, head):
        raise TreeError(f"{path} is {refusal}")
    content = source_bytes(os.fspath(path))
    if not holds_model(path):
        raise TreeError(f"{path} is not a model that XGBoost or LightGBM saved. Save one with its save_model method.")
    with _damage_reported(str(path)):
        reader: FittedModel
        if _LIGHTGBM_TEXT.match(head):
            reader = LightGBMModel.saved(read_text_dump(content.decode("utf-8-sig")))
        else:
            reader = _reader_of(_binary_json(content, path) if _XGBOOST_UBJSON.match(head) else json.loads(content))
        tree = import_tree(reader, index, naming or Naming())
    remember_sources(tree, [path])
    return tree


def is_model_dict(source: Any) -> bool:
    """Whether it is a model's parsed JSON, such as LightGBM's `dump_model` returns."""
    if not isinstance(source, Mapping):
        return False
    learner = source.get("learner")
    return {"tree_info", "max_feature_idx"} <= source.keys() or (
        isinstance(learner, Mapping) and "gradient_booster" in learner
    )


def import_model_dict(saved: Mapping[str, Any], index: int | None, naming: Naming) -> nx.DiGraph:
    with _damage_reported("The dict"):
        return import_tree(_reader_of(saved), index, naming)


def _reader_of(saved: Mapping[str, Any]) -> FittedModel:
    return XGBoostModel.from_saved(saved) if "learner" in saved else LightGBMModel.saved(read_dict_dump(saved))


def _binary_json(content: bytes, path: PathLike) -> Any:
    try:
        import ubjson  # optional, since it comes with no wheels
    except ImportError:
        raise TreeError(
            f"{path} is in XGBoost's binary format. To read it, run: pip install py-ubjson. "
            "Or save the model with save_model('model.json')."
        ) from None
    return ubjson.loadb(content)


def _head(path: PathLike) -> bytes:
    """Empty for what is no ordinary file, since a look at a pipe would use up its start."""
    try:
        if not (file := Path(path).expanduser()).is_file():
            return b""
        with file.open("rb") as stream:
            return stream.read(_HEAD_BYTES).removeprefix(b"\xef\xbb\xbf")
    except (OSError, ValueError, RuntimeError):
        return b""  # whoever reads the file will say what is wrong


def _refusal(path: PathLike, head: bytes) -> str | None:
    by_start = (reason for start, reason in _REFUSED_STARTS.items() if re.match(start, head, re.DOTALL))
    return next(by_start, _REFUSED_SUFFIXES.get(Path(path).suffix.lower()) if head else None)


@contextmanager
def _damage_reported(name: str) -> Iterator[None]:
    """The readers trust a model's fields, so one that is absent or of the wrong type fails somewhere in them."""
    try:
        yield
    except DtvizError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError, MemoryError) as error:
        raise TreeError(f"{name} is a damaged or cut-short model. Save it again.") from error

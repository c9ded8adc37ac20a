"""Turn a table into a decision tree that people can read, publish and teach from."""

from importlib import import_module
from typing import Any

# Names load on first use, so that `dtviz --help` imports none of the heavy libraries.
_HOMES = {
    "DtvizError": "errors",
    "FontError": "errors",
    "LimitError": "errors",
    "OptionError": "errors",
    "OutputError": "errors",
    "TableError": "errors",
    "TreeError": "errors",
    "Table": "table.model",
    "read_table": "table.read",
    "load_dataset": "table.datasets",
    "id3": "learn.id3",
    "c45": "learn.c45",
    "prune": "learn.pruning.holdout",
    "from_sklearn": "importers.sklearn.trees",
    "predict": "tree.predict",
    "Style": "diagram.style",
    "Figure": "export.figure",
    "draw": "export.figure",
    "to_dot": "export.figure",
    "to_mermaid": "export.figure",
    "to_text": "export.figure",
    "to_rules": "export.figure",
    "to_dict": "export.nested",
    "from_dict": "export.nested",
    "save_tree": "export.saved",
    "load_tree": "export.saved",
    "slides": "documents.slides.deck",
    "worksheet": "documents.slides.worksheet",
    "report": "documents.reports.report",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'dtviz' has no attribute {name!r}")
    return getattr(import_module(f"dtviz.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__

"""Turn a table into a decision tree that people can read, publish and teach from."""

from importlib import import_module
from typing import TYPE_CHECKING

# Editors and type checkers read these imports. At run time a name loads on first use, from its module in _HOMES, so
# that `dtviz --help` imports none of the heavy libraries. A test holds the three lists in step.
if TYPE_CHECKING:
    from dtviz.api.exercises import worksheet
    from dtviz.api.figures import draw, to_dot, to_mermaid, to_python, to_rules, to_sql, to_text
    from dtviz.api.learning import c45, cart, fit, id3, prune
    from dtviz.api.marking import check, entropy, gains
    from dtviz.api.models import from_lightgbm, from_sklearn, from_xgboost, summarize
    from dtviz.api.predicting import predict, write_predictions
    from dtviz.api.regions import regions
    from dtviz.api.reports import report
    from dtviz.api.slides import slides
    from dtviz.api.steering import Editor, edit, from_outline, recount, to_outline
    from dtviz.api.storing import from_dict, load_tree, save_tree, to_dict
    from dtviz.api.tables import load_dataset, read_table
    from dtviz.diagram.style import Style
    from dtviz.documents.embedding.figure import Figure
    from dtviz.errors import DtvizError, FontError, LimitError, OptionError, OutputError, TableError, TreeError
    from dtviz.table.model import Table
    from dtviz.tree.predict import Prediction

__all__ = [
    "DtvizError",
    "Editor",
    "Figure",
    "FontError",
    "LimitError",
    "OptionError",
    "OutputError",
    "Prediction",
    "Style",
    "Table",
    "TableError",
    "TreeError",
    "c45",
    "cart",
    "check",
    "draw",
    "edit",
    "entropy",
    "fit",
    "from_dict",
    "from_lightgbm",
    "from_outline",
    "from_sklearn",
    "from_xgboost",
    "gains",
    "id3",
    "load_dataset",
    "load_tree",
    "predict",
    "prune",
    "read_table",
    "recount",
    "regions",
    "report",
    "save_tree",
    "slides",
    "summarize",
    "to_dict",
    "to_dot",
    "to_mermaid",
    "to_outline",
    "to_python",
    "to_rules",
    "to_sql",
    "to_text",
    "worksheet",
    "write_predictions",
]

_HOMES = {
    "api.exercises": ("worksheet",),
    "api.figures": ("draw", "to_dot", "to_mermaid", "to_text", "to_rules", "to_sql", "to_python"),
    "api.learning": ("fit", "id3", "c45", "cart", "prune"),
    "api.marking": ("check", "entropy", "gains"),
    "api.models": ("from_sklearn", "from_xgboost", "from_lightgbm", "summarize"),
    "api.predicting": ("predict", "write_predictions"),
    "api.regions": ("regions",),
    "api.reports": ("report",),
    "api.slides": ("slides",),
    "api.steering": ("from_outline", "to_outline", "recount", "edit", "Editor"),
    "api.storing": ("to_dict", "from_dict", "save_tree", "load_tree"),
    "api.tables": ("read_table", "load_dataset"),
    "diagram.style": ("Style",),
    "errors": ("DtvizError", "FontError", "LimitError", "OptionError", "OutputError", "TableError", "TreeError"),
    "documents.embedding.figure": ("Figure",),
    "table.model": ("Table",),
    "tree.predict": ("Prediction",),
}

if not TYPE_CHECKING:  # or a type checker would accept any name

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"dtviz.{module}"), name)
        raise AttributeError(f"module 'dtviz' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__

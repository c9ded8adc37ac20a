"""Finding the target in a table, for a tree that does not know its name: a printed dict, or a fitted model."""

import networkx as nx

from dtviz.errors import TableError, quoted
from dtviz.learn.given_data import GivenColumns, spelling
from dtviz.options import option_text
from dtviz.table.inference.identifiers import named_as_identifier
from dtviz.table.notes import listed
from dtviz.table.values import Label
from dtviz.tree.info import classes_of, info_of
from dtviz.tree.origin import origin_of
from dtviz.tree.splits import features_asked
from dtviz.tree.values import value_of
from dtviz.tree.walk import root_of


def find_target(tree: nx.DiGraph, given: GivenColumns) -> str | None:
    """The one that the user or the tree names, or else a column that is no feature and holds what the tree predicts."""
    info = info_of(tree)
    if given.target is not None:
        return given.cells.column(given.target).name
    if info.target in given:
        return given.cells.column(info.target).name
    features = {spelling(name) for name in (*info.features, *features_asked(tree))}
    spare = [name for name in given.names if spelling(name) not in features]
    candidates = [name for name in spare if could_be_target(tree, given, name)]
    if given.names[-1] in candidates or len(candidates) == 1:
        return candidates[-1]
    if candidates:
        raise TableError(
            f"Any of {listed(list(map(quoted, candidates)))} could be the target. "
            f"Put it last, or name it with {option_text('target')}."
        )
    return None


def predicted_classes(tree: nx.DiGraph) -> list[Label]:
    """Those of the tree, or of the booster that it is part of. Empty for a numeric target."""
    origin = origin_of(info_of(tree))
    return classes_of(tree) or (origin.classes if origin else [])


def classes_in_column(tree: nx.DiGraph, given: GivenColumns, name: str) -> list[Label]:
    """The tree's classes as a column has them: by their names, or as the model itself calls them. Empty if neither."""
    held, classes = given.spellings(name), predicted_classes(tree)
    if origin := origin_of(info_of(tree)):
        return next((each for each in (origin.own_classes, classes) if held and held <= set(map(spelling, each))), [])
    # A dict knows only the classes that its leaves name, and a student may have misspelt one.
    named = set(map(spelling, classes))
    return classes if held >= named or (name == given.names[-1] and held & named) else []


def could_be_target(tree: nx.DiGraph, given: GivenColumns, name: str) -> bool:
    info = info_of(tree)
    if classes := predicted_classes(tree):
        # XGBoost takes only numbered classes, so its table may well have names for them.
        renamed = info.boosted and name == given.names[-1] and len(given.spellings(name)) == len(classes)
        return renamed or bool(classes_in_column(tree, given, name))
    if named_as_identifier(name) or (numbers := given.numbers(name)) is None:
        return False
    origin = origin_of(info)
    start = origin.base_score if origin and origin.link == "identity" else None
    typical = start if info.boosted else value_of(tree, root_of(tree)).prediction
    return not typical or numbers.min() <= float(typical) <= numbers.max()

"""A fitted scikit-learn tree as a dtviz graph that sends every row the way the model does."""

from collections.abc import Collection, Sequence
from copy import copy
from math import inf, isnan, nextafter
from typing import Any

import networkx as nx
import numpy as np

from dtviz.errors import OptionError, TreeError
from dtviz.importers.sklearn.pipeline import Source, undo_steps
from dtviz.learn.criteria import ENTROPY, measure, plain_numbers
from dtviz.table.values import Label
from dtviz.tree.builder import TreeBuilder
from dtviz.tree.info import TreeInfo
from dtviz.tree.splits import BranchTest, Split
from dtviz.tree.values import ClassValue

Edge = dict[str, Any]


def from_sklearn(
    model: Any,
    index: int | None = None,
    *,
    target: str | None = None,
    feature_names: Sequence[str] | None = None,
    class_names: Sequence[Label] | None = None,
) -> nx.DiGraph:
    """Import a DecisionTreeClassifier, tree `index` of a forest, or a Pipeline that ends in either.

    Splits on encoded, imputed or scaled columns read in the original columns' terms. `feature_names` is for a model
    fitted on a bare array, and `class_names`, in the order of `classes_`, for one fitted on class numbers.
    """
    *steps, classifier = [step for _, step in model.steps] if hasattr(model, "steps") else [model]
    estimator = _pick_tree(classifier, index)
    names = _feature_names(next((step for step in steps if hasattr(step, "n_features_in_")), classifier), feature_names)
    sources = undo_steps(steps, [Source(name) for name in names])
    encoded = {source.name: list(source.categories) for source in sources if source.categories is not None}
    if both := encoded.keys() & {source.name for source in sources if source.categories is None}:
        raise TreeError(f"The pipeline uses {min(both)!r} both as a number and as a category. Keep one of the two.")
    classes, gini = _class_names(classifier, class_names), estimator.criterion == "gini"
    builder = _built(estimator.tree_, sources, classes, gini)
    asked = {sources[feature].name for feature in estimator.tree_.feature if feature >= 0}
    info = TreeInfo(
        target=target_name(target, names),
        features=names,
        classes=classes,
        algorithm="cart",
        criterion="gini" if gini else "gain",
        kinds={name: "category" if name in encoded else "number" for name in names},
        # A `!=` branch does not name its categories, and one may look like a missing value, or like another.
        categories={name: known for name, known in encoded.items() if name in asked},
        precision="float32",
    )
    return builder.build(info)


def target_name(wanted: object, features: Collection[str]) -> str:
    """scikit-learn keeps no name for the target. It needs one that no feature has."""
    name = str(wanted or "class")
    while name in features:
        name += "_"
    return name


def _pick_tree(classifier: Any, index: int | None) -> Any:
    kind = type(classifier).__name__
    # By name, so that dtviz imports scikit-learn only in its estimator.
    bases = {base.__name__ for base in type(classifier).__mro__}
    if not bases & {"DecisionTreeClassifier", "ForestClassifier"}:
        raise TreeError(f"from_sklearn cannot import a {kind}. Pass a tree or forest classifier, or a Pipeline of one.")
    if not hasattr(classifier, "classes_"):
        raise TreeError(f"The {kind} is not fitted. Call its fit method first.")
    if classifier.n_outputs_ > 1:
        raise TreeError(f"The {kind} predicts {classifier.n_outputs_} columns. Fit it to one target.")
    if "ForestClassifier" not in bases:
        if index is not None:
            raise OptionError(f"index picks a tree of a forest, and a {kind} is one tree. Leave it out.")
        return classifier
    if index is None or index not in range(len(classifier.estimators_)):
        raise OptionError(f"Pick one tree of the forest with index=, from 0 to {len(classifier.estimators_) - 1}.")
    return classifier.estimators_[index]


def _feature_names(first_step: Any, given: Sequence[str] | None) -> list[str]:
    if hasattr(first_step, "feature_names_in_"):
        if given is not None and list(given) != list(first_step.feature_names_in_):
            raise OptionError("The model has other feature names of its own. Leave out feature_names.")
        given = first_step.feature_names_in_
    if given is None:
        return [f"x{number}" for number in range(first_step.n_features_in_)]
    return [str(name) for name in _checked("feature_names", given, first_step.n_features_in_)]


def _class_names(classifier: Any, given: Sequence[Label] | None) -> list[Label]:
    if given is None:
        return classifier.classes_.tolist()
    return np.asarray(_checked("class_names", given, len(classifier.classes_))).tolist()


def _checked(option: str, names: Sequence[Any], wanted: int) -> Sequence[Any]:
    if not len(names) == len(set(names)) == wanted:
        raise OptionError(f"{option} must hold {wanted} different names, in the model's order.")
    return names


def _built(fitted: Any, sources: list[Source], classes: list[Label], gini: bool) -> TreeBuilder:
    builder, shares = TreeBuilder(), fitted.value[:, 0]
    counts = shares * fitted.weighted_n_node_samples[:, np.newaxis]
    samples, weights = plain_numbers(fitted.weighted_n_node_samples), plain_numbers(counts)
    entropies = ENTROPY.of(counts).tolist()
    sides = np.column_stack([fitted.children_left, fitted.children_right])
    # A leaf's children are -1, so its measures mean nothing and go unused.
    measures = measure(counts[sides.ravel()], np.arange(len(sides)) * 2, counts)
    # Each node comes with the categories that the branches above it have ruled out.
    stack: list[tuple[int, int | None, Edge, frozenset]] = [(0, None, {}, frozenset())]
    while stack:
        node, parent, edge, ruled_out = stack.pop()
        by_class = dict(zip(classes, weights[node], strict=True))
        value = ClassValue(samples[node], by_class, entropies[node], classes[shares[node].argmax()])
        branch = BranchTest(**edge, missing_seen=False) if edge else None
        if sides[node, 0] < 0:
            builder.add(value, "imported", parent, branch)
            continue
        source = sources[fitted.feature[node]]
        score = measures.gini_index[node].item() if gini else None
        number = builder.add(value, Split(source.name, measures.gain[node].item(), score, []), parent, branch)
        test = _Test(float(fitted.threshold[node]), bool(fitted.missing_go_to_left[node]))
        branches = test.branches(source, ruled_out)
        stack += [(sides[node, side], number, edge, ruled_out | out) for side, edge, out in reversed(branches)]
    return builder


class _Test:
    """One split of the model. Side 0 is its left and side 1 its right."""

    def __init__(self, threshold: float, missing_goes_left: bool) -> None:
        self._threshold, self._missing_goes_left = threshold, missing_goes_left
        self._boundary = _float32_boundary(threshold)

    def branches(self, source: Source, ruled_out: frozenset) -> list[tuple[int, Edge, frozenset]]:
        """Each branch's side, its edge, and the (feature, category) pairs that it rules out."""
        branches = self._by_number(source) if source.categories is None else self._by_category(source, ruled_out)
        for side, edge, _ in branches:
            if source.missing is not None and side == self._side(source.missing):
                edge["missing"] = True
        return branches

    def _side(self, number: float) -> int:
        return int(not self._missing_goes_left if isnan(number) else number > self._boundary)

    def _by_number(self, source: Source) -> list[tuple[int, Edge, frozenset]]:
        edge: Edge = {"value": source.original(self._boundary)}
        return [(side, {"op": op, **edge}, frozenset()) for side, op in enumerate(("<=", ">"))]

    def _by_category(self, source: Source, ruled_out: frozenset) -> list[tuple[int, Edge, frozenset]]:
        """One branch names its categories. The other takes the rest, and is where the model sends an unseen one."""
        sides: tuple[list[Label], list[Label]] = [], []
        for category, number in (source.categories or {}).items():
            if (source.name, category) not in ruled_out:
                sides[self._side(number)].append(category)
        rest = int(len(sides[1]) > len(sides[0])) if source.unseen is None else self._side(source.unseen)
        named = sides[1 - rest]
        ops, value = (("=", "!="), named[0]) if len(named) == 1 else (("in", "not in"), named)
        return [
            (side, {"op": op, "value": copy(value)}, frozenset((source.name, each) for each in sides[1 - side]))
            for side, op in zip((1 - rest, rest), ops, strict=True)
        ]


def _float32_boundary(threshold: float) -> float:
    """The largest float that is still at most `threshold` once scikit-learn has rounded it to 32 bits."""
    if threshold == inf:
        return inf
    below = np.float32(threshold)
    if float(below) > threshold:
        below = np.nextafter(below, np.float32(-inf))
    halfway = (float(below) + float(np.nextafter(below, np.float32(inf)))) / 2
    return halfway if np.float32(halfway) == below else nextafter(halfway, -inf)

"""What a whole forest or booster predicts in each cell of the plane, from what its trees do."""

from collections import Counter
from collections.abc import Callable, Sequence

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from dtviz import limits, progress
from dtviz.diagram.regions.cells import Intervals, cell_grid
from dtviz.errors import LimitError, TableError, TreeError, quoted
from dtviz.table.model import Table
from dtviz.table.notes import quoted_list
from dtviz.table.values import Label
from dtviz.tree.info import Origin, info_of, origin_of
from dtviz.tree.predict import Answers, predict_rows
from dtviz.tree.route import route
from dtviz.tree.splits import feature_of, features_asked
from dtviz.tree.values import Z_95
from dtviz.tree.walk import Node

Outputs = NDArray[np.float64]
# The rows that stand for the features which are not plotted.
_MOST_ROWS = 1_000


def sampled(trees: Sequence[nx.DiGraph], table: Table) -> Table:
    """The rows that a model's plot is worked out on. It refuses a model that is too large."""
    if sum(map(len, trees)) > limits.REGION_NODES:
        raise LimitError(
            f"The model's trees have over {limits.REGION_NODES:,} nodes, too many to plot together. "
            "Plot the tree that dtviz.summarize gives, or a model with smaller trees."
        )
    if len(table) <= _MOST_ROWS:
        return table
    return table.take(np.sort(np.random.default_rng(0).choice(len(table), _MOST_ROWS, replace=False)))


def by_effect(trees: Sequence[nx.DiGraph], table: Table) -> list[str]:
    """The features that the trees ask about, by how far their splits move the rows' predictions apart."""
    effects: Counter[str] = Counter()
    for tree in trees:
        answers, weight = Answers(tree), _origin(tree).weight or 1
        sizes = {node: weights.sum() for node, _, weights in route(tree, table.columns, len(table)) if weights.any()}
        means: dict[Node, Outputs] = {}
        for node in reversed(sizes):
            if children := [child for child in tree.successors(node) if child in sizes]:
                below, shares = np.array([means[child] for child in children]), np.array([*map(sizes.get, children)])
                means[node] = shares @ below / shares.sum()
                effects[feature_of(tree, node)] += weight * shares @ ((below - means[node]) ** 2).sum(axis=1)
            else:
                means[node] = answers.at(node).outputs
    asked = dict.fromkeys(feature for tree in trees for feature in features_asked(tree))
    return sorted(asked, key=lambda feature: -effects[feature])


def classes_in_table(trees: Sequence[nx.DiGraph], table: Table) -> list[Label]:
    """The table's names for the classes that a booster knows only by number.

    Each class takes the name whose rows have the highest chance of it, if that is clearly ahead of the rest.
    """
    scores = [predict_rows(tree, table.columns, len(table)).outputs for tree in trees]
    chances, classes = _added(scores, list(map(_origin, trees))), table.classes
    codes = np.unique(classes.codes)
    by_name = [chances[classes.codes == code] for code in codes]
    means = np.array([own.mean(axis=0) for own in by_name])
    margins = np.array([Z_95 * own.std(axis=0) / np.sqrt(len(own)) for own in by_name])
    best = means.argmax(axis=0)
    rivals = (means + margins >= (means - margins)[best, np.arange(len(best))]).sum(axis=0) - 1
    if rivals.any() or sorted(best) != list(range(len(codes))):
        raise TableError(
            f"The model's predictions do not match the classes in column {quoted(classes.name)}. "
            f"Give the table with the model's own classes there: {quoted_list(_origin(trees[0]).classes)}."
        )
    return [classes.values[code] for code in codes[best]]


def ensemble_outputs(trees: Sequence[nx.DiGraph], table: Table, x: Intervals, y: Intervals | None) -> Outputs:
    """Each cell's class shares, or its number. The array is x × y × outputs."""
    origins = list(map(_origin, trees))
    is_vote, is_boosted = origins[0].kind == "vote", info_of(trees[0]).boosted
    grids = []
    for done, tree in enumerate(trees):
        progress.report("Combining the trees", done / len(trees))
        grids.append(cell_grid(tree, table, x, y, _vote_of(tree) if is_vote else None, finds_regions=False).outputs)
    if is_boosted:
        return _added(grids, origins)
    weights = np.array([origin.weight or 0 for origin in origins]) if is_vote else None
    if weights is not None and info_of(trees[0]).is_regression:
        return np.quantile(grids, 0.5, axis=0, weights=weights, method="inverted_cdf")
    return np.average(grids, axis=0, weights=weights)


def _origin(tree: nx.DiGraph) -> Origin:
    return origin_of(info_of(tree)) or Origin()


def _vote_of(tree: nx.DiGraph) -> Callable[[Node], Outputs]:
    """AdaBoost counts each tree's class, and not its shares."""
    answers = Answers(tree)
    return lambda node: np.eye(answers.width)[answers.at(node).choice] if answers.labels else answers.at(node).outputs


def _added(grids: Sequence[Outputs], origins: Sequence[Origin]) -> Outputs:
    """A booster's scores, added up for each of its outputs and put through its link."""
    first = origins[0]
    starts_from_a_model = first.base_score is None and first.library == "scikit-learn"
    outputs = sorted({origin.output for origin in origins}, key=lambda output: output or 0)
    is_known = first.link in _LINKS and (len(outputs) == 1 or len(outputs) == len(first.classes))
    if starts_from_a_model or not is_known or len(origins) < first.count:
        raise TreeError(
            "This model's trees do not add up to one prediction that dtviz can plot. "
            "Plot the tree that dtviz.summarize gives."
        )
    scores = []
    for output in outputs:
        own = [place for place, origin in enumerate(origins) if origin.output == output]
        total = sum(grids[place][..., 0] for place in own) / (len(own) if first.kind == "forest" else 1)
        scores.append(total + (origins[own[0]].base_score or 0))
    values = _LINKS[first.link](np.stack(scores, axis=-1))
    if not first.classes:
        return values
    if len(outputs) == 1:  # the chance of one of two classes
        both = [1 - values, values]
        return np.concatenate(both[::-1] if outputs[0] == 0 else both, axis=-1)
    return values / values.sum(axis=-1, keepdims=True)


def _logistic(scores: Outputs) -> Outputs:
    return (1 + np.tanh(scores / 2)) / 2


_LINKS: dict[str | None, Callable[[Outputs], Outputs]] = {
    "identity": lambda scores: scores,
    "log": np.exp,
    "logit": _logistic,
    "half-logit": lambda scores: _logistic(2 * scores),
    "softmax": lambda scores: np.exp(scores - scores.max(axis=-1, keepdims=True)),
}

"""What a whole forest or booster predicts in each cell of the plane, from what its trees do."""

from collections.abc import Callable, Sequence

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from dtviz import limits, progress
from dtviz.diagram.regions.cells import Intervals, cell_grid
from dtviz.errors import LimitError, TreeError
from dtviz.table.model import Table
from dtviz.tree.info import info_of
from dtviz.tree.origin import Origin, origin_of
from dtviz.tree.predict import Answers
from dtviz.tree.walk import Node

Outputs = NDArray[np.float64]
# The rows that stand for the features which are not plotted.
_MOST_ROWS = 1_000


def ensemble_outputs(trees: Sequence[nx.DiGraph], table: Table, x: Intervals, y: Intervals | None) -> Outputs:
    """Each cell's class shares, or its number. The array is x × y × outputs."""
    if sum(map(len, trees)) > limits.REGION_NODES:
        raise LimitError(
            f"The model's trees have over {limits.REGION_NODES:,} nodes, too many to plot together. "
            "Plot the tree that dtviz.summarize gives, or a model with smaller trees."
        )
    if len(table) > _MOST_ROWS:
        table = table.take(np.sort(np.random.default_rng(0).choice(len(table), _MOST_ROWS, replace=False)))
    origins = [origin_of(info_of(tree)) or Origin() for tree in trees]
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
    if starts_from_a_model or not is_known:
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

"""What a tree knows of the fitted model that it was imported from, or that it summarises."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from dtviz.table.values import Label
from dtviz.tree.info import TreeInfo


class Indicator(NamedTuple):
    """A column of 0 and 1. If it is known to stand for one `category` of a `feature`, those are given.

    `in_words` says that 1 means yes. Otherwise the two numbers may be codes for anything.
    """

    feature: str | None = None
    category: str | None = None
    in_words: bool = True


@dataclass(frozen=True)
class Origin:
    """The graph's `model` attribute, which docs/models.md explains."""

    # tree, forest (an average of trees), vote (AdaBoost), boosted or summary.
    kind: str = "tree"
    library: str | None = None
    name: str | None = None
    index: int = 0
    count: int = 1
    # What this tree counts for in a vote.
    weight: float | None = None

    # A booster's scores add up to the prediction, or to its logit, log or softmax input: `link`.
    link: str | None = None
    base_score: float | None = None
    # A booster's classes, or the one whose probability a summary imitates.
    classes: list[Label] = field(default_factory=list)
    # What the model itself calls its classes, if the user has given them other names.
    own_classes: list[Label] = field(default_factory=list)
    # The place in `classes`, or among several targets, of what this tree's scores count toward.
    output: int | None = None

    # The rows that the tree was grown on, if not all: bootstrap or subsample.
    sample: str | None = None
    weighted: bool = False
    # What a leaf holds, if not its rows' mean or class shares: median or constrained.
    leaf_value: str | None = None
    # Where the nodes' `row_counts` come from: the model's own weights, or a table.
    true_counts: bool = False
    counted_from_data: bool = False

    # The features whose categories the model knows only by number.
    coded: list[str] = field(default_factory=list)
    indicators: dict[str, dict[str, Any]] = field(default_factory=dict)
    indicators_unsure: bool = False
    # For each feature that the model shifts before comparing it, the value that becomes 0.
    centers: dict[str, float] = field(default_factory=dict)
    # A number that the model takes as missing, where that decides a branch of this tree.
    missing_number: float | None = None

    # Of a tree that was read from a printout or PMML: whether its thresholds are rounded, and whether its maker may
    # send missing values another way.
    printed: bool = False
    rounded: bool = False
    missing_unknown: bool = False

    # A summary against the model on `held_out` rows. `baseline` is the agreement of always giving one class.
    held_out: int = 0
    agreement: float | None = None
    baseline: float | None = None
    r2: float | None = None
    rmse: float | None = None

    def indicator(self, feature: Any) -> Indicator | None:
        facts = self.indicators.get(feature)
        if not isinstance(facts, dict):
            return None
        return Indicator(facts.get("feature"), facts.get("category"), bool(facts.get("in_words")))


_DEFAULTS = vars(Origin())


def origin_of(info: TreeInfo) -> Origin | None:
    """None for a tree that dtviz learnt from a table. Users edit saved trees, so a malformed fact is skipped."""
    if not info.model:
        return None
    return Origin(**{name: value for name, value in info.model.items() if _is_valid(name, value)})


def with_origin(info: TreeInfo, origin: Origin) -> TreeInfo:
    stated = {name: value for name, value in vars(origin).items() if name == "kind" or value != _DEFAULTS[name]}
    return replace(info, model=stated)


def _is_valid(name: str, value: Any) -> bool:
    if name not in _DEFAULTS:
        return False
    declared = Origin.__annotations__[name]
    if declared == float | None:
        return isinstance(value, int | float) and abs(value) < 1e308
    return isinstance(value, declared if _DEFAULTS[name] is None else type(_DEFAULTS[name]))

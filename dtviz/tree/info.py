"""What the graph says about the tree as a whole, and about the model that it comes from."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, NamedTuple

import networkx as nx

from dtviz.table.values import Kind, Label
from dtviz.tree.algorithms import traits_named

Task = Literal["classification", "regression"]

_YES = re.compile(r"yes|y|true|t|positive|pos|\+|是|有|真|阳性|好瓜")
_NO = re.compile(r"no|n|false|f|negative|neg|none|-|0|0\.0|-1|-1\.0|(no|not|non)[ _-].+|否|假|阴性|[不没无未非].*")


@dataclass(frozen=True)
class TreeInfo:
    """The graph's own attributes, which docs/graph.md explains. A tree from a bare dict lacks most of them."""

    target: str | None = None
    task: Task = "classification"
    features: Sequence[str] = ()
    classes: Sequence[Label] = ()
    algorithm: str | None = None
    criterion: str | None = None
    kinds: Mapping[Label, Kind] = field(default_factory=dict)
    target_kind: Kind | None = None
    categories: Mapping[Label, Sequence[Label]] = field(default_factory=dict)
    whole_numbers: Sequence[str] = ()
    reading: Mapping[str, Any] = field(default_factory=dict)
    holdout: Mapping[str, Any] = field(default_factory=dict)
    pruning: Sequence[Mapping[str, Any]] = ()
    precision: Literal["float32"] | None = None
    boosted: bool = False
    model: Mapping[str, Any] = field(default_factory=dict)
    steered: bool = False
    outline: str | None = None
    guided: bool = False
    skewed: bool = False
    pooled: Sequence[str] = ()

    @property
    def is_regression(self) -> bool:
        return self.task == "regression"

    def kind(self, feature: Label) -> Kind:
        """How the thresholds on a feature read."""
        kind = self.kinds.get(feature, "number")
        return "number" if kind == "category" else kind

    def attributes(self) -> dict[str, Any]:
        stated = {name: value for name, value in vars(self).items() if value}
        return {name: list(value) if isinstance(value, tuple) else value for name, value in stated.items()}


GRAPH_ATTRIBUTES = tuple(each.name for each in fields(TreeInfo))


def info_of(tree: nx.DiGraph) -> TreeInfo:
    return TreeInfo(**{name: tree.graph[name] for name in GRAPH_ATTRIBUTES if tree.graph.get(name) is not None})


def classes_of(tree: nx.DiGraph) -> list[Label]:
    """The declared classes, then any that only an edit or a bare dict mentions."""
    classes = dict.fromkeys(tree.graph.get("classes") or ())
    if tree.graph.get("task") == "regression":
        return list(classes)
    for _, attributes in tree.nodes(data=True):
        counts = attributes.get("counts") or {}
        if not classes.keys() >= counts.keys():
            classes.update(dict.fromkeys(counts))
        if attributes.get("prediction") is not None:
            classes.setdefault(attributes["prediction"])
    return list(classes)


def stated_options(info: TreeInfo) -> dict[str, Any]:
    """The options that grow more of a tree in its own way. The default tree names none, and so keeps its safeguards."""
    traits = traits_named(info.algorithm)
    if info.guided or info.pooled:
        return {}
    is_chosen = info.criterion not in (None, "gain") and not (traits and traits.criterion)
    stated = {"algorithm": traits and traits.name, "criterion": is_chosen and info.criterion}
    return {name: value for name, value in stated.items() if value}


def cross_validation_found_nothing(info: TreeInfo) -> bool:
    """Whether the root alone did as well on held-out rows as any larger tree."""
    return any(step.get("chosen") and step.get("leaves") == 1 and "cv_error" in step for step in info.pruning)


def default_positive(classes: Sequence[Label], counts: Mapping[Label, float]) -> Label | None:
    """The yes-like one of two classes, or else the rarer. None if there are not exactly two."""
    if len(classes) != 2:
        return None
    yes_like = [label for label in classes if _matches(_YES, label)]
    not_no_like = [label for label in classes if not is_no_like(label)]
    if len(yes_like) == 1:
        return yes_like[0]
    # A lone F is more often female than false.
    if len(not_no_like) == 1 and not any(str(label).casefold() in ("f", "n") for label in classes):
        return not_no_like[0]
    return min(reversed(classes), key=lambda label: counts.get(label, 0))


def is_no_like(label: Label) -> bool:
    return _matches(_NO, label)


def _matches(pattern: re.Pattern[str], label: Label) -> bool:
    return bool(pattern.fullmatch(str(label).strip().casefold()))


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


_ORIGIN_DEFAULTS = vars(Origin())


def origin_of(info: TreeInfo) -> Origin | None:
    """None for a tree that dtviz learnt from a table. Users edit saved trees, so a malformed fact is skipped."""
    if not info.model:
        return None
    return Origin(**{name: value for name, value in info.model.items() if _is_valid_fact(name, value)})


def with_origin(info: TreeInfo, origin: Origin) -> TreeInfo:
    stated = {name: value for name, value in vars(origin).items() if name == "kind" or value != _ORIGIN_DEFAULTS[name]}
    return replace(info, model=stated)


def _is_valid_fact(name: str, value: Any) -> bool:
    if name not in _ORIGIN_DEFAULTS:
        return False
    declared = Origin.__annotations__[name]
    if declared == float | None:
        return isinstance(value, int | float) and abs(value) < 1e308
    return isinstance(value, declared if _ORIGIN_DEFAULTS[name] is None else type(_ORIGIN_DEFAULTS[name]))

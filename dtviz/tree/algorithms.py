"""What ID3, C4.5 and CART can each do. Other code asks these traits, and never compares an algorithm's name."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Traits:
    """Describes an algorithm. `name` is for options, saved trees and keys of wording, and `title` for messages."""

    name: str
    title: str
    # The options that it has and another lacks.
    options: tuple[str, ...]
    # How it scores a split of classes, or None if the user chooses.
    criterion: str | None = None
    own_pruning: Literal["error", "cost-complexity"] | None = None
    predicts_numbers: bool = False
    # Categories form two groups and missing values go one way. Otherwise each category has a branch, and they blend.
    two_way: bool = False
    # The rows that two of a split's branches must each get.
    min_branch: int = 0
    # Only a feature whose gain reaches the average can win.
    needs_average_gain: bool = False
    # A number's gain is reduced for the cuts that were tried.
    penalises_cuts: bool = False
    # A threshold is a value of the table, not a midpoint.
    cuts_at_values: bool = False
    # A split that gains nothing is still made, so the tree grows until its leaves are pure.
    splits_without_gain: bool = False


ID3 = Traits("id3", "ID3", ("criterion", "min_gain", "empty_branches"), splits_without_gain=True)
C45 = Traits(
    "c45",
    "C4.5",
    ("min_gain", "empty_branches", "confidence"),
    criterion="gain-ratio",
    own_pruning="error",
    min_branch=2,
    needs_average_gain=True,
    penalises_cuts=True,
    cuts_at_values=True,
)
CART = Traits(
    "cart",
    "CART",
    ("max_leaves", "min_leaf", "alpha"),
    criterion="gini",
    own_pruning="cost-complexity",
    predicts_numbers=True,
    two_way=True,
)
ALGORITHMS = {each.name: each for each in (ID3, C45, CART)}


def traits_named(name: str | None) -> Traits | None:
    """The traits of a tree's `algorithm`. None for a tree that has none, such as one from a dict."""
    return ALGORITHMS.get(name or "")

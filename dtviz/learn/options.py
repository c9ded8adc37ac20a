"""The options of learning, for the API and the command line alike."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from numbers import Integral, Real
from typing import Any

from dtviz.errors import OptionError, quoted
from dtviz.options import given_options, normalise, option, option_text
from dtviz.tree.algorithms import ALGORITHMS, CART, ID3, Traits

HOLD_OUT_METHODS = ("pre", "post")


@dataclass(frozen=True)
class LearnOptions:
    """None stands for the algorithm's own default."""

    algorithm: str = option(
        "auto",
        "How the tree is grown. auto is ID3 where its tree is small, and otherwise pruned CART.",
        choices=("auto", *ALGORITHMS),
    )
    criterion: str | None = option(
        None, "How ID3 scores a split. Default: gain.", choices=("gain", "gain-ratio", "gini")
    )
    prefer: tuple[str, ...] = option((), "A column that wins ties.", "COLUMN")
    max_depth: int | None = option(None, "The most questions on the way to a leaf.", "N")
    min_samples: int | None = option(None, "The fewest rows that a node needs to be split.", "N")
    min_gain: float | None = option(None, "The least information gain that an ID3 or C4.5 split needs.", "BITS")
    empty_branches: bool = option(True, "Keep the ID3 or C4.5 branches that no training row takes.")
    confidence: float | None = option(None, "C4.5's pruning confidence; less prunes more. Default: 0.25.", "CF")
    max_leaves: int | None = option(None, "The most leaves of a CART tree. Default: 16, or more for many classes.", "N")
    min_leaf: int | None = option(None, "The fewest rows in a CART leaf. Default: 5, or 0.5% of a large table.", "N")
    alpha: float | None = option(
        None, "The cost of a CART leaf, as scikit-learn's ccp_alpha. Default: cross-validated.", "COST"
    )
    prune: bool | str | None = option(
        None,
        "Prune against held-out rows: pre or post. Turned off, it leaves C4.5 or CART unpruned.",
        "pre|post",
        annotation='bool | Literal["pre", "post"] | None',
    )
    validation: str | None = option(None, "The table of held-out rows to prune against.", "FILE", annotation="Any")
    holdout: float | None = option(None, "The share of the rows to hold out and prune against.", "FRACTION")
    seed: int | None = option(None, "Picks held-out rows, cross-validation's folds and exam variants. Default: 0.", "N")

    def __post_init__(self) -> None:
        normalise(self)
        self._check_values()
        self._check_algorithm()
        self._check_hold_out()

    @property
    def is_default(self) -> bool:
        """Whether no algorithm is named, so that the tree is made for a reader, and not by the textbook."""
        return self.algorithm not in ALGORITHMS

    @property
    def selected(self) -> Traits | None:
        """The algorithm that is named, or the first that has all the other options. None leaves it to the table."""
        if not self.is_default:
            return ALGORITHMS[self.algorithm]
        if self._own_options():
            return next((each for each in ALGORITHMS.values() if not self._foreign_to(each)), None)
        if self.prune is None:
            return None
        return ID3 if self.prune in HOLD_OUT_METHODS else CART

    @property
    def given_for_classes(self) -> list[str]:
        """The options given that mean nothing for a numeric target."""
        own = [name for name in self._own_options() if name not in CART.options]
        return own + ["prune"] * (self.prune in HOLD_OUT_METHODS)

    def _own_options(self) -> list[str]:
        return [name for name in given_options(self) if any(name in each.options for each in ALGORITHMS.values())]

    def _foreign_to(self, algorithm: Traits) -> list[str]:
        allowed = (*algorithm.options, "criterion") if self.criterion == algorithm.criterion else algorithm.options
        return [name for name in self._own_options() if name not in allowed]

    def _check_values(self) -> None:
        for name in ("max_depth", "min_samples", "seed"):
            self._check_number(name, Integral, lambda number: number >= 0, "a whole number, 0 or more")
        for name in ("max_leaves", "min_leaf"):
            self._check_number(name, Integral, lambda number: number >= 1, "a whole number, 1 or more")
        for name in ("min_gain", "alpha"):
            self._check_number(name, Real, lambda number: 0 <= number < inf, "a number, 0 or more")
        self._check_number("confidence", Real, lambda level: 0 < level <= 0.5, "above 0 and at most 0.5")
        self._check_number("holdout", Real, lambda share: 0 < share < 1, "a fraction between 0 and 1, such as 0.3")
        if not (self.prune is None or isinstance(self.prune, bool) or self.prune in HOLD_OUT_METHODS):
            raise OptionError(f"{option_text('prune')} must be pre or post, not {quoted(self.prune)}.")

    def _check_number(self, name: str, kind: type, in_range: Callable[[Any], bool], wanted: str) -> None:
        value = getattr(self, name)
        if value is not None and (isinstance(value, bool) or not isinstance(value, kind) or not in_range(value)):
            raise OptionError(f"{option_text(name)} must be {wanted}, not {quoted(value)}.")

    def _check_algorithm(self) -> None:
        algorithm, own = self.selected, self._own_options()
        if algorithm is None:
            if own:
                listed = " and ".join(map(self._as_given, own))
                raise OptionError(f"{listed} belong to different algorithms. Keep those of one.")
            return
        if foreign := self._foreign_to(algorithm):
            owner = next(each for each in ALGORITHMS.values() if foreign[0] in each.options)
            raise OptionError(
                f"{self._as_given(foreign[0])} does not apply to {algorithm.title}. "
                f"Leave it out, or use {option_text('algorithm', owner.name)}."
            )
        if self.min_samples is not None and self.min_samples < (least := 2 * algorithm.min_branch):
            raise OptionError(
                f"{algorithm.title} never splits fewer than {least} rows. Raise {option_text('min_samples')}."
            )
        if not algorithm.own_pruning and isinstance(self.prune, bool):
            raise OptionError(
                f"{algorithm.title} has no pruning of its own. Leave out {self._as_given('prune')}, "
                f"or use {option_text('prune', 'post')} or {option_text('algorithm', 'c45')}."
            )
        for name in ("confidence", "alpha", "max_leaves"):
            if name in own and self.prune not in (None, True):
                raise OptionError(
                    f"{option_text(name)} sets the algorithm's own pruning, which {self._as_given('prune')} turns off. "
                    "Leave out one of them."
                )

    def _check_hold_out(self) -> None:
        given = [name for name in ("validation", "holdout") if getattr(self, name) is not None]
        validation, holdout = option_text("validation"), option_text("holdout")
        if len(given) == 2:
            raise OptionError(f"Give {validation} or {holdout}, not both.")
        if given and self.prune not in HOLD_OUT_METHODS:
            methods = " or ".join(option_text("prune", method) for method in HOLD_OUT_METHODS)
            raise OptionError(f"{option_text(given[0])} gives rows to prune against. Add {methods}.")
        if not given and self.prune in HOLD_OUT_METHODS:
            advice = f"Name a table with {validation}, or add {option_text('holdout', 0.3)}."
            raise OptionError(f"{self._as_given('prune')} needs held-out rows. {advice}")

    def _as_given(self, name: str) -> str:
        return option_text(name, getattr(self, name))

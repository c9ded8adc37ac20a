"""The options of learning, for the API and the command line alike."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from numbers import Integral, Real
from typing import Any

from dtviz.errors import OptionError, quoted
from dtviz.options import given_options, normalise, option, option_text

HOLD_OUT_METHODS = ("pre", "post")
# C4.5 wants two rows in each of two branches.
C45_MIN_SAMPLES = 4
ALGORITHM_NAMES = {"id3": "ID3", "c45": "C4.5", "cart": "CART"}
# The options that not every algorithm has. Where no algorithm is named, the first that has them all is used.
OWN_OPTIONS = {
    "criterion": ("id3",),
    "min_gain": ("id3", "c45"),
    "empty_branches": ("id3", "c45"),
    "confidence": ("c45",),
    "max_leaves": ("cart",),
    "min_leaf": ("cart",),
    "alpha": ("cart",),
}
_FIXED_CRITERIA = {"c45": "gain-ratio", "cart": "gini"}


@dataclass(frozen=True)
class LearnOptions:
    """None stands for the algorithm's own default."""

    algorithm: str = option(
        "auto",
        "How the tree is grown. auto is ID3 where its tree is small, and otherwise pruned CART.",
        choices=("auto", *ALGORITHM_NAMES),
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
    def selected_algorithm(self) -> str | None:
        """The one that is named, or that the other options belong to. None leaves the choice to the table."""
        if self.algorithm != "auto":
            return self.algorithm
        if own := self._own_options():
            return next((name for name in ALGORITHM_NAMES if all(self._suits(each, name) for each in own)), None)
        if self.prune is None:
            return None
        return "id3" if self.prune in HOLD_OUT_METHODS else "cart"

    @property
    def given_for_classes(self) -> list[str]:
        """The options given that mean nothing for a numeric target."""
        own = [name for name in self._own_options() if "cart" not in OWN_OPTIONS[name]]
        return own + ["prune"] * (self.prune in HOLD_OUT_METHODS)

    def _own_options(self) -> list[str]:
        return [name for name in given_options(self) if name in OWN_OPTIONS]

    def _suits(self, name: str, algorithm: str) -> bool:
        return algorithm in OWN_OPTIONS[name] or (name == "criterion" and self.criterion == _FIXED_CRITERIA[algorithm])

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
        algorithm, own = self.selected_algorithm, self._own_options()
        if algorithm is None and own:
            listed = " and ".join(map(self._as_given, own))
            raise OptionError(f"{listed} belong to different algorithms. Keep those of one.")
        if foreign := [name for name in own if not self._suits(name, str(algorithm))]:
            owner = OWN_OPTIONS[foreign[0]][0]
            raise OptionError(
                f"{self._as_given(foreign[0])} does not apply to {ALGORITHM_NAMES[str(algorithm)]}. "
                f"Leave it out, or use {option_text('algorithm', owner)}."
            )
        if algorithm == "c45" and self.min_samples is not None and self.min_samples < C45_MIN_SAMPLES:
            raise OptionError(
                f"C4.5 never splits fewer than {C45_MIN_SAMPLES} rows. Raise {option_text('min_samples')}."
            )
        if algorithm == "id3" and isinstance(self.prune, bool):
            raise OptionError(
                f"ID3 has no pruning of its own. Leave out {self._as_given('prune')}, "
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

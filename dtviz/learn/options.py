"""The options of learning, for the API and the command line alike."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from numbers import Integral, Real
from typing import Any

from dtviz.errors import OptionError, quoted
from dtviz.options import flag, normalise, option

HOLD_OUT_METHODS = ("pre", "post")
# C4.5 wants two rows in each of two branches.
C45_MIN_SAMPLES = 4


@dataclass(frozen=True)
class LearnOptions:
    """None stands for the algorithm's own default. In Python, `validation` is anything that holds a table."""

    algorithm: str = option("id3", "How the tree is grown.", choices=("id3", "c45"))
    criterion: str | None = option(
        None, "How ID3 scores a split (default: gain).", choices=("gain", "gain-ratio", "gini")
    )
    prefer: tuple[str, ...] = option((), "A column that wins ties.", "COLUMN")
    max_depth: int | None = option(None, "The most questions on the way to a leaf.", "N")
    min_samples: int | None = option(None, "The fewest rows that a node needs to be split.", "N")
    min_gain: float | None = option(None, "The least information gain that a split needs.", "BITS")
    empty_branches: bool = option(True, "Keep the branches that no training row takes.")
    confidence: float | None = option(None, "C4.5's pruning confidence; less prunes more (default: 0.25).", "CF")
    prune: bool | str | None = option(None, "Prune against held-out rows: pre or post.", "pre|post")
    validation: str | None = option(None, "The table of held-out rows to prune against.", "FILE")
    holdout: float | None = option(None, "The share of the rows to hold out and prune against.", "FRACTION")
    seed: int | None = option(None, "Picks the rows that are held out, and a report's folds (default: 0).", "N")

    def __post_init__(self) -> None:
        normalise(self)
        self._check_values()
        self._check_algorithm()
        self._check_hold_out()

    @property
    def effective_criterion(self) -> str:
        return self.criterion or ("gain-ratio" if self.algorithm == "c45" else "gain")

    @property
    def pruning(self) -> str | None:
        """`pre`, `post`, `error` for C4.5's own pruning by estimated errors, or None."""
        if isinstance(self.prune, str):
            return self.prune
        return "error" if self.algorithm == "c45" and self.prune is not False else None

    def reject_idle_seed(self) -> None:
        """For callers that draw no folds of their own, and so have no other use for a seed."""
        if self.seed is not None and self.holdout is None:
            raise OptionError("--seed picks the rows for --holdout, and nothing else is random. Leave it out.")

    def _check_values(self) -> None:
        for name in ("max_depth", "min_samples", "seed"):
            self._check_number(name, Integral, lambda number: number >= 0, "a whole number, 0 or more")
        self._check_number("min_gain", Real, lambda bits: 0 <= bits < inf, "a number of bits, 0 or more")
        self._check_number("confidence", Real, lambda level: 0 < level <= 0.5, "above 0 and at most 0.5")
        self._check_number("holdout", Real, lambda share: 0 < share < 1, "a fraction between 0 and 1, such as 0.3")
        if not (self.prune is None or isinstance(self.prune, bool) or self.prune in HOLD_OUT_METHODS):
            raise OptionError(f"--prune must be pre or post, not {quoted(self.prune)}.")
        if self.empty_branches not in (True, False):
            raise OptionError(f"empty_branches must be True or False, not {quoted(self.empty_branches)}.")

    def _check_number(self, name: str, kind: type, in_range: Callable[[Any], bool], wanted: str) -> None:
        value = getattr(self, name)
        if value is not None and (isinstance(value, bool) or not isinstance(value, kind) or not in_range(value)):
            raise OptionError(f"{flag(name)} must be {wanted}, not {quoted(value)}.")

    def _check_algorithm(self) -> None:
        if self.algorithm == "c45":
            if self.effective_criterion != "gain-ratio":
                raise OptionError("C4.5 always uses the gain ratio. Leave out --criterion, or use --algorithm id3.")
            if self.min_samples is not None and self.min_samples < C45_MIN_SAMPLES:
                raise OptionError(f"C4.5 never splits fewer than {C45_MIN_SAMPLES} rows. Raise --min-samples.")
        elif self.prune is True:
            raise OptionError("ID3 has no pruning of its own. Use --prune pre, --prune post or --algorithm c45.")
        elif self.prune is False:
            raise OptionError("ID3 prunes only when asked. Leave out --no-prune, or add --algorithm c45.")
        if self.confidence is not None and self.pruning != "error":
            raise OptionError("--confidence sets C4.5's own pruning. Use it with --algorithm c45 and no other pruning.")

    def _check_hold_out(self) -> None:
        given = [name for name in ("validation", "holdout") if getattr(self, name) is not None]
        if len(given) == 2:
            raise OptionError("Give --validation or --holdout, not both.")
        if given and self.prune not in HOLD_OUT_METHODS:
            raise OptionError(f"{flag(given[0])} gives rows to prune against. Add --prune pre or --prune post.")
        if not given and self.prune in HOLD_OUT_METHODS:
            raise OptionError(f"--prune {self.prune} needs held-out rows. Add --validation FILE or --holdout 0.3.")

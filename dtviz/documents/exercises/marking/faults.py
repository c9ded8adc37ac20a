"""What is wrong with a node, in words and true figures."""

from collections.abc import Sequence
from typing import Any, NoReturn

from dtviz.diagram.content.formatting import fixed, printable, weight_text
from dtviz.diagram.content.wording import Wording
from dtviz.documents.exercises.by_hand import Subset
from dtviz.errors import quoted
from dtviz.learn.training import Training
from dtviz.learn.working.scoring import Candidate, Path
from dtviz.options import option_text
from dtviz.table.model import Categorical, Numeric
from dtviz.table.values import Label
from dtviz.tree.rules import Condition
from dtviz.tree.splits import BranchTest

_MOST_NAMES = 8
_DIGITS = 3
# The hint that stands in for each fault that would give the answer away.
_HINTS = {
    "split": ("beaten", "cut_by_gain", "below_average", "below_average_cut", "penalty", "small_branches", "undivided"),
    "stop": ("early", "unpruned", "no_split", "min_gain", "pure", "max_depth", "min_samples", "empty_split"),
    "leaf": ("class", "empty_class", "mean"),
}


class Fault(Exception):
    """Its text finishes a sentence that begins by naming the node. `key` is that of its wording."""

    def __init__(self, key: str, text: str) -> None:
        super().__init__(text)
        self.key = key

    @property
    def is_unfinished(self) -> bool:
        return self.key in ("open", "no_branch")

    def throw(self) -> NoReturn:
        raise self


class Faults:
    def __init__(self, training: Training, wording: Wording, hints: bool = False) -> None:
        self._training, self._table, self._wording, self._hints = training, training.table, wording, hints

    def sentence(self, path: Path, fault: Fault) -> str:
        """The verdict on one node."""
        asked: dict[str, Condition] = {}
        for feature, test in path:
            asked[feature] = asked.get(feature, Condition(feature)).narrowed(test)
        text = self._say("under" if path else "at_root", conditions=self._wording.rule([*asked.values()]), fault=fault)
        return self._say("unfinished" if fault.is_unfinished else "wrong", fault=text)

    def fault(self, key: str, **values: Any) -> Fault:
        """Words a fault. Of the values, `feature` is a column, and `name` and `value` are as the answer has them."""
        if "feature" in values:
            values["feature"] = self._wording.name(values["feature"].name)
        values |= {each: self._written(values[each]) for each in ("name", "value") if each in values}
        algorithm = self._wording.words(f"algorithm.{self._training.algorithm.name}")
        hint = next((name for name, keys in _HINTS.items() if self._hints and key.partition(".")[0] in keys), None)
        return Fault(key, self._say(f"hint.{hint}" if hint else key, algorithm=algorithm, **values))

    def unknown(self, kind: str, written: Label) -> Fault:
        """The fault of a name that the table lacks. `kind` is feature or class."""
        wording, table = self._wording, self._table
        names = map(wording.name, table.columns) if kind == "feature" else map(wording.outcome, table.classes.values)
        return self.fault(f"unknown_{kind}", name=written, known=wording.some(list(names), _MOST_NAMES))

    def no_branch(self, column: Categorical, code: int, strays: Sequence[Label]) -> Fault:
        condition = self._wording.condition(Condition(column.name).narrowed(BranchTest("=", column.values[code])))
        if strays:
            return self.fault("stray_branch", condition=condition, feature=column, value=strays[0])
        return self.fault("no_branch", condition=condition)

    def not_cut(self, column: Numeric) -> Fault:
        return self.fault("not_cut", feature=column, option=option_text("categorical", column.name))

    def wrong_class(self, key: str, subset: Subset, written: Label) -> Fault:
        right = [self._wording.outcome(self._table.classes.values[each]) for each in subset.majorities]
        return self.fault(key, counts=self._counts(subset), right=self._wording.join(right, "or"), name=written)

    def wrong_mean(self, subset: Subset, written: Label) -> Fault:
        return self.fault("mean", mean=f"{subset.mean:.6g}", name=written)

    def splits_needlessly(self, reason: str, subset: Subset) -> Fault:
        stopping = self._training.algorithm.growth.stopping
        limits = {"depth": stopping.max_depth, "least": weight_text(stopping.min_samples)}
        return self.fault(reason, counts=self._counts(subset), **limits)

    def stops_early(self, subset: Subset) -> Fault:
        assert subset.winner is not None, "a node that no feature can split may stop"
        key = self._training.algorithm.pruning or ("zero" if subset.gains_nothing(subset.winner) else "plain")
        best = self._scored(subset.winner, _DIGITS)
        return self.fault(f"early.{key}", counts=self._counts(subset), best=best, split=self._split(subset.winner))

    def gains_too_little(self, subset: Subset, split: Candidate) -> Fault:
        least = self._training.algorithm.growth.stopping.min_gain
        gain = fixed(split.gain, _digits_to_tell(split.gain, least))
        return self.fault("min_gain", split=self._split(split), gain=gain, least=f"{least:g}")

    def not_pruned(self, method: str, as_split: float, as_leaf: float) -> Fault:
        return self.fault(f"unpruned.{method}", split=weight_text(as_split), leaf=weight_text(as_leaf))

    def wrong_split(self, subset: Subset, split: Candidate) -> Fault:
        if (best := subset.winner) is None:
            return self.fault("no_split", counts=self._counts(subset))
        own = subset.candidate(split.feature) if split.valid else None
        if own and own.decrease - split.decrease > subset.tolerance and split.merit >= best.merit - subset.tolerance:
            # The cut has the better gain ratio, but gain is what picks a cut.
            digits = _digits_to_tell(split.gain, own.gain)
            gains = [
                self._say("score.gain", split=self._split(each), score=fixed(each.gain, digits))
                for each in (split, own)
            ]
            return self.fault("cut_by_gain", chosen=gains[0], best=gains[1])
        digits = _digits_to_tell(split.score, best.score)
        scores = {"chosen": self._scored(split, digits), "best": self._scored(best, digits)}
        if split.mdl_correction and split.decrease <= 0:
            figures = {"gain": fixed(split.gain, _DIGITS), "penalty": fixed(split.mdl_correction, _DIGITS)}
            return self.fault("penalty", split=self._split(split), best=scores["best"], **figures)
        if split.merit < best.merit - subset.tolerance:
            return self.fault("beaten", **scores)
        if own and split.reaches_average is False and (average := subset.average_gain) is not None:
            digits = _digits_to_tell(split.decrease, average)
            figures = {"gain": fixed(split.decrease, digits), "average": fixed(average, digits)}
            key = "below_average_cut" if split.mdl_correction else "below_average"
            return self.fault(key, split=self._split(split), best=scores["best"], **figures)
        divides = sum(len(each.rows) > 0 for each in split.branches) > 1
        return self.fault("small_branches" if divides else "undivided", split=self._split(split), best=scores["best"])

    def _scored(self, split: Candidate, digits: int) -> str:
        key = "penalised" if split.mdl_correction else self._training.algorithm.criterion
        return self._say(f"score.{key}", split=self._split(split), score=fixed(split.score, digits))

    def _split(self, split: Candidate) -> str:
        """A feature's name, with its cut or its group where the feature alone does not say how it splits."""
        if split.tests[0].op == "=":
            return self._wording.name(split.feature)
        test = next(each for each in split.tests if each.is_upper_bound or each.op == "in")
        return self._wording.condition(Condition(split.feature).narrowed(test), bracket=True)

    def _counts(self, subset: Subset) -> str:
        if self._table.is_regression:
            return self._say("rows", count=weight_text(subset.samples))
        counts = zip(self._table.classes.values, subset.counts, strict=True)
        parts = [
            self._say("count", count=weight_text(n), label=self._wording.outcome(label)) for label, n in counts if n
        ]
        text = self._wording.some(parts, _MOST_NAMES)
        return text if self._table.weights is None else self._say("weighted", counts=text)

    def _written(self, written: Label) -> str:
        return self._say("written", text=printable(quoted(written)[1:-1]))

    def _say(self, key: str, /, **values: Any) -> str:
        return self._wording.words(f"marking.{key}", **values)


def _digits_to_tell(first: float, second: float) -> int:
    """Enough decimals that two different figures do not read alike."""
    return next((digits for digits in range(_DIGITS, 10) if fixed(first, digits) != fixed(second, digits)), _DIGITS)

"""Each measure with a node's numbers put in. Every line is true as printed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import log2

from dtviz.diagram.content.formatting import fixed, percent_text
from dtviz.documents.math.arithmetic import true_as_printed
from dtviz.documents.math.notation import GINI, SQUARED_ERROR, Notation
from dtviz.documents.math.terms import LOG2, Formula, Maths, as_text, atom, bracketed, formula, fraction, maths, number
from dtviz.learn.working.scoring import Candidate

_MOST_TERMS = 5


@dataclass(frozen=True)
class Formulas:
    """`criterion` is gain, gain-ratio, gini or squared-error. A figure has `digits` decimals, or more if need be."""

    notation: Notation
    criterion: str
    digits: int

    @property
    def measure(self) -> Maths:
        """The name of the impurity that the criterion lowers."""
        return {"gini": GINI, "squared-error": SQUARED_ERROR}.get(self.criterion, self.notation.entropy)

    def figure(self, value: float) -> str:
        """An impurity or a score, as text and tables show it."""
        return figure_text(value, self.digits)

    def short_figure(self, value: float) -> str:
        """The same, without decimals if it is exactly whole."""
        return _shortest(value, self.digits)

    def stated(self, impurity: float) -> str:
        """Such as `Ent = 0.764`."""
        return as_text(maths(self.measure, "=", _figure(impurity, self.digits)))

    def share(self, part: float, whole: float) -> str:
        """As a fraction where that is short and exact, and otherwise in percent."""
        is_plain = whole < 1000 and all(abs(each - round(each)) < 1e-9 for each in (part, whole))
        return f"{part:.0f}/{whole:.0f}" if is_plain else percent_text(part / whole)

    def impurity_worked(self, counts: Sequence[float], impurity: float, head: Maths = ()) -> Formula:
        """The entropy or Gini impurity of some class weights. `head` replaces the Ent(D) or Gini(D) in front."""
        head, present = head or self.notation.of_rows(self.measure), [count for count in counts if count]
        if len(present) < 2:
            return formula(maths(head, "=", atom("result", "0")))
        terms = _gini_terms if self.criterion == "gini" else _entropy_terms
        return self._line(lambda d: formula(maths(head, "="), *terms(present, d), _result(impurity, d)))

    def score_worked(self, candidate: Candidate, name: str) -> list[Formula]:
        """From the branches' impurities to the candidate's score. `name` stands for the candidate."""
        if self.criterion.startswith("gain"):
            return self._gain(candidate, name)
        lines = self._gini_index if self.criterion == "gini" else self._split_error
        return true_as_printed(lambda decimals: lines(candidate, name, decimals), self.digits)

    def information_worked(self, candidate: Candidate, name: str) -> Formula:
        """The gain ratio's denominator. Rows with a missing value count as one more branch."""
        sizes = [branch.samples for branch in candidate.branches if branch.samples]
        sizes += [candidate.node.samples - sum(sizes)] if candidate.has_missing else []
        head = maths(self.notation.information(name), "=")
        return self._line(lambda d: formula(head, *_entropy_terms(sizes, d), _result(candidate.split_information, d)))

    def ratio_worked(self, candidate: Candidate, name: str) -> Formula:
        def line(decimals: int) -> Formula:
            gain = _figure(candidate.gain, decimals)
            if candidate.mdl_correction:
                gain = maths(gain, "−", _figure(candidate.mdl_correction, decimals))
            quotient = fraction(gain, _figure(candidate.split_information, decimals))
            head = maths(self.notation.of_feature(self.notation.gain_ratio, name), "=")
            return formula(head, maths(quotient, _result(candidate.gain_ratio, decimals)))

        return self._line(line)

    def penalty_worked(self, candidate: Candidate) -> Formula:
        """What C4.5 takes off a number's gain: log₂ of the cuts that it tried, over the rows."""
        assert candidate.curve is not None, "only a number has a penalty"
        cuts, penalty = len(candidate.curve.cuts), candidate.mdl_correction
        # Weights count in proportion, as if they averaged one row each.
        bits, rows = maths(LOG2, number(str(cuts))), log2(cuts) / penalty if penalty else candidate.node.samples
        return self._line(lambda d: formula(maths(fraction(bits, _weight(rows, d)), _result(penalty, d))))

    def midpoint_worked(self, lower: str, upper: str, cut: str) -> Formula:
        """Of numbers as the table shows them."""
        half = fraction(maths(number(lower), "+", _bracket_negative(upper)), number("2"))
        return self._line(lambda _: formula(maths(atom("variable", "t"), "=", half), maths("=", atom("result", cut))))

    def share_worked(self, letter: str, part: float, whole: float) -> Formula:
        head = atom("variable", letter)
        return self._line(lambda d: formula(maths(head, "=", _ratio(part, whole, d), "=", _figure(part / whole, d))))

    def alpha_worked(self, error: float, leaves: int, added_error: float, saved_leaves: int) -> Formula:
        """The cost of a leaf at which a split is worth cutting, from the tree's `error` and `leaves` before the cut."""
        saved = maths(number(str(leaves)), "−", number(str(leaves - saved_leaves)))

        def line(decimals: int) -> Formula:
            added = maths(_figure(error + added_error, decimals), "−", _figure(error, decimals))
            result = _result(added_error / saved_leaves, decimals)
            return formula(maths(atom("variable", "α"), "=", fraction(added, saved), result))

        return self._line(line)

    def _line(self, line: Callable[[int], Formula]) -> Formula:
        return true_as_printed(lambda decimals: [line(decimals)], self.digits)[0]

    def _gain(self, candidate: Candidate, name: str) -> list[Formula]:
        """The subtraction settles the decimals of the conditional entropy, which the line above must arrive at."""
        notation, branches = self.notation, [(each.samples, each.entropy) for each in candidate.branches]
        remainders: dict[Maths, Maths] = {}

        def gain(decimals: int) -> Formula:
            remainder = _figure(candidate.remainder, decimals)
            drop = maths(_figure(candidate.known.entropy, decimals), "−", remainder)
            if candidate.has_missing:
                drop = maths(_ratio(candidate.known.samples, candidate.node.samples, decimals), "×", bracketed(drop))
            remainders[drop] = remainder
            return formula(
                maths(notation.of_feature(notation.gain, name), "="), drop, _result(candidate.gain, decimals)
            )

        subtraction = self._line(gain)
        head = maths(notation.conditional_entropy(name, known=candidate.has_missing), "=")
        result = maths("=", remainders[subtraction.pieces[1]])
        return [self._line(lambda d: formula(head, *_weighted_terms(branches, d), result)), subtraction]

    def _gini_index(self, candidate: Candidate, name: str, decimals: int) -> list[Formula]:
        head = maths(self.notation.of_feature(self.notation.gini_index, name), "=")
        result = _result(candidate.gini_index, decimals)
        if not candidate.has_missing:
            terms = _weighted_terms([(each.samples, each.gini) for each in candidate.branches], decimals)
            return [formula(head, *terms, result)]
        known = candidate.known.samples
        after = sum(each.samples * each.gini for each in candidate.branches) / known
        drop = bracketed(_figure(candidate.known.gini, decimals), "−", _figure(after, decimals))
        share = _ratio(known, candidate.node.samples, decimals)
        return [formula(head, maths(_figure(candidate.node.gini, decimals), "−", share, "×", drop), result)]

    def _split_error(self, candidate: Candidate, name: str, decimals: int) -> list[Formula]:
        left, right = (_figure(branch.squared_error, decimals) for branch in candidate.branches)
        head = maths(self.notation.of_feature(SQUARED_ERROR, name), "=")
        return [formula(head, maths(left, "+", right), _result(candidate.squared_error, decimals))]


def figure_text(value: float, decimals: int) -> str:
    whole, point, rest = fixed(value, decimals).partition(".")
    return (f"{int(whole):,}" if abs(value) >= 1000 else whole).replace("-", "−") + point + rest


def _shortest(value: float, decimals: int) -> str:
    """A figure that is exactly whole, such as an entropy of 0 or 1, needs no decimals."""
    return figure_text(value, 0 if abs(value - round(value)) < 1e-12 else decimals)


def _figure(value: float, decimals: int) -> Maths:
    return number(_shortest(value, decimals))


def _result(value: float, decimals: int) -> Maths:
    return maths("=", atom("result", _shortest(value, decimals)))


def _weight(weight: float, decimals: int) -> Maths:
    """A count of rows, or a weight with the calculation's own decimals."""
    text = figure_text(weight, max(decimals, 2)).rstrip("0").rstrip(".")
    return number(text if text != "0" else f"{weight:.12f}".rstrip("0"))


def _ratio(part: float, whole: float, decimals: int) -> Maths:
    return fraction(_weight(part, decimals), _weight(whole, decimals))


def _bracket_negative(text: str) -> Maths:
    return bracketed(number(text)) if text[0] in "-−" else number(text)


def _entropy_terms(counts: Sequence[float], decimals: int) -> list[Maths]:
    shares = [_ratio(count, sum(counts), decimals) for count in counts]
    return [maths("−", term) for term in _shortened([maths(share, LOG2, share) for share in shares])]


def _gini_terms(counts: Sequence[float], decimals: int) -> list[Maths]:
    """Σ p(1 − p), which for two classes is 2 p q."""
    total = sum(counts)
    if len(counts) == 2:
        return [maths(number("2"), *(maths("×", _ratio(count, total, decimals)) for count in counts))]
    return _added([maths(_ratio(n, total, decimals), "×", _ratio(total - n, total, decimals)) for n in counts])


def _weighted_terms(branches: Sequence[tuple[float, float]], decimals: int) -> list[Maths]:
    """Each branch is its weight and its impurity."""
    total = sum(size for size, _ in branches)
    return _added(
        [maths(_ratio(size, total, decimals), "×", _figure(each, decimals)) for size, each in branches if size]
    )


def _added(terms: list[Maths]) -> list[Maths]:
    first, *others = _shortened(terms)
    return [first, *(maths("+", term) for term in others)]


def _shortened(terms: list[Maths]) -> list[Maths]:
    return terms if len(terms) <= _MOST_TERMS else [*terms[:2], maths("⋯"), terms[-1]]

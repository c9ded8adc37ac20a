"""The lesson's formulas: each definition, and the same with a node's numbers put in."""

from collections.abc import Sequence

from dtviz.diagram.content.formatting import weight_text
from dtviz.diagram.content.phrases import Phrases
from dtviz.documents.slides.maths import Maths, atom, bracketed, fraction, indexed, maths, number, summed
from dtviz.documents.slides.parts import Formula
from dtviz.learn.working.model import Candidate, NodeWorking

_MOST_TERMS = 5
_ONE, _LOG = number("1"), indexed(atom("name", "log"), number("2"))
_CLASS, _VALUE, _RHO = (atom("variable", letter) for letter in "kvρ")
_SHARE = indexed(atom("variable", "p"), _CLASS)


class Formulas:
    """`notation` is H, as in H(S) and Gain(S, A), or Ent, as in Ent(D) and Gain(D, a)."""

    def __init__(self, notation: str, phrases: Phrases, gini: bool) -> None:
        self._phrases, self._gini = phrases, gini
        self.set_name, feature = ("S", "A") if notation == "H" else ("D", "a")
        self._set, self._feature = atom("variable", self.set_name), atom("variable", feature)
        self._entropy = atom("variable" if notation == "H" else "name", notation)
        self._impurity = atom("name", "Gini") if gini else self._entropy
        self._split_information = atom("name", "SplitInfo" if notation == "H" else "IV")
        self._subset = indexed(self._set, _VALUE)
        self._weight = fraction(bracketed(self._subset, kind="||"), bracketed(self._set, kind="||"))

    def entropy_defined(self) -> Formula:
        return _formula(maths(self._entropy, bracketed(self._set), "=", "−", summed(_CLASS), _SHARE, _LOG, _SHARE))

    def gain_defined(self) -> Formula:
        remainder = maths(summed(_VALUE), self._weight, self._entropy, bracketed(self._subset))
        return _formula(self._of("Gain"), maths("=", self._entropy, bracketed(self._set), "−", remainder))

    def ratio_defined(self) -> list[Formula]:
        information = maths(self._split_information, bracketed(self._feature))
        return [
            _formula(maths(self._of("GainRatio"), "=", fraction(self._of("Gain"), information))),
            _formula(maths(information, "=", "−", summed(_VALUE), self._weight, _LOG, self._weight)),
        ]

    def gini_defined(self) -> list[Formula]:
        terms = maths(summed(_CLASS), _SHARE, bracketed(_ONE, "−", _SHARE))
        weighted = maths(summed(_VALUE), self._weight, self._impurity, bracketed(self._subset))
        return [
            _formula(maths(self._impurity, bracketed(self._set), "=", terms)),
            _formula(maths(self._of("GiniIndex"), "=", weighted)),
        ]

    def gaps_defined(self) -> Formula:
        known = indexed(self._set, atom("words", self._phrases.words("slides.known")))
        gain = maths(atom("name", "Gain"), bracketed(known, ",", self._feature))
        return _formula(maths(self._of("Gain"), "=", _RHO, "×", gain))

    def entropy_worked(self, counts: Sequence[float], entropy: float) -> Formula:
        head = maths(self._entropy, bracketed(self._set), "=")
        return _formula(head, *self._entropy_terms(counts), self._result(entropy))

    def impurity(self, counts: Sequence[float], entropy: float, gini: float, worked: bool) -> Maths:
        """Of one branch. The working is left out where it is trivial or long."""
        present = [count for count in counts if count]
        if len(present) < 2:
            return maths(self._impurity, "=", number("0"))
        value = maths("=", self._figure(gini if self._gini else entropy))
        if not worked or len(present) > 2:
            return maths(self._impurity, value)
        if self._gini:
            return maths(
                self._impurity, "=", number("2"), *(maths("×", _ratio(n, sum(present))) for n in present), value
            )
        return maths(self._impurity, "=", *self._entropy_terms(present), value)

    def score_worked(self, study: NodeWorking, candidate: Candidate, name: str) -> list[Formula]:
        """The branches' weighted sum, and from it the gain or the Gini index."""
        branches = [branch for branch in candidate.branches if branch.samples]
        known = sum(branch.samples for branch in branches)
        terms = [
            maths(_ratio(each.samples, known), "×", self._figure(each.gini if self._gini else each.entropy))
            for each in branches
        ]
        terms = [terms[0], *(maths("+", term) for term in _shortened(terms)[1:])]
        feature, share = atom("words", name), _ratio(known, study.samples)
        if self._gini:
            head = maths(self._of("GiniIndex", feature), "=")
            if not len(candidate.missing_rows):
                return [_formula(head, *terms, self._result(candidate.gini_index))]
            fall = self._figure((study.gini - candidate.gini_index) / candidate.known_share)
            return [
                _formula(
                    head, maths(self._figure(study.gini), "−", share, "×", fall), self._result(candidate.gini_index)
                )
            ]
        given = maths(self._entropy, bracketed(self._set, "|", feature), "=")
        fall = maths(self._figure(candidate.known_entropy), "−", self._figure(candidate.remainder))
        if len(candidate.missing_rows):
            fall = maths(share, "×", bracketed(fall))
        return [
            _formula(given, *terms, maths("=", self._figure(candidate.remainder))),
            _formula(maths(self._of("Gain", feature), "="), maths(fall, self._result(candidate.gain))),
        ]

    def ratio_worked(self, candidate: Candidate) -> Formula:
        gain = self._figure(candidate.gain)
        if candidate.mdl_correction:
            gain = maths(gain, "−", self._figure(candidate.mdl_correction))
        quotient = fraction(gain, self._figure(candidate.split_information))
        return _formula(maths(atom("name", "GainRatio"), "=", quotient, self._result(candidate.gain_ratio)))

    def midpoint(self, lower: str, upper: str, cut: str) -> Formula:
        half = fraction(maths(number(lower), "+", number(upper)), number("2"))
        return _formula(maths(atom("variable", "t"), "=", half), maths("=", atom("result", cut)))

    def weight(self, samples: float, known: float) -> Maths:
        return maths(atom("variable", "w"), "=", _ratio(samples, known), "=", self._figure(samples / known))

    def _of(self, name: str, feature: Maths = ()) -> Maths:
        return maths(atom("name", name), bracketed(self._set, ",", feature or self._feature))

    def _entropy_terms(self, counts: Sequence[float]) -> list[Maths]:
        shares = [_ratio(count, sum(counts)) for count in counts if count]
        return [maths("−", term) for term in _shortened([maths(share, _LOG, share) for share in shares])]

    def _figure(self, value: float) -> Maths:
        return number(self._phrases.figure(value) if abs(value) > 1e-12 else "0")

    def _result(self, value: float) -> Maths:
        return maths("=", atom("result", self._phrases.figure(value)))


def _formula(*pieces: Maths) -> Formula:
    return Formula(pieces)


def _ratio(part: float, whole: float) -> Maths:
    return fraction(number(weight_text(part)), number(weight_text(whole)))


def _shortened(terms: list[Maths]) -> list[Maths]:
    return terms if len(terms) <= _MOST_TERMS else [*terms[:2], maths("⋯"), terms[-1]]

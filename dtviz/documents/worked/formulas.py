"""Each measure with a node's numbers put in.

Every line is true as printed: a reader who works from the digits shown gets the result shown.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from math import exp, log, log2, sqrt
from statistics import NormalDist

from dtviz.diagram.content.formatting import fixed, percent_text
from dtviz.documents.math import (
    EXP,
    LN,
    LOG2,
    Formula,
    Maths,
    Term,
    as_text,
    atom,
    bracketed,
    formula,
    fraction,
    maths,
    number,
    power,
    variable,
)
from dtviz.documents.worked.notation import GINI, SQUARED_ERROR, Notation, limit_of, limit_spread, upper_limit
from dtviz.learn.working.scoring import Candidate, RowSet

_MOST_TERMS = 5
_FUNCTIONS: dict[Maths, Callable[[Fraction], float]] = {LOG2: log2, LN: log, EXP: exp}
_EQUALS, _ABOUT = Term("sign", "="), Term("sign", "≈")


@dataclass(frozen=True)
class Formulas:
    """Writes the figures and sums of one criterion: gain, gain-ratio, gini or squared-error.

    A figure has `digits` decimals. A sum may carry `extra_digits` more, to keep its = true. Otherwise it has ≈.
    """

    notation: Notation
    criterion: str
    digits: int
    extra_digits: int = 2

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

    def telling_apart(self, figures: Sequence[float]) -> "Formulas":
        """With as many more decimals as keep different figures from printing alike."""
        distinct = len({f"{each:.9g}" for each in figures})
        enough = (d for d in range(self.digits, 12) if len({fixed(each, d) for each in figures}) >= distinct)
        return replace(self, digits=next(enough, self.digits))

    def stated(self, impurity: float) -> str:
        """Such as `Ent = 0.764`."""
        return as_text(maths(self.measure, "=", figure_term(impurity, self.digits)))

    def share(self, part: float, whole: float) -> str:
        """As a fraction where that is short and exact, and otherwise in percent."""
        is_plain = whole < 1000 and all(abs(each - round(each)) < 1e-9 for each in (part, whole))
        return f"{part:.0f}/{whole:.0f}" if is_plain else percent_text(part / whole)

    def measure_of(self, name: Maths = ()) -> Maths:
        """Such as Ent(sunny) or, with no name, Ent(D)."""
        return maths(self.measure, bracketed(name or variable(self.notation.rows)))

    def impurity_worked(self, rows: RowSet, name: Maths = ()) -> Formula:
        """The entropy or Gini impurity of some rows, which may have a `name`."""
        head, present = self.measure_of(name), [count for count in rows.counts if count]
        if len(present) < 2:
            return formula(maths(head, "=", atom("result", "0")))
        terms = _gini_terms if self.criterion == "gini" else _entropy_terms
        return self.worked(head, partial(terms, present), rows.impurity(self.criterion))

    def score_worked(self, candidate: Candidate, name: str) -> list[Formula]:
        """From the branches' impurities to the candidate's score. `name` stands for the candidate."""
        if self.criterion.startswith("gain"):
            return self._gain(candidate, name)
        if self.criterion == "gini":
            head = self.notation.of_feature(self.notation.gini_index, name)
            return [self.worked(head, partial(_gini_index_terms, candidate), candidate.gini_index)]
        head = self.notation.of_feature(SQUARED_ERROR, name)
        errors = [each.squared_error for each in candidate.branches]
        return [self.worked(head, partial(sum_terms, errors), candidate.squared_error)]

    def ratio_worked(self, candidate: Candidate, name: str) -> list[Formula]:
        """The gain ratio's denominator, and then the ratio. Rows with a missing value count as one more branch."""
        sizes = [branch.samples for branch in candidate.branches if branch.samples]
        sizes += [candidate.node.samples - sum(sizes)] if candidate.has_missing else []

        def quotient(decimals: int) -> list[Maths]:
            gain = figure_term(candidate.gain, decimals)
            if candidate.mdl_correction:
                gain = maths(gain, "−", figure_term(candidate.mdl_correction, decimals))
            return [fraction(gain, figure_term(candidate.split_information, decimals))]

        return [
            self.worked(self.notation.information(name), partial(_entropy_terms, sizes), candidate.split_information),
            self.worked(self.notation.of_feature(self.notation.gain_ratio, name), quotient, candidate.gain_ratio),
        ]

    def penalty_worked(self, candidate: Candidate) -> Formula:
        """What C4.5 takes off a number's gain: log₂ of the cuts that it tried, over the rows."""
        assert candidate.curve is not None, "only a number has a penalty"
        cuts, penalty = len(candidate.curve.cuts), candidate.mdl_correction
        # Weights count in proportion, as if they averaged one row each.
        bits, rows = maths(LOG2, number(str(cuts))), log2(cuts) / penalty if penalty else candidate.node.samples
        return self.line(lambda d: formula(maths(fraction(bits, _weight(rows, d)), result_term(penalty, d))))

    def midpoint_worked(self, lower: str, upper: str, cut: str) -> Formula:
        """Of numbers as the table shows them."""
        half = fraction(maths(number(lower), "+", signed_term(upper)), number("2"))
        return self.line(lambda _: formula(maths(variable("t"), "=", half), maths("=", atom("result", cut))))

    def share_worked(self, letter: str, part: float, whole: float) -> Formula:
        return self.worked(variable(letter), lambda d: [_ratio_term(part, whole, d)], part / whole)

    def alpha_worked(self, error: float, leaves: int, added_error: float, saved_leaves: int) -> Formula:
        """The cost of a leaf at which a split is worth cutting, from the tree's `error` and `leaves` before the cut."""
        saved = maths(number(str(leaves)), "−", number(str(leaves - saved_leaves)))

        def quotient(d: int) -> list[Maths]:
            return [fraction(maths(figure_term(error + added_error, d), "−", figure_term(error, d)), saved)]

        return self.worked(variable("α"), quotient, added_error / saved_leaves)

    def limit_worked(self, errors: float, rows: float, limit: float, confidence: float) -> list[Formula]:
        """C4.5's upper limit of a leaf's error rate. `errors` is 0, or else at least 1."""
        size, digits, z = _weight(rows, self.digits), self.digits, -NormalDist().inv_cdf(confidence)
        head = limit_of(_weight(errors, digits) if errors else number("0"), size)
        if not errors:
            root = power(number(f"{confidence:g}"), number(f"1/{rows:.0f}"))
            return [self.worked(head, lambda _: [maths(number("1"), "−", root)], limit)]
        raised, spread = errors + 0.5, sqrt((errors + 0.5) * (rows - errors - 0.5) / rows + z * z / 4)
        terms = _weight(raised, digits), size, figure_term(z, digits)
        return [
            self.worked(variable("s"), lambda _: [limit_spread(*terms)], spread),
            self.worked(head, lambda d: [upper_limit(*terms, figure_term(spread, d))], limit),
        ]

    def estimate_worked(self, name: str, leaves: Sequence[tuple[float, float]]) -> Formula:
        """C4.5's estimate of the errors of some leaves, each given as its rows and the upper limit of its rate."""

        def line(decimals: int) -> Formula:
            terms = [maths(_weight(rows, decimals), "×", figure_term(limit, decimals)) for rows, limit in leaves]
            total = result_term(sum(rows * limit for rows, limit in leaves), 2)
            return formula(maths(atom("words", name), "="), *added_terms(terms), total)

        return self.line(line)

    def worked(self, head: Maths, terms: Callable[[int], list[Maths]], result: float) -> Formula:
        """head = terms = result. The terms are written with the decimals that they are given."""
        return self.line(lambda d: formula(maths(head, "="), *terms(d), result_term(float(result), d)))

    def line(self, line: Callable[[int], Formula]) -> Formula:
        """A line that can be written with any number of decimals, made true as printed."""
        return self.lines(lambda decimals: [line(decimals)])[0]

    def lines(self, calculation: Callable[[int], list[Formula]]) -> list[Formula]:
        """A calculation's lines with the fewest decimals, from `digits` up, at which every = holds.

        A result has as many decimals as the numbers before it or, failing that, `digits`. If nothing helps, a false =
        becomes ≈.
        """
        plain = calculation(self.digits)
        for decimals in range(self.digits, self.digits + self.extra_digits + 1):
            longer = calculation(decimals)
            for lines in (longer, _with_results_of(plain, longer)):
                holds = not any(_false_signs(line.whole) for line in lines)
                if holds and _results(lines, self.digits) == _results(plain, self.digits):
                    return lines
        return [_with_about(line) for line in plain]

    def _gain(self, candidate: Candidate, name: str) -> list[Formula]:
        """The subtraction settles the decimals of the conditional entropy, which the line above must arrive at."""
        notation, branches = self.notation, [(each.samples, each.entropy) for each in candidate.branches]
        remainders: dict[Maths, Maths] = {}

        def gain(decimals: int) -> Formula:
            remainder = figure_term(candidate.remainder, decimals)
            drop = maths(figure_term(candidate.known.entropy, decimals), "−", remainder)
            if candidate.has_missing:
                share = _ratio_term(candidate.known.samples, candidate.node.samples, decimals)
                drop = maths(share, "×", bracketed(drop))
            remainders[drop] = remainder
            return formula(
                maths(notation.of_feature(notation.gain, name), "="), drop, result_term(candidate.gain, decimals)
            )

        subtraction = self.line(gain)
        head = maths(notation.conditional_entropy(name, known=candidate.has_missing), "=")
        result = maths("=", remainders[subtraction.pieces[1]])
        return [self.line(lambda d: formula(head, *_weighted_terms(branches, d), result)), subtraction]


def _gini_index_terms(candidate: Candidate, decimals: int) -> list[Maths]:
    if not candidate.has_missing:
        return _weighted_terms([(each.samples, each.gini) for each in candidate.branches], decimals)
    known = candidate.known.samples
    after = sum(each.samples * each.gini for each in candidate.branches) / known
    drop = bracketed(figure_term(candidate.known.gini, decimals), "−", figure_term(after, decimals))
    share = _ratio_term(known, candidate.node.samples, decimals)
    return [maths(figure_term(candidate.node.gini, decimals), "−", share, "×", drop)]


def sum_terms(values: Sequence[float], decimals: int) -> list[Maths]:
    return added_terms([figure_term(each, decimals) for each in values])


def figure_text(value: float, decimals: int) -> str:
    whole, point, rest = fixed(value, decimals).partition(".")
    return (f"{int(whole):,}" if abs(value) >= 1000 else whole).replace("-", "−") + point + rest


def trimmed_text(value: float, decimals: int) -> str:
    """A figure without the zeros that end its decimals, of which it must be given some."""
    return figure_text(value, decimals).rstrip("0").rstrip(".")


def _shortest(value: float, decimals: int) -> str:
    """A figure that is exactly whole, such as an entropy of 0 or 1, needs no decimals."""
    return figure_text(value, 0 if abs(value - round(value)) < 1e-12 else decimals)


def figure_term(value: float, decimals: int) -> Maths:
    return number(_shortest(value, decimals))


def result_term(value: float, decimals: int) -> Maths:
    return maths("=", atom("result", _shortest(value, decimals)))


def _weight(weight: float, decimals: int) -> Maths:
    """A count of rows, or a weight with the calculation's own decimals."""
    text = trimmed_text(weight, max(decimals, 2))
    return number(text if text != "0" else f"{weight:.12f}".rstrip("0"))


def _ratio_term(part: float, whole: float, decimals: int) -> Maths:
    return fraction(_weight(part, decimals), _weight(whole, decimals))


def signed_term(text: str) -> Maths:
    return bracketed(number(text)) if text[0] in "-−" else number(text)


def _entropy_terms(counts: Sequence[float], decimals: int) -> list[Maths]:
    shares = [_ratio_term(count, sum(counts), decimals) for count in counts]
    return [maths("−", term) for term in _shortened([maths(share, LOG2, share) for share in shares])]


def _gini_terms(counts: Sequence[float], decimals: int) -> list[Maths]:
    """Σ p(1 − p), which for two classes is 2 p q."""
    total = sum(counts)
    if len(counts) == 2:
        return [maths(number("2"), *(maths("×", _ratio_term(count, total, decimals)) for count in counts))]
    return added_terms(
        [maths(_ratio_term(n, total, decimals), "×", _ratio_term(total - n, total, decimals)) for n in counts]
    )


def _weighted_terms(branches: Sequence[tuple[float, float]], decimals: int) -> list[Maths]:
    """Each branch is its weight and its impurity."""
    total = sum(size for size, _ in branches)
    return added_terms(
        [maths(_ratio_term(size, total, decimals), "×", figure_term(each, decimals)) for size, each in branches if size]
    )


def added_terms(terms: list[Maths]) -> list[Maths]:
    first, *others = _shortened(terms)
    return [first, *(maths("+", term) for term in others)]


def _shortened(terms: list[Maths]) -> list[Maths]:
    return terms if len(terms) <= _MOST_TERMS else [*terms[:2], maths("⋯"), terms[-1]]


def _value_of_terms(expression: Maths) -> Fraction | None:
    """None unless it is made of numbers alone."""
    try:
        return _sum(expression) if expression else None
    except (ValueError, ArithmeticError):
        return None


def _false_signs(line: Maths) -> set[int]:
    """The places of the = signs whose left side, rounded as the right side is, differs from the right side."""
    places = [place for place, term in enumerate(line) if term in (_EQUALS, _ABOUT)]
    edges = [-1, *places, len(line)]
    return {
        place
        for before, place, after in zip(edges, places, edges[2:], strict=False)
        if line[place] == _EQUALS and not _agree(line[before + 1 : place], line[place + 1 : after])
    }


def _agree(left: Maths, right: Maths) -> bool:
    worked, stated = _value_of_terms(left), _value_of_terms(right)
    if worked is None or stated is None:
        return True
    if len(right) > 1 or right[0].kind not in ("number", "result"):
        return abs(worked - stated) < 1e-9
    decimals = len(right[0].text.removesuffix("%").partition(".")[2])
    return abs(worked - stated) * 10**decimals < Fraction(1, 2) or Fraction(fixed(float(worked), decimals)) == stated


def _with_about(line: Formula) -> Formula:
    false, pieces, start = _false_signs(line.whole), [], 0
    for piece in line.pieces:
        pieces.append(tuple(_ABOUT if place in false else term for place, term in enumerate(piece, start)))
        start += len(piece)
    return Formula(tuple(pieces))


def _with_results_of(source: Sequence[Formula], lines: Sequence[Formula]) -> list[Formula]:
    results = (term for line in source for term in line.whole if term.kind == "result")

    def replaced(piece: Maths) -> Maths:
        return tuple(next(results) if term.kind == "result" else term for term in piece)

    return [Formula(tuple(map(replaced, line.pieces))) for line in lines]


def _results(lines: Sequence[Formula], digits: int) -> list[str]:
    values = (_value_of_terms((term,)) for line in lines for term in line.whole if term.kind == "result")
    return [fixed(float(value), digits) for value in values if value is not None]


def _sum(expression: Maths) -> Fraction:
    total = Fraction(0)
    for sign, factors in _summands(expression):
        product, function = Fraction(sign), None
        for term in factors:
            if (term,) in _FUNCTIONS:
                function = _FUNCTIONS[term,]
            elif term != Term("sign", "×"):
                product *= Fraction(function(_factor(term))) if function else _factor(term)
                function = None
        total += product
    return total


def _summands(expression: Maths) -> Iterator[tuple[int, list[Term]]]:
    sign = 1
    factors: list[Term] = []
    for term in expression:
        if term.kind == "sign" and term.text in "+−":
            if factors:
                yield sign, factors
            sign, factors = (-1 if term.text == "−" else 1), []
        else:
            factors.append(term)
    yield sign, factors


def _factor(term: Term) -> Fraction:
    match term.kind:
        case "number" | "result":
            return Fraction(term.text.replace(",", "").replace("−", "-").removesuffix("%"))
        case "fraction":
            return _sum(term.first) / _sum(term.second)
        case "power":
            return Fraction(_sum(term.first) ** _sum(term.second))
        case "()":
            return _sum(term.first)
    raise ValueError(f"{term.kind} is no number")

"""The symbols of the three textbook notations, and each measure's definition in them."""

from dataclasses import dataclass

from dtviz.documents.math import (
    LOG2,
    Formula,
    Maths,
    atom,
    bracketed,
    definition,
    formula,
    fraction,
    indexed,
    maths,
    number,
    power,
    squared,
    summed,
    variable,
    with_tilde,
)

_CLASS, _VALUE, _ROW = map(variable, "kvi")
_SHARE = indexed(variable("p"), _CLASS)
_H = variable("H")
GINI, SQUARED_ERROR, _KNOWN_SHARE = atom("name", "Gini"), atom("name", "SSE"), variable("ρ")


@dataclass(frozen=True)
class Notation:
    """One textbook's symbols, with its letters for a set of `rows` and a `feature`. Methods take a feature's name."""

    rows: str
    feature: str
    entropy: Maths
    gain: Maths
    gain_ratio: Maths
    gini_index: Maths
    split_information: Maths | None  # None where it is written as an entropy, H_A(D)

    def of_rows(self, measure: Maths) -> Maths:
        """Such as Ent(D)."""
        return maths(measure, bracketed(self._rows))

    def of_feature(self, measure: Maths, name: str = "") -> Maths:
        """Such as Gain(D, a)."""
        return maths(measure, bracketed(self._rows, ",", self._feature(name)))

    def conditional_entropy(self, name: str = "", known: bool = False) -> Maths:
        """Of the rows whose value is `known`, the set wears a tilde, as in Zhou's book."""
        return maths(self.entropy, bracketed(with_tilde(self._rows) if known else self._rows, "|", self._feature(name)))

    def information(self, name: str = "") -> Maths:
        if self.split_information:
            return maths(self.split_information, bracketed(self._feature(name)))
        return self.of_rows(indexed(self.entropy, self._feature("")))

    def entropy_defined(self) -> Formula:
        return definition(maths(self.of_rows(self.entropy), "=", "−", summed(_CLASS), _SHARE, LOG2, _SHARE))

    def conditional_entropy_defined(self) -> Formula:
        return definition(maths(self.conditional_entropy(), "=", self._weighted_mean(self.entropy)))

    def gain_defined(self) -> Formula:
        difference = maths("=", self.of_rows(self.entropy), "−", self.conditional_entropy())
        return definition(self.of_feature(self.gain), difference)

    def information_defined(self) -> Formula:
        return definition(maths(self.information(), "=", "−", summed(_VALUE), self._share, LOG2, self._share))

    def gain_ratio_defined(self) -> Formula:
        quotient = fraction(self.of_feature(self.gain), self.information())
        return definition(maths(self.of_feature(self.gain_ratio), "=", quotient))

    def gini_defined(self) -> Formula:
        terms = maths(summed(_CLASS), _SHARE, bracketed(number("1"), "−", _SHARE))
        return definition(maths(self.of_rows(GINI), "=", terms))

    def gini_index_defined(self) -> Formula:
        return definition(maths(self.of_feature(self.gini_index), "=", self._weighted_mean(GINI)))

    def squared_error_defined(self, weighted: bool) -> Formula:
        residual = squared(bracketed(indexed(variable("y"), _ROW), "−", variable("c")))
        weight = indexed(variable("w"), _ROW) if weighted else ()
        return definition(maths(self.of_rows(SQUARED_ERROR), "=", summed(_ROW), weight, residual))

    def squared_error_from_sums(self, weighted: bool) -> Formula:
        """The shortcut that takes the sums of the values and of their squares."""
        weight, value = indexed(variable("w"), _ROW) if weighted else (), indexed(variable("y"), _ROW)
        correction = fraction(squared(bracketed(summed(_ROW), weight, value)), variable("n"))
        squares = bracketed(summed(_ROW), weight, squared(value))
        return formula(maths(self.of_rows(SQUARED_ERROR), "=", squares, "−", correction))

    def split_error_defined(self) -> Formula:
        left, right = (maths(SQUARED_ERROR, bracketed(indexed(self._rows, number(side)))) for side in "12")
        return definition(self.of_feature(SQUARED_ERROR), maths("=", left, "+", right))

    def gain_with_missing_defined(self) -> Formula:
        before = maths(self.entropy, bracketed(with_tilde(self._rows)))
        drop = bracketed(before, "−", self.conditional_entropy(known=True))
        return definition(maths(self.of_feature(self.gain), "="), maths(_KNOWN_SHARE, "×", drop))

    @property
    def _rows(self) -> Maths:
        return variable(self.rows)

    @property
    def _share(self) -> Maths:
        return fraction(bracketed(indexed(self._rows, _VALUE), kind="||"), bracketed(self._rows, kind="||"))

    def _feature(self, name: str) -> Maths:
        return atom("words", name) if name else variable(self.feature)

    def _weighted_mean(self, measure: Maths) -> Maths:
        return maths(summed(_VALUE), self._share, measure, bracketed(indexed(self._rows, _VALUE)))


def limit_spread(errors: Maths, rows: Maths, z: Maths) -> Maths:
    """The root in Wilson's interval of a rate, in numbers of rows."""
    variance = fraction(maths(errors, "×", bracketed(rows, "−", errors)), rows)
    return power(bracketed(variance, "+", fraction(squared(z), number("4"))), number("1/2"))


def upper_limit(errors: Maths, rows: Maths, z: Maths, spread: Maths) -> Maths:
    """The upper end of that interval."""
    return fraction(
        maths(errors, "+", number("0.5"), "×", squared(z), "+", z, "×", spread), maths(rows, "+", squared(z))
    )


def limit_of(errors: Maths, rows: Maths) -> Maths:
    return maths(variable("U"), bracketed(errors, ",", rows))


_TREE, _ALPHA, _COST, _E, _N, _S, _Z = map(variable, "TαCeNsz")
_COST_OF_TREE = maths(_COST, bracketed(_TREE), "+", _ALPHA, bracketed(_TREE, kind="||"))
COST_COMPLEXITY = definition(maths(indexed(_COST, _ALPHA), bracketed(_TREE), "=", _COST_OF_TREE))
_ROOT_OF_CF = power(atom("name", "CF"), maths(number("1/"), _N))
# C4.5's upper limit of an error rate: for a pure leaf, and in two steps for any other.
UPPER_LIMITS = (
    definition(maths(limit_of(number("0"), _N), "=", number("1"), "−", _ROOT_OF_CF)),
    definition(maths(_S, "=", limit_spread(_E, _N, _Z))),
    definition(maths(limit_of(variable("E"), _N), "=", upper_limit(_E, _N, _Z, _S))),
)
_NAMED = atom("name", "Gain"), atom("name", "GainRatio"), atom("name", "GiniIndex")
_G = variable("g")
# Those of Mitchell, of Zhou Zhihua and of Li Hang.
NOTATIONS = {
    "H": Notation("S", "A", _H, *_NAMED, atom("name", "SplitInfo")),
    "Ent": Notation("D", "a", atom("name", "Ent"), *_NAMED, atom("name", "IV")),
    "g": Notation("D", "A", _H, _G, indexed(_G, variable("R")), GINI, None),
}

"""Arithmetic that is true as printed: a reader who works from the digits shown gets the result shown."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from math import exp, log, log2

from dtviz.diagram.content.formatting import fixed
from dtviz.documents.math.terms import EXP, LN, LOG2, Formula, Maths, Term

# How many more decimals a calculation may carry before it falls back on ≈.
EXTRA_DIGITS = 2
_FUNCTIONS: dict[Maths, Callable[[Fraction], float]] = {LOG2: log2, LN: log, EXP: exp}
_EQUALS, _ABOUT = Term("sign", "="), Term("sign", "≈")


def true_as_printed(
    calculation: Callable[[int], Sequence[Formula]], digits: int, extra: int = EXTRA_DIGITS
) -> list[Formula]:
    """`calculation` writes some lines with a given number of decimals.

    Returns them with the fewest decimals, from `digits` up to `extra` more, at which every = holds. A result has as
    many decimals as the numbers before it or, failing that, `digits`. If nothing helps, a false = becomes ≈.
    """
    plain = calculation(digits)
    for decimals in range(digits, digits + extra + 1):
        longer = list(calculation(decimals))
        for lines in (longer, _with_results_of(plain, longer)):
            holds = not any(_false_signs(line.whole) for line in lines)
            if holds and _results(lines, digits) == _results(plain, digits):
                return lines
    return [_with_about(line) for line in plain]


def value_of_terms(expression: Maths) -> Fraction | None:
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
    worked, stated = value_of_terms(left), value_of_terms(right)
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
    values = (value_of_terms((term,)) for line in lines for term in line.whole if term.kind == "result")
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

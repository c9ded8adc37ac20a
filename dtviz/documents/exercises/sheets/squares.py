"""The mean and squared error of some rows, from the sums that a student takes."""

from dtviz.documents.exercises.sheets.exercise import Exercise
from dtviz.documents.math.arithmetic import true_as_printed
from dtviz.documents.math.formulas import figure_text
from dtviz.documents.math.notation import SQUARED_ERROR
from dtviz.documents.math.terms import Formula, Maths, atom, bracketed, formula, fraction, maths, number, squared
from dtviz.learn.working.scoring import RowSet
from dtviz.table.model import Numeric


def sums_text(exercise: Exercise, rows: RowSet) -> str:
    size, total, squares = _sums(exercise, rows)
    key = "sums" if exercise.table.weights is None else "weighted_sums"
    return exercise.say(key, n=size, total=total, squares=squares)


def squared_error_worked(exercise: Exercise, rows: RowSet, head: Maths = ()) -> tuple[Formula, ...]:
    """The mean, then the squared error. `head` replaces the SSE(D) in front."""
    formulas = exercise.solution.formulas
    head = head or formulas.notation.of_rows(SQUARED_ERROR)
    size, total, squares = map(number, _sums(exercise, rows))
    base = bracketed(total) if total[0].text.startswith("−") else total

    def lines(decimals: int) -> list[Formula]:
        mean, error = (
            maths("=", atom("result", figure_text(each, decimals))) for each in (rows.mean, rows.squared_error)
        )
        return [
            formula(maths(atom("variable", "c"), "=", fraction(total, size), mean)),
            formula(maths(head, "="), maths(squares, "−", fraction(squared(base), size)), error),
        ]

    return tuple(true_as_printed(lines, formulas.digits))


def _sums(exercise: Exercise, rows: RowSet) -> list[str]:
    """n, Σy and Σy², with enough decimals that the difference between the last two survives."""
    target = exercise.table.target
    assert isinstance(target, Numeric), "only a number has sums"
    values = target.numbers[rows.rows]
    sums = (rows.samples, float(rows.weights @ values), float(rows.weights @ values**2))
    decimals = (min(2 * exercise.style.digits + 2, max(14 - len(f"{abs(each):.0f}"), 1)) for each in sums)
    return [figure_text(each, places).rstrip("0").rstrip(".") for each, places in zip(sums, decimals, strict=True)]

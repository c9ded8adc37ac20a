"""What a student needs beside the rules: the formulas, and enough logarithms to do the sums."""

from math import log2

from dtviz.diagram.content.formatting import fixed
from dtviz.documents.exercises.sheets.blocks import Equations, SheetBlock, SheetText
from dtviz.documents.exercises.sheets.exercise import MOST_ROWS, Exercise
from dtviz.documents.exercises.sheets.scores import given_candidates, is_listed
from dtviz.documents.exercises.sheets.tables import strips
from dtviz.documents.math.notation import SQUARED_ERROR
from dtviz.documents.math.terms import (
    Formula,
    Maths,
    atom,
    bracketed,
    formula,
    fraction,
    indexed,
    maths,
    squared,
    summed,
)

_MOST_LOGARITHMS = 60


def formulas_of(exercise: Exercise) -> list[SheetBlock]:
    notation, criterion = exercise.solution.formulas.notation, exercise.criterion
    lines: list[tuple[Formula, ...]]
    if criterion == "squared-error":
        weighted = exercise.table.sizes is not None
        lines = [(notation.squared_error_defined(weighted), notation.split_error_defined()), (_shortcut(exercise),)]
        symbols = {"mean": _letter("c"), "n": _letter("n")} | (
            {"w": indexed(_letter("w"), _letter("i"))} if weighted else {}
        )
    else:
        symbols = {
            "share": indexed(_letter("p"), _letter("k")),
            "branch": indexed(_letter(notation.rows), _letter("v")),
        }
        if criterion == "gini":
            lines = [(notation.gini_defined(), notation.gini_index_defined())]
        else:
            lines = [(notation.entropy_defined(), notation.conditional_entropy_defined()), (notation.gain_defined(),)]
        if criterion == "gain-ratio":
            lines.append((notation.information_defined(), notation.gain_ratio_defined()))
    legend = tuple(
        formula(maths(symbol, atom("words", exercise.say(f"symbol.{key}")))) for key, symbol in symbols.items()
    )
    return [SheetText(exercise.say("heading.formulas"), "heading"), Equations((*lines, legend))]


def logarithms_of(exercise: Exercise) -> list[SheetBlock]:
    if exercise.criterion not in ("gain", "gain-ratio"):
        return []
    needed, table = _needed_numbers(exercise), exercise.table
    whole = sorted(int(each) for each in needed if each == int(each) and each > 0)
    if table.samples <= MOST_ROWS and table.weights is None:
        whole = list(range(1, table.samples + 1))  # a list of only those needed would give the counts away
    elif exercise.countable or len(whole) > _MOST_LOGARITHMS or not needed <= {0, *whole}:
        whole = []
    blocks: list[SheetBlock] = [SheetText(exercise.say("heading.logarithms"), "heading")]
    if whole:
        pairs = [(str(each), fixed(log2(each), exercise.style.digits + 1)) for each in whole]
        blocks += strips(exercise, ("n", "log₂ n"), pairs)
    enough = needed <= {0, *whole}
    return [*blocks, SheetText(exercise.say("logarithms.table" if enough else "logarithms.calculator"), "note")]


def _needed_numbers(exercise: Exercise) -> set[float]:
    """Those whose logarithms the questions take."""
    root = exercise.solution.explanation.node(0)
    needed = {root.samples, *root.counts}
    for split in exercise.splits:
        needed |= {split.working.samples, *split.working.counts}
        for candidate in split.candidates if exercise.countable else filter(is_listed, given_candidates(split)):
            needed |= {candidate.known.samples, candidate.missing.samples, *candidate.known.counts}
            needed |= {count for branch in candidate.branches for count in (branch.samples, *branch.counts)}
    return {round(each, 9) for each in needed}


def _shortcut(exercise: Exercise) -> Formula:
    """The squared error from the sums of the values and of their squares."""
    row, notation = _letter("i"), exercise.solution.formulas.notation
    weight = indexed(_letter("w"), row) if exercise.table.sizes is not None else ()
    value = indexed(_letter("y"), row)
    correction = fraction(squared(bracketed(summed(row), weight, value)), _letter("n"))
    squares = bracketed(summed(row), weight, squared(value))
    return formula(maths(notation.of_rows(SQUARED_ERROR), "=", squares, "−", correction))


def _letter(letter: str) -> Maths:
    return atom("variable", letter)

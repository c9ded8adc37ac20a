"""A split's table of candidates, blank or filled in, and the sums behind it as the key shows them."""

from collections.abc import Iterator
from functools import partial

from dtviz.documents.exercises.sheets.exercise import Exercise
from dtviz.documents.exercises.sheets.tables import figure_table, strips
from dtviz.documents.math.arithmetic import true_as_printed
from dtviz.documents.math.formulas import figure_text
from dtviz.documents.math.notation import SQUARED_ERROR
from dtviz.documents.math.terms import Formula, Maths, atom, bracketed, formula, fraction, maths, number, squared
from dtviz.documents.model import Block, Cells, Equations, TextTable
from dtviz.documents.worked.split import WorkedSplit, fullest_branches
from dtviz.learn.working.scoring import Candidate, RowSet
from dtviz.table.model import Numeric
from dtviz.table.values import number_text

_MOST_GIVEN = 5
# A candidate with more counts than this has its score given instead.
_MOST_COUNTS = 120
_MOST_WORKED, _MOST_BRANCHES = 10, 6
_NAME_EMS = 28


def is_listed(candidate: Candidate) -> bool:
    return sum(len(branch.counts) for branch in candidate.branches if branch.samples) <= _MOST_COUNTS


def compared(exercise: Exercise, split: WorkedSplit) -> list[Candidate]:
    """The best few, if the counts are given. Otherwise a student also scores the features that then drop out."""
    if not exercise.countable:
        return split.best(_MOST_GIVEN)
    return [
        each for each in split.working.candidates if each.exclusion in (None, "penalty", "no-gain") and each.branches
    ]


def score_form(exercise: Exercise, split: WorkedSplit) -> TextTable:
    """With every feature, so that it does not give away which are used up, unless the counts are given."""
    header, rows = _header(exercise), []
    if exercise.countable:
        rows = [(exercise.wording.name(each.name), *[""] * (len(header) - 1)) for each in exercise.table.features]
    for candidate in () if exercise.countable else compared(exercise, split):
        figures = _figures(exercise, candidate)
        blank = (text if name == "penalty" or not is_listed(candidate) else "" for name, text in figures.items())
        rows.append((exercise.wording.name(candidate.feature), _branches(exercise, split, candidate, False), *blank))
    return figure_table(exercise, header, rows, wide=1, form=True)


def score_key(exercise: Exercise, split: WorkedSplit) -> TextTable:
    shown = compared(exercise, split)
    rows = [
        (
            exercise.wording.name(each.feature) + " *" * (each.valid and each.reaches_average is False),
            _branches(exercise, split, each, True),
            *_figures(exercise, each).values(),
        )
        for each in shown
    ]
    return figure_table(exercise, _header(exercise), rows, wide=1, marked=shown.index(split.winner))


def _columns(exercise: Exercise) -> list[str]:
    if exercise.criterion != "gain-ratio":
        return [exercise.criterion]
    penalised = exercise.traits.penalises_cuts and exercise.has_numbers
    return ["gain", *["penalty"] * penalised, "information", "gain-ratio"]


def _header(exercise: Exercise) -> Cells:
    words, table = exercise.wording.words, exercise.table
    own = {"penalty": exercise.say("penalty"), "information": words("working.split_information")}
    figures = (own.get(name) or words(f"working.score.{name}") for name in _columns(exercise))
    kind = "numbers" if table.is_regression else "counts" if table.weights is None else "weights"
    if exercise.countable and (exercise.traits.two_way or exercise.has_numbers):
        kind = f"best_{kind}"
    return (words("working.feature"), exercise.say(f"branches.{kind}"), *figures)


def _figures(exercise: Exercise, candidate: Candidate) -> dict[str, str]:
    own = {"gain": candidate.gain, "penalty": candidate.mdl_correction, "information": candidate.split_information}
    figure = exercise.formulas.figure
    figures = {name: figure(own.get(name, candidate.score)) for name in _columns(exercise)}
    return figures | dict.fromkeys(["information", "gain-ratio"] * (candidate.exclusion == "penalty"), "–")


def _branches(exercise: Exercise, split: WorkedSplit, candidate: Candidate, solved: bool) -> str:
    branches = [each for each in candidate.branches if each.samples]
    if not is_listed(candidate):
        return exercise.say("branches.too_many", count=len(branches))
    labels = [split.label(candidate, each) for each in branches]
    if exercise.table.is_regression:
        facts = ((_solved_text if solved else sums_text)(exercise, each) for each in branches)
        return "\n".join(map(exercise.labelled, labels, facts))
    counts = [each.counts for each in branches]
    if candidate.has_missing:
        labels.append(exercise.wording.words("rule.missing"))
        counts.append(candidate.missing.counts)
    texts = (f"{label}\u00a0({exercise.counts_text(each)})" for label, each in zip(labels, counts, strict=True))
    return exercise.wording.facts(*texts) if exercise.traits.two_way else exercise.wording.join(texts)


def _solved_text(exercise: Exercise, rows: RowSet) -> str:
    mean, error = map(exercise.formulas.figure, (rows.mean, rows.squared_error))
    return exercise.say("branches.solved", n=exercise.counts_text([rows.samples]), mean=mean, error=error)


def sums_text(exercise: Exercise, rows: RowSet) -> str:
    size, total, squares = _sums(exercise, rows)
    key = "sums" if exercise.table.weights is None else "weighted_sums"
    return exercise.say(key, n=size, total=total, squares=squares)


def squared_error_worked(exercise: Exercise, rows: RowSet, head: Maths = ()) -> tuple[Formula, ...]:
    """The mean, then the squared error. `head` replaces the SSE(D) in front."""
    formulas = exercise.formulas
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


def tolerance(exercise: Exercise, score: float) -> float:
    """How far a student's figure may be out, if each step is rounded to the decimals that the sheet asks for."""
    unit = 10.0**-exercise.style.digits
    if exercise.criterion == "squared-error":
        return max(5 * unit, abs(score) / 1000)
    return (5 if exercise.criterion == "gain-ratio" else 2) * unit


def tried_splits(exercise: Exercise, split: WorkedSplit) -> Iterator[Block]:
    """The score of every threshold and every grouping that a student has to try."""
    wording, figure = exercise.wording, exercise.formulas.figure
    for candidate in _worked(exercise, split) if exercise.countable else ():
        column, label = exercise.table.columns[candidate.feature], wording.name(candidate.feature)
        if candidate.curve:
            cuts = [f"≤\u00a0{number_text(float(f'{each:.12g}'), column.kind)}" for each in candidate.curve.cuts]
            pairs = list(zip(cuts, map(figure, candidate.curve.scores), strict=True))
        else:
            groups = (
                wording.join(map(partial(wording.value, column.name), each.values)) for each in candidate.groupings
            )
            names = (exercise.say("against_rest", values=group) for group in groups)
            pairs = [(name, figure(each.score)) for name, each in zip(names, candidate.groupings, strict=True)]
        if len(pairs) > 1:
            yield from strips(exercise, (label, exercise.cut_score_name), pairs)


def calculations(exercise: Exercise, split: WorkedSplit) -> Equations:
    """The winner from its branches up, and at the root the score of every other candidate too."""
    lines = list(_branch_lines(exercise, split))
    formulas = exercise.formulas
    for candidate in sorted(_worked(exercise, split), key=lambda each: each is not split.winner):
        name = exercise.wording.short(exercise.wording.name(candidate.feature), _NAME_EMS)
        if candidate.has_missing and exercise.criterion != "gini":
            known = maths(formulas.measure, bracketed(atom("words", exercise.say("known", feature=name))))
            lines.append((formulas.impurity_worked(candidate.known.counts, candidate.known.entropy, known),))
        lines += [(each,) for each in formulas.score_worked(candidate, name)]
        if candidate.mdl_correction and exercise.countable:
            head = maths(atom("words", exercise.say("penalty")), "=")
            lines.append((formula(head, *formulas.penalty_worked(candidate).pieces),))
        if exercise.criterion == "gain-ratio" and candidate.valid:
            lines += [(formulas.information_worked(candidate, name),), (formulas.ratio_worked(candidate, name),)]
    return Equations(tuple(lines))


def _worked(exercise: Exercise, split: WorkedSplit) -> list[Candidate]:
    candidates = compared(exercise, split)
    return candidates if not split.node and len(candidates) <= _MOST_WORKED else [split.winner]


def _branch_lines(exercise: Exercise, split: WorkedSplit) -> Iterator[tuple[Formula, ...]]:
    formulas = exercise.formulas
    for branch in fullest_branches(split.winner, _MOST_BRANCHES)[0]:
        label = atom("words", exercise.wording.short(split.label(split.winner, branch), _NAME_EMS))
        head = maths(formulas.measure, bracketed(label))
        if exercise.table.is_regression:
            yield squared_error_worked(exercise, branch, head)
        elif impurity := branch.impurity(exercise.criterion):
            yield (formulas.impurity_worked(branch.counts, impurity, head),)

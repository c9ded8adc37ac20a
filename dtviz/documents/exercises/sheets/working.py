"""The sums behind a split's scores, as the key shows them."""

from collections.abc import Iterator

from dtviz.documents.exercises.sheets.blocks import Equations, SheetBlock
from dtviz.documents.exercises.sheets.exercise import Exercise
from dtviz.documents.exercises.sheets.scores import compared
from dtviz.documents.exercises.sheets.squares import squared_error_worked
from dtviz.documents.exercises.sheets.tables import strips
from dtviz.documents.math.terms import Formula, atom, bracketed, formula, maths
from dtviz.documents.worked.split import WorkedSplit, fullest_branches
from dtviz.graphics.wrap import clip
from dtviz.learn.working.scoring import Candidate
from dtviz.table.values import number_text

_MOST_WORKED, _MOST_BRANCHES = 10, 6
_NAME_EMS = 28


def tolerance(exercise: Exercise, score: float) -> float:
    """How far a student's figure may be out, if each step is rounded to the decimals that the sheet asks for."""
    unit = 10.0**-exercise.style.digits
    if exercise.criterion == "squared-error":
        return max(5 * unit, abs(score) / 1000)
    return (5 if exercise.criterion == "gain-ratio" else 2) * unit


def tried_splits(exercise: Exercise, split: WorkedSplit) -> Iterator[SheetBlock]:
    """The score of every threshold and every grouping that a student has to try."""
    names, figure = exercise.names, exercise.solution.formulas.figure
    score = names.words(f"working.score.{exercise.criterion.removesuffix('-ratio')}")
    for candidate in _worked(exercise, split) if exercise.countable else ():
        column, label = exercise.table.columns[candidate.feature], names.feature(candidate.feature)
        if candidate.curve:
            cuts = [f"≤\u00a0{number_text(float(f'{each:.12g}'), column.kind)}" for each in candidate.curve.cuts]
            pairs = list(zip(cuts, map(figure, candidate.curve.scores), strict=True))
        else:
            groups = [
                names.phrases.join(names.phrases.value(column.name, value) for value in each.values)
                for each in candidate.groupings
            ]
            pairs = [
                (exercise.say("against_rest", values=group), figure(each.score))
                for group, each in zip(groups, candidate.groupings, strict=True)
            ]
        if len(pairs) > 1:
            yield from strips(exercise, (label, score), pairs)


def calculations(exercise: Exercise, split: WorkedSplit) -> Equations:
    """The winner from its branches up, and at the root the score of every other candidate too."""
    lines = list(_branch_lines(exercise, split))
    formulas = exercise.solution.formulas
    for candidate in sorted(_worked(exercise, split), key=lambda each: each is not split.winner):
        name = _short(exercise, exercise.names.feature(candidate.feature))
        if candidate.has_missing and exercise.criterion != "gini":
            known = maths(formulas.measure, bracketed(atom("words", exercise.say("known", feature=name))))
            lines.append((formulas.impurity_worked(candidate.known.counts, candidate.known.entropy, known),))
        lines += [(each,) for each in formulas.score_worked(candidate, name)]
        if candidate.mdl_correction and exercise.countable:
            head = maths(atom("words", exercise.say("penalty")), "=")
            lines.append((formula(head, *formulas.penalty_worked(candidate).pieces),))
        if exercise.criterion == "gain-ratio" and candidate.valid:
            lines += [
                (formulas.information_worked(candidate, name),),
                (formulas.ratio_worked(candidate, name),),
            ]
    return Equations(tuple(lines))


def _worked(exercise: Exercise, split: WorkedSplit) -> list[Candidate]:
    candidates = compared(exercise, split)
    return candidates if not split.node and len(candidates) <= _MOST_WORKED else [split.winner]


def _branch_lines(exercise: Exercise, split: WorkedSplit) -> Iterator[tuple[Formula, ...]]:
    formulas = exercise.solution.formulas
    for branch in fullest_branches(split.winner, _MOST_BRANCHES)[0]:
        label = atom("words", _short(exercise, exercise.branch_label(split, split.winner, branch)))
        head = maths(formulas.measure, bracketed(label))
        if exercise.table.is_regression:
            yield squared_error_worked(exercise, branch, head)
        elif impurity := branch.impurity(exercise.criterion):
            yield (formulas.impurity_worked(branch.counts, impurity, head),)


def _short(exercise: Exercise, name: str) -> str:
    return clip(name, _NAME_EMS, exercise.names.fonts, 1)

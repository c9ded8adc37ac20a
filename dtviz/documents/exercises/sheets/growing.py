"""The questions on growing the tree, and their worked answers."""

from collections.abc import Iterator
from dataclasses import replace

from dtviz.diagram.content.formatting import fixed
from dtviz.documents.exercises.quiz import Answer, choice_answer, number_answer
from dtviz.documents.exercises.sheets.exercise import Exercise
from dtviz.documents.exercises.sheets.pruning import pre_pruning_blocks
from dtviz.documents.exercises.sheets.working import (
    calculations,
    compared,
    score_form,
    score_key,
    squared_error_worked,
    sums_text,
    tolerance,
    tried_splits,
)
from dtviz.documents.math.terms import Formula
from dtviz.documents.model import Blanks, Block, Equations, Paragraph, Points, Question, Space
from dtviz.documents.worked.split import WorkedSplit, fullest_branches
from dtviz.documents.worked.wording import prediction_at
from dtviz.learn.working.scoring import LOWEST_WINS, CandidateBranch, RowSet
from dtviz.tree.walk import is_leaf

_IMPURITY_MARKS, _ROOT_MARKS, _SPLIT_MARKS, _PRE_PRUNING_MARKS = 2, 6, 5, 2
_FIRST_SPLIT_QUESTION = 2
_WORKING_ROOM, _THRESHOLD_ROOM = 48, 80
_MOST_OUTCOMES = 12


def impurity_question(exercise: Exercise, answers: bool) -> Question:
    root = exercise.explanation.node(0)
    ask = exercise.say("ask.mean" if exercise.table.is_regression else "ask.impurity", impurity=exercise.impurity_name)
    blocks = [Equations((_impurity_worked(exercise, root),)) if answers else Space(_WORKING_ROOM)]
    return exercise.question(exercise.sentences(ask, given_figures(exercise, root)), _IMPURITY_MARKS, blocks)


def split_question(exercise: Exercise, split: WorkedSplit, answers: bool, numbered: bool = True) -> Question:
    """Unless the questions are `numbered`, the key does not refer to later ones."""
    wording, working = exercise.wording, split.working
    values = {"score": exercise.say(f"score_of.{exercise.criterion}"), "impurity": exercise.impurity_name}
    named = not (exercise.whole and exercise.countable)
    if not split.node:
        ask = [exercise.say("ask.root", **values)]
    elif named:
        ask = [exercise.say("ask.named", where=split.where, **values), given_figures(exercise, working)]
    else:
        ask = [exercise.say("ask.next", **values)]
    ask.append(given_average(exercise, split))

    blocks: list[Block] = []
    if answers:
        blocks += _answer(exercise, split)
    else:
        found = [exercise.say("blank.branch")] * (not named) + [exercise.say("blank.rows")] * exercise.countable
        blocks += [Blanks((*found, exercise.say(f"blank.{exercise.criterion}")))] if split.node else []
        average = [exercise.say("blank.average")] * (exercise.traits.needs_average_gain and exercise.countable)
        if exercise.countable and exercise.has_numbers:
            blocks += [Paragraph(exercise.say("thresholds"), "aside"), Space(_THRESHOLD_ROOM)]
        blocks += [score_form(exercise, split), Blanks((*average, exercise.say("blank.choice")))]
    marks = _SPLIT_MARKS if split.node else _ROOT_MARKS
    if exercise.pruning == "pre":
        ask.append(exercise.say("ask.pre"))
        blocks += pre_pruning_blocks(exercise, split, answers)
        marks += _PRE_PRUNING_MARKS
    if answers and all(
        each.node != split.node or each.outcome == "kept" for each in exercise.decisions if each.method == "pre"
    ):
        empty = exercise.explanation.options.empty_branches
        branches, rest = fullest_branches(split.winner, _MOST_OUTCOMES, empty)
        outcomes = [
            f"{split.label(split.winner, each)} → {_outcome(exercise, split, each, numbered)}" for each in branches
        ]
        blocks.append(Points((*outcomes, *[wording.words("figure.more", count=rest)] * bool(rest))))
    return exercise.question(exercise.sentences(*ask), marks, blocks)


def given_figures(exercise: Exercise, rows: RowSet) -> str:
    if exercise.countable:
        return ""
    if exercise.table.is_regression:
        return exercise.say("ask.given_sums", sums=sums_text(exercise, rows))
    key = "ask.given_counts" if exercise.table.weights is None else "ask.given_weights"
    return exercise.say(key, counts=exercise.counts_text(rows.counts))


def given_average(exercise: Exercise, split: WorkedSplit) -> str:
    if exercise.countable or (average := split.working.average_gain) is None:
        return ""
    return exercise.say("ask.average", value=exercise.formulas.figure(average))


def choice_of_split(exercise: Exercise, split: WorkedSplit, number: int) -> Answer:
    features = [*exercise.table.columns] if exercise.countable else [each.feature for each in compared(exercise, split)]
    names = list(map(exercise.wording.name, features))
    return choice_answer(f"split {number}", exercise.say("quiz.choice"), names, features.index(split.winner.feature))


def best_score(exercise: Exercise, split: WorkedSplit, number: int) -> Answer:
    label = exercise.say("quiz.best", score=exercise.score_name)
    return figure_answer(exercise, f"best {number}", label, split.winner.score)


def figure_answer(exercise: Exercise, key: str, label: str, value: float) -> Answer:
    decimals = max(exercise.formulas.digits, exercise.style.digits)
    return number_answer(key, label, value, tolerance(exercise, value), decimals)


def _impurity_worked(exercise: Exercise, rows: RowSet) -> tuple[Formula, ...]:
    if exercise.table.is_regression:
        return squared_error_worked(exercise, rows)
    return (exercise.formulas.impurity_worked(rows.counts, rows.impurity(exercise.criterion)),)


def _answer(exercise: Exercise, split: WorkedSplit) -> Iterator[Block]:
    working = split.working
    if split.node:
        yield Paragraph(exercise.wording.facts(split.where, _rows_of(exercise, split)), "strong")
        yield Equations((_impurity_worked(exercise, working),))
    yield score_key(exercise, split)
    notes = [_average(exercise, split), *(split.left_out() if exercise.countable else ())]
    if any(notes):
        yield Paragraph(exercise.sentences(*notes), "aside")
    yield from tried_splits(exercise, split)
    yield calculations(exercise, split)
    finding = split.tie() or [exercise.wording.words("working.sentence", text=split.finding())]
    yield Paragraph(exercise.sentences(*finding), "strong")
    if remarks := exercise.sentences(*_other_answers(exercise, split)):
        yield Paragraph(remarks)


def _rows_of(exercise: Exercise, split: WorkedSplit) -> str:
    """The rows by id. One that a missing value has shared out has its weight beside it."""
    table, working = exercise.table, split.working
    if not exercise.countable:
        return ""
    shares = working.weights if table.counts is None else working.weights / table.counts[working.rows]
    ids = [
        exercise.wording.row_id(table, row) + ("" if share > 1 - 1e-9 else f"\u00a0(×{fixed(share, 3)})")
        for row, share in zip(working.rows.tolist(), shares.tolist(), strict=True)
    ]
    return exercise.say("rows", ids=", ".join(ids))


def _average(exercise: Exercise, split: WorkedSplit) -> str:
    if (average := split.working.average_gain) is None:
        return ""
    key = "net_average" if any(each.mdl_correction for each in split.candidates) else "average"
    sentence = exercise.say(key, value=exercise.formulas.figure(average))
    starred = any(each.reaches_average is False for each in split.candidates)
    return exercise.sentences(sentence, exercise.say("below_average") if starred else "")


def _other_answers(exercise: Exercise, split: WorkedSplit) -> Iterator[str]:
    """Ties that the marker should accept, and near ties that rounding may hide."""
    winner, best = split.winner, split.winner.score
    if split.ties:
        yield exercise.say("also_right", features=exercise.features_text(split.ties))
    scores = list(winner.curve.scores) if winner.curve else [each.score for each in winner.groupings]
    lowest = exercise.criterion in LOWEST_WINS
    top = (min if lowest else max)(scores, default=0)
    if exercise.countable and sum(abs(each - top) <= 1e-9 * max(abs(top), 1) for each in scores) > 1:
        yield exercise.say("also_right_cut", feature=exercise.features_text([winner.feature]))
    rivals = [each for each in split.candidates if each is not winner and each.feature not in split.ties]
    close = [
        each
        for each in rivals
        if each.reaches_average is not False and abs(each.score - best) <= tolerance(exercise, best)
    ]
    if close:
        rival = min(close, key=lambda each: abs(each.score - best))
        figure = replace(exercise.formulas, digits=exercise.style.digits + 1).telling_apart([best, rival.score]).figure
        names = {"winner": exercise.features_text([winner.feature]), "rival": exercise.features_text([rival.feature])}
        yield exercise.say("close", best=figure(best), second=figure(rival.score), **names)


def _outcome(exercise: Exercise, split: WorkedSplit, branch: CandidateBranch, numbered: bool) -> str:
    tree, child = exercise.unpruned, split.child(branch)
    for number, later in enumerate(exercise.splits, _FIRST_SPLIT_QUESTION):
        if later.node == child:
            return exercise.say("outcome.open", number=number) if numbered else split.outcome(branch)
    if exercise.table.is_regression:
        return exercise.say("outcome.mean", value=exercise.formulas.figure(float(prediction_at(tree, child))))
    if is_leaf(tree, child):
        return split.outcome(branch)
    return exercise.say("outcome.not_asked", label=exercise.wording.answer_at(tree, child))

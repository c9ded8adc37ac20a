"""The questions of an exercise on an ensemble. The sheet gives all that is random or was searched for."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from dtviz.diagram.style import Style
from dtviz.documents.exercises.by_hand import Subset
from dtviz.documents.exercises.quiz import Answer, number_answer
from dtviz.documents.exercises.sheets.exercise import Exercise, exercise_of
from dtviz.documents.exercises.sheets.growing import best_score, choice_of_split, split_question
from dtviz.documents.exercises.sheets.tables import strips
from dtviz.documents.math import Formula
from dtviz.documents.model import Blanks, Block, Equations, Paragraph, Points, Space
from dtviz.documents.worked.ensembles import WorkedEnsemble, as_numbers, check_has_trees
from dtviz.learn.criteria import Array
from dtviz.learn.training import Learner, Training, learner_for
from dtviz.learn.working.ensembles import Member, grow_ensemble
from dtviz.table.model import Table

_TREES, _WORKING_ROOM = 3, 48
# Rounding at each step leaves a student's figure up to this many units of its last decimal from the key's.
_UNITS_ALLOWED = 20
_LEAD_IN_A_VOTE = 0.02
_BLANK = "\N{NO-BREAK SPACE}" * 14


class Task(NamedTuple):
    """A question, with the room for its answer, the worked `key`, and what a quiz asks in its place."""

    text: str
    marks: int
    room: Sequence[Block]
    key: Sequence[Block]
    answers: Sequence[Answer]


def ensemble_exercise(kind: str, grown: Training, style: Style, trees: int | None, seed: int) -> Exercise:
    """On the table that one tree was `grown` from, with trees of one split that follow its other options."""
    table, coded = as_numbers(kind, grown.table, style)
    learner = _of_stumps(grown, table)
    exercise = exercise_of(learner.train(table), style, None, 1)
    ensemble = grow_ensemble(kind, table, learner, trees or _TREES, seed, partial(_is_worth_working, []))
    check_has_trees(ensemble)
    return replace(exercise, ensemble=WorkedEnsemble(exercise, ensemble, coded))


def suits_an_exam(kind: str, trees: int | None, grown: Training) -> bool:
    """Whether AdaBoost lasts all its rounds on a variant, begins with trees that tell rows apart, and has no tie."""
    if kind != "adaboost":
        return True
    ensemble = grow_ensemble(kind, grown.table, _of_stumps(grown, grown.table), trees or _TREES)
    if len(ensemble.members) < (trees or _TREES) or not all(each.tells_apart for each in ensemble.members[:_TREES]):
        return False
    votes = np.sort(ensemble.output())
    return bool((votes[:, -1] - votes[:, -2]).min() > _LEAD_IN_A_VOTE)


def allowed_error(worked: WorkedEnsemble) -> float:
    return _UNITS_ALLOWED * 10.0**-worked.formulas.digits / (4 if worked.table.is_regression else 1)


def tasks_of(exercise: Exercise, worked: WorkedEnsemble) -> Iterator[Task]:
    if worked.ensemble.is_bagged:
        return _bagging_tasks(exercise, worked)
    return (_adaboost_tasks if worked.ensemble.kind == "adaboost" else _boosting_tasks)(exercise, worked)


def _of_stumps(grown: Training, table: Table) -> Learner:
    return learner_for(table, replace(grown.learner.options, max_depth=1))[0]


def _is_worth_working(earlier: list[bytes], member: Member) -> bool:
    """Whether a bagged tree has one answer, and the first few differ. One that passes joins the `earlier` ones."""
    said = member.predictions.tobytes()
    if not member.tells_apart or (said in earlier and len(earlier) < _TREES) or not _has_one_answer(member):
        return False
    earlier.append(said)
    return True


def _has_one_answer(member: Member) -> bool:
    """Whether a tree's root has one best split, whose branches each have one majority."""
    root = Subset.root(_on_drawn_features(member))
    return len(root.winners) == 1 and all(len(each.majorities) == 1 for each in root.children(root.winners[0]))


def _on_drawn_features(member: Member) -> Training:
    table, learner = member.training.table, member.training.learner
    if not (drawn := member.features.get(0)):
        return member.training
    features = tuple(each for each in table.features if each.name in drawn)
    return Learner(learner.algorithm, replace(learner.options, prefer=())).train(replace(table, features=features))


def given_tree(exercise: Exercise, worked: WorkedEnsemble, number: int, member: Member) -> str:
    """The tree's draws, or its question."""
    wording = exercise.wording
    if worked.ensemble.is_bagged:
        drawn = [name for name in exercise.table.columns if name in member.features.get(0, ())]
        return worked.say("given", number=number, ids=worked.rows(member.drew), features=exercise.features_text(drawn))
    leaves = [
        worked.say("leaf", where=wording.where(member.tree, leaf), label=worked.answer(member.predictions[rows[0]]))
        for leaf, rows in worked.leaves(member).items()
    ]
    if worked.ensemble.kind == "adaboost" and not member.tells_apart:  # it would look like a misprint
        leaves.append(worked.say("one_class"))
    return worked.say("given", number=number, leaves=wording.facts(*leaves))


def _bagging_tasks(exercise: Exercise, worked: WorkedEnsemble) -> Iterator[Task]:
    say, ensemble, members = worked.say, worked.ensemble, list(enumerate(worked.ensemble.members, 1))
    size, names = len(ensemble.table), [say("tree", number=number) for number, _ in members]
    left_out = [exercise.labelled(names[number - 1], worked.rows(each.out_of_bag)) for number, each in members]
    yield Task(
        say("ask_left_out"),
        len(members) + 1,
        [Blanks(tuple(names[start : start + 3])) for start in range(0, len(names), 3)] + [Blanks((say("chance"),))],
        [Points(tuple(left_out)), _lines([worked.never_drawn()])],
        [number_answer("chance", say("chance"), (1 - 1 / size) ** size, 0.002, 3)],
    )
    for number, member in members:
        own = exercise_of(_on_drawn_features(member), exercise.style, None, 1)
        for split in own.splits:
            room, key = (split_question(own, split, solved).blocks for solved in (False, True))
            answers = [choice_of_split(own, split, number), best_score(own, split, number)]
            yield Task(say("ask_tree", number=number), 5, room, key, answers)
    yield _votes_task(exercise, worked, out_of_bag=False)
    if any(each.out_of_bag.any() for each in ensemble.members):
        yield _votes_task(exercise, worked, out_of_bag=True)


def _adaboost_tasks(exercise: Exercise, worked: WorkedEnsemble) -> Iterator[Task]:
    for number, member in enumerate(worked.ensemble.members, 1):
        wrong = worked.wrong(member)
        first, figures = int(wrong.argmax()), {"e": member.error, "α": member.say}
        figures[worked.say("weight_of", row=worked.row(first))] = member.after[first]
        yield Task(
            worked.say("ask_round", number=number),
            6,
            [Blanks((worked.say("wrong_rows"), "e", "α")), Space(_WORKING_ROOM), *_by_row(exercise, worked, None)],
            [
                Paragraph(exercise.labelled(worked.say("wrong_rows"), worked.rows(wrong)), "strong"),
                _lines([*worked.say_worked(member), *worked.weights_worked(member)]),
                *_by_row(exercise, worked, member.after),
            ],
            _numbers(worked, number, figures),
        )
    yield _votes_task(exercise, worked, out_of_bag=False)


def _boosting_tasks(exercise: Exercise, worked: WorkedEnsemble) -> Iterator[Task]:
    ensemble, room = worked.ensemble, [Space(_WORKING_ROOM), *_by_row(exercise, worked, None)]
    start = [_lines([worked.start_worked()]), *_by_row(exercise, worked, ensemble.members[0].before)]
    yield Task(worked.say("ask_start"), 3, room, start, _numbers(worked, 0, {"F₀": ensemble.truth.mean()}))
    for number, member in enumerate(ensemble.members, 1):
        leaves = worked.leaves(member).items()
        figures = {
            f"h({exercise.wording.where(member.tree, leaf)})": member.predictions[rows[0]] for leaf, rows in leaves
        }
        figures[worked.say("residual_of", row=worked.row(0))] = member.after[0]
        key = [
            _lines(worked.leaves_worked(member)),
            _lines(worked.step_worked(number, 0)),
            *_by_row(exercise, worked, member.after),
        ]
        yield Task(worked.say("ask_round", number=number), 5, room, key, _numbers(worked, number, figures))
    answers = ensemble.together()
    key = [_lines([worked.error_worked(answers)])]
    yield Task(worked.say("ask_error"), 2, [Space(_WORKING_ROOM)], key, [_error_answer(worked, "error", answers)])


def _votes_task(exercise: Exercise, worked: WorkedEnsemble, out_of_bag: bool) -> Task:
    ensemble, name = worked.ensemble, "ask_out_of_bag" if out_of_bag else "ask_vote"
    answers, rows = ensemble.together(out_of_bag), list(map(worked.row, range(len(ensemble.table))))
    row, together = exercise.wording.words("working.row"), worked.say("together")
    trees = (worked.say("tree", number=number) for number in range(1, len(ensemble.members) + 1))
    said = *(each.answers(out_of_bag) for each in ensemble.members), answers, ensemble.truth
    lines = list(zip(rows, *(map(worked.answer, each) for each in said), strict=True))
    key: list[Block] = [*strips(exercise, (row, *trees, together, exercise.wording.target), lines)]
    if ensemble.kind == "adaboost":
        key.append(_lines(worked.vote_worked(worked.closest_vote())))
    key.append(_lines([worked.error_worked(answers)]))
    form = strips(exercise, (row, together), [(each, _BLANK) for each in rows])
    room: list[Block] = [*form, Blanks((worked.say("error"),))]
    return Task(worked.say(name), 4, room, key, [_error_answer(worked, name, answers)])


def _by_row(exercise: Exercise, worked: WorkedEnsemble, values: Array | None) -> list[Block]:
    """A weight or a residual for each row, or the room for them."""
    size = len(worked.table)
    cells = [_BLANK] * size if values is None else list(map(worked.formulas.figure, values.tolist()))
    labels = exercise.wording.words("working.row"), worked.say("bars")
    return [*strips(exercise, labels, [(worked.row(row), cell) for row, cell in enumerate(cells)])]


def _numbers(worked: WorkedEnsemble, round: int, figures: dict[str, float]) -> list[Answer]:
    labelled = ((worked.say("label", name=name), value) for name, value in figures.items())
    return [
        number_answer(f"{round} {place}", label, value, allowed_error(worked), worked.formulas.digits)
        for place, (label, value) in enumerate(labelled)
    ]


def _error_answer(worked: WorkedEnsemble, key: str, answers: Array) -> Answer:
    error, label = worked.ensemble.error(answers), worked.say("label", name=worked.say("error"))
    if worked.table.is_regression:
        return number_answer(key, label, error, max(error / 50, 10.0**-worked.squares.digits), worked.squares.digits)
    return number_answer(key, label, error, 0.005, 3)


def _lines(formulas: Sequence[Formula]) -> Equations:
    return Equations(tuple((each,) for each in formulas))

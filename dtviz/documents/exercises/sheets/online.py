"""An exercise as a quiz: the same task and working as on paper, with questions that a site can mark."""

from collections.abc import Iterator

from dtviz.documents.exercises.quiz import Answer, Quiz, QuizPart, choice_answer
from dtviz.documents.exercises.sheets.ensembles import tasks_of
from dtviz.documents.exercises.sheets.exercise import Exercise
from dtviz.documents.exercises.sheets.growing import (
    best_score,
    choice_of_split,
    figure_answer,
    given_average,
    given_figures,
    impurity_question,
    split_question,
)
from dtviz.documents.exercises.sheets.prediction import prediction_question, rows_to_predict
from dtviz.documents.exercises.sheets.pruning import post_pruning_question
from dtviz.documents.exercises.sheets.working import compared
from dtviz.documents.model import Blanks, Block, Document, Paragraph, TextTable
from dtviz.documents.worked.split import WorkedSplit
from dtviz.documents.worked.wording import prediction_at


def quiz_of(exercise: Exercise, sheet: Document) -> Quiz:
    """`sheet` is the exercise on paper, without its answers."""
    if exercise.ensemble:
        tasks = (((Paragraph(each.text),), each) for each in tasks_of(exercise, exercise.ensemble))
        parts = [QuizPart(asked, asked, tuple(task.answers), tuple(task.key)) for asked, task in tasks]
        return Quiz(sheet.footer, _opening_of(sheet), tuple(parts))
    root, first = exercise.explanation.node(0), impurity_question(exercise, True)
    asked = (Paragraph(exercise.sentences(exercise.say("quiz.whole"), given_figures(exercise, root))),)
    parts = [QuizPart(asked, asked, (_impurity(exercise, 0, root.impurity(exercise.criterion)),), first.blocks)]
    parts += (_split_part(exercise, split, number) for number, split in enumerate(exercise.splits))
    return Quiz(sheet.footer, _opening_of(sheet), (*parts, *_prediction_parts(exercise)))


def _opening_of(sheet: Document) -> tuple[Block, ...]:
    """All that comes before a sheet's questions, but for the places to write a name."""
    sections = (
        [*[Paragraph(each.heading, "strong")] * bool(each.heading), *each.blocks] for each in sheet.sections[:-1]
    )
    return tuple(block for blocks in sections for block in blocks if not isinstance(block, Blanks))


def _split_part(exercise: Exercise, split: WorkedSplit, number: int) -> QuizPart:
    say, wording, working = exercise.say, exercise.wording, split.working
    named = say("quiz.named", where=split.where) if split.node else say("quiz.root")
    unnamed = named
    if split.node and exercise.countable and not exercise.has_missing:  # its conditions would give the root away
        row = wording.row_id(exercise.table, int(working.rows[0]))
        unnamed = say("quiz.below", count=len(working.path), row=row)
    given = [each for each in split_question(exercise, split, False).blocks if isinstance(each, TextTable)]
    facts = exercise.sentences(given_figures(exercise, working), given_average(exercise, split))
    tables: tuple[Block, ...] = () if exercise.countable else tuple(given)
    asked, alone = (Paragraph(exercise.sentences(text, facts)) for text in (unnamed, named))
    shown = list(split_question(exercise, split, True, numbered=False).blocks)
    if exercise.pruning == "post" and exercise.whole:
        shown += post_pruning_question(exercise, True).blocks
    return QuizPart((asked, *tables), (alone, *tables), tuple(_split_answers(exercise, split, number)), tuple(shown))


def _split_answers(exercise: Exercise, split: WorkedSplit, number: int) -> Iterator[Answer]:
    say, wording, score = exercise.say, exercise.wording, exercise.score_name
    if split.node:
        yield _impurity(exercise, number, split.working.impurity(exercise.criterion))
        yield best_score(exercise, split, number)
    for each in () if split.node else compared(exercise, split):
        if each.valid:
            label = say("quiz.score", score=score, feature=wording.quoted_name(each.feature))
            yield figure_answer(exercise, f"score {each.feature}", label, each.score)
    yield choice_of_split(exercise, split, number)
    # Post-pruning numbers the nodes of a part of the tree afresh.
    for decision in exercise.decisions if exercise.pruning == "pre" or exercise.whole else ():
        if decision.node == split.node:
            choices = [say(f"quiz.{outcome}") for outcome in ("kept", "pruned")]
            yield choice_answer(f"pruning {number}", say("quiz.pruning"), choices, decision.outcome == "pruned")


def _prediction_parts(exercise: Exercise) -> Iterator[QuizPart]:
    blank, key = prediction_question(exercise, False), prediction_question(exercise, True)
    if blank is None or key is None or not (exercise.whole and exercise.countable):
        return
    answers, table = [], exercise.table
    for row, (_, leaf) in rows_to_predict(exercise)[1].items():
        prediction, label = prediction_at(exercise.final, leaf), exercise.say("quiz.row", row=row)
        if table.is_regression:
            answers.append(figure_answer(exercise, f"row {row}", label, float(prediction)))
        else:
            classes = list(map(exercise.wording.answer, table.classes.values))
            answers.append(choice_answer(f"row {row}", label, classes, table.classes.values.index(prediction)))
    asked = (Paragraph(blank.text), *blank.blocks)
    yield QuizPart(asked, asked, tuple(answers), key.blocks[-1:])


def _impurity(exercise: Exercise, number: int, value: float) -> Answer:
    return figure_answer(
        exercise, f"impurity {number}", exercise.say("quiz.impurity", impurity=exercise.impurity_name), value
    )

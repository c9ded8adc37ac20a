"""An exercise put together as a whole sheet, as its key, or as a quiz that a site can mark."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import networkx as nx

from dtviz.diagram.content.formatting import fixed, printable
from dtviz.diagram.drawing import Drawing
from dtviz.diagram.layout.pages import Paper
from dtviz.diagram.style import View
from dtviz.documents.exercises.options import WorksheetOptions
from dtviz.documents.exercises.quiz import Answer, Quiz, QuizPart, choice_answer
from dtviz.documents.exercises.sheets.ensembles import (
    allowed_error,
    given_tree,
    tasks_of,
)
from dtviz.documents.exercises.sheets.exercise import Exercise
from dtviz.documents.exercises.sheets.growing import (
    best_score,
    choice_of_split,
    compared,
    figure_answer,
    given_average,
    given_figures,
    impurity_question,
    split_question,
    tolerance,
)
from dtviz.documents.exercises.sheets.instructions import formulas_of, logarithms_of, rules_of
from dtviz.documents.exercises.sheets.prediction import prediction_question, rows_to_predict
from dtviz.documents.exercises.sheets.pruning import post_pruning_question
from dtviz.documents.exercises.sheets.tables import data_tables
from dtviz.documents.model import (
    COMPACT_WIDTH,
    Blanks,
    Block,
    Document,
    Illustration,
    Paragraph,
    Points,
    Question,
    Section,
    Space,
    TextTable,
)
from dtviz.documents.paper import tree_within
from dtviz.documents.worked.solution import WorkedSplit
from dtviz.documents.worked.wording import excerpt_of, prediction_at, spread_rows
from dtviz.errors import OptionError
from dtviz.export.pictures.mermaid import chart
from dtviz.options import option_text
from dtviz.tree.builder import copy_of, set_branches
from dtviz.tree.splits import branch_to, features_asked

_TREE_MARKS, _PRUNED_TREE_MARKS = 4, 2
_TREE_ROOM, _PRUNED_TREE_ROOM = 240, 170
_TREE_PAPER = Paper(COMPACT_WIDTH, 440, 2, 8, 9.9, plain=True)
_SAMPLE_ROWS, _SAMPLE_EMS = 8, 48


def sheet_of(exercise: Exercise, options: WorksheetOptions, variant: int | None = None, seed: int = 0) -> Document:
    answers = options.answers
    questions = _numbered_questions(exercise, list(_questions(exercise, answers)), options.marks)
    kind = "key" if answers else "sheet" if variant is None else "exam"
    usual = exercise.say(f"title.{kind}", target=exercise.target)
    if worked := exercise.ensemble:
        usual = worked.say(kind, method=worked.say("method"))
    title = printable(exercise.style.title or usual)
    which = "" if variant is None else exercise.say("variant", number=variant)
    facts = [
        printable(options.course or ""),
        exercise.say("answers") if answers and exercise.style.title else "",
        which,
        exercise.say("seed", seed=seed) if answers and variant is not None else "",
        exercise.say("total", count=sum(each.marks for each in questions)),
    ]
    sections = (*_opening(exercise, options), Section("questions", "", questions))
    wording = exercise.wording
    footer = wording.facts(wording.short(title), which)
    return Document(title, wording.facts(*facts), wording.words.lang, sections, footer, compact=True)


def _numbered_questions(exercise: Exercise, questions: Sequence[Question], total: int | None) -> tuple[Question, ...]:
    """Numbers the questions and, if there is a `total`, shares it out in whole marks of at least 1 each."""
    marks = [each.marks for each in questions]
    if total is not None:
        if total < len(questions):
            raise OptionError(f"The sheet has {len(questions)} questions. Give {option_text('marks')} at least that.")
        due = [total * each / sum(marks) for each in marks]
        marks = [max(int(each), 1) for each in due]
        while step := (sum(marks) < total) - (sum(marks) > total):
            movable = (place for place, each in enumerate(marks) if each + step)
            marks[max(movable, key=lambda place: (due[place] - marks[place]) * step)] += step
    return tuple(
        replace(each, number=number, marks=count, label=exercise.say("marks", count=count))
        for number, (each, count) in enumerate(zip(questions, marks, strict=True), 1)
    )


def _opening(exercise: Exercise, options: WorksheetOptions) -> Iterator[Section]:
    def section(name: str, blocks: Iterable[Block]) -> Section:
        return Section(name, exercise.say(f"heading.{name}"), tuple(blocks))

    yield Section("task", "", tuple(_task(exercise, options.answers)))
    if (held_out := exercise.held_out) is not None and exercise.lists_held_out:
        yield section("held_out", data_tables(exercise, held_out, range(len(held_out)), held_out.features))
    if worked := exercise.ensemble:
        given = tuple(given_tree(exercise, worked, *each) for each in enumerate(worked.ensemble.members, 1))
        yield section("samples" if worked.ensemble.is_bagged else "trees", [Points(given)])
    yield section("rules", [Points(rules_of(exercise))])
    if options.answers:
        yield section("marking", [Points(_marking_notes(exercise, is_scaled=options.marks is not None))])
        return
    if options.formulas:
        yield section("formulas", [formulas_of(exercise)])
    if logarithms := logarithms_of(exercise):
        yield section("logarithms", logarithms)


def _task(exercise: Exercise, answers: bool) -> Iterator[Block]:
    wording, table = exercise.wording, exercise.table
    if not answers:
        yield Blanks(tuple(exercise.say(f"blank.{key}") for key in ("name", "number", "score")))
    algorithm = wording.words(f"algorithm.{exercise.traits.name}")
    task = exercise.say("task", target=exercise.target, algorithm=algorithm)
    task = exercise.ensemble.say("task") if exercise.ensemble else task
    if exercise.countable:
        yield Paragraph(task)
        yield from data_tables(exercise, table, range(len(table)), table.features)
    else:
        rows = spread_rows(len(table), _SAMPLE_ROWS)
        shown = excerpt_of(table, rows, wording, _SAMPLE_EMS, features_asked(exercise.grown)).features
        size = {"rows": f"{table.samples:,}", "count": len(table.features)}
        yield Paragraph(exercise.sentences(task, exercise.say("sample", **size)))
        yield from data_tables(exercise, table, rows, [table.columns[each] for each in shown])


def _marking_notes(exercise: Exercise, is_scaled: bool) -> tuple[str, ...]:
    squares = [exercise.say("marking.squares")] if exercise.ensemble and exercise.table.is_regression else []
    if (worked := exercise.ensemble) and not worked.ensemble.is_bagged:
        return (worked.say("marking", value=f"{allowed_error(worked):g}"), *squares)
    allowed = fixed(tolerance(exercise, 0), exercise.style.digits)
    notes = [exercise.say("marking.relative" if exercise.table.is_regression else "marking.tolerance", value=allowed)]
    notes += squares
    if exercise.has_numbers and exercise.countable:
        notes.append(exercise.say("marking.thresholds"))
    if exercise.splits:
        key = "follow" if is_scaled else "split_pre" if exercise.pruning == "pre" else "split"
        notes.append(exercise.say(f"marking.{key}"))
    return tuple(notes)


def _questions(exercise: Exercise, answers: bool) -> Iterator[Question]:
    if exercise.ensemble:
        for task in tasks_of(exercise, exercise.ensemble):
            yield exercise.question(task.text, task.marks, task.key if answers else task.room)
        return
    yield impurity_question(exercise, answers)
    yield from (split_question(exercise, split, answers) for split in exercise.splits)
    ask = exercise.say("ask.draw_means" if exercise.table.is_regression else "ask.draw")
    yield exercise.question(ask, _TREE_MARKS, [_picture(exercise, exercise.grown) if answers else Space(_TREE_ROOM)])
    if exercise.pruning == "post" and exercise.decisions:
        yield post_pruning_question(exercise, answers)
        block = _picture(exercise, exercise.final) if answers else Space(_PRUNED_TREE_ROOM)
        yield exercise.question(exercise.say("ask.draw_pruned"), _PRUNED_TREE_MARKS, [block])
    if question := prediction_question(exercise, answers):
        yield question


def _picture(exercise: Exercise, tree: nx.DiGraph) -> Illustration:
    style = replace(exercise.style, layout=exercise.style.layout or "cards", title=None)
    if not exercise.has_missing:
        tree = copy_of(tree)  # where CART would send a missing value is no part of the answer
        for parent, child in tree.edges:
            set_branches(tree, parent, {child: branch_to(tree, child)._replace(missing=False)})
    drawing = Drawing(tree, style, View(), exercise.table, exercise.wording.fonts)
    diagram, scene = tree_within(drawing, _TREE_PAPER)
    return Illustration(scene, mermaid=chart(diagram))


def quiz_of(exercise: Exercise, sheet: Document) -> Quiz:
    """The exercise for a site, with the task and the working that it has on paper. `sheet` has no answers."""
    if exercise.ensemble:
        tasks = (((Paragraph(each.text),), each) for each in tasks_of(exercise, exercise.ensemble))
        parts = [QuizPart(asked, asked, tuple(task.answers), tuple(task.key)) for asked, task in tasks]
        return Quiz(sheet.footer, _opening_of(sheet), tuple(parts))
    root, first = exercise.explanation.node(0), impurity_question(exercise, True)
    asked = (Paragraph(exercise.sentences(exercise.say("quiz.whole"), given_figures(exercise, root))),)
    parts = [QuizPart(asked, asked, (_impurity_answer(exercise, 0, root.impurity(exercise.criterion)),), first.blocks)]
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
        yield _impurity_answer(exercise, number, split.working.impurity(exercise.criterion))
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


def _impurity_answer(exercise: Exercise, number: int, value: float) -> Answer:
    label = exercise.say("quiz.impurity", impurity=exercise.impurity_name)
    return figure_answer(exercise, f"impurity {number}", label, value)

"""A whole sheet, or its key, from an exercise."""

from collections.abc import Iterator
from dataclasses import replace

import networkx as nx

from dtviz.diagram.content.formatting import fixed, printable
from dtviz.diagram.drawing import Drawing
from dtviz.diagram.layout.pages.paginate import Paper
from dtviz.diagram.style import View
from dtviz.documents.exercises.sheets.blocks import (
    TEXT_WIDTH,
    Blanks,
    Bullets,
    KeyPicture,
    Question,
    SheetBlock,
    SheetContent,
    SheetText,
    Space,
)
from dtviz.documents.exercises.sheets.exercise import Exercise
from dtviz.documents.exercises.sheets.growing import impurity_question, split_question
from dtviz.documents.exercises.sheets.instructions import formulas_of, logarithms_of, rules_of
from dtviz.documents.exercises.sheets.prediction import prediction_question
from dtviz.documents.exercises.sheets.pruning import post_pruning_question
from dtviz.documents.exercises.sheets.tables import data_tables
from dtviz.documents.exercises.sheets.working import tolerance
from dtviz.documents.paper import tree_within
from dtviz.documents.worked.excerpt import excerpt_of, spread_rows
from dtviz.tree.builder import copy_of, set_branch
from dtviz.tree.splits import branch_to, features_asked

_TREE_MARKS, _PRUNED_TREE_MARKS = 4, 2
_TREE_ROOM, _PRUNED_TREE_ROOM = 240, 170
_TREE_PAPER = Paper(TEXT_WIDTH, 440, 2, 8, 9.9, plain=True)
_SAMPLE_ROWS, _SAMPLE_EMS = 8, 48


def sheet_of(exercise: Exercise, answers: bool, variant: int | None = None, seed: int = 0) -> SheetContent:
    questions = tuple(_questions(exercise, answers))
    kind = "key" if answers else "sheet" if variant is None else "exam"
    title = printable(exercise.style.title or exercise.say(f"title.{kind}", target=exercise.target))
    which = "" if variant is None else exercise.say("variant", number=variant)
    facts = [
        exercise.say("answers") if answers and exercise.style.title else "",
        which,
        exercise.say("seed", seed=seed) if answers and variant is not None else "",
        exercise.say("total", count=sum(each.marks for each in questions)),
    ]
    opening = tuple(_opening(exercise, answers))
    names = exercise.names
    return SheetContent(
        title, names.facts(*facts), names.facts(names.short(title), which), names.words.lang, opening, questions
    )


def _opening(exercise: Exercise, answers: bool) -> Iterator[SheetBlock]:
    names, table = exercise.names, exercise.table
    if not answers:
        yield Blanks(tuple(exercise.say(f"blank.{key}") for key in ("name", "number", "score")))
    algorithm = names.words(f"algorithm.{exercise.algorithm.name}")
    task = exercise.say("task", target=exercise.target, algorithm=algorithm)
    if exercise.countable:
        yield SheetText(task)
        yield from data_tables(exercise, table, range(len(table)), table.features)
    else:
        rows = spread_rows(len(table), _SAMPLE_ROWS)
        shown = excerpt_of(table, rows, names, _SAMPLE_EMS, features_asked(exercise.grown)).features
        size = {"rows": f"{table.samples:,}", "count": len(table.features)}
        yield SheetText(exercise.sentences(task, exercise.say("sample", **size)))
        yield from data_tables(exercise, table, rows, [table.columns[each] for each in shown])
    if exercise.held_out is not None and exercise.lists_held_out:
        yield SheetText(exercise.say("heading.held_out"), "heading")
        yield from data_tables(exercise, exercise.held_out, range(len(exercise.held_out)), exercise.held_out.features)
    yield SheetText(exercise.say("heading.rules"), "heading")
    yield Bullets(rules_of(exercise))
    if answers:
        yield SheetText(exercise.say("heading.marking"), "heading")
        yield Bullets(_marking_notes(exercise))
    else:
        yield from (*formulas_of(exercise), *logarithms_of(exercise))


def _marking_notes(exercise: Exercise) -> tuple[str, ...]:
    allowed = fixed(tolerance(exercise, 0), exercise.style.digits)
    notes = [exercise.say("marking.relative" if exercise.table.is_regression else "marking.tolerance", value=allowed)]
    if exercise.has_numbers and exercise.countable:
        notes.append(exercise.say("marking.thresholds"))
    if exercise.splits:
        notes.append(exercise.say("marking.split_pre" if exercise.pruning == "pre" else "marking.split"))
    return tuple(notes)


def _questions(exercise: Exercise, answers: bool) -> Iterator[Question]:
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


def _picture(exercise: Exercise, tree: nx.DiGraph) -> KeyPicture:
    style = replace(exercise.style, layout=exercise.style.layout or "cards", title=None)
    if not exercise.has_missing:
        tree = copy_of(tree)  # where CART would send a missing value is no part of the answer
        for parent, child in tree.edges:
            set_branch(tree, parent, child, branch_to(tree, child)._replace(missing=False))
    drawing = Drawing(tree, style, View(), exercise.table, exercise.names.fonts)
    return KeyPicture(tree_within(drawing, _TREE_PAPER)[1])

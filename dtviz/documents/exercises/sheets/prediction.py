"""The question on prediction: rows that the table does not have, which end in different leaves."""

from dataclasses import replace

import numpy as np

from dtviz.documents.exercises.sheets.exercise import Exercise
from dtviz.documents.exercises.sheets.tables import data_tables
from dtviz.documents.model import Block, Points, Question
from dtviz.documents.worked.wording import prediction_at
from dtviz.learn.criteria import Array
from dtviz.learn.working.ensembles import seeded
from dtviz.learn.working.new_row import rows_of, values_of
from dtviz.table.model import Column, Numeric, Table
from dtviz.tree.predict import predict_rows
from dtviz.tree.route import route
from dtviz.tree.splits import branches_of, feature_of, features_asked
from dtviz.tree.values import value_of
from dtviz.tree.walk import Node, is_leaf, path_to

_ROW_IDS, _MARKS = ("A", "B", "C"), 3
_DRAWN = 300
_BLANK = "_" * 8


def prediction_question(exercise: Exercise, answers: bool) -> Question | None:
    """None if the tree asks nothing."""
    drawn, picked = rows_to_predict(exercise)
    if not picked:
        return None
    asked = features_asked(exercise.grown)
    features = [each for each in drawn.features if exercise.countable or each.name in asked]
    predictions = {name: _prediction_text(exercise, leaf) for name, (_, leaf) in picked.items()}
    cells = predictions if answers else dict.fromkeys(picked, _BLANK)
    blocks: list[Block] = [*data_tables(exercise, drawn, [row for row, _ in picked.values()], features, cells)]
    if answers:
        paths = {name: exercise.wording.where(exercise.final, leaf) for name, (_, leaf) in picked.items()}
        texts = (exercise.labelled(name, f"{paths[name]} → {predictions[name]}") for name in picked)
        blocks.append(Points(tuple(texts)))
    ask = exercise.say("ask.predict_pruned" if exercise.pruning == "post" else "ask.predict", target=exercise.target)
    return exercise.question(ask, _MARKS, blocks)


def rows_to_predict(exercise: Exercise) -> tuple[Table, dict[str, tuple[int, Node]]]:
    """A table of new rows and, by its name on the sheet, each one that is asked for, with its leaf."""
    drawn = _drawn_rows(exercise.table)
    picked = _pick(exercise, drawn) if len(exercise.final) > 1 else {}
    return drawn, dict(zip(_ROW_IDS, picked.items(), strict=False))


def _prediction_text(exercise: Exercise, leaf: Node) -> str:
    if exercise.table.is_regression and exercise.table.target.kind == "number":
        return exercise.formulas.figure(float(prediction_at(exercise.final, leaf)))
    return exercise.wording.answer_at(exercise.final, leaf)


def _drawn_rows(table: Table) -> Table:
    """Each cell is one of its column's values, or a number between two of them."""
    random = seeded(0)

    def drawn(column: Column) -> Column:
        known = np.flatnonzero(~column.missing)
        first, second = (column.take(random.choice(known if len(known) else [0], _DRAWN)) for _ in range(2))
        if not isinstance(first, Numeric) or not isinstance(second, Numeric) or first.kind != "number":
            return first
        decimals = next((n for n in range(9) if np.allclose(first.numbers.round(n), first.numbers, 0, 1e-12)), None)
        middles = (first.numbers + second.numbers) / 2
        return first if decimals is None else replace(first, numbers=middles.round(decimals))

    return Table(drawn(table.target), tuple(map(drawn, table.features)))


def _pick(exercise: Exercise, drawn: Table) -> dict[int, Node]:
    """Rows with their leaves. New rows come first, then another answer, another leaf, and a longer path."""
    tree, leaves = exercise.final, predict_rows(exercise.final, drawn.columns, len(drawn)).leaves
    printed = [exercise.table] * exercise.countable + [exercise.held_out] * exercise.lists_held_out
    cells, seen = rows_of(drawn.features), {row for table in printed if table for row in rows_of(table.features)}
    clear = [
        row
        for row in np.flatnonzero(~_in_doubt(exercise, drawn)).tolist()
        if leaves[row] is not None and is_leaf(tree, leaves[row])
    ]
    waiting = list({cells[row]: row for row in clear}.values())
    picked: dict[int, Node] = {}

    def appeal(row: int) -> tuple[bool, bool, bool, int]:
        answers = [value_of(tree, leaf).prediction for leaf in picked.values()]
        leaf = leaves[row]
        is_new_answer = value_of(tree, leaf).prediction not in answers
        return cells[row] not in seen, is_new_answer, leaf not in picked.values(), len(path_to(tree, leaf))

    while waiting and len(picked) < len(_ROW_IDS):
        waiting.remove(row := max(waiting, key=appeal))
        picked[row] = leaves[row]
    return picked


def _in_doubt(exercise: Exercise, drawn: Table) -> Array:
    """Rows that another right tree could send elsewhere: between a cut's neighbours, or in neither of two groups."""
    tree, table, doubtful = exercise.final, exercise.table, np.zeros(len(drawn), bool)
    trained = {node: rows for node, rows, _ in route(tree, table.columns, len(table))}
    for node, rows, _ in route(tree, drawn.columns, len(drawn)):
        if is_leaf(tree, node) or (test := next(iter(branches_of(tree, node).values()))).op == "=":
            continue
        feature = feature_of(tree, node)
        new, old = drawn.columns[feature].take(rows), table.columns[feature].take(trained[node])
        if isinstance(new, Numeric) and isinstance(old, Numeric):
            below = old.numbers[old.numbers <= test.boundary].max(initial=-np.inf)
            above = old.numbers[old.numbers > test.boundary].min(initial=np.inf)
            doubtful[rows[(below < new.numbers) & (new.numbers < above)]] = True
        else:
            doubtful[rows[~np.isin(values_of(new), values_of(old))]] = True
    return doubtful

"""The questions on pruning. A node is judged on the held-out rows that reach it, so the order does not matter."""

from typing import NamedTuple

import networkx as nx
import numpy as np

from dtviz.diagram.content.formatting import weight_text
from dtviz.documents.exercises.sheets.exercise import Exercise
from dtviz.documents.exercises.sheets.tables import figure_table
from dtviz.documents.model import Blanks, Block, Paragraph, Question
from dtviz.documents.worked.solution import WorkedSplit
from dtviz.documents.worked.wording import prediction_at
from dtviz.learn.criteria import Array
from dtviz.learn.pruning.decisions import HoldOutDecision
from dtviz.tree.route import Router
from dtviz.tree.splits import branches_of
from dtviz.tree.walk import Node

_MARKS_FOR_A_DECISION = 2


class _Tally(NamedTuple):
    """The held-out rows at a node, and how many of them are right if it is a leaf, and if it is split."""

    rows: str
    label: str
    as_leaf: str
    as_split: str


def pre_pruning_blocks(exercise: Exercise, split: WorkedSplit, answers: bool) -> list[Block]:
    tree, held = exercise.unpruned, exercise.validation
    decision = next(each for each in exercise.decisions if each.node == split.node)
    if answers:
        tally = _tally(exercise, tree, decision)
        text = exercise.say("pre.tally", **tally._asdict())
        return [Paragraph(text), Paragraph(exercise.say(f"pre.{decision.outcome}", label=tally.label), "strong")]
    blanks = Blanks(tuple(exercise.say(f"blank.{key}") for key in ("as_leaf", "as_split", "made")))
    if exercise.lists_held_out:
        return [blanks]
    router = Router(tree, held.columns, len(held))
    fork = router.fork(split.node, *router.reach(split.node))
    ends = {child: fork.children[child][0] for child in branches_of(tree, split.node) if child in fork.children}
    return [_given_counts(exercise, tree, ends | {split.node: fork.stopped[0]}), blanks]


def post_pruning_question(exercise: Exercise, answers: bool) -> Question:
    tree, held = exercise.grown, exercise.validation
    header = tuple(exercise.say(f"post.{key}") for key in ("node", "rows", "as_split", "as_leaf", "decision"))
    blocks: list[Block] = []
    if not exercise.lists_held_out:
        walk = Router(tree, held.columns, len(held)).walk()
        blocks.append(_given_counts(exercise, tree, {node: fork.stopped[0] for node, _, _, fork in walk}))
    rows = []
    for decision in exercise.decisions:
        tally = _tally(exercise, tree, decision)
        outcome = exercise.say(f"post.{decision.outcome}", label=tally.label)
        cells = (exercise.wording.where(tree, decision.node), tally.rows, tally.as_split, tally.as_leaf, outcome)
        rows.append(cells if answers else ("",) * len(cells))
    blocks.append(figure_table(exercise, header, rows, wide=0, form=not answers))
    if answers:
        total = _counts(exercise, np.arange(len(held))).sum()
        before, after = exercise.decisions[0].before, max(max(each.before, each.after) for each in exercise.decisions)
        right = {"before": weight_text(round(before * total, 6)), "after": weight_text(round(after * total, 6))}
        blocks.append(Paragraph(exercise.say("post.result", total=weight_text(total), **right), "strong"))
    return exercise.question(exercise.say("ask.post"), _MARKS_FOR_A_DECISION * len(rows), blocks)


def _tally(exercise: Exercise, tree: nx.DiGraph, decision: HoldOutDecision) -> _Tally:
    held = exercise.validation
    rows = Router(tree, held.columns, len(held)).reach(decision.node)[0]
    label = prediction_at(tree, decision.node)
    as_leaf = _counts(exercise, rows)[held.classes.values.index(label)]
    change = _counts(exercise, decision.fixed).sum() - _counts(exercise, decision.broken).sum()
    as_split = as_leaf + change if decision.method == "pre" else as_leaf - change
    listed = exercise.wording.row_ids(held, rows.tolist()) if exercise.lists_held_out else _class_counts(exercise, rows)
    return _Tally(listed, exercise.wording.answer(label), weight_text(as_leaf), weight_text(as_split))


def _given_counts(exercise: Exercise, tree: nx.DiGraph, ends: dict[Node, Array]) -> Block:
    """For held-out rows that are not printed: the classes of those that end at each node."""
    rows = [
        (exercise.wording.where(tree, node), _class_counts(exercise, rows)) for node, rows in ends.items() if len(rows)
    ]
    if not rows:
        return Paragraph(exercise.say("no_held_out"))
    return figure_table(exercise, (exercise.say("post.ends"), exercise.say("post.counts")), rows, wide=0)


def _class_counts(exercise: Exercise, rows: Array) -> str:
    return exercise.counts_text(_counts(exercise, rows))


def _counts(exercise: Exercise, rows: Array) -> Array:
    """The weight of each class among these held-out rows."""
    held = exercise.validation
    weights = None if held.sizes is None else held.sizes[rows]
    return np.bincount(held.classes.codes[rows], weights, len(exercise.table.classes.values))

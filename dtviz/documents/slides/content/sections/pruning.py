"""Pruning one split at a time, against validation rows or by C4.5's estimates: the rule, and each decision."""

from collections.abc import Iterator
from dataclasses import replace
from statistics import NormalDist
from typing import cast

import numpy as np

from dtviz.diagram.content.formatting import fixed, percent_text, weight_text
from dtviz.documents.math.notation import UPPER_LIMITS
from dtviz.documents.math.terms import Formula
from dtviz.documents.model import Paragraph, Room, Slide, SlideBlock, TextTable, bulleted, paragraphs
from dtviz.documents.slides.content.materials import Materials, RowMarks, phrasebook
from dtviz.documents.slides.content.pictures import LineChart, Mix, RowCard, Segment, round_axis
from dtviz.documents.slides.content.sections.opening import data_table
from dtviz.documents.slides.content.trees import TreePicture
from dtviz.documents.worked.wording import spread_rows
from dtviz.graphics.charts import Plot, Series
from dtviz.learn.criteria import Array
from dtviz.learn.pruning.decisions import ErrorDecision, HoldOutDecision
from dtviz.learn.pruning.pessimistic import DEFAULT_CONFIDENCE, PRUNE_SLACK, ErrorEstimate
from dtviz.learn.working.sizes import splits_of
from dtviz.tree.values import value_of
from dtviz.tree.walk import Node, preorder

_LARGEST_LEAF = 20


def rule_slide(materials: Materials, room: Room) -> Slide:
    marks = replace(materials.marks, table=materials.validation)
    say = phrasebook(materials, f"hold_out.{materials.pruning}")
    table, excerpt = data_table(materials, marks, spread_rows(len(marks.table), min(room.lines - 6, 10)), room.ems)
    held_out = materials.wording.words("slides.hold_out.rows", count=marks.table.samples)
    kicker = materials.wording.facts(say("name"), held_out, excerpt)
    return Slide(kicker, say("title"), say("notes"), (*paragraphs(say("text")), table))


def decision_slides(materials: Materials, most: int) -> Iterator[Slide]:
    """Of many decisions, those that change the tree come first, and then the largest nodes."""
    decisions = materials.explanation.decisions

    def interest(step: int) -> tuple[bool, float]:
        changes = (decisions[step].outcome == "kept") == (decisions[step].method == "pre")
        return not changes, -(value_of(materials.unpruned, decisions[step].node).size or 0)

    for step in sorted(sorted(range(len(decisions)), key=interest)[:most]):
        yield decision_slide(materials, step)


def decision_slide(materials: Materials, step: int) -> Slide:
    marks = replace(materials.marks, table=materials.validation)
    wording, decisions, say = materials.wording, materials.explanation.decisions, phrasebook(materials, "hold_out")
    decision = decisions[step]
    assert isinstance(decision, HoldOutDecision)
    method, feature = decision.method, wording.quoted_name(decision.feature)
    titles = say(f"{method}.before", feature=feature), say(f"{method}.after", feature=feature)
    cards = [_right_rows(marks, *each) for each in zip(titles, materials.explanation.right_rows(step), strict=True)]
    change = "rises" if decision.after > decision.before else "falls" if decision.after < decision.before else "stays"
    effect = say(change, before=percent_text(decision.before, 1), after=percent_text(decision.after, 1))
    key = wording.sentences(
        say("hollow" if marks.has_chips else "bar"), say(f"{method}.pale") * (decision.outcome == "pruned")
    )
    which = say("number", number=step + 1, count=len(decisions))
    return Slide(
        wording.facts(say(f"{method}.name"), which, wording.where(materials.unpruned, decision.node)),
        say(f"{method}.{decision.outcome}", feature=feature, effect=effect),
        say("notes"),
        (
            marks.cards(cards),
            Paragraph(say("better" if change == "rises" else "no_better"), "strong"),
            Paragraph(key, "aside"),
        ),
        (tree_at_decision(materials, step),),
        left_share=0.48,
    )


def tree_at_decision(materials: Materials, step: int) -> TreePicture:
    """The tree with the split in question, which is pale if it goes. It is as the earlier decisions left it."""
    tree, decisions = materials.unpruned, materials.explanation.decisions
    decision, every_split = decisions[step], splits_of(tree)
    made: frozenset[Node]
    if decision.method == "pre":
        made = frozenset({decision.node, *(each.node for each in decisions[:step] if each.outcome == "kept")})
    else:
        made = splits_of(tree, {each.node for each in decisions[:step] if each.outcome == "pruned"})
    faded = frozenset({decision.node} if decision.outcome == "pruned" else ())
    return replace(materials.bare, made=made, closed=every_split - made, current=decision.node, faded=faded)


def _right_rows(marks: RowMarks, title: str, right: Array) -> RowCard:
    table, theme = marks.table, marks.theme
    sizes = np.ones(len(table)) if table.sizes is None else table.sizes
    hits, total = sizes[right].sum().item(), sizes.sum().item()
    figure = percent_text(hits / total, 1)
    if table.weights is None:
        figure = marks.wording.words(
            "slides.hold_out.right", right=weight_text(hits), count=weight_text(total), share=figure
        )
    sides = ((hits, theme.muted), (total - hits, theme.rule))
    chips = (marks.chip(row, not right[row]) for row in range(len(table)) if marks.has_chips)
    return RowCard(
        Mix(tuple(Segment(weight_text(n), color, n) for n, color in sides if n), tuple(chips)), title, figure
    )


def pessimistic_slides(materials: Materials, most: int) -> Iterator[Slide]:
    say = phrasebook(materials, "pessimistic")
    confidence = materials.explanation.options.confidence or DEFAULT_CONFIDENCE
    estimate = ErrorEstimate(confidence)
    points = tuple((float(rows), estimate([rows]) / rows) for rows in range(1, _LARGEST_LEAF + 1))
    axes = round_axis(say("leaf_rows"), _LARGEST_LEAF), round_axis(say("rate"), points[0][1], in_percent=True, most=4)
    plot = Plot((Series(points, materials.marks.theme.ink),), *axes)
    text = bulleted(say("text", confidence=f"{confidence:g}", slack=PRUNE_SLACK))
    yield Slide(say("name"), say("title"), say("notes"), text, (LineChart(plot, say("curve")),))

    decisions = [each for each in materials.explanation.decisions if isinstance(each, ErrorDecision)]
    if materials.table.weights is None:
        yield _limit_slide(materials, decisions[0], confidence)
    # Once a branch is raised, the tree is no longer a part of the one that was grown, and cannot be drawn from it.
    drawable = next((step + 1 for step, each in enumerate(decisions) if each.outcome == "raised"), len(decisions))
    ranked = sorted(range(drawable), key=lambda step: (decisions[step].outcome == "kept", -decisions[step].samples))
    for step in sorted(ranked[:most]):
        yield _estimates_slide(materials, step, decisions[step], estimate)


def _limit_slide(materials: Materials, decision: ErrorDecision, confidence: float) -> Slide:
    """The two formulas of the upper limit, worked on a pure leaf and on the first node that is tried as a leaf."""
    rows, errors = decision.samples, decision.errors
    say, formulas, z = phrasebook(materials, "pessimistic"), materials.formulas, -NormalDist().inv_cdf(confidence)
    whole, (pure, *mixed) = max(round(rows), 1), UPPER_LIMITS
    left: tuple[SlideBlock, ...] = (
        Paragraph(say("pure_leaf"), "strong"),
        pure,
        *formulas.limit_worked(0, whole, ErrorEstimate(confidence)([whole]) / whole, confidence),
    )
    right: tuple[SlideBlock, ...] = (
        Paragraph(say("mixed_leaf", z=formulas.figure(z)), "strong"),
        *mixed,
        *(formulas.limit_worked(errors, rows, decision.leaf / rows, confidence) if 1 <= errors < rows - 0.5 else ()),
    )
    return Slide(say("name"), say("limit_title"), say("limit_notes"), left, right, left_share=0.36)


def _estimates_worked(
    materials: Materials, tree: TreePicture, node: Node, estimate: ErrorEstimate
) -> Iterator[Formula]:
    """For the subtree at a node, and for one leaf in its place."""
    say, explanation = phrasebook(materials, "pessimistic"), materials.explanation
    below = [child for each, _ in preorder(tree.tree, node) if each in tree.made for child in tree.tree.succ[each]]
    for outcome, nodes in (("kept", sorted(set(below) - tree.made, key=hash)), ("pruned", [node])):
        leaves = (explanation.node(cast(int, each)) for each in nodes)
        limits = [(each.samples, estimate(each.counts) / each.samples) for each in leaves if each.samples]
        yield materials.formulas.estimate_worked(say(f"if_{outcome}"), limits)


def _estimates_slide(materials: Materials, step: int, decision: ErrorDecision, estimate: ErrorEstimate) -> Slide:
    wording = materials.wording
    say, tree = phrasebook(materials, "pessimistic"), tree_at_decision(materials, step)
    estimates = {"kept": decision.subtree, "pruned": decision.leaf, "raised": decision.branch}
    rows = tuple(
        replace(
            materials.marks.line((say(f"if_{outcome}"), "", fixed(errors, 2)), outcome == decision.outcome),
            bar=errors / max(estimates.values()),
        )
        for outcome, errors in estimates.items()
    )
    seen = say("seen", errors=weight_text(decision.errors), count=weight_text(decision.samples))
    which = wording.words("slides.hold_out.number", number=step + 1, count=len(materials.explanation.decisions))
    return Slide(
        wording.facts(say("name"), which, wording.where(tree.tree, decision.node)),
        say(decision.outcome, feature=wording.quoted_name(decision.feature)),
        say("decision_notes"),
        (
            Paragraph(seen if materials.table.weights is None else say("weighted")),
            TextTable((say("choice"), "", say("estimate")), rows, "lrr"),
            *paragraphs(wording.words("slides.hold_out.post.pale") * bool(tree.faded), "aside"),
        ),
        (tree,),
        () if materials.table.weights is not None else (*_estimates_worked(materials, tree, decision.node, estimate),),
        0.5,
    )

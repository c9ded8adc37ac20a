"""How large a tree should be: its error against its size, and each way to prune it."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from math import log10
from statistics import NormalDist
from typing import cast

import numpy as np

from dtviz.diagram.content.formatting import decimals_for, fixed, percent_text, weight_text
from dtviz.documents.math import Formula
from dtviz.documents.model import (
    Paragraph,
    Room,
    Slide,
    SlideBlock,
    TableRow,
    TextTable,
    bulleted,
    numbered,
    paragraphs,
)
from dtviz.documents.slides.content.materials import Materials, RowMarks, phrasebook
from dtviz.documents.slides.content.opening import data_table
from dtviz.documents.slides.content.pictures import (
    CardRow,
    Chip,
    LineChart,
    Mix,
    RowCard,
    TreePicture,
    round_axis,
    segments_of,
)
from dtviz.documents.worked.formulas import Formulas
from dtviz.documents.worked.notation import COST_COMPLEXITY, UPPER_LIMITS
from dtviz.documents.worked.wording import spread_rows
from dtviz.graphics.charts import Axis, Plot, Series, round_steps
from dtviz.graphics.colors import mix
from dtviz.learn.criteria import Array
from dtviz.learn.pruning.cost_complexity import scheme_for
from dtviz.learn.pruning.decisions import ErrorDecision, HoldOutDecision, PruningStep
from dtviz.learn.pruning.pessimistic import DEFAULT_CONFIDENCE, PRUNE_SLACK, ErrorEstimate
from dtviz.learn.working.explain import FOLDS, LinkCost, error_curve, link_costs, split_nodes
from dtviz.tree.splits import branches_of, feature_of
from dtviz.tree.values import value_of
from dtviz.tree.walk import Node, preorder

# Past this many leaves the axis is logarithmic, or the early fall would not show.
_MOST_ON_EVEN_AXIS = 25
_WORST_SHOWN, _FEWEST_SIZES = 4, 5
# A step is worked once the tree is down to this many leaves.
_MOST_LEAVES = 7
_COST_LINES, _WIDEST_QUESTION = 3, 9
_LARGEST_LEAF = 20


def pruning_slides(materials: Materials, most: int, room: Room, sections: Collection[str]) -> Iterator[Slide]:
    """The way to prune, and the `most` telling decisions. Pre-pruning's belong with the growing, if that is taught."""
    explanation = materials.explanation
    if len(explanation.sequence) > 1:
        yield from _cost_complexity_slides(materials, (most + 1) // 3 or 1, room, "overfitting" not in sections)
    elif explanation.decisions and explanation.validation is None:
        yield from _pessimistic_slides(materials, most)
    elif explanation.decisions:
        yield _hold_out_slide(materials, room)
        if materials.pruning != "pre" or "growing" not in sections:
            yield from _decision_slides(materials, most)


def overfitting_slides(materials: Materials) -> Iterator[Slide]:
    theme, table = materials.marks.theme, materials.table
    say, curve = phrasebook(materials, "overfitting"), error_curve(materials.explanation)
    if curve.folds > 1:
        yield _folds_slide(materials, curve.folds)
    largest, formulas = curve.leaves[-1], _formulas(materials, curve.unseen[-1:])
    # The first sizes may be so much worse that they would flatten all the others.
    first = next(place for place, error in enumerate(curve.unseen) if error <= _WORST_SHOWN * curve.unseen[-1])
    if len(curve.leaves) - first >= _FEWEST_SIZES:
        curve = curve._replace(
            leaves=curve.leaves[first:], training=curve.training[first:], unseen=curve.unseen[first:]
        )

    def across(leaves: int) -> float:
        return log10(leaves) if largest > _MOST_ON_EVEN_AXIS else leaves

    def error_text(error: float) -> str:
        return formulas.figure(error) if curve.is_squared else percent_text(error, 1)

    measure = "rate" if not curve.is_squared else "mse" if table.is_regression else "shares"
    up = round_axis(say(measure), max(*curve.training, *curve.unseen), in_percent=not curve.is_squared)
    places, best = [across(each) for each in curve.leaves], curve.unseen.index(min(curve.unseen))
    series = (
        Series(tuple(zip(places, curve.training, strict=True)), theme.muted, say("training"), dashed=True),
        Series(tuple(zip(places, curve.unseen, strict=True)), theme.ink, say("unseen")),
    )
    ticks = tuple((across(each), f"{each:,}") for each in _size_ticks(curve.leaves[0], largest))
    axes = Axis.through(say("leaves"), ticks), up
    points = (
        say("full", count=largest, training=error_text(curve.training[-1]), unseen=error_text(curve.unseen[-1])),
        say("lowest", count=curve.leaves[best], unseen=error_text(curve.unseen[best])),
    )
    overfits = error_text(curve.unseen[-1]) != error_text(curve.unseen[best])
    flatters = curve.unseen[-1] > curve.training[-1] and error_text(curve.unseen[-1]) != error_text(curve.training[-1])
    verdict = "overfits" if overfits else "flatters" if flatters else "neither"
    method = say(("validation", "one_fold", "folds")[min(curve.folds, 2)], count=curve.folds, parts=FOLDS)
    text: tuple[SlideBlock, ...] = (
        *bulleted(*points),
        Paragraph(say(f"{verdict}.text"), "strong"),
        Paragraph(materials.wording.sentences(say(f"{measure}_is") if curve.is_squared else "", method), "aside"),
    )
    picture = LineChart(Plot(series, *axes, (places[best], curve.unseen[best])), materials.wording.sentences(*points))
    yield Slide(say("kicker"), say(f"{verdict}.title"), say("notes"), (picture,), text, left_share=0.6)


def _folds_slide(materials: Materials, folds: int) -> Slide:
    """Cross-validation, as the parts of the table in its first, second and last round."""
    say, theme = phrasebook(materials, "folds"), materials.marks.theme
    cards = []
    for held in sorted({1, 2, folds}):
        chips = (
            Chip(str(part), theme.ink if part == held else theme.border, part != held) for part in range(1, folds + 1)
        )
        segments = segments_of((theme.ink, theme.border), (1, folds - 1))
        cards.append(RowCard(Mix(segments, tuple(chips)), say("round", number=held), say("tested", number=held)))
    picture = CardRow(tuple(cards), say("described", count=folds), stacked=True)
    return Slide(
        say("kicker"), say("title"), say("notes"), numbered(say("text", count=folds)), (picture,), left_share=0.45
    )


def _size_ticks(smallest: int, largest: int) -> list[int]:
    if largest <= _MOST_ON_EVEN_AXIS:
        return sorted({max(round(each), 1) for each in round_steps(smallest, max(largest, 2), 8)})
    steps = [digit * 10**power for power in range(8) for digit in (1, 2, 5)]
    return steps[bisect_right(steps, smallest) - 1 : bisect_left(steps, largest) + 1]


def _cost_complexity_slides(materials: Materials, most: int, room: Room, explains_folds: bool) -> Iterator[Slide]:
    steps, say = materials.explanation.sequence, phrasebook(materials, "cost")
    text = bulleted(say("error_means" if materials.table.is_regression else "error"), say("text"))
    yield Slide(
        say("name"), say("title"), say("notes"), (COST_COMPLEXITY, *text), (_cost_lines(materials),), left_share=0.48
    )
    small = [place for place in range(1, len(steps)) if steps[place - 1].leaves <= _MOST_LEAVES]
    yield from (_link_slide(materials, place) for place in small[:most])
    if explains_folds and steps[-1].cv_error is not None:
        yield _folds_slide(materials, scheme_for(materials.table.samples)[0])
    yield _sequence_slide(materials, room)


def _formulas(materials: Materials, figures: Sequence[float]) -> Formulas:
    """With enough decimals for the smallest of these figures, and to tell them all apart."""
    usual = 0 if materials.table.is_regression else materials.formulas.digits
    fewest = max(usual, decimals_for(min((each for each in figures if each > 0), default=1)) - 1)
    return replace(materials.formulas, digits=fewest).telling_apart(figures)


def _cost_lines(materials: Materials) -> LineChart:
    """The cost of the smallest subtrees as α rises."""
    say, theme = phrasebook(materials, "cost"), materials.marks.theme
    steps = materials.explanation.sequence[-_COST_LINES:]
    across = round_axis(say("alpha_axis"), steps[-1].alpha * 1.2)
    up = round_axis(say("axis"), steps[-1].error + 1.5 * across.high)
    series = []
    for place, step in enumerate(steps):
        last = min(across.high, (up.high - step.error) / step.leaves)
        color = mix(theme.ink, theme.background, 1 if place else 0.4)
        points = ((0.0, step.error), (last, step.error + last * step.leaves))
        series.append(Series(points, color, say("leaves", count=step.leaves), dashed=step is steps[-1]))
    crossing = steps[-1].alpha, steps[-1].error + steps[-1].alpha
    return LineChart(Plot(tuple(series), across, up, crossing), say("described"))


def _link_slide(materials: Materials, place: int) -> Slide:
    wording, tree = materials.wording, materials.unpruned
    steps, say = materials.explanation.sequence, phrasebook(materials, "cost")
    made, step = split_nodes(tree, {node for each in steps[:place] for node in each.nodes}), steps[place]
    costs = link_costs(tree, cast(frozenset[int], made))
    formulas = _formulas(materials, [cost.alpha for cost in costs])

    asked = {
        cost.node: wording.brief_question(feature_of(tree, cost.node), branches_of(tree, cost.node).values())
        for cost in costs
    }

    def question(node: int) -> str:
        """Splits that ask the same are told apart by their places in the picture."""
        alike = sorted(each for each in asked if asked[each] == asked[node])
        place = "left" if node == alike[0] else "right" if node == alike[-1] else "middle"
        return say(place, question=asked[node]) if alike[1:] else asked[node]

    def row(cost: LinkCost) -> TableRow:
        figures = formulas.figure(cost.added_error), str(cost.saved_leaves), formulas.figure(cost.alpha)
        return materials.marks.line((question(cost.node), *figures), cost.node in step.nodes)

    rows = tuple(map(row, costs))
    weakest = next(cost for cost in costs if cost.node in step.nodes)
    before = steps[place - 1]
    worked = formulas.alpha_worked(before.error, before.leaves, weakest.added_error, weakest.saved_leaves)
    wraps = any(wording.fonts.width(row[0], 1) > _WIDEST_QUESTION for row in rows)
    table = TextTable((say("split"), say("added"), say("saved"), "α"), rows, "lrrr", wraps=wraps)
    return Slide(
        wording.facts(say("name"), say("from_to", before=before.leaves, count=step.leaves)),
        say("link_title", question=wording.quoted(asked[weakest.node])),
        say("link_notes"),
        (Paragraph(say("link_text")), table, worked),
        (materials.bare.cut_to(made, weakest.node, faded=step.nodes),),
        left_share=0.64 if wraps else 0.55,
    )


def _sequence_slide(materials: Materials, room: Room) -> Slide:
    say = phrasebook(materials, "cost")
    steps, most = materials.explanation.sequence, min(room.lines - 8, 10)
    chosen = next(place for place, step in enumerate(steps) if step.chosen)
    start = max(min(chosen - 2, len(steps) - most), 0)
    shown = steps[start : start + most]
    formulas, tested = _formulas(materials, [step.alpha for step in shown]), steps[chosen].cv_error is not None

    def row(step: PruningStep) -> TableRow:
        unseen = ["–" if step.cv_error is None else formulas.figure(step.cv_error)] * tested
        cells = (formulas.figure(step.alpha), f"{step.leaves:,}", formulas.figure(step.error), *unseen)
        return materials.marks.line(cells, step.chosen and materials.pruning is not None)

    header = (say("from_alpha"), say("leaves_heading"), say("training"), *[say("unseen")] * tested)
    how = "tested" if tested else "given" if materials.pruning else "unpruned"
    errors = [step.cv_error for step in steps if step.cv_error is not None]
    asides = (
        say("tested.luck") * (tested and steps[chosen].cv_error != min(errors)),
        say("tested.too_large") * (tested and shown[0].cv_error is None),
    )
    text = Paragraph(say(f"{how}.text")), *paragraphs(materials.wording.sentences(*asides), "aside")
    some = say("some", shown=len(shown), count=len(steps)) if len(shown) < len(steps) else ""
    return Slide(
        materials.wording.facts(say("name"), some),
        say(f"{how}.title", leaves=say("leaves", count=steps[chosen].leaves)),
        say("sequence_notes"),
        (TextTable(header, tuple(map(row, shown)), "r" * len(header)), *text),
        (materials.finished,),
        left_share=0.52,
    )


def _hold_out_slide(materials: Materials, room: Room) -> Slide:
    marks = replace(materials.marks, table=materials.validation)
    say = phrasebook(materials, f"hold_out.{materials.pruning}")
    table, excerpt = data_table(materials, marks, spread_rows(len(marks.table), min(room.lines - 6, 10)), room.ems)
    held_out = materials.wording.words("slides.hold_out.rows", count=marks.table.samples)
    kicker = materials.wording.facts(say("name"), held_out, excerpt)
    return Slide(kicker, say("title"), say("notes"), (*paragraphs(say("text")), table))


def _decision_slides(materials: Materials, most: int) -> Iterator[Slide]:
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
        (_tree_at_decision(materials, step),),
        left_share=0.48,
    )


def _tree_at_decision(materials: Materials, step: int) -> TreePicture:
    """The tree with the split in question, which is pale if it goes. It is as the earlier decisions left it."""
    tree, decisions = materials.unpruned, materials.explanation.decisions
    decision = decisions[step]
    made: frozenset[Node]
    if decision.method == "pre":
        made = frozenset({decision.node, *(each.node for each in decisions[:step] if each.outcome == "kept")})
    else:
        made = split_nodes(tree, {each.node for each in decisions[:step] if each.outcome == "pruned"})
    return materials.bare.cut_to(made, decision.node, faded=[decision.node] if decision.outcome == "pruned" else ())


def _right_rows(marks: RowMarks, title: str, right: Array) -> RowCard:
    table, theme = marks.table, marks.theme
    sizes = np.ones(len(table)) if table.sizes is None else table.sizes
    hits, total = sizes[right].sum().item(), sizes.sum().item()
    figure = percent_text(hits / total, 1)
    if table.weights is None:
        figure = marks.wording.words(
            "slides.hold_out.right", right=weight_text(hits), count=weight_text(total), share=figure
        )
    segments = segments_of((theme.muted, theme.rule), (hits, total - hits))
    chips = (marks.chip(row, not right[row]) for row in range(len(table)) if marks.has_chips)
    return RowCard(Mix(segments, tuple(chips)), title, figure)


def _pessimistic_slides(materials: Materials, most: int) -> Iterator[Slide]:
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
    say, tree = phrasebook(materials, "pessimistic"), _tree_at_decision(materials, step)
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

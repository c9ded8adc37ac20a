"""How large a tree should be: its error against its size, and CART's cost-complexity pruning."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import log10
from typing import cast

from dtviz.diagram.content.formatting import decimals_for, percent_text
from dtviz.documents.math.formulas import Formulas
from dtviz.documents.math.notation import COST_COMPLEXITY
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
from dtviz.documents.slides.content.materials import Materials, phrasebook
from dtviz.documents.slides.content.pictures import CardRow, Chip, LineChart, Mix, RowCard, Segment, round_axis
from dtviz.graphics.charts import Axis, Plot, Series, round_steps
from dtviz.graphics.colors import mix
from dtviz.learn.pruning.cost_complexity import scheme_for
from dtviz.learn.pruning.decisions import PruningStep
from dtviz.learn.working.sizes import FOLDS, LinkCost, error_curve, link_costs, splits_of
from dtviz.tree.splits import branches_of, feature_of

# Past this many leaves the axis is logarithmic, or the early fall would not show.
_MOST_ON_EVEN_AXIS = 25
_WORST_SHOWN, _FEWEST_SIZES = 4, 5
# A step is worked once the tree is down to this many leaves.
_MOST_LEAVES = 7
_COST_LINES, _WIDEST_QUESTION = 3, 9


def overfitting_slides(materials: Materials) -> Iterator[Slide]:
    theme, table = materials.marks.theme, materials.table
    say, curve = phrasebook(materials, "overfitting"), error_curve(materials.explanation)
    if curve.folds > 1:
        yield folds_slide(materials, curve.folds)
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


def folds_slide(materials: Materials, folds: int) -> Slide:
    """Cross-validation, as the parts of the table in its first, second and last round."""
    say, theme = phrasebook(materials, "folds"), materials.marks.theme
    cards = []
    for held in sorted({1, 2, folds}):
        chips = (
            Chip(str(part), theme.ink if part == held else theme.border, part != held) for part in range(1, folds + 1)
        )
        segments = Segment("1", theme.ink, 1), Segment(str(folds - 1), theme.border, folds - 1)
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


def cost_complexity_slides(materials: Materials, most: int, room: Room, explains_folds: bool) -> Iterator[Slide]:
    steps, say = materials.explanation.sequence, phrasebook(materials, "cost")
    text = bulleted(say("error_means" if materials.table.is_regression else "error"), say("text"))
    yield Slide(
        say("name"), say("title"), say("notes"), (COST_COMPLEXITY, *text), (_cost_lines(materials),), left_share=0.48
    )
    small = [place for place in range(1, len(steps)) if steps[place - 1].leaves <= _MOST_LEAVES]
    yield from (_link_slide(materials, place) for place in small[:most])
    if explains_folds and steps[-1].cv_error is not None:
        yield folds_slide(materials, scheme_for(materials.table.samples)[0])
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
    made, step = splits_of(tree, {node for each in steps[:place] for node in each.nodes}), steps[place]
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
    picture = replace(
        materials.bare, made=made, closed=splits_of(tree) - made, current=weakest.node, faded=frozenset(step.nodes)
    )
    return Slide(
        wording.facts(say("name"), say("from_to", before=before.leaves, count=step.leaves)),
        say("link_title", question=wording.quoted(asked[weakest.node])),
        say("link_notes"),
        (Paragraph(say("link_text")), table, worked),
        (picture,),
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

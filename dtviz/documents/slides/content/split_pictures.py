"""One candidate split as a picture: its rows flowing down the branches, its gain as an area, or a scatter plot."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from dtviz.diagram.regions.cells import padded_range
from dtviz.diagram.regions.describe import number_axis
from dtviz.diagram.regions.plane import Dot, Plane, Plateau
from dtviz.documents.slides.content.materials import RowMarks, TaughtSplit, phrasebook
from dtviz.documents.slides.content.pictures import AreaBar, Flow, GainArea, PlanePicture, RowCard
from dtviz.documents.worked.solution import Solution, fullest_branches
from dtviz.documents.worked.wording import spread_rows
from dtviz.graphics.charts import Axis, AxisLabel
from dtviz.graphics.colors import mix
from dtviz.learn.criteria import Array
from dtviz.learn.working.scoring import Candidate, CandidateBranch, RowSet
from dtviz.table.model import Numeric
from dtviz.table.values import number_text
from dtviz.tree.values import value_of
from dtviz.tree.walk import is_leaf

MOST_CARDS = 4
# About how much of a plot's height a label takes.
_LABEL_SHARE = 0.1
_MOST_DOTS, _MOST_STEMS = 400, 80


def _impurity_text(solution: Solution, rows: RowSet) -> str:
    """Such as `Ent = 0.764`."""
    return solution.formulas.stated(rows.impurity(solution.criterion)) if rows.samples else ""


def candidate_flow(split: TaughtSplit, candidate: Candidate, figures: bool = True) -> Flow:
    """The rows that lack the feature are set aside, as they are when it is scored."""
    figure = _impurity_text(split, split.working) * figures
    if figures and candidate.has_missing:
        figure = split.wording.words("slides.flow.of_known", figure=_impurity_text(split, candidate.known))
    return _flow(split, candidate, branch_cards(split, candidate, figures), figure)


def branch_cards(
    split: TaughtSplit, candidate: Candidate, figures: bool, most: int = MOST_CARDS
) -> tuple[RowCard, ...]:
    def card(branch: CandidateBranch) -> RowCard:
        figure = _impurity_text(split, branch) if figures else ""
        return RowCard(split.marks.mix(branch.rows, branch.weights), split.label(candidate, branch), figure)

    cards = _cards(candidate, split.marks, card, most, empty=False)
    if not candidate.has_missing:
        return cards
    missing, words = candidate.missing, split.wording.words
    remark = words("slides.flow.set_aside") if figures else ""
    return (
        *cards,
        RowCard(split.marks.mix(missing.rows, missing.weights), words("rule.missing"), "", remark, dashed=True),
    )


def outcome_flow(split: TaughtSplit) -> Flow:
    """The nodes that the winner makes, each with all its rows and with what becomes of it."""
    explanation, say = split.explanation, phrasebook(split, "outcome")
    tree = explanation.unpruned

    def card(branch: CandidateBranch) -> RowCard:
        child = split.child(branch)
        rows, ends, label = explanation.node(child), is_leaf(tree, child), value_of(tree, child).prediction
        return RowCard(
            split.marks.mix(rows.rows, rows.weights),
            split.label(split.winner, branch),
            _impurity_text(split, rows),
            say(split.reason(child) if ends else "open"),
            split.marks.colors[label] if ends and label is not None else None,
            dashed=not rows.samples,
        )

    cards = _cards(split.winner, split.marks, card, MOST_CARDS, explanation.algorithm.growth.empty_branches)
    return _flow(split, split.winner, cards, _impurity_text(split, split.working))


def gain_area(split: TaughtSplit, candidate: Candidate) -> GainArea:
    whole = split.working
    criterion, say = split.criterion, phrasebook(split, "area")
    branches = [branch for branch in candidate.branches if branch.samples]
    known = sum(branch.samples for branch in branches)
    before = candidate.known.impurity(criterion)

    def bar(label: str, weight: float, impurity: float, set_aside: bool = False) -> AreaBar:
        share = weight / whole.samples
        text = "" if set_aside else split.formulas.short_figure(impurity)
        return AreaBar(label, share, split.formulas.share(weight, whole.samples), impurity, text, set_aside)

    bars = [bar(split.label(candidate, each), each.samples, each.impurity(criterion)) for each in branches]
    if candidate.has_missing:
        bars.append(bar(split.wording.words("rule.missing"), whole.samples - known, before, True))
    drop = whole.gini - candidate.gini_index if criterion == "gini" else candidate.gain
    gain = say("drop" if criterion == "gini" else "gain", value=split.formulas.figure(drop))
    heading = say("overshoot" if overshoots(split, candidate) else "heading")
    listed = [f"{each.label} ({each.share_text}) {each.impurity_text}" for each in bars]
    level = split.formulas.short_figure(before)
    description = say("described", bars=split.wording.some(listed, 6), before=level, gain=gain)
    return GainArea(heading, before, level, tuple(bars), gain, description)


def overshoots(solution: Solution, candidate: Candidate) -> bool:
    """Whether a branch is visibly more mixed than the node, so that its bar rises above the line."""
    limit = candidate.known.impurity(solution.criterion) * 1.02 + 1e-9
    return any(each.impurity(solution.criterion) > limit for each in candidate.branches if each.samples)


def described_branches(split: TaughtSplit, candidate: Candidate) -> str:
    branches, _ = fullest_branches(candidate, 8)
    listed = [f"{split.label(candidate, each)} ({split.marks.described(each.counts)})" for each in branches]
    feature = split.wording.quoted_name(candidate.feature)
    return split.wording.words("slides.flow.described", feature=feature, branches=split.wording.join(listed))


def _flow(split: TaughtSplit, candidate: Candidate, cards: Sequence[RowCard], figure: str) -> Flow:
    whole, title = split.working, split.wording.words("slides.flow.asks", feature=split.wording.name(candidate.feature))
    top = RowCard(split.marks.mix(whole.rows, whole.weights), title, figure)
    return Flow(top, tuple(cards), described_branches(split, candidate))


def _cards(
    candidate: Candidate, marks: RowMarks, card: Callable[[CandidateBranch], RowCard], most: int, empty: bool
) -> tuple[RowCard, ...]:
    """The fullest branches. The others share one card."""
    shown, rest = fullest_branches(candidate, most, empty)
    if not rest:
        return tuple(map(card, shown))
    others = [branch for branch in candidate.branches if branch not in shown]
    rows, weights = np.concatenate([each.rows for each in others]), np.concatenate([each.weights for each in others])
    return (*map(card, shown), RowCard(marks.mix(rows, weights), marks.wording.words("figure.more", count=rest)))


def feature_axis(split: TaughtSplit, candidate: Candidate, cut: float | None) -> Axis:
    """Over the node's own values of a numeric feature, with a `cut` named on it."""
    wording = split.wording
    column = split.table.columns[candidate.feature].take(split.working.rows)
    assert isinstance(column, Numeric)
    strong = [] if cut is None else [AxisLabel(cut, number_text(cut, column.kind), True)]
    return number_axis(wording.name(column.name), column, *padded_range(column), *strong)


def split_scatter(split: TaughtSplit, candidate: Candidate, means: int = 2) -> PlanePicture:
    """The target against the feature. `means` is 2 to draw the branches' means, 1 for the node's, or 0 for none."""
    whole, wording, target = split.working, split.wording, split.table.target
    assert isinstance(target, Numeric)
    axis, places, cut = _across(split, candidate, marked=means == 2)
    sets: Sequence[RowSet] = ((), (whole,), candidate.branches)[means]
    edges = [axis.low, *[cut] * (means == 2), axis.high]
    steps = tuple(
        Plateau(left, right, rows.mean, wording.number(rows.mean))
        for rows, left, right in zip(sets, edges, edges[1:], strict=False)
    )
    shown = spread_rows(len(whole.rows), _MOST_DOTS)
    points = list(zip(places[shown].tolist(), target.numbers[whole.rows[shown]].tolist(), strict=True))
    stems = [((x, y), (x, steps[-1 if x > cut else 0].level)) for x, y in points if steps]
    color = mix(split.marks.theme.palette[0], split.marks.theme.background, 0.8)
    dots = tuple(Dot(point, color, split.marks.theme.background) for point in points)
    up = number_axis(wording.target, target, *padded_range(target.take(whole.rows)))
    described = wording.words("slides.scatter.described", target=wording.target, feature=axis.title)
    return PlanePicture(
        with_levels_on_axis(Plane(axis, up, dots, steps=steps)),
        wording.facts(described, *(wording.words("figure.mean", value=step.label) for step in steps)),
        tuple(stems) if len(stems) <= _MOST_STEMS else (),
        rows=tuple(whole.rows[shown].tolist()),
    )


def with_levels_on_axis(plane: Plane) -> Plane:
    """The steps' labels move to the axis, where they hide no row. One that would crowd another stays on its step."""
    steps, levels = [], list[AxisLabel]()
    for step in plane.steps:
        if all(abs(plane.y.share(step.level) - plane.y.share(each.value)) > _LABEL_SHARE for each in levels):
            levels.append(AxisLabel(step.level, step.label, True))
            step = step._replace(label="")
        steps.append(step)
    return replace(plane, y=replace(plane.y, labels=(*levels, *plane.y.labels)), steps=tuple(steps))


def is_plain_cut(split: TaughtSplit, candidate: Candidate) -> bool:
    """Whether it is a threshold, and every row has a place on the feature's axis."""
    column = split.table.columns[candidate.feature]
    return candidate.threshold is not None and not column.missing[split.working.rows].any()


def _across(split: TaughtSplit, candidate: Candidate, marked: bool) -> tuple[Axis, Array, float]:
    """The axis, each row's place on it, and the place of the cut. Without a plain cut, each branch is a band."""
    column, rows = split.table.columns[candidate.feature], split.working.rows
    if isinstance(column, Numeric) and (cut := candidate.threshold) is not None and is_plain_cut(split, candidate):
        return feature_axis(split, candidate, cut if marked else None), column.numbers[rows], cut
    places = np.zeros(len(rows))
    for band, branch in enumerate(candidate.branches):
        places[np.isin(rows, branch.rows)] = band + np.linspace(0.05, 0.95, len(branch.rows) + 2)[1:-1]
    labels = (AxisLabel(band + 0.5, split.label(candidate, branch)) for band, branch in enumerate(candidate.branches))
    return Axis(split.wording.name(column.name), 0, 2, tuple(labels), bands=True), places, 1

"""One candidate split as a picture: its rows flowing down the branches, its gain as an area, or a line of groups."""

from collections.abc import Callable, Sequence

import numpy as np

from dtviz.documents.slides.content.marks import RowMarks
from dtviz.documents.slides.content.materials import phrasebook
from dtviz.documents.slides.content.pictures import AreaBar, Flow, GainArea, RowCard
from dtviz.documents.worked.solution import Solution
from dtviz.documents.worked.split import WorkedSplit, fullest_branches
from dtviz.learn.working.scoring import Candidate, CandidateBranch, RowSet
from dtviz.tree.splits import reason_of
from dtviz.tree.values import value_of
from dtviz.tree.walk import is_leaf

MOST_CARDS = 4


def impurity_text(solution: Solution, rows: RowSet) -> str:
    """Such as `Ent = 0.764`."""
    return solution.formulas.stated(rows.impurity(solution.formulas.criterion)) if rows.samples else ""


def candidate_flow(split: WorkedSplit, candidate: Candidate, marks: RowMarks, figures: bool = True) -> Flow:
    """The rows that lack the feature are set aside, as they are when it is scored."""
    solution, figure = split.solution, impurity_text(split.solution, split.working) * figures
    if figures and candidate.has_missing:
        figure = marks.names.words(
            "slides.flow.of_known", figure=solution.formulas.stated(candidate.known.impurity(candidate.node.criterion))
        )
    return _flow(split, candidate, marks, branch_cards(split, candidate, marks, figures), figure)


def branch_cards(
    split: WorkedSplit, candidate: Candidate, marks: RowMarks, figures: bool, most: int = MOST_CARDS
) -> tuple[RowCard, ...]:
    def card(branch: CandidateBranch) -> RowCard:
        figure = impurity_text(split.solution, branch) if figures else ""
        return RowCard(marks.mix(branch.rows, branch.weights), split.label(candidate, branch), figure)

    cards = _cards(candidate, marks, card, most, empty=False)
    if not candidate.has_missing:
        return cards
    missing, words = candidate.missing, marks.names.words
    remark = words("slides.flow.set_aside") if figures else ""
    return (*cards, RowCard(marks.mix(missing.rows, missing.weights), words("rule.missing"), "", remark, dashed=True))


def outcome_flow(split: WorkedSplit, marks: RowMarks) -> Flow:
    """The nodes that the winner makes, each with all its rows and with what becomes of it."""
    explanation, say = split.solution.explanation, phrasebook(split.solution, "outcome")
    tree = explanation.unpruned

    def card(branch: CandidateBranch) -> RowCard:
        child = split.child(branch)
        rows, ends = explanation.node(child), is_leaf(tree, child)
        return RowCard(
            marks.mix(rows.rows, rows.weights),
            split.label(split.winner, branch),
            impurity_text(split.solution, rows),
            say(str(reason_of(tree, child)) if ends else "open"),
            _leaf_color(split, child, marks),
            dashed=not rows.samples,
        )

    cards = _cards(split.winner, marks, card, MOST_CARDS, explanation.algorithm.growth.empty_branches)
    return _flow(split, split.winner, marks, cards, impurity_text(split.solution, split.working))


def gain_area(split: WorkedSplit, candidate: Candidate) -> GainArea:
    solution, whole = split.solution, split.working
    criterion, say = solution.formulas.criterion, phrasebook(solution, "area")
    branches = [branch for branch in candidate.branches if branch.samples]
    known = sum(branch.samples for branch in branches)
    before = candidate.known.impurity(candidate.node.criterion)

    def bar(label: str, weight: float, impurity: float, set_aside: bool = False) -> AreaBar:
        share = weight / whole.samples
        text = "" if set_aside else solution.formulas.short_figure(impurity)
        return AreaBar(label, share, solution.formulas.share(weight, whole.samples), impurity, text, set_aside)

    bars = [bar(split.label(candidate, each), each.samples, each.impurity(criterion)) for each in branches]
    if candidate.has_missing:
        bars.append(bar(solution.names.words("rule.missing"), whole.samples - known, before, True))
    drop = whole.gini - candidate.gini_index if criterion == "gini" else candidate.gain
    gain = say("drop" if criterion == "gini" else "gain", value=solution.formulas.figure(drop))
    heading = say("overshoot" if overshoots(solution, candidate) else "heading")
    listed = [f"{each.label} ({each.share_text}) {each.impurity_text}" for each in bars]
    description = say(
        "described",
        bars=solution.names.phrases.some(listed, 6),
        before=solution.formulas.short_figure(before),
        gain=gain,
    )
    return GainArea(heading, before, solution.formulas.short_figure(before), tuple(bars), gain, description)


def overshoots(solution: Solution, candidate: Candidate) -> bool:
    """Whether a branch is visibly more mixed than the node, so that its bar rises above the line."""
    limit = candidate.known.impurity(candidate.node.criterion) * 1.02 + 1e-9
    return any(each.impurity(solution.formulas.criterion) > limit for each in candidate.branches if each.samples)


def described_branches(split: WorkedSplit, candidate: Candidate, marks: RowMarks) -> str:
    branches, _ = fullest_branches(candidate, 8)
    listed = [f"{split.label(candidate, each)} ({marks.described(each.counts)})" for each in branches]
    feature = marks.names.quoted(marks.names.feature(candidate.feature))
    return marks.names.words("slides.flow.described", feature=feature, branches=marks.names.phrases.join(listed))


def _flow(split: WorkedSplit, candidate: Candidate, marks: RowMarks, cards: Sequence[RowCard], figure: str) -> Flow:
    whole, title = split.working, marks.names.words("slides.flow.asks", feature=marks.names.feature(candidate.feature))
    top = RowCard(marks.mix(whole.rows, whole.weights), title, figure)
    return Flow(top, tuple(cards), described_branches(split, candidate, marks))


def _cards(
    candidate: Candidate, marks: RowMarks, card: Callable[[CandidateBranch], RowCard], most: int, empty: bool
) -> tuple[RowCard, ...]:
    """The fullest branches. The others share one card."""
    shown, rest = fullest_branches(candidate, most, empty)
    if not rest:
        return tuple(map(card, shown))
    others = [branch for branch in candidate.branches if branch not in shown]
    rows, weights = np.concatenate([each.rows for each in others]), np.concatenate([each.weights for each in others])
    return (*map(card, shown), RowCard(marks.mix(rows, weights), marks.names.words("figure.more", count=rest)))


def _leaf_color(split: WorkedSplit, node: int, marks: RowMarks) -> str | None:
    tree = split.solution.explanation.unpruned
    prediction = value_of(tree, node).prediction
    return marks.colors[prediction] if is_leaf(tree, node) and prediction is not None else None

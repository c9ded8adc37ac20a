"""The algorithm, and the tree growing node by node. Under pre-pruning, validation rows have their say on each split."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from dtviz import progress
from dtviz.documents.math import Formula
from dtviz.documents.model import Clickable, Paragraph, Room, Slide, SlideBlock, bulleted, numbered, paragraphs
from dtviz.documents.slides.content import choosing, pruning
from dtviz.documents.slides.content.materials import Materials, TaughtSplit, phrasebook
from dtviz.documents.slides.content.measures import example_mix
from dtviz.documents.slides.content.pictures import RowCard, TreePicture
from dtviz.documents.slides.content.split_pictures import (
    MOST_CARDS,
    candidate_flow,
    gain_area,
    outcome_flow,
    split_scatter,
)
from dtviz.documents.worked.solution import Solution, fullest_branches
from dtviz.learn.grower.two_way import TwoWaySplitter
from dtviz.learn.working.explain import split_nodes
from dtviz.learn.working.scoring import Candidate
from dtviz.tree.splits import reason_of
from dtviz.tree.walk import is_leaf, leaves_of

# The rows that illustrate each stopping case, by class.
_CASES = {"pure": (4, 0), "no-split": (2, 1), "no-gain": (3, 2), "empty": (0, 0), "small": (1, 2)}


class Pace(NamedTuple):
    """How much is taught. A tree of up to `whole_tree` splits is taught whole, and a larger one for `large_tree`.

    Besides the winner, `rivals` are worked at each split. `asks` poses a question before the first choices.
    """

    whole_tree: int
    large_tree: int
    decisions: int
    rivals: int = 0
    asks: bool = True
    steps: int | None = None


def _growth(materials: Materials, pace: Pace) -> tuple[list[int], list[TreePicture]]:
    """The splits to teach, and the tree before each and after the last. One that pre-pruning refuses is closed."""
    nodes = materials.splits_to_work(pace.steps, pace.whole_tree, pace.large_tree)[0]
    decisions = materials.explanation.decisions
    refused = {each.node for each in decisions if each.method == "pre" and each.outcome == "pruned"}
    trees = [materials.bare]
    for node in nodes:
        last = trees[-1]
        trees.append(
            replace(last, closed=last.closed | {node}) if node in refused else replace(last, made=last.made | {node})
        )
    return nodes, trees


def growth_frames(materials: Materials, pace: Pace) -> list[TreePicture]:
    """The bare root, the tree after each split with that split ringed, and the last tree once more without a ring."""
    nodes, trees = _growth(materials, pace)
    return [*(replace(tree, current=node) for tree, node in zip(trees, [0, *nodes], strict=True)), trees[-1]]


def growing_slides(materials: Materials, pace: Pace, room: Room, with_decisions: bool) -> Iterator[Slide]:
    """The slides of each split in turn. `with_decisions` shows why pre-pruning makes or refuses it."""
    nodes, trees = _growth(materials, pace)
    pre_prunes, searched = materials.pruning == "pre", False
    for step, node in enumerate(nodes):
        progress.report("Working the splits", step / len(nodes))
        split, (before, after) = materials.split(node), (replace(each, current=node) for each in trees[step : step + 2])
        if not searched and (numeric := choosing.searched_candidate(split)):
            yield from choosing.cut_slides(split, numeric, pace.asks)
            searched = True
        if node:
            choice = choosing.later_choice(split, before, room, pace.asks and step == 1)
        else:
            choice = choosing.root_choice(split, room, pace.asks)
        yield from (replace(slide, choices=_choices(split)) for slide in choice)
        rivals = [each for each in split.best(pace.rivals + 1) if each is not split.winner]
        worked_apart = bool(rivals) or not (node or materials.table.is_regression)
        yield from (_candidate_slide(split, each) for each in (*rivals, split.winner) if worked_apart)
        if with_decisions and pre_prunes:
            yield pruning.decision_slide(materials, step)
        if node in after.made:  # rows that are shared out would not match the arithmetic, which leaves them out
            yield _outcome_slide(split, after, with_arithmetic=not worked_apart and not split.winner.has_missing)
    if not pre_prunes:
        yield from _rest_slides(materials, nodes)


def _choices(split: TaughtSplit) -> tuple[Clickable, ...]:
    """The candidates that are compared, each by the names that it has in the tables."""
    comparison = split.comparison(choosing.MOST_COMPARED)
    return tuple(
        Clickable(
            (split.wording.name(each.feature), cells[0], split.question(each)),
            partial(_candidate_slide, split, each),
        )
        for each, cells in zip(comparison.candidates, comparison.cells, strict=True)
    )


def _candidate_slide(split: TaughtSplit, candidate: Candidate) -> Slide:
    wording, say = split.wording, phrasebook(split, "candidate")
    key, score = ("gain", candidate.gain) if split.criterion.startswith("gain") else ("score", candidate.score)
    title = say(key, question=wording.quoted(split.question(candidate)), value=split.formulas.figure(score))
    below, kicker = tuple(_arithmetic(split, candidate)[:2]), split.kicker
    if split.table.is_regression:
        return Slide(kicker, title, say("regression_notes"), (split_scatter(split, candidate),), below=below)
    flow, area = candidate_flow(split, candidate), gain_area(split, candidate)
    return Slide(kicker, title, say("notes"), (flow,), (area,), below, 0.57)


def _outcome_slide(split: TaughtSplit, tree: TreePicture, with_arithmetic: bool) -> Slide:
    wording, say, graph = split.wording, phrasebook(split, "outcome"), tree.tree
    feature, children = wording.quoted_name(split.winner.feature), list(graph.successors(split.node))
    mixed = sum(not is_leaf(graph, child) or reason_of(graph, child) not in ("pure", "empty") for child in children)
    is_done = all(is_leaf(graph, child) for child in children)
    key = "done" if is_done else "all_open" if mixed == len(children) else "some_open"
    title, notes = say(key, feature=feature, count=mixed), say("notes")
    arithmetic = _arithmetic(split, split.winner) if with_arithmetic else []
    if split.table.is_regression:
        title = say("means", question=wording.quoted(split.question(split.winner)))
        scatter = split_scatter(split, split.winner)
        return Slide(split.kicker, title, say("regression_notes"), (scatter,), (tree,), tuple(arithmetic))
    # A Gini index of many rows is one long line, which needs the whole width.
    beside, below = ((), arithmetic) if len(arithmetic) == 1 and not split.marks.has_chips else (arithmetic, ())
    left: tuple[SlideBlock, ...] = (
        outcome_flow(split),
        *beside,
        *paragraphs(next(split.too_small(), ""), "aside"),
    )
    if split.winner.has_missing:
        left += (Paragraph(_shared_out(split), "aside"),)
        title, notes = (say("shared", feature=feature), say("shared_notes")) if not split.node else (title, notes)
    return Slide(split.kicker, title, notes, left, (tree,), tuple(below), 0.58)


def _rest_slides(materials: Materials, taught: Collection[int]) -> Iterator[Slide]:
    """Sums up the splits that are not taught."""
    tree, say = materials.unpruned, phrasebook(materials, "rest")
    if not (rest := len(split_nodes(tree)) - len(taught)):
        return
    reasons = Counter(reason_of(tree, leaf) for leaf in leaves_of(tree)).most_common()
    listed = (say("reason", reason=say(str(reason)), count=count) for reason, count in reasons)
    text: tuple[SlideBlock, ...] = (Paragraph(say("text")), *bulleted(*listed))
    whole = replace(materials.bare, made=split_nodes(tree))
    yield Slide(say("kicker"), say("title", count=rest), say("notes"), text, (whole,), left_share=0.24)


def _arithmetic(split: TaughtSplit, candidate: Candidate) -> list[Formula]:
    """The gain ratio's denominator is left to the table of candidates."""
    lines = split.calculation(candidate)
    return [*lines[:2], lines[3]] if len(lines) == 4 else lines


def _shared_out(split: TaughtSplit) -> str:
    """What part of a row with a missing value each branch gets."""
    wording, known = split.wording, split.winner.known.samples
    branches, rest = fullest_branches(split.winner, MOST_CARDS)
    shares = [f"{split.label(split.winner, each)} {split.formulas.share(each.samples, known)}" for each in branches]
    say, feature = phrasebook(split, "outcome"), wording.quoted_name(split.winner.feature)
    text = say("shares", feature=feature, shares=wording.join(shares + ["…"] * bool(rest)))
    return wording.sentences(text, say("hollow") * split.marks.has_chips)


def algorithm_slide(materials: Materials) -> Slide:
    marks = materials.marks
    say, traits = phrasebook(materials, "algorithm"), materials.traits
    two_way, criterion = traits.two_way, materials.criterion
    steps = [
        say("stop"),
        say(f"choose.{'c45' if traits.needs_average_gain else criterion}"),
        say("two_way" if two_way else "multiway"),
        say("repeat"),
    ]

    def card(case: str) -> RowCard:
        if materials.table.is_regression:
            return RowCard(example_mix((), marks), say(f"means.{case}"), remark=say("means.leaf"))
        rows = example_mix(_CASES[case], marks)
        return RowCard(rows, say(f"cases.{case}"), remark=say(f"leaves.{case}"), dashed=case == "empty")

    cases = ("pure", "no-gain", "small") if two_way else ("pure", "no-split", "empty")
    left: tuple[SlideBlock, ...] = (*numbered("\n".join(steps)), *paragraphs(_limits(materials), "aside"))
    right = Paragraph(say("three_cases"), "strong"), marks.cards(list(map(card, cases)))
    return Slide(say("kicker"), say("title"), say("notes"), left, right, left_share=0.52)


def _limits(solution: Solution) -> str:
    """The settings of this tree that also stop a branch, and its algorithm's own rules."""
    say, algorithm = phrasebook(solution, "algorithm"), solution.explanation.algorithm
    splitter, stopping = algorithm.growth.splitter, algorithm.growth.stopping
    min_leaf = splitter.min_leaf if isinstance(splitter, TwoWaySplitter) else 1
    applies = {
        "max_depth": stopping.max_depth < float("inf") and stopping.max_depth,
        "min_samples": stopping.min_samples > 2 and stopping.min_samples,
        "min_leaf": min_leaf > 1 and min_leaf,
        "min_gain": stopping.min_gain,
    }
    limits = [say(f"limits.{name}", count=value, value=f"{value:g}") for name, value in applies.items() if value]
    rules = {
        "c45": algorithm.traits.min_branch,
        "empty": not algorithm.traits.two_way and not algorithm.growth.empty_branches,
        "missing": algorithm.traits.two_way and solution.has_missing,
    }
    return solution.wording.sentences(*limits, *(say(f"limits.{name}") for name in rules if rules[name]))

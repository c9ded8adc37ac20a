"""Making a split: a candidate's arithmetic beside its gain, the nodes that the winner makes, and the other splits."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace

from dtviz.documents.math.terms import Formula
from dtviz.documents.model import Paragraph, Slide, SlideBlock, bulleted
from dtviz.documents.slides.content.marks import RowMarks
from dtviz.documents.slides.content.materials import Materials, kicker_of, phrasebook
from dtviz.documents.slides.content.scatter import split_scatter
from dtviz.documents.slides.content.split_pictures import MOST_CARDS, candidate_flow, gain_area, outcome_flow
from dtviz.documents.slides.content.trees import TreePicture, splits_of
from dtviz.documents.worked.split import WorkedSplit, fullest_branches
from dtviz.learn.working.scoring import Candidate
from dtviz.tree.splits import reason_of
from dtviz.tree.walk import is_leaf, leaves_of


def candidate_slide(split: WorkedSplit, candidate: Candidate, marks: RowMarks) -> Slide:
    solution, names, say = split.solution, marks.names, phrasebook(split.solution, "candidate")
    criterion, question = solution.formulas.criterion, names.quoted(split.question(candidate))
    if criterion.startswith("gain"):
        title = say("gain", question=question, value=solution.formulas.figure(candidate.gain))
    else:
        title = say("score", question=question, value=solution.formulas.figure(candidate.score))
    below, kicker = tuple(_arithmetic(split, candidate)[:2]), kicker_of(split, marks)
    if marks.table.is_regression:
        return Slide(kicker, title, say("regression_notes"), (split_scatter(split, candidate, marks),), below=below)
    flow, area = candidate_flow(split, candidate, marks), gain_area(split, candidate)
    return Slide(kicker, title, say("notes"), (flow,), (area,), below, 0.57)


def outcome_slide(split: WorkedSplit, marks: RowMarks, tree: TreePicture, with_arithmetic: bool) -> Slide:
    names, say, graph = marks.names, phrasebook(split.solution, "outcome"), tree.tree
    feature, children = names.quoted(names.feature(split.winner.feature)), list(graph.successors(split.node))
    mixed = sum(not is_leaf(graph, child) or reason_of(graph, child) not in ("pure", "empty") for child in children)
    key = (
        "done"
        if all(is_leaf(graph, child) for child in children)
        else "all_open"
        if mixed == len(children)
        else "some_open"
    )
    title, notes = say(key, feature=feature, count=mixed), say("notes")
    arithmetic = _arithmetic(split, split.winner) if with_arithmetic else []
    if marks.table.is_regression:
        title = say("means", question=names.quoted(split.question(split.winner)))
        left: tuple[SlideBlock, ...] = (split_scatter(split, split.winner, marks), *arithmetic)
        return Slide(kicker_of(split, marks), title, say("regression_notes"), left, (tree,))
    left = (outcome_flow(split, marks), *arithmetic)
    if split.winner.has_missing:
        left += (Paragraph(_shared_out(split, marks), "aside"),)
        title, notes = (say("shared", feature=feature), say("shared_notes")) if not split.node else (title, notes)
    return Slide(kicker_of(split, marks), title, notes, left, (tree,), left_share=0.58)


def rest_slides(materials: Materials, taught: Collection[int]) -> Iterator[Slide]:
    """Sums up the splits that are not taught."""
    tree, say = materials.bare.tree, phrasebook(materials.solution, "rest")
    if not (rest := len(splits_of(tree)) - len(taught)):
        return
    reasons = Counter(reason_of(tree, leaf) for leaf in leaves_of(tree)).most_common()
    listed = (say("reason", reason=say(str(reason)), count=count) for reason, count in reasons)
    text: tuple[SlideBlock, ...] = (Paragraph(say("text")), *bulleted(*listed))
    whole = replace(materials.bare, made=splits_of(tree))
    yield Slide(say("kicker"), say("title", count=rest), say("notes"), text, (whole,), left_share=0.24)


def _arithmetic(split: WorkedSplit, candidate: Candidate) -> list[Formula]:
    """The gain ratio's denominator is left to the table of candidates."""
    lines = split.calculation(candidate)
    return [*lines[:2], lines[3]] if len(lines) == 4 else lines


def _shared_out(split: WorkedSplit, marks: RowMarks) -> str:
    """What part of a row with a missing value each branch gets."""
    names, known = marks.names, split.winner.known.samples
    branches, rest = fullest_branches(split.winner, MOST_CARDS)
    shares = [
        f"{split.label(split.winner, each)} {split.solution.formulas.share(each.samples, known)}" for each in branches
    ]
    say, feature = phrasebook(split.solution, "outcome"), names.quoted(names.feature(split.winner.feature))
    text = say("shares", feature=feature, shares=names.phrases.join(shares + ["…"] * bool(rest)))
    return names.phrases.sentences(text, say("hollow") * marks.has_chips)

"""The measures that choose a split, each defined and then worked on the table."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from math import ceil

import numpy as np

from dtviz.diagram.content.formatting import weight_text
from dtviz.documents.math import Formula, Maths, atom, indexed, number, variable
from dtviz.documents.model import Paragraph, Slide, bulleted, paragraphs
from dtviz.documents.slides.content.choosing import given_cuts
from dtviz.documents.slides.content.materials import Materials, RowMarks, TaughtSplit, phrasebook
from dtviz.documents.slides.content.pictures import CardRow, Chip, LineChart, Mix, RowCard, segments_of
from dtviz.documents.slides.content.split_pictures import (
    MOST_CARDS,
    candidate_flow,
    gain_area,
    is_plain_cut,
    overshoots,
    split_scatter,
)
from dtviz.documents.worked.solution import Solution, fullest_branches
from dtviz.graphics.charts import Axis, Plot, Series
from dtviz.learn.criteria import ENTROPY, GINI, Impurity
from dtviz.learn.working.scoring import Candidate, CandidateBranch, RowSet

_EXAMPLE_MIXES = ((6, 0), (5, 1), (3, 3))
_CLASSES_SHOWN, _FORMULA_LINES, _LABEL_EMS = 3, 4.5, 7
# With less than this share of the winner's gain, a split's area is too thin to see.
_VISIBLE_GAIN = 0.15


def measure_slides(materials: Materials, brief: bool) -> Iterator[Slide]:
    split = materials.split(0) if materials.unpruned.succ[0] else None
    if materials.table.is_regression:
        yield from _squared_error(split) if split else ()
        return
    if not brief:
        yield _impurity_defined(materials)
    yield _root_impurity(materials)
    if split:
        example = _example_candidate(split)
        lacking = next((each for each in (example, *split.candidates) if each.has_missing), None)
        if lacking is example:  # it cannot be worked until missing values are explained
            yield _missing_values(split, example, gain_is_defined=False)
        yield _weighted_mean(split, example)
        yield _area(split, example)
        if lacking and lacking is not example:
            yield _missing_values(split, lacking, gain_is_defined=True)
        if materials.criterion == "gain-ratio":
            yield _gain_ratio(split, example)


def _example_candidate(split: TaughtSplit) -> Candidate:
    """The plainest one that does not give away the winner."""

    def difficulty(candidate: Candidate) -> tuple[int, ...]:
        is_broad = sum(bool(branch.samples) for branch in candidate.branches) > MOST_CARDS
        gains_nothing, is_number = candidate.gain < 1e-9, candidate.threshold is not None
        first = is_broad, gains_nothing, candidate is split.winner, candidate.has_missing
        # Classes are easiest to follow through categories, and a numeric target along a number with many values.
        if split.table.is_regression:
            return *first, not is_plain_cut(split, candidate), -len(candidate.curve.cuts) if candidate.curve else 0
        is_faint = candidate.gain < split.winner.gain * _VISIBLE_GAIN
        is_wordy = not all(
            split.wording.is_short(split.label(candidate, each), _LABEL_EMS) for each in candidate.branches
        )
        return *first, is_faint, is_wordy, is_number, overshoots(split, candidate)

    return min(split.candidates, key=difficulty)


def example_mix(counts: Sequence[int], marks: RowMarks) -> Mix:
    """Rows with no ids, of the first two classes."""
    segments = segments_of(dict.fromkeys([*marks.colors.values(), *marks.theme.palette, marks.theme.border]), counts)
    return Mix(segments, tuple(Chip("", color) for color, count in segments for _ in range(int(count))))


def _bar_of(part: RowSet, whole: RowSet, marks: RowMarks) -> Mix:
    return marks.mix(part.rows, part.weights)._replace(span=whole.samples)


def _kind(solution: Solution) -> tuple[str, Impurity]:
    return ("gini", GINI) if solution.criterion == "gini" else ("entropy", ENTROPY)


def _impurity_defined(materials: Materials) -> Slide:
    (kind, impurity), notation = _kind(materials), materials.formulas.notation
    say = phrasebook(materials, kind)
    values = [materials.formulas.stated(impurity.of(np.array([counts], float)).item()) for counts in _EXAMPLE_MIXES]
    cards = tuple(
        RowCard(example_mix(counts, materials.marks), figure=value, remark=remark)
        for counts, value, remark in zip(_EXAMPLE_MIXES, values, say("examples").split("\n"), strict=True)
    )
    definition = notation.gini_defined() if kind == "gini" else notation.entropy_defined()
    left = (definition, Paragraph(say("text", rows=notation.rows)), materials.marks.cards(cards, stacked=False))
    return Slide(say("kicker"), say("title"), say("notes"), left, (_curve(materials),), left_share=0.57)


def _root_impurity(materials: Materials) -> Slide:
    say, formulas, wording = phrasebook(materials, _kind(materials)[0]), materials.formulas, materials.wording
    root, target, marks = materials.explanation.node(0), materials.table.classes, materials.marks
    largest = sorted(np.argsort(-np.array(root.counts), kind="stable")[:_CLASSES_SHOWN].tolist())
    cards = []
    for code in largest:
        own, share = target.codes[root.rows] == code, f"{weight_text(root.counts[code])}/{weight_text(root.samples)}"
        cards.append(RowCard(_bar_of(root.part(own), root, marks), wording.answer(target.values[code]), f"p = {share}"))
    rest = len(target.values) - len(largest)
    asides = [wording.words("slides.more_classes", count=rest)] if rest else []
    asides += [wording.words("slides.weights_add")] if materials.table.weights is not None else []
    if (count := len(target.values)) > 2:
        asides.append(
            say("most", count=count, value=formulas.figure(_kind(materials)[1].of(np.ones((1, count))).item()))
        )
    return Slide(
        wording.facts(wording.words("working.root"), materials.marks.size(root)),
        say("root", value=formulas.figure(root.impurity(formulas.criterion))),
        say("root_notes"),
        (
            CardRow(tuple(cards), materials.marks.described(root.counts), stacked=True),
            *paragraphs(wording.sentences(*asides), "aside"),
        ),
        (_curve(materials, root),) if len(target.values) == 2 else (),
        (formulas.impurity_worked(root),),
    )


def _curve(materials: Materials, rows: RowSet | None = None) -> LineChart:
    """The impurity of two classes against the first one's share, with `rows` marked on it."""
    kind, impurity = _kind(materials)
    say = phrasebook(materials, kind)
    shares = (1 - np.cos(np.linspace(0, np.pi, 61))) / 2  # closest where the curve is steepest
    values = impurity.of(np.column_stack([shares, 1 - shares]))
    across = tuple((each, f"{each:g}") for each in (0, 0.25, 0.5, 0.75, 1))
    up = tuple((each, f"{each:g}") for each in (0, round(values.max(), 6) / 2, round(values.max(), 6)))
    title, mark = materials.wording.words("slides.share"), None
    if rows:
        title = materials.wording.words(
            "slides.share_of", label=materials.wording.answer(materials.table.classes.values[0])
        )
        mark = rows.counts[0] / rows.samples, rows.impurity(materials.criterion)
    series = Series(tuple(zip(shares.tolist(), values.tolist(), strict=True)), materials.marks.theme.ink)
    return LineChart(Plot((series,), Axis.through(title, across), Axis.through(say("axis"), up), mark), say("curve"))


def _weighted_mean(split: TaughtSplit, candidate: Candidate) -> Slide:
    """The impurity of each branch, and their mean."""
    kind = _kind(split)[0]
    formulas, say = split.formulas, phrasebook(split, kind)
    notation = formulas.notation

    def name(branch: CandidateBranch) -> Maths:
        """A long label gives way to the branch's number."""
        if split.wording.is_short(label := split.label(candidate, branch), _LABEL_EMS):
            return atom("words", label)
        return indexed(variable(notation.rows), number(str(candidate.branches.index(branch) + 1)))

    worked = [formulas.impurity_worked(branch, name(branch)) for branch in _branches_to_work(candidate)]
    definition = notation.gini_index_defined() if kind == "gini" else notation.conditional_entropy_defined()
    key = Paragraph(say("mean_key", rows=notation.rows, feature=notation.feature), "aside")
    flow, mean = candidate_flow(split, candidate), split.calculation(candidate)[0]
    return Slide(
        split.kicker,
        say("mean_title"),
        say("mean_notes"),
        (flow,),
        (definition, key, *worked),
        (mean, *given_cuts(split, candidate)),
        0.5,
    )


def _branches_to_work(candidate: Candidate) -> list[CandidateBranch]:
    """The first ones, as far as their formulas fit. A line holds the terms of two classes."""
    branches = fullest_branches(candidate, MOST_CARDS)[0]
    lines = accumulate(ceil(np.count_nonzero(each.counts) / 2) + 0.25 for each in branches)
    return [each for each, taken in zip(branches, lines, strict=True) if taken <= _FORMULA_LINES] or branches[:1]


def _area(split: TaughtSplit, candidate: Candidate) -> Slide:
    kind = _kind(split)[0]
    say, lines = phrasebook(split, kind), split.calculation(candidate)
    below: tuple[Paragraph | Formula, ...]
    if kind == "gini":
        below = (lines[0], Paragraph(say("area_text")))
    else:
        notation = split.formulas.notation
        below = (notation.gain_with_missing_defined() if candidate.has_missing else notation.gain_defined(), lines[1])
    flow, area = candidate_flow(split, candidate), gain_area(split, candidate)
    return Slide(split.kicker, say("area_title"), say("area_notes"), (flow,), (area,), below, 0.57)


def _gain_ratio(split: TaughtSplit, candidate: Candidate) -> Slide:
    say = phrasebook(split, "ratio")
    notation, averages = split.formulas.notation, split.traits.needs_average_gain
    points = bulleted(say("text"), say("missing") * candidate.has_missing, say("c45") * averages)
    definitions = (notation.information_defined(), notation.gain_ratio_defined())
    worked = tuple(split.calculation(candidate)[-2:])
    return Slide(split.kicker, say("title"), say("notes"), points, definitions, worked, 0.52)


def _missing_values(split: TaughtSplit, candidate: Candidate, gain_is_defined: bool) -> Slide:
    whole, wording = split.working, split.wording
    say, feature = phrasebook(split, "missing"), wording.quoted_name(candidate.feature)
    lacking, known = candidate.missing, candidate.known
    known_figure = "" if _kind(split)[0] == "gini" else split.formulas.stated(candidate.known.entropy)
    cards = (
        RowCard(_bar_of(known, whole, split.marks), say("has", feature=feature), known_figure),
        RowCard(_bar_of(lacking, whole, split.marks), say("lacks", feature=feature), dashed=True),
    )
    below = [split.formulas.share_worked("ρ", candidate.known.samples, whole.samples)]
    if known_figure and gain_is_defined:
        below.append(split.formulas.notation.gain_with_missing_defined())
    picture = CardRow(cards, say("described", feature=feature, rows=split.marks.size(lacking)), stacked=True)
    return Slide(
        split.kicker,
        say("title"),
        say("notes"),
        bulleted(say("text"), say("tilde") * bool(known_figure)),
        (picture,),
        tuple(below),
        0.45,
    )


def _squared_error(split: TaughtSplit) -> Iterator[Slide]:
    whole, example = split.working, _example_candidate(split)
    say, formulas, number = phrasebook(split, "error"), split.formulas, split.wording.number
    definition = formulas.notation.squared_error_defined(split.table.weights is not None)
    result = Paragraph(say("root", mean=number(whole.mean), value=formulas.figure(whole.squared_error)), "strong")
    text = (Paragraph(say("text", rows=formulas.notation.rows)), definition, result)
    slide = Slide(split.kicker, say("title"), say("notes"), (split_scatter(split, example, 1),), text)
    yield slide
    named = f"{split.wording.name(example.feature)} " * (example.threshold is not None)
    sides = (
        say(
            "side",
            label=named + split.label(example, each),
            rows=split.marks.size(each),
            figure=formulas.stated(each.squared_error),
        )
        for each in example.branches
    )
    drop = say("drop", before=formulas.figure(whole.squared_error), after=formulas.figure(example.squared_error))
    yield replace(
        slide,
        title=say("split_title"),
        notes=say("split_notes"),
        left=(split_scatter(split, example),),
        right=(Paragraph(say("split_text")), *bulleted(*sides), Paragraph(drop, "strong")),
        below=(formulas.notation.split_error_defined(), *split.calculation(example)),
    )

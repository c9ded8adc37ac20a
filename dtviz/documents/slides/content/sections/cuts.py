"""The search for a threshold: the sorted rows on a number line, and the score of each cut above them."""

from collections.abc import Iterator

import numpy as np

from dtviz.documents.math.terms import Formula
from dtviz.documents.model import Paragraph, Slide, paragraphs
from dtviz.documents.slides.content.materials import TaughtSplit, phrasebook
from dtviz.documents.slides.content.pictures import CutSearch, ScoreCurve
from dtviz.documents.slides.content.split_pictures import feature_axis, is_plain_cut, split_scatter
from dtviz.documents.worked.wording import rounded, spread_rows
from dtviz.graphics.charts import Axis, round_steps
from dtviz.learn.grower.thresholds import midpoint
from dtviz.learn.working.scoring import Candidate, Curve
from dtviz.table.model import Numeric
from dtviz.table.values import TIME_KINDS, number_text

_PLOTTED_CUTS, _PLOTTED_ROWS = 200, 300


def searched_candidate(split: TaughtSplit) -> Candidate | None:
    """The number whose search is shown: the winner, or else the one that gains most."""
    numeric = [each for each in split.working.candidates if each.curve is not None and len(each.curve.cuts)]
    if split.table.is_regression:
        numeric = [each for each in numeric if is_plain_cut(split, each)]
    return max(numeric, key=lambda each: (each is split.winner, each.gain), default=None)


def given_cuts(split: TaughtSplit, *candidates: Candidate) -> tuple[Paragraph, ...]:
    """Explains a threshold that is used before the search for one has been taught."""
    has_cut = any(each.threshold is not None for each in candidates)
    return paragraphs(phrasebook(split, "cut")("given") * has_cut, "aside")


def cut_slides(split: TaughtSplit, candidate: Candidate, asks: bool) -> Iterator[Slide]:
    wording, curve = split.wording, candidate.curve
    assert curve is not None and candidate.threshold is not None
    say, feature = phrasebook(split, "cut"), wording.quoted_name(candidate.feature)
    if asks:
        hint = Paragraph(say("hint_means" if split.table.is_regression else "hint", feature=feature))
        rows = _search(split, candidate, None)
        yield Slide(split.kicker, say("ask", feature=feature), say("ask_notes"), (rows,), below=(hint,))

    best = int(np.searchsorted(curve.upper, candidate.threshold, side="right"))
    kind, lower, upper = split.table.columns[candidate.feature].kind, curve.lower[best].item(), curve.upper[best].item()
    ends = rounded([lower, upper], kind)
    low, high, middle = (number_text(each, kind) for each in (*ends, midpoint(*ends)))
    held = wording.threshold(candidate.feature, candidate.branches[0].test, plain=True)[1]
    score = split.cut_score_name
    text: list[Paragraph | Formula] = [Paragraph(say("best", count=len(curve.cuts), lower=low, upper=high))]
    if kind not in TIME_KINDS:
        text.append(split.formulas.midpoint_worked(low, high, middle))
    text.append(Paragraph(say("score", score=score, value=split.formulas.figure(curve.scores[best])), "strong"))
    if moves_cut := split.traits.cuts_at_values:
        text += [Paragraph(say("c45", value=held), "aside"), split.formulas.penalty_worked(candidate)]
    elif held != middle:
        text.append(Paragraph(say("shortened", value=held), "aside"))
    # C4.5 finds the midpoint first, and only then moves it.
    cut = midpoint(*ends) if moves_cut else candidate.threshold
    picture = _search(split, candidate, _score_curve(curve, best, cut, score))
    title = say("title", feature=feature, value=number_text(cut, kind))
    yield Slide(split.kicker, title, say("notes"), (picture,), tuple(text), left_share=0.68)


def _search(split: TaughtSplit, candidate: Candidate, curve: ScoreCurve | None) -> CutSearch:
    axis = feature_axis(split, candidate, curve.best[0] if curve else None)
    key = "slides.cut.described" if curve else "slides.cut.sorted"
    description = split.wording.words(key, feature=axis.title, score=curve and curve.axis.title)
    if split.table.is_regression:
        return CutSearch(axis, description, curve, scatter=split_scatter(split, candidate, 2 if curve else 0))
    column = split.table.columns[candidate.feature]
    assert isinstance(column, Numeric)
    rows = split.working.rows[~column.missing[split.working.rows]]
    rows = rows[np.lexsort((split.table.classes.codes[rows], column.numbers[rows]))]
    # Evenly through the sorted rows, each of which stands for its count.
    ends = np.cumsum(np.ones(len(rows)) if split.table.counts is None else split.table.counts[rows])
    shown = rows[ends.searchsorted(spread_rows(int(ends[-1]), _PLOTTED_ROWS), side="right")].tolist()
    chips = tuple((column.numbers[row].item(), split.marks.chip(row)) for row in shown)
    return CutSearch(axis, description, curve, chips)


def _score_curve(curve: Curve, best: int, cut: float, name: str) -> ScoreCurve:
    kept = np.union1d(spread_rows(len(curve.cuts), _PLOTTED_CUTS), [best])
    ticks = round_steps(curve.scores.min().item() * (len(curve.cuts) > 1), max(curve.scores.max().item(), 1e-9), 4)
    axis = Axis.through(name, ((tick, f"{tick:,.12g}") for tick in ticks))
    points = tuple(zip(curve.cuts[kept].tolist(), curve.scores[kept].tolist(), strict=True))
    return ScoreCurve(axis, points, (cut, curve.scores[best].item()))

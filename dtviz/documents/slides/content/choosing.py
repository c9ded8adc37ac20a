"""Choosing a node's question: the search for a threshold, and the candidates side by side.

Each is first put to the class, and then answered.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from dtviz.documents.math import Formula
from dtviz.documents.model import Paragraph, Room, Slide, SlideBlock, TableRow, TextTable, paragraphs
from dtviz.documents.slides.content.materials import RowMarks, TaughtSplit, phrasebook
from dtviz.documents.slides.content.pictures import CutSearch, GroupLine, GroupLines, RowCard, ScoreCurve, TreePicture
from dtviz.documents.slides.content.split_pictures import (
    branch_cards,
    described_branches,
    feature_axis,
    is_plain_cut,
    split_scatter,
)
from dtviz.documents.worked.wording import excerpt_of, rounded, spread_rows
from dtviz.graphics.charts import Axis, round_steps
from dtviz.learn.grower.thresholds import midpoint
from dtviz.learn.working.scoring import LOWEST_WINS, Candidate, Curve
from dtviz.table.model import Categorical, Numeric
from dtviz.table.values import TIME_KINDS, number_text
from dtviz.tree.splits import BranchTest

# The lines of a slide that its remarks may take, under a table.
_REMARK_LINES = 3
_TABLE_LINES_PER_GROUP_LINE = 2.6
MOST_COMPARED = 10
_NONE = "–"
_PLOTTED_CUTS, _PLOTTED_ROWS = 200, 300


def root_choice(split: TaughtSplit, room: Room, asks: bool) -> Iterator[Slide]:
    say, kicker = phrasebook(split, "choice"), split.kicker
    most = min(MOST_COMPARED, room.lines - _REMARK_LINES - 1)
    table = _comparison_table(split, most)
    verdict = Paragraph(say("root", question=split.wording.quoted(split.question(split.winner))), "strong")
    answer = Slide(kicker, split.finding(), say("root_notes"), (table,), below=_remarks(split, most) or (verdict,))
    questions = sum(len(_grouping_questions(split, each)) for each in split.candidates)
    if len(split.candidates) < questions <= most:
        answer = replace(answer, left=(_groupings_table(split),))
    if split.table.is_regression:
        yield answer
        return
    yield from _grouping_slides(split)
    fitting = int((room.lines - 2) / _TABLE_LINES_PER_GROUP_LINE)
    if asks and len(split.candidates) > 1:
        hint = say("hint") if len(split.candidates) <= fitting else say("hint_some", count=fitting)
        yield Slide(
            kicker,
            say(_question(split)),
            say("ask_notes"),
            (_group_lines(split, fitting, False),),
            below=(Paragraph(hint),),
        )
    if answer.left == (table,) and len(table.header) == 3 and len(table.rows) <= fitting:
        answer = replace(answer, left=(_group_lines(split, fitting, True),))
    yield answer


def later_choice(split: TaughtSplit, tree: TreePicture, room: Room, asks: bool) -> Iterator[Slide]:
    """With the node's own rows where they fit, so that each score can be checked."""
    say, kicker = phrasebook(split, "choice"), split.kicker
    for_rows = room._replace(lines=room.lines - _REMARK_LINES)
    answered, most = _rows_table(split, for_rows, True), len(split.candidates)
    if answered is None:
        most = min(MOST_COMPARED - 2, for_rows.lines - 2)
    table = answered or _comparison_table(split, most)
    share = max((split.marks.width_in_ems(table) * 1.12 + (0 if answered else 5)) / room.ems, 0.56)

    def slide(title: str, notes: str, *parts: SlideBlock) -> Slide:
        return Slide(kicker, title, notes, parts, (tree,) if share <= 0.7 else (), left_share=share)

    if asks and len(split.candidates) > 1 and answered and (blank := _rows_table(split, for_rows, False)):
        yield slide(
            say(_question(split)),
            say("ask_notes"),
            blank,
            Paragraph(say("hint_means" if split.table.is_regression else "hint_later")),
        )
    remarks = _remarks(split, most)
    fitting = int((room.lines - 1 - 2 * len(remarks)) / _TABLE_LINES_PER_GROUP_LINE)
    if answered or split.table.is_regression or len(table.header) > 3 or len(table.rows) > fitting:
        yield slide(split.finding(), say("later_notes"), table, *remarks)
    else:
        lines = _group_lines(split, fitting, True)
        yield Slide(kicker, split.finding(), say("later_notes"), (lines, *remarks), (tree,), left_share=0.62)


def _question(split: TaughtSplit) -> str:
    return "ask_lowest" if split.criterion in LOWEST_WINS else "ask_highest"


def _remarks(split: TaughtSplit, most: int) -> tuple[Paragraph, ...]:
    sentences = split.wording.sentences
    asides = sentences(split.footnote(most), *split.left_out())
    return (*paragraphs(sentences(*split.tie()), "strong"), *paragraphs(asides, "aside"))


def _group_lines(split: TaughtSplit, most: int, answered: bool) -> GroupLines:
    shown, figure = split.comparison(most, penalised=True).candidates, split.formulas.figure
    lines = tuple(
        GroupLine(
            split.wording.name(each.feature),
            branch_cards(split, each, figures=False, most=5),
            figure(each.score) if answered else "?",
            answered and each is split.winner,
            answered and each.feature in split.ties,
        )
        for each in shown
    )
    described = split.wording.sentences(*(described_branches(split, each) for each in shown))
    return GroupLines(lines, split.score_name, described)


def _grouping_slides(split: TaughtSplit) -> Iterator[Slide]:
    """How CART makes two branches of a feature with three values."""
    whole, wording, columns = split.working, split.wording, split.table.columns
    threefold = (
        each for each in split.candidates if len(each.groupings) == 3 and not columns[each.feature].missing.any()
    )
    candidate = next(threefold, None)
    if candidate is None or not isinstance(column := columns[candidate.feature], Categorical) or column.ordered:
        return
    say, lines = phrasebook(split, "groupings"), []
    formulas = split.formulas.telling_apart([each.score for each in candidate.groupings])
    for grouping, (question, score, is_chosen) in zip(
        candidate.groupings, _grouping_questions(split, candidate), strict=True
    ):
        inside = np.isin(column.codes[whole.rows], [column.values.index(value) for value in grouping.values])
        value = wording.value(column.name, grouping.values[0])
        others = [wording.value(column.name, each.values[0]) for each in candidate.groupings if each != grouping]
        sides = ((inside, value), (~inside, wording.join(others)))
        cards = tuple(RowCard(split.marks.mix(whole.rows[side], whole.weights[side]), label) for side, label in sides)
        lines.append(GroupLine(question, cards, formulas.figure(score), is_chosen, abs(score - candidate.score) < 1e-9))
    feature = wording.quoted_name(column.name)
    picture = GroupLines(
        tuple(lines), split.score_name, wording.facts(*(f"{line.name}: {line.score}" for line in lines))
    )
    tied = sum(line.ties for line in lines) > 1
    text = wording.sentences(say("text"), say("tied") * tied)
    yield Slide(split.kicker, say("title", feature=feature), say("notes"), (picture,), below=(Paragraph(text),))


def _comparison_table(split: TaughtSplit, most: int) -> TextTable:
    """A numeric feature that C4.5's penalty rules out is listed too, with the figures that show why."""
    comparison = split.comparison(most, penalised=True)
    lines = [
        (cells, max(each.score, 0) if each.valid else 0, each is split.winner, each.feature in split.ties)
        for cells, each in zip(comparison.cells, comparison.candidates, strict=True)
    ]
    return _scores_table(comparison.header, lines, split.marks)


def _groupings_table(split: TaughtSplit) -> TextTable:
    """CART's candidates one by one: each way to group a feature's values, or its best cut."""
    figure, best = split.formulas.figure, split.winner.score
    lines = []
    for candidate in split.candidates:
        for question, score, is_chosen in _grouping_questions(split, candidate):
            ties = abs(score - best) <= 1e-9 * max(best, 1)
            lines.append(((question, figure(score)), score, is_chosen and candidate is split.winner, ties))
    return _scores_table((split.wording.words("slides.question"), split.score_name), lines, split.marks)


def _grouping_questions(split: TaughtSplit, candidate: Candidate) -> list[tuple[str, float, bool]]:
    """Each as its question, its score, and whether it is the one that stands for the feature."""
    if len(candidate.groupings) < 2:
        return [(split.question(candidate), candidate.score, True)]
    chosen = set(candidate.branches[0].test.categories)
    present = {value for grouping in candidate.groupings for value in grouping.values}
    return [
        (
            split.wording.question(candidate.feature, [BranchTest("in", values)]),
            score,
            chosen in (set(values), present - set(values)),
        )
        for values, score in candidate.groupings
    ]


def _rows_table(split: TaughtSplit, room: Room, answered: bool) -> TextTable | None:
    """None unless the node's rows and all its candidates fit. Until it is `answered`, the scores are question marks."""
    working, comparison = split.working, split.comparison(len(split.working.candidates), penalised=True)
    if len(working.rows) + len(comparison.header) + 1 > room.lines:
        return None
    scored = dict(zip((each.feature for each in comparison.candidates), comparison.cells, strict=True))
    # A feature that was asked about further up has one value here, and says nothing more.
    features = tuple(each for each in split.table.features if working.candidate(each.name).exclusion != "asked")
    excerpt = excerpt_of(replace(split.table, features=features), working.rows.tolist(), split.wording, float("inf"))
    table = split.marks.text_table(excerpt, working.weights.tolist())
    blanks = [""] * (len(table.header) - len(excerpt.features) - 1)

    def footer(name: str, cells: dict[str, str], bold: bool) -> TableRow:
        shown = (cells.get(feature, _NONE) if answered else "?" for feature in excerpt.features)
        return TableRow((name, *shown, *blanks), split.marks.shade, bold)

    footers = []
    if cuts := {each.feature: _cut_text(split, each) for each in comparison.candidates if _cut_text(split, each)}:
        footers.append(footer(split.wording.words("slides.best_split"), cuts, False))
    for place, name in enumerate(comparison.header[1:], 1):
        is_score = place == len(comparison.header) - 1
        star = {feature: " *" * (is_score and cells[0].endswith(" *")) for feature, cells in scored.items()}
        footers.append(
            footer(name, {feature: cells[place] + star[feature] for feature, cells in scored.items()}, is_score)
        )
    is_marked = answered and split.winner.feature in excerpt.features
    marked = excerpt.features.index(split.winner.feature) + 1 if is_marked else None
    table = replace(table, rows=(*table.rows, *footers), outlined=marked)
    return table if scored.keys() <= set(excerpt.features) and split.marks.width_in_ems(table) <= room.ems else None


def _cut_text(split: TaughtSplit, candidate: Candidate) -> str:
    """The named side of a two-way split."""
    sides = [branch for branch in candidate.branches if branch.test.op in ("<=", "in")]
    return split.label(candidate, sides[0]) if sides else ""


def _scores_table(
    header: tuple[str, ...], lines: Sequence[tuple[tuple[str, ...], float, bool, bool]], marks: RowMarks
) -> TextTable:
    """Each line is its cells, its score, whether it wins, and whether it ties. A bar stands before the score."""
    longest = max(score for _, score, _, _ in lines) or 1
    rows = tuple(
        TableRow((*cells[:-1], "", cells[-1]), marks.shade if wins or ties else None, wins, score / longest)
        for cells, score, wins, ties in lines
    )
    return TextTable((*header[:-1], "", header[-1]), rows, "l" + "r" * len(header))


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
        rows = _cut_search(split, candidate, None)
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
    picture = _cut_search(split, candidate, _score_curve(curve, best, cut, score))
    title = say("title", feature=feature, value=number_text(cut, kind))
    yield Slide(split.kicker, title, say("notes"), (picture,), tuple(text), left_share=0.68)


def _cut_search(split: TaughtSplit, candidate: Candidate, curve: ScoreCurve | None) -> CutSearch:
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

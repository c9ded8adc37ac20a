"""The tables of a split: its candidates with their scores, and its own rows with the scores under them."""

from collections.abc import Sequence
from dataclasses import replace

from dtviz.documents.model import Room, TableRow, TextTable
from dtviz.documents.slides.content.materials import RowMarks, TaughtSplit
from dtviz.documents.worked.wording import excerpt_of
from dtviz.learn.working.scoring import Candidate
from dtviz.tree.splits import BranchTest

# What a table's cells keep clear on their two sides together, at the least.
PADDING_EMS = 0.65
_NONE = "–"


def width_in_ems(table: TextTable, marks: RowMarks) -> float:
    rows = [TableRow(table.header, bold=True), *table.rows]
    widths = [[marks.wording.fonts.width(cell, 1, row.bold) for cell in row.cells] for row in rows]
    return sum(max(column) + PADDING_EMS for column in zip(*widths, strict=True))


def comparison_table(split: TaughtSplit, most: int) -> TextTable:
    """A numeric feature that C4.5's penalty rules out is listed too, with the figures that show why."""
    comparison = split.comparison(most, penalised=True)
    lines = [
        (cells, max(each.score, 0) if each.valid else 0, each is split.winner, each.feature in split.ties)
        for cells, each in zip(comparison.cells, comparison.candidates, strict=True)
    ]
    return _scores_table(comparison.header, lines, split.marks)


def groupings_table(split: TaughtSplit) -> TextTable:
    """CART's candidates one by one: each way to group a feature's values, or its best cut."""
    figure, best = split.formulas.figure, split.winner.score
    lines = []
    for candidate in split.candidates:
        for question, score, is_chosen in grouping_questions(split, candidate):
            ties = abs(score - best) <= 1e-9 * max(best, 1)
            lines.append(((question, figure(score)), score, is_chosen and candidate is split.winner, ties))
    return _scores_table((split.wording.words("slides.question"), split.score_name), lines, split.marks)


def grouping_questions(split: TaughtSplit, candidate: Candidate) -> list[tuple[str, float, bool]]:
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


def rows_table(split: TaughtSplit, room: Room, answered: bool) -> TextTable | None:
    """None unless the node's rows and all its candidates fit. Until it is `answered`, the scores are question marks."""
    working, comparison = split.working, split.comparison(len(split.working.candidates), penalised=True)
    if len(working.rows) + len(comparison.header) + 1 > room.lines:
        return None
    scored = dict(zip((each.feature for each in comparison.candidates), comparison.cells, strict=True))
    features = tuple(
        column for column in split.table.features if column.name in scored or _is_worth_a_look(split, column.name)
    )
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
    return table if scored.keys() <= set(excerpt.features) and width_in_ems(table, split.marks) <= room.ems else None


def _is_worth_a_look(split: TaughtSplit, feature: str) -> bool:
    """A feature that was asked about further up has one value here, and says nothing more."""
    return split.working.candidate(feature).exclusion != "asked"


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

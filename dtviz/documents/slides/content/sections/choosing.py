"""Choosing a node's question: the candidates side by side, first as a question to the class and then answered."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from dtviz.documents.model import Paragraph, Room, Slide, SlideBlock, paragraphs
from dtviz.documents.slides.content.materials import TaughtSplit, phrasebook
from dtviz.documents.slides.content.pictures import GroupLine, GroupLines, RowCard
from dtviz.documents.slides.content.split_pictures import branch_cards, described_branches
from dtviz.documents.slides.content.tables import (
    comparison_table,
    grouping_questions,
    groupings_table,
    rows_table,
    width_in_ems,
)
from dtviz.documents.slides.content.trees import TreePicture
from dtviz.learn.working.scoring import LOWEST_WINS
from dtviz.table.model import Categorical

# The lines of a slide that its remarks may take, under a table.
_REMARK_LINES = 3
_TABLE_LINES_PER_GROUP_LINE = 2.6
MOST_COMPARED = 10


def root_choice(split: TaughtSplit, room: Room, asks: bool) -> Iterator[Slide]:
    say, kicker = phrasebook(split, "choice"), split.kicker
    most = min(MOST_COMPARED, room.lines - _REMARK_LINES - 1)
    table = comparison_table(split, most)
    answer = Slide(kicker, split.finding(), say("root_notes"), (table,), below=_remarks(split, most))
    questions = sum(len(grouping_questions(split, each)) for each in split.candidates)
    if len(split.candidates) < questions <= most:
        answer = replace(answer, left=(groupings_table(split),))
    if not answer.below:
        answer = replace(
            answer,
            below=(Paragraph(say("root", question=split.wording.quoted(split.question(split.winner))), "strong"),),
        )
    if split.table.is_regression:
        yield answer
        return
    yield from _groupings(split)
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
    answered, most = rows_table(split, for_rows, True), len(split.candidates)
    if answered is None:
        most = min(MOST_COMPARED - 2, for_rows.lines - 2)
    table = answered or comparison_table(split, most)
    share = max((width_in_ems(table, split.marks) * 1.12 + (0 if answered else 5)) / room.ems, 0.56)

    def slide(title: str, notes: str, *parts: SlideBlock) -> Slide:
        return Slide(kicker, title, notes, parts, (tree,) if share <= 0.7 else (), left_share=share)

    if asks and len(split.candidates) > 1 and answered and (blank := rows_table(split, for_rows, False)):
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


def _groupings(split: TaughtSplit) -> Iterator[Slide]:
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
        candidate.groupings, grouping_questions(split, candidate), strict=True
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

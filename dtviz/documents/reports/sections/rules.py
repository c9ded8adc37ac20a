"""The section that lists the groups, each with its rule and its figures."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from math import isnan
from typing import NamedTuple

from dtviz.diagram.content.formatting import fixed, weight_text
from dtviz.diagram.content.row_groups import FEWEST_IN_GROUP, GroupedRows, RowGroup
from dtviz.documents.model import Block, Paragraph, TextTable, table_rows
from dtviz.documents.reports.findings import Findings
from dtviz.documents.reports.wording import NO_FIGURE, ReportWording, capital, percent, sign_of


class _GroupColumn(NamedTuple):
    """A column that is `of_level` is blank for a row of mixed classes, or of too few rows."""

    heading: str
    cell: Callable[[RowGroup], str]
    align: str = "r"
    of_level: bool = True


def rules_section(findings: Findings, grouped: GroupedRows, wording: ReportWording) -> Iterator[Block]:
    if len(findings.tree) == 1 or not grouped.groups:
        return
    say, label = wording.say, grouped.everyone.label
    kind = "mean" if findings.table.is_regression else "classes" if label is None else "rate"
    subject = {"measure": wording.measured(label), "cases": "" if label is None else wording.cases(label)}
    yield Paragraph(
        wording.sentences(
            say("rules.luck") if findings.failure else "",
            say(f"rules.text_{kind}", **subject),
            say("rules.predicts_mean") if kind == "mean" and wording.predicts_means else "",
            say("rules.folded") if grouped.is_folded else "",
            say("rules.few") if any(group.rows < FEWEST_IN_GROUP for group in grouped.groups) else "",
            say("rules.pooled") if grouped.small else "",
            say("rules.skewed") if wording.by_median else "",
            say("rules.own_rows") if findings.training and not findings.failure else "",
        )
    )
    columns, (listed, unlisted) = list(_columns(findings, grouped, wording)), grouped.listed_and_rest()
    rows = [
        (wording.letter_and_name(group), wording.rule(group.conditions), *(each.cell(group) for each in columns))
        for group in listed
    ]
    if unlisted:
        rest = grouped.together(unlisted)
        has_level = grouped.has_one_scale and rest.rows >= grouped.fewest_rows
        cells = ("" if each.align == "l" or (each.of_level and not has_level) else each.cell(rest) for each in columns)
        rows.append((NO_FIGURE, say("rules.rest", count=len(unlisted)), *cells))
    if grouped.has_one_scale:
        rows.append((NO_FIGURE, say("rules.all"), *(each.cell(grouped.everyone) for each in columns)))
    header = (say("rules.group"), say("rules.rule"), *(each.heading for each in columns))
    aligns = "ll" + "".join(each.align for each in columns)
    total = len(rows) - 1 if grouped.has_one_scale else None
    caption = say("rules.caption_median" if wording.by_median else f"rules.caption_{kind}", **subject)
    yield TextTable(header, table_rows(rows, total), aligns, caption)


def _columns(findings: Findings, grouped: GroupedRows, wording: ReportWording) -> Iterator[_GroupColumn]:
    say, is_number = wording.say, findings.table.is_regression

    def answer(group: RowGroup) -> str:
        if (prediction := group.value.prediction) is None or group is grouped.everyone:
            return NO_FIGURE
        return wording.answer(prediction) if is_number else wording.outcome(prediction)

    def likely_range(group: RowGroup) -> str:
        return wording.span(*group.interval) if group.interval else NO_FIGURE

    def margin(group: RowGroup) -> str:
        return "±" + wording.spread(group.interval[1] - group.level) if group.interval else NO_FIGURE

    def difference(group: RowGroup) -> str:
        distance = wording.rounded(group.level) - wording.rounded(grouped.overall(group))
        return sign_of(distance) + wording.spread(abs(distance))

    def lift(group: RowGroup) -> str:
        ratio = grouped.lift(group)
        return NO_FIGURE if isnan(ratio) else fixed(ratio, 2 if 0 < ratio < 0.095 else 1) + "×"

    def level(group: RowGroup) -> str:
        return NO_FIGURE if wording.by_median and group.node is None else wording.level(group.level)

    def mean(group: RowGroup) -> str:
        return wording.level(replace(group, by_median=False).level)

    def middle_half(group: RowGroup) -> str:
        return wording.quartiles(group.value) or NO_FIGURE

    # Among columns of figures, a bare 0 or 1 under "Answer" would look like one more.
    is_coded = not is_number and any(answer(group).isdigit() for group in grouped.groups)
    answers_differ = not grouped.has_one_scale or len(set(map(answer, grouped.groups))) > 1
    if not wording.predicts_means if is_number else answers_differ:
        yield _GroupColumn(say("rules.predicted" if is_coded else "rules.answer", target=wording.target), answer, "l")
    yield _GroupColumn(wording.rows_heading, lambda group: weight_text(group.rows), of_level=False)
    if wording.people and grouped.everyone.value.groups:
        heading = capital(say("rules.people", people=wording.people))
        yield _GroupColumn(heading, lambda group: f"{group.value.groups:,}" if group.value.groups else NO_FIGURE)
    if is_number:
        yield _GroupColumn(say("share"), lambda group: percent(grouped.share_of_rows(group), 0))
    yield _GroupColumn(wording.level_heading, level)
    if wording.by_median:
        yield _GroupColumn(say("quality.middle_half"), middle_half)
        yield _GroupColumn(say("rules.mean"), mean)
        return
    if is_number:
        yield _GroupColumn(say("rules.margin"), margin)
        yield _GroupColumn(say("rules.difference"), difference)
    else:
        yield _GroupColumn(say("rules.range"), likely_range)
        yield _GroupColumn(say("rules.lift"), lift)
        yield _GroupColumn(say("rules.cases"), lambda group: percent(grouped.share_of_cases(group), 0))

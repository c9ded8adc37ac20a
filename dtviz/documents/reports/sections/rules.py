"""The section that lists the groups, each with its rule and its figures."""

from collections.abc import Callable, Iterator
from math import isnan
from typing import NamedTuple

from dtviz.diagram.content.formatting import fixed, weight_text
from dtviz.documents.model import Block, Paragraph, TextTable, table_rows
from dtviz.documents.reports.findings import Findings
from dtviz.documents.reports.groups import FEWEST_IN_GROUP, GroupedRows, RowGroup
from dtviz.documents.reports.wording import NO_FIGURE, ReportWording, percent


class _GroupColumn(NamedTuple):
    """A column that is `of_level` is blank for a row of mixed classes."""

    heading: str
    cell: Callable[[RowGroup], str]
    align: str = "r"
    of_level: bool = True


def rules_section(findings: Findings, grouped: GroupedRows, wording: ReportWording) -> Iterator[Block]:
    if len(findings.tree) == 1 or not grouped.groups:
        return
    say, label = wording.say, grouped.everyone.label
    kind = "mean" if findings.table.is_regression else "classes" if label is None else "rate"
    subject = wording.target if label is None else wording.equation(label)
    yield Paragraph(
        wording.sentences(
            say("rules.luck") if findings.failure else "",
            say(f"rules.text_{kind}", subject=subject),
            say("rules.predicts_mean") if kind == "mean" and wording.predicts_means else "",
            say("rules.folded") if grouped.is_folded else "",
            say("rules.few") if any(group.rows < FEWEST_IN_GROUP for group in grouped.groups) else "",
            say("rules.pooled") if grouped.small else "",
            _whose_rows(findings, wording),
        )
    )
    columns, (listed, unlisted) = list(_columns(findings, grouped, wording)), grouped.listed_and_rest()
    rows = [(wording.rule(group.conditions), *(each.cell(group) for each in columns)) for group in listed]
    if unlisted:
        rest, is_mixed = grouped.together(unlisted), not grouped.has_one_scale
        cells = ("" if each.align == "l" or (is_mixed and each.of_level) else each.cell(rest) for each in columns)
        rows.append((say("rules.rest", count=len(unlisted)), *cells))
    if grouped.has_one_scale:
        rows.append((say("rules.all"), *(each.cell(grouped.everyone) for each in columns)))
    header = (say("rules.group"), *(each.heading for each in columns))
    aligns = "l" + "".join(each.align for each in columns)
    total = len(rows) - 1 if grouped.has_one_scale else None
    yield TextTable(header, table_rows(rows, total), aligns, say(f"rules.caption_{kind}", subject=subject))


def _whose_rows(findings: Findings, wording: ReportWording) -> str:
    if findings.evaluation and findings.retested is not None:
        return wording.say(f"rules.retested_{findings.evaluation.method}")
    return wording.say("rules.own_rows") if findings.training and not findings.failure else ""


def _columns(findings: Findings, grouped: GroupedRows, wording: ReportWording) -> Iterator[_GroupColumn]:
    say, is_number = wording.say, findings.table.is_regression

    def answer(group: RowGroup) -> str:
        if (prediction := group.value.prediction) is None or group is grouped.everyone:
            return NO_FIGURE
        return wording.answer(prediction) if is_number else wording.outcome(prediction)

    def likely_range(group: RowGroup) -> str:
        return wording.span(*group.interval) if group.interval else NO_FIGURE

    def difference(group: RowGroup) -> str:
        """Of the figures as they are printed, so that a reader's subtraction agrees."""
        own, overall = (float(fixed(each, wording.decimals)) for each in (group.level, grouped.overall(group)))
        distance = own - overall
        text = wording.spread(abs(distance))
        return text if text == wording.spread(0) else ("+" if distance > 0 else "−") + text

    def lift(group: RowGroup) -> str:
        ratio = grouped.lift(group)
        return NO_FIGURE if isnan(ratio) else fixed(ratio, 2 if 0 < ratio < 0.095 else 1) + "×"

    def retested_rows(group: RowGroup) -> str:
        return weight_text((group.retested.samples if group.retested else 0) or 0)

    def retested(group: RowGroup) -> str:
        level = grouped.retested_level(group)
        return NO_FIGURE if level is None else wording.level(level)

    # Among columns of figures, a bare 0 or 1 under "Answer" would look like one more.
    is_coded = not is_number and any(answer(group).isdigit() for group in grouped.groups)
    answers_differ = not grouped.has_one_scale or len(set(map(answer, grouped.groups))) > 1
    if not wording.predicts_means if is_number else answers_differ:
        yield _GroupColumn(say("rules.predicted" if is_coded else "rules.answer", target=wording.target), answer, "l")
    yield _GroupColumn(say("rows"), lambda group: weight_text(group.rows), of_level=False)
    level = "mean" if is_number else "rate"
    if is_number:
        yield _GroupColumn(say("share"), lambda group: percent(grouped.share_of_rows(group), 0))
    yield _GroupColumn(say(f"rules.{level}"), lambda group: wording.level(group.level))
    yield _GroupColumn(say("rules.range"), likely_range)
    if is_number:
        yield _GroupColumn(say("rules.difference"), difference)
    else:
        yield _GroupColumn(say("rules.lift"), lift)
        yield _GroupColumn(say("rules.cases"), lambda group: percent(grouped.share_of_cases(group), 0))
    if findings.evaluation and findings.retested is not None:
        method = findings.evaluation.method
        yield _GroupColumn(say(f"rules.{method}_rows"), retested_rows, of_level=False)
        yield _GroupColumn(say(f"rules.{method}_{level}"), retested)

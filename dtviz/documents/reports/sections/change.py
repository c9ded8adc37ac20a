"""Then and now: how the groups differ between the rows that the tree counts and those of another table."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product

from dtviz.diagram.content.formatting import fixed, weight_text
from dtviz.diagram.content.groups import has_changed, share_has_changed
from dtviz.diagram.content.row_groups import GroupedRows, RowGroup
from dtviz.documents.model import Block, Cells, Paragraph, TableRow, TextTable
from dtviz.documents.reports.findings import Findings
from dtviz.documents.reports.wording import NO_FIGURE, ReportWording, SummaryPoint, capital, percent, sign_of

_MOST_NAMED = 3


def change_section(findings: Findings, grouped: GroupedRows, wording: ReportWording) -> Iterator[Block]:
    if not grouped.everyone.retested or len(grouped.groups) < 2:
        return
    say, (then, now) = wording.say, map(wording.table_name, ("training", "test"))
    compared = say("change.text", table=say(f"change.{findings.other_table}"), then=then, now=now)
    changes = _what_changed(grouped, wording), _shares_that_moved(grouped, wording)
    yield Paragraph(wording.sentences(compared, *changes, say("change.milder")))
    yield change_table(grouped.listed_and_rest()[0], grouped, wording)


def change_points(grouped: GroupedRows, wording: ReportWording) -> Iterator[SummaryPoint]:
    """A point for the summary, if anything changed by more than chance."""
    if len(grouped.groups) > 1 and (moved(grouped) or _has_moved(grouped.everyone, grouped, 1)):
        yield SummaryPoint(wording.say("change.lead"), _what_changed(grouped, wording))


def _what_changed(grouped: GroupedRows, wording: ReportWording) -> str:
    return wording.sentences(*(each(grouped, wording) for each in (overall_change, mix_and_rates, groups_that_moved)))


def moved(grouped: GroupedRows) -> list[RowGroup]:
    """The groups whose level changed by more than chance, those that weigh most first."""
    groups = [group for group in grouped.groups if _has_moved(group, grouped, grouped.leaves)]
    return sorted(groups, key=lambda group: -group.size * abs((grouped.retested_level(group) or 0) - group.level))


def _has_moved(group: RowGroup, grouped: GroupedRows, compared: int) -> bool:
    if not group.retested or grouped.retested_level(group) is None:
        return False
    return has_changed(group.value, group.retested, group.label, compared, group.by_median)


def overall_change(grouped: GroupedRows, wording: ReportWording) -> str:
    everyone = grouped.everyone
    if not grouped.has_one_scale or (now := grouped.retested_level(everyone)) is None:
        return ""
    before, after = (wording.overall_level(everyone, level) for level in (everyone.level, now))
    measure = wording.measured(everyone.label)
    is_steady = before == after or not _has_moved(everyone, grouped, 1)
    key = "steady" if is_steady else "rose" if now > everyone.level else "fell"
    return capital(wording.say(f"change.{key}", measure=measure, then=before, now=after))


def mix_and_rates(grouped: GroupedRows, wording: ReportWording) -> str:
    """Divides the overall change between the groups' sizes and their levels. The two parts add up as printed."""
    everyone = grouped.everyone
    if not grouped.has_one_scale or everyone.by_median or (now := grouped.retested_level(everyone)) is None:
        return ""  # medians do not add up
    is_rate = everyone.label is not None
    decimals = wording.rate_decimals(everyone) if is_rate else wording.decimals
    before, after, mix = (
        float(fixed(100 * each, decimals)) if is_rate else wording.rounded(each)
        for each in (everyone.level, now, grouped.change_by_mix())
    )

    def part(change: float) -> str:
        points = wording.say("change.points", count=fixed(abs(change), decimals))
        return sign_of(round(change, decimals)) + (points if is_rate else wording.spread(abs(change)))

    key = "change.parts_rate" if is_rate else "change.parts_mean"
    return wording.say(key, total=part(after - before), mix=part(mix), levels=part(after - before - mix))


def groups_that_moved(grouped: GroupedRows, wording: ReportWording) -> str:
    say, groups, level = wording.say, moved(grouped), wording.level_heading.lower()
    if not groups:
        return say("change.none_moved", level=level)
    now = partial(_now, grouped=grouped, wording=wording)
    texts = [
        say("change.from_to", group=wording.group(each), then=wording.level(each.level), now=now(each))
        for each in groups[:_MOST_NAMED]
    ]
    if rest := groups[_MOST_NAMED:]:
        texts.append(wording.groups(rest))
    return say("change.moved", level=level, count=len(groups), groups=say("change.joint").join(texts))


def _shares_that_moved(grouped: GroupedRows, wording: ReportWording) -> str:
    assert grouped.everyone.retested
    wholes = grouped.everyone.value, grouped.everyone.retested
    groups = [
        group
        for group in grouped.groups
        if share_has_changed((grouped.share_of_rows(group), grouped.retested_share(group)), wholes, grouped.leaves)
    ]
    return wording.say("change.shares_moved", count=len(groups), groups=wording.groups(groups)) if groups else ""


def change_table(groups: Sequence[RowGroup], grouped: GroupedRows, wording: ReportWording) -> TextTable:
    """Each group's share and level in both tables. Those that moved are in bold."""
    say, changed = wording.say, moved(grouped)
    then, now = map(wording.table_name, ("training", "test"))

    def cells(name: str, group: RowGroup) -> Cells:
        rows = weight_text((group.retested.samples if group.retested else 0) or 0)
        shares = (percent(share(group), 0) for share in (grouped.share_of_rows, grouped.retested_share))
        return (name, rows, *shares, wording.level(group.level), _now(group, grouped, wording))

    rows = [TableRow(cells(wording.letter_and_name(group), group), bold=group in changed) for group in groups]
    rows += [TableRow(cells(say("rules.all"), grouped.everyone))] if grouped.has_one_scale else []
    columns = [(wording.rows_heading, now), *product((say("share"), wording.level_heading), (then, now))]
    header = (say("rules.group"), *(say("change.column", column=column, table=table) for column, table in columns))
    return TextTable(header, tuple(rows), "lrrrrr", say("change.caption", level=wording.level_heading.lower()))


def _now(group: RowGroup, grouped: GroupedRows, wording: ReportWording) -> str:
    level = grouped.retested_level(group)
    return NO_FIGURE if level is None else wording.level(level)

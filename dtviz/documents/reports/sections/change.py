"""Then and now: how the groups differ between the rows that the tree counts and those of another table."""

from collections.abc import Iterator, Sequence
from itertools import product

from dtviz.diagram.content.comparison import has_changed, share_has_changed
from dtviz.diagram.content.formatting import fixed, weight_text
from dtviz.diagram.content.groups import GroupedRows, RowGroup
from dtviz.documents.model import Block, Cells, Paragraph, TableRow, TextTable
from dtviz.documents.reports.findings import Findings
from dtviz.documents.reports.wording import NO_FIGURE, ReportWording, SummaryPoint, capital, percent, sign_of

_MOST_NAMED = 3


class Changes:
    """Words the differences. `moved` are the groups whose level changed beyond chance, those that weigh most first."""

    def __init__(self, grouped: GroupedRows, wording: ReportWording) -> None:
        self._grouped, self._wording, self._everyone = grouped, wording, grouped.everyone
        self.can_be_told = bool(grouped.everyone.retested) and len(grouped.groups) > 1
        self.moved = [group for group in grouped.groups if self._has_moved(group, grouped.leaves)]
        self.moved.sort(key=lambda group: -group.size * abs((grouped.retested_level(group) or 0) - group.level))

    def section(self, findings: Findings) -> Iterator[Block]:
        if not self.can_be_told:
            return
        wording = self._wording
        say, (then, now) = wording.say, map(wording.table_name, ("training", "test"))
        compared = say("change.text", table=say(f"change.{findings.other_table}"), then=then, now=now)
        yield Paragraph(wording.sentences(compared, self._in_words(), self._shares_that_moved(), say("change.milder")))
        yield self.table(self._grouped.listed_and_rest()[0])

    def points(self) -> Iterator[SummaryPoint]:
        """A point for the summary, if anything changed by more than chance."""
        if self.can_be_told and (self.moved or self._has_moved(self._everyone, 1)):
            yield SummaryPoint(self._wording.say("change.lead"), self._in_words())

    def overall(self) -> str:
        grouped, wording, everyone = self._grouped, self._wording, self._everyone
        if not grouped.has_one_scale or (now := grouped.retested_level(everyone)) is None:
            return ""
        before, after = (wording.overall_level(everyone, level) for level in (everyone.level, now))
        is_steady = before == after or not self._has_moved(everyone, 1)
        key = "steady" if is_steady else "rose" if now > everyone.level else "fell"
        return capital(wording.say(f"change.{key}", measure=wording.measured(everyone.label), then=before, now=after))

    def mix_and_rates(self) -> str:
        """Divides the overall change between the groups' sizes and their levels. The two parts add up as printed."""
        grouped, wording, everyone = self._grouped, self._wording, self._everyone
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

    def groups_that_moved(self) -> str:
        wording, groups = self._wording, self.moved
        say, level = wording.say, wording.level_heading.lower()
        if not groups:
            return say("change.none_moved", level=level)
        texts = [
            say("change.from_to", group=wording.group(each), then=wording.level(each.level), now=self._now(each))
            for each in groups[:_MOST_NAMED]
        ]
        if rest := groups[_MOST_NAMED:]:
            texts.append(wording.groups(rest))
        return say("change.moved", level=level, count=len(groups), groups=say("change.joint").join(texts))

    def table(self, groups: Sequence[RowGroup]) -> TextTable:
        """Each group's share and level in both tables. Those that moved are in bold."""
        grouped, wording, say = self._grouped, self._wording, self._wording.say
        then, now = map(wording.table_name, ("training", "test"))

        def cells(name: str, group: RowGroup) -> Cells:
            rows = weight_text((group.retested.samples if group.retested else 0) or 0)
            shares = (percent(share(group), 0) for share in (grouped.share_of_rows, grouped.retested_share))
            return (name, rows, *shares, wording.level(group.level), self._now(group))

        rows = [TableRow(cells(wording.letter_and_name(group), group), bold=group in self.moved) for group in groups]
        rows += [TableRow(cells(say("rules.all"), grouped.everyone))] if grouped.has_one_scale else []
        columns = [(wording.rows_heading, now), *product((say("share"), wording.level_heading), (then, now))]
        header = (say("rules.group"), *(say("change.column", column=column, table=table) for column, table in columns))
        return TextTable(header, tuple(rows), "lrrrrr", say("change.caption", level=wording.level_heading.lower()))

    def _in_words(self) -> str:
        return self._wording.sentences(self.overall(), self.mix_and_rates(), self.groups_that_moved())

    def _shares_that_moved(self) -> str:
        grouped, wording = self._grouped, self._wording
        assert grouped.everyone.retested
        wholes = grouped.everyone.value, grouped.everyone.retested
        groups = [
            group
            for group in grouped.groups
            if share_has_changed((grouped.share_of_rows(group), grouped.retested_share(group)), wholes, grouped.leaves)
        ]
        return wording.say("change.shares_moved", count=len(groups), groups=wording.groups(groups)) if groups else ""

    def _has_moved(self, group: RowGroup, compared: int) -> bool:
        if not group.retested or self._grouped.retested_level(group) is None:
            return False
        return has_changed(group.value, group.retested, group.label, compared, group.by_median)

    def _now(self, group: RowGroup) -> str:
        level = self._grouped.retested_level(group)
        return NO_FIGURE if level is None else self._wording.level(level)

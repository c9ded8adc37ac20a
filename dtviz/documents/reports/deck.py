"""The deck of findings: a report as up to ten slides for a meeting, each with a finding as its title."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, groupby, pairwise
from math import ceil

from dtviz.diagram.content.formatting import weight_text
from dtviz.diagram.content.groups import GroupedRows, RowGroup
from dtviz.diagram.drawing import Drawing
from dtviz.diagram.layout.pages import Paper
from dtviz.documents.model import (
    Cells,
    Cover,
    Document,
    Drawn,
    Paragraph,
    Slide,
    SlideBlock,
    SlideShow,
    TableRow,
    TextTable,
    bulleted,
    paragraphs,
)
from dtviz.documents.paper import tree_within
from dtviz.documents.reports.charts import GroupBar, area_block
from dtviz.documents.reports.findings import Findings
from dtviz.documents.reports.sections import summary, trust
from dtviz.documents.reports.sections.change import Changes
from dtviz.documents.reports.sections.quality import gains_plot
from dtviz.documents.reports.sections.tree import set_by_hand, tree_text
from dtviz.documents.reports.wording import ReportWording, SummaryPoint, capital, percent
from dtviz.documents.slides.layout.elements import Frame
from dtviz.graphics.charts import plot_block
from dtviz.graphics.scene import Block
from dtviz.learn.evaluation import NumberEvaluation
from dtviz.tree.splits import feature_of
from dtviz.tree.walk import Node, depth_of, path_to, root_of

_MOST_SLIDES, _MOST_CONDITIONS = 10, 6
_CHART_TEXT, _LARGEST_TREE_TEXT = 16, 18
# In ems of a slide's smallest text: a bar's label, and the columns of figures beside a rule.
_EMS_FOR_A_BAR, _EMS_FOR_FIGURES = 2.2, 22
# The lines that a table leaves for its header and for a sentence under it.
_SPARE_LINES = 6
_SMALLEST_TITLE = 24
# The figure on a bar is this much larger than a slide's smallest text.
_FIGURE_EMS = 1.4
# Up to this many groups each get a bar, however narrow.
_FEW_BARS = 5


@dataclass(frozen=True)
class FindingsDeck:
    """Makes the slides. `smallest` is the size of the smallest text in the tree's picture."""

    findings: Findings
    grouped: GroupedRows
    wording: ReportWording
    drawing: Drawing
    frame: Frame
    smallest: float

    def show(self, report: Document) -> SlideShow:
        """The slides, under the report's own title."""
        findings, grouped = self.findings, self.grouped
        has_groups = len(grouped.groups) > 1 and not findings.failure
        cautions = list(summary.cautions(findings, self.wording))
        opening = [_in_words(self._say("caution"), cautions)] if cautions else []
        opening.append(self._answer(has_groups))
        closing = [*self._what_matters(), *self._change(), *self._trust()]
        main: list[Slide] = []
        if has_groups:
            opening += [*self._areas(), self._tree()]
            closing.insert(0, self._rules([slide.title for slide in opening]))
            main = [slide for group in self._main_groups() for slide in self._group(group)]
        slides = (*opening, *main[: _MOST_SLIDES - 1 - len(opening) - len(closing)], *closing)
        footer = self.wording.rows_in(grouped.everyone.value)
        return SlideShow(Cover(report.title, report.subtitle), slides, report.lang, self.wording.theme, footer)

    def _say(self, key: str, **values: object) -> str:
        return self.wording.say(f"deck.{key}", **values)

    def _compared(self, header: Cells, amounts: Sequence[tuple[str, float]], text: Callable[[float], str]) -> TextTable:
        """Named amounts as bars, of which the first stands out."""
        longest, accent = max(amount for _, amount in amounts) or 1, self.wording.theme.palette[0]
        first, *others = (TableRow((name, "", text(amount)), bar=amount / longest) for name, amount in amounts)
        return TextTable(header, (replace(first, bold=True, bar_color=accent), *others), "lrr")

    def _answer(self, has_groups: bool) -> Slide:
        """The groups that stand out, beside all the rows. Without such groups, the summary's words."""
        grouped, wording, kicker = self.grouped, self.wording, self._say("answer")
        points = list(summary.finding_points(self.findings, grouped, wording))
        if not has_groups or (grouped.has_one_scale and not grouped.differ):
            return _in_words(kicker, points)
        notes = wording.sentences(*chain(*points))
        if not grouped.has_one_scale:
            shown = self._fitting([(each, self._lines_for(each) + 0.5) for each in grouped.main_by_class()])
            return Slide(self._say("by_class"), self._answer_title(shown[0]), notes, (self._rules_table(shown),))
        sign, everyone = grouped.leading_sign, grouped.everyone
        lines = [(self._rule(group, long=True), group) for group in map(grouped.standing_out, (sign, -sign))]
        lines.insert(1, (wording.say("rules.all"), everyone))
        first = lines[0][1]
        below = wording.sentences(self._holds(first), summary.further_out(first, sign, grouped, wording))
        table = self._bar_table(lines, first)
        return Slide(kicker, self._answer_title(first), notes, (table,), below=paragraphs(below, "aside"))

    def _answer_title(self, group: RowGroup) -> str:
        """A title that says who is in the group if there is room, or else gives the group's letter and name."""
        wording, by_letter = self.wording, self._level_title(group)
        rules = [] if group.name else [wording.rule(group.conditions, long=long) for long in (True, False)]
        titles = [capital(wording.claim("deck.share_where", "deck.level_where", group, rule=rule)) for rule in rules]
        titles.append(self._say("against", finding=by_letter, overall=wording.level(self.grouped.overall(group))))
        room = self.frame.title.width / _SMALLEST_TITLE
        return next((title for title in titles if wording.fonts.width(title, 1, True) <= room), by_letter)

    def _rule(self, group: RowGroup, long: bool = False) -> str:
        rule = self.wording.rule(group.conditions, long=long, most=_MOST_CONDITIONS)
        return self._say("rule", group=self.wording.letter_and_name(group), rule=rule)

    def _bar_table(self, lines: Sequence[tuple[str, RowGroup]], bold: RowGroup) -> TextTable:
        """Some rows and their level on each line. The bars have one scale on every slide."""
        wording, has_bars, measure = self.wording, self._has_bars(), self.wording.measure
        is_high = bold.level > self.grouped.overall(bold)  # a low level has too pale a colour to stand out
        highest = max(each.level for each in (*self.grouped.groups, *(group for _, group in lines)))
        rows = tuple(
            TableRow(
                (text, weight_text(group.rows), "", wording.level(group.level)),
                bold=group.node == bold.node,
                bar=group.level / highest if has_bars else None,
                bar_color=measure.color(group.level) if measure and group.node == bold.node and is_high else None,
            )
            for text, group in lines
        )
        return TextTable(("", wording.rows_heading, "", self._level_heading()), rows, "lrrr", wraps=True)

    def _level_heading(self) -> str:
        measure = self.wording.measure
        is_worded = measure and measure.kind == "rate" and self.wording.outcome_words
        return measure.heading if measure and is_worded else self.wording.level_heading

    def _main_groups(self) -> list[RowGroup]:
        """The groups that most need telling about, the first one first."""
        grouped, sign = self.grouped, self.grouped.leading_sign
        if not grouped.has_one_scale:
            return grouped.main_by_class()
        first = grouped.leading
        others = [each for each in grouped.groups if sign * grouped.excess(each) > 0 and each is not first]
        second = sorted(others, key=lambda each: -sign * grouped.excess(each))[:1]
        return list({group.node: group for group in (first, *second, grouped.standing_out(-sign))}.values())

    def _has_bars(self) -> bool:
        """Whether a level can be drawn as a length from zero."""
        is_amount = self.wording.info.target_kind not in ("date", "datetime", "time")
        levels = [group.level for group in self.grouped.groups]
        return is_amount and min(levels) >= 0 and max(levels) > 0

    def _areas(self) -> Iterator[Slide]:
        grouped, wording, measure = self.grouped, self.wording, self.wording.measure
        if not measure or not self._has_bars() or not grouped.differ:
            return
        groups, everyone = self._side_by_side(), grouped.everyone
        if len(groups) > self.frame.room.ems / _EMS_FOR_A_BAR:
            return
        bars = [
            GroupBar(
                each.letter,
                each.name,
                each.size,
                each.level,
                wording.level(each.level),
                weight_text(each.rows),
                wording.rows(each.rows),
                measure.color(each.level),
            )
            for each in groups
        ]
        overall = everyone.level, self._say("overall", level=wording.level(everyone.level))
        title = _title(summary.where_the_cases_are(grouped, wording)) or self._range_title(groups)
        draw = partial(area_block, bars, overall, self.wording.fonts, self.wording.theme)
        described = wording.join(f"{each.letter}: {wording.level(each.level)}" for each in groups)
        how = self._say("areas_weighted" if wording.is_weighted else "areas", measure=wording.measured(everyone.label))
        cases = "" if everyone.label is None else wording.cases(everyone.label)
        area = self._say("area_is_cases" if cases else "area_is_total", cases=cases)
        yield Slide(how, title, wording.sentences(how, "" if wording.by_median else area), (Drawn(draw, described),))

    def _side_by_side(self) -> list[RowGroup]:
        """The groups, with neighbours that are too narrow for their labels taken together, as in `A–C`.

        A group that has a name stays alone, and none joins across the edge of those that the title speaks of.
        """
        grouped, runs = self.grouped, [[group] for group in self.grouped.groups]
        singled_out = [] if grouped.everyone.label is None else grouped.concentration()
        ems = max(self.wording.fonts.width(self.wording.level(group.level), 1, True) for group in grouped.groups)
        least = (_FIGURE_EMS * ems + 1) / self.frame.room.ems

        def share(run: Sequence[RowGroup]) -> float:
            return sum(map(grouped.share_of_rows, run))

        while len(runs) > _FEW_BARS and not self.wording.by_median:  # medians cannot be pooled
            joints = [
                (share(left + right), at)
                for at, (left, right) in enumerate(pairwise(runs))
                if min(share(left), share(right)) < least
                and not (left[0].name or right[0].name)
                and (left[0] in singled_out) == (right[0] in singled_out)
            ]
            if not joints:
                break
            at = min(joints)[1]
            runs[at] += runs.pop(at + 1)
        return [
            replace(grouped.together(run), letter=f"{run[0].letter}–{run[-1].letter}") if run[1:] else run[0]
            for run in runs
        ]

    def _range_title(self, bars: Sequence[RowGroup]) -> str:
        """Bars that pool groups are no range, since the groups in them lie further apart. So those are named."""
        wording, high, low = self.wording, bars[0], bars[-1]
        ends = {"low": wording.level(low.level), "high": wording.level(high.level)}
        key, measure = "range" if len(bars) == len(self.grouped.groups) else "gap", wording.measured(high.label)
        return capital(self._say(key, measure=measure, count=len(bars), first=high.letter, last=low.letter, **ends))

    def _tree(self) -> Slide:
        """The tree, folded if it must be, but not on the way to the group that the deck leads with."""
        tree, body, text = self.findings.tree, self.frame.body, tree_text(self.findings, self.wording)
        paper = Paper(body.width, body.height, 0, self.smallest, max(self.smallest, _LARGEST_TREE_TEXT), plain=True)
        diagram, scene = tree_within(self.drawing, paper, path_to(tree, self.grouped.leading.node))
        kicker = self._say("tree_folded") if diagram.is_folded else self.wording.say("tree.heading")
        title = self._say("tree", count=depth_of(tree), groups=self.findings.group_count)
        return Slide(kicker, title, text, (Drawn(lambda *_: Block(scene.width, scene.height, scene.items), text),))

    def _level_title(self, group: RowGroup) -> str:
        return self.wording.claim("deck.share_of", "deck.level_in", group, group=self.wording.group(group))

    def _group(self, group: RowGroup) -> Iterator[Slide]:
        """The way to one group, a condition at a time, with the rows that are left and their level."""
        wording, tree = self.wording, self.findings.tree
        # Of several questions in a row on one column, the last says all.
        runs = groupby(pairwise(path_to(tree, group.node)), lambda branch: feature_of(tree, branch[0]))
        steps = [(wording.say("rules.all"), group.at(root_of(tree)))]
        for feature, branches in runs:
            step = group.at(list(branches)[-1][1])
            asked = wording.rule([each for each in step.conditions if each.feature == feature], long=True)
            steps.append((self._say("and" if steps[1:] else "where", condition=asked), step))
        if not 2 < len(steps) <= self.frame.room.lines // 2:  # the slide of rules says all there is of one condition
            return
        level = wording.level_heading.lower()
        likely = self._say("likely", level=level, range=wording.span(*group.interval)) if group.interval else ""
        facts = wording.sentences(likely, self._holds(group))
        table, below = self._bar_table(steps, group), paragraphs(facts, "aside")
        yield Slide(self._say("group"), self._level_title(group), wording.level_in(group), (table,), below=below)

    def _holds(self, group: RowGroup) -> str:
        """A group's share of the rows and of the cases, or its middle values."""
        grouped, wording = self.grouped, self.wording
        if group.label is None:
            middle = wording.middle_of(group.value)
            return middle and capital(self._say("rule", group=wording.groups([group]), rule=middle))
        rows, share = (percent(each(group), 0) for each in (grouped.share_of_rows, grouped.share_of_notable))
        cases = summary.notable_cases(group.label, grouped, wording)
        names = {"group": wording.groups([group]), "whole": wording.whole(wording.is_weighted)}
        return capital(self._say("holds", rows=rows, share=share, cases=cases, **names))

    def _rules(self, titles: Sequence[str]) -> Slide:
        """The groups' rules: all of them, or as many of those that weigh most as fit. Its title is none of `titles`."""
        grouped, count = self.grouped, len(self.grouped.groups)
        shown = self._fitting([(each, self._lines_for(each)) for each in grouped.groups])
        answers = len({group.label for group in grouped.groups})
        by_class = self._say("rules", count=count, answers=answers)
        title = self._range_title(grouped.groups) if grouped.has_one_scale else by_class
        if title in titles:
            title = self._say("ends", count=count, high=grouped.groups[0].letter, low=grouped.groups[-1].letter)
        kicker = self._say("who" if len(shown) == count else "who_main", count=len(shown), groups=count)
        return Slide(kicker, title, "", (self._rules_table(shown),))

    def _lines_for(self, group: RowGroup) -> float:
        """About how many lines its rule takes in a table, with the space around it."""
        ems = (self.frame.room.ems - _EMS_FOR_FIGURES) * 0.85
        return ceil(self.wording.fonts.width(self._rule(group), 1) / ems) + 0.25

    def _rules_table(self, groups: Sequence[RowGroup]) -> TextTable:
        wording, has_answers = self.wording, not self.grouped.has_one_scale

        def row(group: RowGroup) -> TableRow:
            answer = (wording.outcome(group.label),) if has_answers and group.label is not None else ()
            return TableRow((self._rule(group), *answer, weight_text(group.rows), wording.level(group.level)))

        answer = (wording.say("rules.answer"),) if has_answers else ()
        header = (wording.say("rules.group"), *answer, wording.rows_heading, self._level_heading())
        return TextTable(header, tuple(map(row, groups)), "l" * (len(header) - 2) + "rr", wraps=True)

    def _fitting(self, groups: Sequence[tuple[RowGroup, float]], spare: float = 1.5) -> list[RowGroup]:
        """Of groups and the lines that each takes, those that weigh most and fit a slide, in their own order."""
        grouped, left, kept = self.grouped, self.frame.room.lines - spare, set[Node]()
        weight = (lambda group: abs(grouped.excess(group))) if grouped.has_one_scale else (lambda group: group.size)
        ends = [grouped.groups[0], grouped.groups[-1]] if grouped.has_one_scale else []
        first = [*Changes(grouped, self.wording).moved, grouped.leading, *ends]
        for group, lines in sorted(groups, key=lambda each: (each[0] not in first, -weight(each[0]))):
            if (left := left - lines) < 0 and kept:
                break
            kept.add(group.node)
        return [group for group, _ in groups if group.node in kept]

    def _what_matters(self) -> Iterator[Slide]:
        wording, shares = self.wording, list(self.findings.importances.items())[: self.frame.room.lines // 2]
        if not shares:
            return
        say, named = wording.say, [(wording.name(feature), share) for feature, share in shares]
        table = self._compared((say("data.column"), "", say("share")), named, partial(percent, decimals=0))
        (first, most), key = named[0], "deck.matters" if named[1:] else "summary.only"
        title = _title(say(key, feature=first, share=percent(most, 0)))
        below = paragraphs(say("importance.not_causes"), "aside")
        yield Slide(say("importance.heading"), title, say("importance.text"), (table,), below=below)

    def _change(self) -> Iterator[Slide]:
        grouped, wording = self.grouped, self.wording
        changes = Changes(grouped, wording)
        if not changes.can_be_told or self.findings.failure:
            return
        shown = self._fitting([(group, 1.2) for group in grouped.groups], _SPARE_LINES)
        table, moved = changes.table(shown), changes.groups_that_moved()
        title = _title(changes.overall()) or self._say("moved", count=len(changes.moved))
        below = wording.sentences(changes.mix_and_rates(), table.caption if changes.moved else moved)
        is_whole = len(shown) == len(grouped.groups)
        kicker = wording.say("change.heading") if is_whole else self._say("change_main", count=len(shown))
        yield Slide(kicker, title, moved, (table,), below=(Paragraph(below, "aside"),))

    def _trust(self) -> Iterator[Slide]:
        findings, wording = self.findings, self.wording
        warnings, judgement = list(trust.warnings_about_rows(findings, wording)), trust.judgement_of(findings, wording)
        if not (points := [*warnings, *judgement.points]):
            return
        title, reasons = judgement.title, judgement.reasons
        if warnings:
            title, reasons = warnings[0].lead, [warnings[0].text, *reasons[:1]]
        notes = wording.sentences(*chain(*points))
        by_hand = paragraphs(set_by_hand(findings.tree, wording), "aside")
        score = tuple(self._score())
        yield Slide(self._say("trust"), _title(title), notes, bulleted(*reasons), score, by_hand, left_share=0.48)

    def _score(self) -> Iterator[SlideBlock]:
        """The gains curve, or else the tree's accuracy or error beside the baseline's."""
        findings, wording, evaluation = self.findings, self.wording, self.findings.evaluation
        own, baseline = self._say("with_tree"), self._say("without_tree")
        if evaluation and (ranking := trust.ranking_in(findings, wording)):
            plot = gains_plot(ranking, evaluation, wording)
            draw = partial(plot_block, plot, fonts=wording.fonts, theme=wording.theme, size=_CHART_TEXT)
            yield Drawn(draw, plot.y.title)
        elif isinstance(evaluation, NumberEvaluation):
            judged = evaluation.by_medians or evaluation
            errors = (own, judged.errors.mae), (baseline, judged.baseline.mae)
            yield self._compared(("", "", self._say("error")), errors, wording.spread)
        elif evaluation:
            accuracies = (own, evaluation.accuracy), (baseline, evaluation.baseline)
            yield self._compared(("", "", wording.say("quality.accuracy")), accuracies, percent)


def _in_words(kicker: str, points: Sequence[SummaryPoint]) -> Slide:
    """The first point's lead is the title."""
    first, *rest = (each for lead, text in points for each in (Paragraph(lead, "strong"), Paragraph(text)))
    return Slide(kicker, _title(first.text), "", tuple(rest))


def _title(sentence: str) -> str:
    return sentence.rstrip(".。")

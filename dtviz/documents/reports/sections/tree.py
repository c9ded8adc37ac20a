"""The sections on what the tree has found: its picture, the columns that matter most, and its groups."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from math import isnan
from typing import NamedTuple

import networkx as nx

from dtviz.diagram.content.formatting import cut_short, fixed, weight_text
from dtviz.diagram.content.groups import FEWEST_IN_GROUP, GroupedRows, RowGroup
from dtviz.diagram.content.model import Diagram
from dtviz.documents.model import Block, Illustration, Paragraph, TextTable, table_rows
from dtviz.documents.reports.charts import bar_chart
from dtviz.documents.reports.findings import Findings
from dtviz.documents.reports.wording import NO_FIGURE, ReportWording, capital, percent, sign_of
from dtviz.export.pictures.mermaid import chart
from dtviz.graphics.scene import Scene
from dtviz.learn.importance import counts_every_split
from dtviz.table.model import SMALL_TABLE_ROWS
from dtviz.tree.rules import conditions_to
from dtviz.tree.splits import feature_of, features_asked, split_of
from dtviz.tree.values import value_of
from dtviz.tree.walk import Node, depth_of, is_leaf, leaves_of

_MOST_BARS, _MOST_NAMED = 12, 8
_LONGEST_TEXT_BAR = 20


def tree_section(findings: Findings, diagram: Diagram, scene: Scene, wording: ReportWording) -> Iterator[Block]:
    say, tree = wording.say, findings.tree
    sizes = [value_of(tree, leaf).samples for leaf in leaves_of(tree)]
    yield Paragraph(tree_text(findings, wording))
    caption = wording.sentences(
        say("tree.read" if len(tree) > 1 else "tree.alone", target=wording.target),
        say("tree.rows") if any(box.content.samples for box in diagram.boxes) and diagram.layout == "cards" else "",
        say("tree.empty") if not diagram.caption and any(box.content.paint.dashed for box in diagram.boxes) else "",
        say("tree.fractions") if any((size or 0) % 1 for size in sizes) else "",
        say("tree.folded") if diagram.is_folded else "",
    )
    yield Illustration(scene, caption, mermaid=chart(diagram), is_tree=True)


def tree_text(findings: Findings, wording: ReportWording) -> str:
    """The tree's size, which kind it is, and who or what chose its questions."""
    say, tree = wording.say, findings.tree
    if len(tree) == 1:
        return wording.sentences(say("tree.single"), _why_this_kind(findings, wording))
    shape = say("tree.size", count=depth_of(tree), groups=findings.group_count)
    chosen = say("tree.guided" if wording.info.guided else "tree.greedy") if findings.training else ""
    return wording.sentences(shape, _why_this_kind(findings, wording), chosen, set_by_hand(tree, wording))


def set_by_hand(tree: nx.DiGraph, wording: ReportWording) -> str:
    """Which questions were the user's. Empty if the tree was not steered."""
    say, splits = wording.say, [node for node in tree if not is_leaf(tree, node)]
    own = [node for node in splits if split_of(tree, node).chosen]
    if not own:
        return say("tree.cut_by_hand") if wording.info.steered else ""
    if len(own) == len(splits):
        return say("tree.all_by_hand")

    def place(node: Node) -> str:
        feature, conditions = wording.name(feature_of(tree, node)), conditions_to(tree, node)
        return say("tree.under" if conditions else "tree.first", feature=feature, where=wording.rule(conditions))

    places = [place(node) for node in own[:_MOST_NAMED]]
    places += [wording.more(rest)] if (rest := own[_MOST_NAMED:]) else []
    return say("tree.some_by_hand", count=len(own), questions=say("change.joint").join(places))


def _why_this_kind(findings: Findings, wording: ReportWording) -> str:
    """Only a choice that dtviz made needs explaining."""
    training = findings.training
    if training is None or training.learner.options.selected is not None:
        return ""
    if findings.table.is_regression:
        return wording.say("tree.cart_for_numbers", target=wording.target)
    return wording.say(f"tree.why_{training.algorithm.name}")


def importance_section(findings: Findings, wording: ReportWording) -> Iterator[Block]:
    if not (shares := findings.importances):
        return
    say, counts_all = wording.say, counts_every_split(findings.tree, findings.table)
    is_tiny = findings.table.samples <= SMALL_TABLE_ROWS  # so that hardly any split could be told from luck
    caveat = say("importance.tiny") if is_tiny else "" if counts_all else say("importance.beyond_luck")
    idle = [wording.name(feature) for feature in features_asked(findings.tree) if feature not in shares]
    names = wording.listing(idle) if len(idle) <= _MOST_NAMED else wording.some(idle, _MOST_NAMED)
    why_idle = "importance.no_gain" if counts_all else "importance.only_luck"
    only_luck = say(why_idle, features=names) if idle else ""
    yield Paragraph(wording.sentences(say("importance.text"), caveat, only_luck, say("importance.not_causes")))

    named = [(wording.name(feature), share) for feature, share in shares.items()]
    lengths = cut_short(named, _MOST_BARS, lambda rest: (wording.more(rest), sum(share for _, share in rest)))
    bars = [(name, share, percent(share, 0)) for name, share in lengths]
    longest = max(share for _, share in lengths)
    rows = tuple((name, figure, "█" * round(_LONGEST_TEXT_BAR * share / longest)) for name, share, figure in bars)
    figures = TextTable((say("data.column"), say("share"), ""), table_rows(rows), "lrl")
    yield bar_chart(bars, say("importance.caption"), figures, wording)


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

"""The sections that describe: the data as read, the tree, its rules, and what matters most."""

from collections.abc import Iterator, Sequence

import numpy as np

from dtviz.diagram.content.formatting import weight_text
from dtviz.diagram.layout.pages.paginate import Paper
from dtviz.documents.paper import tree_within
from dtviz.documents.reports.content import TEXT_WIDTH, Cells, ReportFigure, ReportParagraph, ReportTable, SectionItem
from dtviz.documents.reports.findings import Findings
from dtviz.documents.reports.wording import ReportWording, percent
from dtviz.export.mermaid import chart
from dtviz.graphics.charts import bars_block
from dtviz.table.model import Categorical, Column
from dtviz.tree.rules import Rule
from dtviz.tree.splits import features_asked

MOST_CLASSES = 30
_MOST_COLUMNS, _MOST_RULES, _MOST_BARS, _MOST_CONDITIONS = 60, 15, 12, 12
_TREE_PAPER = Paper(TEXT_WIDTH, 540, 3, 8, 9.9, plain=True)


def data(findings: Findings, wording: ReportWording) -> Iterator[SectionItem]:
    say, table = wording.say, findings.table
    held_out = len(table) - len(findings.training)
    yield ReportParagraph(
        wording.sentences(
            say("data.size", count=len(table), features=len(table.features), target=wording.target),
            say("data.no_class", count=table.rows_without_class) if table.rows_without_class else "",
            say("data.held_out", count=held_out) if held_out else "",
        )
    )
    counts = np.bincount(table.classes.codes, minlength=len(table.classes.values)).tolist()
    ranked = sorted(zip(table.classes.values, counts, strict=True), key=lambda each: -each[1])
    rows = [(wording.outcome(label), f"{count:,}", percent(count / len(table))) for label, count in ranked]
    header: Cells = (wording.target, say("rows"), say("share"))
    yield ReportTable(say("data.classes"), header, capped(wording, rows, MOST_CLASSES), "lrr")

    columns = [(wording.target, say("data.target"), _kind(wording, table.target), f"{table.rows_without_class:,}")]
    columns += [
        (wording.name(each.name), say("data.left_out"), say(f"data.{each.reason}"), f"{each.missing:,}")
        for each in table.left_out
    ]
    asked = features_asked(findings.tree)
    features = [
        (
            wording.name(each.name),
            say("data.used" if each.name in asked else "data.unused"),
            _kind(wording, each),
            f"{each.missing.sum():,}",
        )
        for each in table.features
    ]
    header = (say("data.column"), say("data.role"), say("data.content"), say("data.gaps"))
    listed = (columns[0], *capped(wording, features, _MOST_COLUMNS), *capped(wording, columns[1:], _MOST_COLUMNS))
    yield ReportTable(say("data.columns"), header, listed, "lllr")


def tree(findings: Findings, wording: ReportWording) -> Iterator[SectionItem]:
    say, theme = wording.say, wording.theme
    diagram, scene = tree_within(wording.drawing, _TREE_PAPER)
    yield ReportParagraph(say("tree.size", count=len(findings.rules), depth=findings.depth))
    caption = wording.sentences(
        say("tree.read", target=wording.target),
        say("tree.colours") if theme.legend else "",
        say("tree.fractions") if any((rule.samples or 0) % 1 for rule in findings.rules) else "",
        say("tree.folded") if any(box.content.kind == "folded" for box in diagram.boxes) else "",
    )
    yield ReportFigure(caption, scene, chart(diagram), is_tree=True)


def rules(findings: Findings, wording: ReportWording) -> Iterator[SectionItem]:
    say, shown = wording.say, [rule for rule in findings.rules[:_MOST_RULES] if rule.samples]
    text = say("rules.text")
    if any(rule.samples for rule in findings.rules[_MOST_RULES:]):
        covered = percent(sum(rule.coverage or 0 for rule in shown))
        text = wording.sentences(text, say("rules.some", shown=len(shown), count=len(findings.rules), share=covered))
    yield ReportParagraph(text)
    header = (say("rules.if"), wording.target, say("rows"), say("share"), say("rules.right"))
    yield ReportTable(say("rules.caption"), header, tuple(_rule(wording, rule) for rule in shown), "llrrr")


def importance(findings: Findings, wording: ReportWording) -> Iterator[SectionItem]:
    if not findings.importances:
        return
    say, ranked = wording.say, list(findings.importances.items())
    bars = [(wording.name(feature), share, percent(share)) for feature, share in ranked[:_MOST_BARS]]
    if rest := ranked[_MOST_BARS:]:
        share = sum(share for _, share in rest)
        bars.append((wording.words("figure.more", count=len(rest)), share, percent(share)))
    yield ReportParagraph(say("importance.text"))
    longest = max(share for _, share, _ in bars)
    rows = tuple((name, figure, "█" * round(20 * share / longest)) for name, share, figure in bars)
    block = bars_block(bars, TEXT_WIDTH - 8, wording.drawing.fonts, wording.theme, 9.5)
    caption = say("importance.caption")
    yield ReportFigure(
        caption,
        wording.scene(block, caption),
        figures=ReportTable("", (say("data.column"), say("share"), ""), rows, "lrl"),
    )


def capped(wording: ReportWording, rows: Sequence[Cells], most: int) -> tuple[Cells, ...]:
    if len(rows) <= most:
        return tuple(rows)
    return (*rows[: most - 1], (wording.words("figure.more", count=len(rows) - most + 1), *[""] * (len(rows[0]) - 1)))


def _kind(wording: ReportWording, column: Column) -> str:
    return wording.say(f"data.{column.kind}", count=len(column.values) if isinstance(column, Categorical) else 0)


def _rule(wording: ReportWording, rule: Rule) -> Cells:
    phrases = wording.phrases
    conditions = [wording.drawing.describer.labeller.short(phrases.condition(each)) for each in rule.conditions]
    text = phrases.all_of(conditions, _MOST_CONDITIONS)
    figures = (weight_text(rule.samples or 0), percent(rule.coverage or 0), percent(rule.accuracy or 0))
    return (text or wording.say("rules.always"), wording.outcome(rule.prediction), *figures)

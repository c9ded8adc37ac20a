"""The sections that describe: the data as read, the tree, its rules, and what matters most."""

from collections.abc import Iterator, Sequence

import numpy as np

from dtviz.diagram.content.formatting import weight_text
from dtviz.diagram.layout.pages.paginate import Paper
from dtviz.documents.paper import tree_within
from dtviz.documents.reports.blocks import Block, Cells, Grid, Paragraph, Picture
from dtviz.documents.reports.findings import TEXT_WIDTH, Findings, percent
from dtviz.export.mermaid import chart
from dtviz.graphics.charts import bars_block
from dtviz.table.model import Categorical, Column
from dtviz.tree.rules import Rule

MOST_CLASSES = 30
_MOST_COLUMNS, _MOST_RULES, _MOST_BARS, _MOST_CONDITIONS = 60, 15, 12, 12
_TREE_PAPER = Paper(TEXT_WIDTH, 540, 3, 8, 9.9, plain=True)


def data(findings: Findings) -> Iterator[Block]:
    say, table = findings.say, findings.table
    held_out = len(table) - len(findings.training)
    yield Paragraph(
        findings.sentences(
            say("data.size", count=len(table), features=len(table.features), target=findings.target),
            say("data.no_class", count=table.rows_without_class) if table.rows_without_class else "",
            say("data.held_out", count=held_out) if held_out else "",
        )
    )
    counts = np.bincount(table.classes.codes, minlength=len(table.classes.values)).tolist()
    ranked = sorted(zip(table.classes.values, counts, strict=True), key=lambda each: -each[1])
    rows = [(findings.outcome(label), f"{count:,}", percent(count / len(table))) for label, count in ranked]
    header: Cells = (findings.target, say("rows"), say("share"))
    yield Grid(say("data.classes"), header, capped(findings, rows, MOST_CLASSES), "lrr")

    columns = [(findings.target, say("data.target"), _kind(findings, table.target), f"{table.rows_without_class:,}")]
    columns += [
        (findings.name(each.name), say("data.left_out"), say(f"data.{each.reason}"), f"{each.missing:,}")
        for each in table.left_out
    ]
    asked = {feature for _, feature in findings.tree.nodes(data="feature")}
    features = [
        (
            findings.name(each.name),
            say("data.used" if each.name in asked else "data.unused"),
            _kind(findings, each),
            f"{each.missing.sum():,}",
        )
        for each in table.features
    ]
    header = (say("data.column"), say("data.role"), say("data.content"), say("data.gaps"))
    listed = (columns[0], *capped(findings, features, _MOST_COLUMNS), *capped(findings, columns[1:], _MOST_COLUMNS))
    yield Grid(say("data.columns"), header, listed, "lllr")


def tree(findings: Findings) -> Iterator[Block]:
    say, theme = findings.say, findings.theme
    diagram, scene = tree_within(findings.drawing, _TREE_PAPER)
    yield Paragraph(say("tree.size", count=len(findings.rules), depth=findings.depth))
    caption = findings.sentences(
        say("tree.read", target=findings.target),
        say("tree.colours") if theme.legend else "",
        say("tree.fractions") if any(count % 1 for _, count in findings.tree.nodes(data="samples")) else "",
        say("tree.folded") if any(box.content.kind == "folded" for box in diagram.boxes) else "",
    )
    yield Picture(caption, scene, chart(diagram), is_tree=True)


def rules(findings: Findings) -> Iterator[Block]:
    say, shown = findings.say, [rule for rule in findings.rules[:_MOST_RULES] if rule.samples]
    text = say("rules.text")
    if any(rule.samples for rule in findings.rules[_MOST_RULES:]):
        covered = percent(sum(rule.coverage or 0 for rule in shown))
        text = findings.sentences(text, say("rules.some", shown=len(shown), count=len(findings.rules), share=covered))
    yield Paragraph(text)
    header = (say("rules.if"), findings.target, say("rows"), say("share"), say("rules.right"))
    yield Grid(say("rules.caption"), header, tuple(_rule(findings, rule) for rule in shown), "llrrr")


def importance(findings: Findings) -> Iterator[Block]:
    if not findings.importances:
        return
    say, ranked = findings.say, list(findings.importances.items())
    bars = [(findings.name(feature), share, percent(share)) for feature, share in ranked[:_MOST_BARS]]
    if rest := ranked[_MOST_BARS:]:
        share = sum(share for _, share in rest)
        bars.append((findings.words("figure.more", count=len(rest)), share, percent(share)))
    yield Paragraph(say("importance.text"))
    longest = max(share for _, share, _ in bars)
    rows = tuple((name, figure, "█" * round(20 * share / longest)) for name, share, figure in bars)
    block = bars_block(bars, TEXT_WIDTH - 8, findings.drawing.fonts, findings.theme, 9.5)
    caption = say("importance.caption")
    yield Picture(
        caption, findings.scene(block, caption), figures=Grid("", (say("data.column"), say("share"), ""), rows, "lrl")
    )


def capped(findings: Findings, rows: Sequence[Cells], most: int) -> tuple[Cells, ...]:
    if len(rows) <= most:
        return tuple(rows)
    return (*rows[: most - 1], (findings.words("figure.more", count=len(rows) - most + 1), *[""] * (len(rows[0]) - 1)))


def _kind(findings: Findings, column: Column) -> str:
    return findings.say(f"data.{column.kind}", count=len(column.values) if isinstance(column, Categorical) else 0)


def _rule(findings: Findings, rule: Rule) -> Cells:
    phrases = findings.phrases
    conditions = [findings.drawing.describer.labeller.short(phrases.condition(each)) for each in rule.conditions]
    text = phrases.all_of(conditions, _MOST_CONDITIONS)
    figures = (weight_text(rule.samples or 0), percent(rule.coverage or 0), percent(rule.accuracy or 0))
    return (text or findings.say("rules.always"), findings.outcome(rule.prediction), *figures)

"""The section on how often the tree is right."""

from collections.abc import Iterator

import numpy as np

from dtviz.documents.reports.content import TEXT_WIDTH, ReportFigure, ReportParagraph, ReportTable, SectionItem
from dtviz.documents.reports.findings import Findings
from dtviz.documents.reports.sections.description import MOST_CLASSES, capped
from dtviz.documents.reports.wording import ReportWording, percent
from dtviz.graphics.charts import Plot, Series, plot_block, round_steps
from dtviz.learn.evaluation import DEEPEST_PLOTTED, Evaluation, right_by_depth

# A wider matrix numbers its columns, and a yet wider one pools its rarest classes.
_NAMED_CHARACTERS, _MATRIX_CHARACTERS = 56, 76


def quality(findings: Findings, wording: ReportWording) -> Iterator[SectionItem]:
    if not (unseen := findings.unseen):
        return
    say, method = wording.say, "test" if unseen.folds is None else "folds"
    pruned = say("quality.pruned") if unseen.folds and findings.algorithm.pruning else ""
    yield ReportParagraph(
        wording.sentences(say(f"quality.{method}", folds=unseen.folds, count=len(unseen.actual)), pruned)
    )
    guess = wording.outcome(unseen.labels[unseen.majority])
    rows = (
        (say(f"quality.unseen_{method}"), percent(unseen.accuracy), f"{len(unseen.actual):,}"),
        (say("quality.baseline", label=guess), percent(unseen.baseline), f"{len(unseen.actual):,}"),
        (say("quality.training"), percent(findings.training_accuracy), f"{len(findings.training):,}"),
    )
    header = (say("quality.measure"), say("quality.accuracy"), say("rows"))
    yield ReportTable(say("quality.caption"), header, rows, "lrr", ((0, 0), (0, 1), (0, 2)))
    yield _confusion(wording, unseen)
    yield _per_class(wording, unseen)
    if findings.depth:
        yield _depths(findings, wording, unseen)


def _confusion(wording: ReportWording, unseen: Evaluation) -> ReportTable:
    matrix, names = unseen.confusion, [wording.outcome(label) for label in unseen.labels]
    digits = len(f"{matrix.sum(axis=1).max():,}")
    most = _MATRIX_CHARACTERS // (max(digits, 2) + 2)
    if len(names) > most:
        kept = np.sort(np.argsort(-matrix.sum(axis=1), kind="stable")[: most - 1])
        pools = np.full(len(names), most - 1)
        pools[kept] = np.arange(most - 1)
        pooling = np.eye(most, dtype=int)[pools]
        names = [*(names[code] for code in kept), wording.words("figure.more", count=len(names) - len(kept))]
        matrix = pooling.T @ matrix @ pooling
    heads = names
    if sum(max(len(name) * (1 if name.isascii() else 2), digits) + 2 for name in names) > _NAMED_CHARACTERS:
        heads = [str(number) for number in range(1, len(names) + 1)]
        names = [f"{number} {name}" for number, name in zip(heads, names, strict=True)]
    rows = tuple((name, *(f"{count:,}" for count in row)) for name, row in zip(names, matrix.tolist(), strict=True))
    diagonal = tuple((index, index + 1) for index in range(len(names)))
    return ReportTable(
        wording.say("quality.confusion"),
        (wording.say("quality.corner"), *heads),
        rows,
        "l" + "r" * len(heads),
        diagonal,
    )


def _per_class(wording: ReportWording, unseen: Evaluation) -> ReportTable:
    say, sizes = wording.say, unseen.confusion.sum(axis=1)
    precision, recall = unseen.precision_and_recall()
    rows = [
        (wording.outcome(unseen.labels[code]), percent(precision[code]), percent(recall[code]), f"{sizes[code]:,}")
        for code in np.argsort(-sizes, kind="stable")
    ]
    header = (wording.target, say("quality.precision"), say("quality.recall"), say("rows"))
    return ReportTable(say("quality.per_class"), header, capped(wording, rows, MOST_CLASSES), "lrrr")


def _depths(findings: Findings, wording: ReportWording, unseen: Evaluation) -> ReportFigure:
    say, theme, depths = wording.say, wording.theme, range(min(findings.depth, DEEPEST_PLOTTED) + 1)
    training = [right / len(findings.training) for right in right_by_depth(findings.tree, findings.training)]
    curves = {"on_unseen": unseen.by_depth[: len(depths)], "on_training": training[: len(depths)]}
    series = tuple(
        Series(tuple(enumerate(shares)), color, say(f"quality.{name}"), dashed)
        for (name, shares), color, dashed in zip(
            curves.items(), (theme.palette[0], theme.muted), (False, True), strict=True
        )
    )
    levels = round_steps(min(*(min(shares) for shares in curves.values()), 0.9), 1)
    ticks = tuple((float(depth), str(depth)) for depth in depths), tuple((level, percent(level)) for level in levels)
    plot = Plot(series, say("quality.depth"), say("quality.accuracy"), *ticks)
    block = plot_block(plot, TEXT_WIDTH - 8, 190, wording.drawing.fonts, theme, 9.5)
    rows = tuple((str(depth), *(percent(shares[depth]) for shares in curves.values())) for depth in depths)
    figures = ReportTable("", (say("quality.depth"), *(each.name for each in series)), rows, "rrr")
    caption = say("quality.depths")
    return ReportFigure(caption, wording.scene(block, caption), _line_chart(plot), figures)


def _line_chart(plot: Plot) -> str:
    """For Mermaid, which has no legend, so the title names the colours. It holds only dtviz's own words."""
    shares = [", ".join(f"{100 * share:.1f}" for _, share in series.points) for series in plot.series]
    return (
        "---\nconfig:\n  xyChart: {height: 320}\n"
        '  themeVariables:\n    xyChart: {plotColorPalette: "#3B82F6, #F59E0B"}\n'
        f'---\nxychart-beta\n    title "🔵 {plot.series[0].name}   🟠 {plot.series[1].name}"\n'
        f'    x-axis "{plot.x_title}" [{", ".join(text for _, text in plot.x_ticks)}]\n'
        f'    y-axis "{plot.y_title} (%)" {100 * plot.y_ticks[0][0]:.0f} --> 100\n'
        f"    line [{shares[0]}]\n    line [{shares[1]}]\n"
    )

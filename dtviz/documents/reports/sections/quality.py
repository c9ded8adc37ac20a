"""The sections on how well the tree predicts: its scores, the classes it confuses, and its error at each size."""

from collections.abc import Iterator, Sequence
from math import sqrt

import numpy as np
from rich.cells import cell_len

from dtviz.documents.model import Block, Cells, Illustration, Paragraph, TextTable, table_rows, typed
from dtviz.documents.reports.charts import line_chart, mermaid_lines
from dtviz.documents.reports.findings import Findings
from dtviz.documents.reports.sections.trust import TOP_SHARE, ranking_in
from dtviz.documents.reports.wording import ReportWording, percent, score
from dtviz.graphics.charts import Axis, Plot, Series, Whisker, round_steps
from dtviz.learn.evaluation import (
    ClassEvaluation,
    Evaluation,
    NumberErrors,
    NumberEvaluation,
    Ranking,
    SizeError,
    date_asked,
    errors_that_chose_the_size,
    prediction_bins,
    ranking_of,
)
from dtviz.tree.info import info_of
from dtviz.tree.walk import leaves_of

MOST_CLASSES = 30
_FEW_CLASSES = 6
# A wider matrix numbers its columns, and a yet wider one pools its rarest classes.
_NAMED_CHARACTERS, _MATRIX_CHARACTERS = 56, 76
_MOST_TICKS = 16


def quality_section(findings: Findings, wording: ReportWording) -> Iterator[Block]:
    if (evaluation := findings.evaluation) is None:
        return
    yield Paragraph(_method(findings, evaluation, wording))
    if isinstance(evaluation, NumberEvaluation):
        yield _number_scores(findings, evaluation, wording)
        yield from _predicted_against_actual(evaluation, wording)
        return
    ranking = ranking_in(findings, wording)
    yield _class_scores(findings, evaluation, ranking, wording)
    if ranking:
        yield _gains_curve(ranking, evaluation, wording)
    yield _confusion_table(evaluation, wording)
    yield _precision_table(evaluation, wording)


def _method(findings: Findings, evaluation: Evaluation, wording: ReportWording) -> str:
    say, method = wording.say, evaluation.method
    fair = say("quality.fair") if evaluation.is_unseen else ""
    date = wording.name(date_asked(findings.tree) or "")
    how = say(f"quality.{method}", folds=findings.folds, count=evaluation.rows, date=date)
    if findings.is_cross_validated and method != "later" and (column := findings.table.group_column):
        how = wording.sentences(how, say("quality.kept_together", column=wording.name(column)))
    afresh = say(f"quality.{method}_sized") if findings.pruned_afresh and method in ("folds", "part") else ""
    return wording.sentences(fair, how, afresh)


def _class_scores(
    findings: Findings, evaluation: ClassEvaluation, ranking: Ranking | None, wording: ReportWording
) -> TextTable:
    say, training = wording.say, findings.on_training

    def row(name: str, accuracy: float, auc: float, rows: int) -> Cells:
        return (name, percent(accuracy), *([score(auc)] if ranking else []), f"{rows:,}")

    guess = wording.class_name(evaluation.labels[int(evaluation.guess)])
    auc = ranking.auc if ranking else 0
    rows = [
        row(say(f"quality.on_{evaluation.method}"), evaluation.accuracy, auc, evaluation.rows),
        row(say("quality.baseline", answer=guess), evaluation.baseline, 0.5, evaluation.rows),
    ]
    if isinstance(training, ClassEvaluation):
        own = ranking_of(training, ranking.label) if ranking else None
        rows.append(row(say("quality.on_training"), training.accuracy, own.auc if own else float("nan"), training.rows))
    headings = (say("quality.accuracy"), *(["AUC"] if ranking else []))
    notes = say("quality.accuracy_is"), say("quality.auc_is") if ranking else ""
    return _score_table(headings, rows, notes, evaluation, wording)


def _number_scores(findings: Findings, evaluation: NumberEvaluation, wording: ReportWording) -> TextTable:
    say, training = wording.say, findings.on_training

    def row(name: str, errors: NumberErrors, rows: int) -> Cells:
        return (name, score(errors.r2), wording.spread(errors.rmse), wording.spread(errors.mae), f"{rows:,}")

    rows = [
        row(say(f"quality.on_{evaluation.method}"), evaluation.errors, evaluation.rows),
        row(say("quality.baseline", answer=wording.level(evaluation.guess)), evaluation.baseline, evaluation.rows),
    ]
    if medians := evaluation.by_medians:
        rows.append(row(say("quality.by_medians"), medians.errors, medians.rows))
        rows.append(row(say("quality.baseline_median"), medians.baseline, medians.rows))
    if isinstance(training, NumberEvaluation):
        rows.append(row(say("quality.on_training"), training.errors, training.rows))
    notes = say("quality.errors_are"), say("quality.skewed") if medians else ""
    return _score_table(("R²", "RMSE", "MAE"), rows, notes, evaluation, wording)


def _score_table(
    headings: Cells, rows: list[Cells], notes: Cells, evaluation: Evaluation, wording: ReportWording
) -> TextTable:
    header = (wording.say("quality.measure"), *headings, wording.say("rows"))
    expect = wording.say("quality.expect" if evaluation.is_unseen else "quality.expect_less")
    return TextTable(header, table_rows(rows, 0), "l".ljust(len(header), "r"), wording.sentences(expect, *notes))


def gains_plot(ranking: Ranking, evaluation: Evaluation, wording: ReportWording) -> Plot:
    say, theme = wording.say, wording.theme
    curve = tuple((taken, 100 * ranking.gain_at(taken / 100)) for taken in range(101))
    series = (
        Series(curve, theme.palette[0], say("quality.by_tree")),
        Series(((0, 0), (100, 100)), theme.muted, say("quality.by_chance"), dashed=True),
    )
    ticks = tuple((float(each), f"{each}%") for each in range(0, 101, 20))
    titles = say("quality.taken_weight" if evaluation.is_weighted else "quality.taken"), say("quality.found")
    x, y = (Axis.through(title, ticks) for title in titles)
    return Plot(series, x, y, curve[round(100 * TOP_SHARE)], percent(ranking.gain_at(TOP_SHARE), 0))


def _gains_curve(ranking: Ranking, evaluation: Evaluation, wording: ReportWording) -> Illustration:
    plot = gains_plot(ranking, evaluation, wording)
    tenths = plot.series[0].points[::10]
    rows = tuple((f"{taken}%", percent(cases / 100, 0)) for taken, cases in tenths[1:])
    lines = [[round(cases, 1) for _, cases in tenths], [float(taken) for taken, _ in tenths]]
    mermaid = mermaid_lines(plot, [f"{taken}%" for taken, _ in tenths], lines)
    caption = wording.say(
        "quality.gains",
        rows=wording.rows_tested(evaluation),
        cases=wording.cases(ranking.label),
        top=percent(TOP_SHARE, 0),
        whole=wording.whole(evaluation.is_weighted),
        found=plot.mark_text,
    )
    return line_chart(plot, caption, TextTable((plot.x.title, plot.y.title), table_rows(rows), "rr"), wording, mermaid)


def _predicted_against_actual(evaluation: NumberEvaluation, wording: ReportWording) -> Iterator[Illustration]:
    say, theme, bins = wording.say, wording.theme, prediction_bins(evaluation)
    if len(bins) < 2 or not evaluation.errors.rmse + evaluation.baseline.rmse:
        return
    numbers = [number for each in bins for number in (each.predicted, each.actual, each.low, each.high)]
    ticks = wording.ticks(round_steps(min(numbers), max(numbers), 6))
    ends = tuple((value, value) for value, _ in (ticks[0], ticks[-1]))
    points = tuple((each.predicted, each.actual) for each in bins)
    series = (
        Series(points, theme.palette[0], say("quality.bin_mean"), joined=False),
        Series(ends, theme.muted, say("quality.perfect"), dashed=True),
    )
    whiskers = tuple(Whisker(each.predicted, each.low, each.high, theme.palette[0]) for each in bins)
    titles = say("quality.predicted"), say("quality.actual")
    x, y = (Axis.through(title, ticks) for title in titles)
    plot = Plot(series, x, y, whiskers=whiskers)
    rows = tuple(
        (f"{each.rows:,}", wording.level(each.predicted), wording.level(each.actual), wording.span(each.low, each.high))
        for each in bins
    )
    figures = TextTable((say("rows"), *titles, say("quality.middle_half")), table_rows(rows), "rrrr")
    least, tested = min(each.rows for each in bins), wording.rows_tested(evaluation)
    caption = say("quality.bins", target=wording.target, rows=tested, count=len(bins), least=least)
    yield line_chart(plot, caption, figures, wording)


def _confusion_table(evaluation: ClassEvaluation, wording: ReportWording) -> TextTable:
    """Weighted cells are shares of the whole, so that they cannot be read as rows."""
    name_of = wording.equation if len(evaluation.labels) == 2 else wording.outcome
    matrix, names = evaluation.confusion, [name_of(label) for label in evaluation.labels]
    is_weighted = evaluation.is_weighted

    def cell(weight: float) -> str:
        if not weight and len(names) > _FEW_CLASSES:  # so that the mistakes stand out
            return "·"
        return percent(weight / evaluation.sizes.sum()) if is_weighted else f"{weight:,.0f}"

    digits = len(cell(matrix.sum(axis=1).max()))
    most = _MATRIX_CHARACTERS // (max(digits, 2) + 2)
    if len(names) > most:
        kept = np.sort(np.argsort(-matrix.sum(axis=1), kind="stable")[: most - 1])
        pools = np.full(len(names), most - 1)
        pools[kept] = np.arange(most - 1)
        pooling = np.eye(most)[pools]
        names = [*(names[code] for code in kept), wording.words("figure.more", count=len(names) - len(kept))]
        matrix = pooling.T @ matrix @ pooling
    heads = names
    if sum(max(cell_len(name), digits) + 2 for name in names) > _NAMED_CHARACTERS:
        heads = [str(number) for number in range(1, len(names) + 1)]
        names = [f"{number}. {name}" for number, name in zip(heads, names, strict=True)]
    rows = [[name, *map(cell, row)] for name, row in zip(names, matrix.tolist(), strict=True)]
    # A mistake between two pooled classes lands on the diagonal too.
    for index in range(len(names) - (len(names) < len(evaluation.labels))):
        rows[index][index + 1] = typed(rows[index][index + 1], "strong")
    caption = wording.say(
        "quality.confusion_weighted" if is_weighted else "quality.confusion", rows=wording.rows_tested(evaluation)
    )
    return TextTable((wording.say("quality.corner"), *heads), table_rows(rows), "l" + "r" * len(heads), caption)


def _precision_table(evaluation: ClassEvaluation, wording: ReportWording) -> TextTable:
    say, sizes = wording.say, evaluation.rows_by_class
    precision, recall = evaluation.precision_and_recall()
    rows = [
        (wording.outcome(evaluation.labels[code]), percent(precision[code]), percent(recall[code]), f"{sizes[code]:,}")
        for code in np.argsort(-sizes, kind="stable")
    ]
    header = (wording.target, say("quality.precision"), say("quality.recall"), say("rows"))
    has_dashes = np.isnan([precision, recall]).any()
    caption = wording.sentences(say("quality.per_class"), say("quality.never") if has_dashes else "")
    return TextTable(header, table_rows(wording.capped(rows, MOST_CLASSES)), "lrrr", caption)


def size_section(findings: Findings, wording: ReportWording) -> Iterator[Block]:
    say, leaves = wording.say, len(leaves_of(findings.tree))
    errors = findings.by_leaves or findings.by_depth
    if len(errors) < 2 or not errors[0].unseen:
        return
    kind = "rmse" if findings.table.is_regression else "relative" if findings.by_leaves else "wrong"
    errors = _as_plotted(errors, kind)
    chosen = next((each for each in errors if each.size == leaves), None) if findings.by_leaves else None
    choice = ""
    if chosen and errors_that_chose_the_size(findings.tree):
        is_least = chosen.unseen == min(each.unseen for each in errors)
        choice = say(
            "size.kept_one" if leaves == 1 else "size.kept" if is_least else "size.kept_near",
            most=errors[-1].size,
            count=leaves,
        )
        choice = wording.sentences(choice, say("size.largest") if _was_capped(findings, errors[-1].size) else "")
    yield Paragraph(wording.sentences(say("size.text"), choice))
    yield _size_chart(errors, "groups" if findings.by_leaves else "depth", kind, chosen, wording)


def _was_capped(findings: Findings, largest: int) -> bool:
    """Whether the tree is the largest that was compared, and a larger one had been grown."""
    grown = max(step.get("leaves", 0) for step in info_of(findings.tree).pruning)
    return len(leaves_of(findings.tree)) == largest < grown


def _as_plotted(errors: Sequence[SizeError], kind: str) -> list[SizeError]:
    """In the target's units, as percentages of the error with no question, or as percentages of the rows."""

    def plotted(error: float, at_root: float | None) -> float:
        if kind == "rmse":
            return sqrt(error)
        return 100 * (error / at_root if kind == "relative" and at_root else error)

    root = errors[0]
    return [
        SizeError(size, plotted(unseen, root.unseen), training and plotted(training, root.training))
        for size, unseen, training in errors
    ]


def _size_chart(
    errors: Sequence[SizeError], across: str, kind: str, chosen: SizeError | None, wording: ReportWording
) -> Illustration:
    say, theme, sizes = wording.say, wording.theme, [each.size for each in errors]
    text = wording.spread if kind == "rmse" else lambda number: percent(number / 100)
    unseen = [each.unseen for each in errors]
    training = [each.training for each in errors if each.training is not None]
    series = [Series(tuple(zip(sizes, unseen, strict=True)), theme.palette[0], say("size.on_unseen"))]
    if training:
        series.append(Series(tuple(zip(sizes, training, strict=True)), theme.muted, say("size.on_training"), True))
    lines = [unseen, training][: len(series)]
    steps = range(sizes[0], sizes[-1] + 1) if sizes[-1] <= _MOST_TICKS else round_steps(0, sizes[-1], 8)
    x_ticks = tuple((float(step), f"{step:,.0f}") for step in steps)
    levels = round_steps(min(map(min, lines)), max(map(max, lines)))
    percents = tuple((level, f"{level:g}%") for level in levels)
    y_ticks = wording.ticks(levels) if kind == "rmse" else percents
    mark = (chosen.size, chosen.unseen) if chosen else None
    x, y = Axis.through(say(f"size.{across}"), x_ticks), Axis.through(say(f"size.{kind}"), y_ticks)
    plot = Plot(tuple(series), x, y, mark, say("size.this_tree"))
    rows = tuple((str(size), *map(text, figures)) for size, *figures in zip(sizes, *lines, strict=True))
    header = (plot.x.title, *(each.name for each in series))
    caption = wording.sentences(
        say(f"size.by_{across}"),
        say(f"size.{kind}_is"),
        say("size.capped") if wording.info.skewed and across == "groups" else "",
    )
    figures = TextTable(header, table_rows(rows, errors.index(chosen) if chosen else None), "r" * len(header))
    return line_chart(plot, caption, figures, wording, mermaid_lines(plot, [str(size) for size in sizes], lines))

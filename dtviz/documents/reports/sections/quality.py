"""The section on how well the tree predicts."""

from collections.abc import Iterator

from dtviz.documents.reports.content import Cells, ReportFigure, ReportParagraph, ReportTable, SectionItem, whole_row
from dtviz.documents.reports.findings import Findings
from dtviz.documents.reports.sections.charts import ChartMaker, mermaid_lines
from dtviz.documents.reports.sections.confusion import confusion_table, precision_table
from dtviz.documents.reports.sections.trust import TOP_SHARE, ranking_in
from dtviz.documents.reports.wording import ReportWording, percent, score
from dtviz.graphics.charts import Plot, Series, Whisker, round_steps
from dtviz.learn.evaluation.scores import (
    ClassEvaluation,
    Evaluation,
    NumberErrors,
    NumberEvaluation,
    Ranking,
    prediction_bins,
    ranking_of,
)


def quality_section(findings: Findings, charts: ChartMaker, wording: ReportWording) -> Iterator[SectionItem]:
    if (evaluation := findings.evaluation) is None:
        return
    yield ReportParagraph(_method(findings, evaluation, wording))
    if isinstance(evaluation, NumberEvaluation):
        yield _number_scores(findings, evaluation, wording)
        yield from _predicted_against_actual(evaluation, charts, wording)
        return
    ranking = ranking_in(findings, wording)
    yield _class_scores(findings, evaluation, ranking, wording)
    if ranking:
        yield _gains_curve(ranking, evaluation, charts, wording)
    yield confusion_table(evaluation, wording)
    yield precision_table(evaluation, wording)


def _method(findings: Findings, evaluation: Evaluation, wording: ReportWording) -> str:
    say, method = wording.say, evaluation.method
    fair = say("quality.fair") if evaluation.is_unseen else ""
    how = say(f"quality.{method}", folds=findings.folds, count=evaluation.rows)
    pruning = findings.training.algorithm if findings.training and method in ("folds", "part") else None
    afresh = say(f"quality.{method}_sized") if pruning and pruning.pruning else ""
    return wording.sentences(fair, how, afresh)


def _class_scores(
    findings: Findings, evaluation: ClassEvaluation, ranking: Ranking | None, wording: ReportWording
) -> ReportTable:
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
    header = (say("quality.measure"), say("quality.accuracy"), *(["AUC"] if ranking else []), say("rows"))
    caption = wording.sentences(
        _which_to_expect(evaluation, wording),
        say("quality.accuracy_is"),
        say("quality.auc_is", case=wording.case(ranking.label)) if ranking else "",
    )
    return ReportTable(caption, header, tuple(rows), "l".ljust(len(header), "r"), whole_row(rows, 0))


def _number_scores(findings: Findings, evaluation: NumberEvaluation, wording: ReportWording) -> ReportTable:
    say, training = wording.say, findings.on_training

    def row(name: str, errors: NumberErrors, rows: int) -> Cells:
        return (name, score(errors.r2), wording.amount(errors.rmse), wording.amount(errors.mae), f"{rows:,}")

    rows = [
        row(say(f"quality.on_{evaluation.method}"), evaluation.errors, evaluation.rows),
        row(say("quality.baseline", answer=wording.level(evaluation.guess)), evaluation.baseline, evaluation.rows),
    ]
    if isinstance(training, NumberEvaluation):
        rows.append(row(say("quality.on_training"), training.errors, training.rows))
    header = (say("quality.measure"), "R²", "RMSE", "MAE", say("rows"))
    caption = wording.sentences(_which_to_expect(evaluation, wording), say("quality.errors_are"))
    return ReportTable(caption, header, tuple(rows), "lrrrr", whole_row(rows, 0))


def _which_to_expect(evaluation: Evaluation, wording: ReportWording) -> str:
    return wording.say("quality.expect" if evaluation.is_unseen else "quality.expect_less")


def _gains_curve(ranking: Ranking, evaluation: Evaluation, charts: ChartMaker, wording: ReportWording) -> ReportFigure:
    say, theme, case = wording.say, charts.theme, wording.case(ranking.label)
    is_weighted, tested = evaluation.is_weighted, wording.rows_tested(evaluation)
    curve = [(taken, 100 * ranking.gain_at(taken / 100)) for taken in range(101)]
    series = (
        Series(tuple(curve), theme.palette[0], say("quality.by_tree")),
        Series(((0, 0), (100, 100)), theme.muted, say("quality.by_chance"), dashed=True),
    )
    ticks = tuple((float(each), f"{each}%") for each in range(0, 101, 20))
    top, found = percent(TOP_SHARE, 0), percent(ranking.gain_at(TOP_SHARE), 0)
    titles = say("quality.taken_weight" if is_weighted else "quality.taken"), say("quality.found")
    plot = Plot(series, *titles, ticks, ticks, curve[round(100 * TOP_SHARE)], found)
    tenths = curve[::10]
    rows = tuple((f"{taken}%", percent(cases / 100, 0)) for taken, cases in tenths[1:])
    lines = [[round(cases, 1) for _, cases in tenths], [float(taken) for taken, _ in tenths]]
    mermaid = mermaid_lines(plot, [f"{taken}%" for taken, _ in tenths], lines)
    caption = say("quality.gains", rows=tested, case=case, top=top, whole=wording.whole(is_weighted), found=found)
    return charts.plot(plot, caption, ReportTable("", titles, rows, "rr"), mermaid)


def _predicted_against_actual(
    evaluation: NumberEvaluation, charts: ChartMaker, wording: ReportWording
) -> Iterator[ReportFigure]:
    say, theme, bins = wording.say, charts.theme, prediction_bins(evaluation)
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
    plot = Plot(series, *titles, ticks, ticks, whiskers=whiskers)
    rows = tuple(
        (f"{each.rows:,}", wording.level(each.predicted), wording.level(each.actual), wording.span(each.low, each.high))
        for each in bins
    )
    figures = ReportTable("", (say("rows"), *titles, say("quality.middle_half")), rows, "rrrr")
    least, tested = min(each.rows for each in bins), wording.rows_tested(evaluation)
    caption = say("quality.bins", target=wording.target, rows=tested, count=len(bins), least=least)
    yield charts.plot(plot, caption, figures)

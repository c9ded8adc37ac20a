"""The summary's points on how far to trust the tree."""

from collections.abc import Iterator

import numpy as np

from dtviz.documents.reports.findings import FEWEST_TO_TELL, Findings
from dtviz.documents.reports.wording import ReportWording, SummaryPoint, percent, score
from dtviz.learn.evaluation.scores import ClassEvaluation, Evaluation, NumberEvaluation, Ranking, Verdict, ranking_of
from dtviz.learn.evaluation.trials import errors_that_chose_the_size

# The share of the rows that the summary and the gains curve take as their example.
TOP_SHARE = 0.2
# Where cases are common, even a perfect ranking finds few of them in its top rows.
_LOW_CEILING = 0.6
_FEWEST_CASES = 10
_GRADES = {"very_good": 0.9, "good": 0.8, "fair": 0.7, "weak": 0.55, "none": 0}
_RARE, _WELL_FOUND = 0.25, 0.75
# How much better a tree must do on its training rows to be said to overfit: in accuracy, and in R².
_OVERFIT_ACCURACY, _OVERFIT_R2 = 0.05, 0.15
_WORTH_A_CHANGE = 0.01


def ranking_in(findings: Findings, wording: ReportWording) -> Ranking | None:
    """None where there is no class of interest, or no question to rank by."""
    evaluation, positive = findings.evaluation, wording.positive
    if not isinstance(evaluation, ClassEvaluation) or positive is None or len(findings.tree) == 1:
        return None
    return ranking_of(evaluation, positive)


def warnings_about_rows(findings: Findings, wording: ReportWording) -> Iterator[SummaryPoint]:
    """What limits every figure of quality, and so comes before them."""
    say, evaluation, positive = wording.say, findings.evaluation, wording.positive
    if evaluation is None:
        yield SummaryPoint(say("trust.too_small_lead"), say("trust.one_row"))
        return
    if not evaluation.is_unseen:
        why = "steered" if wording.info.steered and evaluation.method == "training" else evaluation.method
        yield SummaryPoint(say(f"trust.{why}_lead"), say(f"trust.{why}"))
    if evaluation.rows < FEWEST_TO_TELL:
        yield SummaryPoint(say("trust.too_small_lead"), say("trust.too_small", count=evaluation.rows))
    elif isinstance(evaluation, ClassEvaluation) and positive is not None:
        cases = int(evaluation.rows_by_class[evaluation.labels.index(positive)])
        if cases < _FEWEST_CASES:
            text = say("trust.few_cases", count=cases, case=wording.equation(positive))
            yield SummaryPoint(say("trust.too_small_lead"), text)


def trust_points(findings: Findings, wording: ReportWording) -> Iterator[SummaryPoint]:
    evaluation = findings.evaluation
    if len(findings.tree) == 1:  # it is the baseline
        return
    if isinstance(evaluation, ClassEvaluation):
        ranking = ranking_in(findings, wording)
        if ranking:
            yield _ranking(findings, evaluation, ranking, wording)
        yield _accuracy(evaluation, ranking is not None and _grade(findings, ranking) != "none", wording)
    elif isinstance(evaluation, NumberEvaluation):
        yield _closeness(evaluation, wording)
    if text := _overfitting(findings, wording):
        was_sized_fairly = bool(errors_that_chose_the_size(findings.tree))
        yield SummaryPoint(wording.say("trust.flatters_lead" if was_sized_fairly else "trust.overfits_lead"), text)


def main_score(findings: Findings, wording: ReportWording) -> str:
    """How good the tree is, in one short sentence."""
    say, evaluation = wording.say, findings.evaluation
    if evaluation is None:
        return ""
    where = _where(evaluation, wording)
    if ranking := ranking_in(findings, wording):
        return say(
            "trust.score_auc",
            where=where,
            grade=say(f"trust.grade.{_grade(findings, ranking)}"),
            auc=score(ranking.auc),
        )
    if isinstance(evaluation, ClassEvaluation):
        return say("trust.score_right", where=where, share=percent(evaluation.accuracy, 0))
    assert isinstance(evaluation, NumberEvaluation)
    evaluation = evaluation.by_medians or evaluation
    error, baseline = (wording.spread(each.mae) for each in (evaluation.errors, evaluation.baseline))
    return say("trust.score_off", where=where, error=error, baseline=baseline)


def _grade(findings: Findings, ranking: Ranking) -> str:
    if findings.failure:
        return "none"
    return next(name for name, least in _GRADES.items() if round(ranking.auc, 2) >= least)


def _ranking(findings: Findings, evaluation: Evaluation, ranking: Ranking, wording: ReportWording) -> SummaryPoint:
    say, grade = wording.say, _grade(findings, ranking)
    # A grade would claim more than few rows, or rows that the tree knows, can show.
    is_fair = evaluation.is_unseen and evaluation.rows >= FEWEST_TO_TELL
    found, most = percent(ranking.gain_at(TOP_SHARE), 0), TOP_SHARE / ranking.overall_rate
    text = say(
        "trust.ranking",
        where=_where(evaluation, wording),
        top=percent(TOP_SHARE, 0),
        whole=wording.whole(evaluation.is_weighted),
        found=found,
        cases=wording.cases(ranking.label),
    )
    ceiling = say("trust.ceiling", most=percent(most, 0)) if most < _LOW_CEILING else ""
    text = wording.sentences(text, ceiling, say("trust.auc", auc=score(ranking.auc)))
    return SummaryPoint(
        say("trust.ranks_how", grade=say(f"trust.grade.{grade}")) if is_fair else say("trust.ranks"), text
    )


def _accuracy(evaluation: ClassEvaluation, ranks: bool, wording: ReportWording) -> SummaryPoint:
    say, (low, high) = wording.say, evaluation.interval
    accuracy, baseline = percent(evaluation.accuracy), percent(evaluation.baseline)
    verdict: Verdict = "same" if accuracy == baseline else evaluation.verdict
    guess = evaluation.labels[int(evaluation.guess)]
    right = say("trust.right", where=_where(evaluation, wording), share=accuracy, low=percent(low), high=percent(high))
    advice = ""
    if ranks and verdict != "better" and evaluation.is_unseen and evaluation.rows >= FEWEST_TO_TELL:
        is_rare = 1 - evaluation.baseline < _RARE and guess != wording.positive
        advice = say("trust.rank_rare" if is_rare else "trust.rank_instead")
    always = say("trust.baseline", label=wording.class_name(guess), share=baseline)
    hardest = _hardest_class(evaluation, wording)
    text = wording.sentences(right, always, _verdict(evaluation, verdict, wording), advice, hardest)
    return SummaryPoint(say("trust.right_lead"), text)


def _hardest_class(evaluation: ClassEvaluation, wording: ReportWording) -> str:
    """Among many classes, a high accuracy can hide one that is mostly missed."""
    recall = np.where(evaluation.rows_by_class >= _FEWEST_CASES, evaluation.precision_and_recall()[1], 1)
    if len(recall) < 3 or recall.min() >= _WELL_FOUND:
        return ""
    name = wording.class_name(evaluation.labels[recall.argmin()])
    return wording.say("trust.hardest", name=name, share=percent(recall.min(), 0))


def _closeness(evaluation: NumberEvaluation, wording: ReportWording) -> SummaryPoint:
    say, judged = wording.say, evaluation.by_medians or evaluation
    errors, baseline = judged.errors, judged.baseline
    off = say(
        "trust.off_median" if evaluation.by_medians else "trust.off",
        where=_where(evaluation, wording),
        error=wording.spread(errors.mae),
        baseline=wording.spread(baseline.mae),
    )
    if evaluation.by_medians:
        return SummaryPoint(say("trust.off_lead"), wording.sentences(off, _verdict(judged, judged.verdict, wording)))
    explained = ""
    if errors.r2 >= 0.005:
        explained = say("trust.explains", share=percent(errors.r2, 0), target=wording.target, r2=score(errors.r2))
    elif errors.r2 < 0.005:  # and not NaN
        explained = say("trust.explains_nothing", target=wording.target, r2=score(errors.r2))
    # The verdict goes by squared errors, which a few large ones can tip the other way.
    by_rmse = ""
    if (errors.mae < baseline.mae) != (errors.rmse < baseline.rmse):
        by_rmse = say("trust.by_rmse", error=wording.spread(errors.rmse), baseline=wording.spread(baseline.rmse))
    text = wording.sentences(off, by_rmse, _verdict(evaluation, evaluation.verdict, wording), explained)
    return SummaryPoint(say("trust.off_lead"), text)


def _verdict(evaluation: Evaluation, verdict: Verdict, wording: ReportWording) -> str:
    """Any tree beats the baseline on its own rows, so there that proves nothing."""
    flattered = not evaluation.is_unseen and verdict in ("better", "slightly_better")
    return "" if flattered else wording.say(f"trust.{verdict}")


def _where(evaluation: Evaluation, wording: ReportWording) -> str:
    """The rows that a figure of quality was measured on, as the opening of a sentence."""
    if evaluation.method == "later":
        return wording.say("trust.on_later")
    if evaluation.method in ("folds", "part") and wording.people:
        return wording.say("trust.on_new_people", people=wording.people)
    return wording.say("trust.on_unseen" if evaluation.is_unseen else "trust.on_these")


def _overfitting(findings: Findings, wording: ReportWording) -> str:
    unseen, training, say = findings.evaluation, findings.on_training, wording.say
    if isinstance(unseen, NumberEvaluation) and isinstance(training, NumberEvaluation):
        overfits = not unseen.by_medians and training.errors.r2 > max(unseen.errors.r2, 0) + _OVERFIT_R2
        return say("trust.overfits_numbers", share=percent(training.errors.r2, 0)) if overfits else ""
    if not isinstance(unseen, ClassEvaluation) or not isinstance(training, ClassEvaluation):
        return ""
    if training.accuracy <= max(unseen.interval[1], unseen.accuracy + _OVERFIT_ACCURACY):
        return ""
    best, advice = min(findings.by_depth, key=lambda each: each.unseen, default=None), ""
    if best and best.size and 1 - best.unseen >= unseen.accuracy + _WORTH_A_CHANGE and unseen.rows >= FEWEST_TO_TELL:
        advice = "" if findings.failure else say("trust.shallower", count=best.size, share=percent(1 - best.unseen))
    return wording.sentences(say("trust.overfits", share=percent(training.accuracy)), advice)

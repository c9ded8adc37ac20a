"""How far to trust the tree, in words for the summary and for the deck."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from dtviz.diagram.content.groups import USUAL_RATE
from dtviz.documents.model import typed
from dtviz.documents.reports.findings import FEWEST_TO_TELL, Findings
from dtviz.documents.reports.wording import ReportWording, SummaryPoint, percent, score
from dtviz.learn.evaluation import (
    ClassEvaluation,
    Evaluation,
    NumberEvaluation,
    Ranking,
    Verdict,
    errors_that_chose_the_size,
    ranking_of,
)

# The share of the rows that the summary and the gains curve take as their example.
TOP_SHARE = 0.2
# Where cases are common, even a perfect ranking finds few of them in its top rows.
_LOW_CEILING = 0.6
_FEWEST_CASES = 10
_GRADES = {"very_good": 0.9, "good": 0.8, "fair": 0.7, "weak": 0.55, "none": 0}
_RARE, _WELL_FOUND = 0.1, 0.75
# How much better a tree must do on its training rows to be said to overfit: in accuracy, and in R².
_OVERFIT_ACCURACY, _OVERFIT_R2 = 0.05, 0.15
_WORTH_A_CHANGE = 0.01


class Judgement(NamedTuple):
    """How good a tree is, at three lengths: the summary's `points`, a slide's `title` and `reasons`, and `in_brief`.

    The title says nothing of the rows tested. All are empty for a tree that was not tried, or that asks no question.
    """

    points: Sequence[SummaryPoint] = ()
    title: str = ""
    reasons: Sequence[str] = ()
    in_brief: str = ""


def ranking_in(findings: Findings, wording: ReportWording) -> Ranking | None:
    """How the tree ranks the class of interest. None where there is no such class, or no question to rank by."""
    evaluation, positive = findings.evaluation, wording.positive
    if not isinstance(evaluation, ClassEvaluation) or positive is None or len(findings.tree) == 1:
        return None
    ranking = ranking_of(evaluation, positive)
    if ranking and ranking.overall_rate > USUAL_RATE and len(evaluation.labels) == 2:
        # Any ranking finds the usual outcome, so the test is whether it finds the exceptions. The AUC is the same.
        return ranking_of(evaluation, next(label for label in evaluation.labels if label != positive))
    return ranking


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


def judgement_of(findings: Findings, wording: ReportWording) -> Judgement:
    evaluation = findings.evaluation
    if evaluation is None or len(findings.tree) == 1:  # a lone leaf is the baseline
        return Judgement()
    if isinstance(evaluation, NumberEvaluation):
        judgement = _on_numbers(evaluation, wording)
    else:
        judgement = _on_classes(findings, evaluation, wording)
    if not (text := _overfitting(findings, wording)):
        return judgement
    was_sized_fairly = bool(errors_that_chose_the_size(findings.tree))
    lead = wording.say("trust.flatters_lead" if was_sized_fairly else "trust.overfits_lead")
    return judgement._replace(points=[*judgement.points, SummaryPoint(lead, text)])


def _on_classes(findings: Findings, evaluation: ClassEvaluation, wording: ReportWording) -> Judgement:
    say, answers = wording.say, _how_often_right(evaluation, wording)
    right = say("trust.score_right", share=percent(evaluation.accuracy), baseline=percent(evaluation.baseline))
    point = SummaryPoint(say("trust.right_lead"), wording.sentences(*answers))
    if not (ranking := ranking_in(findings, wording)):
        return Judgement([point], right, answers, answers[0])

    earned = next(name for name, least in _GRADES.items() if round(ranking.auc, 2) >= least)
    grade = "none" if findings.failure else earned
    # A grade or advice would claim more than few rows, or rows that the tree knows, can show.
    is_fair = evaluation.is_unseen and evaluation.rows >= FEWEST_TO_TELL
    ranks, how_well = _how_it_ranks(evaluation, ranking, wording), say(f"trust.grade.{grade}")
    lead, reasons = say("trust.ranks_how" if is_fair else "trust.ranks", grade=how_well), [*ranks, right]
    if is_fair and grade != "none" and evaluation.verdict != "better":
        # Rarity explains why one answer for all is hard to beat, but not why a tree falls clearly behind it.
        is_rare = ranking.overall_rate < _RARE and evaluation.baseline > 1 - _RARE
        advice = say("trust.rank_rare" if is_rare and evaluation.verdict != "worse" else "trust.rank_instead")
        point = point._replace(text=wording.sentences(*answers, advice))
        reasons.append(say("trust.rank_instead"))
    in_brief = say("trust.score_auc", where=_where(evaluation, wording), grade=how_well, auc=score(ranking.auc))
    return Judgement([SummaryPoint(lead, wording.sentences(*ranks)), point], lead, reasons, in_brief)


def _how_it_ranks(evaluation: Evaluation, ranking: Ranking, wording: ReportWording) -> list[str]:
    say, most = wording.say, TOP_SHARE / ranking.overall_rate
    found = say(
        "trust.ranking_weighted" if evaluation.is_weighted else "trust.ranking",
        where=_where(evaluation, wording),
        top=percent(TOP_SHARE, 0),
        found=percent(ranking.gain_at(TOP_SHARE), 0),
        cases=wording.cases(ranking.label),
    )
    ceiling = say("trust.ceiling", most=percent(most, 0)) if most < _LOW_CEILING else ""
    return [wording.sentences(found, ceiling), say("trust.auc", auc=score(ranking.auc))]


def _how_often_right(evaluation: ClassEvaluation, wording: ReportWording) -> list[str]:
    say, (low, high) = wording.say, map(percent, evaluation.interval)
    accuracy, baseline = percent(evaluation.accuracy), percent(evaluation.baseline)
    always = say("trust.baseline", label=wording.class_name(evaluation.labels[int(evaluation.guess)]), share=baseline)
    return [
        say("trust.right", where=_where(evaluation, wording), share=accuracy, low=low, high=high),
        wording.sentences(
            always, _verdict(evaluation, "same" if accuracy == baseline else evaluation.verdict, wording)
        ),
        _hardest_class(evaluation, wording),
    ]


def _hardest_class(evaluation: ClassEvaluation, wording: ReportWording) -> str:
    """Among many classes, a high accuracy can hide one that is mostly missed."""
    recall = np.where(evaluation.rows_by_class >= _FEWEST_CASES, evaluation.precision_and_recall()[1], 1)
    if len(recall) < 3 or recall.min() >= _WELL_FOUND:
        return ""
    name = wording.class_name(evaluation.labels[recall.argmin()])
    return wording.say("trust.hardest", name=name, share=percent(recall.min(), 0))


def _on_numbers(evaluation: NumberEvaluation, wording: ReportWording) -> Judgement:
    say, judged = wording.say, evaluation.by_medians or evaluation
    errors, baseline, kind = judged.errors, judged.baseline, "_median" if evaluation.by_medians else ""
    always = say(f"trust.off_baseline{kind}", baseline=wording.spread(baseline.mae))
    # The verdict on means goes by squared errors, which a few large ones can tip the other way.
    by_rmse = ""
    if not evaluation.by_medians and (errors.mae < baseline.mae) != (errors.rmse < baseline.rmse):
        by_rmse = say("trust.by_rmse", error=wording.spread(errors.rmse), baseline=wording.spread(baseline.rmse))
    reasons = [
        say(f"trust.off{kind}", where=_where(evaluation, wording), error=wording.spread(errors.mae)),
        wording.sentences(always, by_rmse, _verdict(judged, judged.verdict, wording)),
        _explained(evaluation, wording),
    ]
    title = say("trust.score_off", error=wording.spread(errors.mae), baseline=wording.spread(baseline.mae))
    return Judgement([SummaryPoint(say("trust.off_lead"), wording.sentences(*reasons))], title, reasons, reasons[0])


def _explained(evaluation: NumberEvaluation, wording: ReportWording) -> str:
    """The share of the variation that the tree explains. Empty for a skewed target, whose R² a few rows decide."""
    if evaluation.by_medians or np.isnan(r2 := evaluation.errors.r2):
        return ""
    key = "trust.explains" if r2 >= 0.005 else "trust.explains_nothing"
    return wording.say(key, share=percent(r2, 0), target=wording.target, r2=typed(f"R² = {score(r2)}", "condition"))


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

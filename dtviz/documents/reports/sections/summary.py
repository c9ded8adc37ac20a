"""The summary: what is predicted, what matters most, and how far to trust it."""

from collections.abc import Iterator

import numpy as np

from dtviz.documents.reports.content import ReportPoints, SectionItem
from dtviz.documents.reports.findings import Findings
from dtviz.documents.reports.wording import ReportWording, percent
from dtviz.learn.evaluation import Evaluation
from dtviz.tree.splits import split_of

_FEWEST_TO_TELL = 30
_OVERFIT = 0.05
_WORTH_A_CHANGE = 0.01


def summary(findings: Findings, wording: ReportWording) -> Iterator[SectionItem]:
    say, table = wording.say, findings.table
    classes = wording.phrases.some([wording.outcome(each) for each in table.classes.values], 5)
    points = [say("summary.what", target=wording.target, classes=classes, count=len(findings.training))]
    if ranked := list(findings.importances.items()):
        others = wording.phrases.join(wording.name(feature) for feature, _ in ranked[1:3])
        first = say("summary.most", feature=wording.name(ranked[0][0]), share=percent(ranked[0][1]))
        root = split_of(findings.tree, 0)
        differs = root.gain and root.feature != ranked[0][0]
        alone = say("summary.alone", feature=wording.name(root.feature)) if differs else ""
        points.append(wording.sentences(first, others and say("summary.next", features=others), alone))
    elif len(findings.tree) == 1:
        points.append(say("summary.no_question", label=wording.outcome(findings.rules[0].prediction)))
    points += _verdicts(findings, wording, findings.unseen) if findings.unseen else [say("summary.one_row")]
    yield ReportPoints(tuple(points))


def _verdicts(findings: Findings, wording: ReportWording, unseen: Evaluation) -> Iterator[str]:
    say, (low, high) = wording.say, unseen.interval
    right = say("summary.right", share=percent(unseen.accuracy), low=percent(low), high=percent(high))
    guess = say(
        "summary.baseline", label=wording.outcome(unseen.labels[unseen.majority]), share=percent(unseen.baseline)
    )
    verdict = "better" if unseen.beats_baseline else "unproven" if unseen.accuracy > unseen.baseline else "no_better"
    yield wording.sentences(right, guess, say(f"summary.{verdict}"))
    if len(unseen.actual) < _FEWEST_TO_TELL:
        yield say("summary.too_small", count=len(unseen.actual))
    if findings.training_accuracy > max(high, unseen.accuracy + _OVERFIT):
        best, advice = int(np.argmax(unseen.by_depth)), ""
        if (
            best
            and unseen.by_depth[best] >= unseen.accuracy + _WORTH_A_CHANGE
            and len(unseen.actual) >= _FEWEST_TO_TELL
        ):
            advice = say("summary.shallower", depth=best, share=percent(unseen.by_depth[best]))
        yield wording.sentences(say("summary.overfits", share=percent(findings.training_accuracy)), advice)

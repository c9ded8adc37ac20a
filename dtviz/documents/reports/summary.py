"""The summary: what is predicted, what matters most, and how far to trust it."""

from collections.abc import Iterator

import numpy as np

from dtviz.documents.reports.blocks import Block, Points
from dtviz.documents.reports.findings import Findings, percent
from dtviz.learn.evaluation import Evaluation

_FEWEST_TO_TELL = 30
_OVERFIT = 0.05
_WORTH_A_CHANGE = 0.01


def summary(findings: Findings) -> Iterator[Block]:
    say, table = findings.say, findings.table
    classes = findings.phrases.some([findings.outcome(each) for each in table.classes.values], 5)
    points = [say("summary.what", target=findings.target, classes=classes, count=len(findings.training))]
    if ranked := list(findings.importances.items()):
        others = findings.phrases.join(findings.name(feature) for feature, _ in ranked[1:3])
        first = say("summary.most", feature=findings.name(ranked[0][0]), share=percent(ranked[0][1]))
        root = findings.tree.nodes[0]
        differs = root["gain"] and root["feature"] != ranked[0][0]
        alone = say("summary.alone", feature=findings.name(root["feature"])) if differs else ""
        points.append(findings.sentences(first, others and say("summary.next", features=others), alone))
    elif len(findings.tree) == 1:
        points.append(say("summary.no_question", label=findings.outcome(findings.tree.nodes[0]["prediction"])))
    points += _verdicts(findings, findings.unseen) if findings.unseen else [say("summary.one_row")]
    yield Points(tuple(points))


def _verdicts(findings: Findings, unseen: Evaluation) -> Iterator[str]:
    say, (low, high) = findings.say, unseen.interval
    right = say("summary.right", share=percent(unseen.accuracy), low=percent(low), high=percent(high))
    guess = say(
        "summary.baseline", label=findings.outcome(unseen.labels[unseen.majority]), share=percent(unseen.baseline)
    )
    verdict = "better" if unseen.beats_baseline else "unproven" if unseen.accuracy > unseen.baseline else "no_better"
    yield findings.sentences(right, guess, say(f"summary.{verdict}"))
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
        yield findings.sentences(say("summary.overfits", share=percent(findings.training_accuracy)), advice)

"""The slides of one split."""

from collections.abc import Iterator

import numpy as np

from dtviz.documents.slides.content.model import Growth, Heaps, Part, Prose, Slide
from dtviz.documents.slides.content.steps import MOST_BRANCHES, Split
from dtviz.graphics.charts import Plot, Series, round_steps
from dtviz.learn.grower.thresholds import midpoint
from dtviz.learn.working.model import Candidate
from dtviz.table.values import number_text

_PLOTTED_CUTS = 200


def candidate_slides(split: Split, most: int) -> Iterator[Slide]:
    """Each candidate in turn. Before the first number, the search for a cut: the winner's, or else the longest."""
    teacher, shown = split.teacher, split.best(most)
    numeric = {each: len(each.curve.cuts) for each in shown if each.curve}
    searched = [split.winner] if split.winner in numeric else sorted(numeric, key=lambda each: -numeric[each])[:1]
    for candidate in shown:
        if candidate.curve and searched:
            yield threshold_slide(split, searched.pop())
        remark = teacher.say("candidate.known", entropy=teacher.phrases.figure(candidate.known_entropy))
        gaps = [split.gap_heap(candidate)._replace(remark=remark)] if len(candidate.missing_rows) else []
        branches, rest = split.shown_branches(
            candidate, False, MOST_BRANCHES - len(gaps) - (teacher.criterion == "gain-ratio")
        )
        heaps = [split.heap(candidate, branch, worked=len(branches) + len(gaps) <= 4) for branch in branches]
        value = teacher.phrases.figure(split.score(candidate))
        yield Slide(
            split.kicker,
            teacher.say("candidate.title", feature=split.question(candidate), score=teacher.score_name, value=value),
            (Heaps((*heaps, *gaps)), *_more(split, rest), *split.working(candidate)),
            notes=teacher.say("candidate.notes", feature=teacher.name(candidate.feature)),
        )


def threshold_slide(split: Split, candidate: Candidate) -> Slide:
    teacher, curve, say = split.teacher, candidate.curve, split.teacher.say
    assert curve and candidate.threshold is not None
    name, kind = teacher.name(candidate.feature), teacher.tree.graph["kinds"][candidate.feature]
    gini = teacher.criterion == "gini"
    scores, score_name = curve.scores, say("score.gini" if gini else "score.gain")
    best = int(np.searchsorted(curve.upper, candidate.threshold, side="right"))
    lower, upper = curve.lower[best].item(), curve.upper[best].item()
    sides = [number_text(each, kind) for each in (lower, upper)]
    middle, shown = number_text(midpoint(lower, upper), kind), split.threshold(candidate)
    parts: list[Part] = [
        Prose(say("threshold.search", feature=name)),
        Prose(say("threshold.best", count=len(scores), lower=sides[0], upper=sides[1])),
    ]
    if "date" not in kind:
        parts.append(teacher.formulas.midpoint_worked(sides[0], sides[1], middle))
    parts.append(Prose(say("threshold.score", score=score_name, value=teacher.phrases.figure(scores[best])), "strong"))
    if teacher.explanation.algorithm.name == "c45":
        parts.append(
            Prose(say("threshold.c45", value=shown, charge=teacher.phrases.figure(candidate.mdl_correction)), "aside")
        )
    elif shown != middle:
        parts.append(Prose(say("threshold.shortened", value=shown), "aside"))

    kept = np.union1d(np.linspace(0, len(scores) - 1, _PLOTTED_CUTS).astype(int), [best])
    points = tuple(zip(curve.cuts[kept].tolist(), scores[kept].tolist(), strict=True))
    x_ticks = tuple(
        (x, number_text(x, "date" if "date" in kind else kind)) for x in round_steps(curve.lower[0], curve.upper[-1])
    )
    y_ticks = tuple((y, number_text(y)) for y in round_steps(0, max(scores.max(), 0.01)))
    mark = curve.cuts[best].item(), scores[best].item()
    plot = Plot(
        (Series(points, teacher.theme.palette[0]),),
        say("threshold.axis", feature=name),
        score_name,
        x_ticks,
        y_ticks,
        mark,
    )
    return Slide(
        split.kicker, say("threshold.title", feature=name, value=shown), tuple(parts), plot, say("threshold.notes")
    )


def comparison_slide(split: Split, before: Growth) -> Slide:
    teacher, study = split.teacher, split.study
    reached = [Heaps((teacher.heap("", study.rows, study.weights, study.samples),))] if split.node else []
    most = 6 if split.ties and split.node else 8
    remarks = [
        each for each in (Prose("\n".join(split.tie()), "strong"), Prose(split.footnote(most), "aside")) if each.text
    ]
    notes = teacher.say("compare.notes_later" if split.node else "compare.notes")
    return Slide(split.kicker, split.finding(), (*reached, split.comparison(most), *remarks), before, notes)


def outcome_slide(split: Split, after: Growth, worked: bool) -> Slide:
    """The winner's branches and what becomes of each. `worked` adds the arithmetic, unless it has been shown."""
    teacher, winner = split.teacher, split.winner
    branches, rest = split.shown_branches(winner, teacher.options.empty_branches, 4 if worked else MOST_BRANCHES + 1)
    heaps = tuple(split.heap(winner, branch)._replace(remark=split.fate(branch)) for branch in branches)
    children = list(teacher.tree.succ[split.node])
    mixed = sum(bool(teacher.tree.succ[child]) for child in children)
    key = "outcome.done" if not mixed else "outcome.all_open" if mixed == len(children) else "outcome.open"
    title = teacher.say(key, feature=teacher.name(winner.feature), count=mixed)
    parts: tuple[Part, ...] = (Heaps(heaps), *_more(split, rest), *(split.working(winner) if worked else ()))
    return Slide(split.kicker, title, parts, after, teacher.say("outcome.notes"))


def weights_slide(split: Split, after: Growth) -> Slide:
    teacher, winner = split.teacher, split.winner
    branches, rest = split.shown_branches(winner, False, 4)
    known, heaps = sum(winner.known_counts), [split.gap_heap(winner)]
    longest = max(teacher.tree.nodes[child]["samples"] for child in teacher.tree.succ[split.node])
    for branch in branches:
        child = teacher.study(split.child(branch))
        heap = teacher.heap(split.label(winner, branch), child.rows, child.weights, longest)
        heaps.append(heap._replace(maths=teacher.formulas.share_worked("w", branch.samples, known).whole))
    title = teacher.say("weights.title", feature=teacher.name(winner.feature))
    parts: tuple[Part, ...] = (Heaps(tuple(heaps)), *_more(split, rest), Prose(teacher.say("weights.text"), "aside"))
    return Slide(split.kicker, title, parts, after, teacher.say("weights.notes"))


def _more(split: Split, branches: int) -> tuple[Prose, ...]:
    return (Prose(split.teacher.say("more_branches", count=branches), "aside"),) if branches else ()

"""The slides of pruning: the rule, then each decision with its evidence."""

from collections.abc import Iterator

from dtviz.diagram.content.formatting import fixed, percent_text, weight_text
from dtviz.documents.slides.content.model import Chip, Grid, Growth, Heap, Heaps, Prose, Row, Segment, Slide
from dtviz.documents.slides.content.opening import table_grid
from dtviz.documents.slides.content.teacher import MOST_CHIPS, Teacher
from dtviz.learn.criteria import Array
from dtviz.learn.pruning.decisions import ErrorDecision, HoldOutDecision
from dtviz.learn.pruning.pessimistic import DEFAULT_CONFIDENCE, PRUNE_SLACK


def shown_decisions(teacher: Teacher, most: int) -> list[int]:
    """In their own order. Of many, those that changed the tree come first, and then the largest nodes."""
    decisions = teacher.explanation.decisions

    def interest(step: int) -> tuple[bool, float]:
        changes = (decisions[step].outcome == "kept") == (decisions[step].method == "pre")
        return not changes, -teacher.tree.nodes[decisions[step].node]["samples"]

    return sorted(sorted(range(len(decisions)), key=interest)[:most])


def pruning_slides(teacher: Teacher, shown: list[int], ems: float) -> Iterator[Slide]:
    decisions, say = teacher.explanation.decisions, teacher.say
    if not decisions:
        return
    method, kicker = decisions[0].method, say(f"pruning.{decisions[0].method}.name")
    confidence = teacher.options.confidence or DEFAULT_CONFIDENCE
    text = say(f"pruning.{method}.text", confidence=f"{confidence:g}", slack=PRUNE_SLACK)
    parts: list[Prose | Grid] = list(map(Prose, text.split("\n")))
    if validation := teacher.explanation.validation:
        grid, _ = table_grid(teacher, validation, ems)
        parts.append(Grid(grid.header, grid.rows[:9], grid.aligns))
        kicker = teacher.facts(kicker, say("pruning.held_out", count=len(validation)))
    if len(shown) < len(decisions):
        parts.append(Prose(say("pruning.some", shown=len(shown), count=len(decisions)), "aside"))
    yield Slide(kicker, say(f"pruning.{method}.title"), tuple(parts), notes=say("pruning.notes"))

    every_split = frozenset(node for node in teacher.tree if teacher.tree.succ[node])
    for step in shown:
        decision, done = decisions[step], decisions[: step + 1]
        cut = frozenset(each.node for each in done if each.outcome == "pruned")
        split = frozenset(each.node for each in done) if method == "pre" else every_split
        # Until a branch is decided on, pre-pruning counts it as a leaf.
        growth = Growth(split - cut, decision.node, every_split - split | cut)
        kicker = teacher.facts(say(f"pruning.{method}.name"), teacher.where(decision.node))
        if isinstance(decision, HoldOutDecision):
            yield _by_validation(teacher, step, decision, kicker, growth)
        else:
            yield _by_estimate(teacher, decision, kicker, growth)


def _by_validation(teacher: Teacher, step: int, decision: HoldOutDecision, kicker: str, growth: Growth) -> Slide:
    say, name = teacher.say, teacher.name(decision.feature)
    before, after = (percent_text(each, 1) for each in (decision.before, decision.after))
    labels = [say("pruning.as_leaf"), say("pruning.as_split")][:: 1 if decision.method == "pre" else -1]
    heaps = tuple(
        _right_rows(teacher, *each) for each in zip(labels, teacher.explanation.right_rows(step), strict=True)
    )
    change = "rises" if decision.after > decision.before else "falls" if decision.after < decision.before else "stays"
    effect = say(f"pruning.{change}", before=before, after=after)
    title = say(f"pruning.{decision.method}.{decision.outcome}", feature=name, effect=effect)
    key = (Prose(say("pruning.hollow"), "aside"),) if heaps[0].chips else ()
    verdict = Prose(say("pruning.better" if change == "rises" else "pruning.no_better"), "strong")
    return Slide(kicker, title, (Heaps(heaps), *key, verdict), growth, say("pruning.decision_notes"))


def _right_rows(teacher: Teacher, label: str, right: Array) -> Heap:
    table, theme, count = teacher.explanation.validation, teacher.theme, int(right.sum())
    assert table
    remark = teacher.say("pruning.right", right=count, count=len(right), share=percent_text(count / len(right), 1))
    if len(table) > MOST_CHIPS:
        sides = ((count, theme.muted), (len(right) - count, theme.rule))
        return Heap(
            label, bar=tuple(Segment(f"{n:,}", color, n / len(right)) for n, color in sides if n), remark=remark
        )
    colors = [teacher.colors.get(each, theme.border) for each in table.classes.values]
    chips = (
        Chip(teacher.row_id(table, row), colors[table.classes.codes[row]], not right[row]) for row in range(len(table))
    )
    return Heap(label, tuple(chips), remark=remark)


def _by_estimate(teacher: Teacher, decision: ErrorDecision, kicker: str, growth: Growth) -> Slide:
    say = teacher.say
    estimates = {"kept": decision.subtree, "pruned": decision.leaf, "raised": decision.branch}
    rows = tuple(
        Row(
            (say(f"pruning.error.if_{outcome}"), "", fixed(errors, 2)),
            None,
            outcome == decision.outcome,
            errors / max(estimates.values()),
        )
        for outcome, errors in estimates.items()
    )
    seen = say("pruning.error.seen", errors=weight_text(decision.errors), rows=teacher.rows_text(decision.samples))
    parts = (Prose(seen), Grid(("", "", say("pruning.error.estimate")), rows, "lrr"))
    title = say(f"pruning.error.{decision.outcome}", feature=teacher.name(decision.feature))
    return Slide(kicker, title, parts, growth, say("pruning.decision_notes"))

"""C4.5's pruning: the pessimistic estimate, and each decision with its three estimates."""

from collections.abc import Iterator

from dtviz.diagram.content.formatting import fixed, percent_text, weight_text
from dtviz.documents.model import Paragraph, Slide, TableRow, TextTable, bulleted, paragraphs
from dtviz.documents.slides.content.materials import Materials, phrasebook
from dtviz.documents.slides.content.pictures import LineChart
from dtviz.documents.slides.content.sections.hold_out import tree_at_decision
from dtviz.graphics.charts import Plot, Series, round_steps
from dtviz.learn.pruning.decisions import ErrorDecision
from dtviz.learn.pruning.pessimistic import DEFAULT_CONFIDENCE, PRUNE_SLACK, ErrorEstimate

_LARGEST_LEAF = 20


def pessimistic_slides(materials: Materials, most: int) -> Iterator[Slide]:
    solution = materials.solution
    say, confidence = phrasebook(solution, "pessimistic"), solution.explanation.options.confidence or DEFAULT_CONFIDENCE
    estimate = ErrorEstimate(confidence)
    points = tuple((float(rows), estimate([rows]) / rows) for rows in range(1, _LARGEST_LEAF + 1))
    across = tuple((rows, f"{rows:g}") for rows in round_steps(0, _LARGEST_LEAF))
    up = tuple((rate, percent_text(rate)) for rate in round_steps(0, points[0][1], 4))
    plot = Plot((Series(points, materials.marks.theme.ink),), say("leaf_rows"), say("rate"), across, up)
    text = bulleted(say("text", confidence=f"{confidence:g}", slack=PRUNE_SLACK))
    yield Slide(say("name"), say("title"), say("notes"), text, (LineChart(plot, say("curve")),))

    decisions = [each for each in solution.explanation.decisions if isinstance(each, ErrorDecision)]
    # Once a branch is raised, the tree is no longer a part of the one that was grown, and cannot be drawn from it.
    drawable = next((step + 1 for step, each in enumerate(decisions) if each.outcome == "raised"), len(decisions))
    ranked = sorted(range(drawable), key=lambda step: (decisions[step].outcome == "kept", -decisions[step].samples))
    for step in sorted(ranked[:most]):
        yield _decision_slide(materials, step, decisions[step])


def _decision_slide(materials: Materials, step: int, decision: ErrorDecision) -> Slide:
    solution, names = materials.solution, materials.solution.names
    say, tree = phrasebook(solution, "pessimistic"), tree_at_decision(materials, step)
    estimates = {"kept": decision.subtree, "pruned": decision.leaf, "raised": decision.branch}
    rows = tuple(
        TableRow(
            (say(f"if_{outcome}"), "", fixed(errors, 2)),
            materials.marks.shade if outcome == decision.outcome else None,
            outcome == decision.outcome,
            errors / max(estimates.values()),
        )
        for outcome, errors in estimates.items()
    )
    seen = say("seen", errors=weight_text(decision.errors), count=weight_text(decision.samples))
    number = names.words("slides.hold_out.number", number=step + 1, count=len(solution.explanation.decisions))
    return Slide(
        names.facts(say("name"), number, names.where(tree.tree, decision.node)),
        say(decision.outcome, feature=names.quoted(names.feature(decision.feature))),
        say("decision_notes"),
        (
            Paragraph(seen if materials.marks.table.weights is None else say("weighted")),
            TextTable((say("choice"), "", say("estimate")), rows, "lrr"),
            *paragraphs(names.words("slides.hold_out.post.pale") * bool(tree.faded), "aside"),
        ),
        (tree,),
        left_share=0.5,
    )

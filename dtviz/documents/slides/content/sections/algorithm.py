"""The algorithm on one slide: its steps, and the three cases in which it stops."""

from dtviz.documents.model import Paragraph, Slide, SlideBlock, numbered, paragraphs
from dtviz.documents.slides.content.materials import Materials, phrasebook
from dtviz.documents.slides.content.pictures import CardRow, RowCard
from dtviz.documents.slides.content.sections.measures import example_mix
from dtviz.documents.worked.solution import Solution
from dtviz.learn.grower.two_way import TwoWaySplitter

# The rows that illustrate each stopping case, by class.
_CASES = {"pure": (4, 0), "no-split": (2, 1), "no-gain": (3, 2), "empty": (0, 0), "small": (1, 2)}


def algorithm_slide(materials: Materials) -> Slide:
    solution, marks = materials.solution, materials.marks
    say, traits = phrasebook(solution, "algorithm"), solution.explanation.algorithm.traits
    two_way, criterion = traits.two_way, solution.formulas.criterion
    steps = [
        say("stop"),
        say(f"choose.{'c45' if traits.needs_average_gain else criterion}"),
        say("two_way" if two_way else "multiway"),
        say("repeat"),
    ]
    cards = []
    for case in ("pure", "no-gain", "small") if two_way else ("pure", "no-split", "empty"):
        if marks.table.is_regression:
            cards.append(RowCard(example_mix((), marks), say(f"means.{case}"), remark=say("means.leaf")))
        else:
            cards.append(
                RowCard(
                    example_mix(_CASES[case], marks),
                    say(f"cases.{case}"),
                    remark=say(f"leaves.{case}"),
                    dashed=case == "empty",
                )
            )
    cases = CardRow(
        tuple(cards), solution.names.facts(*(f"{card.title}: {card.remark}" for card in cards)), stacked=True
    )
    left: tuple[SlideBlock, ...] = (*numbered("\n".join(steps)), *paragraphs(_limits(solution), "aside"))
    return Slide(
        say("kicker"),
        say("title"),
        say("notes"),
        left,
        (Paragraph(say("three_cases"), "strong"), cases),
        left_share=0.52,
    )


def _limits(solution: Solution) -> str:
    """The settings of this tree that also stop a branch, and its algorithm's own rules."""
    say, algorithm = phrasebook(solution, "algorithm"), solution.explanation.algorithm
    splitter, stopping = algorithm.growth.splitter, algorithm.growth.stopping
    min_leaf = splitter.min_leaf if isinstance(splitter, TwoWaySplitter) else 1
    applies = {
        "max_depth": stopping.max_depth < float("inf") and stopping.max_depth,
        "min_samples": stopping.min_samples > 2 and stopping.min_samples,
        "min_leaf": min_leaf > 1 and min_leaf,
        "min_gain": stopping.min_gain,
    }
    limits = [say(f"limits.{name}", count=value, value=f"{value:g}") for name, value in applies.items() if value]
    has_missing = any(column.missing.any() for column in solution.explanation.training.features)
    rules = {
        "c45": algorithm.traits.min_branch,
        "empty": not algorithm.traits.two_way and not algorithm.growth.empty_branches,
        "missing": algorithm.traits.two_way and has_missing,
    }
    return solution.names.phrases.sentences(*limits, *(say(f"limits.{name}") for name in rules if rules[name]))

"""If-then rules, a line for each leaf."""

from dtviz.diagram.content.provenance import model_notes
from dtviz.diagram.drawing import Drawing
from dtviz.export.missing_values import blended_in_training
from dtviz.export.text.indented import one_line
from dtviz.tree.rules import Rule, rules_of
from dtviz.tree.walk import preorder


def write(drawing: Drawing) -> str:
    phrases = drawing.describer.phrases
    lines = []
    for rule in shown_rules(drawing):
        support = phrases.support(rule)
        lines.append(phrases.rule(rule) + (f"  [{support}]" if support else ""))
    return "".join(one_line(line) + "\n" for line in [*lines, *notes_on_rules(drawing)])


def shown_rules(drawing: Drawing) -> list[Rule]:
    """Those of a subtree keep the conditions above it."""
    shown = {node for node, _ in preorder(drawing.tree, drawing.describer.top)}
    return [rule for rule in rules_of(drawing.tree) if rule.leaf in shown]


def notes_on_rules(drawing: Drawing) -> list[str]:
    """What a reader must know besides the rules."""
    phrases = drawing.describer.phrases
    blending = [phrases.words("rule.blended")] if blended_in_training(drawing.tree) else []
    return [*blending, *model_notes(phrases)]

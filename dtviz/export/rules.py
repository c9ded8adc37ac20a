"""If-then rules, a line for each leaf."""

from dtviz.diagram.drawing import Drawing
from dtviz.export.text import one_line
from dtviz.tree.rules import rules_of
from dtviz.tree.values import value_of
from dtviz.tree.walk import preorder


def write(drawing: Drawing) -> str:
    phrases = drawing.describer.phrases
    shown = {node for node, _ in preorder(drawing.tree, drawing.describer.top)}
    lines = []
    for rule in rules_of(drawing.tree):
        if rule.leaf in shown:
            support = phrases.support(rule)
            lines.append(one_line(phrases.rule(rule) + (f"  [{support}]" if support else "")) + "\n")
    if any((value_of(drawing.tree, node).samples or 0) % 1 for node in shown):  # training rows were shared out
        lines.append(phrases.words("rule.blended") + "\n")
    return "".join(lines)

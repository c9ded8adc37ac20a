"""If-then rules, a line for each leaf."""

from dtviz.diagram.content.phrases import Phrases
from dtviz.diagram.content.provenance import model_notes
from dtviz.diagram.drawing import Drawing
from dtviz.export.missing_values import blended_in_training
from dtviz.export.text.indented import one_line
from dtviz.tree.rules import Condition, Rule, rules_of
from dtviz.tree.walk import preorder

_UNSEEN_MARK = "†"


def write(drawing: Drawing) -> str:
    phrases, rules = drawing.describer.phrases, shown_rules(drawing)
    lines = [_line(rule, phrases) for rule in rules]
    if any(takes_unseen(condition) for rule in rules for condition in rule.conditions):
        lines.append(phrases.words("rule_table.unseen_note", mark=_UNSEEN_MARK))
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


def takes_unseen(condition: Condition) -> bool:
    """Whether it is the way for what training never saw: a missing value, and any new category too.

    To spell that out would turn `Contract = Monthly` into `Contract is missing or none of One year, Two year`.
    """
    return condition.or_missing and condition.one_of is None and (not condition.missing_seen or bool(condition.none_of))


def conditions_text(rule: Rule, phrases: Phrases, mark: str = "") -> str:
    """`mark` follows each condition that `takes_unseen`. The others say all that they take."""
    bracket = len(rule.conditions) > 1
    texts = (
        phrases.condition(each, False, bracket) + mark if takes_unseen(each) else phrases.condition(each, True, bracket)
        for each in rule.conditions
    )
    return phrases.join(texts, "and")


def _line(rule: Rule, phrases: Phrases) -> str:
    conditions, outcome = conditions_text(rule, phrases, _UNSEEN_MARK), phrases.prediction(rule.prediction)
    text = phrases.words("rule.rule" if conditions else "rule.always", conditions=conditions, outcome=outcome)
    return f"{text}  [{support}]" if (support := phrases.support(rule)) else text

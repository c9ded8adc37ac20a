"""If-then rules, a line for each leaf."""

from dataclasses import replace

from dtviz.diagram.content.formatting import percent_text, weight_text
from dtviz.diagram.content.provenance import model_notes
from dtviz.diagram.content.wording import Wording
from dtviz.diagram.drawing import Drawing
from dtviz.export.text.indented import one_line
from dtviz.tree.route import blended_in_training
from dtviz.tree.rules import Condition, Rule, rules_of
from dtviz.tree.values import ClassValue, MeanValue
from dtviz.tree.walk import preorder

# The marks of a condition that also takes what training never saw, with their notes.
_NOTES = {"†": "rule_table.unseen_note", "‡": "rule.new_note"}


def write(drawing: Drawing) -> str:
    wording, rules = drawing.describer.wording, shown_rules(drawing)
    lines = [_line(rule, wording) for rule in rules]
    marks = {unseen_mark(condition, wording) for rule in rules for condition in rule.conditions}
    lines += [wording.words(key, mark=mark) for mark, key in _NOTES.items() if mark in marks]
    return "".join(one_line(line) + "\n" for line in [*lines, *notes_on_rules(drawing)])


def shown_rules(drawing: Drawing) -> list[Rule]:
    """Those of a subtree keep the conditions above it."""
    shown = {node for node, _ in preorder(drawing.tree, drawing.describer.top)}
    return [rule for rule in rules_of(drawing.tree) if rule.leaf in shown]


def notes_on_rules(drawing: Drawing) -> list[str]:
    """What a reader must know besides the rules."""
    wording = drawing.describer.wording
    blending = [wording.words("rule.blended")] if blended_in_training(drawing.tree) else []
    return [*blending, *model_notes(wording)]


def unseen_mark(condition: Condition, wording: Wording) -> str:
    """† where a condition also takes missing values and new categories without saying so, and ‡ for new ones alone.

    To spell that out would turn `Contract = Monthly` into `Contract is missing or none of One year, Two year`.
    """
    if condition.one_of is not None:
        return ""
    if condition.or_missing:
        return "†" if condition.none_of or not condition.missing_seen else ""
    hides_new = condition.none_of and not (wording.named_values(condition)[1] or wording.takes_rare(condition))
    return "‡" if hides_new else ""


def conditions_text(rule: Rule, wording: Wording, *, marked: bool = False) -> str:
    """A rule's conditions. Those without an `unseen_mark` say all that they take."""
    marks = [unseen_mark(each, wording) for each in rule.conditions]
    stated = [
        each if mark else replace(each, missing_seen=True) for each, mark in zip(rule.conditions, marks, strict=True)
    ]
    texts = wording.condition_texts(stated)
    return wording.all_of([text + mark for text, mark in zip(texts, marks, strict=True)] if marked else texts)


def _line(rule: Rule, wording: Wording) -> str:
    conditions, outcome = conditions_text(rule, wording, marked=True), wording.prediction(rule.prediction)
    text = wording.words("rule.rule" if conditions else "rule.always", conditions=conditions, outcome=outcome)
    return f"{text}  [{support}]" if (support := _support(rule, wording)) else text


def _support(rule: Rule, wording: Wording) -> str:
    """A rule's coverage and accuracy, as far as the tree knows them."""
    if rule.samples == 0:
        return wording.words("rule.no_rows")
    facts = []
    if rule.coverage is not None and rule.samples is not None:
        share = percent_text(rule.coverage, 1)
        has_row_counts = isinstance(rule.value, ClassValue) and rule.value.row_counts
        key = "rule.coverage" if rule.value.weight is None or has_row_counts else "rule.weighted_coverage"
        facts.append(wording.words(key, share=share, samples=weight_text(rule.samples)))
    if rule.accuracy is not None:
        facts.append(wording.words("rule.accuracy", share=percent_text(rule.accuracy, 1)))
    if isinstance(rule.value, MeanValue) and rule.value.sd is not None:
        facts.append(wording.words("figure.sd", value=wording.spread(rule.value.sd)))
    return wording.join(filter(None, [*facts, wording.observed(rule.value)]), "facts")

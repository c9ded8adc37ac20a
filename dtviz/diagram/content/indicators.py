"""How a model's column of 0 and 1 reads: `Contract = Month-to-month` with branches yes and no, not `≤ 0.5`."""

from dtviz.diagram.content.words import Words
from dtviz.table.values import Label
from dtviz.tree.origin import Origin
from dtviz.tree.rules import Condition
from dtviz.tree.splits import BranchTest


def indicator_name(origin: Origin, column: Label) -> Label:
    """Any other column keeps its name."""
    indicator = origin.indicator(column)
    return f"{indicator.feature} = {indicator.category}" if indicator and indicator.feature else column


def indicator_branch(origin: Origin, column: Label, test: BranchTest, words: Words) -> str | None:
    """None unless the test separates an indicator's 0 from its 1."""
    if not (indicator := origin.indicator(column)) or not test.is_threshold or not 0 <= test.boundary < 1:
        return None
    if indicator.in_words:
        return words("model.no" if test.is_upper_bound else "model.yes")
    return "0" if test.is_upper_bound else "1"


def indicator_condition(origin: Origin, condition: Condition, name: str, words: Words) -> str | None:
    """`name` is the column's as it is shown. None unless the condition is one test of an indicator."""
    tests = [test for test in (condition.lower, condition.upper) if test]
    if len(tests) != 1 or not (answer := indicator_branch(origin, condition.feature, tests[0], words)):
        return None
    indicator = origin.indicator(condition.feature)
    if indicator and indicator.feature and name == indicator_name(origin, condition.feature):
        return f"{indicator.feature} ≠ {indicator.category}" if tests[0].is_upper_bound else name
    return f"{name} = {answer}"

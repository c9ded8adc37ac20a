"""The rules as a table for a spreadsheet: a row for each leaf."""

import logging
from typing import Any, NamedTuple

from dtviz.diagram.content.formatting import LEFT_TO_RIGHT_MARK
from dtviz.diagram.content.measure import Measure, shown_counts, shows_weights
from dtviz.diagram.content.phrases import Phrases
from dtviz.diagram.drawing import Drawing
from dtviz.export.code.steps import node_id
from dtviz.export.rules import notes_on_rules, shown_rules
from dtviz.table.readers.frames import memory_cells
from dtviz.table.values import TIME_KINDS, Label
from dtviz.table.write import table_bytes
from dtviz.tree.rules import Rule
from dtviz.tree.values import MeanValue, ScoreValue

log = logging.getLogger("dtviz")

_SHARE_DECIMALS = 6


class RuleColumn(NamedTuple):
    cells: list[Any]
    is_share: bool = False


def write_csv(drawing: Drawing) -> bytes:
    return _write(drawing, ".csv")


def write_xlsx(drawing: Drawing) -> bytes:
    return _write(drawing, ".xlsx")


def _write(drawing: Drawing, suffix: str) -> bytes:
    for note in notes_on_rules(drawing):  # a table has no place for them
        log.info(note)
    columns = _columns(shown_rules(drawing), drawing.describer.phrases, drawing.describer.measure)
    known = {name: column for name, column in columns.items() if any(cell is not None for cell in column.cells)}
    return table_bytes(memory_cells({name: column.cells for name, column in known.items()}, None), {}, suffix)


def _columns(rules: list[Rule], phrases: Phrases, measure: Measure | None) -> dict[str, RuleColumn]:
    """A figure that the tree does not know is None."""
    values = [rule.value for rule in rules]
    weighted = any(map(shows_weights, values))

    def heading(key: str, /, **names: str) -> str:
        return phrases.words(f"rule_table.{key}", **names)

    def by_weight(name: str) -> str:
        return heading("weighted", name=name) if weighted else name

    conditions = [phrases.conditions(rule.conditions, exact=True) or heading("always") for rule in rules]
    columns = {
        heading("leaf"): RuleColumn([node_id(rule.leaf) for rule in rules]),
        heading("conditions"): RuleColumn(conditions),
        heading("score" if phrases.info.boosted else "prediction"): RuleColumn(
            [_answer(rule.prediction, phrases) for rule in rules]
        ),
        heading("rows"): _sizes([value.samples for value in values]),
        heading("weight"): _sizes([value.weight if weighted else None for value in values]),
        heading("cover"): _sizes([value.cover if isinstance(value, ScoreValue) else None for value in values]),
        heading("weighted_coverage" if weighted else "coverage"): _shares([rule.coverage for rule in rules]),
        by_weight(heading("accuracy")): _shares([rule.accuracy for rule in rules]),
    }
    if measure and measure.kind == "rate":
        intervals = [measure.spread(value) or (None, None) for value in values]
        columns[by_weight(heading("rate", outcome=measure.title))] = _shares([measure.of(value) for value in values])
        columns[heading("low")] = _shares([low for low, _ in intervals])
        columns[heading("high")] = _shares([high for _, high in intervals])
    observed = [value.observed if isinstance(value, ScoreValue) else value for value in values]
    means = [each if isinstance(each, MeanValue) else MeanValue() for each in observed]
    if any(each.mean not in (None, rule.prediction) for each, rule in zip(means, rules, strict=True)):
        columns[by_weight(heading("mean"))] = RuleColumn([_answer(each.mean, phrases) for each in means])
    if phrases.info.target_kind not in TIME_KINDS:
        columns[by_weight(heading("sd"))] = RuleColumn([each.sd for each in means])
    counts = [shown_counts(value) for value in values]
    for label in phrases.classes if any(counts) else ():
        name = heading("class_weight" if weighted else "class_rows", label=phrases.outcome(label))
        while name in columns:  # two classes may be renamed alike
            name += "'"
        columns[name] = _sizes([each.get(label, 0) for each in counts])
    return columns


def _answer(answer: Label | None, phrases: Phrases) -> Label | None:
    """A class or a number keeps its type, so that it matches the column that `predict` writes."""
    if answer is None:
        return None
    if phrases.info.is_regression:
        return phrases.answer(answer) if phrases.info.target_kind in TIME_KINDS else answer
    name = phrases.outcome(answer).strip(LEFT_TO_RIGHT_MARK)
    return answer if name == str(answer) else name


def _shares(shares: list[float | None]) -> RuleColumn:
    return RuleColumn([None if share is None else round(float(share), _SHARE_DECIMALS) for share in shares], True)


def _sizes(sizes: list[float | None]) -> RuleColumn:
    whole = not any(size % 1 for size in sizes if size)
    return RuleColumn([None if size is None else int(size) if whole else float(f"{size:.10g}") for size in sizes])

"""The rules as a table for a spreadsheet: a row for each leaf."""

from typing import Any, NamedTuple

from dtviz.diagram.content.formatting import LEFT_TO_RIGHT_MARK, mean_text, printable
from dtviz.diagram.content.measure import Measure, shown_counts, shows_weights
from dtviz.diagram.content.wording import Wording
from dtviz.diagram.drawing import Drawing
from dtviz.errors import log
from dtviz.export.text.rules import conditions_text, notes_on_rules, shown_rules, unseen_mark
from dtviz.table.values import TIME_KINDS, Label
from dtviz.table.write import columns_bytes
from dtviz.tree.predict import node_id
from dtviz.tree.rules import Rule
from dtviz.tree.values import MeanValue, ScoreValue

_SHARE_DECIMALS = 6


class _Column(NamedTuple):
    cells: list[Any]
    sheet_format: str | None = None


def write_csv(drawing: Drawing) -> bytes:
    return _write(drawing, ".csv")


def write_xlsx(drawing: Drawing) -> bytes:
    return _write(drawing, ".xlsx")


def _write(drawing: Drawing, suffix: str) -> bytes:
    for note in notes_on_rules(drawing):  # a table has no place for them
        log.info(note)
    columns = _columns(shown_rules(drawing), drawing.describer.wording, drawing.describer.measure)
    known = {name: column for name, column in columns.items() if any(cell is not None for cell in column.cells)}
    formats = {name: column.sheet_format for name, column in known.items() if column.sheet_format}
    return columns_bytes({name: column.cells for name, column in known.items()}, suffix, formats=formats)


def _columns(rules: list[Rule], wording: Wording, measure: Measure | None) -> dict[str, _Column]:
    """A figure that the tree does not know is None."""
    values = [rule.value for rule in rules]
    weighted = any(map(shows_weights, values))

    def heading(key: str, /, **names: str) -> str:
        return wording.words(f"rule_table.{key}", **names)

    def by_weight(name: str) -> str:
        return heading("weighted", name=name) if weighted else name

    answer = "score" if wording.info.boosted else "prediction"
    conditions = [conditions_text(rule, wording) or heading("always") for rule in rules]
    columns = {
        heading("leaf"): _Column([node_id(rule.leaf) for rule in rules]),
        heading("conditions"): _Column(conditions),
        heading(answer): _answers([rule.prediction for rule in rules], wording),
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
        columns[by_weight(heading("mean"))] = _answers([each.mean for each in means], wording)
    if wording.info.target_kind not in TIME_KINDS:
        columns[by_weight(heading("sd"))] = _numbers([each.sd for each in means], wording)
    true_means, name = [value.true_mean for value in values], wording.words("model.observed_column")
    columns[name] = _numbers(true_means, wording) if wording.info.is_regression else _shares(true_means)
    counts = [shown_counts(value) for value in values]
    for label in wording.classes if any(counts) else ():
        name = heading("class_weight" if weighted else "class_rows", label=wording.outcome(label))
        while name in columns:  # two classes may be renamed alike
            name += "'"
        columns[name] = _sizes([each.get(label, 0) for each in counts])
    unseen = ([wording.name(each.feature) for each in rule.conditions if unseen_mark(each, wording)] for rule in rules)
    columns[heading("unseen")] = _Column([wording.join(names) or None for names in unseen])
    return columns


def _answers(answers: list[Any], wording: Wording) -> _Column:
    if not wording.info.is_regression:
        return _Column([_class_cell(label, wording) for label in answers])
    if wording.info.target_kind in TIME_KINDS:
        return _Column([None if answer is None else wording.answer(answer) for answer in answers])
    return _numbers(answers, wording)


def _class_cell(label: Label, wording: Wording) -> Label:
    """A class keeps its type unless it is renamed, so that it matches the column that `predict` writes."""
    name = wording.outcome(label).strip(LEFT_TO_RIGHT_MARK)
    return label if name == printable(label) else name


def _numbers(numbers: list[float | None], wording: Wording) -> _Column:
    """A column of numbers. They are held in full, and a sheet shows as many decimals as a picture does."""
    if any("e" in mean_text(number, wording.decimals) for number in numbers if number):
        return _Column(numbers, "0.00E+00")
    return _Column(numbers, f"#,##0.{'0' * wording.decimals}".rstrip("."))


def _shares(shares: list[float | None]) -> _Column:
    return _Column([None if share is None else round(float(share), _SHARE_DECIMALS) for share in shares], "0.0%")


def _sizes(sizes: list[float | None]) -> _Column:
    whole = not any(size % 1 for size in sizes if size)
    cells = [None if size is None else int(size) if whole else float(f"{size:.10g}") for size in sizes]
    return _Column(cells, "#,##0" if whole else "#,##0.00")

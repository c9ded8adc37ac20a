"""A query that adds the tree's prediction to each row of a table."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, count

from dtviz.diagram.drawing import Drawing
from dtviz.export.code.cases import Cases, Line, without_needless_blending
from dtviz.export.code.conditions import ALIAS, Conditions, are_mixed
from dtviz.export.code.dialects import Dialect, dialect_named
from dtviz.export.code.header import comment, introduction, prediction_meaning
from dtviz.export.code.steps import RoutingStep, node_id, steps_of
from dtviz.table.conventions import Conventions
from dtviz.table.values import TIME_KINDS, Kind, Label
from dtviz.tree.predict import questions_of
from dtviz.tree.values import class_value_of
from dtviz.tree.walk import Node

# A column of the result: what it holds at each node where a row can end.
Values = Mapping[Node, Label]


def write(drawing: Drawing) -> str:
    tree, dialect = drawing.tree, dialect_named(drawing.view.dialect)
    info, steps = drawing.describer.info, steps_of(tree)
    kinds, categories = questions_of(tree)
    columns = _columns(drawing, steps)
    taken = {str(name).casefold() for name in (info.target, *info.features, *kinds)}
    names = {role: _free_name(role, taken) for role in columns}
    conventions = Conventions.from_plain(info.reading)
    conditions = Conditions(dialect, kinds, categories, conventions.missing)
    lines = Cases(steps, conditions).lines() if len(steps) > 1 else []
    remarks = {node: drawing.describer.words("sql.other") for node, step in steps.items() if step.branches}
    literals = {names[role]: _literals(values, dialect) for role, values in columns.items()}
    selected = [f"{_expression(lines, column, remarks)} AS {name}" for name, column in literals.items()]
    notes = [
        *introduction(drawing),
        *_legend(drawing, names),
        "",
        *_cautions(drawing, steps.values(), kinds, conventions),
    ]
    select = ",\n".join(["SELECT *", *selected])
    return f"{comment(notes, '--')}{select}\nFROM {dialect.table(drawing.view.table)} {ALIAS}\n"


def _columns(drawing: Drawing, steps: Mapping[Node, RoutingStep]) -> dict[str, Values]:
    """A tree without counts knows no probabilities."""
    answers = {node: step.answer for node, step in steps.items() if step.answer}
    columns: dict[str, Values] = {"prediction": {node: answer.prediction for node, answer in answers.items()}}
    if not drawing.describer.info.is_regression and any(class_value_of(drawing.tree, node).counts for node in answers):
        positive = _chosen_positive(drawing)
        columns["probability"] = {
            node: answer.probabilities[answer.prediction if positive is None else positive]
            for node, answer in answers.items()
        }
    return columns | {"leaf": {node: node_id(node) for node in answers}}


def _chosen_positive(drawing: Drawing) -> Label | None:
    return None if drawing.style.positive is None else drawing.describer.phrases.positive


def _free_name(name: str, taken: set[str]) -> str:
    return next(each for each in chain([name], (f"{name}_{number}" for number in count(2))) if each not in taken)


def _literals(values: Values, dialect: Dialect) -> dict[Node, str]:
    as_text = are_mixed(values.values())
    return {node: dialect.literal(str(value) if as_text else value) for node, value in values.items()}


def _expression(lines: Sequence[Line], literals: Mapping[Node, str], remarks: Mapping[Node, str]) -> str:
    if not lines:
        (only_leaf,) = literals.values()
        return f"  {only_leaf}"
    body = []
    for level, text, end in lines:
        remark = f"  -- {remarks[end]}" if end in remarks else ""
        body.append(f"{'  ' * (level + 1)}{text}{'' if end is None else literals[end]}{remark}")
    return "\n".join(["  CASE", *body, "  END"])


def _legend(drawing: Drawing, names: Mapping[str, str]) -> list[str]:
    """What each added column holds."""
    words, positive = drawing.describer.words, _chosen_positive(drawing)
    meanings = {
        "prediction": prediction_meaning(drawing),
        "probability": words("sql.probability") if positive is None else words("sql.rate", label=positive),
        "leaf": words("sql.leaf"),
    }
    return [words("sql.column", name=name, meaning=meanings[role]) for role, name in names.items()]


def _cautions(
    drawing: Drawing, steps: Iterable[RoutingStep], kinds: Mapping[str, Kind], conventions: Conventions
) -> list[str]:
    """What the table must be like, and what becomes of a row that no branch takes."""
    phrases, words = drawing.describer.phrases, drawing.describer.words
    splits = [without_needless_blending(step) for step in steps if step.branches]
    applies = {
        "spelling": "category" in kinds.values(),
        "null": bool(splits),
        "blended": any(step.blends_missing for step in splits),
        "unlisted": any(step.has_unlisted and step.answer for step in splits),
        "unlisted_blended": any(step.has_unlisted and not step.answer for step in splits),
    }
    markers = phrases.join([*conventions.missing, *conventions.missing_words] or ["NA"])
    cautions = [words(f"sql.{key}", markers=markers) for key, holds in applies.items() if holds]
    for kind in ("percent", *TIME_KINDS):
        if columns := [str(name) for name, own in kinds.items() if own == kind]:
            cautions.append(words(f"sql.kind.{kind}", columns=phrases.join(columns)))
    cautions += [words("sql.unit", column=name, unit=unit) for name, unit in conventions.units.items() if name in kinds]
    zones = {name: zone for name, zone in conventions.zones.items() if name in kinds}
    return cautions + [words("sql.zone", column=name, zone=zone) for name, zone in zones.items()]

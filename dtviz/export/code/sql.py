"""A query that adds the tree's prediction to each row of a table."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, count

from dtviz.diagram.drawing import Drawing
from dtviz.export.code.cases import Cases, Line, without_needless_blending
from dtviz.export.code.conditions import ALIAS, Conditions, are_mixed
from dtviz.export.code.dialects import Dialect, dialect_named
from dtviz.export.code.header import comment, introduction, prediction_meaning
from dtviz.export.code.steps import RoutingStep, node_id, steps_of
from dtviz.table.values import TIME_KINDS, Kind, Label
from dtviz.tree.predict import questions_of
from dtviz.tree.rules import Condition
from dtviz.tree.splits import branch_to, feature_of
from dtviz.tree.values import class_value_of
from dtviz.tree.walk import Node, parent_of

# A column of the result: what it holds at each node where a row can end.
Values = Mapping[Node, Label]


def write(drawing: Drawing) -> str:
    tree, dialect = drawing.tree, dialect_named(drawing.view.dialect)
    info, steps = drawing.describer.info, steps_of(tree)
    kinds, _ = questions_of(tree)
    columns = _columns(drawing, steps)
    taken = {str(name).casefold() for name in (info.target, *info.features, *kinds)}
    names = {role: _free_name(role, taken) for role in columns}
    lines = Cases(steps, Conditions(tree, dialect)).lines() if len(steps) > 1 else []
    remarks = [_remark(drawing, line) for line in lines]
    literals = {names[role]: _literals(values, dialect) for role, values in columns.items()}
    selected = [f"{_expression(lines, column, remarks)} AS {name}" for name, column in literals.items()]
    notes = [*introduction(drawing), *_legend(drawing, names), *_cautions(drawing, steps.values(), kinds, dialect)]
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
    return None if drawing.style.positive is None else drawing.describer.wording.positive


def _free_name(name: str, taken: set[str]) -> str:
    return next(each for each in chain([name], (f"{name}_{number}" for number in count(2))) if each not in taken)


def _literals(values: Values, dialect: Dialect) -> dict[Node, str]:
    as_text = are_mixed(values.values())
    return {node: dialect.literal(str(value) if as_text else value) for node, value in values.items()}


def _remark(drawing: Drawing, line: Line) -> str:
    """A line's condition in words, since the SQL that reads a cell of any type is long."""
    if line.leads_to is None:
        return "" if line.end is None else drawing.describer.words("sql.other")
    feature = feature_of(drawing.tree, parent_of(drawing.tree, line.leads_to))
    return drawing.describer.wording.condition(Condition(feature).narrowed(branch_to(drawing.tree, line.leads_to)))


def _expression(lines: Sequence[Line], literals: Mapping[Node, str], remarks: Sequence[str]) -> str:
    if not lines:
        (only_leaf,) = literals.values()
        return f"  {only_leaf}"
    body = []
    for (level, text, end, _), remark in zip(lines, remarks, strict=True):
        indent = "  " * (level + 1)
        body += [comment([remark], f"{indent}--")] if remark else []
        body.append(f"{indent}{text}{'' if end is None else literals[end]}\n")
    return "".join(["  CASE\n", *body, "  END"])


def _legend(drawing: Drawing, names: Mapping[str, str]) -> list[str]:
    """What each added column holds."""
    words, positive = drawing.describer.words, _chosen_positive(drawing)
    meanings = {
        "prediction": prediction_meaning(drawing),
        "probability": words("sql.probability") if positive is None else words("sql.rate", label=positive),
        "leaf": words("sql.leaf"),
    }
    return [words("sql.column", name=name, meaning=meanings[role]) for role, name in names.items()]


def _cautions(drawing: Drawing, steps: Iterable[RoutingStep], kinds: Mapping[str, Kind], dialect: Dialect) -> list[str]:
    """What the table must be like, and what becomes of a row that no branch takes."""
    wording, words = drawing.describer.wording, drawing.describer.words
    splits = [without_needless_blending(step) for step in steps if step.branches]
    applies = {
        "blended": any(step.blends_missing for step in splits),
        "unlisted": any(step.has_unlisted and step.answer for step in splits),
        "unlisted_blended": any(step.has_unlisted and not step.answer for step in splits),
    }
    cautions = [words(f"sql.{key}") for key, holds in applies.items() if holds]
    for kind in TIME_KINDS:
        columns = [str(name) for name, own in kinds.items() if own == kind]
        if columns and not (kind == "duration" and dialect.seconds):
            cautions.append(words(f"sql.kind.{kind}", columns=wording.join(columns)))
    return cautions

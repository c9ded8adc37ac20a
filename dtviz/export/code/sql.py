"""A query that adds the tree's prediction to each row of a table."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, count
from typing import NamedTuple

from dtviz.diagram.drawing import Drawing
from dtviz.export.code.conditions import ALIAS, Conditions
from dtviz.export.code.dialects import Dialect, dialect_named
from dtviz.export.code.header import comment, introduction, prediction_meaning
from dtviz.table.conventions import Conventions
from dtviz.table.values import TIME_KINDS, Kind, Label
from dtviz.tree.info import classes_of
from dtviz.tree.predict import Branch, RoutingStep, date_columns, date_parts_of, node_id, questions_of, steps_of
from dtviz.tree.rules import Condition
from dtviz.tree.schema import check_answers, plain
from dtviz.tree.splits import BranchTest, branch_to, feature_of, inherited_names
from dtviz.tree.values import class_value_of
from dtviz.tree.walk import Node, parent_of

# SQL Server allows 10, and a condition may hold two levels of its own.
MOST_NESTED = 8
# A column of the result: what it holds at each node where a row can end.
Values = Mapping[Node, Label | None]


class _Line(NamedTuple):
    """A line of the expression. `text` is followed by the answer of the node `end`, if there is one.

    A line that tests a branch has the node that it `leads_to`.
    """

    level: int
    text: str
    end: Node | None = None
    leads_to: Node | None = None


def write(drawing: Drawing) -> str:
    check_answers(drawing.tree)
    tree, dialect = drawing.tree, dialect_named(drawing.view.dialect)
    info, steps = drawing.describer.info, steps_of(tree)
    kinds = questions_of(tree)[0] | date_columns(tree)
    columns = _columns(drawing, steps)
    taken = {str(name).casefold() for name in (info.target, *info.features, *kinds)}
    names = {role: _free_name(role, taken) for role in columns}
    lines = _Cases(steps, Conditions(tree, dialect)).lines() if len(steps) > 1 else []
    remarks = [_remark(drawing, line) for line in lines]
    literals = {names[role]: _literals(values, dialect) for role, values in columns.items()}
    selected = [f"{_expression(lines, column, remarks)} AS {name}" for name, column in literals.items()]
    notes = [*introduction(drawing), *_legend(drawing, names), *_cautions(drawing, steps.values(), kinds, dialect)]
    select = ",\n".join(["SELECT *", *selected])
    return f"{comment(notes, '--')}{select}\nFROM {dialect.table(drawing.view.table)} {ALIAS}\n"


def _columns(drawing: Drawing, steps: Mapping[Node, RoutingStep]) -> dict[str, Values]:
    """A tree without counts knows no probabilities."""
    answers = {node: step.answer for node, step in steps.items() if step.answer and step.can_end}
    columns: dict[str, Values] = {"prediction": {node: answer.prediction for node, answer in answers.items()}}
    if not drawing.describer.info.is_regression and any(class_value_of(drawing.tree, node).counts for node in answers):
        positive = _chosen_positive(drawing)
        place = None if positive is None else classes_of(drawing.tree).index(positive)
        columns["probability"] = {
            node: float(answer.outputs[answer.choice if place is None else place]) for node, answer in answers.items()
        }
    columns["leaf"] = {node: node_id(node) for node in answers}
    if names := inherited_names(drawing.tree):
        columns["group_name"] = {node: names.get(node) for node in answers}
    return columns


def _chosen_positive(drawing: Drawing) -> Label | None:
    return None if drawing.style.positive is None else drawing.describer.wording.positive


def _free_name(name: str, taken: set[str]) -> str:
    return next(each for each in chain([name], (f"{name}_{number}" for number in count(2))) if each not in taken)


def _literals(values: Values, dialect: Dialect) -> dict[Node, str]:
    known = {node: value for node, value in values.items() if value is not None}
    # A column has one type, so numbers or booleans among text are written as text.
    as_text = len({(isinstance(value, str), isinstance(plain(value), bool)) for value in known.values()}) > 1
    literals = {node: dialect.literal(str(value) if as_text else value) for node, value in known.items()}
    return dict.fromkeys(values, "NULL") | literals


def _remark(drawing: Drawing, line: _Line) -> str:
    """A line's condition in words, since the SQL that reads a cell of any type is long."""
    if line.leads_to is None:
        return "" if line.end is None else drawing.describer.words("sql.other")
    feature = feature_of(drawing.tree, parent_of(drawing.tree, line.leads_to))
    return drawing.describer.wording.condition(Condition(feature).narrowed(branch_to(drawing.tree, line.leads_to)))


def _expression(lines: Sequence[_Line], literals: Mapping[Node, str], remarks: Sequence[str]) -> str:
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
        "group_name": words("sql.group_name"),
    }
    return [words("sql.column", name=name, meaning=meanings[role]) for role, name in names.items()]


def _cautions(drawing: Drawing, steps: Iterable[RoutingStep], kinds: Mapping[str, Kind], dialect: Dialect) -> list[str]:
    """What the table must be like, and what becomes of a row that no branch takes."""
    wording, words = drawing.describer.wording, drawing.describer.words
    splits = [_without_needless_blending(step) for step in steps if step.branches]
    applies = {
        "blended": any(step.blends_missing for step in splits),
        "unlisted": any(step.has_unlisted and step.answer for step in splits),
        "unlisted_blended": any(step.has_unlisted and not step.answer for step in splits),
    }
    cautions = [words(f"sql.{key}") for key, holds in applies.items() if holds]
    for kind in TIME_KINDS:
        if columns := [str(name) for name, own in kinds.items() if own == kind]:
            cautions.append(words(f"sql.kind.{kind}", columns=wording.join(columns)))
    dates = {part["column"] for part in date_parts_of(drawing.tree).values()}
    zones = Conventions.from_plain(drawing.describer.info.reading).zones
    return cautions + [
        words("sql.clock", column=name, zone=zone)
        for name, zone in zones.items()
        if name in dates and not dialect.clock_of(zone)
    ]


class _Visit(NamedTuple):
    """A node whose WHENs go in the CASE at `level`. `above` are the conditions that the CASE has not yet settled."""

    node: Node
    level: int
    above: tuple[str, ...] = ()


class _Cases:
    """A tree as nested CASEs. Where a row would be blended no WHEN is true, so the answer is NULL.

    A subtree too deep to nest is continued in its parent's CASE. The first true WHEN wins, so the largest branch can
    come last and need no condition. That keeps the text in proportion to the tree, however deep the tree is.
    """

    def __init__(self, steps: Mapping[Node, RoutingStep], conditions: Conditions) -> None:
        self._steps, self._conditions = steps, conditions

    def lines(self) -> list[_Line]:
        """Those between the outermost CASE and its END."""
        sizes: dict[Node, int] = {}
        heights: dict[Node, int] = {}
        for node, step in reversed(list(self._steps.items())):
            sizes[node] = 1 + sum(sizes[branch.child] for branch in step.branches)
            heights[node] = 1 + max((heights[branch.child] for branch in step.branches), default=-1)
        lines = []
        stack: list[_Line | _Visit] = [_Visit(next(iter(self._steps)), 1)]
        while stack:
            if isinstance(item := stack.pop(), _Line):
                lines.append(item)
                continue
            step = _without_needless_blending(self._steps[item.node])
            fits = not item.above and item.level + heights[item.node] <= MOST_NESTED + 1
            largest = max(step.branches, key=lambda branch: sizes[branch.child])
            stack += reversed(list(self._whens(item, step, None if fits else largest)))
        return lines

    def _whens(self, visit: _Visit, step: RoutingStep, last: Branch | None) -> Iterator[_Line | _Visit]:
        """A split's WHENs. With `last`, every other row is settled first, and that branch is what remains."""
        assert step.feature is not None
        if last is None and len(step.branches) == 2 and not (step.blends_missing or step.has_unlisted):
            tested, rest = sorted(step.branches, key=lambda branch: branch.test.missing)
            yield from self._branch(visit, self._conditions.of(step.feature, tested.test), tested.child)
            yield from self._branch(visit, None, rest.child)
            return
        for branch in step.branches:
            if branch is not last:
                yield from self._branch(visit, self._conditions.of(step.feature, branch.test), branch.child)
        if step.has_unlisted and step.answer:
            yield _Line(visit.level, _when(*visit.above, self._unlisted(step, exact=last is not None)), visit.node)
        elif step.has_unlisted and last:
            yield _Line(visit.level, _when(*visit.above, self._unlisted(step, exact=True)) + "NULL")
        if last is None:
            return
        if step.blends_missing:
            yield _Line(visit.level, _when(*visit.above, self._conditions.is_missing(step.feature)) + "NULL")
        if self._steps[last.child].branches:
            yield visit._replace(node=last.child)
        else:
            yield from self._branch(visit, self._conditions.of(step.feature, last.test), last.child)

    def _branch(self, visit: _Visit, condition: str | None, child: Node) -> Iterator[_Line | _Visit]:
        """A branch with no `condition` takes every row that is left."""
        conditions = (*visit.above, condition) if condition else visit.above
        opening = _when(*conditions) if conditions else "ELSE "
        if not self._steps[child].branches:
            yield _Line(visit.level, opening, child, child)
        elif visit.level < MOST_NESTED:
            yield _Line(visit.level, opening + "CASE", None, child)
            yield _Visit(child, visit.level + 1)
            yield _Line(visit.level, "END")
        else:
            yield _Visit(child, visit.level, conditions)

    def _unlisted(self, step: RoutingStep, exact: bool) -> str:
        """The condition of a category with no branch. Unless `exact`, the branches have taken their rows already."""
        assert step.feature is not None
        tests = [branch.test for branch in step.branches]
        listed = [category for test in tests if not test.negated for category in test.categories] if exact else []
        for test in tests:
            if test.negated and exact:
                unlisted = [category for category in test.categories if category not in listed]
                return self._conditions.of(step.feature, BranchTest("in", unlisted))
        return self._conditions.of(step.feature, BranchTest("not in", listed))


def _without_needless_blending(step: RoutingStep) -> RoutingStep:
    """Where only one branch has a share, a row that would be blended simply takes that branch."""
    shared = [branch for branch in step.branches if branch.share]
    if len(shared) != 1:
        return step
    test = shared[0].test._replace(missing=shared[0].test.missing or step.blends_missing)
    others = [branch.test for branch in step.branches if not branch.share]
    if step.has_unlisted and not step.answer and not any(other.negated for other in others):
        test = test._replace(op="not in", value=[category for other in others for category in other.categories])
    return step._replace(branches=tuple(each._replace(test=test) if each.share else each for each in step.branches))


def _when(*conditions: str) -> str:
    return f"WHEN {' AND '.join(conditions)} THEN "

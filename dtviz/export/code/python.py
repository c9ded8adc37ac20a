"""One Python file that predicts as dtviz does, with only the standard library.

The tree is written as a table of nodes. Nested `if`s could not blend, and Python allows only 100 levels of them.
"""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from math import isinf
from typing import Any

import networkx as nx
import numpy as np

from dtviz.diagram.drawing import Drawing
from dtviz.export.code.conditions import utc_offsets
from dtviz.export.code.header import comment, introduction, prediction_meaning
from dtviz.export.templating import fill
from dtviz.table.conventions import Conventions
from dtviz.table.inference.dates import last_year
from dtviz.table.inference.missing import MISSING_WORDS, SPREADSHEET_ERRORS, USUAL_MARKERS
from dtviz.table.inference.numbers import CURRENCY, MULTIPLIERS
from dtviz.table.spelling import PADDING, case_counts
from dtviz.table.values import DAY_MILLISECONDS, EPOCH, TIME_KINDS, Kind, Label
from dtviz.tree.info import info_of
from dtviz.tree.predict import (
    TOLERANCE,
    Answers,
    Branch,
    NodeAnswer,
    RoutingStep,
    date_columns,
    date_parts_of,
    node_id,
    questions_of,
    steps_of,
)
from dtviz.tree.schema import check_answers, plain
from dtviz.tree.splits import LIST_OPS, BranchTest, in_whole_units
from dtviz.tree.walk import Node

_LINE = 100
# From 1990 to 2060, a month or a weekday is right to the half hour in a zone with summer time.
_CALENDAR_DAYS = (7305, 32872)
_HALF_HOUR = DAY_MILLISECONDS // 48


def write(drawing: Drawing) -> str:
    check_answers(drawing.tree)
    steps, classes = steps_of(drawing.tree), Answers(drawing.tree).labels
    kinds, _ = questions_of(drawing.tree)
    settings = _settings(drawing.tree, steps)
    used = set(settings["COLUMNS"].values())
    values = {
        "comment": comment([*introduction(drawing), *_usage(drawing)], "#"),
        "classes": _wrapped(classes) if classes else "",
        "root": _source(node_id(next(iter(steps)))),
        "nodes": [line for node, step in steps.items() for line in _node_lines(node, step, kinds, classes)],
        "settings": {name: _wrapped(value) for name, value in settings.items()},
        "kinds": used,
        "has_clock": bool(used.intersection(TIME_KINDS)),
        "padding": [_source(PADDING[start : start + 16]) for start in range(0, len(PADDING), 16)],
        "multipliers": _source(MULTIPLIERS),
        "currency": CURRENCY,
        "tolerance": TOLERANCE,
    }
    return fill('{% include "code/predict.py.jinja" %}', values, escape=str)


def _usage(drawing: Drawing) -> list[str]:
    words = drawing.describer.words
    functions = ("predict", "leaf") if drawing.describer.info.is_regression else ("predict", "probabilities", "leaf")
    return [
        *(words(f"python.{name}", meaning=prediction_meaning(drawing)) for name in functions),
        words("python.needs"),
    ]


def _settings(tree: nx.DiGraph, steps: Mapping[Node, RoutingStep]) -> dict[str, Any]:
    """The constants that the file's readers need."""
    (kinds, categories), conventions = questions_of(tree), Conventions.from_plain(info_of(tree).reading)
    parts, dates = date_parts_of(tree), date_columns(tree)
    kinds = {name: kind for name, kind in (kinds | dates).items() if name not in parts}
    categories = {name: known for name, known in categories.items() if name not in parts}
    markers = sorted(USUAL_MARKERS.union(conventions.missing))
    settings: dict[str, Any] = {"COLUMNS": dict(kinds), "MISSING": markers}
    if categories:
        settings["CATEGORIES"] = dict(categories)
        settings["CASE_SENSITIVE"] = [
            name for name, known in categories.items() if conventions.keep_case or case_counts(known)
        ]
        settings["MISSING_AMONG_CATEGORIES"] = sorted({*conventions.missing_words, *SPREADSHEET_ERRORS})
    if len(categories) < len(kinds):
        settings["MISSING_AMONG_NUMBERS"] = sorted({*MISSING_WORDS, *map(str.lower, SPREADSHEET_ERRORS)})
    if any(kind in ("number", "percent") for kind in kinds.values()):
        settings["DECIMAL_MARKS"] = [",", "."] if conventions.decimal == "comma" else [".", ","]
        settings["UNITS"] = {name: unit for name, unit in conventions.units.items() if name in kinds}
    if parts:
        settings["DATE_PARTS"] = {name: [each["column"], each["part"], each["labels"]] for name, each in parts.items()}
    if dates:
        every_year = {part["column"]: _CALENDAR_DAYS for part in parts.values()}
        settings["DATE_ORDERS"] = {name: order for name, order in conventions.date_orders.items() if name in dates}
        settings["ZONES"] = {
            name: _clock_changes(zone, [*_thresholds(steps, name), *every_year.get(name, ())])
            for name, zone in conventions.zones.items()
            if name in dates
        }
        settings["LAST_YEARS"] = {
            name: max(last_year(str(name), (), ()), conventions.last_years.get(name, 0)) for name in dates
        }
    return settings


def _thresholds(steps: Mapping[Node, RoutingStep], feature: str) -> list[float]:
    tests = [step.branches[0].test for step in steps.values() if step.feature == feature]
    return [test.value for test in tests if test.is_threshold and not isinf(test.value)]


def _clock_changes(zone: str, days: Sequence[float]) -> list[tuple[datetime, int]]:
    """Each moment in UTC, around these days, from which a zone has a new offset. Windows has no database of zones."""
    first, last = int(min(days, default=0)) - 2, int(max(days, default=0)) + 3
    moments = np.arange(first * DAY_MILLISECONDS, last * DAY_MILLISECONDS, _HALF_HOUR)
    offsets = utc_offsets(zone, moments)
    changes = (np.flatnonzero(np.diff(offsets)) + 1).tolist()
    later = [(EPOCH + timedelta(milliseconds=int(moments[place])), offsets[place]) for place in changes]
    return [(datetime.min, offsets[0]), *later]


def _node_lines(node: Node, step: RoutingStep, kinds: Mapping[Any, Kind], classes: Sequence[Label]) -> Iterator[str]:
    key = _source(node_id(node))
    answer = _answer(step.answer, classes) if step.answer and step.can_end else None
    if not step.branches:
        yield f"{key}: {answer},"
        return
    yield f"{key}: Question({_source(step.feature)}, ["
    can_blend = step.blends_missing or (step.has_unlisted and not step.answer)
    for branch in step.branches:
        yield f"    {_branch(branch, kinds[step.feature], can_blend)},"
    yield f"], otherwise={answer})," if answer else "]),"


def _answer(answer: NodeAnswer, classes: Sequence[Label]) -> str:
    likely = {label: share for label, share in zip(classes, answer.outputs, strict=False) if share}
    return f"Answer({_source(answer.prediction)}, {_source(likely)})" if likely else f"Answer({answer.prediction!r})"


def _branch(branch: Branch, kind: Kind, can_blend: bool) -> str:
    op, value = _comparison(branch.test, kind)
    share = f", share={float(branch.share)!r}" if can_blend else ""
    missing = ", missing=True" if branch.test.missing else ""
    return f"Branch({_source(op)}, {_source(value)}, to={_source(node_id(branch.child))}{share}{missing})"


def _comparison(test: BranchTest, kind: Kind) -> tuple[str, Any]:
    if not test.is_threshold:
        return "==" if test.op == "=" else test.op, test.categories if test.op in LIST_OPS else test.value
    if isinf(test.value):  # it separates the known values from the missing ones
        return "not in" if test.is_upper_bound else "in", ()
    if kind not in TIME_KINDS:
        return test.op, test.value
    test = in_whole_units(test, kind)
    elapsed = timedelta(milliseconds=round(test.value * DAY_MILLISECONDS))
    return test.op, EPOCH + elapsed if kind in ("date", "datetime") else elapsed


def _source(value: Any) -> str:
    """A literal, in double quotes where that takes no escapes."""
    value = plain(value)
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_source(key)}: {_source(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_source, value)) + "]"
    if isinstance(value, datetime):
        return repr(value).removeprefix("datetime.").replace(", 0, 0)", ")")
    if isinstance(value, timedelta):
        hours, rest = divmod(value, timedelta(hours=1))
        minutes, rest = divmod(rest, timedelta(minutes=1))
        return f"timedelta(hours={hours}, minutes={minutes}{f', seconds={rest.total_seconds():g}' if rest else ''})"
    if isinstance(value, str) and '"' not in value and "'" not in value:
        return f'"{repr(value)[1:-1]}"'
    return repr(value)


def _wrapped(value: Mapping[Any, Any] | Sequence[Any]) -> str:
    """On one line if it fits. Otherwise a dict has a line for each entry, and a list fills its lines."""
    if len(text := _source(value)) <= _LINE - 20:
        return text
    if isinstance(value, Mapping):
        lines = [f"{_source(key)}: {_source(each)}," for key, each in value.items()]
    else:
        lines = []
        for item in map(_source, value):
            fits = lines and len(lines[-1]) + len(item) < _LINE
            lines.append(f"{lines.pop()} {item}," if fits else f"{item},")
    return "\n    ".join([text[0], *lines]) + f"\n{text[-1]}"

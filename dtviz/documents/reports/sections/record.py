"""The sections that record how a report was made: the data as read, the settings, and the command to do it again."""

import os
import re
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from importlib.metadata import version
from math import inf
from pathlib import Path
from typing import Any

import numpy as np

from dtviz.diagram.content.formatting import printable
from dtviz.diagram.content.groups import FEWEST_IN_GROUP
from dtviz.documents.model import Block, Cells, Command, Paragraph, TextTable, table_rows
from dtviz.documents.reports.findings import Findings
from dtviz.documents.reports.sections.quality import MOST_CLASSES
from dtviz.documents.reports.wording import ReportWording, percent
from dtviz.files import FILE_OPTIONS, user_path
from dtviz.learn.grower.two_way import TwoWaySplitter
from dtviz.learn.pruning.cost_complexity import CostComplexityPruner
from dtviz.learn.pruning.pessimistic import DEFAULT_CONFIDENCE
from dtviz.learn.training import Learner
from dtviz.options import flag
from dtviz.table.model import Categorical, Column, Numeric, Table
from dtviz.tree.splits import features_asked

_MOST_COLUMNS = 60
_FILE_ARGUMENTS = ("source", "data", *FILE_OPTIONS)
_FLAG_NAMES = {"index": "tree"}


def data_section(findings: Findings, wording: ReportWording) -> Iterator[Block]:
    say, table = wording.say, findings.table
    held_out = table.samples - findings.counted_table.samples
    yield Paragraph(
        wording.sentences(
            say("data.size", count=table.samples),
            say("data.people", count=table.group_count, people=wording.people) if wording.people else "",
            say("data.counted") if table.counts is not None else "",
            say("data.no_target", count=table.rows_without_class) if table.rows_without_class else "",
            say("data.held_out", count=held_out) if held_out else "",
            say("data.choice", count=len(table.features)) if findings.training else "",
            _spread(table, wording),
            say("data.pooled", features=wording.listing([*map(wording.name, wording.info.pooled)]))
            if wording.info.pooled
            else "",
        )
    )
    if not table.is_regression:
        yield _classes(table, wording)
    yield _columns(findings, wording)


def _spread(table: Table, wording: ReportWording) -> str:
    """A numeric target's mean and spread. It gives no least or greatest value, since each is one row's."""
    if not isinstance(table.target, Numeric) or table.samples < FEWEST_IN_GROUP:
        return ""
    mean = float(np.average(table.target.numbers, weights=table.sizes))
    sd = float(np.sqrt(np.average((table.target.numbers - mean) ** 2, weights=table.sizes)))
    return wording.say("data.spread", target=wording.target, mean=wording.level(mean), sd=wording.spread(sd))


def _classes(table: Table, wording: ReportWording) -> TextTable:
    say, classes = wording.say, table.classes
    counts, sizes = (np.bincount(classes.codes, each, len(classes.values)) for each in (table.counts, table.sizes))
    rows = [
        (wording.outcome(classes.values[code]), f"{counts[code]:,.0f}", percent(sizes[code] / sizes.sum()))
        for code in np.argsort(-sizes, kind="stable")
    ]
    header = (wording.target, say("rows"), say("share" if table.weights is None else "weighted_share"))
    return TextTable(header, table_rows(wording.capped(rows, MOST_CLASSES)), "lrr", say("data.classes"))


def _columns(findings: Findings, wording: ReportWording) -> TextTable:
    say, table, asked = wording.say, findings.table, set(features_asked(findings.tree))

    def content(column: Column) -> str:
        return say(f"data.{column.kind}", count=len(column.values) if isinstance(column, Categorical) else 0)

    def feature(column: Column) -> Cells:
        missing = column.missing.sum() if table.counts is None else table.counts[column.missing].sum()
        role = say("data.used" if column.name in asked else "data.unused")
        return (wording.name(column.name), role, content(column), f"{missing:,}")

    target = (wording.target, say("data.target"), content(table.target), f"{table.rows_without_class:,}")
    features = [feature(column) for column in sorted(table.features, key=lambda column: column.name not in asked)]
    left_out = [
        (wording.name(each.name), say("data.left_out"), say(f"data.{each.reason}"), f"{each.missing:,}")
        for each in table.left_out
    ]
    header = (say("data.column"), say("data.role"), say("data.content"), say("data.missing"))
    rows = (target, *wording.capped(features, _MOST_COLUMNS), *wording.capped(left_out, _MOST_COLUMNS))
    return TextTable(header, table_rows(rows), "lllr", say("data.columns"))


def settings_section(findings: Findings, wording: ReportWording) -> Iterator[Block]:
    say, info = wording.say, wording.info
    settings: dict[str, object] = {}
    if (algorithm := f"algorithm.{info.algorithm}") in wording.words:
        settings["algorithm"] = wording.words(algorithm)
    if info.guided:
        settings["criterion"] = say("settings.guided")
    elif f"report.settings.{info.criterion}" in wording.words:
        settings["criterion"] = say(f"settings.{info.criterion}")
    if findings.training:
        learner = findings.training.learner
        settings |= _learner_settings(learner, wording)
        if findings.is_cross_validated or findings.by_leaves or learner.options.holdout is not None:
            settings["seed"] = learner.options.seed or 0
    rows = [(say(f"settings.{name}"), str(value)) for name, value in settings.items() if value is not None]
    rows.append((say("settings.version"), version("dtviz")))
    yield TextTable((say("settings.setting"), say("settings.value")), table_rows(rows), "ll", say("settings.caption"))


def _learner_settings(learner: Learner, wording: ReportWording) -> dict[str, object]:
    """The limits that were in force, whether they were given or are the algorithm's own."""
    algorithm, options = learner.algorithm, learner.options
    pruner, splitter, depth = algorithm.pruner, algorithm.growth.splitter, algorithm.growth.stopping.max_depth
    pruning = algorithm.pruning or "none"
    if pruning == "cost-complexity":
        pruning = "by_folds" if algorithm.cross_validates else "by_leaves" if options.alpha is None else "by_alpha"
    confidence = options.confidence or DEFAULT_CONFIDENCE
    leaves = pruner.max_leaves if isinstance(pruner, CostComplexityPruner) else inf
    return {
        "pruning": wording.say(f"settings.{pruning}", confidence=confidence, alpha=options.alpha),
        "max_leaves": leaves if leaves < inf else None,
        "min_leaf": f"{splitter.min_leaf:,}" if isinstance(splitter, TwoWaySplitter) else None,
        "max_depth": depth if depth < inf else None,
        "min_samples": options.min_samples,
        "min_gain": options.min_gain,
    }


@dataclass(frozen=True)
class _Variable:
    """Stands for a value that is not text, such as a table in memory. Its content must not get into the report."""

    name: str

    def __repr__(self) -> str:
        return self.name


@dataclass(frozen=True)
class ReportCall:
    """The arguments of `dtviz.report`, as plain values. Files go by their bare names: a folder's may be private."""

    arguments: Mapping[str, Any]

    @property
    def variables(self) -> list[str]:
        return [value.name for value in self.arguments.values() if isinstance(value, _Variable)]

    @property
    def needs_python(self) -> bool:
        """The command line has no way to say `prune=True`, or to give a list with nothing in it."""
        texts = [word for name, value in self.arguments.items() for word in _words(name, value)]
        unspeakable = any(value == () for value in self.arguments.values()) or self.arguments.get("prune") is True
        return bool(self.variables) or unspeakable or not all(text.isprintable() for text in texts)

    def without(self, *names: str) -> "ReportCall":
        return ReportCall({name: value for name, value in self.arguments.items() if name not in names})

    def text(self, suffix: str) -> str:
        arguments = dict(self.arguments)
        taken = [arguments.get(name) for name in _FILE_ARGUMENTS]
        output = f"new-report{suffix}" if f"report{suffix}" in taken else f"report{suffix}"
        source = arguments.pop("source")
        if self.needs_python:
            written = [repr(source), *(f"{name}={value!r}" for name, value in arguments.items())]
            return printable(f"dtviz.report({', '.join(written)}).save({output!r})")
        source = f"./{source}" if source != "-" and source.startswith("-") else source
        words = [word for name, value in arguments.items() for word in _words(name, value)]
        return " ".join(map(_quoted, ["dtviz", "report", source, *words, "-o", output]))


def call_with(arguments: Mapping[str, Any], source_name: str) -> ReportCall:
    """The call with these arguments: the source, and any not at its default. A source in memory is `source_name`."""
    plain: dict[str, Any] = {}
    paths: dict[str, Path] = {}
    for name, value in arguments.items():
        variable = _Variable(source_name if name == "source" else name)
        if name in _FILE_ARGUMENTS and isinstance(value, str | os.PathLike):
            path = user_path(value).absolute()
            # Two files of one name cannot be in the one folder.
            plain[name] = path.name if paths.setdefault(path.name, path) == path else variable
        elif name in _FILE_ARGUMENTS or (name in ("target", "count", "weight", "group") and not np.isscalar(value)):
            plain[name] = variable
        else:
            plain[name] = _plain(value)
    return ReportCall(plain)


def how_to_remake(call: ReportCall, suffix: str, wording: ReportWording) -> Iterator[Block]:
    if call.variables:
        how = wording.say("settings.again_with", count=len(call.variables), names=wording.listing(call.variables))
    elif call.needs_python:
        how = wording.say("settings.again_in_python")
    else:
        how = wording.say("settings.again_piped" if "-" in call.arguments.values() else "settings.again")
    yield Paragraph(how)
    yield Command(call.text(suffix))


def _plain(value: Any) -> Any:
    if isinstance(value, tuple | list):
        return tuple(map(_plain, value))
    value = value.item() if isinstance(value, np.generic) else value
    return value if isinstance(value, str | int | float) else str(value)


def _words(name: str, value: Any) -> list[str]:
    name = _FLAG_NAMES.get(name, name)
    if isinstance(value, bool) and name != "positive":
        return [flag(name if value else f"no_{name}")]
    values = value if isinstance(value, tuple) else (value,)
    texts = ["=".join(map(str, each)) if isinstance(each, tuple) else str(each) for each in values]
    return [word for text in texts for word in (flag(name), text)]


def _quoted(word: str) -> str:
    """Where it can, it writes what the shells of Windows read alike: a bare word, or one in double quotes."""
    if re.fullmatch(r"[\w./+-]+", word):
        return word
    return shlex.quote(word) if re.search(r'["$`\\!%“”„]', word) else f'"{word}"'

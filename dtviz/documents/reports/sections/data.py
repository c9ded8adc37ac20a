"""The sections on the data as it was read, on how the tree was made, and on how to make the report again."""

from collections.abc import Iterator
from importlib.metadata import version
from math import inf

import numpy as np

from dtviz.diagram.content.row_groups import FEWEST_IN_GROUP
from dtviz.documents.model import Block, Cells, Command, Paragraph, TextTable, table_rows
from dtviz.documents.reports.command import ReportCall
from dtviz.documents.reports.findings import Findings
from dtviz.documents.reports.sections.quality import MOST_CLASSES
from dtviz.documents.reports.wording import ReportWording, percent
from dtviz.learn.grower.two_way import TwoWaySplitter
from dtviz.learn.pruning.cost_complexity import CostComplexityPruner
from dtviz.learn.pruning.pessimistic import DEFAULT_CONFIDENCE
from dtviz.learn.training import Learner
from dtviz.table.model import Categorical, Column, Numeric, Table
from dtviz.tree.splits import features_asked

_MOST_COLUMNS = 60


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
    """It gives no least or greatest value, since each is one row's."""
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


def how_to_remake(call: ReportCall, suffix: str, wording: ReportWording) -> Iterator[Block]:
    if call.variables:
        how = wording.say("settings.again_with", count=len(call.variables), names=wording.listing(call.variables))
    elif call.needs_python:
        how = wording.say("settings.again_in_python")
    else:
        how = wording.say("settings.again_piped" if "-" in call.arguments.values() else "settings.again")
    yield Paragraph(how)
    yield Command(call.text(suffix))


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

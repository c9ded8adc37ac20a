"""The section on the data as it was read."""

from collections.abc import Iterator

import numpy as np

from dtviz.documents.reports.content import Cells, ReportParagraph, ReportTable, SectionItem
from dtviz.documents.reports.findings import Findings
from dtviz.documents.reports.groups import FEWEST_IN_GROUP
from dtviz.documents.reports.sections.confusion import MOST_CLASSES
from dtviz.documents.reports.wording import ReportWording, percent
from dtviz.table.model import Categorical, Column, Numeric, Table
from dtviz.tree.splits import features_asked

_MOST_COLUMNS = 60


def data_section(findings: Findings, wording: ReportWording) -> Iterator[SectionItem]:
    say, table = wording.say, findings.table
    held_out = table.samples - findings.counted_table.samples
    yield ReportParagraph(
        wording.sentences(
            say("data.size", count=table.samples),
            say("data.counted") if table.counts is not None else "",
            say("data.choice", count=len(table.features)) if findings.training else "",
            say("data.no_target", count=table.rows_without_class) if table.rows_without_class else "",
            say("data.held_out", count=held_out) if held_out else "",
            _spread(table, wording),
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
    return wording.say("data.spread", target=wording.target, mean=wording.level(mean), sd=wording.amount(sd))


def _classes(table: Table, wording: ReportWording) -> ReportTable:
    say, classes = wording.say, table.classes
    counts, sizes = (np.bincount(classes.codes, each, len(classes.values)) for each in (table.counts, table.sizes))
    rows = [
        (wording.outcome(classes.values[code]), f"{counts[code]:,.0f}", percent(sizes[code] / sizes.sum()))
        for code in np.argsort(-sizes, kind="stable")
    ]
    header = (wording.target, say("rows"), say("share" if table.weights is None else "weighted_share"))
    return ReportTable(say("data.classes"), header, wording.capped(rows, MOST_CLASSES), "lrr")


def _columns(findings: Findings, wording: ReportWording) -> ReportTable:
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
    return ReportTable(say("data.columns"), header, rows, "lllr")

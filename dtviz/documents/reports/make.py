"""Making a report: on a tree that is learnt for it, or on one that exists."""

import logging
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import networkx as nx

from dtviz.diagram.content.groups import FEWEST_IN_GROUP
from dtviz.diagram.content.provenance import name_of_predictions
from dtviz.diagram.content.wording import Wording
from dtviz.diagram.style import Style, restyled
from dtviz.documents.reports.findings import Findings, measure_finished_tree, measure_training, screened, with_only
from dtviz.documents.reports.options import ReportOptions
from dtviz.documents.reports.report import Report
from dtviz.documents.reports.sections.record import call_with
from dtviz.documents.request import request
from dtviz.errors import OptionError, TreeError
from dtviz.files import input_files
from dtviz.importers.fitted.pipeline import unwrap
from dtviz.importers.sources import Source
from dtviz.importers.summary import prediction_table
from dtviz.learn.algorithms import is_textbook_example
from dtviz.learn.given_data import is_array, is_pair
from dtviz.learn.options import LearnOptions
from dtviz.learn.training import reject_idle_seed, train
from dtviz.learn.tree_data import table_for, with_data
from dtviz.options import given_options, option_text, pick
from dtviz.table.match import read_matching
from dtviz.table.model import Table
from dtviz.table.options import ReadOptions
from dtviz.tree.algorithms import CART
from dtviz.tree.builder import copy_of
from dtviz.tree.info import info_of, origin_of
from dtviz.tree.rules import rules_of
from dtviz.tree.splits import features_asked, is_stale
from dtviz.tree.values import value_of
from dtviz.tree.walk import root_of


def report_on_table(source: Any, style: Style | None, options: dict[str, Any]) -> Report:
    asked = request(source, style, ReportOptions, options)
    test = None if asked.own.test is None else read_matching(asked.own.test, asked.table, **asked.reading)
    training = train(asked.table, asked.learning, asked.reading)
    Wording(training.tree, asked.style, training.table)  # refuses a misspelt name before the long work
    findings = screened(measure_training(training, asked.table, test), test)
    if test is not None and not findings.by_leaves:
        reject_idle_seed(training)
    _note_tiny_groups(findings)
    return _report(findings, {"source": source}, asked.style, options)


def report_on_existing(
    found: Source, data: Any, index: int | None, style: Style | None, options: dict[str, Any]
) -> Report:
    """On a finished tree, or a model. Without `data`, the test table is the one that the report describes."""
    style, test = restyled(style, pick(Style, options)), ReportOptions(**pick(ReportOptions, options)).test
    if data is None and test is None:
        raise OptionError(
            f"A report on a tree or a model needs rows to try it on. Give {option_text('data')}, "
            f"or {option_text('test')} for rows that it has not seen."
        )
    source, reading, rows = found.given, pick(ReadOptions, options), test if data is None else data
    if not isinstance(reading.get("target", ""), str):
        rows = (rows, reading.pop("target"))
    if index is None and hasattr(source, "predict") and not hasattr(unwrap(source)[1], "tree_"):
        findings = _measure_imitation(source, rows, reading, options)
    else:
        given, learning = copy_of(found.tree(index, rows, **reading)), pick(LearnOptions, options)
        if info_of(given).outline or is_stale(given):
            given, _ = with_data(given, rows, **reading, **learning)
        elif learning:
            raise OptionError(
                f"The tree is finished, so {option_text(min(learning))} cannot apply. Start from its table."
            )
        _check_predicts_the_target(given)
        table = table_for(given, rows, **reading)
        shown, counted = with_data(given, table)
        if not info_of(given).model and value_of(given, root_of(given)).samples is not None:
            shown = given  # a report gives the table's figures beside the tree's own
        unseen = None
        if test is not None:
            unseen = table if data is None else _read_test(given, test, table, reading)
        findings = measure_finished_tree(given, shown, counted or table, unseen)
    return _report(findings, {"source": source, "data": data, "index": index}, style, options)


def _measure_imitation(model: Any, rows: Any, reading: dict[str, Any], options: dict[str, Any]) -> Findings:
    """One tree of many says little, so the report is on a small tree that is fitted to the model's predictions."""
    if idle := [name for name in (*reading, *options.keys() & {"test", "validation"}) if name != "target"]:
        raise OptionError(
            f"A report on a whole model describes its predictions for {option_text('data')}, "
            f"so {option_text(idle[0])} cannot apply. Leave it out."
        )
    table = prediction_table(model, rows, reading.get("target"), name_of_predictions)
    learning = LearnOptions(**pick(LearnOptions, options))
    training = train(table, replace(learning, algorithm=(learning.selected or CART).name))
    return replace(measure_training(training, table, None), imitates=type(unwrap(model)[1]).__name__)


def _check_predicts_the_target(tree: nx.DiGraph) -> None:
    info = info_of(tree)
    advice = "In Python, give dtviz.report the model itself, with data and no index."
    if info.boosted:
        raise TreeError(f"One tree of a booster gives a score, not a prediction, so it cannot be judged. {advice}")
    if (origin := origin_of(info)) and origin.kind == "summary":
        raise TreeError(f"This tree summarises a model's predictions, which the table lacks. {advice}")


def _read_test(tree: nx.DiGraph, source: Any, table: Table, reading: dict[str, Any]) -> Table:
    """Reads a test table, which needs only the columns that the tree asks about."""
    if is_pair(source) or is_array(source):
        return table_for(tree, source)
    return read_matching(source, with_only(table, features_asked(tree)), **reading)


def _report(findings: Findings, sources: Mapping[str, Any], style: Style, options: dict[str, Any]) -> Report:
    own = ReportOptions(**pick(ReportOptions, options))
    arguments = {name: value for name, value in sources.items() if value is not None}
    for group in (ReadOptions(**pick(ReadOptions, options)), LearnOptions(**pick(LearnOptions, options)), style, own):
        arguments |= {name: getattr(group, name) for name in given_options(group)}
    inputs = input_files(arguments, sources["source"], sources.get("data"))
    existing = "model" if hasattr(sources["source"], "predict") else "tree"
    call = call_with(arguments, existing if "data" in sources else "data")
    return Report(findings, style, own, call, inputs)


def _note_tiny_groups(findings: Findings) -> None:
    tiny = sum(0 < (rule.samples or 0) < FEWEST_IN_GROUP for rule in rules_of(findings.tree))
    if tiny and not is_textbook_example(findings.table):
        logging.getLogger("dtviz").warning(
            f"{tiny:,} of the tree's leaves {'has' if tiny == 1 else 'have'} fewer than {FEWEST_IN_GROUP} rows, which "
            f"someone who knows the data might recognise. {option_text('min_leaf', FEWEST_IN_GROUP)} gives a CART "
            "tree with none."
        )

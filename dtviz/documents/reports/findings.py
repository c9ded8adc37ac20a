"""What a report is written from: a tree, and what was measured of it."""

from dataclasses import dataclass

import networkx as nx

from dtviz.documents.reports.options import ReportOptions
from dtviz.documents.request import Request
from dtviz.learn import evaluation
from dtviz.learn.algorithms import Algorithm
from dtviz.learn.training import read_alike, reject_idle_seed, train
from dtviz.table.model import Table
from dtviz.tree.predict import predict_table
from dtviz.tree.rules import Rule, rules_of
from dtviz.tree.walk import depth_of


@dataclass(frozen=True, eq=False)
class Findings:
    """`unseen` is None for a table of one row, which cannot be both learnt from and tested on."""

    asked: Request[ReportOptions]
    table: Table
    training: Table
    tree: nx.DiGraph
    algorithm: Algorithm
    rules: list[Rule]
    depth: int
    importances: dict[str, float]
    training_accuracy: float
    unseen: evaluation.Evaluation | None


def learn_and_measure(asked: Request[ReportOptions]) -> Findings:
    table = asked.table
    test = None if asked.own.test is None else read_alike(asked.own.test, table, asked.reading)
    training = train(table, asked.learning, asked.reading)
    tree, unseen = training.tree, None
    if test is not None:
        reject_idle_seed(training)
        unseen = evaluation.on_test_table(tree, training.table, test)
    elif len(table) > 1:
        unseen = evaluation.by_cross_validation(table, training.learner)
    rules = sorted(rules_of(tree), key=lambda rule: -round(rule.samples or 0, 9))
    accuracy = predict_table(tree, training.table).accuracy or 0
    importances = evaluation.importances(tree)
    return Findings(
        asked, table, training.table, tree, training.algorithm, rules, depth_of(tree), importances, accuracy, unseen
    )

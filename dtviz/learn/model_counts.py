"""Counting a table's rows in a tree that came from a fitted model. What the model predicts never changes."""

from dataclasses import replace
from math import isclose

import networkx as nx
import numpy as np

from dtviz.learn.recount import recounted
from dtviz.table.match import MatchedRows
from dtviz.table.model import Column, Numeric, Table
from dtviz.tree.builder import copy_of, set_branch, set_info, set_value
from dtviz.tree.info import info_of
from dtviz.tree.origin import Origin, origin_of, with_origin
from dtviz.tree.route import route
from dtviz.tree.splits import branches_of, feature_of
from dtviz.tree.values import ClassValue, MeanValue, NodeValue, ScoreValue, value_of


def with_table(tree: nx.DiGraph, table: Table) -> nx.DiGraph:
    """A copy whose nodes describe the table's rows, unweighted. The model's class weights stay beside the counts."""
    counted = recounted(tree, replace(table, weights=None))
    info, origin = info_of(counted), origin_of(info_of(tree)) or Origin()
    pairs = {node: (value_of(tree, node), value_of(counted, node)) for node in tree}
    as_in_model = all(_describe_same_rows(own, observed) for own, observed in pairs.values())
    for node, (own, observed) in pairs.items():
        if as_in_model:
            set_value(counted, node, own)
        elif isinstance(own, ClassValue) and isinstance(observed, ClassValue):
            # `counts` give the probabilities that the model predicts.
            set_value(
                counted, node, replace(own, samples=observed.samples, weight=own.size, row_counts=observed.counts)
            )
    origin = replace(origin, counted_from_data=origin.counted_from_data or not as_in_model)
    set_info(counted, with_origin(replace(info, target=table.target.name), origin))
    return counted


def with_rows(tree: nx.DiGraph, rows: MatchedRows) -> nx.DiGraph:
    """A copy with what rows without a target can add: where their missing values go, and a booster's row counts.

    Other trees keep their own row counts, which belong with their own class counts or means.
    """
    info, marked = info_of(tree), copy_of(tree)
    origin = origin_of(info) or Origin()
    reached = {node: indexes for node, indexes, _ in route(tree, rows.features, len(rows))}
    sizes = {
        node: len(indexes) if rows.counts is None else int(rows.counts[indexes].sum())
        for node, indexes in reached.items()
    }
    counts_these_rows = info.boosted or all(value_of(tree, node).samples == sizes.get(node) for node in tree)
    for node in tree:
        if isinstance(value := value_of(tree, node), ScoreValue):
            set_value(marked, node, replace(value, samples=sizes.get(node, 0), observed=None))
        for child, test in branches_of(tree, node).items():
            seen = node in reached and bool(rows.features[feature_of(tree, node)].take(reached[node]).missing.any())
            seen_in_training = test.missing_seen and not counts_these_rows
            set_branch(marked, node, child, test._replace(missing_seen=seen or seen_in_training))
    if counts_these_rows:
        origin = replace(origin, counted_from_data=origin.counted_from_data or info.boosted)
        set_info(marked, with_origin(replace(info, classes=()) if info.boosted else info, origin))
    return marked


def with_missing_number(column: Column, tree: nx.DiGraph) -> Column:
    """A feature, with the number that the tree's model takes as missing made so."""
    number = (origin_of(info_of(tree)) or Origin()).missing_number
    if number is None or not isinstance(column, Numeric):
        return column
    return replace(column, numbers=np.where(column.numbers == number, np.nan, column.numbers))


def _describe_same_rows(own: NodeValue, observed: NodeValue) -> bool:
    if own.weight is not None or own.samples != observed.samples:
        return False
    if isinstance(own, ClassValue) and isinstance(observed, ClassValue):
        return own.counts == observed.counts
    if isinstance(own, MeanValue) and isinstance(observed, MeanValue) and None not in (own.mean, observed.mean):
        return isclose(own.mean or 0, observed.mean or 0, rel_tol=1e-9, abs_tol=1e-12)
    return False

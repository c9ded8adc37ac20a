"""What holds of every tree, tried on seeded random tables."""

import json
import re
from collections import Counter
from itertools import pairwise
from math import log2

import networkx as nx
import numpy as np
import pytest

import dtviz
from dtviz.learn.grower import grow, scores
from dtviz.learn.options import LearnOptions
from dtviz.learn.working.explain import explain
from dtviz.table.model import MISSING, Categorical, Numeric, Table
from dtviz.tree.predict import predict_table
from dtviz.tree.route import route
from dtviz.tree.schema import check_tree

SETTINGS = [
    {},
    {"criterion": "gini", "empty_branches": False},
    {"criterion": "gain-ratio", "min_gain": 0.05, "max_depth": 4},
    {"prune": "pre", "holdout": 0.3},
    {"prune": "post", "holdout": 0.3},
    {"algorithm": "c45"},
    {"algorithm": "c45", "prune": False},
]


def random_table(seed, most_rows=60):
    """Few rows and few values, so that ties and empty branches are common. Odd seeds have gaps."""
    random = np.random.default_rng(seed)
    rows, classes = int(random.integers(8, most_rows)), int(random.integers(2, 5))
    features, signal = [], random.integers(classes, size=rows) * (random.random(rows) < 0.4)
    for number in range(random.integers(1, 6)):
        size, gaps = int(random.integers(1, 7)), random.random(rows) < 0.2 * (seed % 2)
        codes = random.integers(size, size=rows)
        signal += codes // 2
        if random.random() < 0.5:
            features.append(Categorical(f"x{number}", tuple("abcdef"[:size]), np.where(gaps, MISSING, codes)))
        else:
            numbers = codes + random.normal(size=rows) * random.choice([0, 1e-3, 1]) - 2
            features.append(Numeric(f"x{number}", np.where(gaps, np.nan, numbers)))
    return Table(Categorical("y", tuple("ABCD"[:classes]), signal % classes), tuple(features))


def explained(seed):
    return explain(random_table(seed, 120), LearnOptions(**SETTINGS[seed % len(SETTINGS)]))


def plain_id3(table, weights, fallback=None):
    """ID3 as a textbook states it, over a dict from row to weight: a class, or a feature and its subtrees."""

    def tally(part):
        counts = Counter()
        for row, weight in part.items():
            counts[int(table.target.codes[row])] += weight
        return counts

    def bits(part):
        total = sum(part.values())
        return -sum(weight * log2(weight / total) for weight in tally(part).values())

    if not weights:
        return fallback
    counts = tally(weights)
    majority = table.target.values[min(code for code in counts if counts[code] > max(counts.values()) - 1e-9)]
    if len(counts) == 1 or sum(weights.values()) < 1 - 1e-9:
        return majority
    best = None
    for column in table.features:
        known = {row: weight for row, weight in weights.items() if not column.missing[row]}
        if isinstance(column, Categorical):
            ways = [(column.codes, len(column.values))]
        else:
            ways = [(column.numbers > low, 2) for low, _ in pairwise(sorted({column.numbers[row] for row in known}))]
        for branch_of, width in ways:
            parts = [{row: known[row] for row in known if branch_of[row] == branch} for branch in range(width)]
            gain = (bits(known) - sum(map(bits, parts))) / sum(weights.values())
            if sum(map(bool, parts)) > 1 and len(tally(known)) > 1 and (best is None or gain > best[0] + 1e-12):
                best = gain, column.name, known, parts
    if best is None:
        return majority
    gain, name, known, parts = best
    for part in filter(None, parts):
        share = sum(part.values()) / sum(known.values())
        part.update({row: weight * share for row, weight in weights.items() if row not in known})
    return name, pytest.approx(gain, abs=1e-9), [plain_id3(table, part, majority) for part in parts]


def nested(tree, node=0):
    found = tree.nodes[node]
    subtrees = [nested(tree, child) for child in tree[node]]
    return (found["feature"], found["gain"], subtrees) if subtrees else found["prediction"]


@pytest.mark.parametrize("seed", range(80))
def test_the_grower_agrees_with_a_plain_id3(seed):
    table = random_table(seed)
    assert nested(dtviz.id3(table)) == plain_id3(table, dict.fromkeys(range(len(table)), 1))


@pytest.mark.parametrize("seed", range(10))
def test_growing_a_level_in_parts_gives_the_same_tree(seed, monkeypatch):
    table = random_table(seed)
    monkeypatch.setattr(grow, "BATCH_CELLS", 16)
    monkeypatch.setattr(scores, "PASS_CELLS", 1)
    assert nested(dtviz.id3(table)) == plain_id3(table, dict.fromkeys(range(len(table)), 1))


@pytest.mark.parametrize("seed", range(70))
def test_counts_add_up_and_are_those_of_the_rows_that_arrive(seed):
    explanation = explained(seed)
    tree, table = explanation.tree, explanation.training
    check_tree(tree)
    assert list(tree) == list(nx.dfs_preorder_nodes(tree, 0)) == list(range(len(tree)))
    counts = {node: np.array(list(each.values())) for node, each in tree.nodes(data="counts")}
    for node, found in tree.nodes(data=True):
        assert found["samples"] == pytest.approx(counts[node].sum())
        assert ("feature" in found) == bool(tree[node]) != ("reason" in found)
        if tree[node]:
            assert sum(counts[child] for child in tree[node]) == pytest.approx(counts[node])
    for node, rows, weights in route(tree, {each.name: each for each in table.features}, len(table)):
        assert np.bincount(table.target.codes[rows], weights, len(counts[0])) == pytest.approx(counts[node])
    assert predict_table(tree, table).probabilities.sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize("seed", range(42))
def test_the_threshold_shown_is_the_one_held(seed):
    tree = explained(seed).tree
    held = [tree.edges[edge]["value"] for edge in nx.dfs_edges(tree, 0) if tree.edges[edge]["op"] != "="]
    assert [float(text) for text in re.findall(r"── [≤>] (\S+)", dtviz.to_text(tree))] == held


@pytest.mark.parametrize("seed", range(28))
def test_the_working_agrees_with_the_tree(seed):
    explanation = explained(seed)
    tree = explanation.unpruned
    for node in list(tree)[:15]:
        study, found = explanation.node(node), tree.nodes[node]
        assert (*study.counts, study.entropy) == pytest.approx((*found["counts"].values(), found["entropy"]))
        for each in study.candidates:
            if each.branches:
                assert each.gain == pytest.approx(
                    each.known.samples / study.samples * (each.known.entropy - each.remainder), abs=1e-9
                )
        if "feature" in found:
            winner = study.winner
            assert (winner.feature, winner.gain) == (found["feature"], pytest.approx(found["gain"]))
            assert {edge["value"] for edge in tree[node].values()} <= {test.value for test in winner.tests}
            if winner.curve is not None and explanation.algorithm.criterion == "gini":
                assert winner.curve.scores.min() == pytest.approx(winner.gini_index, abs=1e-6)
            elif winner.curve is not None:
                assert winner.curve.scores.max() == pytest.approx(winner.gain, abs=1e-6)


@pytest.mark.parametrize("method", ["pre", "post"])
@pytest.mark.parametrize("seed", range(16))
def test_hold_out_decisions_lead_to_the_accuracy_of_the_pruned_tree(seed, method):
    explanation = explain(random_table(seed, 120), LearnOptions(prune=method, holdout=0.4))
    start = explanation.unpruned if method == "post" else explanation.unpruned.subgraph([0])
    accuracy = predict_table(start, explanation.validation).accuracy
    for step, decision in enumerate(explanation.decisions):
        before, after = explanation.right_rows(step)
        assert (decision.before, before.mean(), after.mean()) == pytest.approx((accuracy, accuracy, decision.after))
        accuracy = max(decision.before, decision.after)
    assert predict_table(explanation.tree, explanation.validation).accuracy == pytest.approx(accuracy)


def types_in(value):
    parts = [*value, *value.values()] if isinstance(value, dict) else value if isinstance(value, list) else []
    return {type(value)}.union(*map(types_in, parts))


@pytest.mark.parametrize("seed", range(14))
def test_a_graph_holds_plain_values_and_is_the_same_every_time(seed):
    first, second = (nx.node_link_data(explained(seed).tree) for _ in range(2))
    assert types_in(first) <= {dict, list, str, int, float, bool}
    assert json.dumps(first, allow_nan=False) == json.dumps(second)

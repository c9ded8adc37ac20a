"""ID3 as a textbook gives it, sharing no code with dtviz. Rows are dicts, and trees are nested dicts."""

import csv
from collections import Counter
from itertools import product
from math import log2


def read_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def entropy(rows, target):
    return -sum(n / len(rows) * log2(n / len(rows)) for n in Counter(row[target] for row in rows).values())


def gain(rows, feature, target):
    parts = [where(rows, feature, value) for value in {row[feature] for row in rows}]
    return entropy(rows, target) - sum(len(part) / len(rows) * entropy(part, target) for part in parts)


def where(rows, feature, value):
    return [row for row in rows if row[feature] == value]


def majorities(rows, target):
    counts = Counter(row[target] for row in rows)
    return [label for label, count in counts.items() if count == max(counts.values())]


def every_tree(rows, values, target, margin=1e-9):
    """One tree for each breaking of ties. `values` lists each feature's values, and gains within `margin` tie."""
    dividing = [feature for feature in values if len({row[feature] for row in rows}) > 1]
    if not dividing or len({row[target] for row in rows}) == 1:
        return majorities(rows, target)
    gains = {feature: gain(rows, feature, target) for feature in dividing}
    trees = []
    for feature in dividing:
        if gains[feature] > max(gains.values()) - margin:
            parts = [where(rows, feature, value) for value in values[feature]]
            below = [every_tree(part, values, target, margin) if part else majorities(rows, target) for part in parts]
            trees += [{feature: dict(zip(values[feature], choice, strict=True))} for choice in product(*below)]
    return trees


def values_of(rows, target):
    return {name: list(dict.fromkeys(row[name] for row in rows)) for name in rows[0] if name != target}


def predict(tree, row):
    while isinstance(tree, dict):
        ((feature, branches),) = tree.items()
        tree = branches[row[feature]]
    return tree


def post_pruned(tree, rows, held, target):
    """Every result of reduced-error pruning, under every breaking of ties in class or in accuracy."""
    if not isinstance(tree, dict):
        return [tree]
    ((feature, branches),) = tree.items()
    below = [
        post_pruned(child, where(rows, feature, value), where(held, feature, value), target)
        for value, child in branches.items()
    ]
    results = []
    for choice, leaf in product(product(*below), majorities(rows, target)):
        kept = {feature: dict(zip(branches, choice, strict=True))}
        right = {id(each): sum(predict(each, row) == row[target] for row in held) for each in (kept, leaf)}
        results += [each for each in (kept, leaf) if right[id(each)] == max(right.values())]
    return list({repr(each): each for each in results}.values())

"""Tables to fit other libraries' models on, and the check that an imported tree sends rows as its model does."""

import numpy as np
import pandas as pd

import dtviz

TEXT, NUMBERS = ["colour", "size"], ["weight", "count", "change"]
COLOURS = ("red", "green", "blue", "grey", "pink")


def sample(seed=0, missing=0.1, colours=COLOURS, rows=300):
    """Features with categories and missing values, and a number that depends on all of them."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "weight": random.normal(100, 20, rows).round(1),
            "colour": random.choice(colours, rows),
            "count": random.integers(9, size=rows),
            "size": random.choice(["small", "large", "huge"], rows, p=[0.5, 0.35, 0.15]),
            "change": random.integers(-3, 4, size=rows) / 10,
        }
    )
    frame = frame.mask(random.random(frame.shape) < missing)
    signal = (
        (frame["weight"].fillna(150) - 100) / 20
        + 2 * frame["colour"].isin(colours[1:3])
        - 2 * (frame["size"] == "large")
        + frame["count"].fillna(0) / 4
        + np.sign(frame["change"].fillna(0.2))
    )
    return frame, (signal + random.normal(0, 0.5, rows) + 10).rename("y")


def classes(numbers, count=2):
    return pd.qcut(numbers, count, labels=False)


def as_categories(frame):
    return frame.astype(dict.fromkeys(TEXT, "category"))


def with_probes(frame, tree):
    """The rows, and for each threshold copies of a row that reaches it, with numbers on it and just beside it."""
    ends = dtviz.predict(tree, frame).leaves
    row_at = {}
    for row, node in enumerate(ends):
        while node is not None and node not in row_at:
            row_at[node], node = row, next(tree.predecessors(node), None)
    rows, changes = list(range(len(frame))), []
    for node, row in row_at.items():
        for edge in tree[node].values():
            if edge["op"] == "<=" and np.isfinite(boundary := edge["value"]):
                below = np.float32(boundary)
                near = [boundary, *np.nextafter(boundary, [-np.inf, np.inf]), round(boundary, 5), below]
                for number in (*near, *np.nextafter(below, np.float32([-np.inf, np.inf])), np.nan):
                    changes.append((len(rows), tree.nodes[node]["feature"], float(number)))
                    rows.append(row)
    probes = frame.iloc[rows].reset_index(drop=True)
    for feature in {feature for _, feature, _ in changes}:
        numbers = probes[feature].to_numpy(float, copy=True)
        for row, changed, number in changes:
            if changed == feature:
                numbers[row] = number
        probes[feature] = numbers
    return probes


def assert_same_leaves(tree, rows, theirs):
    """The two number their leaves differently, so each of ours must pair with exactly one of theirs."""
    ours, theirs = dtviz.predict(tree, rows).leaves, np.asarray(theirs).tolist()
    assert None not in ours
    assert 1 < len(set(ours)) == len(set(theirs)) == len(set(zip(ours, theirs, strict=True)))


def summed_scores(trees, rows):
    """The raw score of a booster for each row, rebuilt from its imported trees and what they say of the model."""
    totals = {}
    for tree in trees:
        model = tree.graph["model"]
        total = totals.get(model.get("output"), model.get("base_score", 0))
        totals[model.get("output")] = total + dtviz.predict(tree, rows).values
    return np.column_stack(list(totals.values())).squeeze()

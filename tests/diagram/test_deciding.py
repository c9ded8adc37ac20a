"""A reader who has only the picture reaches the leaf that `predict` does."""

import operator
import random
import re

import pytest
from pictures import groups_of, lines_of, words_of

import dtviz
from dtviz.graphics.scene import bounds
from dtviz.tree.predict import read_for
from dtviz.tree.route import route
from dtviz.tree.splits import feature_of
from dtviz.tree.walk import is_leaf

SIGNS = {"≤": operator.le, "<": operator.lt, ">": operator.gt, "≥": operator.ge}
NOTE = "follows the branch with more rows, unless a branch names it"


def random_row(dice, missing, kinds):
    row = {
        "whole": dice.randrange(20),
        "real": dice.randrange(100) / 8,
        "kind": dice.choice(kinds),
        "pair": dice.choice(kinds[-2:]),
    }
    return {name: None if dice.random() < missing else value for name, value in row.items()}


def names(label, value):
    """Whether a branch's label takes the value in so many words."""
    if label.endswith("†"):
        return value is None or names(label[:-1], value)
    parts = re.split(", | or ", label)
    if value is None or "known" in parts:
        return ("missing" if value is None else "known") in parts
    if parts[0][0] in SIGNS:
        return SIGNS[parts[0][0]](value, float(parts[0][1:]))
    if ruled_out := re.fullmatch("(?:missing or )?(?:not|none of) (.*)", label):
        return value not in ruled_out[1].split(", ")
    return value in parts


def takes_new(label):
    return "any other" in label or label.endswith("†")


def follow(tree, labels, cards, heights, row):
    node = 0
    while not is_leaf(tree, node):
        upper, lower = sorted(tree.successors(node), key=heights.get)
        value, card = row[feature_of(tree, node)], " ".join(cards[node])
        if card.endswith("?") and not card.endswith(f"{feature_of(tree, node)}?"):
            question = card.removeprefix(feature_of(tree, node)).strip(": ?")
            is_covered = value is not None and (not isinstance(value, str) or value != "new")
            named = [upper] if names(question, value) else [lower] if is_covered else []
            named = named or [upper] * (value is not None and takes_new(question))
        else:
            texts = {child: " ".join(labels[child]) for child in (upper, lower)}
            named = [child for child in texts if names(texts[child], value)]
            named = named or [child for child in texts if value is not None and takes_new(texts[child])]
        rows = {child: tree.nodes[child]["samples"] for child in (upper, lower)}
        assert len(named) == 1 or (not named and rows[upper] != rows[lower])
        node = named[0] if named else max(rows, key=rows.get)
    return node


@pytest.mark.parametrize("seed", range(8))
def test_the_picture_alone_decides(seed):
    dice = random.Random(seed)
    kinds = [f"k{n}" for n in range(dice.choice([3, 9]))]
    rows = [
        random_row(dice, dice.choice([0, 0.15]) * (seed % 3 > 0), kinds) | {"y": dice.choice("ab")} for _ in range(80)
    ]
    tree = dtviz.cart(rows, prune=False, max_depth=4, min_leaf=2, categorical=["kind", "pair"])
    figure = dtviz.draw(tree, layout="table", width="75mm" if seed % 2 else "400mm")
    assert NOTE in words_of(figure)
    scene = figure.drawing.scene
    heights = {node: bounds(group.items).y for node, group in groups_of(scene, "node").items()}
    picture = lines_of(scene, "label"), lines_of(scene, "node"), heights
    for row in (random_row(dice, 0.25, ["new", *kinds] if n % 2 else [*kinds, "new"]) for n in range(25)):
        *_, (leaf, _, _) = route(tree, read_for(tree, [row]).features, 1)
        assert follow(tree, *picture, row) == leaf, row

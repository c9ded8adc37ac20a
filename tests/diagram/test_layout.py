from itertools import combinations

import pytest

import dtviz
from dtviz.graphics.scene import Group, Rect, Text, bounds, flatten
from samples import random_tree
from support import overlap

LOOKS = [
    {},
    {"direction": "right"},
    {"theme": "textbook"},
    {"theme": "print", "show": "+ids,ties,percent"},
    {"levels": 2},
]


def boxes_of(scene):
    return [item for item in flatten(scene.items) if isinstance(item, Group) and item.role in ("node", "label")]


@pytest.mark.parametrize("seed", range(40))
def test_nothing_overlaps_and_text_fits_its_box(seed):
    scene = dtviz.draw(random_tree(seed), **LOOKS[seed % len(LOOKS)]).drawing.scene
    groups = boxes_of(scene)
    frames = [bounds([item for item in group.items if isinstance(item, Rect)]) for group in groups]
    assert not [pair for pair in combinations(frames, 2) if overlap(*pair)]
    for group, frame in zip(groups, frames, strict=True):
        assert 0 <= frame.x <= scene.width - frame.width and 0 <= frame.y <= scene.height - frame.height
        lines = [bounds([item]) for item in group.items if isinstance(item, Text)]
        assert not [pair for pair in combinations(lines, 2) if overlap(*pair)]
        assert bounds([frame, *lines])[:4] == pytest.approx(frame[:4])


def test_branches_keep_their_order_and_a_parent_stands_over_its_children():
    tree = dtviz.id3("watermelon")
    nodes = {each.key: bounds(each.items) for each in boxes_of(dtviz.draw(tree).drawing.scene) if each.role == "node"}
    for parent in tree:
        if centres := [nodes[child].x + nodes[child].width / 2 for child in tree.successors(parent)]:
            assert centres == sorted(centres)
            assert nodes[parent].x + nodes[parent].width / 2 == pytest.approx((centres[0] + centres[-1]) / 2, abs=0.1)


def test_nodes_that_differ_only_in_a_name_or_an_own_attribute_keep_their_own_cards():
    tree = dtviz.from_dict({"x": {"a": "yes", "b": "yes", "c": "yes", "d": "yes"}})
    tree.nodes[2]["name"], tree.nodes[3]["mine"] = "Named", object()
    first, named, third, last = (box.content for box in dtviz.draw(tree).drawing.diagram.boxes[1:])
    assert first is last and first == third
    assert (first.name, named.name) == ("", "Named")


def test_width_fits_a_column():
    assert dtviz.draw(dtviz.id3("watermelon"), width="85mm").drawing.scene.width == pytest.approx(85 / 25.4 * 72)

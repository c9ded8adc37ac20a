from io import BytesIO

import pdfplumber
import pytest

import dtviz
from dtviz.graphics.scene import Group, flatten
from support import reference


@pytest.mark.parametrize(
    ("name", "learn", "nodes"), [("car", dtviz.id3, 408), ("credit-g", dtviz.c45, 135), ("soybean", dtviz.c45, None)]
)
def test_a_large_tree_prints_on_a4(name, learn, nodes):
    tree = learn(reference(f"data/{name}.csv"))
    assert nodes in (len(tree), None)
    figure = dtviz.draw(tree, page="a4", merge=False)
    with pdfplumber.open(BytesIO(figure.render("pdf"))) as document:
        assert len(document.pages) <= 15
        for page in document.pages:
            assert sorted(map(round, (page.width, page.height))) == [595, 842]
            assert min(each["size"] for each in page.chars) >= 8
            assert all(each["x0"] >= 35 and each["x1"] <= page.width - 35 for each in page.chars)
            assert all(each["top"] >= 33 and each["bottom"] <= page.height - 33 for each in page.chars)
        link_count = sum(len(page.annots) for page in document.pages)

    pages = [[item for item in flatten(scene.items) if isinstance(item, Group)] for scene in figure.drawing.pages(0)]
    assert {group.key for page in pages for group in page if group.role == "node"} == set(tree)
    tops = {}
    for page in pages:
        for index, group in enumerate(page):
            if group.anchor:
                tops[group.anchor] = next(each.key for each in page[index:] if each.role == "node")
    folded = [group for page in pages for group in page if group.link]
    assert folded and all(tops[group.link] == group.key for group in folded)
    assert link_count >= len(folded) + len(tops) - 1  # each part links back too

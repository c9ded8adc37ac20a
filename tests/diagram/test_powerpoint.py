from io import BytesIO

from pptx import Presentation

import dtviz
from samples import chain


def slide_of(tree, **options):
    return Presentation(BytesIO(dtviz.draw(tree, **options).render("pptx"))).slides[0].element


def test_no_font_is_smaller_than_the_schema_allows():
    wide = dtviz.from_dict({"x": {f"value {n}": f"class {n}" for n in range(40)}})
    sizes = slide_of(wide, width="30mm", direction="down").xpath("//a:rPr/@sz")
    assert min(map(int, sizes)) == 100


def test_the_tree_has_alternative_text(bank):
    first, *_ = slide_of(bank).xpath("//p:cNvPr/@descr")
    assert first.startswith("Decision tree for subscribed") and "subscribed = yes is highest, at" in first
    assert "It first asks about q0." in slide_of(chain(2)).xpath("//p:cNvPr/@descr")[0]

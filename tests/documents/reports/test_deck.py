"""The deck of findings."""

from io import BytesIO

import pytest
from pptx import Presentation
from pptx.util import Inches

import dtviz
from dtviz.documents.reports.charts import GroupBar, area_block
from dtviz.graphics.fonts import Fonts
from dtviz.graphics.scene import Rect, Text, shapes
from samples import awkward_rows
from support import office_to_pdf, pdf_text, reference, squeezed


def slides_of(report):
    return list(Presentation(BytesIO(report.render("pptx"))).slides)


def smallest_text(slides):
    return min(int(size) for slide in slides for size in slide.element.xpath("//a:rPr/@sz")) / 100


def table_on(slide):
    table = next(shape.table for shape in slide.shapes if shape.has_table)
    return [[" ".join(cell.text.split()) for cell in row.cells] for row in table.rows]


@pytest.fixture(scope="module")
def churn():
    outline = reference("../cases/outlines/churn.tree")
    return dtviz.report(outline, data=reference("data/telco.csv"), noun="customers", outcome="left")


def test_titles_state_the_findings_in_the_readers_words(churn):
    slides = slides_of(churn)
    titles = [slide.shapes.title.text for slide in slides]
    assert 6 <= len(slides) <= 10 and smallest_text(slides) >= 12
    assert titles[:3] == [
        "Which customers left?",
        "70% of the customers in group A (New on fibre) left, against 27% overall",
        "Groups A, B and C hold 41% of the customers, but 79% of those that left",
    ]
    assert titles[-1] == "These rows are no fair test"
    assert not any(slide.element.xpath("//p:pic") for slide in slides), "every picture is made of shapes"


def test_a_group_is_reached_one_condition_at_a_time(churn):
    slide = next(each for each in slides_of(churn) if each.shapes.title.text.endswith("(New on fibre) left"))
    assert [(rows, rate) for _, rows, _, rate in table_on(slide)[1:]] == [
        ("7,043", "27%"), ("3,875", "43%"), ("2,128", "55%"), ("916", "70%"),
    ]  # fmt: skip


def test_narrow_groups_share_a_bar_and_the_first_title_says_who():
    counts = {"a": (40, 10), "b": (30, 20), "c": (20, 30), "d": (15, 35), "e": (50, 950), "f": (20, 1980)}
    rows = [{"x": x, "y": y} for x, (yes, no) in counts.items() for y in ["yes"] * yes + ["no"] * no]
    answer, areas, *_ = dtviz.report(rows, algorithm="id3", noun="loans", outcome="failed").slides().slides
    assert answer.title == "80% of loans failed where x is a"
    assert areas.title == "Groups A to D hold 6% of the loans, but 60% of those that failed"
    assert areas.left[0].description == "A–B: 70%, C: 40%, D: 30%, E: 5.0%, F: 1.0%"


def test_the_deck_says_which_questions_were_the_users(churn):
    assert "set by hand" in churn.slides().slides[-1].below[0].text


@pytest.mark.parametrize("inches", [(10, 7.5), (10, 5.625)])
def test_in_a_template_nothing_is_smaller_than_12_points(inches, bank, tmp_path):
    own = Presentation()
    for page in (own.slide_master, *own.slide_layouts):
        for shape in (each for each in page.shapes if each.element.xpath("p:spPr/a:xfrm")):
            shape.top, shape.height = (round(each * inches[1] / 7.5) for each in (shape.top, shape.height))
    own.slide_width, own.slide_height = map(Inches, inches)
    own.save(tmp_path / "own.pptx")
    slides = slides_of(dtviz.report(bank[::2], test=bank[1::2], max_leaves=12, template=tmp_path / "own.pptx"))
    assert 6 <= len(slides) <= 10 and smallest_text(slides) >= 12
    assert slides[0].slide_layout.name == "Title Slide" and all(slide.shapes.title.text for slide in slides)


@pytest.mark.parametrize(
    ("table", "options"),
    [("watermelon", {}), ("iris", {}), ("penguins", {"target": "body_mass_g"}), ("weather", {"max_depth": 0})],
)
def test_any_kind_of_tree_makes_a_deck(table, options):
    report = dtviz.report(table, **options)
    slides = slides_of(report)
    assert len(slides) == len(report.slides().slides) + 1 <= 10, "no slide runs on to another"
    assert smallest_text(slides) >= 12


def test_awkward_labels_stay_text(tmp_path):
    rows, labels = awkward_rows()
    dtviz.report(rows, noun="<b>&", outcome="{x}").save(tmp_path / "d.pptx")
    text = squeezed(pdf_text(office_to_pdf(tmp_path / "d.pptx")))
    assert "Which<b>&{x}?" in text and any(squeezed(label) in text for label in labels)


@pytest.mark.parametrize("shares", [[916, 1212, 794, 953, 3168], [5, 6, 7, 8, 9, 4000, 5, 5]])
def test_a_bars_area_is_its_cases_and_no_two_labels_meet(shares, bundled):
    levels = [0.8 - 0.09 * place for place in range(len(shares))]
    bars = [
        GroupBar(letter, "A group's name", share, level, f"{level:.0%}", f"{share:,}", f"{share:,} rows", "#000000")
        for letter, share, level in zip("ABCDEFGH", shares, levels, strict=False)
    ]
    theme = bundled("bank").report.slides().theme
    drawn = list(shapes(area_block(bars, (0.4, "All rows: 40%"), Fonts(None), theme, 872, 400).items))
    boxes = [each for each in drawn if isinstance(each, Rect) and not each.radius]
    per_case = [(box.width + 2) * box.height / (bar.share * bar.level) for box, bar in zip(boxes, bars, strict=True)]
    wide = [each for each, share in zip(per_case, shares, strict=True) if share > 100]
    assert wide == pytest.approx([wide[0]] * len(wide))
    texts = [each for each in drawn if isinstance(each, Text)]
    assert sum(each.text.endswith(" rows") for each in texts) == len(bars)
    assert all(each.x >= 0 and each.x + each.width <= 872.01 for each in texts)
    for place, one in enumerate(texts):
        for other in texts[:place]:
            assert abs(one.y - other.y) >= 16 or one.x + one.width <= other.x or other.x + other.width <= one.x

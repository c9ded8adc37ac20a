import re
from io import BytesIO
from itertools import combinations

import pdfplumber
import pytest
from pptx import Presentation
from pptx.util import Pt

import dtviz
from dtviz.documents.math.terms import as_text
from dtviz.documents.slides.content.model import Finished, Formula, Grid, Growth, Heaps, Prose
from dtviz.documents.slides.layout.elements import Equation, Paragraph, Sheet, items_of
from dtviz.graphics.scene import Group, Text, bounds, flatten, shapes
from samples import awkward_rows
from support import compile_tex, office_to_pdf, overlap, pdf_text, reference, squeezed

PRUNED = {"validation": "watermelon-validation", "prefer": "脐部"}


def deck_of(name, **options):
    bundled = name in ("watermelon", "weather", "weather-numeric", "watermelon-train")
    return dtviz.slides(name if bundled else reference(f"data/{name}.csv"), **options)


def lines_of(part):
    match part:
        case Prose():
            return [part.text]
        case Formula():
            return [as_text(sum(part.pieces, ()))]
        case Grid():
            return [" | ".join(cells) for cells in (part.header, *(row.cells for row in part.rows))]
        case Heaps():
            rows = [" ".join(each.text for each in heap.chips or heap.bar) for heap in part.heaps]
            return [
                f"{heap.label} [{row}] {as_text(heap.maths)} {heap.remark}".strip()
                for heap, row in zip(part.heaps, rows, strict=True)
            ]
        case Growth() | Finished():
            shown = {name: sorted(each) if isinstance(each, frozenset) else each for name, each in vars(part).items()}
            return [f"tree: {shown}"]
    return [f"plot: {part.y_title} by {part.x_title}"] if part else []


def script(deck):
    slides = [
        [
            f"# {slide.title}",
            slide.kicker,
            *(line for part in (*slide.parts, slide.picture) for line in lines_of(part)),
            f"notes: {slide.notes}",
        ]
        for slide in deck.lesson.slides
    ]
    return "\n\n".join(map("\n".join, slides)) + "\n"


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("watermelon", {}),
        ("weather", {}),
        ("weather-numeric", {"algorithm": "c45"}),
        ("weather", {"criterion": "gini", "detail": "brief"}),
        ("watermelon-train", {"prune": "post", **PRUNED}),
    ],
    ids=["watermelon", "weather", "c45", "gini", "post-pruning"],
)
def test_lesson(name, options, text_snapshot):
    assert script(deck_of(name, **options)) == text_snapshot


def test_beamer_source(text_snapshot):
    assert dtviz.slides("people", detail="brief").render("beamer").decode() == text_snapshot


TEXTBOOK = [
    (
        "watermelon",
        {},
        "0.997503 0.108125 0.142675 0.140781 0.380592 0.289159 0.006046 "
        "0.764205 0.043068 0.458106 0.330856 0.251629 0.721928",
    ),
    ("watermelon", {"criterion": "gain-ratio"}, "1.579863 0.068440 0.263085 0.498865"),
    ("watermelon", {"criterion": "gini"}, "0.427451 0.277124 0.494118 0.148148"),
    ("weather", {}, "0.940286 0.246750 0.029223 0.151836 0.048127 0.570951 0.970951 0.019973"),
    ("restaurant", {}, "1.000000 0.540852 0.207519 0.195710 0.020721 0.251629 0.500000"),
    ("loan", {}, "0.970951 0.083007 0.323650 0.419973 0.362990 0.251629 0.918296 0.473851"),
    ("watermelon3", {}, "0.3815 0.262439 0.126 0.349294 0.764205 最优划分点"),
    ("watermelon2-alpha", {}, "14/17 0.985228 0.251966 0.171178 0.144803 0.423560 0.288825 0.005713 7/15 5/15 3/15"),
    (
        "watermelon-train",
        {"prune": "pre", **PRUNED},
        "0.275489 优先选脐部 按脐部划分：验证集精度从42.9%升到71.4% 不按色泽划分 57.1% 不按根蒂划分",
    ),
    (
        "watermelon-train",
        {"prune": "post", **PRUNED},
        "剪去纹理：验证集精度从42.9%升到57.1% 剪去色泽：验证集精度从57.1%升到71.4% 保留根蒂 保留脐部",
    ),
]


@pytest.mark.parametrize(("name", "options", "values"), TEXTBOOK)
def test_the_textbooks_values(name, options, values):
    text = squeezed(script(deck_of(name, digits=6, **options)))
    assert [value for value in values.split() if value not in text] == []


def assert_legible(deck):
    teacher = deck._teacher
    for number, page in enumerate(deck.pages, 1):
        boxes = [each[:4] for each in page.elements if isinstance(each, Equation)]
        for element in (page.title, *page.elements):
            assert not isinstance(element, Paragraph | Sheet | Equation) or element.size >= 16
            if not isinstance(element, Equation):
                drawn = shapes(list(items_of(element, teacher.fonts, teacher.theme)))
                boxes += [bounds([each])[:4] for each in drawn if isinstance(each, Text) and each.text]
        assert not [pair for pair in combinations(boxes, 2) if overlap(*pair)], number
        assert all(x >= 0 and y >= 0 and x + width <= 960 and y + height <= 540 for x, y, width, height in boxes), (
            number
        )


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("titanic", {"target": "Survived"}), ("mushroom", {}), ("soybean", {}), ("credit-g", {"algorithm": "c45"}),
        ("watermelon2-alpha", {}), ("restaurant", {"theme": "dark"}), ("penguins", {"prune": "pre", "holdout": 0.3}),
    ],
)  # fmt: skip
def test_any_table_fits(name, options):
    deck = deck_of(name, **options)
    assert len(deck.pages) <= 40
    assert_legible(deck)
    # The PDF itself, since only typst knows the true size of a formula.
    with pdfplumber.open(BytesIO(deck.render("pdf"))) as document:
        for page, printed in zip(deck.pages, document.pages, strict=True):
            assert (printed.width, printed.height) == (960, 540)
            assert min(each["size"] for each in printed.chars) >= 12
            assert all(each["x0"] >= 0 and each["x1"] <= 930 for each in printed.chars)
            boxes = [each for each in page.elements if isinstance(each, Equation)]
            for char in (each for each in printed.chars if "NewCM" in each["fontname"]):
                y = 540 - char["matrix"][5]
                assert any(
                    box.x - 1 <= char["x0"] and char["x1"] <= box.x + box.width + 1 and box.y <= y <= box.y + box.height
                    for box in boxes
                ), (printed.page_number, char["text"])


def test_nodes_stay_in_place_as_the_tree_grows():
    deck, places = deck_of("watermelon"), {}
    for slide, page in zip(deck.lesson.slides, deck.pages, strict=True):
        if isinstance(slide.picture, Growth):
            for group in flatten([each for each in page.elements if isinstance(each, Group)]):
                if isinstance(group, Group) and group.role == "node":
                    box = bounds(group.items)
                    places.setdefault(group.key, set()).add((round(box.x + box.width / 2, 1), round(box.y, 1)))
    assert len(places) == 14 and all(len(each) == 1 for each in places.values())


def test_pace():
    brief, usual, full = (len(deck_of("watermelon", detail=detail).pages) for detail in ("brief", None, "full"))
    assert brief < usual < full
    assert len(deck_of("watermelon", steps=2).lesson.frames) == 3


def test_powerpoint_says_what_the_pdf_says(tmp_path):
    deck = deck_of("watermelon")
    deck.save(tmp_path / "d.pptx")
    opened = [squeezed(page) for page in pdf_text(office_to_pdf(tmp_path / "d.pptx")).split("\f")[:-1]]
    for page, slide, shown in zip(deck.pages, Presentation(tmp_path / "d.pptx").slides, opened, strict=True):
        assert slide.shapes.title.text == page.title.text
        assert slide.notes_slide.notes_text_frame.text == page.notes != ""
        assert sum(shape.has_table for shape in slide.shapes) == sum(isinstance(each, Sheet) for each in page.elements)
        equations = [as_text(each.maths) for each in page.elements if isinstance(each, Equation)]
        assert slide.element.xpath("//p:pic//@descr") == equations
        assert len(slide.element.xpath("//*[local-name()='oMath']")) == len(equations)
        drawn = [
            item
            for each in page.elements
            if not isinstance(each, Equation)
            for item in items_of(each, deck._teacher.fonts, deck._teacher.theme)
        ]
        assert [
            each.text for each in shapes(drawn) if isinstance(each, Text) and squeezed(each.text)[:6] not in shown
        ] == []


def test_the_lecturers_own_master(tmp_path):
    own = Presentation()
    own.slide_master.shapes[0].name = "my title"
    own.slides.add_slide(own.slide_layouts[0]).shapes.title.text = "last year's secret"
    own.save(tmp_path / "own.pptx")
    made = Presentation(BytesIO(deck_of("weather", template=tmp_path / "own.pptx").render("pptx")))
    assert made.slide_master.shapes[0].name == "my title" and made.slide_width == Pt(720)
    assert not any(b"secret" in part.blob for part in made.part.package.iter_parts())
    assert all(shape.left + shape.width <= made.slide_width for slide in made.slides for shape in slide.shapes)


@pytest.mark.parametrize("name", ["watermelon", "weather-numeric"])
def test_beamer_compiles(name, tmp_path):
    deck = deck_of(name, detail="brief")
    deck.save(tmp_path / "d.tex")
    printed = pdf_text(compile_tex(tmp_path / "d.tex")).split("\f")[:-1]
    for page, text in zip(deck.pages[1:], printed[1:], strict=True):
        assert squeezed(page.title.text)[:8] in squeezed(text)


def test_awkward_labels_stay_text(tmp_path):
    rows, labels = awkward_rows()
    dtviz.slides(rows, detail="brief").save(tmp_path / "d.tex", tmp_path / "typst.pdf", tmp_path / "d.pptx")
    for path in (compile_tex(tmp_path / "d.tex"), tmp_path / "typst.pdf", office_to_pdf(tmp_path / "d.pptx")):
        assert [label for label in labels if squeezed(label) not in squeezed(pdf_text(path))] == []


def test_frames_have_one_size(tmp_path):
    deck_of("weather").save(tmp_path / "f.png", tmp_path / "f.svg")
    assert sorted(path.name for path in tmp_path.glob("*.svg")) == [f"f-0{n}.svg" for n in range(1, 6)]
    assert len({path.read_bytes()[16:24] for path in tmp_path.glob("*.png")}) == 1
    assert [(tmp_path / f"f-0{n}.svg").read_text("utf-8").count(">?<") for n in range(1, 6)] == [1, 2, 1, 0, 0]


def test_a_long_name_leaves_room_for_its_value():
    rows = [{"How satisfied are you with the customer service overall?": each, "y": each} for each in ("much", "not")]
    rules = dtviz.slides(rows).lesson.slides[-2].parts[0].rows
    assert [row.cells[0].split()[-1] for row in rules] == ["much", "not"]


def test_the_last_frame_is_the_whole_tree(tmp_path):
    deck_of("watermelon").save(tmp_path / "f.svg")
    *_, marked, last = (re.findall(r">([^<>]+)</text>", path.read_text("utf-8")) for path in sorted(tmp_path.iterdir()))
    assert last == marked and len(last) == 14 + 13


def test_renaming_a_value_leaves_the_row_numbers():
    rows = [{"x": "ab"[n % 2], "y": str(n % 2)} for n in range(4)]
    table = dtviz.slides(rows, rename={"1": "yes"}).lesson.slides[1].parts[0]
    assert [row.cells for row in table.rows[:2]] == [("1", "a", "0"), ("2", "b", "yes")]


def test_a_wrong_prediction_is_wrong_even_if_the_names_clip_alike():
    rows = [{"x": "same", "y": f"a class whose name is much too long, number {n}"} for n in (1, 2, 2)]
    assert "but the table says" in dtviz.slides(rows).lesson.slides[-1].parts[-1].text

import re
from io import BytesIO
from itertools import pairwise
from xml.etree import ElementTree

import pdfplumber
import pytest
from decks import deck_of
from pptx import Presentation
from pptx.util import Pt

import dtviz
from dtviz.documents.math import as_text
from dtviz.documents.slides.layout.elements import Equation, PlacedTable, TextBox, items_of
from dtviz.graphics.scene import Text, shapes
from samples import awkward_rows
from support import compile_tex, office_to_pdf, pdf_text, squeezed

COVER = {"author": "Dr Li", "course": "Machine Learning 101"}


def test_powerpoint_says_what_the_pdf_says(tmp_path):
    deck = deck_of("watermelon", sections="data,growing", detail="brief", steps=1)
    deck.save(tmp_path / "d.pptx")
    opened = [squeezed(page) for page in pdf_text(office_to_pdf(tmp_path / "d.pptx")).split("\f")[:-1]]
    for page, slide, shown in zip(deck.laid_out.pages, Presentation(tmp_path / "d.pptx").slides, opened, strict=True):
        assert slide.shapes.title.text == page.title.text
        assert slide.notes_slide.notes_text_frame.text == page.notes != ""
        tables = [each for each in page.elements if isinstance(each, PlacedTable)]
        assert sum(shape.has_table for shape in slide.shapes) == len(tables)
        equations = [as_text(each.maths) for each in page.elements if isinstance(each, Equation)]
        assert slide.element.xpath("//p:pic//@descr") == equations
        assert len(slide.element.xpath("//*[local-name()='oMath']")) == len(equations)
        plain = [each for each in page.elements if not isinstance(each, Equation | TextBox)]
        drawn = shapes([item for each in plain for item in items_of(each, deck.laid_out.look)])
        texts = [each.text for each in (*drawn, *page.elements) if isinstance(each, Text | TextBox)]
        assert [text for text in texts if squeezed(text)[:6] not in shown] == []


def test_the_lecturers_own_master(tmp_path):
    own = Presentation()
    own.slide_master.shapes[0].name = "my title"
    own.slides.add_slide(own.slide_layouts[0]).shapes.title.text = "last year's secret"
    own.save(tmp_path / "own.pptx")
    deck = dtviz.slides("weather", template=tmp_path / "own.pptx", detail="brief", steps=1, **COVER)
    made = Presentation(BytesIO(deck.render("pptx")))
    assert made.slide_master.shapes[0].name == "my title" and made.slide_width == Pt(720)
    assert not any(b"secret" in part.blob for part in made.part.package.iter_parts())
    cover, *slides = made.slides
    assert cover.slide_layout.name == "Title Slide" and all(each in cover.shapes[1].text for each in COVER.values())
    body, slack = made.slide_layouts[1].placeholders[1], Pt(2)
    for slide in slides:
        assert set(slide.element.xpath("//a:latin/@typeface")) <= {"+mn-lt", "Cambria Math"}
        for shape in (each for each in slide.shapes if not each.is_placeholder):
            assert body.left - slack <= shape.left <= body.left + body.width - shape.width + slack
            assert body.top - slack <= shape.top <= body.top + body.height - shape.height + slack


def test_beamer_source(text_snapshot):
    assert deck_of("people", sections="algorithm,measures", detail="brief").render("beamer").decode() == text_snapshot


@pytest.mark.parametrize(("name", "section"), [("watermelon2-alpha", "measures"), ("weather-numeric", "growing")])
def test_beamer_frames_stay_inside_a_theme(name, section, tmp_path):
    deck, path = deck_of(name, sections=section, detail="brief", steps=1, **COVER), tmp_path / "d.tex"
    source = deck.render("beamer").decode()
    path.write_text(source.replace("% Any theme can go here, such as ", ""), "utf-8")
    with pdfplumber.open(compile_tex(path)) as document:
        cover, *printed = (squeezed(page.extract_text()) for page in document.pages)
    assert all(squeezed(each) in cover for each in COVER.values())
    for page, text in zip(deck.laid_out.pages[1:], printed, strict=True):
        assert squeezed(page.title.text)[:8] in text
    log = path.with_suffix(".log").read_text("utf-8", "replace")
    assert "beamerthemeMadrid" in log and "Overfull \\vbox" not in log


def test_awkward_labels_stay_text(tmp_path):
    rows, labels = awkward_rows()
    dtviz.slides(rows, sections="data,growing", detail="brief", steps=1).save(
        *(tmp_path / each for each in ("d.tex", "t.pdf", "d.pptx"))
    )
    for path in (compile_tex(tmp_path / "d.tex"), tmp_path / "t.pdf", office_to_pdf(tmp_path / "d.pptx")):
        text = squeezed(pdf_text(path))
        assert [label for label in labels if squeezed(label) not in text] == []


def test_a_notebook_gets_every_slide_with_its_title_as_alternative_text():
    deck = deck_of("weather", sections="intro")
    titles = re.findall(
        r'<img src="data:image/png;base64,iVBOR[^"]+" alt="([^"]+)"', deck._repr_mimebundle_()["text/html"]
    )
    assert [each.split(" — ")[0] for each in titles] == [page.title.text for page in deck.laid_out.pages]


def test_frames_have_one_size(tmp_path):
    deck_of("weather").save(tmp_path / "f.png", tmp_path / "f.svg")
    assert sorted(path.name for path in tmp_path.glob("*.svg")) == [f"f-0{n}.svg" for n in range(1, 6)]
    assert len({path.read_bytes()[16:24] for path in tmp_path.glob("*.png")}) == 1
    assert [(tmp_path / f"f-0{n}.svg").read_text("utf-8").count(">?<") for n in range(1, 6)] == [1, 2, 1, 0, 0]


def test_in_the_frames_nodes_stay_in_place_until_the_tree_is_whole(tmp_path):
    deck_of("watermelon").save(tmp_path / "f.svg")

    def texts(element, place=()):
        place = (*place, element.get("transform"))
        own = {(element.text, place)} if element.tag.endswith("text") and element.text != "?" else set()
        return own.union(*(texts(child, place) for child in element))

    frames = [texts(ElementTree.parse(path).getroot()) for path in sorted(tmp_path.iterdir())]
    named = [{each for each in frame if "样本" not in each[0]} for frame in frames]
    assert all(earlier <= later for earlier, later in pairwise(named))
    assert named[-1] == named[-2] and len(named[-1]) == 14 + 13

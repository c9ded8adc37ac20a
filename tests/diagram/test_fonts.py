from io import BytesIO
from pathlib import Path

import matplotlib
import pdfplumber
import pytest

import dtviz
from dtviz.graphics.backends.typst import typeset
from dtviz.graphics.fonts import BUNDLED, MATHS, Fonts
from dtviz.graphics.text import TerminalRuler, wrap
from support import unavailable


def test_a_character_with_no_font_is_named():
    with pytest.raises(dtviz.FontError, match=r"U\+10FFFD.*with font"):
        dtviz.draw(dtviz.from_dict({"a": {"\U0010fffd": "b"}})).render("pdf")


@pytest.mark.parametrize("bold", [False, True])
def test_typst_finds_the_glyphs_that_were_measured(bold):
    """It once drew boxes for glyphs numbered 32,768 and up, such as the full-width marks."""
    text, fonts = "：；？（）纹龟한힣ひ≤≠→łğ₂", Fonts()
    fonts.width(text, 10, bold)
    assert tuple(fonts.families) == BUNDLED
    source = "#let data = json(bytes(sys.inputs.data))\n#text(font: data.fonts, weight: data.weight, data.text)"
    pdf = typeset(source, {"text": text, "weight": 700 if bold else 400}, fonts)[0]
    with pdfplumber.open(BytesIO(pdf)) as document:
        assert "".join(each["text"] for each in document.chars) == text
        assert all("Noto" in each["fontname"] for each in document.chars)


def test_digits_are_equally_wide_in_the_bundled_fonts():
    """Measuring relies on it."""
    for face in (family.face(bold) for family in BUNDLED for bold in (False, True)):
        assert len({face.ems(f"≤ {digit}.{digit}%, T{digit}") for digit in "0123456789"}) == 1


def test_font_goes_first_by_file_or_by_name():
    serif = Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSerif.ttf")
    figure = dtviz.draw(dtviz.id3("watermelon"), font=serif)
    with pdfplumber.open(BytesIO(figure.render("pdf"))) as document:
        fonts = {each["text"]: each["fontname"] for each in document.chars}
    assert "DejaVuSerif" in fonts["n"] and "NotoSansCJK" in fonts["纹"]
    assert "'DejaVu Serif'" in figure.render("svg").decode()
    assert Fonts("noto sans math").families[0] == MATHS


def test_a_font_that_is_not_one_is_refused(tmp_path):
    (path := tmp_path / "empty.ttf").write_text("no font")
    with pytest.raises(dtviz.FontError, match="not a font file"):
        dtviz.draw(dtviz.id3("weather"), font=path)
    with pytest.raises(dtviz.FontError, match="installed font"):
        dtviz.draw(dtviz.id3("weather"), font="No Such Family")


def test_a_right_to_left_name_does_not_reorder_its_sentence(page):
    tree = dtviz.from_dict({"עיר": {"חיפה": "כן", "עכו": "לא"}})
    try:
        page.set_content(dtviz.draw(tree, highlight={"עיר": "חיפה"}, layout="outline").render("svg").decode())
    except dtviz.FontError:
        unavailable("no Hebrew font is installed")
    feature, value = page.evaluate(
        """() => {
            const line = [...document.querySelectorAll("text")].find(each => /עיר.*חיפה/.test(each.textContent));
            return ["עיר", "חיפה"].map(word => line.getExtentOfChar(line.textContent.indexOf(word)).x);
        }"""
    )
    assert feature < value


def test_a_number_stays_on_the_line_of_its_chinese_unit():
    assert wrap("房价高于285万的房子", 12, TerminalRuler(), 1) == ["房价高于", "285万的房子"]

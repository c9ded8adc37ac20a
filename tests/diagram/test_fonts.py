from io import BytesIO

import pdfplumber
import pytest

import dtviz
from dtviz.graphics.backends.typst import typeset
from dtviz.graphics.fonts import BUNDLED, Fonts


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

"""Markers in Word and PowerPoint files that other programs made."""

import re
from pathlib import Path
from zipfile import ZipFile

import docx
import pptx
import pytest
from docx.shared import Pt
from PIL import Image
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls

from support import module, office_to_pdf, pdf_text, run, squeezed

REPORT = """# Review

Kept text[^1] with [an insertion]{.insertion author="A" date="2024-01-01T00:00:00Z"},
[a deletion]{.deletion author="A" date="2024-01-01T00:00:00Z"} and
[Is this right?]{.comment-start id="0" author="A" date="2024-01-01T00:00:00Z"}a comment[]{.comment-end id="0"}.

{{dtviz:summary}}

Before {{dt**viz:tr**ee}} after.

{{dtviz:groups}}

The end.

[^1]: A footnote.
"""
DECK = """# Tree

{{dtviz:tree}}

::: notes
Say this.
:::

# Groups

{{dtviz:groups}}

# Summary

- {{dtviz:summary}}

# Other

Untouched.
"""


def made_by_pandoc(name):
    run("pandoc", "-o", name, input=(REPORT if name.endswith("docx") else DECK).encode())
    return Path(name).absolute()


def saved_by_libreoffice(path):
    profile = f"-env:UserInstallation={(path.parent / 'libreoffice' / 'profile').as_uri()}"
    run("soffice", profile, "--headless", "--convert-to", path.suffix[1:], "--outdir", "saved", path)
    (Path("saved") / path.name).replace(path)


def parts_of(path):
    with ZipFile(path) as package:
        return {name: package.read(name) for name in package.namelist()}


def changed_parts(before, after):
    return {name for name in before if before[name] != after.get(name)}


def texts_of(path):
    return [each.text for each in docx.Document(path).paragraphs]


def test_word_changes_only_its_places(ok, cli, sales):
    before = parts_of(path := made_by_pandoc("report.docx"))
    ok("draw", "sales.csv", "--into", path)
    after = parts_of(path)
    listings = {"[Content_Types].xml", "word/_rels/document.xml.rels", "docProps/custom.xml"}
    assert changed_parts(before, after) == {"word/document.xml", *listings}
    assert sorted(Path(name).suffix for name in after.keys() - before.keys()) == [".png", ".svg"]
    for kept in (b"<w:ins ", b"<w:del ", b"<w:commentRangeStart", b"<w:footnoteReference", b"<w:bookmarkEnd"):
        assert after["word/document.xml"].count(kept) >= before["word/document.xml"].count(kept) > 0
    assert "Before  after." in texts_of(path) and "{{" not in "".join(texts_of(path))
    (picture,) = docx.Document(path).inline_shapes
    assert "plan" in picture._inline.docPr.get("descr") and picture.width.pt <= 468

    content = path.read_bytes()
    assert "up to date" in ok("refresh", path) and path.read_bytes() == content
    sales("pro")
    assert cli("refresh", path, "--check").status == 1
    ok("refresh", path)
    assert len(parts_of(path)) == len(after) and len(docx.Document(path).tables) == 1
    assert "pro" in docx.Document(path).tables[0].cell(1, 1).text


def test_word_keeps_what_the_user_did_since(ok, sales):
    ok("draw", "sales.csv", "--into", path := made_by_pandoc("report.docx"))
    document = docx.Document(path)
    sentences = len(document.paragraphs)
    first, second = document.paragraphs[2:4]
    document.add_comment(first.runs[0], "On your sentence")
    second.insert_paragraph_before("Mine, between two of yours.")
    document.paragraphs[-1]._p.addnext(document.tables[0]._tbl)
    document.inline_shapes[0].width, document.inline_shapes[0].height = Pt(200), Pt(400)
    document.save(path)
    sales("pro", ("basic", "plus", "pro", "team"))
    ok("refresh", path)
    document = docx.Document(path)
    assert "Mine, between two of yours." in texts_of(path) and len(document.paragraphs) == sentences + 2
    assert len(document.paragraphs[2]._p.xpath(".//w:commentReference | w:commentRangeStart")) == 2
    assert document.tables[0]._tbl.getprevious().text == "The end."
    (png,) = (name for name in parts_of(path) if name.endswith(".png"))
    with ZipFile(path) as package, Image.open(package.open(png)) as image:
        shape = document.inline_shapes[0]
        assert (shape.width.pt, shape.height.pt) == pytest.approx((200, 200 * image.height / image.width), abs=0.5)


def test_a_word_picture_fits_its_column_or_cell(ok, sales):
    document = docx.Document()
    document.add_paragraph("{{dtviz:tree}}").paragraph_format.line_spacing = Pt(20)
    cell = document.add_table(1, 2).cell(0, 1)
    cell.text = "{{dtviz：tree}}"
    cell.add_paragraph("{{dtviz:groups}}")
    document.save("report.docx")
    ok("draw", "sales.csv", "--into", "report.docx")
    document = docx.Document("report.docx")
    wide, narrow = (each.width.pt for each in document.inline_shapes)
    assert narrow <= 216 < wide <= 432 and document.paragraphs[0].paragraph_format.line_spacing == 1
    assert [each.tag.split("}")[1] for each in document.tables[0].cell(0, 1)._tc][-2:] == ["tbl", "p"]


def test_powerpoint_fills_each_shapes_box(ok, sales):
    path = made_by_pandoc("deck.pptx")
    old = pptx.Presentation(path).slides[0].shapes[1]
    before = parts_of(path)
    ok("draw", "sales.csv", "--into", path)
    slides = {f"ppt/slides/slide{number}.xml" for number in (1, 2, 3)}
    assert changed_parts(before, parts_of(path)) == {*slides, "docProps/custom.xml"}
    deck = pptx.Presentation(path)
    tree, groups, summary = (slide.shapes[1] for slide in list(deck.slides)[:3])
    assert (tree.shape_id, tree.left, tree.top, tree.width, tree.height) == (
        (old.shape_id, old.left, old.top, old.width, old.height)
    )
    assert "basic" in "".join(tree.element.itertext()) and not tree.element.xpath(".//p:pic")
    assert "basic" in groups.table.cell(1, 1).text and summary.is_placeholder and "basic" in summary.text
    assert "up to date" in ok("refresh", path)

    tree.left, tree.width = Pt(300), Pt(380)
    deck.save(path)
    ok("refresh", path)
    frame = pptx.Presentation(path).slides[0].shapes[1].element.grpSpPr.xfrm
    assert (frame.x, frame.cx) == (Pt(300), Pt(380))
    assert (frame.chExt.cx, frame.chExt.cy) == pytest.approx((frame.cx, frame.cy), abs=Pt(0.5))


def animated_deck(text="{{dtviz:tree}}"):
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[6])
    (box := slide.shapes.add_textbox(Pt(50), Pt(50), Pt(600), Pt(400))).text = text
    target = f'<p:tgtEl><p:spTgt spid="{box.shape_id}"><p:txEl><p:pRg st="0" end="0"/></p:txEl></p:spTgt></p:tgtEl>'
    effect = f'<p:animEffect filter="fade"><p:cBhvr><p:cTn id="2"/>{target}</p:cBhvr></p:animEffect>'
    slide.element.append(
        parse_xml(
            f'<p:timing {nsdecls("p")}><p:tnLst><p:par><p:cTn id="1" grpId="0">'
            f"<p:childTnLst>{effect}</p:childTnLst></p:cTn></p:par></p:tnLst>"
            f'<p:bldLst><p:bldP spid="{box.shape_id}" grpId="0"/></p:bldLst></p:timing>'
        )
    )
    deck.save("animated.pptx")
    return Path("animated.pptx")


def test_an_animation_and_an_unknown_part_survive(ok, sales):
    with ZipFile(path := animated_deck(), "a") as package:
        package.writestr("vendor/own.xml", "<own  a='1'/>")
    ok("draw", "sales.csv", "--into", path)
    assert parts_of(path)["vendor/own.xml"] == b"<own  a='1'/>"
    slide = pptx.Presentation(path).slides[0]
    assert slide.element.xpath("//p:spTgt/@spid") == [str(slide.shapes[0].shape_id)]
    assert slide.element.xpath("//p:animEffect") and not slide.element.xpath("//p:bldP | //p:txEl")


@pytest.mark.parametrize("name", ["report.docx", "deck.pptx"])
def test_it_goes_on_after_libreoffice_has_saved_it(ok, sales, name):
    ok("draw", "sales.csv", "--title", "Who leaves " * 12, "--into", path := made_by_pandoc(name))
    saved_by_libreoffice(path)
    ok("refresh", path, "--check")
    sales("专业", ("基础", "专业", "团队"))
    ok("refresh", path)
    text = squeezed(pdf_text(office_to_pdf(path)))
    assert "basic" not in text and text.count("专业") >= 2 and "dtviz" not in text
    assert ("Untouched." if name == "deck.pptx" else "Afootnote.") in text


def test_word_fills_headers_footers_and_notes(ok, sales):
    run("pandoc", "-o", "notes.docx", input=b"{{dtviz:tree}}\n\nText[^1]\n\n[^1]: {{dtviz:summary}}\n")
    document = docx.Document("notes.docx")
    document.sections[0].header.paragraphs[0].text = "{{dtviz:tree}}"
    document.sections[0].footer.paragraphs[0].text = "{{dtviz:groups}}"
    document.save(path := Path("notes.docx"))
    own = problems_in(path)
    ok("draw", "sales.csv", "--into", path)
    sales("pro")
    ok("refresh", path)
    parts = parts_of(path)
    assert not any(b"{{dtviz" in content for content in parts.values())
    assert b"plan is pro" in parts["word/footnotes.xml"] and b"<w:tbl>" in parts["word/footer1.xml"]
    ids = [re.search(rb'docPr id="(\d+)"', parts[f"word/{name}.xml"])[1] for name in ("document", "header1")]
    assert ids[0] != ids[1] and sum(name.endswith(".png") for name in parts) == 2
    assert b"media/dtviz" in parts["word/_rels/header1.xml.rels"]
    assert problems_in(path) <= own


def test_an_edited_summary_is_found_after_libreoffice_and_a_rewritten_one_is_reported(ok, cli, sales):
    def edit(count):
        deck = pptx.Presentation(path)
        shape = deck.slides[2].shapes[1]
        shape.name = "PlaceHolder 2"  # as LibreOffice saves it
        for paragraph in shape.text_frame.paragraphs[:count]:
            paragraph.text = "In my own words."
        deck.save(path)

    def summary():
        return pptx.Presentation(path).slides[2].shapes[1].text

    ok("draw", "sales.csv", "--into", path := made_by_pandoc("deck.pptx"))
    edit(1)
    saved_by_libreoffice(path)
    sales("pro")
    ok("refresh", path)
    assert "plan is pro" in summary() and "my own" not in summary()
    edit(9)
    sales("plus")
    assert "is gone, or rewritten" in ok("refresh", path) and "plan" not in summary()
    assert "is gone" not in ok("refresh", path)


def problems_in(path):
    audit = module("openxml_audit")
    errors = audit.OpenXmlValidator(audit.FileFormat.MICROSOFT_365, max_errors=0).validate(path).errors
    return {(each.part_uri, each.description) for each in errors}


def test_filled_files_pass_the_validator(ok, sales):
    for path in (made_by_pandoc("report.docx"), made_by_pandoc("deck.pptx"), animated_deck()):
        own = problems_in(path)
        for risky in ("basic", "pro"):
            sales(risky)
            ok("draw", "sales.csv", "--into", path)
            assert problems_in(path) <= own


def test_a_file_that_cannot_be_filled_stays(cli):
    docx.Document().save("empty.docx")
    Path("damaged.docx").write_bytes(Path("empty.docx").read_bytes()[:900])
    Path("deck.docx").write_bytes(animated_deck().read_bytes())
    (document := docx.Document()).add_paragraph("{{dtviz:tree}}")
    document.save("quarterly.docx")
    Path("~$arterly.docx").touch()
    for path, message in [
        (Path("empty.docx"), "has no markers named 'tree'"),
        (Path("damaged.docx"), "damaged"),
        (Path("deck.docx"), "not what its suffix says"),
        (Path("quarterly.docx"), "open in another program"),
        (animated_deck("See {{dtviz:tree}}"), "shares its shape"),
    ]:
        content = path.read_bytes()
        outcome = cli("draw", "weather", "--into", path)
        assert outcome.status == 1 and message in outcome.err and path.read_bytes() == content

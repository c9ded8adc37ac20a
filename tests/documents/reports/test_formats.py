"""A report in each format, and in users' own templates."""

import re
from html import unescape
from io import BytesIO
from zipfile import ZipFile

import pdfplumber
import pytest
from docx import Document
from docx.enum.section import WD_SECTION
from docx.shared import Pt
from markdown_it import MarkdownIt

import dtviz
from dtviz.documents.writers.markdown import escape
from samples import awkward_rows
from support import AWKWARD_LABELS, mermaid_script, office_to_pdf, pdf_text, reference, squeezed

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


@pytest.mark.parametrize(("table", "format"), [("watermelon", "markdown"), ("bank", "markdown"), ("weather", "html")])
def test_snapshots(table, format, bundled, text_snapshot, steady):
    text = steady(bundled(table).report.render(format).decode())
    # The tree's own pictures have their snapshots elsewhere.
    pictures = r"<svg.*?</svg>|<details.*</details>|```mermaid\n---\nconfig:\n  theme: .*?```"
    assert re.sub(pictures, "…", text, flags=re.S) == text_snapshot


def test_a_numeric_target_in_every_format(houses, text_snapshot):
    report = dtviz.report(houses[:400], max_depth=2)
    markdown = report.render("markdown").decode()
    assert re.sub(r"```mermaid\n---\nconfig:\n  theme: .*?```", "…", markdown, flags=re.S) == text_snapshot
    with pdfplumber.open(BytesIO(report.render("pdf"))) as document:
        texts = [" ".join(page.extract_text() for page in document.pages)]
    texts += [Document(BytesIO(report.render("docx"))).element.xml, report.render("html").decode()]
    rules = Document(BytesIO(report.render("docx"))).tables[0]
    assert rules.cell(0, 2).text == "Rows" and rules.columns[2].width.pt > 35  # 25.3 pt in Arial Bold, and the margins
    rmse = f"{report.evaluation.errors.rmse:.1f}"
    assert all("Group A is highest" in text and rmse in text for text in texts)


def test_nothing_private_gets_into_a_report():
    report = dtviz.report(source := reference("data/titanic.csv"), "Survived")
    texts = [report.render(format).decode() for format in ("html", "markdown")]
    texts += [Document(BytesIO(report.render("docx"))).element.xml, dtviz.draw(report.tree).render("json").decode()]
    for text in texts:
        text = re.sub(r"base64,[\w+/=]+", "", text)
        assert [each for each in ("Braund", "PC 17599", "C123", str(source.parent)) if each in text] == []


def test_no_name_in_a_column_of_names_gets_into_any_format(bank, tmp_path):
    names = [f"Qz{number * 7919 % 700:03d}x" for number in range(1000)]
    report = dtviz.report(bank[:1000].assign(surname=names), "subscribed")
    report.save(tmp_path / "r.pdf")
    with ZipFile(BytesIO(report.render("docx"))) as package:
        texts = [package.read(name).decode() for name in package.namelist() if name.endswith(".xml")]
    texts += [pdf_text(tmp_path / "r.pdf"), *(report.render(format).decode() for format in ("html", "markdown"))]
    assert sum("surname" in text for text in texts) == 4
    assert not any(re.search(r"Qz\d{3}x", re.sub(r"base64,[\w+/=]+", "", text)) for text in texts)


def test_awkward_labels_appear_as_typed(page, tmp_path):
    rows, labels = awkward_rows()
    dtviz.report(rows).save(*(tmp_path / f"r.{suffix}" for suffix in ("html", "md", "pdf", "docx")))
    (tmp_path / "md.html").write_text(MARKDOWN.render((tmp_path / "r.md").read_text("utf-8")), "utf-8-sig")
    texts = [pdf_text(tmp_path / "r.pdf"), pdf_text(office_to_pdf(tmp_path / "r.docx"))]
    for name in ("r.html", "md.html"):
        page.goto((tmp_path / name).as_uri())
        texts.append(" ".join(page.locator("td, th").all_inner_texts()))
    for text in texts:
        assert [label for label in labels if squeezed(label) not in squeezed(text)] == []


@pytest.mark.parametrize(
    "label", [each for each in AWKWARD_LABELS if each and "\n" not in each] + ["_a_", "- a", "~~a~~"]
)
def test_markdown_reads_any_label_as_text(label):
    _, inline, _ = MARKDOWN.parse(escape(label))
    assert [(each.type, each.content) for each in inline.children] == [("text", label)]


def test_mermaid_draws_the_markdowns_charts(page, bundled, houses):
    page.add_script_tag(path=mermaid_script())
    reports = {
        ("纹理", "随机排序", "深度"): bundled("watermelon").report,
        ("area", "RMSE"): dtviz.report(houses[:200].assign(price=houses.price / 1e9), max_leaves=3),
    }
    for expected, report in reports.items():
        blocks = MARKDOWN.parse(report.render("markdown").decode())
        for word, chart in zip(expected, (each.content for each in blocks if each.info == "mermaid"), strict=True):
            assert word in page.evaluate("async source => (await mermaid.render('m', source)).svg", chart)


def test_in_print_a_caption_stays_with_its_table_and_a_small_table_is_whole(page, bundled, tmp_path):
    report = bundled("bank").report
    report.save(*(tmp_path / f"r.{suffix}" for suffix in ("html", "pdf", "docx")))
    page.goto((tmp_path / "r.html").as_uri())
    page.pdf(path=tmp_path / "html.pdf", prefer_css_page_size=True)
    tables = [item for section in report.content().sections for item in section.blocks if item.kind == "table"]
    for path in (tmp_path / "r.pdf", tmp_path / "html.pdf", office_to_pdf(tmp_path / "r.docx")):
        pages = [squeezed(each) for each in pdf_text(path).split("\f")]
        for table in tables:
            (below,) = (text.partition(squeezed(table.label))[2] for text in pages if squeezed(table.label) in text)
            row = table.rows[-1 if table.is_small else 0]
            # A rule that wraps has the row's figures after its first line.
            assert squeezed("".join(row[2:] if table.header[1] == "Rule" else row[1:])) in below, (
                path.name,
                table.label,
            )


def test_a_report_shows_itself_in_jupyter(bundled):
    from IPython.core.formatters import DisplayFormatter

    report = bundled("weather").report
    shown, _ = DisplayFormatter().format(report)
    assert unescape(re.search('srcdoc="([^"]*)"', shown["text/html"])[1]) == report.render("html").decode()
    assert shown["text/markdown"].startswith("# What predicts play?")


def test_word_has_real_styles_and_is_a_current_file():
    document = Document(BytesIO(dtviz.report("weather", page="letter").render("docx")))
    styles = [paragraph.style.name for paragraph in document.paragraphs]
    assert (styles[0], styles.count("Heading 1"), styles.count("Caption")) == ("Title", 8, 11)
    assert (len(document.tables), len(document.inline_shapes)) == (7, 4)
    assert document.sections[0].page_width.inches == 8.5
    assert document.settings.element.xpath("//w:compatSetting[@w:name='compatibilityMode']/@w:val") == ["15"]


def test_a_word_template_keeps_its_look_and_nothing_of_its_text(tmp_path):
    logo, chart = (dtviz.draw(dtviz.id3("weather", max_depth=depth), dpi=20).render("png") for depth in (0, 1))
    own = Document()
    own.sections[0].header.paragraphs[0].add_run("Our letterhead").add_picture(BytesIO(logo))
    own.add_comment(own.add_paragraph().add_run("secret text"), "secret comment")
    own.add_picture(BytesIO(chart))
    own.add_section(WD_SECTION.NEW_PAGE).page_height = Pt(400)
    # As Word saves a file that has never had a list, and as other programs save one.
    own.styles["List Bullet"].delete()
    del own.part.rels[next(key for key, each in own.part.rels.items() if each.reltype.endswith("/numbering"))]
    own.settings.element.remove(own.settings.element.xpath("w:compat")[0])
    own.save(tmp_path / "t.docx")

    made = BytesIO(dtviz.report("weather", template=tmp_path / "t.docx").render("docx"))
    with ZipFile(made) as package:
        parts = [package.read(name) for name in package.namelist()]
    assert logo in parts and chart not in parts and not any(b"secret" in part for part in parts)
    document = Document(made)
    assert document.sections[0].header.paragraphs[0].text == "Our letterhead"
    assert max(picture.height for picture in document.inline_shapes) <= Pt(200)
    assert document.settings.element.xpath("w:compat/w:compatSetting/@w:val") == ["15"]
    (bullets,) = document.styles["List Bullet"].element.xpath(".//w:numId/@w:val")
    numbering = document.part.numbering_part.element
    (definition,) = numbering.xpath(f"w:num[@w:numId={bullets}]/w:abstractNumId/@w:val")
    assert numbering.xpath(f"w:abstractNum[@w:abstractNumId={definition}]/w:lvl/w:numFmt/@w:val") == ["bullet"]


def test_a_template_can_rely_on_the_documented_kinds_and_fields(bundled):
    fields = {
        "paragraph": {"text"},
        "command": {"text"},
        "points": {"texts", "leads", "rests"},
        "table": {"label", "caption", "header", "rows", "aligns", "marked"},
        "figure": {"label", "caption", "scene", "is_tree", "mermaid", "figures"},
    }
    sections = bundled("bank").sections
    assert sections.keys() >= {"summary", "data", "tree", "rules", "importance", "quality", "settings"}
    assert all(hasattr(item, name) for items in sections.values() for item in items for name in fields[item.kind])


def test_own_templates(tmp_path):
    def made(name, format, source=None):
        if source:
            (tmp_path / name).write_text(source)
        return dtviz.report("weather", title="a*b", template=tmp_path / name).render(format)

    assert made("t.md", "markdown", "Mine: {{ report.title }}") == b"Mine: a\\*b"
    assert made("t.html", "html", "<h1>{{ report.sections[0].heading }}</h1>") == b"<h1>Summary</h1>"
    assert made("t.typ", "pdf", "#json(bytes(sys.inputs.data)).report.title").startswith(b"%PDF")
    for name, format, source in (
        ("t.md", "markdown", "{{ nothing }}"),
        ("t.html", "html", "{% if %}"),
        ("t.typ", "pdf", "#nothing"),
    ):
        with pytest.raises(dtviz.OutputError, match="template"):
            made(name, format, source)

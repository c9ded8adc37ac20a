"""Each format in the program that reads it, with labels that mean something to that program."""

import json
from collections import Counter
from io import BytesIO
from xml.etree import ElementTree

import networkx as nx
import pytest
from pptx import Presentation

import dtviz
from samples import awkward_tree
from support import AWKWARD_LABELS, compile_tex, mermaid_script, office_to_pdf, pdf_text, program, run, squeezed

LINES = [line for label in AWKWARD_LABELS for line in label.split("\n") if line]


def assert_thrice_as_typed(texts):
    """As a branch, a feature and a class."""
    counts = Counter(text.replace("\xa0", " ") for text in texts)
    assert [line for line in LINES if counts[line] < 3] == []


def assert_in_pdf(path, lines=LINES):
    text = squeezed(pdf_text(path))
    assert [line for line in lines if text.count(squeezed(line)) < 3] == []


@pytest.fixture
def figure():
    return dtviz.draw(awkward_tree())


def test_dot(figure):
    drawn = ElementTree.fromstring(run("dot", "-Tsvg", input=figure.render("dot")))
    assert_thrice_as_typed(each.text for each in drawn.iter("{http://www.w3.org/2000/svg}text"))


def test_the_graphviz_engine(tmp_path):
    program("dot")
    dtviz.draw(dtviz.id3("watermelon"), engine="graphviz").save(tmp_path / "t.pdf", tmp_path / "t.png")
    assert "纹理" in pdf_text(tmp_path / "t.pdf")
    assert (tmp_path / "t.png").read_bytes().startswith(b"\x89PNG")


def mermaid_lines(page, source):
    page.add_script_tag(path=mermaid_script())
    page.evaluate("async source => { document.body.innerHTML = (await mermaid.render('m', source)).svg }", source)
    labels = page.eval_on_selector_all("span.nodeLabel, span.edgeLabel", "all => all.map(each => each.innerText)")
    return [line for label in labels for line in label.split("\n")]


def test_mermaid(figure, page):
    assert_thrice_as_typed(mermaid_lines(page, figure.render("mermaid").decode()))


def test_mermaid_past_its_limits_is_folded_and_renders(page, caplog):
    tree = dtviz.from_dict({"a": {n: {"b": {m: f"c{m % 2}" for m in range(6)}} for n in range(90)}})
    assert "+6 nodes" in mermaid_lines(page, dtviz.to_mermaid(tree))
    assert "folded" in caplog.text


@pytest.mark.parametrize("suffix", ["svg", "html"])
def test_chromium(figure, page, tmp_path, suffix):
    figure.save(path := tmp_path / f"t.{suffix}")
    page.goto(path.as_uri())
    assert_thrice_as_typed(page.eval_on_selector_all("text", "all => all.map(each => each.textContent)"))


def test_two_svgs_in_a_page_keep_their_text_inside_their_boxes(page):
    page.set_content("".join(dtviz.draw(dtviz.id3(name)).render("svg").decode() for name in ("watermelon", "penguins")))
    page.evaluate("document.fonts.ready")
    spare = page.eval_on_selector_all(
        "g > rect:first-child + g",
        "all => all.map(each => each.previousSibling.getBBox().width - each.getBBox().width)",
    )
    assert len(spare) > 50 and min(spare) > 4
    assert page.locator("svg > title").all_text_contents() == ["好瓜的决策树", "Decision tree for species"]
    assert page.locator("[id]").count() == 0


def test_pdf(figure, tmp_path):
    figure.save(tmp_path / "t.pdf")
    assert_in_pdf(tmp_path / "t.pdf")
    assert all(line.split()[-5] == "yes" for line in run("pdffonts", tmp_path / "t.pdf").splitlines()[2:])


def test_xelatex(figure, tmp_path):
    figure.save(tmp_path / "t.tex")
    assert_in_pdf(compile_tex(tmp_path / "t.tex"))


def test_pdflatex(tmp_path):
    labels = [line for line in LINES if line.isascii()]
    dtviz.draw(awkward_tree([*labels, "Łódź ≤ é"])).save(path := tmp_path / "t.tex")
    assert path.read_text("utf-8").startswith("% !TEX program = pdflatex")
    assert_in_pdf(compile_tex(path), labels)


def test_the_bare_picture_goes_into_a_document(tmp_path):
    dtviz.draw(dtviz.id3("iris"), bare=True, width="12cm").save(tmp_path / "tree.tex")
    paper = "% pdflatex\n\\documentclass{article}\\usepackage{tikz}\\begin{document}\\input{tree}\\end{document}"
    (tmp_path / "paper.tex").write_text(paper)
    assert "Iris-setosa" in pdf_text(compile_tex(tmp_path / "paper.tex"))


def test_libreoffice(tmp_path):
    dtviz.draw(awkward_tree()).save(tmp_path / "t.pptx")
    assert_in_pdf(office_to_pdf(tmp_path / "t.pptx"))


def test_powerpoint_connectors_are_glued_to_editable_shapes():
    tree = dtviz.id3("watermelon")
    (slide,) = Presentation(BytesIO(dtviz.draw(tree).render("pptx"))).slides
    names = {each.get("id"): each.get("name") for each in slide.element.xpath("//p:sp//p:cNvPr")}
    ends = zip(slide.element.xpath("//a:stCxn/@id"), slide.element.xpath("//a:endCxn/@id"), strict=True)
    joined = [(names[start], names[end]) for start, end in ends]
    assert len(joined) == 2 * len(tree.edges)
    assert joined[:2] == [("纹理", "清晰"), ("清晰", "根蒂")]
    assert not slide.element.xpath("//p:pic")


def test_networkx_reads_graphml():
    read = nx.parse_graphml(dtviz.draw(dtviz.id3("watermelon")).render("graphml").decode(), node_type=int)
    assert nx.is_arborescence(read) and len(read) == 14
    assert read.nodes[0]["gain"] == pytest.approx(0.380592, abs=1e-6)
    assert json.loads(read.nodes[0]["counts"]) == {"是": 8, "否": 9}


def test_matplotlib(figure, tmp_path):
    from matplotlib.figure import Figure
    from matplotlib.text import Text

    composed = Figure()
    left, _ = composed.subplots(1, 2)
    assert figure.plot(left) is left
    composed.savefig(tmp_path / "m.png")
    shown = "".join(each.get_text() for each in left.findobj(Text))
    assert [line for line in LINES if line not in shown] == []

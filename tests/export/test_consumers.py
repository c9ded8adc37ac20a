"""Each format in the program that reads it, with labels that mean something to that program."""

import json
import unicodedata
from collections import Counter
from io import BytesIO
from xml.etree import ElementTree

import igraph
import nbformat
import networkx as nx
import pdfplumber
import pytest
from nbconvert import LatexExporter
from pptx import Presentation

import dtviz
from samples import awkward_tree
from support import (
    AWKWARD_LABELS,
    compile_tex,
    mermaid_script,
    office_to_pdf,
    pdf_text,
    program,
    run,
    squeezed,
    unavailable,
)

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


@pytest.fixture(params=["mermaid", "mermaid11"])
def mermaid_lines(request, page):
    """The lines that the current Mermaid draws as SVG text, or that version 11 draws as HTML."""
    page.add_script_tag(path=mermaid_script(request.param))
    read = """each => each.innerText ?? [...each.childNodes].map(
        part => (part.hasAttribute?.("x") ? "\\n" : "") + part.textContent).join("")"""

    def lines(source):
        page.evaluate("async source => { document.body.innerHTML = (await mermaid.render('m', source)).svg }", source)
        labels = page.eval_on_selector_all("span.nodeLabel, span.edgeLabel, text", f"all => all.map({read})")
        return [line for label in labels for line in label.split("\n")]

    return lines


def test_mermaid(figure, mermaid_lines):
    assert_thrice_as_typed(mermaid_lines(figure.render("mermaid").decode()))
    lines = mermaid_lines(dtviz.to_mermaid(dtviz.id3("weather"), title="When to play"))
    assert {"When to play", "outlook", "entropy 0.940 · gain 0.247"} <= set(lines)
    assert [line for line in lines if "<" in line] == []


def test_mermaid_past_its_limits_is_folded_and_renders(mermaid_lines, caplog):
    tree = dtviz.from_dict({"a": {n: {"b": {m: f"c{m % 2}" for m in range(6)}} for n in range(90)}})
    assert any("+6 nodes" in line for line in mermaid_lines(dtviz.to_mermaid(tree)))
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
        "g > rect:first-child ~ text",
        """all => all.map(text => {
            const frame = text.parentNode.firstChild.getBBox(), own = text.getBBox();
            return Math.min(own.x - frame.x, frame.x + frame.width - own.x - own.width);
        })""",
    )
    assert len(spare) > 50 and min(spare) > 2
    assert page.locator("svg > title").all_text_contents() == ["好瓜的决策树", "Decision tree for species"]
    assert page.locator("[id]").count() == 0


def test_pdf(figure, tmp_path):
    figure.save(tmp_path / "t.pdf")
    assert_in_pdf(tmp_path / "t.pdf")
    assert all(line.split()[-5] == "yes" for line in run("pdffonts", tmp_path / "t.pdf").splitlines()[2:])


def test_a_tree_in_a_pdf_has_alternative_text():
    with pdfplumber.open(BytesIO(dtviz.draw(dtviz.id3("weather")).render("pdf"))) as document:
        (picture,) = document.structure_tree[0]["children"]
    assert picture["type"] == "Figure"
    assert "Decision tree for play" in picture["alt_text"] and "It first asks about outlook." in picture["alt_text"]


def test_xelatex(figure, tmp_path):
    figure.save(tmp_path / "t.tex")
    assert_in_pdf(compile_tex(tmp_path / "t.tex"))


def test_pdflatex(tmp_path):
    labels = [line for line in LINES if line.isascii()]
    dtviz.draw(awkward_tree([*labels, "Łódź ≤ é"])).save(path := tmp_path / "t.tex")
    assert path.read_text("utf-8").startswith("% !TEX program = pdflatex")
    assert_in_pdf(compile_tex(path), labels)


@pytest.mark.parametrize(
    ("label", "left_to_right"),
    [
        ("אב גד", "דג בא"),
        ("אב 12.5 גד", "דג 12.5 בא"),
        ("אב (גד)", "(דג) בא"),
        ("x \u2068אב yz גד\u2069: 8", "x דג yz בא: 8"),
        ("\u200eאב גד\u200e: 8", "דג בא: 8"),
        ("درب ورد", "درو برد"),
    ],
)
def test_xelatex_sets_right_to_left_words_in_order(label, left_to_right, tmp_path):
    program("xelatex")
    dtviz.draw(dtviz.from_dict({label: {"a": "b"}}), theme="textbook").save(tmp_path / "t.tex")
    with pdfplumber.open(compile_tex(tmp_path / "t.tex")) as document:
        title = sorted((each for each in document.chars if each["top"] < 35), key=lambda each: each["x0"])
    letters = unicodedata.normalize("NFKD", "".join(each["text"] for each in title))
    assert letters == squeezed(left_to_right)


def test_tikz_draws_symbols_that_no_tex_font_has(tmp_path):
    dtviz.draw(dtviz.from_dict({"stars": {"★ or ✓": "x ∈ ①"}})).save(path := tmp_path / "t.tex")
    assert path.read_text("utf-8").isascii()
    with pdfplumber.open(compile_tex(path)) as document:
        assert len([each for each in document.curves if each["fill"] and each["height"] < 14]) >= 4


def test_tikz_names_a_colour_emoji():
    font = run("fc-match", "--format=%{file}", "Noto Color Emoji")
    if "NotoColorEmoji" not in font:
        unavailable("Noto Color Emoji is not installed")
    with pytest.raises(dtviz.FontError, match="LaTeX cannot print the colour emoji 🍉 in 'ripe 🍉'"):
        dtviz.draw(dtviz.from_dict({"fruit": {"ripe 🍉": "buy"}}), font=font).render("tikz")


def test_a_notebook_becomes_latex_without_inkscape(monkeypatch):
    monkeypatch.setenv("PATH", "")
    data, metadata = dtviz.draw(dtviz.id3("weather"))._repr_mimebundle_()
    shown = nbformat.v4.new_output("display_data", data, metadata=metadata)
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("figure", outputs=[shown])])
    source, resources = LatexExporter().from_notebook_node(notebook)
    assert "{output_0_0.pdf}" in source
    with pdfplumber.open(BytesIO(resources["outputs"]["output_0_0.pdf"])) as document:
        assert "overcast" in document.pages[0].extract_text()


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


@pytest.mark.parametrize(
    ("learn", "table", "values"),
    [
        (dtviz.id3, "weather-numeric", {"sunny", "77.5"}),  # categories beside thresholds
        (dtviz.c45, "penguins", {"Biscoe", "206.0"}),  # whole counts beside fractions
        (dtviz.cart, "iris", {2.45}),
    ],
)
def test_igraph_reads_graphml(learn, table, values, tmp_path):
    tree = learn(table)
    dtviz.draw(tree).save(path := tmp_path / "t.graphml")
    keys = ElementTree.parse(path).findall("{*}key")
    assert len({(key.get("for"), key.get("attr.name")) for key in keys}) == len(keys)
    read = igraph.Graph.Read_GraphML(str(path))
    assert read.vs["samples"] == pytest.approx([samples for _, samples in tree.nodes(data="samples")])
    assert values <= set(read.es["value"])


def test_matplotlib(figure, tmp_path):
    from matplotlib.figure import Figure
    from matplotlib.text import Text

    composed = Figure()
    left, _ = composed.subplots(1, 2)
    assert figure.plot(left) is left
    composed.savefig(tmp_path / "m.png")
    shown = "".join(each.get_text() for each in left.findobj(Text))
    assert [line for line in LINES if line not in shown] == []

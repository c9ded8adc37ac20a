"""Markers in Markdown, Quarto, LaTeX and Typst, and what a document may ask `refresh` to do."""

import json
from pathlib import Path

import pytest
import typst

import dtviz
from support import run, squeezed

MARKERS = "{{dtviz:summary}}\n\n{{dtviz:tree}}\n\n{{dtviz:groups}}\n"
AWKWARD = ("a_b & 50% #1", "$x$ | *y* <b>", "back\\slash {z}")


def test_only_the_marked_lines_change(ok, cli, sales):
    before = "\ufeff# 标题 \r\n```\r\n{{dtviz:tree}}\r\n```\r\n<!-- dtviz:tree -->\r\n".encode()
    after = b"<!-- /dtviz:tree -->\r\nlast line\t"
    (page := Path("README.md")).write_bytes(before + b"old\r\n" + after)
    assert cli("draw", "sales.csv", "--into", page, "--check").status == 1
    assert page.read_bytes() == before + b"old\r\n" + after
    ok("draw", "sales.csv", "--into", page)
    block = '<!-- dtviz {"source": "./sales.csv"} -->\n' + cli("draw", "sales.csv", "--format", "markdown").out
    assert page.read_bytes() == before + block.replace("\n", "\r\n").encode() + after
    assert "is up to date" in ok("draw", "sales.csv", "--into", page, "--check")


def test_a_name_may_start_with_a_tilde(ok, sales):
    sales(path="~sales.csv")
    (page := Path("~page.md")).write_text(MARKERS)
    ok("draw", "~sales.csv", "--into", page)
    assert '"./~sales.csv"' in page.read_text("utf-8") and "is up to date" in ok("refresh", page)
    assert dtviz.draw(dtviz.id3("weather"), data="weather").insert_into(page)
    assert "outlook" in page.read_text("utf-8")


def test_refresh_follows_each_trees_own_source_and_options(ok, cli, sales, monkeypatch):
    Path("docs").mkdir()
    (page := Path("docs/page.md").absolute()).write_text("{{dtviz:summary}}\n\n  {{dtviz:play}}\n")
    ok("draw", "sales.csv", "--rename", "plan=a --> b", "--into", page)
    ok("draw", "weather", "--marker", "play", "--into", page)
    assert "  ```mermaid" in page.read_text("utf-8") and page.read_text("utf-8").splitlines()[1].count("-->") == 1
    ok("refresh", page, "--check")
    sales("pro")
    filled = page.read_text("utf-8")
    assert "Stale" in cli("refresh", page, "--check").err and page.read_text("utf-8") == filled
    page.write_text(filled + "\n{{dtviz:play:groups}}\n{{dtviz:other}}\n", "utf-8")
    assert "no source for the marker 'other'" in ok("refresh", page)
    now = page.read_text("utf-8")
    assert now != filled and "overcast" in now.split("dtviz:play:groups")[1]
    assert "pro" in next(line for line in now.splitlines() if line.startswith("- "))
    monkeypatch.chdir("docs")
    assert "no file within its own folder" in cli("refresh", "page.md").err


def test_markdown_can_link_to_an_svg(ok, cli, sales):
    (page := Path("my page.md")).write_text("{{dtviz:tree}}")
    (picture := Path("my-page-tree.svg")).write_text("mine")
    assert "would replace" in cli("draw", "sales.csv", "--format", "svg", "--into", page).err
    assert (page.read_text(), picture.read_text()) == ("{{dtviz:tree}}", "mine")
    picture.unlink()
    ok("draw", "sales.csv", "--format", "svg", "--into", page)
    assert "](my-page-tree.svg)" in page.read_text()
    sales("pro")
    assert cli("refresh", page, "--check").status == 1
    ok("refresh", page)
    assert picture.read_text("utf-8") == cli("draw", "sales.csv", "--format", "svg").out


@pytest.mark.parametrize(
    ("recipe", "message"),
    [
        ({"source": "../outside.csv"}, "no file within"),
        ({"source": "ABSOLUTE"}, "no file within"),
        ({"source": "./link.csv"}, "no file within"),
        ({"source": "-"}, "no file within"),
        ({"source": "weather", "theme": "../outside.csv"}, "no file within"),
        ({"source": "./gone.csv"}, "is not there"),
        ({"source": "weather", "outputs": ["x.svg"]}, "bad entry, 'outputs'"),
        ({"source": "weather", "max_depth": "deep"}, "bad entry, 'max_depth'"),
        ({"levels": 2}, "no source"),
    ],
)
def test_a_recipe_is_only_data_about_files_within_reach(cli, sales, monkeypatch, tmp_path, recipe, message):
    sales(path="outside.csv")
    (tmp_path / "work").mkdir()
    monkeypatch.chdir("work")
    Path("link.csv").symlink_to("../outside.csv")
    text = json.dumps(recipe).replace('"ABSOLUTE"', json.dumps(str(tmp_path / "outside.csv")))
    Path("page.md").write_text(page := f"<!-- dtviz:tree -->\n<!-- dtviz {text} -->\n<!-- /dtviz:tree -->\n")
    outcome = cli("refresh", "page.md")
    assert outcome.status == 1 and message in outcome.err
    assert Path("page.md").read_text() == page and len(list(Path().iterdir())) == 2


def test_a_source_out_of_reach_is_used_but_not_remembered(ok, cli, sales, monkeypatch, tmp_path):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir("work")
    (page := Path("page.md")).write_text("{{dtviz:tree}}\n")
    assert "refresh cannot update" in ok("draw", tmp_path / "sales.csv", "--into", page)
    assert "mermaid" in page.read_text("utf-8") and "sales.csv" not in page.read_text("utf-8")
    assert "remembers no tree" in cli("refresh", page).err


def test_one_bad_document_leaves_them_all_as_they_were(ok, cli, sales):
    for name in "ab":
        Path(f"{name}.md").write_text("{{dtviz:tree}}\n")
        ok("draw", "sales.csv", "--into", f"{name}.md")
    sales("pro")
    before = Path("a.md").read_bytes()
    Path(".~lock.b.md#").touch()
    assert "is open in another program" in cli("refresh", "a.md", "b.md").err
    assert Path("a.md").read_bytes() == before


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"see {{dtviz:tree}} here", "on a line of its own"),
        (b"{{dtviz:other}}", "has no markers named 'tree'. It has 'other'"),
        (b"<!-- dtviz:tree -->\nmine\n", "must come as a pair"),
        (b"\xff{{dtviz:tree}}", "not UTF-8"),
    ],
)
def test_a_file_that_cannot_be_filled_stays(cli, content, message):
    Path("page.md").write_bytes(content)
    assert message in cli("draw", "weather", "--into", "page.md").err
    assert Path("page.md").read_bytes() == content


def test_from_python_the_text_needs_the_table(tmp_path):
    (page := tmp_path / "page.md").write_text(MARKERS)
    with pytest.raises(dtviz.OutputError, match="need the tree's table"):
        dtviz.draw(dtviz.id3("weather")).insert_into(page)
    assert dtviz.draw(dtviz.id3("weather"), data="weather").insert_into(page)
    assert "| outlook" in page.read_text("utf-8")


def test_quarto_builds_it(ok, sales):
    sales(AWKWARD[0], AWKWARD)
    Path("page.qmd").write_text(f"# Findings\n\n{MARKERS}")
    ok("draw", "sales.csv", "--into", "page.qmd")
    run("quarto", "render", "page.qmd", "--to", "html")
    page = Path("page.html").read_text("utf-8")
    assert 'class="mermaid' in page and page.count("<table") == 1
    assert "a_b &amp; 50% #1" in page.split("<table")[1] and "$x$ | *y* &lt;b&gt;" in page.split("<table")[1]


@pytest.mark.parametrize("suffix", ["tex", "typ"])
def test_latex_and_typst_build_it(ok, cli, sales, suffix):
    sales(AWKWARD[0], AWKWARD)
    preamble = "\\documentclass{article}\n\\usepackage[T1]{fontenc}\\usepackage{lmodern,graphicx}\n\\begin{document}\n"
    (page := Path(f"page.{suffix}")).write_text(f"{preamble}{MARKERS}\\end{{document}}" if suffix == "tex" else MARKERS)
    ok("draw", "sales.csv", "--into", page)
    if suffix == "tex":
        run("pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", page)
    else:
        typst.compile(str(page), output="page.pdf")
    text = squeezed(run("pdftotext", "-raw", "page.pdf", "-"))  # in the order written, since a cell may wrap
    assert text.count(squeezed(AWKWARD[0])) >= 3 and "dtviz" not in text  # the summary, the picture and the table
    ok("refresh", page, "--check")
    Path("page-tree.pdf").unlink()
    assert cli("refresh", page, "--check").status == 1

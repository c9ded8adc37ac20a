"""The docs' examples run, their links lead somewhere, and the reference is whole."""

import json
import re
import subprocess
import sys

import pytest

import dtviz
from dtviz import limits
from dtviz.cli.main import application
from examples import PAGES, blocks_of, run_examples
from support import PROJECT, compile_tex, pdf_text


def text_of(name):
    return (PROJECT / "docs" / name).read_text("utf-8")


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if any(language in ("sh", "python") for language, _, _ in blocks_of(page))],
    ids=lambda page: page.name,
)
def test_examples(page, cli, monkeypatch):
    def succeed(*arguments):
        outcome = cli(*arguments)
        assert outcome.status == 0, (arguments, outcome.err)

    monkeypatch.setenv("MPLBACKEND", "agg")
    run_examples(page, succeed)


def test_the_latex_recipe(cli, tmp_path):
    (*_, command), (*_, paper), *_ = blocks_of(PROJECT / "docs" / "recipes.md")
    cli(*command.split()[1:])
    (tmp_path / "paper.tex").write_text(f"% pdflatex\n{paper}")
    assert "overcast" in pdf_text(compile_tex(tmp_path / "paper.tex"))


def test_the_tree_in_the_lecturers_page_is_current():
    assert dtviz.to_text(dtviz.id3("weather")) in text_of("lecturer.md")


def test_links():
    pages = [*PAGES, PROJECT / "outputs" / "README.md"]
    prose = {page: re.sub(r"(?ms)^```.*?^```", "", page.read_text("utf-8")) for page in pages}
    links = [page.parent / link for page in pages for link in re.findall(r'(?:\]\(|src=")([^)"#]+)', prose[page])]
    assert len(links) > 50 and [link for link in links if not link.exists()] == []


def test_the_reference_names_everything():
    commands = application().commands.values()
    flags = {flag for command in commands for each in command.params for flag in each.opts if flag.startswith("--")}
    assert len(flags) > 50
    assert [name for name in (*flags, *dtviz.__all__) if not re.search(f"`{name}\\b", text_of("reference.md"))] == []


def test_the_limits_page_has_every_limit():
    stated = set(re.findall(r"\d[\d,]*\d", text_of("limits.md")))
    assert [name for name, limit in vars(limits).items() if name.isupper() and f"{limit:,}" not in stated] == []


def test_the_notebook_runs_and_converts(tmp_path):
    def convert(*arguments):
        subprocess.run([sys.executable, "-m", "nbconvert", "--output-dir", tmp_path, *arguments], check=True)

    convert("--to", "notebook", "--execute", PROJECT / "docs" / "example.ipynb")
    cells = json.loads((tmp_path / "example.ipynb").read_text("utf-8"))["cells"]
    assert {"image/svg+xml", "image/png"} <= cells[1]["outputs"][0]["data"].keys()
    convert("--to", "html", tmp_path / "example.ipynb")
    assert (tmp_path / "example.html").read_text("utf-8").count('src="data:image/svg+xml') == 2

"""The command at the end of a report makes that report again."""

import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import dtviz
from support import PROJECT

WEATHER = pd.read_csv(PROJECT / "datasets" / "weather-numeric.csv")[:6].assign(n=[1, 2, 1, 1, 3, 1])
OPTIONS = {
    "learning": {"algorithm": "c45", "prune": False, "ignore": ["n", "windy"], "seed": np.int64(3), "max_depth": 2},
    "look": {
        "rename": {"outlook": 'the "sky" $HOME'},
        "color": {"yes": "#008000"},
        "title": "-it's 100%",
        "lang": "zh",
    },
    "counts": {"count": "n", "positive": "no", "missing": -999, "keep_case": True, "show": "+percent"},
    "weights": {"weight": "n", "alpha": 0.01, "empty_branches": True, "layout": "cards"},
    "held out": {"prune": "post", "validation": "my data.csv", "empty_branches": False, "test": Path("my data.csv")},
    "prune=True": {"prune": True, "alpha": 0.1},
    "no markers": {"missing": [], "title": "two\nlines"},
    "template": {"template": "report.md", "style": dtviz.Style(theme="print", rename=("play=go",))},
}


def made_again(text, cli, **variables):
    command = text.splitlines()[-2]
    if command.startswith("dtviz.report"):
        exec(command, {"dtviz": dtviz, **variables})
    else:
        outcome = cli(*shlex.split(command)[1:])
        assert outcome.status == 0, outcome.err
    return max(Path().glob("*report.md"), key=lambda path: len(path.name)).read_text("utf-8")


def test_a_name_may_start_with_a_tilde(cli):
    WEATHER.to_csv("./~days.csv", index=False)
    text = dtviz.report("~days.csv", "play").render("markdown").decode()
    assert made_again(text, cli) == text


@pytest.mark.parametrize("name", OPTIONS)
def test_options(name, cli):
    WEATHER.to_csv("my data.csv", index=False)
    if name == "template":
        Path("report.md").write_text(
            "Ours\n" + (PROJECT / "templates/document/document.md").read_text("utf-8"), "utf-8"
        )
    first = dtviz.report(Path("my data.csv").resolve(), "play", **OPTIONS[name]).render("markdown").decode()
    assert str(Path.cwd()) not in first
    assert made_again(first, cli) == first


@pytest.mark.parametrize("columns", [["sky", "warm", "damp", "wind", "go"], ["sky, today", "b", "c", "d", "e"]])
def test_named_columns(columns, cli):
    WEATHER.drop(columns="n").to_csv("bare.csv", index=False, header=False)
    first = dtviz.report("bare.csv", header=False, columns=columns).render("markdown").decode()
    assert made_again(first, cli) == first


def test_what_is_in_memory_goes_by_a_variables_name(cli):
    variables = {"data": WEATHER.drop(columns=["play", "n"]), "target": WEATHER.play, "weight": WEATHER.n + 0.125}
    first = dtviz.report(**variables).render("markdown").decode()
    assert "dtviz.report(data, target=target, weight=weight)" in first
    assert made_again(first, cli, **variables) == first


def test_a_saved_tree(cli):
    dtviz.save_tree(dtviz.id3("watermelon-train"), "tree.json")
    first = cli("report", "tree.json", "--data", "watermelon-validation", "--format", "markdown").out
    assert "dtviz report tree.json --data watermelon-validation -o report.md" in first
    assert made_again(first, cli) == first


def test_two_files_of_one_name(cli):
    for folder in ("old", "new"):
        Path(folder).mkdir()
        WEATHER.to_csv(f"{folder}/t.csv", index=False)
    text = dtviz.report("old/t.csv", "play", test="new/t.csv").render("markdown").decode()
    assert "dtviz.report('t.csv', target='play', test=test)" in text


@pytest.mark.parametrize(
    ("flags", "note"),
    [
        ("--page letter -o r.md", "--page has no effect on markdown"),
        ("--template t.html -o r.md", "--template has no effect on markdown"),
        ("--digits 2 -o r.md", "--digits has no effect"),
        ("--test weather --seed 1 -o r.md", "--seed has no effect"),
        ("--page letter -o r.md -o r.html", None),
    ],
)
def test_an_option_with_no_effect_gets_a_note(flags, note, cli):
    Path("t.html").write_text("")
    status, _, err = cli("report", "weather", *flags.split())
    assert status == 0 and (note in err if note else "no effect" not in err)

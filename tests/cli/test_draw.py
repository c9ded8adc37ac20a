import os
import subprocess
import sys
from pathlib import Path

import pytest

from dtviz.export.formats import SUFFIXES


def dtviz_process(*arguments, **keywords):
    return subprocess.run([sys.executable, "-m", "dtviz", *arguments], capture_output=True, check=True, **keywords)


def test_the_tree_goes_to_standard_output_and_one_note_to_standard_error(cli):
    status, out, err = cli("draw", "people", "--format", "dict")
    assert (status, out) == (0, "{'身高': {'高': {'颜色': {'白': '男', '黑': '女'}}, '低': '女'}}\n")
    assert err.startswith("Read 8 rows. Target: '性别'") and err.count("\n") == 1


def test_every_run_gives_the_same_bytes_in_every_format(tmp_path):
    outputs = [part for suffix in SUFFIXES for part in ("-o", f"t{suffix}")]
    runs = []
    for seed in "12":
        (folder := tmp_path / seed).mkdir()
        dtviz_process("draw", "watermelon", *outputs, cwd=folder, env=os.environ | {"PYTHONHASHSEED": seed})
        runs.append({path.name: path.read_bytes() for path in folder.iterdir()})
    assert len(runs[0]) == len(SUFFIXES)
    assert [name for name in runs[0] if runs[0][name] != runs[1][name]] == []


def test_standard_input_under_an_ascii_locale():
    environment = os.environ | {
        "LC_ALL": "C",
        "PYTHONCOERCECLOCALE": "0",
        "PYTHONUTF8": "0",
        "PYTHONIOENCODING": "ascii",
    }
    done = dtviz_process("draw", "-", "--format", "dict", input="色,类\n红,是\n绿,否\n".encode(), env=environment)
    assert done.stdout.decode() == "{'色': {'红': '是', '绿': '否'}}\n"


def test_help_loads_nothing_heavy():
    loaded = dtviz_process("draw", "--help", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr.decode()
    modules = {line.rpartition("|")[2].strip() for line in loaded.splitlines()}
    assert "rich_click" in modules
    assert not modules & {"numpy", "polars", "networkx", "typst", "pptx", "docx", "jinja2", "uharfbuzz"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("nowhere.csv", "There is no file or data set 'nowhere.csv'"),
        ("wether", "Did you mean 'weather'?"),
        ("empty.csv", "The file is empty"),
        ("header.csv", "no rows"),
        ("weather --target plai", "Did you mean 'play'?"),
        ("weather -o t.xyz", "names no format"),
        ("weather -o nowhere/t.pdf", "there is no folder"),
        ("table.txt -o table.txt", "also an input"),
        ("weather --theme drak", "Did you mean 'dark'?"),
        ("weather --color yes=blurple", "is not a colour"),
        ("weather --highlight 99", "there is no row '99'"),
        ("weather --subtree 99", "There is no node"),
        ("penguins --dpi 2400 -o t.png", "--levels"),
        ("weather --engine graphviz", "install graphviz"),
        ("iris --target sepallength --algorithm id3", "--algorithm cart"),
    ],
)
def test_bad_input_gets_one_line_and_changes_no_file(cli, monkeypatch, arguments, message):
    monkeypatch.setenv("PATH", "")
    files = {"empty.csv": "", "header.csv": "a,b\n", "table.txt": "a,b\nx,y\nz,w\n", "old.svg": "mine"}
    for name, content in files.items():
        Path(name).write_text(content)
    status, out, err = cli("draw", "-o", "old.svg", *arguments.split())
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert message in err
    assert {path.name: path.read_text() for path in Path().iterdir()} == files


def test_bad_usage_has_its_own_status(cli):
    assert cli("draw", "weather", "--no-such-option").status == 2


def test_ctrl_c_leaves_no_partial_file(cli, monkeypatch):
    def interrupted(path, content):
        with path.open("wb") as stream:
            stream.write(content[:10])
        raise KeyboardInterrupt

    Path("t.svg").write_text("mine")
    monkeypatch.setattr(Path, "write_bytes", interrupted)
    assert cli("draw", "weather", "-o", "t.svg").status == 130
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"t.svg": "mine"}


def test_a_saved_tree_draws_as_its_table_does(cli):
    cli("draw", "penguins", "-o", "t.json")
    assert cli("draw", "t.json").out == cli("draw", "penguins").out != ""


def test_held_out_rows_are_not_listed_in_nodes(cli):
    out = cli("draw", "weather", "--prune", "post", "--holdout", "0.3", "--show", "rows,samples").out
    assert "n = 10" in out.splitlines()[0]
    assert out.splitlines()[0].count(",") == 9


def test_each_listed_data_set_has_its_rows_and_target(cli):
    entries = [entry.split() for entry in cli("datasets").out.split("\n\n")]
    assert len(entries) == 13
    for name, rows, _, _, target, *_ in entries:
        assert cli("draw", name).err.startswith(
            f"Read {int(rows[1:].replace(',', '')):,} rows. Target: '{target[:-1]}'"
        )

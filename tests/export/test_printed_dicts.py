"""A dict as a student's program prints it, and as the student pastes it."""

import io
import json
import random
import sys

import numpy as np
import pytest

import dtviz
from dtviz.importers.formats import read_tree
from dtviz.importers.sources import source_of
from dtviz.importers.tree_file import ImportOptions, TreeFile

SKY = {"sky": {"clear": "go", "wet": "stay"}}
SKY_ROWS = ("sky\nclear\nwet\n", ["go", "stay"])
SIZE_ROWS = ("size\n1\n9\n", ["small", "big"])
CASES = {
    "assignment.txt": ("tree = {'sky': {'clear': 'go', 'wet': 'stay'}}", *SKY_ROWS),
    "pasted.txt": ("{'sky': {'clear': 'go', 'fog': 'wait',\n         'wet': 'stay', 'ice': 'stay'}}", *SKY_ROWS),
    "label-leaves.dict": ("{'sky': {'clear': {'label': 'go'}, 'wet': {'label': 'stay'}}}", *SKY_ROWS),
    "numpy.dict": ("{'sky': {np.str_('clear'): np.str_('go'), np.str_('wet'): np.str_('stay')}}", *SKY_ROWS),
    "less-than.dict": ("{'size': {'<2.5': 'small', '>=2.5': 'big'}}", *SIZE_ROWS),
    "list-form.dict": ("{'size <= 2.5': ['small', 'big']}", *SIZE_ROWS),
    "tuples.dict": ("{'size': {('<=', 2.5): 'small', ('>', 2.5): 'big'}}", *SIZE_ROWS),
    "chinese-bounds.dict": ("{'重量': {'小于2.5': '轻', '大于2.5': '重'}}", "重量\n1\n9\n", ["轻", "重"]),
}


def tree_from_text(text, columns=()):
    return read_tree(TreeFile("The text", text.encode(errors="replace"), "utf-8"), ImportOptions(columns=columns))


@pytest.mark.parametrize("name", CASES)
def test_each_shape_draws_and_predicts(name, cli, tmp_path):
    text, rows, answers = CASES[name]
    (tmp_path / name).write_text(text + "\n", "utf-8")
    (tmp_path / "new.csv").write_text(rows, "utf-8")
    drawn = cli("draw", name)
    assert drawn.status == 0 and all(f"→ {answer}" in drawn.out for answer in answers)
    assert [line.split(",")[1] for line in cli("predict", name, "new.csv").out.splitlines()[1:]] == answers


@pytest.mark.parametrize(
    "text",
    [
        "Gains: {'sky': 0.97, 'wind': 0.02}\nThe tree is: {'sky': {'clear': 'go', 'wet': 'stay'}}\nAccuracy: 1.0\n",
        "{'sky': {'clear': 'go'}}\n{'sky': {'clear': 'go', 'wet': 'stay'}}\n{'go': 3, 'stay': 2}\n",
        "Out[3]: {u'sky': {b'clear': b'go', b'wet': b'stay',},}  # done",
        "{‘sky’：{“clear”：’go’，‘wet’：‘stay’}}",
        "{'sky': {'clear': 'go', 'fog': None, 'ice': {}, 'wet': 'stay'}}",
        "defaultdict(<class 'dict'>, {'sky': OrderedDict({'clear': 'go', 'wet': 'stay'})})",
        "```python\nmy_tree: dict = {\n\t'sky': {\n\t\t'clear': 'go',  # sunny\n\t\t'wet': 'stay'}}\n```",
        json.dumps(SKY, indent=2),
    ],
)
def test_the_tree_is_found_in_what_was_pasted(text, tmp_path):
    (path := tmp_path / "answer.out").write_text(text, "utf-8")
    assert source_of(path).kind == "tree"
    assert dtviz.to_dict(dtviz.load_tree(path)) == SKY


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{'x<=0.38': {'否': 'b', '是': 'a'}}", {"x": {"> 0.38": "b", "<= 0.38": "a"}}),
        ("{'x > 3?': {True: 'a', False: 'b'}}", {"x": {"> 3": "a", "<= 3": "b"}}),
        ("{'x=red': {'yes': 'a', 'no': 'b'}}", {"x": {"red": "a", "!= red": "b"}}),
        ("{'x = red': ['a', 'b']}", {"x": {"red": "a", "!= red": "b"}}),
        ("{'x=red': {1: 'a', 0: 'b'}}", {"x=red": {1: "a", 0: "b"}}),
        ("{'x': {'<=np.float64(0.5)': 'a', '>np.float64(0.5)': 'b'}}", {"x": {"<= 0.5": "a", "> 0.5": "b"}}),
        ("{'x': {'<=30': 'a', '>40': 'b'}}", {"x": {"<=30": "a", ">40": "b"}}),
        ("{'x': {'in stock': 'a', 'in transit': 'b'}}", {"x": {"in stock": "a", "in transit": "b"}}),
        ("{2: {np.int64(0): np.True_, np.int64(1): np.False_}}", {2: {0: True, 1: False}}),
        ("{'x': {'p': 'a', nan: 'b'}}", {"x": {"== 'p'": "a", "in [] or missing": "b"}}),
        ('{"x": {"\\ud83c\\udf49": true}}', {"x": {"🍉": True}}),
        ("'yes'", "yes"),
    ],
)
def test_what_the_keys_mean(text, expected):
    assert repr(dtviz.to_dict(tree_from_text(text))) == repr(expected)


def test_a_known_column_is_no_question():
    tree = tree_from_text("{'age>30': {'yes': 'a', 'no': 'b'}}", columns=["age>30"])
    assert dtviz.predict(tree, {"age>30": "no"}).classes == ["b"]


def test_bands_at_one_split_are_bands_at_the_next():
    bands = {"age": {"<=30": "a", ">30": "b"}}
    tree = dtviz.from_dict({"x": {0: bands, 1: {"age": {"<=30": "b", ">30": "a", "unknown": "a"}}}})
    assert dtviz.predict(tree, {"x": 0, "age": ">30"}).classes == ["b"]


def test_numpy_values_in_a_dict_become_plain():
    tree = dtviz.from_dict({np.str_("x"): {("<=", np.float64(2.5)): np.int64(0), (">", np.float64(2.5)): np.int64(1)}})
    assert repr(dtviz.to_dict(tree)) == "{'x': {'<= 2.5': 0, '> 2.5': 1}}"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_any_encoding_in_a_file_or_on_standard_input(encoding, cli, tmp_path, monkeypatch):
    tree = dtviz.to_dict(dtviz.id3("watermelon"))
    (tmp_path / "t.txt").write_bytes(content := f"决策树：{tree}\r\n".encode(encoding))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert cli("draw", "t.txt", "--format", "dict").out == cli("draw", "-", "--format", "dict").out == f"{tree}\n"


def test_a_saved_tree_on_standard_input(cli, monkeypatch):
    saved = cli("draw", "weather", "--format", "json").out
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(saved.encode())))
    assert cli("draw", "-").out == cli("draw", "weather").out


@pytest.mark.parametrize(
    "table",
    [
        "meta,y\n\"{'a': {'b': 1}}\",yes\n",
        "meta\ty\n{'a': {'b': 1}}\tyes\n",
        "y;meta\nyes;{'a': {'b': 1}}\n",
        "y meta\nyes {'a': {'b': 1}} 3\n",
        "@relation r\n@attribute a {x,y}\n@attribute c {p,q}\n@data\n{0 x, 1 p}\n",
        "{x},{y}\n1,2\n",
    ],
)
def test_a_dict_in_a_cell_leaves_the_file_a_table(table, tmp_path):
    (path := tmp_path / "t.txt").write_text(table)
    assert source_of(path).kind == "table"


def test_a_long_dict_is_known_by_its_start_and_may_be_deep(tmp_path):
    text = "{'问': {'stop': 'no', 'go': " * 3000 + "'end'" + "}}" * 3000
    (path := tmp_path / "t.txt").write_text(text, "utf-16")
    assert source_of(path).kind == "tree" and len(dtviz.load_tree(path)) == 6001


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{'a': {'x': {'b': {'p': 'yes'}}", "line 1: it ends before its brackets close"),
        ("{'a': {'x': {'b': {'p': 1}}}},\n 'y': {'c': {'q': 2}}}}", "closes more brackets"),
        ("{'a': {'x': 'yes'\n 'y': 'no'}}", "line 2: .* where ',' belongs"),
        ("{'a': {'x': 'yes', 'x': 'no'}}", "'x' is there twice"),
        ("{'a': {'x': open('ran', 'w')}}", "where quoted text or a number belongs"),
        ("{'a': {'<= 2': 'yes', '> 3': 'no'}}", "overlap or leave a hole"),
        ("{'a': {'<=2': 'yes', '>=2': 'no'}}", "overlap or leave a hole"),
        ("{'a': ['yes', 'no']}", "under a question"),
        ("a,b\n1,2\n", "holds no tree"),
        (" \n", "is empty"),
    ],
)
def test_a_broken_dict_is_refused_with_the_cause(text, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(dtviz.TreeError, match=message):
        tree_from_text(text)
    assert not any(tmp_path.iterdir())


def test_a_damaged_dict_opens_or_gets_a_message():
    dice, whole = random.Random(0), repr(dtviz.to_dict(dtviz.id3("weather-numeric")))
    outcomes = set()
    for _ in range(300):
        cut = dice.randrange(len(whole))
        piece = dice.choice([*"{}[]():,'\"\\", "nan", "None", "1e999", "np.str_(", ""])
        try:
            tree_from_text(whole[:cut] + piece + whole[cut + dice.randrange(8) :])
            outcomes.add("opened")
        except dtviz.TreeError:
            outcomes.add("refused")
    assert outcomes == {"opened", "refused"}


def test_data_fills_in_the_figures(cli, tmp_path):
    (tmp_path / "t.txt").write_text(f"myTree = {dtviz.to_dict(dtviz.id3('weather'))}")
    lines = cli("draw", "t.txt", "--data", "weather").out.splitlines()
    assert "0.940" in lines[0] and "0.247" in lines[0]

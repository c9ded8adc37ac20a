"""What editors, type checkers and `help()` see of the public functions."""

import ast
import doctest
import inspect
import re
import runpy
from pathlib import Path

import pytest

import dtviz
from support import PROJECT, module

FUNCTIONS = [name for name in dtviz.__all__ if name.islower()]
sync_api = runpy.run_path(str(PROJECT / "scripts" / "sync_api.py"))


@pytest.mark.parametrize("path", sync_api["modules"](), ids=lambda path: path.name)
def test_the_signatures_have_the_declared_options(path):
    assert path.read_text("utf-8") == sync_api["synced"](path), "Run: python scripts/sync_api.py"


def test_type_checkers_see_the_names_that_python_loads():
    imports = [
        each for each in ast.walk(ast.parse(Path(dtviz.__file__).read_text())) if isinstance(each, ast.ImportFrom)
    ]
    homes = {name.name: each.module for each in imports if each.module.startswith("dtviz") for name in each.names}
    assert sorted(homes) == sorted(dtviz.__all__)
    assert homes == {name: getattr(dtviz, name).__module__ for name in homes}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_each_parameter_is_named_typed_and_explained(name):
    function = getattr(dtviz, name)
    for parameter in inspect.signature(function).parameters.values():
        assert parameter.kind != parameter.VAR_KEYWORD and parameter.annotation is not parameter.empty
        assert re.search(rf"^ +\*?{parameter.name}: ", function.__doc__, re.M), parameter.name


@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_examples(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for library in {"xgboost", "lightgbm"} & set(re.findall(r"\w+", getattr(dtviz, name).__doc__.split("Example:")[1])):
        module(library)
    example = doctest.DocTestParser().get_doctest(getattr(dtviz, name).__doc__, {"dtviz": dtviz}, name, None, 0)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert attempted and not failed


def test_an_error_names_the_keyword_in_python_and_the_flag_on_the_command_line(cli):
    assert "Error: --max-depth must be" in cli("draw", "weather", "--max-depth", "-1").err
    with pytest.raises(dtviz.OptionError, match=r"^max_depth must be"):
        dtviz.id3("weather", max_depth=-1)
    with pytest.raises(dtviz.OptionError, match="Did you mean 'max_depth'"):
        dtviz.id3("weather", maxdepth=1)


def test_no_message_outside_the_command_line_spells_a_flag():
    flags = [
        (path.name, each.value)
        for path in (PROJECT / "dtviz").rglob("*.py")
        if "cli" not in path.parts
        for call in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(call, ast.Call) and re.search(r"Error$|\.(warning|info)$", ast.unparse(call.func))
        for each in ast.walk(call)
        if isinstance(each, ast.Constant) and re.search(r"(?<!<!)--[a-z]", str(each.value))
    ]
    assert flags == []


def test_with_holdout_a_node_lists_the_rows_that_it_counts():
    tree = dtviz.id3("weather", prune="post", holdout=0.3)
    root = dtviz.to_text(tree, data="weather", show="samples,rows").splitlines()[0]
    assert "n = 10" in root and len(root.split("rows ")[1].split(",")) == 10


def test_prune_is_pruning_while_learning():
    tree = dtviz.id3("watermelon-train", prefer="脐部")
    for method, leaves in (("pre", 3), ("post", 7)):
        pruned = dtviz.prune(tree, "watermelon-validation", method)
        learnt = dtviz.id3("watermelon-train", prefer="脐部", prune=method, validation="watermelon-validation")
        assert dtviz.to_dict(pruned, stats=True) == dtviz.to_dict(learnt, stats=True)
        assert sum(not pruned[node] for node in pruned) == leaves
        assert dtviz.predict(pruned, "watermelon-validation").accuracy == pytest.approx(5 / 7)
    assert len(tree) == 16


def test_a_markdown_file_is_kept_up_to_date_from_python(tmp_path):
    (page := tmp_path / "page.md").write_text("<!-- dtviz:tree -->\n<!-- /dtviz:tree -->\n")
    figure = dtviz.draw(dtviz.id3("weather"))
    with pytest.raises(dtviz.OutputError, match="stale"):
        figure.insert_into(page, check=True)
    assert figure.insert_into(page) and not figure.insert_into(page, check=True)
    assert "overcast" in page.read_text("utf-8")


def test_another_algorithms_option_is_not_taken_for_a_misspelling():
    with pytest.raises(dtviz.OptionError, match=r"dtviz\.c45 has no option 'criterion', but dtviz\.fit has"):
        dtviz.c45("weather", criterion="gini")


def test_a_node_whose_counts_were_cleared_is_drawn():
    tree = dtviz.id3("weather")
    tree.nodes[1]["counts"] = None
    assert "sunny → humidity?" in dtviz.to_text(tree)


def test_equal_leaves_share_no_counts():
    tree = dtviz.id3("watermelon")
    counts = [attributes["counts"] for attributes in tree.nodes.values()]
    assert counts.count({"是": 1, "否": 0}) > 1 and len(set(map(id, counts))) == len(tree)

"""Saved models open without their library, and a damaged or unsafe file gets one clear error."""

import json
import pickle
import random
import re
import sys

import numpy as np
import pytest
import ubjson

import dtviz

# The fields that matter of what XGBoost 3.2 and LightGBM 4.7 save.
XGBOOST = json.dumps(
    {
        "learner": {
            "attributes": {},
            "feature_names": ["sky", "wind"],
            "feature_types": ["c", "float"],
            "gradient_booster": {
                "model": {
                    "cats": {"enc": [{"offsets": [0, 3, 6], "values": list(b"drywet")}, {"offsets": [], "values": []}]},
                    "gbtree_model_param": {"num_parallel_tree": "1", "num_trees": "1"},
                    "tree_info": [0],
                    "trees": [
                        {
                            "categories": [1],
                            "categories_nodes": [0],
                            "categories_segments": [0],
                            "categories_sizes": [1],
                            "default_left": [1, 0, 0, 0, 0],
                            "left_children": [1, 3, -1, -1, -1],
                            "right_children": [2, 4, -1, -1, -1],
                            "split_conditions": [1e-45, 2.5, -0.5, 0.4, -0.1],
                            "split_indices": [0, 1, 0, 0, 0],
                            "sum_hessian": [9.5, 6.0, 3.5, 4.0, 2.0],
                            "tree_param": {"size_leaf_vector": "1"},
                        }
                    ],
                },
                "name": "gbtree",
            },
            "learner_model_param": {"base_score": "[2.5E-1]", "num_class": "0", "num_feature": "2"},
            "objective": {"name": "binary:logistic"},
        }
    }
)
LIGHTGBM = """tree
version=v4
num_tree_per_iteration=1
objective=binary sigmoid:1
feature_names=sky wind
feature_infos=-1:0:1 [0:9]

Tree=0
num_leaves=3
split_feature=0 1
threshold=0 2.4000000000000004
decision_type=1 8
left_child=1 -1
right_child=-2 -3
leaf_value=0.4 -0.5 -0.1
leaf_count=16 14 8
internal_count=38 24
cat_boundaries=0 1
cat_threshold=1
is_linear=0

end of trees

pandas_categorical:[["dry", "wet"]]
"""


@pytest.mark.parametrize("text", [XGBOOST, LIGHTGBM], ids=["xgboost", "lightgbm"])
def test_a_file_needs_no_library(text, tmp_path, monkeypatch):
    for name in ("xgboost", "lightgbm", "sklearn"):
        monkeypatch.setitem(sys.modules, name, None)
    path = tmp_path / "model.txt"
    path.write_text(text)
    rows = {"sky": ["wet", "dry", "dry", "dry"], "wind": [0, 2.4, 2.5, None]}
    assert dtviz.predict(dtviz.load_tree(path), rows).values.tolist() == [-0.5, 0.4, -0.1, -0.1]
    with pytest.raises(dtviz.OutputError, match="also an input"):
        dtviz.draw(path).save(path)


@pytest.mark.parametrize("text", [XGBOOST, LIGHTGBM], ids=["xgboost", "lightgbm"])
def test_damage_gives_a_message(text, tmp_path):
    chooser, path, refused = random.Random(0), tmp_path / "model", 0
    tokens = list(re.finditer(r'[-\w.]+|"[^"]*"', text))
    for _ in range(90):
        token = chooser.choice(tokens)
        other = chooser.choice(["", "0", "-1", "1", "99", "1e999", "NaN", "null", "[]", "{}", '"x"', "0.5", "9" * 12])
        rest = text[token.end() :] if chooser.random() < 0.9 else ""
        path.write_text(text[: token.start()] + other + rest)
        try:
            dtviz.to_text(dtviz.from_xgboost(path))
        except dtviz.DtvizError:
            refused += 1
    assert 30 < refused < 90


def test_damage_to_a_binary_file_gives_a_message(tmp_path):
    chooser, path, whole, refused = random.Random(0), tmp_path / "model.ubj", ubjson.dumpb(json.loads(XGBOOST)), 0
    for _ in range(60):
        place = chooser.randrange(len(whole))
        path.write_bytes(whole[:place] + chooser.randbytes(1) + whole[place + 1 :] * (chooser.random() < 0.8))
        try:
            dtviz.to_text(dtviz.from_xgboost(path))
        except dtviz.DtvizError:
            refused += 1
    assert 30 < refused < 60


def test_a_binary_file_says_what_to_install(tmp_path, monkeypatch):
    (tmp_path / "model.ubj").write_bytes(ubjson.dumpb(json.loads(XGBOOST)))
    monkeypatch.setitem(sys.modules, "ubjson", None)
    with pytest.raises(dtviz.TreeError, match="pip install py-ubjson"):
        dtviz.load_tree(tmp_path / "model.ubj")


def test_category_names_are_whole_from_xgboost_3_4_on():
    saved = json.loads(XGBOOST)
    encoding = {"offsets": [0, 3, 6], "values": np.frombuffer("干湿".encode(), np.int8).tolist()}
    saved["learner"]["gradient_booster"]["model"]["cats"]["enc"][0] = encoding
    tree = dtviz.from_xgboost(saved | {"version": [3, 4, 1]})
    assert dtviz.predict(tree, {"sky": ["湿", "干"], "wind": [0, 0]}).values.tolist() == [-0.5, 0.4]
    # Before that, the same bytes are what is left of two names of three characters.
    with pytest.raises(dtviz.TreeError, match="2 categories of 'sky'"):
        dtviz.from_xgboost(saved | {"version": [3, 2, 0]})


class Trap:
    def __reduce__(self):
        return pytest.fail, ("the file was unpickled",)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("model.pkl", pickle.dumps(Trap(), 0), "a pickle"),
        ("model.sav", pickle.dumps(Trap(), 2), "a pickle"),
        ("model.json", pickle.dumps(Trap(), 5), "a pickle"),
        ("model.joblib", b"x\x9c\x01\x02", "a pickle"),
        ("model.model", b"binf\0\0\0?", "XGBoost's old binary format"),
        ("model.cbm", b"CBM1\0\0", "a CatBoost model"),
        ("model.onnx", b"\x08\x07", "an ONNX model"),
    ],
)
def test_files_that_are_refused_by_name(cli, tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    refused = cli("draw", name)
    assert refused.status == 1
    assert f"{name} is {message}" in refused.err.replace("a model in ", "")


def test_what_is_no_tree_is_refused():
    for source, message in (("iris", "a table, not a tree"), (dtviz.load_dataset("iris"), "a table"), (3, "not int")):
        with pytest.raises(dtviz.TreeError, match=message):
            dtviz.draw(source)


def test_edited_facts_about_the_model_do_no_harm(tmp_path):
    (tmp_path / "model.json").write_text(XGBOOST)
    tree = dtviz.from_xgboost(tmp_path / "model.json")
    tree.graph["model"] |= {"count": "many", "classes": 3, "base_score": [], "indicators": {"wind": 1}, "new": 1}
    assert "Each leaf is a score" in dtviz.to_text(tree)

"""PMML's TreeModel. The files in pmml/ are sklearn2pmml's, and predictions.csv holds what their models predict."""

from pathlib import Path

import pandas as pd
import pytest

import dtviz

FOLDER = Path(__file__).with_name("pmml")


@pytest.fixture
def load(tmp_path):
    def call(nodes, settings="", fields="", before=""):
        (path := tmp_path / "model.xml").write_text(
            f"""<?xml version="1.0"?>{before}
            <PMML xmlns="http://www.dmg.org/PMML-4_1"><DataDictionary>
              <DataField name="age" optype="continuous" dataType="double"/>
              <DataField name="size" optype="ordinal" dataType="string">
                <Value value="small"/><Value value="medium"/><Value value="very large"/></DataField>
              <DataField name="buys" optype="categorical" dataType="string">
                <Value value="no"/><Value value="yes"/></DataField></DataDictionary>
              <TreeModel functionName="classification" {settings}>
                <MiningSchema><MiningField name="buys" usageType="predicted"/>{fields}</MiningSchema>
                {nodes}</TreeModel></PMML>"""
        )
        return dtviz.load_tree(path)

    return call


def node(predicate, no, yes, *children, more=""):
    counts = f'<ScoreDistribution value="no" recordCount="{no}"/><ScoreDistribution value="yes" recordCount="{yes}"/>'
    score = "yes" if yes > no else "no"
    return f'<Node score="{score}" recordCount="{no + yes}" {more}>{predicate}{counts}{"".join(children)}</Node>'


def simple(field, operator, value=None):
    return f'<SimplePredicate field="{field}" operator="{operator}"' + (
        "/>" if value is None else f' value="{value}"/>'
    )


def compound(operator, *parts):
    return f'<CompoundPredicate booleanOperator="{operator}">{"".join(parts)}</CompoundPredicate>'


def among(values, operator="isIn"):
    array = f'<Array type="string">{values}</Array>'
    return f'<SimpleSetPredicate field="size" booleanOperator="{operator}">{array}</SimpleSetPredicate>'


def rows_reached(tree, **columns):
    return [leaf and tree.nodes[leaf]["samples"] for leaf in dtviz.predict(tree, columns).leaves]


@pytest.mark.parametrize("name", ["classes", "onehot", "scaled", "ordinal", "forest"])
def test_what_sklearn2pmml_writes(name):
    rows = pd.read_csv(FOLDER / "predictions.csv")
    tree = dtviz.from_sklearn(FOLDER / f"{name}.pmml", 1 if name == "forest" else None)
    ours = dtviz.predict(tree, rows)
    assert (ours.classes if ours.labels else ours.values.round(6).tolist()) == rows[name].tolist()
    assert set(tree.graph["features"]) <= {"weight", "colour", "count", "size", "change"}
    assert all("samples" not in each for each in tree.nodes.values())


def test_thresholds_on_scaled_columns_are_short_and_fills_decide_missing_values():
    text = dtviz.to_text(dtviz.load_tree(FOLDER / "scaled.pmml"))
    assert "> 99.6097 or missing" in text and "thresholds are rounded" in text


def test_data_fills_in_the_rows():
    rows = pd.read_csv(FOLDER / "predictions.csv").iloc[:, :6].rename(columns={"classes": "y"})
    tree = dtviz.from_sklearn(FOLDER / "classes.pmml", data=rows)
    assert tree.nodes[0]["counts"] == rows["y"].value_counts().to_dict()


def test_r_with_surrogates_and_a_default_child(load):
    young = compound("surrogate", simple("age", "lessThan", 30), among("small"))
    old = compound("surrogate", simple("age", "greaterOrEqual", 30), among('medium "very large"'))
    children = node(young, 9, 1, more='id="2"'), node(old, 5, 15, more='id="3"')
    tree = load(node("<True/>", 14, 16, *children, more='defaultChild="3"'), 'missingValueStrategy="defaultChild"')
    assert rows_reached(tree, age=[29.9, 30, None]) == [10, 20, 20]
    text = dtviz.to_text(tree)
    assert "< 30" in text and "missing values another way" in text and "rounded" not in text
    assert tree.nodes[0]["counts"] == {"no": 14, "yes": 16}


def test_knime_with_a_branch_for_each_category(load):
    children = node(simple("size", "equal", "small"), 3, 0), node(simple("size", "equal", "very large"), 0, 4)
    tree = load(node("<True/>", 3, 4, *children), 'missingValueStrategy="lastPrediction"')
    assert dtviz.to_dict(tree) == {"size": {"small": "no", "very large": "yes"}}
    assert dtviz.predict(tree, {"size": "medium"}).leaves == [0]


def test_spss_with_several_ranges_and_a_branch_for_missing_values(load):
    def between(low, high, missing="<False/>"):
        return compound("surrogate", compound("and", low or "<True/>", high or "<True/>"), missing)

    over_20, over_40 = simple("age", "greaterThan", 20), simple("age", "greaterThan", 40)
    low = node(between("", simple("age", "lessOrEqual", 20)), 1, 0)
    middle, high = between(over_20, simple("age", "lessOrEqual", 40), "<True/>"), node(between(over_40, ""), 4, 0)
    tree = load(node("<True/>", 5, 2, low, node(middle, 0, 2), high))
    assert rows_reached(tree, age=[20, 20.1, 40, 41, None]) == [1, 2, 2, 4, 2]
    assert tree.nodes[2]["counts"] == {"no": 4, "yes": 2}
    middle, unknown = middle.replace("<True/>", "<False/>"), node(simple("age", "isMissing"), 0, 8)
    tree = load(node("<True/>", 5, 10, low, node(middle, 0, 2), high, unknown))
    assert rows_reached(tree, age=[20, 40, 1e9, None]) == [1, 2, 4, 8]


def test_ordinal_cuts_and_sets_with_missing_values(load):
    first = node(compound("or", simple("size", "lessOrEqual", "medium"), simple("size", "isMissing")), 1, 0)
    tree = load(node("<True/>", 1, 2, first, node(among("small medium", "isNotIn"), 0, 2)))
    assert rows_reached(tree, size=["small", "medium", "very large", "new", None]) == [1, 1, 2, 2, 1]


def test_a_last_branch_that_takes_every_row(load):
    tree = load(node("<True/>", 1, 2, node(simple("age", "greaterThan", 5), 1, 0), node("<True/>", 0, 2)))
    assert rows_reached(tree, age=[5, 6, None]) == [2, 1, 2]


@pytest.mark.parametrize(
    ("nodes", "before", "message"),
    [
        (node("<True/>", 1, 0), '<!DOCTYPE PMML [<!ENTITY a "b">]>', "declares XML entities"),
        (node("<True/>", 1, 0)[:-3], "", "line 10: the XML is cut short"),
        (node("<True/>", 1, 0, node("", 1, 0)), "", "no predicate"),
        (
            node("<True/>", 1, 0, node(compound("and", among("small"), simple("age", "lessThan", 1)), 1, 0)),
            "",
            "fields",
        ),
        ("<Node><True/>" * 5000 + "</Node>" * 5000, "", "too deep"),
    ],
    ids=["entities", "cut short", "no predicate", "two fields", "deep"],
)
def test_refusals(load, nodes, before, message):
    with pytest.raises(dtviz.TreeError, match=message):
        load(nodes, before=before)


def test_another_kind_of_model_is_refused(cli, tmp_path):
    (tmp_path / "model.pmml").write_text("<PMML><RegressionModel/></PMML>")
    assert "holds no TreeModel" in cli("draw", "model.pmml").err

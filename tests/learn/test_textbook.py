"""The worked examples of Zhou, Quinlan, Russell and Norvig, and Li Hang."""

from operator import attrgetter

import numpy as np
import pytest

import dtviz
from dtviz.learn.options import LearnOptions
from dtviz.learn.working.explain import explain
from support import reference


def close(expected):
    return pytest.approx(expected, abs=5.1e-7)


def outline(tree, node=0, weights=False):
    """The tree on one line, with * on an empty branch."""
    attributes = tree.nodes[node]
    if "feature" not in attributes:
        weight = f" {attributes['samples']:.3g}" if weights else ""
        return attributes["prediction"] + ("*" if attributes["reason"] == "empty" else weight)
    branches = [
        f"{edge['op'].strip('=') and edge['op']}{edge['value']} {outline(tree, child, weights)}"
        for child, edge in tree[node].items()
    ]
    return f"{attributes['feature']}({', '.join(branches)})"


def under(tree, *values):
    node = 0
    for value in values:
        (node,) = (child for child, edge in tree[node].items() if edge["value"] == value)
    return node


def lesson(name, **options):
    return explain(dtviz.read_table(reference(f"data/{name}.csv")), LearnOptions(**options))


def figures(study, figure="gain"):
    return [attrgetter(figure)(candidate) for candidate in study.candidates if candidate.valid]


def winners(tree, *values):
    attributes = tree.nodes[under(tree, *values)]
    return [attributes["feature"], *attributes["ties"]], attributes["gain"]


def printed_table(heading):
    """The rows of the first table after some text in textbook.md, as lists of cells."""
    text = reference("textbook.md").read_text("utf-8").split(heading, 1)[1]
    lines = text[text.index("\n|") + 1 :].split("\n\n")[0].splitlines()[2:]
    return [[cell.strip() for cell in line.strip("|").split("|")] for line in lines]


@pytest.mark.parametrize(
    ("name", "path", "heading", "columns"),
    [
        (
            "watermelon2",
            [],
            "## Watermelon 2.0 ",
            {"gain": 1, "split_information": 3, "gain_ratio": 5, "gini_index": 6},
        ),
        ("watermelon2", ["清晰"], "Under 纹理=清晰", {"gain": 1, "gain_ratio": 3, "gini_index": 4}),
        ("watermelon2-alpha", [], "## Watermelon 2.0α", {"known.entropy": 2, "gain": 4}),
        ("weather-nominal", [], "## Weather", {"gain": 1, "split_information": 3, "gain_ratio": 4}),
        ("loan", [], "## Loan", {"gain": 1, "gain_ratio": 3}),
    ],
)
def test_tables_of_candidates(name, path, heading, columns):
    explanation = lesson(name)
    study = explanation.node(under(explanation.unpruned, *path))
    printed = {row[0]: row for row in printed_table(heading)}
    for figure, column in columns.items():
        expected = [float(printed[each.feature][column].split()[0]) for each in study.candidates if each.valid]
        assert len(expected) >= 4
        assert figures(study, figure) == close(expected)


def test_watermelon():
    tree = dtviz.id3("watermelon")
    assert outline(tree) == (
        "纹理(清晰 根蒂(蜷缩 是, 稍蜷 色泽(青绿 是, 乌黑 触感(硬滑 是, 软粘 否), 浅白 是*), 硬挺 否), "
        "稍糊 触感(硬滑 否, 软粘 是), 模糊 否)"
    )
    assert len(tree) == 14
    assert (tree.nodes[0]["entropy"], tree.nodes[0]["gain"]) == close((0.997503, 0.380592))
    assert tree.nodes[under(tree, "清晰")]["entropy"] == close(0.764205)
    assert winners(tree, "清晰") == (["根蒂", "脐部", "触感"], close(0.458106))
    assert winners(tree, "清晰", "稍蜷") == (["色泽", "触感"], close(0.251629))
    assert winners(tree, "稍糊") == (["触感"], close(0.721928))


def test_people():
    assert outline(dtviz.id3("people")) == "身高(高 颜色(白 男, 黑 女), 低 女)"


def test_watermelon_by_other_criteria():
    by_ratio, by_gini = (dtviz.id3("watermelon", criterion=each) for each in ("gain-ratio", "gini"))
    assert [by_ratio.nodes[1][key] for key in ("feature", "score", "gain")] == close(["触感", 0.498865, 0.458106])
    assert [by_gini.nodes[0][key] for key in ("feature", "score", "gain")] == close(["纹理", 0.277124, 0.380592])
    assert by_gini.nodes[1]["ties"] == ["脐部", "触感"]
    assert lesson("watermelon2").node(0).gini == close(0.498270)


def test_row_numbers_as_a_category():
    table = dtviz.read_table("watermelon", categorical="编号")
    numbers = explain(table, LearnOptions()).node(0).candidate("编号")
    found = numbers.gain, numbers.split_information, numbers.gain_ratio, numbers.gini_index
    assert found == close((0.997503, 4.087463, 0.244040, 0))


def pruned(method, **options):
    options = LearnOptions(prune=method, validation="watermelon-validation", **options)
    return explain(dtviz.load_dataset("watermelon-train"), options)


def rows_right(explanation, tree):
    validation = explanation.validation
    right = dtviz.predict(tree, "watermelon-validation").codes == validation.target.codes
    return [int(validation.row_id(row)) for row in np.flatnonzero(right)]


def steps(tree):
    return [(d["feature"], round(d["before"] * 7), round(d["after"] * 7), d["outcome"]) for d in tree.graph["pruning"]]


def test_the_tree_before_hold_out_pruning():
    explanation = pruned("post", prefer="脐部")
    tree = explanation.unpruned
    assert figures(explanation.node(0)) == close([0.275489, 0.114525, 0.173534, 0.173534, 0.275489, 0])
    assert outline(tree) == (
        "脐部(凹陷 色泽(青绿 是, 乌黑 是, 浅白 否), 稍凹 根蒂(蜷缩 否, 稍蜷 色泽(青绿 是, "
        "乌黑 纹理(清晰 否, 稍糊 是, 模糊 是*), 浅白 是*), 硬挺 是*), 平坦 否)"
    )
    assert winners(tree) == (["脐部", "色泽"], close(0.275489))
    assert winners(tree, "凹陷") == (["色泽", "根蒂", "纹理"], close(0.811278))
    assert winners(tree, "稍凹") == (["根蒂", "敲声", "触感"], close(0.311278))
    assert winners(tree, "稍凹", "稍蜷") == (["色泽", "纹理"], close(0.251629))
    assert winners(tree, "稍凹", "稍蜷", "乌黑") == (["纹理"], close(1))
    assert rows_right(explanation, tree) == [4, 11, 12]


def test_pre_pruning():
    explanation = pruned("pre", prefer="脐部")
    assert outline(explanation.tree) == "脐部(凹陷 是, 稍凹 是, 平坦 否)"
    assert steps(explanation.tree) == [("脐部", 3, 5, "kept"), ("色泽", 5, 4, "pruned"), ("根蒂", 5, 5, "pruned")]
    assert rows_right(explanation, explanation.tree) == [4, 5, 8, 11, 12]


def test_post_pruning():
    explanation = pruned("post", prefer="脐部")
    assert outline(explanation.tree) == (
        "脐部(凹陷 是, 稍凹 根蒂(蜷缩 否, 稍蜷 色泽(青绿 是, 乌黑 是, 浅白 是*), 硬挺 是*), 平坦 否)"
    )
    assert steps(explanation.tree) == [
        ("纹理", 3, 4, "pruned"),
        ("色泽", 4, 4, "kept"),
        ("色泽", 4, 5, "pruned"),
        ("根蒂", 5, 5, "kept"),
        ("脐部", 5, 3, "kept"),
    ]
    assert rows_right(explanation, explanation.tree) == [4, 5, 8, 11, 12]


def test_pruning_in_the_original_column_order():
    pre, post = pruned("pre"), pruned("post")
    assert [outline(tree) for tree in (pre.unpruned, pre.tree, post.tree)] == [
        "色泽(青绿 敲声(浊响 是, 沉闷 否, 清脆 否), "
        "乌黑 根蒂(蜷缩 是, 稍蜷 纹理(清晰 否, 稍糊 是, 模糊 是*), 硬挺 是*), 浅白 否)",
        "色泽(青绿 是, 乌黑 是, 浅白 否)",
        "色泽(青绿 是, 乌黑 根蒂(蜷缩 是, 稍蜷 是, 硬挺 是*), 浅白 否)",
    ]
    assert [len(rows_right(pre, tree)) for tree in (pre.unpruned, pre.tree, post.tree)] == [2, 4, 4]


def test_watermelon_with_numbers():
    explanation = lesson("watermelon3")
    tree = explanation.tree
    assert outline(tree) == "纹理(清晰 密度(<=0.3815 否, >0.3815 是), 稍糊 触感(硬滑 否, 软粘 是), 模糊 否)"
    assert "≤ 0.3815" in dtviz.to_text(tree)
    assert winners(tree, "稍糊")[0] == ["触感", "密度"]
    for path, feature, threshold, gain in [
        ([], "密度", 0.3815, 0.262439),
        ([], "含糖率", 0.126, 0.349294),
        (["清晰"], "密度", 0.3815, 0.764205),
        (["稍糊"], "密度", 0.56, 0.721928),
    ]:
        candidate = explanation.node(under(tree, *path)).candidate(feature)
        assert (candidate.threshold, candidate.gain) == close((threshold, gain))


def test_watermelon_with_gaps():
    explanation = lesson("watermelon2-alpha")
    tree, root = explanation.tree, explanation.node(0)
    assert outline(tree, weights=True) == (
        "纹理(清晰 根蒂(蜷缩 是 5, 稍蜷 色泽(乌黑 触感(硬滑 是 0.467, 软粘 否 1), 青绿 是 1, 浅白 是*), "
        "硬挺 否 0.467), 稍糊 敲声(浊响 脐部(凹陷 否 1, 稍凹 是 1.33, 平坦 是*), 沉闷 否 3, 清脆 否 0.333), "
        "模糊 色泽(乌黑 是 0.2, 青绿 否 0.2, 浅白 否 3))"
    )
    gains = [attributes["gain"] for attributes in tree.nodes.values() if "gain" in attributes]
    assert gains == close([0.423560, 0.387776, 0.437467, 0.902393, 0.381444, 0.985228, 0.322757])
    assert winners(tree, "模糊")[0] == ["色泽", "根蒂", "脐部"]
    assert figures(root, "known.samples") == [14] + [15] * 5
    on_known = [each.known.entropy - each.remainder for each in root.candidates]
    assert on_known == close([0.305958, 0.194002, 0.164110, 0.480035, 0.327335, 0.006475])
    texture = root.candidate("纹理")
    assert [explanation.training.row_id(row) for row in texture.missing.rows] == ["8", "10"]
    assert [child.samples for child in root.children(texture)] == close([17 * 7 / 15, 17 * 5 / 15, 17 * 3 / 15])


def test_weather():
    explanation = lesson("weather-nominal")
    tree = explanation.tree
    assert (
        outline(tree) == "outlook(sunny humidity(high no, normal yes), overcast yes, rainy windy(FALSE yes, TRUE no))"
    )
    assert tree.nodes[0]["entropy"] == close(0.940286)
    assert figures(explanation.node(under(tree, "sunny"))) == close([0.570951, 0.970951, 0.019973])


def test_weather_with_numbers():
    tree = dtviz.id3("weather-numeric")
    assert (tree.nodes[1]["gain"], tree.edges[1, 2]["value"]) == close((0.970951, 77.5))
    assert dtviz.c45("weather-numeric").edges[1, 2]["value"] == 75


def test_restaurant():
    explanation = lesson("restaurant")
    tree, root = explanation.tree, explanation.node(0)
    assert root.entropy == close(1)
    assert figures(root) == close([0, 0, 0.020721, 0.195710, 0.540852, 0.195710, 0, 0.020721, 0, 0.207519])
    assert winners(tree, "Full") == (["Hungry", "Price", "Reservation", "Type", "WaitEstimate"], close(0.251629))
    assert winners(tree, "Full", "Yes") == (["Type"], close(0.5))
    assert winners(tree, "Full", "Yes", "Thai") == (["Fri/Sat", "WaitEstimate"], close(1))
    assert outline(tree) == (
        "Patrons(Some Yes, Full Hungry(Yes Type(French Yes*, Thai Fri/Sat(No No, Yes Yes), Burger Yes, Italian No), "
        "No No), None No)"
    )


def test_loan():
    explanation = lesson("loan")
    assert outline(explanation.tree) == "有自己的房子(否 有工作(否 否, 是 是), 是 是)"
    assert explanation.node(0).entropy == close(0.970951)
    assert figures(explanation.node(1)) == close([0.251629, 0.918296, 0.473851])


def test_loan_by_one_value_against_the_rest():
    table = dtviz.read_table(reference("data/loan.csv"))
    columns = {f"{c.name}{value}": c.codes == code for c in table.features for code, value in enumerate(c.values)}
    study = explain(dtviz.read_table({**columns, "类别": table.target.codes}), LearnOptions(criterion="gini")).node(0)
    expected = {"年龄青年": 0.44, "年龄中年": 0.48, "年龄老年": 0.44, "有工作是": 0.32, "有自己的房子是": 0.266667}
    expected |= {"信贷情况非常好": 0.363636, "信贷情况好": 0.474074, "信贷情况一般": 0.32}
    assert {name: study.candidate(name).gini_index for name in expected} == close(expected)

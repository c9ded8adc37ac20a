"""Categories that run from low to high."""

import random

import pytest

import dtviz
from dtviz.table.ordering import natural_order


@pytest.mark.parametrize(
    "steps",
    [
        "A|B|C|D|F",
        "A+|A|A-|B+|B",
        "A1|A5|B2",
        "Low|Medium|High|Very High",
        "low|med|high|vhigh",
        "S|M|L|XL",
        "Jan|Feb|Sept|December",
        "Strongly disagree|Disagree|Neutral|Agree",
        "Under 18|18-25|26-35|100+",
        "< 1 year|1 year|2 years|10+ years",
        "$0-$999|$1,000-$4,999|$5k to $10k|over $10k",
        "(-5,0]|(0,100]|(100,200]",
        "2023-12|2024-02|2024-10",
        "低|中|高",
        "差|中|良|优",
        "小学|初中|高中|本科|硕士",
        "周一|周三|周日",
        "2月|10月|11月",
        "18岁以下|18-25岁|60岁以上",
        "5000以下|5000-8000|8000-1万|1-2万|2万以上",
    ],
)
def test_steps_are_put_in_order(steps):
    steps = steps.split("|")
    assert natural_order(random.Random(0).sample(steps, len(steps))) == natural_order(steps[::-1]) == steps


@pytest.mark.parametrize("values", ["red|green|blue", "A|B|AB|O", "F|M", "low|high|other", "5 kg|3 m", "b|c|e"])
def test_other_categories_have_no_order(values):
    assert natural_order(values.split("|")) is None


def test_a_recognised_order_leaves_the_values_as_they_came():
    (feature,) = dtviz.read_table({"x": ["high", "low", "mid"] * 2, "y": list("pqpqpq")}).features
    assert (feature.values, feature.order, feature.ordered) == (("high", "low", "mid"), (1, 2, 0), False)

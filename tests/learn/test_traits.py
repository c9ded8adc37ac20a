"""Code asks what an algorithm can do, and never which one it is."""

import ast

import pytest

from dtviz.tree.algorithms import ALGORITHMS
from support import PROJECT

NAMES = {*ALGORITHMS, *(name.upper() for name in ALGORITHMS)}
# Version 1 of the saved file marked an imported tree by the name alone.
ALLOWED = {"saved_format.py"}


def comparisons(source):
    for each in ast.walk(ast.parse(source)):
        if isinstance(each, ast.Compare | ast.MatchValue):
            sides = [each.value] if isinstance(each, ast.MatchValue) else [each.left, *each.comparators]
            items = [item for side in sides for item in getattr(side, "elts", [side])]
            if any(ast.unparse(item).strip("'").removesuffix(".name") in NAMES for item in items):
                yield each.lineno


@pytest.mark.parametrize("source", ["a == 'cart'", "a in ('id3', None)", "a is not C45", "ID3.name != a"])
def test_a_comparison_is_seen(source):
    assert list(comparisons(source)) == [1]


def test_no_code_compares_an_algorithms_name():
    paths = [path for path in (PROJECT / "dtviz").rglob("*.py") if path.name not in ALLOWED]
    assert [f"{path.name}:{line}" for path in paths for line in comparisons(path.read_text("utf-8"))] == []

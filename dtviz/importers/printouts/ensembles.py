"""Spark's `toDebugString` and XGBoost's text dump. Each may hold all the trees of a model."""

import re

from dtviz.importers.fitted.tree import float32_below
from dtviz.importers.printouts.nodes import (
    NUMBER,
    BrokenPrintout,
    PrintedNode,
    Printout,
    number_of,
    numbers_in,
    with_lines,
)
from dtviz.importers.tree_file import TreeFile
from dtviz.tree.splits import BranchTest

SPARK_SIGN = re.compile(r"If \(feature \d+ (?:<=|in) |of depth 0 with 1 nodes|depth=0, numNodes=1")
XGBOOST_SIGN = re.compile(r"0:(?:\[[^\n]{1,500}\] yes=\d+,no=\d|leaf=-?\d)")

# Neither is read by lines, since people also paste the repr of the text, or lose its indents.
_SPARK_PART = re.compile(
    rf"(?P<word>If|Else) \((?P<name>feature \d++) (?P<op><=|>|in|not in) (?P<value>[^)\n]++)\)"
    rf"|Predict: (?P<answer>{NUMBER})"
    r"|(?P<model>DecisionTree|TreeEnsemble|RandomForest|GBT)(?P<task>\w*+(?: classifier| regressor)?)"
)
_XGBOOST_NODE = re.compile(
    rf"(?<!\d)(?P<id>\d++):(?:leaf=(?P<score>{NUMBER})|\[(?P<test>[^\n\t]{{1,5000}}?)\] "
    rf"yes=(?P<yes>\d++),no=(?P<no>\d++)(?:,missing=(?P<missing>\d++))?(?:,gain={NUMBER})?)"
    rf"(?:,cover=(?P<cover>{NUMBER}))?"
)


def read_spark(file: TreeFile) -> list[Printout]:
    trees: list[tuple[PrintedNode, str]] = []
    # The splits that still await their Else, and the node that the next If or Predict belongs to.
    waiting: list[PrintedNode] = []
    node, model, line = None, "", 1
    for line, found in with_lines(_SPARK_PART, file.text):
        if found["model"]:
            model = model if waiting or node else found[0]
            continue
        if (found["word"] == "Else") != (node is None and bool(waiting)):
            raise BrokenPrintout(line)
        if node is None and not waiting:
            trees.append((node := PrintedNode(line), model))
        if found["answer"]:
            assert node
            node.answer, node = number_of(found["answer"]), None
            continue
        numbers = numbers_in(found["value"])
        parent = waiting.pop() if node is None else node
        waiting += [parent] * (found["word"] == "If")
        test = BranchTest(found["op"], list(map(int, numbers)) if "in" in found["op"] else numbers[0])
        parent.children.append(node := PrintedNode(line, found["name"], test))
    if waiting or node:
        raise BrokenPrintout(line)
    return [_spark_printout(root, model) for root, model in trees]


def _spark_printout(root: PrintedNode, model: str) -> Printout:
    """Without its heading, a tree predicts classes if all its answers are whole."""
    answers = [node.answer for node in Printout(root, "", "class").nodes]
    has_numbers = "egress" in model or any(isinstance(answer, float) for answer in answers)
    # The older API calls boosted trees a classifier too, although they hold numbers.
    is_boosted = model.startswith("GBT") or (has_numbers and "classifier" in model)
    predicts = "score" if is_boosted else "number" if has_numbers else "class"
    in_ensemble = bool(model) and not model.startswith("DecisionTree")
    return Printout(root, "Spark", predicts, takes_numbers=True, in_ensemble=in_ensemble)  # type: ignore[arg-type]


def read_xgboost(file: TreeFile) -> list[Printout]:
    roots: list[PrintedNode] = []
    # The nodes that a split has named, and that are yet to be printed.
    awaited: dict[str, PrintedNode] = {}
    for line, found in with_lines(_XGBOOST_NODE, file.text):
        if found["id"] == "0" and not awaited:
            roots.append(awaited.setdefault("0", PrintedNode(line)))
        if (node := awaited.pop(found["id"], None)) is None:
            raise BrokenPrintout(line)
        node.cover = float(found["cover"]) if found["cover"] else None
        if found["score"]:
            node.answer = float(found["score"])
            continue
        name, tests = _xgboost_tests(found)
        for child, test in tests.items():
            takes_missing = child == (found["missing"] or found["no"])
            node.children.append(
                awaited.setdefault(child, PrintedNode(line, name, test._replace(missing=takes_missing)))
            )
    if awaited:
        raise BrokenPrintout(next(iter(awaited.values())).line)
    return [Printout(root, "XGBoost", "score", takes_numbers=True, in_float32=True, in_ensemble=True) for root in roots]


def _xgboost_tests(found: re.Match[str]) -> tuple[str, dict[str, BranchTest]]:
    """The feature, and the test that leads to each child."""
    text, yes, no = found["test"], found["yes"], found["no"]
    if text.endswith("}") and ":{" in text:
        name, _, codes = text.rpartition(":{")
        listed = list(map(int, numbers_in(codes)))
        return name, {yes: BranchTest("in", listed), no: BranchTest("not in", listed)}
    if found["missing"]:
        name, _, threshold = text.rpartition("<")
        boundary = float32_below(float(threshold))
        return name, {yes: BranchTest("<=", boundary), no: BranchTest(">", boundary)}
    # For a boolean column, "no" is only where a missing value goes, and False takes the first child. A feature map
    # names its columns as in `odor=none`, and goes with sparse input, in which a missing value does mean no.
    false, true = (no, yes) if "=" in text else sorted((yes, no), key=int)
    return text, {false: BranchTest("<=", 0.5), true: BranchTest(">", 0.5)}

"""scikit-learn's `export_text`, and the DOT of its `export_graphviz`."""

import html
import re
from math import inf, sqrt

from dtviz.importers.printouts.nodes import (
    BrokenPrintout,
    PrintedNode,
    Printout,
    blocks_of,
    label_of,
    nest,
    number_of,
    numbers_in,
    with_lines,
)
from dtviz.importers.tree_file import TreeFile
from dtviz.tree.splits import BranchTest

TEXT_SIGN = re.compile(r"\|-+ (?:class: |value: \[|weights: \[|truncated branch)")
DOT_SIGN = re.compile(r"digraph Tree \{")

# A logger's own words may come first.
_TEXT_LINE = re.compile(r"[^|]*+(?P<bars>(?:\|\s++)*+)\|-++ (?P<text>.+)")
_TEXT_TEST = re.compile(r"(.+) (<=|> ) *(\S+)")
_TEXT_LEAF = re.compile(r"(?:weights: \[(?P<counts>[^]]*+)\] ?)?(?:class: (?P<answer>.*))?|value: \[(?P<value>.*)\]")
_DOT_PART = re.compile(
    r"^[ \t]*+(?P<node>\d++) (?:-> (?P<child>\d++)"
    r'|\[[^\n]*?label=(?:"(?P<plain>(?:[^"\\\n]|\\.)*+)"|<(?P<marked>.*?)>[,\]]))',
    re.M,
)
_DOT_QUESTION = re.compile(r"(.+) (?:<=|≤) (\S+)")
_SQUARED_ERRORS = ("squared_error", "friedman_mse", "mse")


def read_text(file: TreeFile) -> list[Printout]:
    printouts = []
    for block in blocks_of(file.text, _TEXT_LINE):
        top = PrintedNode(block[0][0])
        nest(top, ((found["bars"].count("|"), PrintedNode(line, note=found["text"])) for line, found in block))
        # Trees that were printed one after another run together, two lines at the top for each.
        while top.children:
            count = 2 if _TEXT_TEST.fullmatch(top.children[0].note or "") else 1
            root, top.children = PrintedNode(top.children[0].line, children=top.children[:count]), top.children[count:]
            if any(TEXT_SIGN.search(found[0]) for _, found in block):
                printouts.append(_printout(root, _read_lines(root)))
    return printouts


def _read_lines(root: PrintedNode) -> bool:
    """Turn the lines' texts into tests and leaves. Returns whether the leaves hold numbers."""
    stack, has_numbers = [root], False
    while stack:
        node = stack.pop()
        if len(node.children) == 1 and not node.children[0].children:
            text, node.children = node.children[0].note or "", []
            if leaf := _TEXT_LEAF.fullmatch(text):
                has_numbers |= leaf["value"] is not None
                node.counts = None if leaf["counts"] is None else numbers_in(leaf["counts"])
                node.rows = sum(node.counts) if node.counts and not any(each % 1 for each in node.counts) else None
                node.answer = (
                    _one_number(leaf["value"], node.line)
                    if leaf["value"]
                    else leaf["answer"] and label_of(leaf["answer"])
                )
            elif not text.startswith("truncated branch"):
                raise BrokenPrintout(node.line)
            continue
        if not node.children:
            raise BrokenPrintout(node.line)
        for child in node.children:
            if not (found := _TEXT_TEST.fullmatch(child.note or "")):
                raise BrokenPrintout(child.line)
            child.feature, child.test, child.note = found[1], _test(found[2].strip(), found[3], child.line), None
        stack += node.children
    return has_numbers


def read_dot(file: TreeFile) -> list[Printout]:
    before, *graphs = DOT_SIGN.split(file.text)
    printouts, first_line = [], before.count("\n")
    for graph in graphs:
        nodes: dict[str, PrintedNode] = {}
        for lines_down, found in with_lines(_DOT_PART, graph.partition("\n}")[0]):
            line = first_line + lines_down
            if found["child"]:
                nodes[found["node"]].children.append(nodes[found["child"]])
            else:
                label = found["plain"] or html.unescape(re.sub("</?SUB>", "", found["marked"]).replace("<br/>", r"\n"))
                nodes[found["node"]] = PrintedNode(line, note=label.replace(r"\"", '"'))
        first_line += graph.count("\n")
        if nodes:
            has_numbers = [_read_label(node, nodes["0"].note or "") for node in [*nodes.values()][::-1]][-1]
            printouts.append(_printout(nodes["0"], has_numbers))
    return printouts


def _read_label(node: PrintedNode, root_label: str) -> bool:
    """Turn a node's label into its figures and its branches' tests. Returns whether it predicts a number.

    Its lines are an id, the question, the impurity, the rows, the value and the class. Any may lack its name.
    """
    label, node.note = node.note or "", None
    if label == "(...)":
        return False
    # A long list of counts runs over several lines.
    label = re.sub(r"\[[-\d.,e \\n]++\]", lambda found: found[0].replace(r"\n", ", "), label)
    lines = [line for line in label.split(r"\n") if not re.fullmatch(r"(node )?#\d+", line)]
    if bool(question := _DOT_QUESTION.fullmatch(lines[0])) != bool(node.children) or len(node.children) not in (0, 2):
        raise BrokenPrintout(node.line)
    for child, op in zip(node.children, ("<=", ">"), strict=False):
        assert question
        child.feature, child.test = question[1], _test(op, question[2], node.line)
    figures = [re.sub(r"^\w+ = ", "", line) for line in lines[bool(question) :]]
    if len(figures) > 2 and figures[-2].startswith("["):
        answer = figures.pop()
        node.answer = None if re.fullmatch(r"y\[?\d+\]?", answer) else label_of(answer)
    *impurity, rows, value = figures
    node.rows = number_of(rows)  # None for a percentage
    if not value.startswith("[") or "[" in value[1:]:
        node.answer = _one_number(value, node.line)
        if impurity and any(rf"\n{name} = " in rf"\n{root_label}" for name in _SQUARED_ERRORS):
            node.sd = sqrt(abs(float(impurity[0])))
        return True
    node.counts = numbers_in(value)
    if node.rows is None:
        node.counts = [share * float(rows.removesuffix("%")) for share in node.counts]
    return False


def _printout(root: PrintedNode, has_numbers: bool) -> Printout:
    predicts = "number" if has_numbers else "class"
    return Printout(root, "scikit-learn", predicts, takes_numbers=True, rounded=True, missing_unknown=True)  # type: ignore[arg-type]


def _test(op: str, threshold: str, line: int) -> BranchTest:
    if threshold == "-inf":
        raise BrokenPrintout(
            line, "scikit-learn prints no split of categories. In Python, give dtviz the model itself."
        )
    return BranchTest(op, float(threshold), missing=op == ">" and float(threshold) == inf)


def _one_number(text: str, line: int) -> float:
    if len(numbers := numbers_in(text)) != 1:
        raise BrokenPrintout(line, "this tree predicts several columns, and a dtviz tree one. Fit it to one target.")
    return numbers[0]

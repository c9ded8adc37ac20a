"""What R prints for a tree of rpart, of the package `tree`, or of partykit."""

import re
from math import isclose, sqrt

from dtviz.importers.branch_keys import among
from dtviz.importers.printouts.nodes import (
    NUMBER,
    BrokenPrintout,
    PrintedNode,
    Printout,
    blocks_of,
    label_of,
    nest,
    number_of,
    numbers_in,
)
from dtviz.importers.tree_file import TreeFile
from dtviz.tree.splits import BranchTest

RPART_SIGN = re.compile(r"1\) root +\d")
PARTY_SIGN = re.compile(r"\[1\] root(?::|\s*\n[^\n]{0,9}\| +\[)")

_RPART_LINE = re.compile(r"\s*+(?P<id>\d{1,10})\) (?P<text>.+?)(?P<leaf> \*)?$")
_RPART_TEST = re.compile(r"(.+?)( ?< | > |>=|=|: )(.*)")
# Levels have commas between them, and those that `cut` makes have one inside too.
_LEVELS = re.compile(r"[(\[][^()\[\]]*+[)\]]|[^,]++")
_PARTY_LINE = re.compile(r"\s*+(?P<bars>(?:\|\s++)*+)\[\d++\] (?P<text>root(?::.*)?$|.+ (?:in|[<>]=?) .+)")
_PARTY_TEST = re.compile(r"(.+?) (in|[<>]=?) (.+)")
_PARTY_LEAF = re.compile(rf"(.+): (.+) \([nw] = ({NUMBER}), err = ({NUMBER}|NA|NaN)(%?)\)")


def read_rpart(file: TreeFile) -> list[Printout]:
    printouts = []
    for block in blocks_of(file.text, _RPART_LINE):
        starts = [place for place, (_, found) in enumerate(block) if RPART_SIGN.search(found[0]) and found["id"] == "1"]
        for start, end in zip(starts, [*starts[1:], len(block)], strict=False):
            printouts.append(_rpart_tree(block[start:end]))
    return printouts


def _rpart_tree(lines: list[tuple[int, re.Match[str]]]) -> Printout:
    """Node n has the children 2n and 2n + 1. A line holds its test, rows, loss, answer and the classes' shares."""
    nodes: dict[int, PrintedNode] = {}
    losses, leaves = {}, set()
    for line, found in lines:
        number, text = int(found["id"]), found["text"].rstrip()
        head, _, shares = text.removesuffix(")").rpartition(" (") if text.endswith(")") else (text, "", "")
        split, rows, loss, answer = _rpart_cells(head, line)
        node = nodes[number] = PrintedNode(line, answer=label_of(answer) if shares else float(answer), rows=rows)
        node.counts, losses[node] = [share * rows for share in numbers_in(shares)] or None, loss
        leaves |= {node} if found["leaf"] else set()
        if number > 1:
            if number // 2 not in nodes or not (test := _RPART_TEST.fullmatch(split)):
                raise BrokenPrintout(line)
            name, op, value = test.groups()
            levels = _LEVELS.findall(value)
            cut = None if op in ("=", ": ") else BranchTest("<" if "<" in op else ">=", float(value))
            node.feature, node.test = name, cut or among(levels)
            nodes[number // 2].children.append(node)
    if cut_short := [node for node in nodes.values() if len(node.children) != (0 if node in leaves else 2)]:
        raise BrokenPrintout(cut_short[-1].line)
    has_classes = nodes[1].counts is not None
    (_keep_true_counts if has_classes else _add_spreads)(losses)
    return Printout(nodes[1], "R", "class" if has_classes else "number", rounded=True, missing_unknown=True)


def _rpart_cells(text: str, line: int) -> tuple[str, float, float, str]:
    """The test and the answer may both hold spaces, so the rows and the loss are the last two numbers between them."""
    words = list(re.finditer(r"\S+", text))
    for place in range(len(words) - 3, 0, -1):
        rows, loss = number_of(words[place][0]), number_of(words[place + 1][0])
        if isinstance(rows, int) and loss is not None:
            return text[: words[place - 1].end()], rows, loss, text[words[place + 2].start() :].strip()
    raise BrokenPrintout(line)


def _keep_true_counts(losses: dict[PrintedNode, float]) -> None:
    """Turn the shares into whole rows, or leave them out if they are too rough, or hold priors, weights or costs."""
    true = True
    for node, loss in losses.items():
        rows, rough = node.rows or 0, node.counts or []
        node.counts = [round(count) for count in rough]
        if len(rough) == 2:  # the loss is the rows of the rarer class
            node.counts = [rows - loss, loss] if rough[0] >= rough[1] else [loss, rows - loss]
        true &= sum(node.counts) == rows == max(node.counts, default=0) + loss and loss % 1 == 0
        true &= all(abs(count - each) <= 0.006 * rows for count, each in zip(node.counts, rough, strict=True))
    for node in losses:
        if node.children and node.rows == sum(each.rows or 0 for each in node.children):
            true &= node.counts == list(map(sum, zip(*(each.counts or () for each in node.children), strict=True)))
    for node in () if true else losses:
        node.counts = None


def _add_spreads(deviances: dict[PrintedNode, float]) -> None:
    """Only where the deviances add up as sums of squares do, which they do not for counts of events."""
    for node, deviance in deviances.items():
        parts = sum(deviances[each] + (each.rows or 0) * (each.answer - node.answer) ** 2 for each in node.children)
        is_whole = node.children and node.rows == sum(each.rows or 0 for each in node.children)
        if is_whole and not isclose(parts, deviance, rel_tol=0.001):
            return
    for node, deviance in deviances.items():
        node.sd = sqrt(deviance / (node.rows or 1))


def read_party(file: TreeFile) -> list[Printout]:
    printouts, lines = [], file.text.split("\n")
    for block in blocks_of(file.text, _PARTY_LINE):
        if not block[0][1]["text"].startswith("root"):
            continue
        top, has_classes = PrintedNode(0), False
        nodes = [(found["bars"].count("|"), PrintedNode(line, note=found["text"])) for line, found in block]
        nest(top, nodes)
        for _, node in nodes:
            has_classes |= _read_party_line(node)
        formula = re.findall(
            r"Model formula:\s*\n[#>\s]*`?(.+?)`? ~", "\n".join(lines[max(block[0][0] - 99, 0) : block[0][0]])
        )
        predicts, target = "class" if has_classes else "number", formula[-1] if formula else None
        printouts.append(Printout(top.children[0], "R", predicts, target, rounded=True, missing_unknown=True))  # type: ignore[arg-type]
    return printouts


def _read_party_line(node: PrintedNode) -> bool:
    """Turn a line into its node's test and figures. Returns whether it gives a class."""
    text, node.note, is_class = node.note or "", None, False
    if len(node.children) == 1 or not (node.children or (leaf := _PARTY_LEAF.fullmatch(text))):
        raise BrokenPrintout(
            node.line, "the tree is cut short, or its leaves hold models. Print a whole ctree or rpart."
        )
    if not node.children:
        assert leaf
        text, answer, node.rows, error, is_class = leaf[1], leaf[2], float(leaf[3]), number_of(leaf[4]), bool(leaf[5])
        node.answer = label_of(answer) if is_class else float(answer)
        if error is not None:
            node.note, node.sd = (f"err = {leaf[4]}%", None) if is_class else (None, sqrt(error / (node.rows or 1)))
    if found := _PARTY_TEST.fullmatch(text):
        name, op, value = found.groups()
        threshold = value if number_of(value) is None else float(value)
        node.feature, node.test = name, among(value.split(", ")) if op == "in" else BranchTest(op, threshold)
    return is_class

"""What Weka prints for J48, Id3, REPTree and RandomTree."""

import re
from itertools import takewhile

from dtviz.importers.printouts.nodes import (
    NUMBER,
    BrokenPrintout,
    PrintedNode,
    Printout,
    blocks_of,
    label_of,
    nest,
    number_of,
)
from dtviz.importers.tree_file import TreeFile
from dtviz.tree.splits import THRESHOLD_OPS, BranchTest

_HEADING = r"(?:J48 (?:un)?pruned tree\s++[#> ]*+-{5}|(?:REP|Random)Tree\s++[#> ]*+={5}|Id3\s*\n\s*\n)"
_COUNTS = rf" \(({NUMBER})(?:/({NUMBER}))?\)(?: \[({NUMBER})/({NUMBER})\])?"
# People also paste the branches alone, whose bars or counts then give them away.
_BARRED_LEAF = r"^\| {2,}[^|\n]{1,200} (?:[<>!]?=|[<>]) [^\n]{1,200}: "
_COUNTED_LEAF = r" (?:[<>!]?=|[<>]) [^\n]{1,200}: [^\n]{1,200} \(\d+\.\d+(?:/[\d.]+)?\)\s*$"
SIGN = re.compile(rf"{_HEADING}|{_BARRED_LEAF}|{_COUNTED_LEAF}", re.M)

_LINE = re.compile(r"\s*+(?P<bars>(?:\|\s++)*+)(?:(?P<name>.+?) (?P<op>[<>!]?=|[<>]) |(?=: .*\d[)\]]$))(?P<rest>.+)")
_LEAF_COUNTS = re.compile(rf"{_COUNTS}$")
_SIZE = re.compile(r"Size of the tree :\s*(\d+)")


def read(file: TreeFile) -> list[Printout]:
    printouts, lines = [], file.text.split("\n")
    for block in filter(None, map(_without_other_lines, blocks_of(file.text, _LINE))):
        (first, _), (last, _) = block[0], block[-1]
        heading = re.search(_HEADING, "\n".join(lines[max(first - 5, 0) : first]))
        if not any(": " in found["rest"] and (heading or SIGN.search(found[0])) for _, found in block):
            continue
        root = PrintedNode(first)
        nodes = [(found["bars"].count("|"), PrintedNode(line, found["name"])) for line, found in block]
        nest(root, nodes)
        size = _SIZE.search("\n".join(lines[last : last + 5]))
        if size and int(size[1]) != sum(node.feature is not None for _, node in nodes) + 1:
            raise BrokenPrintout(last)
        errors = {node: _read_line(node, found) for (_, node), (_, found) in zip(nodes, block, strict=True)}
        for node in (root, *errors):  # Id3 has no answer for a branch with no rows
            node.children = [child for child in node.children if child.children or child.answer != "null"]
        has_numbers = not (heading and heading[0].startswith(("J48", "Id3"))) and _holds_numbers(errors)
        for node, wrong in errors.items():
            if node.answer is not None:
                node.answer = float(node.answer) if has_numbers else label_of(node.answer)
                node.note = f"err = {wrong:g}" if wrong and not has_numbers else None
        root = root if nodes[0][1].feature else nodes[0][1]
        printouts.append(Printout(root, "Weka", "number" if has_numbers else "class", rounded=True))
    return printouts


def _without_other_lines(block: list[tuple[int, re.Match[str]]]) -> list[tuple[int, re.Match[str]]]:
    """A log's `alpha = 0.1` looks like a branch, but has no leaf, and nothing under it."""
    barred = [bool(found["bars"]) for _, found in block]
    starts = (
        place for place, (_, found) in enumerate(block) if ": " in found["rest"] or any(barred[place : place + 2])
    )
    block = block[next(starts, len(block)) :]
    return list(takewhile(lambda line: line[1]["bars"] or line[1]["name"] == block[0][1]["name"], block))


def _read_line(node: PrintedNode, found: re.Match[str]) -> float:
    """Give a node its test, answer and rows, and return its errors. REPTree adds the rows that it pruned on."""
    value, errors = found["rest"], 0.0
    if not node.children:
        if counts := _LEAF_COUNTS.search(value):
            rows, wrong, other_rows, other_wrong = (float(each or 0) for each in counts.groups())
            value, node.rows, errors = value[: counts.start()], round(rows + other_rows, 6), wrong + other_wrong
        value, colon, node.answer = value.rpartition(": ")
        if not colon:
            raise BrokenPrintout(node.line)
    if op := found["op"]:
        node.test = BranchTest(op, float(value) if op in THRESHOLD_OPS else value.strip())
    return errors


def _holds_numbers(errors: dict[PrintedNode, float]) -> bool:
    """Classes may be whole numbers too, but then no leaf has more errors than rows."""
    leaves = [(number_of(node.answer), node.rows or 0, wrong) for node, wrong in errors.items() if not node.children]
    if any(answer is None for answer, _, _ in leaves):
        return False
    return any(isinstance(answer, float) or wrong > rows for answer, rows, wrong in leaves)

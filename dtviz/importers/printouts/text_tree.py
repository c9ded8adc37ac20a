"""The text tree that dtviz itself prints, in English or Chinese."""

import re
from calendar import day_name, month_name
from typing import Any

from dtviz.importers.branch_keys import OP_OF, among, read_amount
from dtviz.importers.printouts.nodes import BrokenPrintout, PrintedNode, Printout, blocks_of, label_of, nest
from dtviz.importers.tree_file import TreeFile
from dtviz.table.values import TIME_KINDS
from dtviz.tree.splits import BranchTest

SIGN = re.compile(r"[├└]── [^\n]{1,500} → ")

# Columns of figures may come first. A level is four characters, and past 40 levels a number in brackets.
_LINE = re.compile(r"(?P<before>[^├└]*+)[├└]── (?P<branch>.+?) → (?P<node>.+)")
_NODE = re.compile(r"(?P<title>.+?)(?:  \((?P<facts>.*)\))?(?: ◀)?")
_CELL = re.compile(r"\S+(?: \S+)*")
_ROWS = ("Rows", "样本数")
_COUNT = re.compile(r"(.+): ([\d.,]+)")
_FOLDED = re.compile(r"\+[\d,]+ (?:nodes?|个结点)")
_MISSING = re.compile(r" or missing| 或缺失|^missing or |^缺失，或 ")
_ANY_OTHER = re.compile(r"(?:^|, |、| or | 或 ?)(?:any other|other|其他)$")
_NEGATION = re.compile(r"not |none of |非 |不属于 ")
_ITEM = re.compile(r"“(.*?)”|((?:(?!, |、).)+)")
_FOLLOWS_LARGER = re.compile("follows the branch with more rows|走样本较多的分支")
_SCALES = [
    *([name[:length] for name in names if name] for names in (month_name, day_name) for length in (3, None)),
    [f"{month}月" for month in range(1, 13)],
    [f"周{day}" for day in "一二三四五六日"],
    list("ABCDEFG"),
]


def read(file: TreeFile) -> list[Printout]:
    lines = file.text.split("\n")
    return [_tree(block, lines) for block in blocks_of(file.text, _LINE) if block[0][0] > 1]


def _tree(block: list[tuple[int, re.Match[str]]], lines: list[str]) -> Printout:
    first, last, margin = block[0][0], block[-1][0], len(block[0][1]["before"])
    # Where there are columns, the root's line has them too, under a line of headings.
    has_columns = bool(block[0][1]["before"].strip())
    headings = _CELL.findall(lines[first - 3]) if has_columns else []
    root = PrintedNode(first - 1)
    texts = {root: (lines[first - 2][: margin * has_columns], "", lines[first - 2][margin * has_columns :].strip())}
    indented = []
    for line, found in block:
        level = re.search(r"\[(\d+)\] $", found["before"])
        indented.append((len(found["before"]) + (4 * int(level[1]) if level else 0), node := PrintedNode(line)))
        texts[node] = found["before"][: margin * has_columns], found["branch"], found["node"]
    nest(root, indented)
    titles, counts = {}, {}
    for node, (cells, _, text) in texts.items():
        titles[node], counts[node] = _read_figures(
            node, dict(zip(headings[::-1], _CELL.findall(cells)[::-1], strict=False)), text
        )
    kinds: dict[Any, Any] = {}
    follows_larger = bool(_FOLLOWS_LARGER.search("".join(lines[last : last + 3])))
    for node in texts:
        if node.children:
            if not titles[node].endswith(("?", "？")):
                raise BrokenPrintout(node.line)
            name = titles[node][:-1]
            tests, kinds[name] = _tests([texts[child][1] for child in node.children], node.children, follows_larger)
            for child, test in zip(node.children, tests, strict=True):
                child.feature, child.test = name, test
    return _with_answers(root, titles, counts, headings, kinds)


def _read_figures(node: PrintedNode, cells: dict[str, str], text: str) -> tuple[str, dict[str, float]]:
    """Give a node its rows. Returns its title, which is empty if it is folded, and the counts of its classes."""
    if not (found := _NODE.fullmatch(text)):
        raise BrokenPrintout(node.line)
    facts = (found["facts"] or "").split(" · ")
    sizes = [
        *(fact[4:] for fact in facts if fact.startswith("n = ")),
        *(cells[name] for name in _ROWS if name in cells),
    ]
    node.rows = _amount(sizes[0]) if sizes else None
    node.note = next(
        (f"{name}: {cell}" for name, cell in cells.items() if cell.endswith("%") and not node.children), None
    )
    counts = {
        each[1]: _amount(each[2]) or 0 for fact in facts if (each := _COUNT.fullmatch(fact)) and "mean " not in fact
    }
    is_whole = node.rows is not None and abs(sum(counts.values()) - node.rows) < 0.1
    return "" if any(map(_FOLDED.fullmatch, facts)) else found["title"], counts if is_whole else {}


def _with_answers(
    root: PrintedNode,
    titles: dict[PrintedNode, str],
    counts: dict[PrintedNode, dict[str, float]],
    headings: list[str],
    kinds: dict[Any, Any],
) -> Printout:
    """A leaf reads `yes`, `play = yes`, `4,010` or `score -0.5`."""
    leaves = {node: title for node, title in titles.items() if title and not node.children}
    if cut_short := [node for node, title in leaves.items() if title.endswith("?") and len(title) > 1]:
        raise BrokenPrintout(cut_short[0].line)
    starts = {title.partition(" = ")[0] for title in leaves.values()}
    target = starts.pop() if len(starts) == 1 and all(" = " in title for title in leaves.values()) else None
    amounts = {node: _amount(re.sub(r"^(score|得分) ", "", title)) for node, title in leaves.items()}
    has_numbers = not counts[root] and None not in amounts.values() and not {"Correct", "正确率"} & set(headings)
    if has_numbers:
        for node, amount in amounts.items():
            node.answer, node.note = amount, None
        if any(title.startswith(("score ", "得分 ")) for title in leaves.values()):
            return Printout(root, "dtviz", "score", kinds=kinds)
        named = re.fullmatch(r"(?:Mean|Median|Predicted) (.+)|(.+?) ?(?:均值|中位数|预测值)", "".join(headings[:1]))
        return Printout(root, "dtviz", "number", named and (named[1] or named[2]), kinds=kinds)
    classes = list(dict.fromkeys(label for each in counts.values() for label in each))
    for node, title in leaves.items():
        answer = title.removeprefix(f"{target} = ")
        node.answer = None if title == "?" else label_of(answer)
        counts[node] = counts[node] or {answer: node.rows or 0}  # a pure leaf does not repeat its rows
    for node in titles if counts[root] else ():
        node.counts = [counts[node].get(label, 0) for label in classes] if counts[node] else None
    return Printout(root, "dtviz", "class", target, list(map(label_of, classes)), kinds=kinds)


def _tests(labels: list[str], children: list[PrintedNode], follows_larger: bool) -> tuple[list[BranchTest], Any]:
    """The tests of a split's branches, and the kind of its feature."""
    missing = [bool(_MISSING.search(label)) or label in ("missing", "缺失") for label in labels]
    labels = [_MISSING.sub("", label) for label in labels]
    larger = max(range(len(labels)), key=lambda place: children[place].rows or 0) if follows_larger else None
    cuts = [read_amount(label[2:], any_unit=True) if re.match("[≤<>≥] ", label) else None for label in labels]
    if len(labels) == 2 and cuts[0] and cuts[0] == cuts[1]:
        tests, kind = [BranchTest(OP_OF[label[0]], cuts[0].value) for label in labels], cuts[0].kind
    elif set(labels) in ({"known", "missing"}, {"已知", "缺失"}):
        tests, kind = [BranchTest("in" if each else "not in", []) for each in missing], "category"
    else:
        tests, kind = _category_tests(labels, missing, larger), "category"
    takes = missing.index(True) if any(missing) else larger
    return [test._replace(missing=place == takes, missing_seen=any(missing)) for place, test in enumerate(tests)], kind


def _category_tests(labels: list[str], missing: list[bool], larger: int | None) -> list[BranchTest]:
    """Of two branches, one takes all that the other does not name: the one that says so, or else the larger."""
    values = [
        [] if each and label in ("missing", "缺失") else _values(label)
        for label, each in zip(labels, missing, strict=True)
    ]
    tests = list(map(among, values))
    if len(labels) != 2:
        return tests
    denials = [place for place in (0, 1) if _values(_NEGATION.sub("", labels[place], 1)) == values[1 - place]]
    others = [place for place in (0, 1) if _ANY_OTHER.search(labels[place])]
    runs = [
        place for place in (0, 1) if larger is not None and any(re.search(" to |至", each) for each in values[place])
    ]
    if (rest := next(iter([*denials, *others, *runs[: len(runs) == 1], larger]))) is not None:
        tests[rest] = tests[1 - rest].opposite()
    return tests


def _values(label: str) -> list[str]:
    """The categories in a list, with a run such as `Apr to Sep` spelt out."""
    values: list[str] = []
    for quoted, plain in _ITEM.findall(label.replace("、", ", ").replace("”, ", "”")):
        ends = re.split(" to |至", item := quoted or plain.strip())
        scale = next((each for each in _SCALES if len(ends) == 2 and set(ends) <= set(each)), None)
        values += scale[scale.index(ends[0]) : scale.index(ends[1]) + 1] if scale else [item]
    return values


def _amount(text: str) -> float | None:
    amount = read_amount(text, any_unit=True)
    return amount.value if amount and amount.kind not in TIME_KINDS else None

"""A tree as an outline, the text that people type and `importers.outline` reads. It holds no figures."""

import json
import re
from collections.abc import Iterator, Mapping
from math import isinf

import networkx as nx

from dtviz.table.conventions import Conventions
from dtviz.table.values import TIME_KINDS, Label, number_text
from dtviz.tree.info import TreeInfo, classes_of, info_of, stated_options
from dtviz.tree.predict import date_columns
from dtviz.tree.schema import plain
from dtviz.tree.splits import BranchTest, branches_of, name_of, note_of, reason_of, split_of, threshold_text
from dtviz.tree.values import has_own_answer, value_of
from dtviz.tree.walk import Node, is_leaf, root_of

# Words, with only the punctuation that means nothing in an outline. Anything else is put in quotes.
_BARE = re.compile(r"(?:\w|-(?=[0-9]))(?:[\w./%+&'()-]| (?! ))*+(?<! )")
_BARE_NOTE = re.compile(r"(?! )[\w .,;+=/%()-]+(?<! )")
_SYMBOLIC = re.compile(r"[<>≤≥] (?!inf$)[^\W\d]\w*")
_KEYWORD = re.compile(r"(?i)^(?:else|otherwise|否则|其余)$|(?:missing|缺失)$|^[大小]于|[\uff00-\uffef]")


def write(tree: nx.DiGraph) -> str:
    """With every leaf's answer, so that the outline predicts without a table."""
    return outline_text(tree, stated_options(info_of(tree)))


def outline_text(tree: nx.DiGraph, options: Mapping[str, str], has_table: bool = False) -> str:
    """The outline, under the `options` that choose the algorithm. `has_table` leaves out all that a table gives."""
    info, branches = info_of(tree), dict[Node, str]()
    reading = Conventions.from_plain(info.reading)
    lines = [f"{key}: {value}" for key, value in _settings(tree, reading, options, has_table) if value]
    stack = [(root_of(tree), 0)]
    while stack:
        node, depth = stack.pop()
        branches |= (below := _branches(tree, node, info, reading, has_table))
        else_last = sorted(below, key=lambda child: below[child] in ("else", "else or missing"))
        stack += [(child, depth + 1) for child in reversed(else_last)]
        text = _node(tree, node, info, has_table)
        lines.append(f"{'  ' * depth}{branches[node]} -> {text}".rstrip() if depth else text or '""')
    return "".join(f"{line}\n" for line in lines)


def _settings(
    tree: nx.DiGraph, reading: Conventions, options: Mapping[str, str], has_table: bool
) -> Iterator[tuple[str, str | None]]:
    info, classes = info_of(tree), [plain(label) for label in classes_of(tree)]
    names = {"target": info.target, "count": reading.count, "weight": reading.weight, "group": reading.group}
    yield from ((key, _text(name)) for key, name in names.items() if name is not None)
    yield from options.items()
    yield "missing", ", ".join(map(_text, reading.missing))
    zones = {reading.zones.get(name) for name in date_columns(tree)}
    yield "zone", zones.pop() if len(zones) == 1 else None
    # A bare answer is read as text, or as a mean if it looks like one. A table tells numbers from classes by a guess.
    is_number = [bool(re.fullmatch(r"[-+.0-9eE]+", str(label))) for label in classes]
    if not info.is_regression and (any(is_number) or not (has_table or all(isinstance(c, str) for c in classes))):
        yield "classes", json.dumps(classes, ensure_ascii=False)


def _node(tree: nx.DiGraph, node: Node, info: TreeInfo, has_table: bool) -> str:
    answer, reason, name = value_of(tree, node).prediction, reason_of(tree, node), name_of(tree, node)
    feature = split_of(tree, node).feature
    if not is_leaf(tree, node) or (reason == "grow" and feature is not None):
        text = f"{_text(feature)}?"
    elif reason in ("open", "grow"):
        text = "?" if reason == "open" else "..."
    elif answer is None or (has_table and not has_own_answer(tree, node)):
        text = ""
    else:
        text = repr(float(answer)) if info.is_regression else _text(answer)
    # On its own, a quoted answer would be a name.
    parts = [text, _quoted(name or "") if name or text.endswith('"') else ""]
    if note := note_of(tree, node):
        parts.append(f"[{note if _BARE_NOTE.fullmatch(note) else _quoted(note)}]")
    return " ".join(filter(None, parts))


def _branches(tree: nx.DiGraph, node: Node, info: TreeInfo, reading: Conventions, has_table: bool) -> dict[Node, str]:
    tests, feature = branches_of(tree, node), split_of(tree, node).feature
    listed = {value for test in tests.values() if not test.negated for value in test.categories}
    takes_missing = any(test.missing for test in tests.values())
    largest = max(tests, key=lambda child: value_of(tree, child).size or 0, default=None)
    if tests and all(
        test.op == "=" and not test.missing and _SYMBOLIC.fullmatch(str(test.value)) for test in tests.values()
    ):
        return {child: test.value for child, test in tests.items()}
    texts = {}
    for child, test in tests.items():
        if test.is_threshold and isinf(test.value):
            test = test._replace(op="not in" if test.is_upper_bound else "in", value=())
        if test.is_threshold:
            unit = reading.units.get(feature) if info.kind(feature) not in TIME_KINDS else None
            text = " ".join(filter(None, [threshold_text(test, info.kind(feature)), unit]))
            # That is where a table sends them when it has none.
            test = test._replace(
                missing=test.missing and not (has_table and not test.missing_seen and child == largest)
            )
        elif test.negated and listed == set(test.categories) and (takes_missing or not listed):
            text, test = "else", test._replace(missing=test.missing and test.missing_seen and bool(listed))
        else:
            text = _categories(test)
        texts[child] = " or ".join(filter(None, [text, "missing" if test.missing else ""])) or '""'
    return texts


def _categories(test: BranchTest) -> str:
    return ("!= " if test.negated else "") + ", ".join(map(_text, test.categories))


def _text(label: Label) -> str:
    text = number_text(label) if isinstance(label, float) and label % 1 else str(plain(label))
    return text if _BARE.fullmatch(text) and not _KEYWORD.search(text) and _brackets_match(text) else _quoted(text)


def _brackets_match(text: str) -> bool:
    return not re.search(r"[()]", re.sub(r"\([^()]*\)", "", text))


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=not text.isprintable())

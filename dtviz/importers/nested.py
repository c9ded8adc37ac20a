"""The nested dicts of textbook code, with or without the tree's figures, as objects or as a program printed them."""

import re
from collections.abc import Collection, Iterator, Mapping
from copy import deepcopy
from dataclasses import replace
from numbers import Real
from typing import Any

import networkx as nx

from dtviz.errors import DtvizError, TreeError, quoted
from dtviz.importers.branch_keys import Reading, note_kind, read_categories, read_keys, read_question
from dtviz.importers.indented import nested_parts
from dtviz.importers.literals import SCALAR, WRAPPER, LiteralError, parse_literal, whole_literal
from dtviz.importers.tree_file import ImportOptions, TreeFile
from dtviz.table.values import Kind, Label
from dtviz.tree.builder import TreeBuilder, recognise_date_parts, set_info
from dtviz.tree.info import TreeInfo, classes_of, info_of
from dtviz.tree.saved_format import FORMAT, VERSION, Records, inherited_attributes
from dtviz.tree.schema import check_tree, plain
from dtviz.tree.splits import Split, features_asked
from dtviz.tree.values import ClassValue, MeanValue, NodeValue, ScoreValue

# A leaf may be a dict that names its answer by one of these. The last two make the tree a regression tree.
_ANSWER_KEYS = ("label", "class", "prediction", "mean", "score")
_FIRST_KEY = rf"[{{｛]\s*+(?:{SCALAR})\s*+[:：]\s*+"
_BRANCHES = rf"(?:{WRAPPER})?[{{｛[]"
_DICT = re.compile(rf"\A\s*+[{{｛]|{_FIRST_KEY}(?:{_BRANCHES}|{SCALAR})")
# What follows a dict that was meant to be part of a larger one.
_REST_OF_DICT = re.compile(rf"\)*\s*+(?:[}}｝]|[,，]\s*+(?:{SCALAR})\s*+[:：])")
# At the start of a line there may be `tree = ` or `The tree: `, but nothing that separates cells.
_LABEL = rf"(?:[^\n,;|\t\"'{{｛]{{0,80}}?)(?:{WRAPPER})?"
_TREE_LINE = re.compile(rf"^\t*+{_LABEL}(?P<dict>{_FIRST_KEY}{_BRANCHES}|{_FIRST_KEY}(?=[^\n]*'branches': ))", re.M)
_END_OF_LINE = re.compile(r"[ );。.]*+(?:#[^\n]*)?\s*?$", re.M)


def from_dict(nested: Any, target: str | None = None, columns: Collection[str] = ()) -> nx.DiGraph:
    """A tree from either form that `to_dict` gives, or from the dict that your own ID3 printed.

    A key such as `age>30` over yes and no is a question about `age`, unless it is one of the known `columns`.
    """
    tree = _from_stats(nested) if _has_stats(nested) else _from_classic(nested, columns)
    check_tree(tree)
    info = info_of(tree)
    features = info.features or features_asked(tree)
    target = info.target if target is None else target
    set_info(tree, replace(info, target=target, features=features, classes=classes_of(tree)))
    if not _has_stats(nested):
        recognise_date_parts(tree)
    return tree


def are_means(answers: Collection[Any]) -> bool:
    """Bare leaves are classes, unless all are numbers and some have a fraction."""
    numbers = all(isinstance(answer, Real) and not isinstance(answer, bool) for answer in answers)
    return numbers and any(answer % 1 for answer in answers)


def _from_classic(nested: Any, columns: Collection[str]) -> nx.DiGraph:
    parts = list(
        nested_parts(nested, lambda part: list(_branches(part).values()) if _is_split(part) else [], "The dict")
    )
    splits = {node: part.content for node, part in enumerate(parts) if _is_split(part.content)}
    answers = {node: _answer(part.content) for node, part in enumerate(parts) if node not in splits}
    readings = _readings(splits, columns)
    names = {name for name, _ in answers.values()}
    boosted = "score" in names
    regression = boosted or "mean" in names or (names == {None} and are_means([each for _, each in answers.values()]))

    def value(answer: Any) -> NodeValue:
        if boosted:
            return ScoreValue(prediction=answer)
        return MeanValue(mean=answer, prediction=answer) if regression else ClassValue(prediction=answer)

    builder, kinds = TreeBuilder(), dict[Label, Kind]()
    for node, (_, parent, place) in enumerate(parts):
        test = None if parent is None else readings[parent].tests[place]
        if node in splits:
            builder.add(value(None), Split(readings[node].feature), parent, test)
            note_kind(kinds, readings[node].feature, readings[node].kind)
        else:
            builder.add(value(answers[node][1]), "imported", parent, test)
    return builder.build(TreeInfo(task="regression" if regression else "classification", kinds=kinds, boosted=boosted))


def _is_split(part: Any) -> bool:
    """Whether a part is `{feature: {value: subtree}}`, or `{question: [if yes, if no]}`."""
    if not isinstance(part, Mapping) or len(part) != 1:
        return False
    (branches,) = part.values()
    return isinstance(branches, Mapping) or (isinstance(branches, list | tuple) and len(branches) == 2)


def _branches(split: Mapping[Any, Any]) -> dict[Any, Any]:
    """Programs leave None or {} where a branch has no rows. Such a branch is dropped."""
    ((feature, branches),) = split.items()
    pairs = branches.items() if isinstance(branches, Mapping) else zip(("yes", "no"), branches, strict=True)
    kept = {_plain(key): child for key, child in pairs if child is not None and not _is_empty_dict(child)}
    if not kept:
        raise TreeError(f"The dict is not a tree: {quoted(feature)} has no branches. Put a class in its place.")
    return kept


def _is_empty_dict(part: Any) -> bool:
    return isinstance(part, Mapping) and not part


def _plain(value: Any) -> Any:
    """scipy reads ARFF's text as bytes."""
    if isinstance(value, tuple):
        return tuple(map(plain, value))
    return value.decode(errors="replace") if isinstance(value, bytes) else plain(value)


def _answer(leaf: Any) -> tuple[str | None, Label]:
    """The key that names the leaf's answer, if it has one, and the answer."""
    name = next((key for key in _ANSWER_KEYS if key in leaf), None) if isinstance(leaf, Mapping) else None
    answer = _plain(leaf if name is None else leaf[name])
    is_flat = name is None or not any(isinstance(each, Mapping) and key != "counts" for key, each in leaf.items())
    if isinstance(answer, str | int | float) and is_flat:
        return name, answer
    found = f"a dict with the keys {quoted(list(leaf))}" if isinstance(leaf, Mapping) else f"a {type(leaf).__name__}"
    raise TreeError(f"The dict is not a tree: it holds {found} where a class or {{feature: {{value: …}}}} belongs.")


def _readings(splits: Mapping[int, Any], columns: Collection[str]) -> dict[int, Reading]:
    """If `<=30` is one of a feature's categories at one split, it is no threshold at another."""
    readings = {node: _reading(split, columns) for node, split in splits.items()}
    named = {(each.feature, category) for each in readings.values() for category in _text_categories(each)}
    for node, split in splits.items():
        feature, keys = readings[node].feature, list(_branches(split))
        if feature in split and readings[node].kind != "category" and any((feature, key) in named for key in keys):
            readings[node] = read_categories(feature, keys)
    return readings


def _text_categories(reading: Reading) -> list[str]:
    return [category for test in reading.tests for category in test.categories if isinstance(category, str)]


def _reading(split: Mapping[Any, Any], columns: Collection[str]) -> Reading:
    ((feature, branches),) = split.items()
    feature, keys = _plain(feature), list(_branches(split))
    if not isinstance(feature, str | int | float):
        raise TreeError(f"The dict is not a tree: {quoted(feature)} stands where a feature's name belongs.")
    if isinstance(branches, Mapping):
        reading = read_keys(feature, keys)
        return read_categories(feature, keys) if feature in columns and reading.feature != feature else reading
    if len(keys) == 2 and (question := read_question(feature)):
        return question
    raise TreeError(
        f"The dict is not a tree: {quoted(feature)} has a list under it. "
        "A list holds the answers for yes and no, under a question such as 'size <= 2.5'."
    )


def _has_stats(part: Any) -> bool:
    return isinstance(part, Mapping) and not _is_split(part) and ("prediction" in part or "branches" in part)


def _from_stats(nested: Mapping[str, Any]) -> nx.DiGraph:
    """The attributes are copied whole, a user's own among them. Only version 1 wrote no `task`."""
    version = VERSION if FORMAT in nested else 2 if "task" in nested else 1
    on_graph, on_edge = inherited_attributes(version)
    records = Records({}, {}, {})
    readings: dict[int, Reading] = {}
    parts = nested_parts(nested, lambda part: list(_stats_branches(part).values()), "The dict")
    for node, (content, parent, place) in enumerate(parts):
        own = content if _has_stats(content) else {"prediction": _answer(content)[1], "reason": "imported"}
        attributes = _copied({name: value for name, value in own.items() if name not in ("branches", FORMAT)})
        inherited = {name: attributes.pop(name) for name in (on_edge if node else on_graph) if name in attributes}
        records.nodes[node] = attributes
        if parent is None:
            records.graph.update(inherited)
        else:
            edge = inherited if "value" in inherited else readings[parent].tests[place].attributes()
            records.edges[parent, node] = edge
        if branches := _stats_branches(content):
            readings[node] = read_keys("", [_plain(key) for key in branches])
    return records.as_graph(version)


def _stats_branches(part: Any) -> Mapping[Any, Any]:
    branches = part.get("branches", {}) if _has_stats(part) else {}
    if not isinstance(branches, Mapping):
        raise TreeError("The dict is not a tree: a node's 'branches' must be a dict. Fix that node.")
    return branches


def _copied(attributes: dict[str, Any]) -> dict[str, Any]:
    try:
        return deepcopy({name: plain(value) for name, value in attributes.items()})
    except RecursionError:
        raise TreeError("The dict is not a tree: one of a node's attributes nests too deeply. Remove it.") from None


def shows_dict(file: TreeFile) -> bool:
    if file.suffix in (".json", ".dict"):
        return True
    if "{" not in file.rough_text and "｛" not in file.rough_text:
        return False
    try:
        # A cut may fall inside a character, and brackets and quotes are ASCII in every encoding.
        return _shows_tree(file.text if file.whole else file.rough_text)
    except TreeError:  # a workbook, or text that the table's reader will explain
        return False


def printed_dict(file: TreeFile, options: ImportOptions) -> nx.DiGraph:
    nested = _printed_tree(file.text, file.name)
    try:
        return from_dict(nested, columns=options.columns)
    except DtvizError as error:
        raise type(error)(f"{file.name}: {error}") from None


def _printed_tree(text: str, source: str) -> Any:
    """The last dict that is shaped like a tree, since a program may print other things first."""
    try:
        dicts = list(_dicts(text))
    except LiteralError as error:
        line = text.count("\n", 0, error.position) + 1
        raise TreeError(
            f"{source} is cut short or broken at line {line:,}: {error}. Fix that, or print the tree again."
        ) from None
    if dicts:
        return next((each for each in reversed(dicts) if _has_stats(each) or _is_split(each)), dicts[-1])
    if isinstance(only_leaf := whole_literal(text), str | int | float):
        return only_leaf
    problem = "holds no tree" if text.strip() else "is empty"
    raise TreeError(
        f"{source} {problem}. Give an outline, a printout, a saved tree, or a dict such as {{'a': {{'x': 'yes'}}}}."
    )


def _shows_tree(text: str) -> bool:
    """Whether a dict has lines to itself, which a dict in a table's cell has not. The text may be cut short."""
    found = _TREE_LINE.search(text) or re.match(rf"\s*+(?P<dict>{_FIRST_KEY})", text)
    if not found:
        return False
    try:
        _, end = parse_literal(text, found.start("dict"))
    except LiteralError:
        return True
    return bool(_END_OF_LINE.match(text, end) or _REST_OF_DICT.match(text, end))


def _dicts(text: str) -> Iterator[Any]:
    """A broken dict is an error even if a part of it is whole, or a subtree would pass for the tree."""
    end = 0
    while found := _DICT.search(text, end):
        value, end = parse_literal(text, found.start())
        if _REST_OF_DICT.match(text, end):
            raise LiteralError("it closes more brackets than it opens", end)
        yield value

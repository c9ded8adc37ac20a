"""From a printout to a graph that has the printed figures, and their sums, and no others."""

import re
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from math import inf, isclose
from typing import Any, ClassVar

import networkx as nx
import numpy as np

from dtviz import limits
from dtviz.errors import LimitError, TableError, TreeError, quoted
from dtviz.importers.branch_keys import note_kind
from dtviz.importers.fitted.evidence import check_places, class_names_of
from dtviz.importers.fitted.tree import LEFT, FittedNode, FittedSplit, FittedTree, ModelColumn, numbered
from dtviz.importers.models import damage_reported, import_tree
from dtviz.importers.printouts.nodes import BrokenPrintout, PrintedNode, Printout, label_of
from dtviz.importers.tree_file import ImportOptions, TreeFile, tree_index
from dtviz.learn.criteria import plain_numbers
from dtviz.learn.given_data import GivenColumns, is_array, is_pair, spelling
from dtviz.table.inference.distinct import distinct_texts
from dtviz.table.inference.identifiers import named_as_identifier
from dtviz.table.ordering import natural_order
from dtviz.table.values import Label
from dtviz.tree.builder import TreeBuilder
from dtviz.tree.info import Origin, TreeInfo, with_origin
from dtviz.tree.schema import check_tree
from dtviz.tree.splits import BranchTest, Split
from dtviz.tree.values import ClassValue, MeanValue, NodeValue, ScoreValue, pooled

# How scikit-learn, Spark and XGBoost write a column that they know only by its place.
_PLACE = re.compile(r"(feature[_ ]|[xXf])\[?(\d{1,7})\]?")
_LARGEST_SIZE = 1e100


def import_printout(read: Callable[[TreeFile], list[Printout]], file: TreeFile, options: ImportOptions) -> nx.DiGraph:
    """Import one of the trees that `read` finds in the file."""
    if len(file.content) > limits.PRINTOUT_BYTES:
        raise LimitError(f"{file.name} is over {limits.PRINTOUT_BYTES:,} bytes. Save the tree in a file of its own.")
    try:
        with damage_reported(file.name):
            if not (printouts := read(file)):
                raise TreeError(f"{file.name} holds only the start of a printed tree. Print it again, whole.")
            index = tree_index(options.index, len(printouts))
            return _graph(printouts[index], index, len(printouts), options)
    except BrokenPrintout as error:
        raise TreeError(f"{file.name}, {error}") from None


def _graph(printout: Printout, index: int, count: int, options: ImportOptions) -> nx.DiGraph:
    for node in printout.nodes:
        _check_branches(node)
        sizes = (node.rows, node.cover, *(node.counts or ()))
        if not all(1 / _LARGEST_SIZE < size < _LARGEST_SIZE for size in sizes if size):
            raise BrokenPrintout(node.line, "this is no number of rows. Print the tree again.")
    asked = sorted({node.feature for node in printout.nodes if node.feature is not None})
    data = None if options.data is None else _given(options, asked)
    target = options.target or printout.target
    classes, target = _classes(printout, data, target, asked)
    origin = Origin(
        "boosted" if printout.predicts == "score" else "forest" if printout.in_ensemble else "tree",
        printout.library,
        printout.library,
        index if printout.in_ensemble else 0,
        count if printout.in_ensemble else 1,
        weighted=any(_is_weighted(node) for node in printout.nodes),
        printed=True,
        rounded=printout.rounded and any(node.test and node.test.is_threshold for node in printout.nodes),
        missing_unknown=printout.missing_unknown,
    )
    if not printout.takes_numbers:
        return _graph_as_printed(printout, origin, classes, target, data, options)
    places = {name: found for name in asked if (found := _PLACE.fullmatch(name))}
    options = replace(options, index=None, target=target)
    if not asked or len(places) < len(asked) or (data and all(name in data for name in asked)):
        return import_tree(_PrintedModel(printout, origin, classes, asked, len(asked), numbered(asked)), options)
    numbers = {name: int(found[2]) for name, found in places.items()}
    if options.feature_names is not None:
        width = len(options.feature_names)
    else:
        width = sum(not named_as_identifier(name) for name in data.names) - 1 if data else 0
    width = max(width, max(numbers.values()) + 1)
    tree = import_tree(_PrintedModel(printout, origin, classes, None, width, numbers, places[asked[0]][1]), options)
    if data and options.feature_names is None:
        check_places(tree, data)
    return tree


def _given(options: ImportOptions, asked: Sequence[str]) -> GivenColumns:
    """A printout does not say how many columns its model had, so an array is taken to have just those."""
    rows = options.data[0] if is_pair(options.data) else options.data
    names = [f"x{place}" for place in range(len(rows[0]))] if is_array(rows) else asked
    return GivenColumns.of(options.data, names, options.read_options)


def _check_branches(node: PrintedNode) -> None:
    tests = [child.test for child in node.children if child.test]
    if len({child.feature for child in node.children}) > 1 or len(tests) < len(node.children):
        raise BrokenPrintout(node.children[-1].line)
    if any(test.is_threshold for test in tests):
        sides = {test.is_upper_bound for test in tests if test.is_threshold}
        if len(tests) != 2 or len(sides) != 2 or tests[0].value != tests[1].value:
            raise BrokenPrintout(node.children[-1].line)


def _classes(
    printout: Printout, data: GivenColumns | None, target: str | None, asked: Sequence[str]
) -> tuple[list[Label] | None, str | None]:
    """The classes in the order of the counts, and the target. Those that no node names get their names from `data`."""
    nodes = printout.nodes
    if printout.predicts == "score" and data:  # a booster does not say what its scores are for
        name = data.target or (target if target and target in data else data.names[-1])
        held = data.categories(name) if name not in asked and len(data.spellings(name)) <= 10 else []
        return (held if data.holds_words(name) or set(map(spelling, held)) == {"0", "1"} else None) or None, target
    if printout.predicts != "class":
        return None, target
    named = dict(enumerate(printout.classes))
    for node in nodes if not named else ():
        if node.counts and node.answer is not None and node.counts.count(max(node.counts)) == 1:
            named.setdefault(node.counts.index(max(node.counts)), node.answer)
    width = max(len(node.counts or ()) for node in nodes)
    answers = [node.answer for node in nodes if node.answer is not None]
    if len(named) < width and data and (found := _column_of_classes(printout, data, target, asked, named, width)):
        return found
    # An answer at a tie names one of the places that are left.
    left = iter(each for each in dict.fromkeys(answers) if each not in named.values())
    classes = [named[place] if place in named else next(left, f"class {place + 1}") for place in range(width)]
    return list(dict.fromkeys([*(classes if answers else range(width)), *answers])), target


def _column_of_classes(
    printout: Printout, data: GivenColumns, target: str | None, asked: Sequence[str], named: dict[int, Any], width: int
) -> tuple[list[Label], str] | None:
    """R and scikit-learn sort the classes. Of the columns that fit, this is the one whose shares are most alike."""
    counted = (node.counts for node in printout.nodes if node.counts and not node.children)
    totals = np.array(printout.root.counts or np.sum(list(counted), axis=0), float)
    fits: list[tuple[float, int, list[Label], str]] = []
    for name in [data.target or target] if data.target or target in data else reversed(data.names):
        if name is None or name in asked or len(data.spellings(name)) != width:
            continue
        held = data.categories(name)
        if data.numbers(name) is not None and not data.is_boolean(name):
            held = sorted(map(label_of, map(str, held)))
        if len(held) == width and all(spelling(held[place]) == spelling(label) for place, label in named.items()):
            found = distinct_texts(data.cells.column(name).cells)
            rows = dict(zip(map(spelling, found.texts), found.counts.tolist(), strict=True))
            shares = np.array([rows.get(spelling(label), 0) for label in held]) / len(data.cells)
            gap = np.abs(shares - totals / (totals.sum() or 1)).max() - 0.05 * (name == data.names[-1])
            fits.append((gap, len(fits), [named.get(place, label) for place, label in enumerate(held)], name))
    return min(fits)[2:] if fits else None


def _is_weighted(node: PrintedNode) -> bool:
    return bool(node.counts and node.rows) and not isclose(sum(node.counts or ()), node.rows or 0, rel_tol=0.002)


def _values(printout: Printout, own: Sequence[Label], classes: Sequence[Label]) -> dict[PrintedNode, NodeValue]:
    """Each node's value, with its `own` classes renamed. A split that has no figures gets the sums of its branches'."""
    values: dict[PrintedNode, NodeValue] = {}
    renamed = dict(zip(own, classes, strict=True))
    for node in reversed(printout.nodes):
        parts = [values[child] for child in node.children]
        rows = None if node.rows is None else plain_numbers(np.array([node.rows], float))[0]
        if printout.predicts == "score":
            value: NodeValue = ScoreValue(rows, None if parts else node.answer, node.cover)
        elif printout.predicts == "number":
            value = MeanValue(rows, node.answer if rows else None, node.sd, node.answer)
        else:
            counts = dict(zip(classes, plain_numbers(np.array(node.counts or [], float)), strict=False))
            is_answer = node.answer is not None or not any(counts.values())
            value = ClassValue(
                rows, counts, None, renamed.get(node.answer) if is_answer else max(counts, key=counts.__getitem__)
            )
            if counts and (rows is None or _is_weighted(node)):
                value.weight = sum(counts.values())
        if parts and value.size is None and all(part.samples is not None for part in parts):
            value = copy(pooled(parts))
            if isinstance(value, ClassValue):
                likeliest = max(value.counts, key=value.counts.__getitem__, default=None)
                value.prediction = renamed.get(node.answer, likeliest)
            value.samples = round(value.samples or 0, 6)
        values[node] = value
    return values


def _info(printout: Printout, classes: list[Label] | None) -> TreeInfo:
    info = TreeInfo(boosted=printout.predicts == "score", precision="float32" if printout.in_float32 else None)
    return replace(info, classes=classes or []) if printout.predicts == "class" else replace(info, task="regression")


def _graph_as_printed(
    printout: Printout,
    origin: Origin,
    own: list[Label] | None,
    target: str | None,
    data: GivenColumns | None,
    options: ImportOptions,
) -> nx.DiGraph:
    classes = class_names_of(own, options.class_names)
    values, builder = _values(printout, own or [], classes or []), TreeBuilder()
    kinds: dict[Label, Any] = {}
    for node, parent, _ in printout.parts:
        test = node.test and _with_levels(node, data)
        if test and node.feature is not None:
            kind = printout.kinds.get(node.feature, "number") if test.is_threshold else "category"
            note_kind(kinds, node.feature, kind)
        reason = "open" if values[node].prediction is None else "imported"
        question = Split(node.children[0].feature) if node.children else reason
        builder.add(values[node], question, parent, test, note=node.note)
    categories = {name: list(known) for name, known in printout.categories.items() if kinds.get(name) == "category"}
    info = replace(_info(printout, classes), target=target, features=list(map(str, kinds)), kinds=kinds)
    origin = replace(origin, own_classes=(own or []) if classes != own else [])
    if info.boosted:
        origin = replace(origin, classes=classes or [])
    tree = builder.build(with_origin(replace(info, categories=categories), origin))
    check_tree(tree)
    return tree


def _with_levels(node: PrintedNode, data: GivenColumns | None) -> BranchTest | None:
    """A cut of an ordered factor, such as `<= medium`, as the levels on its side. Without data it is only drawn."""
    test, name = node.test, node.feature or ""
    if not test or not test.is_threshold or not isinstance(test.value, str):
        return test
    if data is None:
        return BranchTest("=", f"{test.op.replace('<=', '≤').replace('>=', '≥')} {test.value}")
    levels = list(data.cells.column(name).order) or natural_order(data.categories(name)) or []
    if test.value not in levels:
        raise TableError(
            f"The tree cuts {quoted(name)} at {quoted(test.value)}, and the table does not show the order of its "
            "values. Give a frame in which that column is an ordered category."
        )
    by_rank = test._replace(value=levels.index(test.value))
    return BranchTest("in", [level for rank, level in enumerate(levels) if by_rank.passes(rank)])


@dataclass(frozen=True)
class _PrintedModel:
    """A printout as a FittedModel, so that `data` can name its columns, and undo their dummies and their numbering."""

    printout: Printout
    origin: Origin
    classes: list[Label] | None
    names: list[str] | None
    width: int
    places: dict[Any, Any]
    name_prefix: str = "x"
    count: ClassVar[int] = 1

    def tree(
        self, index: int, inputs: Sequence[ModelColumn], classes: list[Label] | None, data: GivenColumns | None
    ) -> FittedTree:
        values = _values(self.printout, self.classes or [], classes or [])
        numbers = {node: number for number, node in enumerate(self.printout.nodes)}
        nodes = {number: FittedNode(values[node], self._split(node, numbers)) for node, number in numbers.items()}
        splits = [split for _, split in nodes.values() if split]
        columns, coded = list(inputs), []
        for place in {split.column for split in splits if split.codes is not None}:
            codes = sorted({code for split in splits if split.column == place for code in split.codes or ()})
            columns[place] = self._with_categories(inputs[place], codes, data)
            coded += [inputs[place].name] * (list(columns[place].categories or ()) == codes)
        origin = replace(self.origin, coded=coded, classes=(classes or []) if self.origin.kind == "boosted" else [])

        def could_be_indicator(place: int, column: ModelColumn) -> bool:
            return all(0.49 < split.boundary < 1 for split in splits if split.column == place)

        return FittedTree(nodes, columns, _info(self.printout, classes), origin, could_be_indicator, None)

    def _split(self, node: PrintedNode, numbers: dict[PrintedNode, int]) -> FittedSplit | None:
        if not node.children:
            return None
        left, right = node.children
        assert left.test and right.test
        missing_side = next((side for side, test in enumerate((left.test, right.test)) if test.missing), None)
        return FittedSplit(
            self.places[left.feature],
            (numbers[left], numbers[right]),
            missing_side,
            None,
            left.test.boundary if left.test.is_threshold else inf,
            None if left.test.is_threshold else frozenset(left.test.value),
            LEFT,
        )

    def _with_categories(self, column: ModelColumn, codes: list[int], data: GivenColumns | None) -> ModelColumn:
        """XGBoost's codes are pandas'. Spark's are those of a StringIndexer, whose order the table cannot show."""
        if data is None or column.name not in data or not data.holds_categories(column.name):
            return column.encoded({code: code for code in codes}, -1)
        if self.printout.library != "XGBoost":
            raise TableError(
                f"The tree knows the categories of {quoted(column.name)} only by number. "
                "Give the table as the model got it, with those numbers."
            )
        return column.encoded(numbered(data.categories(column.name)), None)

"""PMML's TreeModel, alone or in an ensemble.

A row takes the first child whose predicate holds. So each node's branches are found by trying the predicates on one
value from each range or category of the field, which also undoes the file's scalings and recodings.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, takewhile
from math import floor, inf, log10, nextafter
from operator import eq, ge, gt, le, lt, ne
from typing import Any

import numpy as np

from dtviz.errors import TreeError, quoted
from dtviz.importers.fitted.tree import float32_below, float32_boundary
from dtviz.importers.printouts.nodes import BrokenPrintout, PrintedNode, Printout, label_of, number_of
from dtviz.importers.tree_file import TreeFile
from dtviz.table.values import Label
from dtviz.tree.splits import BranchTest

SIGN = re.compile(r"\A\s*+(?:<[?!][^<>]*+>\s*+|<!--(?s:.*?)-->\s*+){0,20}+<(?:\w+:)?PMML\b|<!DOCTYPE PMML")

Element = Any
_PREDICATES = ("SimplePredicate", "SimpleSetPredicate", "CompoundPredicate", "True", "False")
_ORDERINGS = {"lessThan": lt, "lessOrEqual": le, "greaterThan": gt, "greaterOrEqual": ge}
_COMPARISONS = {"equal": eq, "notEqual": ne, **_ORDERINGS}
_ARRAY_ITEM = re.compile(r'"((?:[^"\\]|\\.)*+)"|(\S++)')
_UNSEEN = "\0unseen"


def read(file: TreeFile) -> list[Printout]:
    from lxml import etree

    if "<!ENTITY" in file.rough_text:
        raise TreeError(f"{file.name} declares XML entities, which dtviz does not expand. Export it without them.")
    parser = etree.XMLParser(resolve_entities=False, no_network=True, huge_tree=True, remove_comments=True)
    try:
        document = etree.fromstring(file.content.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise BrokenPrintout(error.lineno or 1, "the XML is cut short, broken or too deep. Export it again.") from None
    for element in document.iter(etree.Element):
        element.tag = etree.QName(element).localname
    if not (models := list(document.iter("TreeModel"))):
        raise TreeError(f"{file.name} holds no TreeModel. In Python, dtviz.summarize fits a tree to any model.")
    return [_Model(document, model).printout for model in models]


@dataclass(frozen=True)
class _Field:
    """How the model sees one of the user's columns: a number times `scale` plus `shift`, or a category by `recode`."""

    name: str
    scale: float = 1
    shift: float = 0
    recode: Callable[[Any], Any] | None = None
    in_float32: bool = False

    def value(self, cell: Any) -> Any:
        if self.recode:
            return self.recode(cell)
        if not isinstance(cell, int | float):
            return cell
        number = cell * self.scale + self.shift
        return float(np.float32(number)) if self.in_float32 and abs(number) < 1e38 else number


class _Model:
    def __init__(self, document: Element, model: Element) -> None:
        self._document, self._model = document, model
        scopes = [model, *model.iterancestors()]
        self._declared = {each.get("name"): each for each in document.iterfind("DataDictionary/DataField")}
        self._derived = {each.get("name"): each for scope in scopes for each in scope.iterfind("*/DerivedField")}
        self._schema = [each for scope in scopes[::-1] for each in scope.iterfind("MiningSchema/MiningField")]
        self._strategy = model.get("missingValueStrategy", "none")
        self._categories: dict[str, list[Label]] = {}
        self._rounded = self._in_float32 = False
        self._missing_unknown = self._strategy == "lastPrediction"

    @property
    def printout(self) -> Printout:
        model, application = self._model, self._document.find("Header/Application")
        target = next(
            (each.get("name") for each in self._schema if each.get("usageType") in ("predicted", "target")), None
        )
        has_classes = model.get("functionName") == "classification"
        stated = (label_of(each.get("value")) for each in model.iter("ScoreDistribution"))
        self._classes = list(dict.fromkeys([*self._values(target), *stated])) if has_classes else []
        # JPMML writes the last branch of a split as the node's own score, with that branch's figures.
        self._is_compact = application is not None and bool(re.match("JPMML|SkLearn2PMML", application.get("name", "")))
        root = self._node(top := model.find("Node"), has_classes)
        stack = [(root, top.findall("Node"), top)]
        while stack:
            node, children, parent = stack.pop()
            stack += self._split(node, children, parent, has_classes)
        methods = {each.get("multipleModelMethod") for each in model.iterancestors("Segmentation")}
        return Printout(
            root,
            "PMML",
            "class" if has_classes else "score" if methods & {"sum", "weightedSum"} else "number",
            target,
            self._classes,
            self._categories,
            in_float32=self._in_float32,
            in_ensemble=bool(methods),
            rounded=self._rounded,
            missing_unknown=self._missing_unknown,
        )

    def _node(self, element: Element, has_classes: bool) -> PrintedNode:
        node, score = PrintedNode(element.sourceline), element.get("score")
        if score is not None:
            node.answer = label_of(score) if has_classes else self._rescaled(float(score))
        counts = {
            label_of(each.get("value")): float(each.get("recordCount"))
            for each in element.iterfind("ScoreDistribution")
        }
        node.counts = [counts.get(label, 0) for label in self._classes] if counts and has_classes else None
        if "recordCount" in element.attrib:
            node.rows = number_of(element.get("recordCount"))
        else:
            node.rows = sum(counts.values()) or None
        if self._is_compact and node.rows is not None and abs(node.rows - 1) < 1e-6:  # shares, and no rows
            node.rows = None
        return node

    def _rescaled(self, score: float) -> float:
        if (target := self._model.find("Targets/Target")) is None:
            return score
        return score * float(target.get("rescaleFactor", 1)) + float(target.get("rescaleConstant", 0))

    def _split(
        self, node: PrintedNode, children: list[Element], parent: Element, has_classes: bool
    ) -> list[tuple[PrintedNode, list[Element], Element]]:
        """Give `node` the branches of the first field that `children` ask about. Returns the nodes still to split."""
        names = {child: self._names(_predicate(child)) for child in children}
        if not (children := [child for child in children if names[child] or self._holds(_predicate(child), "", None)]):
            return []
        if not names[children[0]]:  # it takes every row
            vars(node).update(vars(self._node(children[0], has_classes)) | {"feature": node.feature, "test": node.test})
            return [(node, children[0].findall("Node"), children[0])]
        name = min(names[children[0]])
        if len(names[children[0]]) > 1:
            raise BrokenPrintout(
                children[0].sourceline, "this branch asks about several fields, and a dtviz split one."
            )
        own = list(takewhile(lambda child: names[child] <= {name}, children))
        cells, is_numeric = self._cells(name, own)
        # Rows that no child takes go on to the children that ask about other fields, or else end at the parent.
        owners = [self._owner(own, parent, name, cell) for cell in (*cells, None)]
        left_over = children[len(own) :]
        has_rest = parent in owners[:-1] and (is_numeric or self._is_compact)
        if not left_over and not has_rest:
            owners = [None if owner is parent else owner for owner in owners]
        elif not left_over and parent.get("score") is None:
            raise BrokenPrintout(parent.sourceline, "the branches of this node leave some rows with no answer.")
        nodes = {owner: self._node(owner, has_classes) for owner in dict.fromkeys(owners) if owner is not None}
        if parent in nodes:
            bare = PrintedNode(node.line, answer=None if left_over else nodes[parent].answer)
            if self._is_compact:
                node.answer = node.rows = node.counts = None
            nodes[parent] = bare if left_over or not self._is_compact else nodes[parent]
        takers = [nodes.get(owner) for owner in owners]
        is_stated = bool(self._replacement(name)) or any(
            each.get("operator") == "isMissing" for child in own for each in _predicate(child).iter()
        )
        branch = _branch_on_numbers if is_numeric else _branch_on_categories
        branch(node, name, cells, takers[:-1], takers[-1], is_stated)
        return [(made, left_over if owner is parent else owner.findall("Node"), owner) for owner, made in nodes.items()]

    def _owner(self, children: list[Element], parent: Element, name: str, cell: Any) -> Element:
        """The child that takes a cell, or `parent` if none does. None if the file has no one way for it."""
        cell = self._replacement(name) if cell is None else cell
        for child in children:
            if holds := self._holds(_predicate(child), name, cell):
                return child
            if holds is None and self._strategy != "none":
                default = parent.get("defaultChild") if self._strategy == "defaultChild" else None
                chosen = [each for each in parent.iterfind("Node") if default and each.get("id") == default]
                return None if not chosen else chosen[0] if chosen[0] in children else parent
        return parent

    def _holds(self, predicate: Element, name: str, cell: Any) -> bool | None:
        """None where the answer is unknown: the cell is missing, or a surrogate asks about another column."""
        if predicate.tag in ("True", "False"):
            return predicate.tag == "True"
        if predicate.tag == "CompoundPredicate":
            parts = [self._holds(each, name, cell) for each in predicate.iterchildren(*_PREDICATES)]
            match predicate.get("booleanOperator"):
                case "surrogate":
                    return next((part for part in parts if part is not None), None)
                case "and" if False in parts:
                    return False
                case "or" if True in parts:
                    return True
                case _ if None in parts:
                    return None
                case "xor":
                    return sum(map(bool, parts)) % 2 == 1
                case operator:
                    return operator == "and"
        if (field := self._field(predicate.get("field"))).name != name:
            self._missing_unknown = True
            return None
        value, operator = None if cell is None else field.value(cell), predicate.get("operator")
        if operator in ("isMissing", "isNotMissing"):
            return (value is None) == (operator == "isMissing")
        if value is None:
            return None
        if predicate.tag == "SimpleSetPredicate":
            return (value in _operands(predicate)) == (predicate.get("booleanOperator") == "isIn")
        (operand,) = _operands(predicate)
        if operator in _ORDERINGS and (isinstance(value, str) or isinstance(operand, str)):
            order = self._values(name)
            return _ORDERINGS[operator](order.index(value), order.index(operand)) if value in order else None
        if operator in _ORDERINGS and not field.recode:
            return (cell <= self._boundary(field, predicate)) == operator.startswith("less")
        return _COMPARISONS[operator](value, _Field("", in_float32=field.in_float32).value(operand))

    def _cells(self, name: str, children: list[Element]) -> tuple[list[Any], bool]:
        """A value from each range of a numeric column, the top one of each; or its categories, and one that is new."""
        tests = [
            (self._field(each.get("field")), each) for child in children for each in _simple_parts(_predicate(child))
        ]
        cuts = [(field, each) for field, each in tests if each.get("operator") in _ORDERINGS]
        if not cuts or any(field.recode or isinstance(_operands(each)[0], str) for field, each in cuts):
            mentioned = [value for field, each in tests if not field.recode for value in _operands(each)]
            if self._values(name):
                self._categories[name] = self._values(name)
            return [*dict.fromkeys([*self._values(name), *mentioned]), _UNSEEN], False
        return [*sorted({self._boundary(field, each) for field, each in cuts}), inf], True

    def _boundary(self, field: _Field, predicate: Element) -> float:
        """The largest of the user's numbers on the lower side of a cut."""
        cut, is_strict = float(predicate.get("value")), predicate.get("operator") in ("lessThan", "greaterOrEqual")
        if (field.scale, field.shift) != (1, 0):
            self._rounded, exact = True, (cut - field.shift) / field.scale
            cut = round(exact, 5 - floor(log10(max(abs(exact), abs(field.shift / field.scale), 1e-30))))
        elif field.in_float32:
            self._in_float32 = True
            return float32_below(cut) if is_strict else float32_boundary(float(np.float32(cut)))
        return nextafter(cut, -inf) if is_strict else cut

    def _names(self, predicate: Element) -> set[str]:
        return {self._field(each.get("field")).name for each in _simple_parts(predicate)}

    def _values(self, name: str | None) -> list[Label]:
        values = self._declared[name].iterfind("Value") if name in self._declared else ()
        return [label_of(each.get("value")) for each in values if each.get("property", "valid") == "valid"]

    def _replacement(self, name: str) -> Any:
        stated = (each.get("missingValueReplacement") for each in self._schema if each.get("name") == name)
        return next((_operand(text) for text in stated if text is not None), None)

    def _field(self, name: str) -> _Field:
        """Trace a field to the user's column. One that is made in another way counts as a column itself."""
        if (derived := self._derived.get(name)) is None:
            return _Field(name, in_float32=name in self._declared and self._declared[name].get("dataType") == "float")
        field = self._expression(next(each for each in derived if each.tag != "Extension")) or _Field(name)
        return replace(field, in_float32=field.in_float32 or derived.get("dataType") == "float")

    def _expression(self, element: Element) -> _Field | None:
        if element.tag == "FieldRef":
            return self._field(element.get("field"))
        if element.tag == "NormDiscrete":
            inner, chosen = self._field(element.get("field")), _operand(element.get("value"))
            return _Field(inner.name, recode=lambda cell: float(inner.value(cell) == chosen))
        if element.tag == "MapValues" and len(pairs := element.findall("FieldColumnPair")) == 1:
            inner, default = self._field(pairs[0].get("field")), element.get("defaultValue")
            given, made = (each.rpartition(":")[2] for each in (pairs[0].get("column"), element.get("outputColumn")))
            table = {_operand(row.findtext(given)): _operand(row.findtext(made)) for row in element.iter("row")}
            return _Field(inner.name, recode=lambda cell: table.get(inner.value(cell), default and _operand(default)))
        if element.tag == "Apply" and len(element) == 2 and element[1].tag == "Constant":
            field, constant = self._expression(element[0]), number_of(element[1].text or "")
            if field is None or field.recode or constant is None:
                return None
            match element.get("function"):
                case "+" | "-" as sign:
                    return replace(field, shift=field.shift + (constant if sign == "+" else -constant))
                case "*" | "/" as sign if constant > 0:
                    factor = constant if sign == "*" else 1 / constant
                    return replace(field, scale=field.scale * factor, shift=field.shift * factor)
        return None


def _branch_on_numbers(
    node: PrintedNode, name: str, tops: Sequence[float], takers: Sequence[Any], of_missing: Any, is_stated: bool
) -> None:
    """A dtviz split of numbers has two branches, so several ranges become a chain of them."""
    ranges = [(list(run)[-1][0], taker) for taker, run in groupby(zip(tops, takers, strict=True), lambda pair: pair[1])]
    ends = [taker for _, taker in ranges]
    if None in ends or len(set(ends)) < len(ends):
        raise BrokenPrintout(node.line, f"the branches on {quoted(name)} do not each take one range of its numbers.")
    if of_missing is not None and of_missing not in ends:
        ranges, ends = [*ranges, (inf, of_missing)], [*ends, of_missing]
    if len(ranges) == 1:
        node.children, ends[0].feature, ends[0].test = ends, name, BranchTest("not in", [], True)
    for place, (top, lower) in enumerate(ranges[:-1], 1):
        upper = ends[-1] if place == len(ends) - 1 else PrintedNode(node.line)
        node.children, lower.feature, upper.feature = [lower, upper], name, name
        lower.test = BranchTest("<=", top, lower is of_missing, is_stated)
        upper.test = BranchTest(">", top, of_missing in ends[place:], is_stated)
        node = upper


def _branch_on_categories(
    node: PrintedNode, name: str, cells: Sequence[Any], takers: Sequence[Any], of_missing: Any, is_stated: bool
) -> None:
    """The branch that a new category takes is written as all that the others do not name."""
    node.children = [taker for taker in dict.fromkeys([*takers, of_missing]) if taker is not None]
    for child in node.children:
        is_rest = child is takers[-1]
        values = [cell for cell, taker in zip(cells[:-1], takers, strict=False) if (taker is child) != is_rest]
        ops = ("!=", "not in") if is_rest else ("=", "in")
        op, value = (ops[0], values[0]) if len(values) == 1 else (ops[1], values)
        child.feature, child.test = name, BranchTest(op, value, child is of_missing, is_stated)


def _predicate(node: Element) -> Element:
    if (predicate := next(node.iterchildren(*_PREDICATES), None)) is None:
        raise BrokenPrintout(node.sourceline, "this node has no predicate. Export the model again.")
    return predicate


def _simple_parts(predicate: Element) -> Iterator[Element]:
    """The tests of single fields in a predicate, without its surrogates."""
    if predicate.tag == "CompoundPredicate":
        parts = list(predicate.iterchildren(*_PREDICATES))
        for part in parts[:1] if predicate.get("booleanOperator") == "surrogate" else parts:
            yield from _simple_parts(part)
    elif predicate.tag not in ("True", "False"):
        yield predicate


def _operands(predicate: Element) -> list[Label]:
    if predicate.tag == "SimplePredicate":
        return [] if predicate.get("value") is None else [_operand(predicate.get("value"), predicate.get("operator"))]
    items = _ARRAY_ITEM.findall(predicate.findtext("Array"))
    return [label_of(plain or in_quotes.replace('\\"', '"')) for in_quotes, plain in items]


def _operand(text: str, operator: str | None = None) -> Label:
    number = number_of(text) if operator in _ORDERINGS or "E" in text else None
    return label_of(text) if number is None else number

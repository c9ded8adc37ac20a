"""Finishing a user's tree on a table: checking its columns and values, growing its open parts, and counting it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf, isinf
from typing import Any, NamedTuple

import networkx as nx
import numpy as np

from dtviz.errors import OptionError, TreeError, quoted, unknown
from dtviz.learn.algorithms import default_algorithm, with_rare_pooled
from dtviz.learn.criteria import Array
from dtviz.learn.given_data import GivenColumns, spelling
from dtviz.learn.grower.encoding import EncodedTable
from dtviz.learn.grower.nodes import OTHER, is_pooled, named_values
from dtviz.learn.options import LearnOptions
from dtviz.learn.outline_phrases import BranchError, read_phrases, value_like
from dtviz.learn.recount import Subtree, recounted
from dtviz.learn.training import Learner, tree_info
from dtviz.learn.working.scoring import NodeWorking, node_working
from dtviz.options import option_text, pick
from dtviz.table.cells import name_key
from dtviz.table.model import SMALL_TABLE_ROWS, Categorical, Column, Numeric, Table
from dtviz.table.notes import counted, quoted_list
from dtviz.table.options import ReadOptions
from dtviz.table.read import read_table
from dtviz.table.values import Kind, Label
from dtviz.tree.algorithms import traits_named
from dtviz.tree.builder import TreeBuilder, copy_of
from dtviz.tree.info import TreeInfo, classes_of, info_of, stated_options
from dtviz.tree.route import branches_taken
from dtviz.tree.splits import BranchTest, Split, branches_of, line_of, name_of, note_of, reason_of, split_of
from dtviz.tree.values import ClassValue, MeanValue, value_of
from dtviz.tree.walk import Node, is_leaf, preorder, root_of

# The cuts of one kind can be used on a column of another that has the same name here.
KIND_NAMES = {
    "category": "categories",
    **dict.fromkeys(["number", "percent"], "numbers"),
    **dict.fromkeys(["date", "datetime"], "dates"),
    **dict.fromkeys(["time", "duration"], "times"),
}


def with_table_of(tree: nx.DiGraph, data: Any, options: Mapping[str, Any]) -> "Completer":
    """Reads a tree's table with all its columns. `options` are those of reading and of learning."""
    info, learning = info_of(tree), pick(LearnOptions, options)
    table = _read_table(tree, data, pick(ReadOptions, options))
    stated = {} if "algorithm" in learning else stated_options(info)
    # The default tree is called CART too, and more of it must be grown with the same care for rare values.
    traits = traits_named(info.algorithm)
    if stated and traits and traits.two_way and not info.outline and table.samples > SMALL_TABLE_ROWS:
        stated = {"prune": True}
    return Completer(table, LearnOptions(**stated | learning))


def _read_table(tree: nx.DiGraph, data: Any, options: dict[str, Any]) -> Table:
    info = info_of(tree)
    if isinstance(data, Table):
        return read_table(data, **options)
    if not isinstance(options.get("target", ""), str):
        data = (data, options.pop("target"))
    if info.outline:
        options = {name: info.reading[name] for name in ("count", "weight", "group") if name in info.reading} | options
    given = GivenColumns.of(data, info.features, options)
    # A model's name for its target may be made up.
    wanted = given.target or (info.target if info.outline else None)
    target = _like(wanted or info.target, given.names) or (wanted and given.cells.column(wanted).name)
    target = target or _likely_target(tree, given)
    roles: dict[str, dict[str, None]] = {"keep": {}, "categorical": {}, "numeric": {}}
    for node in tree:
        if (part := info.reading.get("date_parts", {}).get(split_of(tree, node).feature)) and part["column"] in given:
            roles["keep"][part["column"]] = None
        # A name that no column has is refused later, where the table's own features are known.
        if name := _like(split_of(tree, node).feature, given.names):
            if name == (target or given.names[-1]):
                raise _error(tree, node, f"{quoted(name)} is the target. Ask about another column, or set target:.")
            roles["keep"][name] = None
            tests = branches_of(tree, node).values()
            if any(test.is_threshold for test in tests) and not given.holds_categories(name):
                roles["numeric"][name] = None
            elif any(test.categories for test in tests) and (not info.outline or _are_values(tests, given, name)):
                roles["categorical"][name] = None
    if info.is_regression and not info.boosted:
        roles["numeric"][target or given.names[-1]] = None
    elif target and classes_of(tree) and set(map(spelling, classes_of(tree))) >= given.spellings(target):
        roles["categorical"][target] = None
    roles["categorical"] = {name: None for name in roles["categorical"] if name not in roles["numeric"]}
    own = ReadOptions(**options)
    merged = {role: [*getattr(own, role), *names] for role, names in roles.items()}
    return read_table(given.source, info.reading, **options | merged | {"target": target})


def _likely_target(tree: nx.DiGraph, given: GivenColumns) -> str | None:
    """The last column that is not asked about and has the tree's answers. None leaves it to the table's reader."""
    answers = set(map(spelling, classes_of(tree)))
    asked = {_like(name, given.names) for name in info_of(tree).features}
    spare = (name for name in reversed(given.names) if answers and name not in asked)
    return next((name for name in spare if answers <= given.spellings(name)), None)


class _Place(NamedTuple):
    """A node that is still to be copied from `tree`, with the rows that reach it and the part of each that does."""

    tree: nx.DiGraph
    node: Node | None
    rows: Array
    shares: Array
    depth: int = 0
    parent: int | None = None
    test: BranchTest | None = None


@dataclass(frozen=True, eq=False)
class Completer:
    """A table, and the algorithm that makes each choice that the user leaves open."""

    table: Table
    options: LearnOptions

    def __post_init__(self) -> None:
        if held := [name for name in ("validation", "holdout") if getattr(self.options, name) is not None]:
            raise OptionError(f"A tree that you steer is counted on every row, so leave out {option_text(held[0])}.")

    @cached_property
    def learner(self) -> Learner:
        traits = self.options.selected or default_algorithm(self.encoded)[0]
        return Learner.of(traits, self.options, self.encoded.table)

    @cached_property
    def encoded(self) -> EncodedTable:
        """As the algorithm sees the table. The user may still name a rare value."""
        table = with_rare_pooled(self.table) if self.options.is_default else self.table
        return EncodedTable(table, self.options.prefer)

    def working(self, rows: Array, shares: Array) -> NodeWorking:
        return node_working(self.encoded, self.learner.algorithm.growth, rows, shares)

    def column(self, name: object) -> Column:
        """The feature of that name, in any case."""
        if found := _like(name, list(self.table.columns)):
            return self.table.columns[found]
        if left_out := next((each for each in self.table.left_out if _like(name, [each.name])), None):
            raise TreeError(f"Column {left_out} was left out. To use it, give {option_text('keep', left_out.name)}.")
        raise TreeError(unknown("column", name, self.table.columns))

    def complete(self, tree: nx.DiGraph, changed: Subtree | None = None) -> nx.DiGraph:
        """A counted copy, numbered afresh. The answers and gains that the tree has are kept.

        With `changed`, the rest of the tree is counted already, and numbered depth first.
        """
        tree = copy_of(tree) if info_of(tree).outline else tree  # its phrases are read in place
        builder, asked, guided = TreeBuilder(), dict[str, None](), False
        value = MeanValue if self.table.is_regression else ClassValue
        top, rows, shares = changed or Subtree.whole(tree, self.table)
        counted_already = set(tree) - {node for node, _ in preorder(tree, top)}
        stack = [_Place(tree, root_of(tree), rows, shares)]
        while stack:
            place = stack.pop()
            source, node = place.tree, place.node
            if node is None:
                builder.add(value(), "chosen", place.parent, place.test)
                continue
            labels = name_of(source, node), note_of(source, node)
            if source is tree and node in counted_already:
                question = reason_of(tree, node) or split_of(tree, node)
                added = builder.add(value_of(tree, node), question, place.parent, place.test, *labels)
                below = [
                    _Place(tree, child, rows, shares, place.depth + 1, added, test)
                    for child, test in branches_of(tree, node).items()
                ]
            else:
                if reason_of(source, node) == "grow" and split_of(source, node).feature is None and len(place.rows):
                    source = self._grown(place)
                    place = place._replace(tree=source, node=(node := root_of(source)))
                try:
                    question, branches = self._question(place)
                    answer = self._answer(source, node)
                except TreeError as error:
                    raise _error(source, getattr(error, "node", node), str(error)) from None
                added = builder.add(value(prediction=answer), question, place.parent, place.test, *labels)
                below = self._divided(place, added, question.feature, branches) if isinstance(question, Split) else []
            if isinstance(question, Split):
                asked[question.feature] = None
                guided = guided or (not question.chosen and info_of(source).guided)
            stack += reversed(below)
        info = replace(self._info(info_of(tree), list(asked)), guided=guided)
        return recounted(builder.build(info), self.table, changed)

    def _grown(self, place: _Place) -> nx.DiGraph:
        learner, table = self.learner, self.encoded.table.take(place.rows)
        if (place.shares < 1).any():
            table = replace(table, weights=place.shares * (1 if table.weights is None else table.weights))
        if self.options.max_depth is not None:
            options = replace(self.options, max_depth=max(self.options.max_depth - place.depth, 0))
            learner = Learner.of(learner.algorithm.traits, options, self.encoded.table)
        return learner.train(table).tree

    def _question(self, place: _Place) -> tuple[Split | str, list[tuple[BranchTest, Node | None]]]:
        """A node's split in the table's own terms, with its branches. For a leaf, its reason."""
        tree, node = place.tree, place.node
        split, reason = split_of(tree, node), reason_of(tree, node)
        if is_leaf(tree, node) and (reason != "grow" or split.feature is None):
            return "empty" if reason == "grow" else reason or "chosen", []
        column = self.column(split.feature)
        if is_leaf(tree, node):
            best = self.best_tests(column, self.working(place.rows, place.shares))
            return Split(column.name, chosen=True), [(test, None) for test in best]
        if line_of(tree, node):
            read_phrases(tree, node, column.take(place.rows))
        branches = branches_of(tree, node)
        tests = [_in_terms_of(column, tree, node, child, test) for child, test in branches.items()]
        _check_overlap(tests, list(branches))
        if line_of(tree, node):
            self._check_all_taken(column.take(place.rows), tests)
        if not any(test.missing for test in tests):
            tests = self.with_missing_side(column, tests, self.working(place.rows, place.shares))
        return split._replace(feature=column.name), list(zip(tests, branches, strict=True))

    def best_tests(self, column: Column, working: NodeWorking) -> Sequence[BranchTest]:
        """The algorithm's own split of some rows on one column."""
        if not len(rows := working.rows) or not (tests := working.candidate(column.name).tests):
            raise TreeError(
                f"No split on {quoted(column.name)} divides the {counted(len(rows), 'row')} here well enough. "
                "Choose another column, or say where to cut it."
            )
        return tests

    def _check_all_taken(self, column: Column, tests: list[BranchTest]) -> None:
        left = (branches_taken(column, tests) < 0) & ~column.missing
        if not left.any():
            return
        values = "a value"
        if isinstance(column, Categorical):
            shown = self.encoded.table.columns[column.name]
            assert isinstance(shown, Categorical)
            named = [value for code in np.unique(column.codes[left]) if (value := column.values[code]) in shown.values]
            values = quoted_list(named) if named else "a rare value"
        raise TreeError(
            f"No branch takes the {counted(int(left.sum()), 'row')} with {values} in {quoted(column.name)}. "
            "Add a branch for them, or one that says else."
        )

    def with_missing_side(self, column: Column, tests: list[BranchTest], working: NodeWorking) -> list[BranchTest]:
        """CART sends missing values down the best branch or, where it has met none, down the largest."""
        if not self.learner.algorithm.traits.two_way:
            return tests

        here = column.take(working.rows)
        any_missing = bool(here.missing.any())

        def taking(side: int) -> list[BranchTest]:
            return [test._replace(missing=each == side, missing_seen=any_missing) for each, test in enumerate(tests)]

        if any_missing:
            return max(map(taking, range(len(tests))), key=lambda each: working.split(column.name, each).gain)
        places = branches_taken(here, tests)
        return taking(int(np.bincount(places[places >= 0], working.weights[places >= 0], len(tests)).argmax()))

    def _divided(
        self, place: _Place, node: int, feature: str, branches: list[tuple[BranchTest, Node | None]]
    ) -> list[_Place]:
        column = self.table.columns[feature].take(place.rows)
        places = branches_taken(column, [test for test, _ in branches])
        parts = [places == side for side in range(len(branches))]
        if (blended := column.missing & (places < 0)).any():
            sizes = self.working(place.rows, place.shares).weights
            known = np.array([sizes[part].sum() for part in parts])
            parts = [part + blended * share for part, share in zip(parts, known / (known.sum() or 1), strict=True)]
        below = []
        for part, (test, child) in zip(parts, branches, strict=True):
            own = np.flatnonzero(part)
            shares = place.shares[own] * part[own]
            below.append(_Place(place.tree, child, place.rows[own], shares, place.depth + 1, node, test))
        return below

    def _answer(self, tree: nx.DiGraph, node: Node) -> Any:
        answer, target = value_of(tree, node).prediction, self.table.target
        if answer is None:
            return None
        if line_of(tree, node) and isinstance(answer, str) and _like(answer.partition("=")[0].strip(), [target.name]):
            answer = answer.partition("=")[2].strip() or answer  # play = yes
        if isinstance(target, Numeric):
            try:
                return float(answer)
            except ValueError:
                raise TreeError(
                    f"The target {quoted(target.name)} is a number, so {quoted(answer)} cannot be an answer. "
                    "If it is a name, put it in double quotes."
                ) from None
        if (label := value_like(answer, target.values)) is None and line_of(tree, node):
            raise TreeError(f"{no_such_value(target, answer)} If it is a name, put it in double quotes.")
        return label

    def _info(self, given: TreeInfo, asked: list[str]) -> TreeInfo:
        info = naming_categories(tree_info(self.table, self.learner.algorithm), self.encoded.table, asked)
        typed = {_like(name, asked): unit for name, unit in given.reading.get("shown_units", {}).items()}
        units = {name: unit for name, unit in typed.items() if name} | info.reading.get("shown_units", {})
        return replace(
            info,
            reading={**info.reading, "shown_units": units} if units else info.reading,
            skewed=given.skewed or info.skewed,
            steered=True,
        )


def naming_categories(info: TreeInfo, table: Table, features: Iterable[str]) -> TreeInfo:
    """A tree's info with the categories of these features, so that a branch can be worded by those that it takes."""
    columns = [column for name in features if isinstance(column := table.columns[name], Categorical)]
    categories: dict[Label, Any] = {column.name: named_values(column) for column in columns}
    return replace(info, categories=categories, pooled=[column.name for column in columns if is_pooled(column)])


def _error(tree: nx.DiGraph, node: Node, message: str) -> TreeError:
    line = line_of(tree, node)
    return TreeError(f"{info_of(tree).outline}, line {line}: {message}" if line else message)


def _in_terms_of(column: Column, tree: nx.DiGraph, node: Node, child: Node, test: BranchTest) -> BranchTest:
    """A branch's test with the column's own spellings, and in its kind."""
    name = quoted(column.name)
    if test.is_threshold:
        kind: Kind = info_of(tree).kind(split_of(tree, node).feature)
        if KIND_NAMES[kind] != KIND_NAMES[column.kind] and not (isinf(test.value) and isinstance(column, Numeric)):
            holds = KIND_NAMES[column.kind]
            advice = "List its values, in double quotes if they start with < or >" if holds == "categories" else ""
            raise BranchError(child, f"Column {name} holds {holds}. {advice or 'Cut it at one of those'}.")
        if (kind, column.kind) == ("date", "datetime") and test.op in ("<=", ">"):  # the whole of that day
            return test._replace(op="<" if test.is_upper_bound else ">=", value=test.value + 1)
        return test
    if isinstance(column, Numeric):
        if any(isinstance(each, str) for each in test.categories):
            raise BranchError(
                child, f"Column {name} is cut at a number or a date, as in <= 12, and {quoted(test.value)} is none."
            )
        if any(each.categories for each in branches_of(tree, node).values()):
            return test
        return test._replace(op="<=" if test.negated else ">", value=inf)
    values = [value_like(each, column.values) for each in test.categories]
    if None in values and line_of(tree, child) and not test.negated:
        lacking = test.categories[values.index(None)]
        raise BranchError(child, no_such_value(column, lacking))
    spelt = [own if value is None else value for value, own in zip(values, test.categories, strict=True)]
    return test._replace(value=spelt if test.op in ("in", "not in") else spelt[0])


def no_such_value(column: Categorical, value: Label) -> str:
    """The message, with the nearest value. It offers no rare one, which in a large table could be one person's."""
    pooled = with_rare_pooled(Table(column, (column,))).features[0]
    assert isinstance(pooled, Categorical)
    common = [each for each in pooled.values if each is not OTHER]
    return unknown("value", value, common).replace("There is", f"Column {quoted(column.name)} has", 1)


def _check_overlap(tests: list[BranchTest], children: list[Node]) -> None:
    """Two spellings may turn out to be one value."""
    owners: dict[Label, Node] = {}
    for test, child in zip(tests, children, strict=True):
        for value in () if test.negated else test.categories:
            if owners.setdefault(value, child) != child:
                raise BranchError(child, f"Two branches overlap: both take {quoted(value)}. Give it to one.")


def _are_values(tests: Iterable[BranchTest], given: GivenColumns, name: str) -> bool:
    """Whether branches list codes or a column's own values, and not bands such as 18-29, or a symbol such as t1."""
    listed = {spelling(value) for test in tests for value in test.categories}
    return all(re.fullmatch(r"-?[0-9.]+", each) for each in listed) or listed <= given.spellings(name)


def _like(name: object, names: Sequence[str]) -> str | None:
    """The name as a table spells it. A column's own question mark may serve as the outline's."""
    if name is None or str(name) in names:
        return None if name is None else str(name)
    alike = [each for each in names if name_key(each).removesuffix("?") == name_key(str(name))]
    return alike[0] if len(alike) == 1 else None

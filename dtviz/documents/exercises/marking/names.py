"""Finding what an answer's names stand for in the table, however they are spelt or coded."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

import networkx as nx
import numpy as np

from dtviz.diagram.content.wording import Wording
from dtviz.documents.exercises.by_hand import Subset
from dtviz.documents.exercises.marking.faults import Fault, Faults
from dtviz.table.model import Categorical, Column, Numeric, Table
from dtviz.table.spelling import clean_text, fold
from dtviz.table.values import Label, number_text
from dtviz.tree.splits import BranchTest, branches_of, feature_of
from dtviz.tree.values import value_of
from dtviz.tree.walk import is_leaf

_YES = {"yes", "y", "true", "t", "good", "positive", "p", "+", "1", "是", "有", "好", "好瓜"}
_NO = {"no", "n", "false", "f", "bad", "negative", "-", "0", "-1", "否", "不是", "无", "没有", "坏", "坏瓜"}
_NEGATIONS = ("not", "no", "dont", "不", "不是", "非")
_COLUMN_NUMBER = re.compile(r"(?:x|a|f|col|column|feat|feature|attr|attribute|特征|属性)?\[?([0-9]{1,5})\]?")
_CODE = re.compile(r"-?[0-9]{1,5}")
# What follows a name in a textbook's figure or a student's working: 纹理=?, or yes (3 rows).
_AFTER_NAME = re.compile(r"(?<=\S)\s?[=＝]?\s?[?？]?\s?(?:[(（][^()（）]*[)）])?$")
# One letter is too much of a shorter word to be a slip of the pen.
_FEWEST_LETTERS = 5
# A program that reads the table with pandas prints these values as nan.
_MISSING_TO_PANDAS = ("None", "NA", "N/A", "n/a", "null", "NULL")


class NameMatcher:
    """Matches by name. A value is found as its index among its column's values."""

    def __init__(self, table: Table, wording: Wording) -> None:
        self.table, self._wording = table, wording
        # An answer in codes is walked once for each reading of them. True and 1 are equal, but are not one name.
        self.feature = lru_cache(maxsize=None, typed=True)(self._feature)
        self.value = lru_cache(maxsize=None, typed=True)(self._value)

    def _feature(self, written: Label) -> Column | None:
        features = self.table.features
        found = _find(written, [(each.name, self._wording.name(each.name)) for each in features])
        return None if found is None else features[found]

    def _value(self, column: Categorical, written: Label) -> int | None:
        found = _find(written, [(each, self._wording.value(column.name, each)) for each in column.values])
        if found is not None or not (no_and_yes := _no_and_yes_of(column)):
            return found
        if _code_of(written) is not None:
            return None
        # The class "play" or "not play" answers the question that the column's name asks.
        text, name = _plain(_bare(written)), _plain(column.name)
        if text in _YES or text == name:
            return no_and_yes[1]
        return no_and_yes[0] if text in _NO or text in [each + name for each in _NEGATIONS] else None

    def is_left_out(self, written: Label) -> bool:
        return _find(written, [(each.name,) for each in self.table.left_out]) is not None


class UnknownCode(Exception):
    """An answer uses a number for a value, and nothing says yet which. Each of `codings` settles it one way."""

    def __init__(self, codings: Sequence["Coding"]) -> None:
        self.codings = codings


@dataclass(frozen=True)
class Coding:
    """One reading of an answer's numbers. `first_column` is 0 or 1, and `codes` maps (column, number) to a value.

    The first guess for a new code numbers the values as they appear, or if `alphabetical`, in sorted order.
    """

    names: NameMatcher
    first_column: int = 0
    alphabetical: bool = False
    codes: Mapping[tuple[str, int], int] = field(default_factory=dict)

    def feature(self, written: Label) -> Column | None:
        if named := self.names.feature(written):
            return named
        features = self.names.table.features
        if (number := column_number_of(written)) is not None:
            return features[number - self.first_column] if 0 <= number - self.first_column < len(features) else None
        found = _find_misspelt(written, [each.name for each in features])
        return None if found is None or self.names.is_left_out(written) else features[found]

    def value(self, column: Categorical, written: Label, siblings: Collection[Label]) -> int | None:
        """The value that is meant. Raises UnknownCode for a number not yet met.

        `siblings` are all that the answer writes for this column.
        """
        if (named := self.names.value(column, written)) is not None:
            return named
        if (code := _code_of(written)) is None:
            return _find_misspelt(written, column.values)
        if (column.name, code) in self.codes:
            return self.codes[column.name, code]
        taken = {value for (name, _), value in self.codes.items() if name == column.name}
        taken |= {found for each in siblings if (found := self.names.value(column, each)) is not None}
        guesses = _likely_values(column, code, {_code_of(each) for each in siblings}, self.alphabetical)
        if free := [each for each in dict.fromkeys(guesses) if each not in taken]:
            raise UnknownCode([replace(self, codes={**self.codes, (column.name, code): each}) for each in free])
        return None


def _code_of(written: Label) -> int | None:
    text = fold(_clean(written), False)
    return int(text) if _CODE.fullmatch(text) else None


def column_number_of(written: Label) -> int | None:
    """Of 3, x3, X[3], A3 or feature_3."""
    found = _COLUMN_NUMBER.fullmatch(_plain(written))
    return int(found[1]) if found else None


def _no_and_yes_of(column: Categorical) -> tuple[int, int] | None:
    """The indexes of a column's two values, if they mean no and yes."""
    texts = [_plain(each) for each in column.values]
    orders = ((0, 1), (1, 0)) if len(texts) == 2 else ()
    return next(((no, yes) for no, yes in orders if texts[no] in _NO and texts[yes] in _YES), None)


def _likely_values(column: Categorical, code: int, used: Collection[int | None], alphabetical: bool) -> Iterator[int]:
    """The values that a number may stand for, the usual codings first."""
    size, no_and_yes = len(column.values), _no_and_yes_of(column)
    if any(_code_of(each) is not None for each in column.values) and not no_and_yes:
        return  # the column has numbers of its own, and this is not one
    place = code - 1 if size in used and 0 not in used else code
    if no_and_yes and set(used) <= {-1, 0, 1}:
        # 0 means yes only where values were numbered as they appear. Otherwise an inverted tree would pass.
        yield no_and_yes[code == 1]
        if -1 not in used and _code_of(column.values[0]) is None:
            yield code
        return
    if 0 <= place < size:
        usual = place, sorted(range(size), key=lambda index: str(column.values[index]))[place]
        yield from reversed(usual) if alphabetical else usual
    yield from range(size)


def _find(written: Label, spellings: Sequence[Sequence[Label]]) -> int | None:
    """An exact match comes first, since the case may be all that tells two values apart."""
    for spell, name in ((_clean, written), (_plain, written), (_plain, _bare(written))):
        text = spell(name)
        found = [index for index, names in enumerate(spellings) if text in map(spell, names)]
        if len(found) == 1:
            return found[0]
    return None


def _find_misspelt(written: Label, names: Sequence[Label]) -> int | None:
    """The one name that is a letter away. A first letter counts, since `vhigh` is no slip for `high`."""
    text = _plain(_bare(written))
    found = [index for index, name in enumerate(names) if _is_slip_for(text, _plain(name))]
    return found[0] if len(found) == 1 else None


def _is_slip_for(text: str, name: str) -> bool:
    """Whether a letter was added, dropped, or swapped with the next."""
    longer, shorter = sorted((text, name), key=len, reverse=True)
    if not _FEWEST_LETTERS <= len(longer) <= len(shorter) + 1:
        return False
    if re.findall(r"[\W\d]", text) != re.findall(r"[\W\d]", name):
        return False
    edits = (
        (longer[:place] + longer[place + 1 :], longer[:place] + longer[place : place + 2][::-1] + longer[place + 2 :])
        for place in range(1, len(longer))
    )
    return any(shorter in each for each in edits)


def _bare(name: Label) -> str:
    return _AFTER_NAME.sub("", str(name))


def _clean(name: Label) -> str:
    return clean_text(str(name))


def _plain(name: Label) -> str:
    """Without case, spaces, or the marks that only join words."""
    text = fold(_clean(name), False).replace("≤", "<=").replace("≥", ">=")
    return re.sub(r"[\s_'’]|(?<=[^\W\d])-(?=[^\W\d])", "", text)


class Translator:
    """Raises a Fault for what the table does not have, and UnknownCode for a number that is not settled yet."""

    def __init__(self, answer: nx.DiGraph, coding: Coding, faults: Faults) -> None:
        self._answer, self._coding, self._faults = answer, coding, faults
        self._table = coding.names.table

    def feature(self, written: Label) -> Column:
        if column := self._coding.feature(written):
            return column
        if self._coding.names.is_left_out(written):
            raise self._faults.fault("left_out", name=written)
        raise self._faults.unknown("feature", written)

    def label(self, written: Label) -> int:
        if (found := self._value(self._table.classes, written)) is None:
            raise self._faults.unknown("class", written)
        return found

    def values(self, column: Categorical, test: BranchTest) -> list[int]:
        """The values that a branch takes."""
        if test.is_threshold:
            return self._values_by_threshold(column, test)
        if test.missing and not test.categories and not test.negated:
            return [code for code, value in enumerate(column.values) if value in _MISSING_TO_PANDAS][:1]
        named = [found for each in test.categories if (found := self._value(column, each)) is not None]
        return [each for each in range(len(column.values)) if each not in named] if test.negated else named

    def is_coded(self, column: Column) -> bool:
        names = self._coding.names
        return isinstance(column, Categorical) and any(
            names.value(column, each) is None and _code_of(each) is not None for each in self._written[column.name]
        )

    def uncovered(self, column: Categorical, tests: Sequence[BranchTest], has_rows: Sequence[bool]) -> dict[int, Fault]:
        """The fault of each value that has rows and no branch."""
        taken = [self.values(column, test) for test in tests]
        covered = {each for values in taken for each in values}
        strays = [written_key(test) for test, values in zip(tests, taken, strict=True) if not values]
        lacking = (code for code, present in enumerate(has_rows) if present and code not in covered)
        return {code: self._faults.no_branch(column, code, strays[place:]) for place, code in enumerate(lacking)}

    def two_way(self, column: Column, tests: Sequence[BranchTest], subset: Subset) -> list[list[BranchTest]]:
        """The two tests. Under CART there are two such pairs, if the answer does not say where missing values go."""
        if isinstance(column, Categorical):
            sides = self._groups(column, tests, subset)
        elif tests[0].is_threshold:
            sides = list(tests)
        else:
            sides = self._two_numbers(column, tests, subset)
        if subset.shares_missing or not column.take(subset.rows).missing.any():
            return [[side._replace(missing=False, missing_seen=True) for side in sides]]
        stated = [index for index, test in enumerate(tests) if test.missing]
        return [
            [side._replace(missing=index == chosen, missing_seen=True) for index, side in enumerate(sides)]
            for chosen in stated or (0, 1)
        ]

    def _groups(self, column: Categorical, tests: Sequence[BranchTest], subset: Subset) -> list[BranchTest]:
        if len(tests) != 2:
            raise self._faults.fault("not_two_way", feature=column, count=len(tests))
        present = np.isin(np.arange(len(column.values)), column.codes[subset.rows])
        for fault in self.uncovered(column, tests, present.tolist()).values():
            raise fault
        groups = [tuple(column.values[each] for each in self.values(column, test)) for test in tests]
        if any(test.negated for test in tests):
            listed = groups[tests[0].negated]
            return [BranchTest("not in" if test.negated else "in", listed) for test in tests]
        return [BranchTest("in", group) for group in groups]

    def _two_numbers(self, column: Numeric, tests: Sequence[BranchTest], subset: Subset) -> list[BranchTest]:
        """A branch for each of two numbers, such as 0 and 1, is a cut between them."""
        present = set(column.numbers[subset.rows][~column.missing[subset.rows]].tolist())
        with suppress(ValueError, TypeError):
            numbers = [float(test.value) for test in tests if test.op == "="]
            if len(tests) == len(present) == 2 and set(numbers) == present:
                return [BranchTest("<=" if each == min(numbers) else ">", min(numbers)) for each in numbers]
        raise self._faults.not_cut(column)

    def _values_by_threshold(self, column: Categorical, test: BranchTest) -> list[int]:
        """Of a category such as `<=30`, or of a cut between categories that are numbers or codes."""
        if (named := self._coding.names.value(column, f"{test.op}{number_text(test.value)}")) is not None:
            return [named]
        with suppress(ValueError):
            return [code for code, value in enumerate(column.values) if test.passes(float(value))]
        if len(column.values) == 2 and 0 <= test.boundary < 1:
            found = self._coding.value(column, int(not test.is_upper_bound), (0, 1))
            return [] if found is None else [found]
        raise self._faults.fault("not_numbers", feature=column)

    def _value(self, column: Categorical, written: Label) -> int | None:
        return self._coding.value(column, written, self._written[column.name])

    @cached_property
    def _written(self) -> dict[str, set[Label]]:
        """All that the answer writes for the values of each column."""
        answer, target = self._answer, self._table.target.name
        written: dict[str, set[Label]] = {name: set() for name in (*self._table.columns, target)}
        for node in answer:
            if is_leaf(answer, node):
                written[target].add(str(value_of(answer, node).prediction))
            elif column := self._coding.feature(feature_of(answer, node)):
                written[column.name].update(
                    each for test in branches_of(answer, node).values() for each in test.categories
                )
        return written


def written_key(test: BranchTest) -> str:
    """A branch's key, much as the answer has it."""
    return f"{test.op} {test.value}" if test.is_threshold else ", ".join(map(str, test.categories)) or "nan"

"""A tree as a printout states it, in a form that is the same for every program."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import isfinite
from typing import Any, Literal

from dtviz import limits
from dtviz.errors import TreeError
from dtviz.importers.indented import NestedPart, nested_lines, nested_parts
from dtviz.table.values import Kind, Label
from dtviz.tree.splits import BranchTest

NUMBER = r"[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?"
# What knitr, a comment or a quotation puts before each line. >99% is a figure.
_MARGIN = re.compile(r"^[ \t]*+(?:#[#>]?|//|>(?![0-9]+%)) ?", re.M)


class BrokenPrintout(TreeError):
    """The printout is wrong at a line. The importer adds the file's name."""

    def __init__(self, line: int, problem: str = "the tree is cut short or broken. Print it again, whole.") -> None:
        super().__init__(f"line {line:,}: {problem}")


@dataclass(eq=False)
class PrintedNode:
    """A row reaches it from its parent if its `feature` passes `test`. A figure that is not printed is None.

    `counts` are the classes' weights, in the program's order. A leaf with no `answer` stands for a part left out.
    """

    line: int
    feature: str | None = None
    test: BranchTest | None = None
    answer: Any = None
    rows: float | None = None
    counts: list[float] | None = None
    sd: float | None = None
    cover: float | None = None
    note: str | None = None
    children: list["PrintedNode"] = field(default_factory=list)


@dataclass(frozen=True)
class Printout:
    """One printed tree. `classes` name the places of the nodes' `counts`, where the printout does.

    A program that `takes_numbers` was given every column as one, so its tree is read as a fitted model's is.
    """

    root: PrintedNode
    library: str
    predicts: Literal["class", "number", "score"]
    target: str | None = None
    classes: Sequence[Label] = ()
    categories: Mapping[Any, Sequence[Label]] = field(default_factory=dict)
    kinds: Mapping[Any, Kind] = field(default_factory=dict)
    takes_numbers: bool = False
    in_float32: bool = False
    in_ensemble: bool = False
    rounded: bool = False
    missing_unknown: bool = False

    @cached_property
    def parts(self) -> list[NestedPart]:
        """Each node with its parent's number, parents first and branches in order."""
        return list(nested_parts(self.root, lambda node: node.children, "The printout"))

    @cached_property
    def nodes(self) -> list[PrintedNode]:
        return [part.content for part in self.parts]


def blocks_of(text: str, pattern: re.Pattern[str]) -> Iterator[list[tuple[int, re.Match[str]]]]:
    """Each run of lines that match, with their numbers. A line that is blank does not end a run."""
    block: list[tuple[int, re.Match[str]]] = []
    for number, line in enumerate(_MARGIN.sub("", text).split("\n"), 1):
        if len(line) <= limits.PRINTED_LINE and (found := pattern.match(line.rstrip())):
            block.append((number, found))
        elif block and line.strip():
            yield block
            block = []
    if block:
        yield block


def with_lines(pattern: re.Pattern[str], text: str) -> Iterator[tuple[int, re.Match[str]]]:
    """Each match with the number of its line."""
    line, counted_to = 1, 0
    for found in pattern.finditer(text):
        line, counted_to = line + text.count("\n", counted_to, found.start()), found.start()
        yield line, found


def nest(root: PrintedNode, indented: Iterable[tuple[int, PrintedNode]]) -> None:
    """Hang each node, which comes with its indent, under the nearest earlier one that is indented less."""
    pairs = list(indented)
    lines = nested_lines(((node.line, indent, "") for indent, node in pairs), "The printout")
    for line, (_, node) in zip(lines, pairs, strict=True):
        (root if line.parent is None else pairs[line.parent][1]).children.append(node)


def number_of(text: str) -> float | None:
    """A whole number is an int. None for any other text."""
    if not re.fullmatch(NUMBER, text := text.strip()) or not isfinite(number := float(text)):
        return None
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def numbers_in(text: str) -> list[float]:
    return [float(each) for each in re.findall(NUMBER, text)]


def label_of(text: str) -> Label:
    """A class or a category is a number if it is written as Python writes one."""
    number = number_of(text)
    return number if number is not None and text in (str(number), str(float(number))) else text

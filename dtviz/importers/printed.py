"""Finding the tree in what a program printed, or in what someone pasted from it."""

import re
from collections.abc import Iterator
from typing import Any

from dtviz.errors import TreeError
from dtviz.importers.literals import SCALAR, WRAPPER, LiteralError, parse_literal, whole_literal
from dtviz.importers.nested import is_tree_shaped

_FIRST_KEY = rf"[{{｛]\s*+(?:{SCALAR})\s*+[:：]\s*+"
_BRANCHES = rf"(?:{WRAPPER})?[{{｛[]"
_DICT = re.compile(rf"\A\s*+[{{｛]|{_FIRST_KEY}(?:{_BRANCHES}|{SCALAR})")
# What follows a dict that was meant to be part of a larger one.
_REST_OF_DICT = re.compile(rf"\)*\s*+(?:[}}｝]|[,，]\s*+(?:{SCALAR})\s*+[:：])")
# At the start of a line there may be `tree = ` or `The tree: `, but nothing that separates cells.
_LABEL = rf"(?:[^\n,;|\t\"'{{｛]{{0,80}}?)(?:{WRAPPER})?"
_TREE_LINE = re.compile(rf"^\t*+{_LABEL}(?P<dict>{_FIRST_KEY}{_BRANCHES}|{_FIRST_KEY}(?=[^\n]*'branches': ))", re.M)
_END_OF_LINE = re.compile(r"[ );。.]*+(?:#[^\n]*)?\s*?$", re.M)


def printed_tree(text: str, source: str) -> Any:
    """The last dict that is shaped like a tree, since a program may print other things first."""
    try:
        dicts = list(_dicts(text))
    except LiteralError as error:
        line = text.count("\n", 0, error.position) + 1
        raise TreeError(
            f"{source} is cut short or broken at line {line:,}: {error}. Fix that, or print the tree again."
        ) from None
    if dicts:
        return next(filter(is_tree_shaped, reversed(dicts)), dicts[-1])
    if isinstance(only_leaf := whole_literal(text), str | int | float):
        return only_leaf
    problem = "holds no tree" if text.strip() else "is empty"
    raise TreeError(f"{source} {problem}. Give a saved tree, or a dict such as {{'a': {{'x': 'yes', 'y': 'no'}}}}.")


def shows_tree(text: str) -> bool:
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

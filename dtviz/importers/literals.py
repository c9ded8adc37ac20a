"""Parsing the text that Python prints for a value. Nothing in it is run, and depth is no limit.

`ast.literal_eval` will not do: it refuses numpy's reprs, `inf`, and the quotes that a word processor has curled.
"""

import ast
import json
import re
import warnings
from contextlib import suppress
from dataclasses import dataclass, field
from math import inf, nan
from typing import Any

from dtviz.errors import TreeError, quoted

TEXT = r"""[ub]?(?:'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+")|[‘’][^‘’\n]*+[‘’]|[“”][^“”\n]*+[“”]"""
NUMBER = r"[-+]?(?:(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?|inf\b)"
_CONSTANT = r"(?:np\.|numpy\.)?(?:True_?|False_?|None|nan)\b|(?:true|false|null|NaN|Infinity)\b"
# A type's name around the value that matters, as in np.str_('a') or defaultdict(<class 'dict'>, {...}).
WRAPPER = (
    r"(?:np|numpy)\.(?:str_|bytes_|bool_?|u?int[0-9]*|float[0-9]*)\(|(?:OrderedDict|Counter)\("
    r"|defaultdict\((?:<[^\n{]{1,200}>|None|dict), ?"
)
SCALAR = rf"(?:{WRAPPER})?(?:{TEXT}|{NUMBER}|{_CONSTANT})\)?"

_TOKEN = re.compile(
    rf"(?:\s|#[^\n]*)*+(?:(?P<text>{TEXT})|(?P<number>{NUMBER})|(?P<constant>{_CONSTANT})|(?P<wrapper>{WRAPPER})"
    r"|(?P<mark>[][{}(),:｛｝（），：])|(?P<other>[^\s,:{}]+)|$)"
)
_HALF_WIDTH = str.maketrans("｛｝（），：", "{}(),:")
_CLOSERS = {"{": "}", "[": "]", "(": ")"}
_CONSTANTS = {"true": True, "false": False, "none": None, "null": None, "nan": nan, "infinity": inf}


class LiteralError(TreeError):
    """The text is broken at `position`."""

    def __init__(self, problem: str, position: int) -> None:
        super().__init__(problem)
        self.position = position


@dataclass
class _Container:
    """A bracket that is still open. The items of a dict are its keys and values in turn."""

    opener: str
    items: list[Any] = field(default_factory=list)
    has_comma: bool = False

    @property
    def separator(self) -> str:
        return ":" if self.opener == "{" and len(self.items) % 2 else ","

    def value(self) -> Any:
        if self.opener == "[":
            return self.items
        if self.opener == "(":
            return self.items[0] if len(self.items) == 1 and not self.has_comma else tuple(self.items)
        entries = {}
        for key, value in zip(self.items[::2], self.items[1::2], strict=True):
            if not _can_be_key(key):
                raise ValueError("a key is not text or a number")
            if key in entries:
                raise ValueError(f"the key {quoted(key)} is there twice")
            entries[key] = value
        return entries


def parse_literal(text: str, start: int = 0) -> tuple[Any, int]:
    """The value that begins at `start`, and the position after it."""
    stack: list[_Container] = []
    position, wants_value = start, True
    while True:
        token = _TOKEN.match(text, position)
        assert token, "the pattern matches anything"
        if not (kind := token.lastgroup):
            raise LiteralError("it ends before its brackets close", len(text.rstrip()))
        word, position = token[kind], token.end()
        mark = "(" if kind == "wrapper" else word.translate(_HALF_WIDTH) if kind == "mark" else None
        try:
            if stack and mark == _CLOSERS[stack[-1].opener] and stack[-1].separator == ",":
                value = stack.pop().value()
            elif not wants_value and mark == stack[-1].separator:
                stack[-1].has_comma = wants_value = True
                continue
            elif not wants_value:
                raise ValueError(f"{quoted(word)} stands where {stack[-1].separator!r} belongs")
            elif mark in _CLOSERS:
                stack.append(_Container(mark))
                continue
            else:
                value = _scalar(kind, word)
        except ValueError as error:
            raise LiteralError(str(error), token.start(kind)) from None
        if not stack:
            return value, position
        stack[-1].items.append(value)
        wants_value = False


def whole_literal(text: str) -> Any:
    """The one value that the text holds, or else None."""
    try:
        value, end = parse_literal(text)
    except LiteralError:
        return None
    return None if text[end:].strip() else value


def _scalar(kind: str, word: str) -> Any:
    if kind == "constant":
        return _CONSTANTS[word.rpartition(".")[2].rstrip("_").lower()]
    if kind == "number":
        return int(word) if word.lstrip("+-").isdigit() and len(word) < 300 else float(word)
    if kind != "text":
        raise ValueError(f"{quoted(word)} stands where quoted text or a number belongs")
    if word[0] not in "ub'\"" or (word[0] in "'\"" and "\\" not in word):
        return word[1:-1]
    if word[0] == '"':
        with suppress(ValueError):
            return json.loads(word)  # JSON writes an emoji as two escapes, which Python would not join
    try:
        with warnings.catch_warnings(action="ignore"):
            value = ast.literal_eval(word)
        return value.decode() if isinstance(value, bytes) else value
    except (SyntaxError, ValueError):
        raise ValueError(f"the text {quoted(word)} has a broken escape") from None


def _can_be_key(key: Any) -> bool:
    """A scalar, or a tuple of scalars and of such tuples. Hashing a deeper one could overflow the stack."""
    parts = [key]
    for _ in range(2):
        parts = [item for part in parts for item in (part if isinstance(part, tuple) else [part])]
    return not any(isinstance(part, tuple | list | dict) for part in parts)

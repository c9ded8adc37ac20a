"""Nesting that is read without recursion and within the limits: lines by their indentation, or a tree's parts."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from dtviz import limits
from dtviz.errors import LimitError

# Spaces and box-drawing; the bars of `|   |--- `; and a bullet, unless it is itself the value before an arrow.
_INDENT = re.compile(r"(?:[\s\ufeff\u2500-\u257f]|[|`+\\]-{2,}(?=\s)|\||[•◦▪‣●○·]|[-*+–](?= ++(?!-+>|→|:)))*+")


class Line(NamedTuple):
    """A line without its indent. `parent` and `children` are places in the list of lines."""

    number: int
    text: str
    parent: int | None
    children: list[int]


def indented_lines(numbered: Iterable[tuple[int, str]], source: str) -> list[Line]:
    """Each line that is not blank, under the nearest earlier line that is indented less."""
    split = ((number, *split_indent(typed)) for number, typed in numbered)
    return nested_lines((line for line in split if line[2]), source)


def nested_lines(indented: Iterable[tuple[int, int, str]], source: str) -> list[Line]:
    """Nest lines that come as their number, the width of their indent and their text."""
    lines: list[Line] = []
    above: list[tuple[int, int]] = []
    for number, indent, text in indented:
        while above and above[-1][0] >= indent:
            above.pop()
        _check_size(source, len(above), len(lines))
        if (parent := above[-1][1] if above else None) is not None:
            lines[parent].children.append(len(lines))
        above.append((indent, len(lines)))
        lines.append(Line(number, text, parent, []))
    return lines


class NestedPart(NamedTuple):
    """A node of a nested tree. It is branch number `place` of the part numbered `parent`."""

    content: Any
    parent: int | None
    place: int


def nested_parts(nested: Any, children_of: Callable[[Any], Sequence[Any]], source: str) -> Iterator[NestedPart]:
    """Parents first, and branches in order."""
    stack, count = [(NestedPart(nested, None, 0), 0)], 0
    while stack:
        part, depth = stack.pop()
        _check_size(source, depth, count)  # which also stops a tree that contains itself
        yield part
        children = [NestedPart(child, count, place) for place, child in enumerate(children_of(part.content))]
        stack += [(child, depth + 1) for child in reversed(children)]
        count += 1


def _check_size(source: str, depth: int, nodes_so_far: int) -> None:
    if depth > limits.DEPTH or nodes_so_far >= limits.NODES:
        raise LimitError(
            f"{source} is over {limits.DEPTH:,} levels deep or {limits.NODES:,} nodes large. Use a smaller tree."
        )


def split_indent(line: str) -> tuple[int, str]:
    """The width of a line's indent, and the rest of it. A tab is four spaces, and a Chinese space is two."""
    indent = _INDENT.match(line)
    assert indent
    return len(indent[0].replace("\u3000", "  ").expandtabs(4)), line[indent.end() :].rstrip()

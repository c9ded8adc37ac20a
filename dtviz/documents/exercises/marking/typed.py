"""Finding a tree that a student has typed in a style of their own, among other lines, and writing it as an outline.

The table's columns tell a question from the rest, so it needs no question marks and no place of its own in the file.
"""

import re
from collections.abc import Sequence

from dtviz.documents.exercises.marking.names import NameMatcher
from dtviz.importers.indented import Line, indented_lines

_ARROW = re.compile(r"[-—=]+>|[→⇒]|[:：](?![0-5][0-9])")
_TEST = re.compile(r"(?P<feature>[^<>≤≥=≠＝!]+?)\s*(?:[<>≤≥≠!]|[=＝](?![>\s]*[?？]))")
_END = re.compile(rf"(?:\[[^\[\]]*\]|{_ARROW.pattern}|[?？\s])*$")
_LONGEST_LINE = 1000


def as_outline(text: str, names: NameMatcher) -> str | None:
    """Each line keeps its number, where the root has a line or one above it is free. None if there is no tree."""
    numbered = ((number, line[:_LONGEST_LINE]) for number, line in enumerate(text.splitlines(), 1))
    lines = indented_lines(numbered, "The answer")
    if not (found := _root(lines, names)):
        return None
    number, question, branches = found
    written = {number: f"{question}?"}
    pending = [(lines[place], 1) for place in branches]
    while pending:
        line, depth = pending.pop()
        branch, below = line.text, [lines[place] for place in line.children]
        if below and _ARROW.search(bare := _END.sub("", branch)):
            branch = f"{bare}?"
        elif below and (feature := _feature_tested(below[0], names)):
            branch = f"{bare} -> {feature}?"
        elif len(below) == 1:  # its node has a line to itself
            node, below = below[0].text, [lines[place] for place in below[0].children]
            branch = f"{bare} -> {_END.sub('', node) + '?' if below else node}"
        written[line.number] = " " * depth + branch
        pending += [(each, depth + 1) for each in below]
    return "\n".join(written.get(number, "") for number in range(min(1, *written), max(written) + 1))


def _root(lines: Sequence[Line], names: NameMatcher) -> tuple[int, str, list[int]] | None:
    """The number of the first question's line, its feature, and the places of its branches."""
    for place, line in enumerate(lines):
        if feature := _feature_tested(line, names):
            siblings = (each for each in range(place, len(lines)) if lines[each].parent == line.parent)
            branches = [each for each in siblings if _feature_tested(lines[each], names) == feature]
            if len(branches) > 1:
                return line.number - 1, feature, branches
        elif line.children and names.feature(asked := _ARROW.split(_END.sub("", line.text))[-1].strip()):
            return line.number, asked, line.children
    return None


def _feature_tested(line: Line, names: NameMatcher) -> str | None:
    """Of a branch that names its feature, as `outlook = sunny` does, and that leads somewhere."""
    found = _TEST.match(_ARROW.split(line.text)[0]) if line.children or _ARROW.search(line.text) else None
    return found["feature"] if found and names.feature(found["feature"]) else None

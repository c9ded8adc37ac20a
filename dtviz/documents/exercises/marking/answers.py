"""Reading what students hand in, and finding their files."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from glob import glob
from pathlib import Path
from typing import Any

import networkx as nx

from dtviz.documents.exercises.marking.names import NameMatcher
from dtviz.errors import DtvizError, OptionError, TreeError, log, quoted
from dtviz.files import PathLike, user_path
from dtviz.importers.formats import read_tree
from dtviz.importers.indented import Line, indented_lines
from dtviz.importers.nested import from_dict
from dtviz.importers.outline import outline_tree
from dtviz.importers.sources import source_of
from dtviz.importers.tree_file import ImportOptions, TreeFile
from dtviz.table.write import SUFFIXES as TABLE_SUFFIXES
from dtviz.tree.schema import check_tree, plain
from dtviz.tree.splits import features_asked

_NOT_TEXT = (".docx", ".doc", ".pptx", ".pdf", ".png", ".jpg", ".jpeg")
# In the order in which they are believed, since a course may also number its exams.
_VARIANTS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(?:(?<![a-z])variant|卷号?)[\s_:：=#-]*(\d{1,3})(?!\d)|第\s*(\d{1,3})\s*卷",
        r"(?<![a-z])exam[\s_:：=#-]*(\d{1,3})(?!\d)",
    )
]
# The parts of a tree that is typed in a student's own style.
_ARROW = re.compile(r"[-—=]+>|[→⇒]|[:：](?![0-5][0-9])")
_TEST = re.compile(r"(?P<feature>[^<>≤≥=≠＝!]+?)\s*(?:[<>≤≥≠!]|[=＝](?![>\s]*[?？]))")
_END = re.compile(rf"(?:\[[^\[\]]*\]|{_ARROW.pattern}|[?？\s])*$")
_LONGEST_LINE = 1000


def read_answer(source: Any, names: NameMatcher) -> nx.DiGraph:
    """Text is a file's name, a tree in any form that is typed or printed, or the class of a single leaf."""
    if not isinstance(source, str | os.PathLike):
        if isinstance(plain(source), dict | int | float):
            return from_dict(source, columns=names.table.columns)
        return _without_dummies(source_of(source).read, names)
    is_a_name = not isinstance(source, str) or _is_file(source)
    is_a_name |= str(source).isprintable() and bool(source) and not {"{", "｛"} & set(str(source))
    try:
        file = (
            TreeFile.read(source, None)
            if is_a_name
            else TreeFile("The text", str(source).encode(errors="replace"), "utf-8")
        )
        return _without_dummies(partial(read_tree, file), names)
    except DtvizError:
        if is_a_name and Path(source).suffix.lower() in _NOT_TEXT:
            raise TreeError(f"{source} is a document or a picture. Save its tree as plain text.") from None
        if _is_leaf((text := _text_of(source)).strip(), names):
            return from_dict(text.strip())
        if outline := _as_outline(text, names):
            return outline_tree(outline, str(source) if is_a_name else "The text")
        raise


def _without_dummies(read: Callable[[ImportOptions], nx.DiGraph], names: NameMatcher) -> nx.DiGraph:
    """A model that asks about outlook_sunny is read again with the table, which turns that back into outlook."""
    tree, prefixes = read(ImportOptions(columns=names.table.columns)), tuple(f"{each}_" for each in names.table.columns)
    check_tree(tree)
    if any(str(each).startswith(prefixes) and not names.feature(each) for each in features_asked(tree)):
        return read(ImportOptions(data=names.table))
    return tree


def stated_variant(source: Any) -> int | None:
    """The number of the exam's variant in the answer's text, or else in its file's name or its folder's."""
    if not isinstance(source, str | os.PathLike):
        return None
    texts = [_text_of(source), *((Path(source).name, Path(source).parent.name) if _is_file(source) else ())]
    found = next(filter(None, (pattern.search(text) for pattern in _VARIANTS for text in texts)), None)
    return found and int(found[found.lastindex or 0])


def _is_file(source: PathLike) -> bool:
    return os.path.isfile(source)  # noqa: PTH113 - Path.is_file fails on text that is too long to be a name


def _text_of(source: PathLike) -> str:
    """Empty for a file that holds none."""
    with suppress(DtvizError):
        return source if isinstance(source, str) and not _is_file(source) else TreeFile.read(source, None).text
    return ""


def _is_leaf(text: str, names: NameMatcher) -> bool:
    return not names.table.is_regression and names.value(names.table.classes, text) is not None


def answer_files(patterns: Iterable[str], tables: Iterable[PathLike]) -> list[Path]:
    """Expands folders, and the wildcards that Windows shells leave alone. The `tables` are not answers."""
    paths = [path for pattern in patterns for path in _expanded(pattern)]
    skipped = {user_path(table).resolve() for table in tables}
    for path in paths:
        if path.resolve() in skipped:
            log.info(f"Skipped {path}, which is the table.")
    answers = [path for path in dict.fromkeys(paths) if path.resolve() not in skipped]
    if not any(path.exists() for path in answers):
        named = f"There is no file {quoted(answers[0])}" if answers else "No answer is left to mark"
        raise OptionError(f"{named}. Name the students' files, or their folder.")
    return answers


def _expanded(pattern: str) -> list[Path]:
    path = user_path(pattern)
    if path.is_dir():
        found = [
            each for each in path.rglob("*") if not any(part.startswith(".") for part in each.relative_to(path).parts)
        ]
    elif not path.exists() and any(mark in pattern for mark in "*?["):
        found = [Path(each) for each in glob(str(path), recursive=True)]  # noqa: PTH207
    else:
        return [path]
    # A table among them is the marks of an earlier run.
    if files := sorted(each for each in found if each.is_file() and each.suffix.lower() not in TABLE_SUFFIXES):
        return files
    raise OptionError(f"{quoted(pattern)} holds no answers. Check the name and the folder.")


def _as_outline(text: str, names: NameMatcher) -> str | None:
    """Finds a tree that is typed in a student's own style, among other lines. None if there is none.

    The table's columns tell a question from the rest, so it needs no question marks and no place of its own in the
    file. Each line keeps its number, where the root has a line or one above it is free.
    """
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

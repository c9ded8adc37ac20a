"""Reading what students hand in, and finding their files."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from glob import glob
from pathlib import Path
from typing import Any

import networkx as nx

from dtviz.documents.exercises.marking.names import NameMatcher
from dtviz.errors import DtvizError, OptionError, TreeError, quoted
from dtviz.files import PathLike, read_text
from dtviz.importers.nested import from_dict
from dtviz.importers.sources import open_tree, source_of, tree_from_text
from dtviz.table.notes import log
from dtviz.table.write import SUFFIXES as TABLE_SUFFIXES
from dtviz.tree.schema import check_tree, plain

_VARIANT = re.compile(
    r"(?:(?<![a-z])(?:variant|exam)|试?卷)[\s_:：=-]*(\d{1,3})(?!\d)|第\s*(\d{1,3})\s*卷", re.IGNORECASE
)


def read_answer(source: Any, names: NameMatcher) -> nx.DiGraph:
    """Text is a file's name, a printed dict, or the class of a tree that is a single leaf."""
    columns = names.table.columns
    if isinstance(source, os.PathLike) or (isinstance(source, str) and os.path.isfile(source)):  # noqa: PTH113
        try:
            return open_tree(source, columns=columns)
        except TreeError:
            with suppress(DtvizError):
                if _is_leaf(text := read_text(source).strip(), names):
                    return from_dict(text)
            raise
    if isinstance(source, str):
        if _is_leaf(source, names):
            return from_dict(source)
        is_a_name = source.isprintable() and source and not {"{", "｛"} & set(source)
        return open_tree(source) if is_a_name else tree_from_text(source, columns=columns)
    is_nested = isinstance(plain(source), dict | int | float)
    tree = from_dict(source, columns=columns) if is_nested else source_of(source).tree()
    check_tree(tree)
    return tree


def stated_variant(source: Any) -> int | None:
    """The number of the exam's variant in the answer's text, or else in its file's name or its folder's."""
    texts = [str(source)] if isinstance(source, str | os.PathLike) else []
    if texts and os.path.isfile(source):  # noqa: PTH113
        texts = [Path(source).name, Path(source).parent.name]
        with suppress(DtvizError):
            texts.insert(0, read_text(source))
    found = next(filter(None, map(_VARIANT.search, texts)), None)
    return int(found[1] or found[2]) if found else None


def _is_leaf(text: str, names: NameMatcher) -> bool:
    return not names.table.is_regression and names.value(names.table.classes, text) is not None


def answer_files(patterns: Iterable[str], tables: Iterable[PathLike]) -> list[Path]:
    """Expands folders, and the wildcards that Windows shells leave alone. The `tables` are not answers."""
    paths = [path for pattern in patterns for path in _expanded(pattern)]
    skipped = {Path(table).expanduser().resolve() for table in tables}
    for path in paths:
        if path.resolve() in skipped:
            log.info(f"Skipped {path}, which is the table.")
    answers = [path for path in dict.fromkeys(paths) if path.resolve() not in skipped]
    if not any(path.exists() for path in answers):
        named = f"There is no file {quoted(answers[0])}" if answers else "No answer is left to mark"
        raise OptionError(f"{named}. Name the students' files, or their folder.")
    return answers


def _expanded(pattern: str) -> list[Path]:
    path = Path(pattern).expanduser()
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

"""A tree in a file or on standard input: a saved tree, or the dict that a program printed."""

import json
import os
import re
from collections.abc import Collection
from pathlib import Path

import networkx as nx

from dtviz.errors import DtvizError, OptionError, TableError, TreeError
from dtviz.files import PathLike
from dtviz.importers.fitted.names import index_option
from dtviz.importers.model_file import holds_model, open_model
from dtviz.importers.nested import from_dict
from dtviz.importers.printed import printed_tree, shows_tree
from dtviz.importers.saved import is_saved_tree, saved_tree
from dtviz.options import option_text
from dtviz.table.readers.sources import source_bytes
from dtviz.table.readers.text import open_text

# Only this much of a file is looked at to tell a tree from a table.
_HEAD_BYTES = 65_536
_BRACE = re.compile(b"{|" + "｛".encode())


def holds_tree(source: PathLike, encoding: str | None = None) -> bool:
    """Whether a file holds a finished tree or a model, and not a table."""
    if Path(source).suffix.lower() in (".json", ".dict") or holds_model(source):
        return True
    head = _head(source)
    if not _BRACE.search(head):
        return False
    if len(head) == _HEAD_BYTES:
        # The cut may fall inside a character, and brackets and quotes are ASCII in every encoding.
        return shows_tree(head.replace(b"\0", b"").decode("ascii", "ignore"))
    try:
        return shows_tree(_text(head, encoding, str(source)))
    except TreeError:  # a workbook, or text that the table's reader will explain
        return False


def open_tree(
    path: PathLike, index: int | None = None, encoding: str | None = None, columns: Collection[str] = ()
) -> nx.DiGraph:
    """`index` picks one of a model's trees."""
    if holds_model(path):
        return open_model(path, index)
    name = "Standard input" if os.fspath(path) == "-" else str(path)
    if index is not None:
        raise OptionError(f"{index_option()} picks a tree of a model, and {name} is one tree. Leave it out.")
    return tree_from_text(_text(source_bytes(os.fspath(path)), encoding, name), name, columns)


def tree_from_text(text: str, source: str = "The text", columns: Collection[str] = ()) -> nx.DiGraph:
    """`source` names the text in messages. `columns` are the table's, if it is known: see `from_dict`."""
    if is_saved_tree(text):
        return saved_tree(text, source)
    nested = printed_tree(text, source)
    try:
        return from_dict(nested, columns=columns)
    except DtvizError as error:
        raise type(error)(f"{source}: {error}") from None


def _head(source: PathLike) -> bytes:
    """Empty where there is no file, or where to look would use up a pipe."""
    if os.fspath(source) == "-":
        return source_bytes("-")[:_HEAD_BYTES]
    try:
        if not (path := Path(source).expanduser()).is_file():
            return b""
        with path.open("rb") as stream:
            return stream.read(_HEAD_BYTES)
    except OSError:
        return b""


def _text(content: bytes, encoding: str | None, name: str) -> str:
    if b'"dtviz-tree"' in content[:100]:
        encoding = json.detect_encoding(content)  # --encoding is then for the table beside it
    try:
        with open_text(content, encoding) as stream:
            return stream.read()
    except TableError:
        raise TreeError(
            f"{name} is cut short, or is not text. Save the tree again, or give its {option_text('encoding')}."
        ) from None

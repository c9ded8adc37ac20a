"""What every importer is given: a file that may hold a tree, and what the user says about it."""

import json
import os
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import networkx as nx

from dtviz import limits
from dtviz.errors import OptionError, TableError, TreeError, log
from dtviz.files import PathLike, user_path
from dtviz.options import on_command_line, option_text
from dtviz.table.readers.sources import source_bytes
from dtviz.table.readers.text import open_text

# Only this much of a file is looked at to tell a tree from a table, unless it is named as a log.
_HEAD_BYTES = 65_536
_LOG_SUFFIXES = (".log", ".out", ".rout")


@dataclass(frozen=True)
class ImportOptions:
    """What the user says. `index` picks a model's tree, `read_options` read `data`, and `columns` are a table's."""

    index: int | None = None
    data: Any = None
    target: str | None = None
    feature_names: Any = None
    class_names: Any = None
    read_options: Mapping[str, Any] = field(default_factory=dict)
    columns: Collection[str] = ()
    # It is called with each of a model's trees in turn, so that the model is read only once.
    visit: Callable[[nx.DiGraph], object] | None = None


@dataclass(frozen=True)
class TreeFile:
    """A file, called `name` in messages. `content` is only its start, unless it is `whole`."""

    name: str
    content: bytes
    encoding: str | None = None
    whole: bool = True

    @classmethod
    def read(cls, path: PathLike, encoding: str | None) -> "TreeFile":
        name = os.fspath(path)
        return cls("Standard input" if name == "-" else name, source_bytes(name), encoding)

    @classmethod
    def peek(cls, path: PathLike, encoding: str | None) -> "TreeFile":
        """Read the start. It is empty where there is no file, or where to look would use up a pipe."""
        size = limits.PRINTOUT_BYTES if Path(path).suffix.lower() in _LOG_SUFFIXES else _HEAD_BYTES
        head = source_bytes("-")[:size] if os.fspath(path) == "-" else b""
        try:
            if not head and (file := user_path(path)).is_file():
                with file.open("rb") as stream:
                    head = stream.read(size)
        except (OSError, ValueError, RuntimeError):
            pass  # whoever reads the file will say what is wrong
        return cls(str(path), head, encoding, len(head) < size)

    @property
    def suffix(self) -> str:
        return Path(self.name).suffix.lower()

    @cached_property
    def rough_text(self) -> str:
        """Enough to know a format by, and quick: what is not Unicode is left out."""
        return self.content.decode(json.detect_encoding(self.content), "ignore")

    @cached_property
    def text(self) -> str:
        # --encoding is for the table beside a saved tree.
        encoding = json.detect_encoding(self.content) if '"dtviz-tree"' in self.rough_text[:100] else self.encoding
        try:
            with open_text(self.content, encoding) as stream:
                return stream.read()
        except TableError:
            raise TreeError(
                f"{self.name} is cut short, or is not text. Save the tree again, or give its {option_text('encoding')}."
            ) from None


def tree_index(index: Any, count: int) -> int:
    if index is None:
        if count > 1:
            log.info(f"This is the first of the model's {count:,} trees. {index_option()} picks another, from 0.")
        return 0
    if isinstance(index, bool) or not hasattr(index, "__index__") or not 0 <= index < count:
        if count == 1:
            raise idle_index()
        raise OptionError(
            f"The model predicts with {count:,} trees. Give {index_option()} a whole number from 0 to {count - 1}."
        )
    return int(index)


def idle_index() -> OptionError:
    return OptionError(f"{index_option()} picks a tree of a forest or a booster, and this is one tree. Leave it out.")


def index_option() -> str:
    """The keyword is `index`, and the flag is --tree."""
    return option_text("tree" if on_command_line.get() else "index")

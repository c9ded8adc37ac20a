"""The command that makes a report again."""

import os
import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from dtviz.diagram.content.formatting import printable
from dtviz.files import FILE_OPTIONS
from dtviz.options import flag

_FILE_ARGUMENTS = ("source", "data", *FILE_OPTIONS)
_FLAG_NAMES = {"index": "tree"}


@dataclass(frozen=True)
class Variable:
    """Stands for a value that is not text, such as a table in memory. Its content must not get into the report."""

    name: str

    def __repr__(self) -> str:
        return self.name


@dataclass(frozen=True)
class ReportCall:
    """The arguments of `dtviz.report`, as plain values. Files go by their bare names: a folder's may be private."""

    arguments: Mapping[str, Any]

    @property
    def variables(self) -> list[str]:
        return [value.name for value in self.arguments.values() if isinstance(value, Variable)]

    @property
    def needs_python(self) -> bool:
        """The command line has no way to say `prune=True`, or to give a list with nothing in it."""
        texts = [word for name, value in self.arguments.items() for word in _words(name, value)]
        unspeakable = any(value == () for value in self.arguments.values()) or self.arguments.get("prune") is True
        return bool(self.variables) or unspeakable or not all(text.isprintable() for text in texts)

    def without(self, *names: str) -> "ReportCall":
        return ReportCall({name: value for name, value in self.arguments.items() if name not in names})

    def text(self, suffix: str) -> str:
        arguments = dict(self.arguments)
        taken = [arguments.get(name) for name in _FILE_ARGUMENTS]
        output = f"new-report{suffix}" if f"report{suffix}" in taken else f"report{suffix}"
        source = arguments.pop("source")
        if self.needs_python:
            written = [repr(source), *(f"{name}={value!r}" for name, value in arguments.items())]
            return printable(f"dtviz.report({', '.join(written)}).save({output!r})")
        source = f"./{source}" if source != "-" and source.startswith("-") else source
        words = [word for name, value in arguments.items() for word in _words(name, value)]
        return " ".join(map(_quoted, ["dtviz", "report", source, *words, "-o", output]))


def call_with(arguments: Mapping[str, Any], source_name: str) -> ReportCall:
    """`arguments` has `source`, and whatever else is not at its default. `source_name` names a source in memory."""
    plain: dict[str, Any] = {}
    paths: dict[str, Path] = {}
    for name, value in arguments.items():
        variable = Variable(source_name if name == "source" else name)
        if name in _FILE_ARGUMENTS and isinstance(value, str | os.PathLike):
            path = Path(value).expanduser().absolute()
            # Two files of one name cannot be in the one folder.
            plain[name] = path.name if paths.setdefault(path.name, path) == path else variable
        elif name in _FILE_ARGUMENTS or (name in ("target", "count", "weight", "group") and not np.isscalar(value)):
            plain[name] = variable
        else:
            plain[name] = _plain(value)
    return ReportCall(plain)


def _plain(value: Any) -> Any:
    if isinstance(value, tuple | list):
        return tuple(map(_plain, value))
    value = value.item() if isinstance(value, np.generic) else value
    return value if isinstance(value, str | int | float) else str(value)


def _words(name: str, value: Any) -> list[str]:
    name = _FLAG_NAMES.get(name, name)
    if isinstance(value, bool) and name != "positive":
        return [flag(name if value else f"no_{name}")]
    values = value if isinstance(value, tuple) else (value,)
    texts = ["=".join(map(str, each)) if isinstance(each, tuple) else str(each) for each in values]
    return [word for text in texts for word in (flag(name), text)]


def _quoted(word: str) -> str:
    """Where it can, it writes what the shells of Windows read alike: a bare word, or one in double quotes."""
    if re.fullmatch(r"[\w./+-]+", word):
        return word
    return shlex.quote(word) if re.search(r'["$`\\!%“”„]', word) else f'"{word}"'

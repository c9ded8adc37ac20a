"""What a document remembers of how each of its trees was made.

A document may come from anyone, so a recipe is only data: a source and options, whose files lie within the document's
folder or the working directory.
"""

import json
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import Field, dataclass, field, fields, replace
from pathlib import Path, PureWindowsPath
from typing import Any, get_args, get_origin

from dtviz.errors import OutputError, quoted
from dtviz.files import FILE_OPTIONS, user_path
from dtviz.options import option_text

_OWN_TYPES = {"marker": str, "source": str, "data": str, "tree": int, "format": str}


@dataclass(frozen=True)
class Recipe:
    """The arguments of `dtviz draw`. `tree` says which of a model's."""

    marker: str
    source: str
    data: str | None = None
    tree: int | None = None
    format: str | None = None
    options: Mapping[str, Any] = field(default_factory=dict)

    def as_text(self, document: Path) -> str | None:
        """One line of JSON that can stand in any comment. None if a file is where a document may not reach."""
        stored = self._with_files(lambda name: _relative(name, document))
        if any(name == "-" or not _is_within_reach(name, document) for name in self._files() if _is_file(name)):
            return None
        if any(PureWindowsPath(name).anchor for name in stored._files()):  # on another drive
            return None
        entries = {name: getattr(stored, name) for name in _OWN_TYPES if getattr(stored, name) is not None}
        if self.marker == "tree":
            del entries["marker"]
        text = json.dumps(entries | dict(sorted(stored.options.items())), ensure_ascii=False)
        text = "".join(each if each.isprintable() else json.dumps(each)[1:-1] for each in text)
        return text.replace("--", "-\\u002d").replace(">", "\\u003e")

    @classmethod
    def from_text(cls, text: str, document: Path, groups: Iterable[type]) -> "Recipe":
        """Reads a recipe, and names its files as from here. `groups` are the dataclasses of its allowed options."""
        known = {each.name: each for group in groups for each in fields(group)}
        entries = _entries(text)
        for name, value in entries.items():
            fits = (
                type(value) is _OWN_TYPES[name] if name in _OWN_TYPES else name in known and _fits(value, known[name])
            )
            if not fits:
                raise _damaged(document, f"a bad entry, {quoted(name)}")
        if "source" not in entries:
            raise _damaged(document, "no source")
        own = {name: entries.pop(name) for name in _OWN_TYPES if name in entries}
        return cls(**{"marker": "tree", **own}, options=entries)._with_files(lambda name: _found(name, document))

    def _files(self) -> list[str]:
        return [each for each in (self.source, self.data, *map(self.options.get, FILE_OPTIONS)) if each]

    def _with_files(self, change: Callable[[str], str]) -> "Recipe":
        options = {name: change(value) if name in FILE_OPTIONS else value for name, value in self.options.items()}
        return replace(self, source=change(self.source), data=self.data and change(self.data), options=options)


def marker_in(text: str) -> str:
    """The name of the tree that a recipe's text is for."""
    return str(_entries(text).get("marker", "tree"))


def _entries(text: str) -> dict[str, Any]:
    try:
        entries = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    return entries if isinstance(entries, dict) else {}


def _fits(value: object, option: Field[Any]) -> bool:
    """Whether the command line could have given this value."""
    kinds = [option.type] if get_origin(option.type) is tuple else get_args(option.type) or [option.type]
    if any(get_origin(kind) is tuple for kind in kinds):
        return isinstance(value, list) and all(isinstance(each, str) for each in value)
    return value is not None and (type(value) in kinds or (type(value) is int and float in kinds))


def _is_file(name: str) -> bool:
    """Whether it is a file or a stream, and not the name of a bundled table, theme or font."""
    return name == "-" or os.path.lexists(user_path(name))


def _is_within_reach(name: str | Path, document: Path) -> bool:
    path = Path(os.path.realpath(user_path(name)))
    is_file = os.path.lexists(path) and path.is_file()
    return is_file and any(path.is_relative_to(each) for each in (_folder(document), Path.cwd().resolve()))


def _folder(document: Path) -> Path:
    return document.parent.resolve()


def _relative(name: str, document: Path) -> str:
    """A file's path from the document's folder. It starts with a dot, which tells it from a bundled name."""
    if not _is_file(name):
        return name
    path = user_path(name)
    try:
        relative = Path(os.path.relpath(path.parent.resolve() / path.name, _folder(document))).as_posix()
    except ValueError:
        return str(path.absolute())
    return relative if relative.startswith("../") else f"./{relative}"


def _found(name: str, document: Path) -> str:
    """The file that a recipe names, or the bundled name as it is."""
    if "\0" in name or name == "-" or PureWindowsPath(name).anchor:
        raise _out_of_reach(name, document)
    is_path = any(mark in name for mark in "/\\.~")
    if not is_path and not _is_file(name):
        return name
    path = _folder(document) / name if is_path else Path(name).absolute()
    if _is_within_reach(path, document):
        return str(path)
    if not os.path.lexists(path) and Path(os.path.realpath(path)).is_relative_to(_folder(document)):
        raise OutputError(
            f"{document} was made from {name}, which is not there. Put it back, or use {option_text('into')}."
        )
    raise _out_of_reach(name, document)


def _out_of_reach(name: str, document: Path) -> OutputError:
    return OutputError(
        f"{document} asks for {quoted(name)}, which is no file within its own folder or the working directory. "
        f"Refresh it from a folder that holds that file, or fill it again with {option_text('into')}."
    )


def _damaged(document: Path, problem: str) -> OutputError:
    return OutputError(f"What {document} remembers of a tree has {problem}. Fill it again with {option_text('into')}.")

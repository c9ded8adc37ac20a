"""Fills the markers of users' documents, all or nothing."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Protocol

from dtviz import limits
from dtviz.documents.embedding.contents import Contents, part_for
from dtviz.errors import LimitError, OutputError, quoted
from dtviz.files import PathLike, check_writable, write_files

_WORD, _POWERPOINT = (".docx", ".docm", ".dotx"), (".pptx", ".pptm", ".potx")


class Host(Protocol):
    """A user's document, held in memory."""

    takes_mermaid: bool
    # How to add a `{marker}`.
    advice: str

    @property
    def markers(self) -> list[str]: ...

    @property
    def recipes(self) -> dict[str, str]:
        """By the name of the tree."""

    def fill(self, contents: Contents, recipe: str | None) -> bool:
        """Fills the tree's places and remembers how. Returns whether any was stale."""

    def files(self) -> dict[Path, bytes]:
        """The document as it now is, and the pictures that it links to."""


def open_host(path: Path) -> Host:
    """Any suffix that is not known is taken for Markdown. Each reader is imported only when it is needed."""
    try:
        if not path.is_file() and path.exists():
            raise OutputError(f"{path} is not a file. Name a document.")
        if path.stat().st_size > limits.FILE_BYTES:
            raise LimitError(f"{path} is over {limits.FILE_BYTES:,} bytes. Check that it is the right file.")
        content = path.read_bytes()
    except OSError as error:
        raise OutputError(f"Cannot read {path}: {error.strerror}. Name a document that exists, and close it.") from None
    if path.suffix.lower() in _WORD:
        from dtviz.documents.embedding.word import WordHost

        return WordHost(path, content)
    if path.suffix.lower() in _POWERPOINT:
        from dtviz.documents.embedding.powerpoint import PowerPointHost

        return PowerPointHost(path, content)
    from dtviz.documents.embedding.text import TextHost

    return TextHost(path, content)


def require_marker(path: Path, host: Host, name: str) -> None:
    if not parts_in(host, name):
        others = f" It has {', '.join(map(quoted, dict.fromkeys(host.markers)))}." if host.markers else ""
        advice = host.advice.format(marker="{{dtviz:" + name + "}}")
        raise OutputError(f"{path} has no markers named {quoted(name)}.{others} {advice}")


def parts_in(host: Host, name: str) -> list[str]:
    """What the document's markers ask of the tree of that name."""
    return list(dict.fromkeys(part for marker in host.markers if (part := part_for(marker, name))))


def save(hosts: Iterable[Host], inputs: Iterable[PathLike], also: Mapping[Path, bytes] | None = None) -> list[Path]:
    """Writes the files that have changed, with those of `also`, or else none. Returns those that have changed."""
    changed: dict[Path, bytes] = {}
    for path, content in (each for host in hosts for each in host.files().items()):
        for other in also or ():
            if other.resolve() == path.resolve():
                raise OutputError(
                    f"Will not write {other}: it is also the document, or its picture. Choose another name."
                )
        if not path.is_file() or path.read_bytes() != content:
            check_writable(path, inputs)
            _check_is_closed(path)
            changed[path] = content
    write_files({**(also or {}), **changed})
    return list(changed)


def _check_is_closed(path: Path) -> None:
    """Office and LibreOffice keep a lock file beside a document, and would save their own copy over the new one."""
    locks = [*(f"~${path.name[start:]}" for start in range(3)), f".~lock.{path.name}#"]
    if lock := next((name for name in locks if os.path.lexists(path.with_name(name))), None):
        raise OutputError(f"{path} is open in another program. Close it, or if it is not open, delete {lock}.")

"""Reading small text files, and writing outputs so that a failure or Ctrl-C leaves existing files as they were."""

import json
import os
import re
import shutil
import sys
from collections.abc import Collection, Iterable, Mapping
from itertools import count, takewhile
from pathlib import Path
from secrets import token_hex
from weakref import WeakKeyDictionary

from dtviz import limits
from dtviz.errors import DtvizError, LimitError, OutputError

PathLike = str | os.PathLike[str]
FILE_OPTIONS = ("validation", "theme", "font", "template", "test")

_OPEN_FILE = re.compile(r"/dev/(stdout|stderr|fd/\d+)|/proc/\w+/fd/\d+")

# The files that each table or tree came from. It is kept beside them, so that no path gets into a saved tree.
_SOURCES: "WeakKeyDictionary[object, list[PathLike]]" = WeakKeyDictionary()


def user_path(path: PathLike) -> Path:
    """The path with `~` as a home folder. Another name that starts with it, such as `~$book.xlsx`, stays as it is."""
    return Path(os.path.expanduser(path))  # noqa: PTH111 (pathlib raises on those names)


def read_text(path: PathLike) -> str:
    """A theme, template or saved tree. JSON's own rule tells UTF-8 from the UTF-16 that PowerShell's `>` writes."""
    path = user_path(path)
    try:
        if path.stat().st_size > limits.FILE_BYTES:
            raise LimitError(f"{path} is over {limits.FILE_BYTES:,} bytes. Check that it is the right file.")
        content = path.read_bytes()
        return content.decode(json.detect_encoding(content))
    except OSError as error:
        raise DtvizError(f"Cannot read {path}: {error.strerror}. Check the name and the folder.") from None
    except UnicodeError:
        raise DtvizError(f"Cannot read {path}: it is not UTF-8 text, or is cut short. Save it as UTF-8.") from None


def input_files(options: Mapping[str, object], *sources: object) -> list[PathLike]:
    """Those of the sources and options that may name a file, and the files that a table or a tree came from."""
    files: list[PathLike] = []
    for each in (*sources, *map(options.get, FILE_OPTIONS)):
        if isinstance(each, str | os.PathLike):
            files.append(each)
        elif type(each).__hash__ is object.__hash__:  # a data frame has no hash
            files += _SOURCES[each] if each in _SOURCES else []  # noqa: SIM401 (`get` fails on None)
    return files


def remember_sources(made: object, files: Iterable[PathLike]) -> None:
    """So that saving a picture of a table or a tree does not overwrite the files that it came from."""
    _SOURCES[made] = [each if each == "-" else user_path(each).absolute() for each in files]


def check_writable(path: PathLike, inputs: Iterable[PathLike] = ()) -> None:
    """Refuse a path that cannot take a file, or that is one of the `inputs`."""
    path = user_path(path)
    try:
        if path.is_dir():
            raise OutputError(f"Cannot write {path}: it is a folder. Give a file name.")
        if not path.resolve().parent.is_dir():
            raise OutputError(f"Cannot write {path}: there is no folder {path.parent}. Create it first.")
        if path.is_file() and any(_is_same_file(path, each) for each in inputs):
            raise OutputError(f"Will not write {path}: it is also an input. Choose another name.")
        if path.exists() and not os.access(path, os.W_OK):
            raise OutputError(f"Cannot write {path}: it is read-only. Choose another name.")
    except OSError as error:
        raise _unwritable(path, error) from None


def write_files(contents: Mapping[Path, bytes]) -> None:
    """Write all the files, or else change nothing.

    Each is written beside its place first, and moved in when all are whole. If a move fails, as it does on Windows
    for a file that is open, the earlier ones are undone.
    """
    drafts: dict[Path, Path] = {}
    streams, backups, changed = {}, {}, []
    try:
        for path, content in contents.items():
            check_writable(path := user_path(path))
            if _is_stream(path):
                streams[path] = content
                continue
            path = path.resolve()
            draft = drafts[path] = drafts.get(path) or _temporary_beside(path)
            draft.write_bytes(content)
            if path.exists():
                shutil.copymode(path, draft)
        for path in list(drafts)[: None if streams else -1]:  # nothing can fail after the last
            if path.exists():
                backups[path] = _temporary_beside(path)
                shutil.copy2(path, backups[path])
        for path, ready in drafts.items():
            ready.replace(path)
            changed.append(path)
        for path, content in streams.items():
            with path.open("ab") as stream:  # the shell has already emptied a file that it should
                stream.write(content)
    except BaseException as error:
        for each in changed if streams or len(changed) < len(drafts) else ():
            backups.pop(each).replace(each) if each in backups else each.unlink()
        if isinstance(error, OSError):
            raise _unwritable(path, error) from None
        raise
    finally:
        for temporary in (*drafts.values(), *backups.values()):
            if os.path.lexists(temporary):
                temporary.unlink()


def others_in_series(path: Path, written: Collection[Path]) -> list[Path]:
    """The files numbered after `path`, as tree-07.svg is after tree.svg, that could be taken for ones just written.

    The numbers must run on from 1, so that tree-2024.svg is not one of them.
    """
    found: list[Path] = []
    for digits in (1, 2, 3):
        found += takewhile(Path.is_file, (path.with_stem(f"{path.stem}-{number:0{digits}}") for number in count(1)))
    return [each for each in dict.fromkeys(found) if each not in written]


def _is_same_file(path: Path, source: PathLike) -> bool:
    try:
        other = os.fstat(sys.stdin.fileno()) if source == "-" else user_path(source).stat()
        return os.path.samestat(path.stat(), other)
    except (OSError, ValueError):  # the source is a data set's name, or standard input is no file
        return False


def _is_stream(path: Path) -> bool:
    """A pipe, a device, or a name for an open file such as /dev/stdout. None of them may be replaced."""
    link = path.absolute()
    while not _OPEN_FILE.fullmatch(str(link)) and link.is_symlink() and path.exists():
        link = link.parent / link.readlink()
    return bool(_OPEN_FILE.fullmatch(str(link))) or (path.exists() and not path.is_file())


def _temporary_beside(path: Path) -> Path:
    return path.with_name(f".dtviz-{token_hex(6)}.tmp")


def _unwritable(path: Path, error: OSError) -> OutputError:
    return OutputError(f"Cannot write {path}: {error.strerror}. Close it if it is open, or choose another place.")

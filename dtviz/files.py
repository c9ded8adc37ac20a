"""Reading small text files, and writing outputs so that a failure or Ctrl-C leaves existing files as they were."""

import json
import os
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path
from secrets import token_hex

from dtviz import limits
from dtviz.errors import DtvizError, LimitError, OutputError

PathLike = str | os.PathLike[str]
FILE_OPTIONS = ("validation", "theme", "font", "template", "test")


def read_text(path: PathLike) -> str:
    """A theme, template or saved tree. JSON's own rule tells UTF-8 from the UTF-16 that PowerShell's `>` writes."""
    try:
        if Path(path).stat().st_size > limits.FILE_BYTES:
            raise LimitError(f"{path} is over {limits.FILE_BYTES:,} bytes. Check that it is the right file.")
        content = Path(path).read_bytes()
        return content.decode(json.detect_encoding(content))
    except OSError as error:
        raise DtvizError(f"Cannot read {path}: {error.strerror}. Check the name and the folder.") from None
    except UnicodeError:
        raise DtvizError(f"Cannot read {path}: it is not UTF-8 text, or is cut short. Save it as UTF-8.") from None


def input_files(options: Mapping[str, object], *sources: object) -> list[PathLike]:
    """Those of the sources and options that may name a file."""
    return [each for each in (*sources, *map(options.get, FILE_OPTIONS)) if isinstance(each, str | os.PathLike)]


def check_writable(path: PathLike, inputs: Iterable[PathLike] = ()) -> None:
    """Refuse a path that cannot take a file, or that is one of the `inputs`."""
    path = Path(path)
    try:
        if path.is_dir():
            raise OutputError(f"Cannot write {path}: it is a folder. Give a file name.")
        if not path.resolve().parent.is_dir():
            raise OutputError(f"Cannot write {path}: there is no folder {path.parent}. Create it first.")
        if path.exists() and any(os.path.exists(each) and path.samefile(each) for each in inputs):  # noqa: PTH110
            raise OutputError(f"Will not write {path}: it is also an input. Choose another name.")
        if path.exists() and not os.access(path, os.W_OK):
            raise OutputError(f"Cannot write {path}: it is read-only. Choose another name.")
    except OSError as error:
        raise _unwritable(path, error) from None


def write_files(contents: Mapping[Path, bytes]) -> None:
    """Write every file beside its place first, and move them in only when all are whole."""
    drafts: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            check_writable(path)
            if path.exists() and not path.is_file():  # a pipe or a device must not be replaced
                path.write_bytes(content)
                continue
            drafts[path] = path.resolve().with_name(f".dtviz-{token_hex(6)}.tmp")
            drafts[path].write_bytes(content)
            if path.exists():
                shutil.copymode(path, drafts[path])
        for path, draft in drafts.items():
            draft.replace(path.resolve())
    except OSError as error:
        raise _unwritable(path, error) from None
    finally:
        for draft in drafts.values():
            if os.path.lexists(draft):
                draft.unlink()


def _unwritable(path: Path, error: OSError) -> OutputError:
    return OutputError(f"Cannot write {path}: {error.strerror}. Close it if it is open, or choose another place.")

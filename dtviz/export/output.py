"""What figures, decks and reports share: a file's suffix picks its format, and saving is all or nothing."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import ClassVar

from dtviz import progress
from dtviz.errors import OptionError, OutputError, log, quoted, unknown
from dtviz.files import PathLike, check_writable, others_in_series, user_path, write_files
from dtviz.memory import allocating_in_bulk
from dtviz.options import option_text


def format_of(path: PathLike, suffixes: Mapping[str, str]) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in suffixes:
        problem = f"the suffix {quoted(suffix)} names no format" if suffix else "it has no suffix to name its format"
        raise OutputError(f"Cannot write {path}: {problem}. Use one of {', '.join(suffixes)}.")
    return suffixes[suffix]


class Output(ABC):
    """Something to save in the format that `suffixes` names. Saving must not replace the files in `inputs`."""

    suffixes: ClassVar[Mapping[str, str]]
    inputs: Iterable[PathLike] = ()

    def render(self, format: str) -> bytes:
        """The content of a file in this format. Text is UTF-8."""
        content = self._bytes(format)
        self._note_unused_options([format])
        return content

    def save(self, *paths: PathLike, format: str | None = None) -> None:
        """Write each file in the format of its suffix, or in `format`. If one fails, none is written."""
        if not paths:
            raise OutputError("Give save a file name, such as 'tree.pdf'.")
        contents = self.files(paths, format)
        write_files(contents)
        self._note_unused_options([format or format_of(path, self.suffixes) for path in paths])
        numbered = [path for each in paths if (path := user_path(each)) not in contents]
        if others := [old.name for path in numbered for old in others_in_series(path, contents)]:
            named = others if len(others) <= 4 else [*others[:2], "…", others[-1]]
            log.warning(f"Not from this run, and left untouched: {', '.join(named)}.")

    def files(self, paths: Iterable[PathLike], format: str | None = None) -> dict[Path, bytes]:
        """What `save` would write."""
        formats = {user_path(path): format or format_of(path, self.suffixes) for path in paths}
        contents: dict[Path, bytes] = {}
        for path, name in formats.items():
            check_writable(path, self.inputs)
            contents |= self._files(path, name)
        for path in contents.keys() - formats.keys():
            check_writable(path, self.inputs)
        return contents

    def _files(self, path: Path, format: str) -> dict[Path, bytes]:
        """One file, unless a subclass has a format of several."""
        return {path: self._bytes(format)}

    def _bytes(self, format: str) -> bytes:
        if format not in self.suffixes.values():
            raise OptionError(unknown("format", format, dict.fromkeys(self.suffixes.values())))
        progress.report(f"Writing {format}")
        with allocating_in_bulk():
            content = self._write(format)
        return content.encode("utf-8", "backslashreplace") if isinstance(content, str) else content

    def _unused_options(self, format: str) -> Collection[str]:
        """The options that were given and cannot affect this format."""
        return ()

    def _note_unused_options(self, formats: Sequence[str]) -> None:
        first, *others = map(self._unused_options, formats)
        if unused := [option_text(name) for name in first if all(name in each for each in others)]:
            written = " or ".join(dict.fromkeys(formats))
            log.warning(f"{', '.join(unused)} {'has' if len(unused) == 1 else 'have'} no effect on {written} output.")

    @abstractmethod
    def _write(self, format: str) -> str | bytes: ...

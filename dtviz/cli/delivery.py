"""Where a command's result goes: to the files of -o, or to standard output in the format of --format."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from dtviz.cli.console import emit, working
from dtviz.errors import OptionError, unknown
from dtviz.export.output import Output, format_of
from dtviz.files import PathLike, check_writable


def deliver(
    make: Callable[[], Output],
    suffixes: Mapping[str, str],
    outputs: Sequence[Path],
    format: str | None,
    inputs: Sequence[PathLike],
) -> None:
    """Makes a result, and saves it to `outputs` or prints it as `format`. The destinations are checked first."""
    if format is not None and format not in suffixes.values():
        raise OptionError(unknown("format", format, dict.fromkeys(suffixes.values())))
    if not outputs and format is None:
        raise OptionError(f"Name a file to write with -o. Its suffix may be {', '.join(suffixes)}.")
    for path in outputs:
        if format is None:
            format_of(path, suffixes)
        elif suffixes.get(path.suffix.lower(), format) != format and path.suffix.lower() != ".txt":
            raise OptionError(f"--format {format} does not suit the suffix of {path}. Leave out --format.")
        check_writable(path, inputs)
    with working():
        result = make()
        result.inputs = inputs
        if outputs:
            result.save(*outputs, format=format)
            return
        content = result.render(str(format))
    emit(content)

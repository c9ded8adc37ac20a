"""Results go to files or standard output. Notes, errors and the progress bar go to standard error."""

import logging
import os
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from logging.handlers import BufferingHandler
from pathlib import Path
from threading import Timer

from dtviz import progress
from dtviz.errors import OptionError, OutputError, log, unknown
from dtviz.export.output import Output, format_of
from dtviz.files import PathLike, check_writable

_QUIET_SECONDS = 1.0


def emit(content: bytes) -> None:
    """UTF-8 whatever the locale. Python's Windows console takes UTF-8 bytes too."""
    if sys.stdout.isatty() and b"\0" in content:
        raise OutputError("That format is binary, and would garble the terminal. Write a file with -o.")
    try:
        sys.stdout.buffer.write(content)
        sys.stdout.buffer.flush()
    except BrokenPipeError:  # the reader has seen enough, and click exits quietly
        raise
    except OSError as error:
        # Or Python would try the same bytes again at exit, and print its own complaint.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise OutputError(f"Cannot write to standard output: {error.strerror}. Write to another place.") from None


def say(message: str) -> None:
    """One line on standard error, with any control character spelt out."""
    line = "".join(each if each.isprintable() or each == "\u3000" else ascii(each)[1:-1] for each in message)
    sys.stderr.buffer.write(line.encode() + b"\n")
    sys.stderr.buffer.flush()


@contextmanager
def working() -> Iterator[None]:
    """Shows progress, and holds the notes until the work has succeeded, so that an error stands alone."""
    notes = BufferingHandler(sys.maxsize)
    level = log.level
    log.setLevel(logging.INFO)
    log.addHandler(notes)
    try:
        with _progress_bar():
            yield
    finally:
        log.removeHandler(notes)
        log.setLevel(level)
    for message in dict.fromkeys(record.getMessage() for record in notes.buffer):
        say(message)


@contextmanager
def _progress_bar() -> Iterator[None]:
    if not sys.stderr.isatty():
        yield
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = (TextColumn("{task.description}"), BarColumn(), TimeElapsedColumn())
    bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False, redirect_stderr=False)
    task = bar.add_task("Working", total=None)

    def show(stage: str, done: float | None) -> None:
        bar.tasks[0].total = None if done is None else 1.001  # a stage's end is not the task's
        bar.update(task, description=stage, completed=done or 0)

    timer, token = Timer(_QUIET_SECONDS, bar.start), progress.listener.set(show)
    timer.start()
    try:
        yield
    finally:
        progress.listener.reset(token)
        timer.cancel()
        timer.join()
        if bar.live.is_started:
            bar.stop()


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

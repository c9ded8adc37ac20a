"""The dtviz command. Exit status is 0, 1 for bad input, or 2 for bad usage."""

import atexit
import gc
import os
import sys
from collections.abc import Iterable
from importlib import import_module
from typing import Any

import rich_click as click

from dtviz.bundled import list_datasets
from dtviz.cli.console import emit, say
from dtviz.errors import DtvizError
from dtviz.options import on_command_line

# The module of each command. A run loads only the one that it needs.
COMMANDS = {
    "draw": "draw",
    "edit": "edit",
    "regions": "regions",
    "slides": "documents",
    "worksheet": "documents",
    "check": "check",
    "report": "documents",
    "refresh": "draw",
    "predict": "predict",
    "datasets": "main",
}
_ABOUT = "Turn a table into a decision tree that people can read, publish and teach from."
_EXAMPLE = "Try: dtviz draw watermelon -o tree.pdf"
_SETTINGS = {
    "help_option_names": ["-h", "--help"],
    "rich_help_config": {"commands_before_options": True, "delimiter_slash": " / "},
}
_INTERRUPTED = 130


@click.command()
def datasets() -> None:
    """List the bundled tables. Any command takes one's name in place of a file."""
    entries = [
        f"{each.name}  ({each.rows} rows, target {each.target})\n    {each.description}\n    {each.credit}\n"
        for each in list_datasets().values()
    ]
    emit("\n".join(entries).encode())


class _Commands(click.RichGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        """In the order of use, not of the alphabet."""
        return list(self.commands)

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:  # click would exit with 1, which here means bad input
            sys.exit(_INTERRUPTED)


def application(names: Iterable[str] = COMMANDS) -> click.Group:
    """Load these commands, and put them under one."""
    commands = [getattr(import_module(f"dtviz.cli.{COMMANDS[name]}"), name) for name in names]
    group = _Commands(name="dtviz", commands=commands, help=_ABOUT, epilog=_EXAMPLE, context_settings=_SETTINGS)
    return click.version_option(package_name="dtviz", message="dtviz %(version)s", help="Print the version.")(group)


def main(arguments: list[str] | None = None) -> None:
    # Importing the libraries is most of a short run, and the collector would sweep them often, and again at exit.
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # waking its threads costs more than our small products
    arguments = sys.argv[1:] if arguments is None else arguments
    app = application([name for name in arguments[:1] if name in COMMANDS] or COMMANDS)
    token = on_command_line.set(True)
    try:
        # Given no arguments, click would read them itself, and on Windows expand a `*` or `~` in a user's label.
        app(arguments, prog_name="dtviz")
    except DtvizError as error:
        say(f"Error: {error}")
        sys.exit(1)
    except MemoryError:
        say("Error: There is not enough memory. Use fewer rows or columns, or a smaller tree (--max-depth).")
        sys.exit(1)
    finally:
        on_command_line.reset(token)

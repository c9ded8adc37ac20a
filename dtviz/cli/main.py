"""The dtviz command. Exit status is 0, 1 for bad input, or 2 for bad usage."""

import atexit
import gc
import sys
from typing import Annotated

import typer

from dtviz.cli.check import check
from dtviz.cli.console import say
from dtviz.cli.datasets import datasets
from dtviz.cli.draw import draw
from dtviz.cli.edit import edit
from dtviz.cli.predict import predict
from dtviz.cli.refresh import refresh
from dtviz.cli.regions import regions
from dtviz.cli.report import report
from dtviz.cli.slides import slides
from dtviz.cli.worksheet import worksheet
from dtviz.errors import DtvizError
from dtviz.options import on_command_line

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (draw, edit, regions, slides, worksheet, check, report, refresh, predict, datasets):
    app.command()(command)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"dtviz {version('dtviz')}")
        raise typer.Exit


@app.callback()
def _about(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Turn a table into a decision tree that people can read, publish and teach from.

    Try: dtviz draw watermelon -o tree.pdf
    """


def main(arguments: list[str] | None = None) -> None:
    # Importing the libraries is most of a short run, and the collector would sweep them often, and again at exit.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    token = on_command_line.set(True)
    try:
        # Without the last, a `*` or `~` in a user's label would be expanded on Windows.
        app(arguments, prog_name="dtviz", windows_expand_args=False)
    except DtvizError as error:
        say(f"Error: {error}")
        sys.exit(1)
    except MemoryError:
        say("Error: There is not enough memory. Use fewer rows or columns, or a smaller tree (--max-depth).")
        sys.exit(1)
    finally:
        on_command_line.reset(token)

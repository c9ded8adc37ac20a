"""Turns the option dataclasses into a command's flags, so that each option is declared once."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import Field, fields
from functools import wraps
from pathlib import Path
from typing import Any, get_args, get_origin

import rich_click as click

from dtviz.diagram.style import Style
from dtviz.errors import OptionError
from dtviz.learn.options import LearnOptions
from dtviz.options import flag
from dtviz.table.options import ReadOptions

Decorator = Callable[[Callable[..., None]], Callable[..., None]]

COMMON = {"Reading the table": ReadOptions, "Learning": LearnOptions, "The look": Style}

source_argument = click.argument("source", help="A table's file, - for standard input, or a data set's name.")
outputs_option = click.option(
    "-o",
    "--output",
    "outputs",
    type=Path,
    multiple=True,
    metavar="FILE",
    help="A file to write; its suffix picks the format. Repeats.",
)
format_option = click.option("--format", metavar="NAME", help="The format, for standard output.")


def with_options(groups: dict[str, type], without: Collection[str] = ()) -> Decorator:
    """Gives a command a flag for each field, in a panel of help for each group. Those given arrive as `options`."""
    # By name, since two groups may share an option.
    taken = {
        each.name: (each, panel)
        for panel, group in groups.items()
        for each in fields(group)
        if each.name not in without
    }

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command)
        def run(**given: Any) -> None:
            options = {name: value for name in taken if (value := given.pop(name)) not in (None, ())}
            if given.pop("no_prune", False):
                if "prune" in options:
                    raise OptionError("Give --prune or --no-prune, not both.")
                options["prune"] = False
            command(**given, options=options)

        decorated: Callable[..., None] = run
        first_panels = [click.option_panel("Arguments"), click.option_panel("Options")]
        for add in reversed([*first_panels, *(add for each, panel in taken.values() for add in _flags(each, panel))]):
            decorated = add(decorated)
        return decorated

    return decorate


def _flags(field: Field[Any], panel: str) -> Iterator[Decorator]:
    name, about = flag(field.name), field.metadata["help"]
    kinds: Any = [field.type] if get_origin(field.type) is tuple else get_args(field.type) or [field.type]
    repeats = get_origin(kinds[0]) is tuple
    kind = str if repeats or str in kinds else kinds[0]
    if kind is bool:
        names = name if field.default is False else f"{name}/--no-{name[2:]}"
        yield click.option(names, is_flag=True, default=None, help=about, panel=panel)
        return
    if field.default:
        about += f" Default: {field.default}."
    metavar = field.metadata["metavar"] or "|".join(field.metadata["choices"])
    yield click.option(name, type=kind, multiple=repeats, metavar=metavar, help=about, panel=panel)
    if field.name == "prune":  # in Python this is prune=False
        yield click.option("--no-prune", is_flag=True, help="Leave C4.5 or CART unpruned.", panel=panel)

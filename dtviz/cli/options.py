"""Turns the option dataclasses into a command's flags, so that each option is declared once."""

import inspect
from collections.abc import Callable, Collection, Iterator
from dataclasses import Field, fields
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, get_args, get_origin

import typer

from dtviz.diagram.style import Style
from dtviz.errors import OptionError
from dtviz.learn.options import LearnOptions
from dtviz.options import flag
from dtviz.table.options import ReadOptions

Source = Annotated[
    str, typer.Argument(metavar="SOURCE", help="A table's file, - for standard input, or a data set's name.")
]
Outputs = Annotated[
    list[Path] | None,
    typer.Option("-o", "--output", metavar="FILE", help="A file to write; its suffix picks the format. Repeats."),
]
Format = Annotated[str | None, typer.Option(metavar="NAME", help="The format, for standard output.")]
NO_VALUE = " "  # or the help would show <bool> after a flag that takes nothing
COMMON = {"Reading the table": ReadOptions, "Learning": LearnOptions, "The look": Style}


def with_options(
    groups: dict[str, type], without: Collection[str] = ()
) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """The command's `options` parameter becomes a flag per field, and receives those that were given."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        own = [each for each in inspect.signature(command).parameters.values() if each.name != "options"]
        taken = [(each, panel) for panel, group in groups.items() for each in fields(group) if each.name not in without]
        taken = [*{each.name: (each, panel) for each, panel in taken}.values()]  # two groups may share an option
        added = [flag for each, panel in taken for flag in _flags(each, panel)]

        @wraps(command)
        def run(**given: Any) -> None:
            options = {each.name: value for each in added if (value := given.pop(each.name)) not in (None, [], ())}
            if options.pop("no_prune", False):
                if "prune" in options:
                    raise OptionError("Give --prune or --no-prune, not both.")
                options["prune"] = False
            command(**given, options=options)

        parameters = [each.replace(kind=each.KEYWORD_ONLY) for each in (*own, *added)]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in parameters}
        return run

    return decorate


def _flags(field: Field[Any], panel: str) -> Iterator[inspect.Parameter]:
    name, about = flag(field.name), field.metadata["help"]
    kinds = [field.type] if get_origin(field.type) is tuple else get_args(field.type) or [field.type]
    kind: Any = list[str] if get_origin(kinds[0]) is tuple else str if str in kinds else kinds[0]
    if kind is bool and field.default is not False:
        name += f"/--no-{name[2:]}"
    if field.default and kind is not bool:
        about += f" Default: {field.default}."
    metavar = field.metadata["metavar"] or "|".join(field.metadata["choices"]) or NO_VALUE
    yield _parameter(field.name, kind, typer.Option(name, help=about, metavar=metavar, rich_help_panel=panel))
    if field.name == "prune":  # in Python this is prune=False
        yield _parameter(
            "no_prune",
            bool,
            typer.Option("--no-prune", metavar=NO_VALUE, help="Leave C4.5 or CART unpruned.", rich_help_panel=panel),
        )


def _parameter(name: str, kind: Any, option: Any) -> inspect.Parameter:
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind | None, option]
    )

"""An option is a dataclass field, declared once for the API and for every command.

The field's name is the keyword in Python and, with dashes, the flag. Modules that declare options import nothing
heavy, because `dtviz --help` loads them.
"""

import re
from collections.abc import Iterable, Mapping
from contextvars import ContextVar
from dataclasses import field, fields
from typing import Any, TypeVar

from dtviz.errors import OptionError, quoted, unknown

Group = TypeVar("Group")

on_command_line = ContextVar("on_command_line", default=False)


def option(
    default: Any, help: str, metavar: str | None = None, choices: Iterable[str] = (), annotation: str | None = None
) -> Any:
    """Declares an option. `annotation` is its type in the API, where Python takes more than the command line does."""
    metadata = {"help": help, "metavar": metavar, "choices": tuple(choices), "annotation": annotation}
    return field(default=default, metadata=metadata)


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def option_text(name: str, value: object = None) -> str:
    """An option in a message, as its reader would type it: `--max-depth 3`, or in Python `max_depth=3`."""
    if not on_command_line.get():
        return name if value is None else f"{name}={quoted(value) if isinstance(value, str) else value}"
    if value is None or isinstance(value, bool):
        return flag(f"no_{name}" if value is False else name)
    return f"{flag(name)} {value if re.fullmatch(r'[-+.a-z0-9]+', str(value)) else quoted(value)}"


def given_options(options: Any) -> list[str]:
    """The names of the fields that are not at their default."""
    defaults = {each.name: each.default for each in fields(options)}
    return [name for name, value in vars(options).items() if not is_default(value, defaults[name])]


def is_default(value: object, default: object) -> bool:
    # A value may be a data frame, which `==` would compare cell by cell.
    return value is default or (type(value) is type(default) and value == default)


def normalise(options: Any) -> None:
    """For `__post_init__`: freeze what repeats into tuples, so one name may stand for a list, and check choices."""
    for each in fields(options):
        value = getattr(options, each.name)
        if value is None:
            continue
        repeats = str(each.type).startswith("tuple")
        if repeats:
            if isinstance(value, Mapping):
                value = value.items()
            value = (value,) if isinstance(value, str) or not isinstance(value, Iterable) else tuple(value)
            object.__setattr__(options, each.name, value)
        if each.type in (bool, bool | None) and value not in (True, False):
            raise OptionError(f"{option_text(each.name)} must be True or False, not {quoted(value)}.")
        if choices := each.metadata.get("choices"):
            for choice in value if repeats else [value]:
                if choice not in choices:
                    raise OptionError(unknown(f"{option_text(each.name)} choice", choice, choices))


def pick(group: type[Group], keywords: Mapping[str, Any]) -> dict[str, Any]:
    """The keywords that belong to one group of options."""
    names = {each.name for each in fields(group)}  # type: ignore[arg-type]
    return {name: value for name, value in keywords.items() if name in names}


def reject_unknown(keywords: Iterable[str], *groups: type) -> None:
    names = [each.name for group in groups for each in fields(group)]
    for keyword in keywords:
        if keyword not in names:
            raise OptionError(unknown("option", keyword, names))

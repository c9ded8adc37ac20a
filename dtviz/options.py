"""An option is a dataclass field, declared once for the API and for every command.

The field's name is the keyword in Python and, with dashes, the flag. Modules that declare options import nothing
heavy, because `dtviz --help` loads them.
"""

from collections.abc import Iterable, Mapping
from dataclasses import field, fields
from typing import Any, TypeVar

from dtviz.errors import OptionError, unknown

Group = TypeVar("Group")


def option(default: Any, help: str, metavar: str | None = None, choices: Iterable[str] = ()) -> Any:
    return field(default=default, metadata={"help": help, "metavar": metavar, "choices": tuple(choices)})


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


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
        if choices := each.metadata.get("choices"):
            for choice in value if repeats else [value]:
                if choice not in choices:
                    raise OptionError(unknown(f"{flag(each.name)} choice", choice, choices))


def pick(group: type[Group], keywords: Mapping[str, Any]) -> dict[str, Any]:
    """The keywords that belong to one group of options."""
    names = {each.name for each in fields(group)}  # type: ignore[arg-type]
    return {name: value for name, value in keywords.items() if name in names}


def reject_unknown(keywords: Iterable[str], *groups: type) -> None:
    names = [each.name for group in groups for each in fields(group)]
    for keyword in keywords:
        if keyword not in names:
            raise OptionError(unknown("option", keyword, names))

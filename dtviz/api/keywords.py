"""From a public function's keywords to its groups of options."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import fields
from functools import wraps
from inspect import signature
from typing import Any, TypeVar, cast

from dtviz.diagram.style import Style
from dtviz.errors import OptionError, unknown
from dtviz.learn.options import LearnOptions
from dtviz.options import is_default

Function = TypeVar("Function", bound=Callable[..., Any])


def public(function: Function) -> Function:
    """Answers a misspelt keyword with the nearest real one."""
    names = signature(function).parameters

    @wraps(function)
    def checked(*arguments: Any, **keywords: Any) -> Any:
        for keyword in keywords:
            if keyword in names:
                continue
            if keyword in keyword_defaults(LearnOptions):
                raise OptionError(f"dtviz.{function.__name__} has no option {keyword!r}, but dtviz.fit has.")
            raise OptionError(unknown("option", keyword, names))
        return function(*arguments, **keywords)

    return cast(Function, checked)


def keyword_defaults(*groups: type, without: Collection[str] = ()) -> dict[str, Any]:
    """A Style's keywords default to None, which leaves the choice to the `style` argument."""
    return {
        field.name: None if group is Style else field.default
        for group in groups
        for field in fields(group)
        if field.name not in without
    }


def given(arguments: Mapping[str, Any], *groups: type, without: Collection[str] = ()) -> dict[str, Any]:
    """Those of a function's `locals()` that are options of these groups, and that the caller has set."""
    defaults = keyword_defaults(*groups, without=without)
    return {name: arguments[name] for name, default in defaults.items() if not is_default(arguments[name], default)}

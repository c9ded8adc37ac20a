"""A theme: the colours and shapes in templates/themes/, or in a user's TOML file."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Any

from dtviz.bundled import template_path
from dtviz.errors import OptionError, unknown
from dtviz.files import read_text
from dtviz.graphics.colors import mix, parse_color
from dtviz.table.values import Label

_CHOICES = {"questions": ("card", "oval"), "branches": ("ribbon", "line")}
_COLOR_LISTS = ("palette", "scale", "neutral_scale")
_NEGATIVE = {"no", "n", "false", "0", "bad", "negative", "否", "不是", "坏瓜"}


@dataclass(frozen=True)
class Theme:
    """templates/themes/default.toml explains the fields."""

    background: str
    ink: str
    muted: str
    border: str
    card: str
    label_border: str
    palette: tuple[str, ...]
    scale: tuple[str, ...]
    neutral_scale: tuple[str, ...]
    distinct: int
    leaf_tint: float
    ribbon_tint: float
    questions: str
    branches: str
    legend: bool
    show: tuple[str, ...]

    @property
    def rule(self) -> str:
        """The colour of the hairlines in tables and charts."""
        return mix(self.ink, self.background, 0.18)

    def scale_between(self, low: str | None, high: str | None) -> tuple[str, ...]:
        """The theme's scale, with either end in a colour of the user's. The low end stays faint."""
        faint = mix(low, self.background, 0.25) if low else None
        if high:
            return faint or mix(high, self.background, 0.16), high
        return (faint, *self.scale[1:]) if faint else self.scale

    def class_colors(self, classes: Sequence[Label]) -> dict[Label, str]:
        """Each class's colour. Past the end of the palette they come round again, paler each time."""
        # "Yes" takes the first colour whichever row comes first, so that it means the same in every figure.
        if len(classes) == 2 and str(classes[0]).casefold() in _NEGATIVE:
            classes = classes[::-1]
        size = len(self.palette)
        return {
            label: mix(self.palette[index % size], self.background, 0.35 + 0.65 * 0.6 ** (index // size))
            for index, label in enumerate(classes)
        }


def load_theme(name: str) -> Theme:
    bundled = _bundled()
    if name not in bundled and not Path(name).suffix:
        raise OptionError(unknown("theme", name, bundled))
    settings = dict(bundled[name]) if name in bundled else _read(Path(name))
    while (base := settings.pop("base", "default")) != "default":
        if not isinstance(base, str) or base not in bundled:
            raise OptionError(f"Theme {name}: {unknown('base theme', base, bundled)}")
        settings = bundled[base] | settings
    defaults = bundled["default"]
    try:
        return Theme(**{key: _checked(key, value, defaults) for key, value in (defaults | settings).items()})
    except OptionError as error:
        raise OptionError(f"Theme {name}: {error}") from None


@cache
def _bundled() -> dict[str, dict[str, Any]]:
    return {path.stem: _read(path) for path in sorted(template_path("themes").glob("*.toml"))}


def _read(path: Path) -> dict[str, Any]:
    try:
        settings = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise OptionError(f"Theme {path} is not valid TOML: {error}. Fix that line.") from None
    # A theme that gives one scale uses it for every outcome.
    return {"neutral_scale": settings["scale"]} | settings if "scale" in settings else settings


def _checked(key: str, value: Any, defaults: dict[str, Any]) -> Any:
    if key not in defaults:
        raise OptionError(unknown("key", key, (each.name for each in fields(Theme))))
    default = defaults[key]
    if key in _CHOICES:
        if value not in _CHOICES[key]:
            raise OptionError(unknown(f"{key} choice", value, _CHOICES[key]))
        return value
    if isinstance(default, float):
        if not isinstance(value, int | float) or not 0 <= value <= 1:
            raise OptionError(f"{key} takes a number from 0 to 1.")
        return value
    if type(value) is not type(default) or (key in _COLOR_LISTS and not value):
        raise OptionError(f"{key} takes a value such as {default[:2] if isinstance(default, list) else default!r}.")
    if isinstance(value, list):
        return tuple(map(parse_color if key in _COLOR_LISTS else str, value))
    return parse_color(value) if isinstance(value, str) else value

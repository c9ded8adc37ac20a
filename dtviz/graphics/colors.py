"""Colours, always held as #RRGGBB."""

import re
from functools import lru_cache
from typing import NamedTuple

import webcolors

from dtviz.errors import OptionError, quoted

# These names give a chart's softer shade, where CSS has a glaring one. Every other name is CSS's.
_CHART_SHADES = {
    "red": "#D62728", "green": "#2CA02C", "blue": "#0072B2", "orange": "#E69F00", "yellow": "#F0E442",
    "purple": "#7B3FA0", "pink": "#E377C2", "brown": "#8C564B", "cyan": "#17BECF", "magenta": "#CC33AA",
}  # fmt: skip


class ColorScale(NamedTuple):
    """A colour for each number from `low` to `high`, blended between evenly spaced `stops`."""

    stops: tuple[str, ...]
    low: float
    high: float

    def color(self, number: float) -> str:
        span, last = self.high - self.low, len(self.stops) - 1
        place = min(max((number - self.low) / span, 0), 1) * last if span > 0 else last / 4
        below = int(place)
        return mix(self.stops[min(below + 1, last)], self.stops[below], round(place - below, 2))


def parse_color(text: object) -> str:
    name = str(text).strip().lower()
    try:
        if re.fullmatch(r"#.*|[0-9a-f]{6}", name):
            return webcolors.normalize_hex("#" + name.removeprefix("#")).upper()
        return _CHART_SHADES.get(name) or webcolors.name_to_hex(name.replace(" ", "")).upper()
    except ValueError:
        raise OptionError(f"{quoted(text)} is not a colour. Give #RRGGBB, or a CSS name such as lightblue.") from None


@lru_cache(maxsize=4096)
def mix(color: str, ground: str, amount: float) -> str:
    """Lays `amount` of `color` over `ground`. Solid tints look the same in every format, unlike transparency."""
    pairs = zip(channels(color), channels(ground), strict=True)
    return "#" + "".join(f"{round(top * amount + bottom * (1 - amount)):02X}" for top, bottom in pairs)


def channels(color: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(color[1:]))


def contrast(first: str, second: str) -> float:
    """WCAG's ratio, from 1 to 21."""
    darker, lighter = sorted((_luminance(first), _luminance(second)))
    return (lighter + 0.05) / (darker + 0.05)


@lru_cache(maxsize=4096)
def ink_on(ground: str) -> str:
    return max("#FFFFFF", "#111111", key=lambda ink: contrast(ink, ground))


def _luminance(color: str) -> float:
    red, green, blue = (
        level / 12.92 if level <= 0.04045 else ((level + 0.055) / 1.055) ** 2.4
        for level in (channel / 255 for channel in channels(color))
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue

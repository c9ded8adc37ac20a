"""Colours, always held as #RRGGBB."""

import re
from functools import lru_cache

from dtviz.errors import OptionError, quoted

NAMED = {
    "black": "#000000", "white": "#FFFFFF", "grey": "#808080", "gray": "#808080", "silver": "#C0C0C0",
    "red": "#D62728", "green": "#2CA02C", "blue": "#0072B2", "orange": "#E69F00", "yellow": "#F0E442",
    "purple": "#7B3FA0", "pink": "#E377C2", "brown": "#8C564B", "teal": "#008080", "navy": "#000080",
    "cyan": "#17BECF", "magenta": "#CC33AA", "gold": "#FFD700", "olive": "#808000", "maroon": "#800000",
    "crimson": "#DC143C", "tomato": "#FF6347", "steelblue": "#4682B4", "skyblue": "#87CEEB", "seagreen": "#2E8B57",
}  # fmt: skip


def parse_color(text: object) -> str:
    name = str(text).strip().lower()
    if name in NAMED:
        return NAMED[name]
    if digits := re.fullmatch(r"#?([0-9a-f]{6})|#([0-9a-f]{3})", name):
        return "#" + (digits[1] or "".join(digit * 2 for digit in digits[2])).upper()
    raise OptionError(f"{quoted(text)} is not a colour. Give #RRGGBB or one of: {', '.join(NAMED)}.")


@lru_cache(maxsize=4096)
def mix(color: str, ground: str, amount: float) -> str:
    """`amount` of `color` over `ground`. Solid tints look the same in every format, which transparency does not."""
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

"""The options of a picture: how it looks (Style), and which part is drawn onto what (View)."""

import re
from dataclasses import dataclass, replace
from typing import Any

from dtviz.errors import OptionError, quoted
from dtviz.options import normalise, option, option_text

SHOWABLE = (
    "rate",
    "entropy",
    "gini",
    "gain",
    "samples",
    "counts",
    "percent",
    "rows",
    "ids",
    "ties",
    "histogram",
    "none",
)
PAGE_POINTS = {"a4": (595.276, 841.89), "letter": (612.0, 792.0), "slide": (960.0, 540.0)}
# These word a finding, which a lesson does not make.
FINDING_WORDS = ("noun", "outcome")
# These belong to pictures of the tree itself.
STYLE_NOT_OF_REGIONS = ("layout", "show", "digits", "direction", *FINDING_WORDS)
_PAIRS = "str | Sequence[str] | Mapping[Any, str]"
_POINTS_IN = {"pt": 1, "mm": 72 / 25.4, "cm": 72 / 2.54, "in": 72}


@dataclass(frozen=True)
class Style:
    """How a tree looks. `color`, `rename` and `unit` take a dict or `OLD=NEW` strings."""

    theme: str = option("default", "default, textbook, print, dark, or your own TOML file.", "NAME|FILE")
    layout: str | None = option(
        None,
        "How the tree is arranged. Default: table for CART, otherwise cards.",
        choices=("cards", "table", "outline"),
    )
    positive: str | None = option(
        None,
        "The class of interest. Default: the yes-like class, else the rarer.",
        "CLASS",
        annotation="str | float | None",
    )
    show: tuple[str, ...] | None = option(
        None, "What nodes say, with commas: " + ", ".join(SHOWABLE) + ". +NAME adds to the theme's choice.", "LIST"
    )
    digits: int = option(3, "Decimals of entropy and gain.", "N")
    title: str | None = option(None, "A heading. Default: a table's or an outline's finding.", "TEXT")
    color: tuple[str, ...] = option(
        (), "A class's colour, by name or as #RRGGBB. Repeats.", "CLASS=COLOR", annotation=_PAIRS
    )
    rename: tuple[str, ...] = option(
        (), "Show a feature, value or class by another name. Repeats.", "OLD=NEW", annotation=_PAIRS
    )
    lang: str | None = option(None, "The language of dtviz's own words: en or zh. Default: the table's.", "CODE")
    direction: str | None = option(
        None, "Which way cards grow. Default: down, or right if it is broad.", choices=("down", "right")
    )
    font: str | None = option(None, "A font to try first: a file or an installed family.", "FILE|NAME")
    noun: str | None = option(None, "What the rows are, in the plural, such as customers.", "TEXT")
    outcome: str | None = option(None, "What the rows of the class of interest did, such as left.", "TEXT")
    unit: tuple[str, ...] = option(
        (), "The unit or currency of a column's numbers. Repeats.", "COLUMN=TEXT", annotation=_PAIRS
    )

    def __post_init__(self) -> None:
        normalise(self)
        if not isinstance(self.digits, int) or not 0 <= self.digits <= 12:
            raise OptionError(f"{option_text('digits')} takes a whole number from 0 to 12.")
        if self.direction == "down" and self.layout in ("table", "outline"):
            raise OptionError(
                f"{option_text('layout', self.layout)} grows to the right. "
                f"Leave out {option_text('direction')}, or give {option_text('layout', 'cards')}."
            )

    @property
    def named(self) -> list[str]:
        """What `show` names, whether it adds to the theme's choice or replaces it."""
        return [name for each in self.show or () for name in re.findall(r"[^,+\s]+", str(each))]


def restyled(style: Style | None, options: dict[str, Any]) -> Style:
    """Options given one by one override those of the style."""
    if not isinstance(style, Style | None):
        raise OptionError("style takes a dtviz.Style. To name a theme, give theme=. To write a file, call .save(path).")
    return replace(style or Style(), **options)


@dataclass(frozen=True)
class View:
    """Which part of a tree is drawn, onto what. `highlight` takes a row id, a dict or `FEATURE=VALUE` strings."""

    highlight: tuple[str, ...] = option(
        (),
        "Highlight the path of a row id, or of FEATURE=VALUE pairs. Repeats.",
        "ROW",
        annotation="int | str | Sequence[str] | Mapping[str, Any]",
    )
    levels: int | None = option(None, "Draw this many levels of questions and fold the rest.", "N")
    subtree: int | None = option(None, "Draw only the part under this node. Showing ids numbers the nodes.", "NODE")
    merge: bool | None = option(
        None, "Merge sibling leaves whose rates are alike. Default: at splits of over 6 branches."
    )
    page: str | None = option(None, "Fit PDF, TikZ and PowerPoint to pages.", choices=PAGE_POINTS)
    width: str | None = option(None, "Fit the figure to a column, such as 85mm or 3.3in.", "LENGTH")
    dpi: int = option(200, "Resolution of PNG.", "N")
    engine: str = option("builtin", "What draws PDF, SVG and PNG.", choices=("builtin", "graphviz"))
    template: str | None = option(None, "PowerPoint: your own file, whose master the slide takes.", "FILE.pptx")
    bare: bool = option(False, "TikZ: only the picture, for \\input.")
    table: str = option("data", "SQL: the table to select from.", "NAME")
    dialect: str = option(
        "standard", "SQL: standard, sqlite, duckdb, postgresql, mysql, sqlserver, bigquery or spark.", "NAME"
    )
    test: str | None = option(
        None, "A later or held-out table, whose figures go beside the tree's own.", "TABLE", annotation="Any"
    )

    def __post_init__(self) -> None:
        normalise(self)
        if self.levels is not None and (not isinstance(self.levels, int) or self.levels < 1):
            raise OptionError(f"{option_text('levels')} takes a whole number, 1 or more.")
        if not isinstance(self.dpi, int | float) or not 10 <= self.dpi <= 2400:
            raise OptionError(f"{option_text('dpi')} takes a number from 10 to 2400.")
        if self.page and self.width_points:
            raise OptionError(f"{option_text('page')} and {option_text('width')} both set the size. Give one of them.")
        if self.template and (self.page or self.width):
            raise OptionError(
                f"{option_text('template')} sets the size. Leave out {option_text('page' if self.page else 'width')}."
            )
        if self.engine == "graphviz" and (self.page or self.width):
            raise OptionError(
                f"{option_text('page')} and {option_text('width')} need the built-in engine. "
                f"Leave out {option_text('engine', 'graphviz')}."
            )
        _ = self.width_points

    @property
    def width_points(self) -> float | None:
        if self.width is None:
            return None
        length = re.fullmatch(r"(\d+(?:\.\d+)?) ?(pt|mm|cm|in)", str(self.width).strip().lower())
        if not length or not 36 <= (points := float(length[1]) * _POINTS_IN[length[2]]) <= 14_400:
            raise OptionError(
                f"{option_text('width')} takes a length from 0.5in to 200in, such as 85mm, not {quoted(self.width)}."
            )
        return points


@dataclass(frozen=True)
class RegionOptions:
    """The axes of a plot of regions."""

    x: str | None = option(None, "The feature that runs across. Default: the most important.", "COLUMN")
    y: str | None = option(
        None, "The feature that runs up. Default: the next, or the target if it is a number and x is given.", "COLUMN"
    )

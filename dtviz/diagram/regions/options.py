"""The options and formats of a plot of regions."""

from dataclasses import dataclass

from dtviz.options import option

REGION_SUFFIXES = {".pdf": "pdf", ".svg": "svg", ".png": "png"}
# These belong to pictures of the tree itself.
STYLE_NOT_OF_REGIONS = ("layout", "show", "digits", "direction")


@dataclass(frozen=True)
class RegionOptions:
    x: str | None = option(None, "The feature that runs across. Default: the most important.", "COLUMN")
    y: str | None = option(
        None, "The feature that runs up. Default: the next, or the target if it is a number and x is given.", "COLUMN"
    )

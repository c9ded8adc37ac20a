"""A plot of regions in its final words and colours. Places are in the axes' own units."""

from dataclasses import dataclass
from typing import NamedTuple

from dtviz.diagram.content.model import LegendEntry
from dtviz.graphics.charts import Axis
from dtviz.graphics.scene import Point


class Patch(NamedTuple):
    """A rectangle of one region. Only a region's largest has its `label`."""

    low: Point
    high: Point
    color: str
    label: str = ""


class Plateau(NamedTuple):
    """One level of a step function."""

    left: float
    right: float
    level: float
    label: str


class Dot(NamedTuple):
    """A row."""

    place: Point
    color: str
    outline: str


@dataclass(frozen=True)
class Plane:
    """A plot of regions: `patches` and `borders` for two features, or `steps` for one. `notes` say how to read it."""

    x: Axis
    y: Axis
    dots: tuple[Dot, ...]
    patches: tuple[Patch, ...] = ()
    borders: tuple[tuple[Point, Point], ...] = ()
    steps: tuple[Plateau, ...] = ()
    heading: str = ""
    notes: tuple[str, ...] = ()
    legend_title: str = ""
    legend: tuple[LegendEntry, ...] = ()

"""How closely a table is set, from the roomiest to the tightest."""

from typing import NamedTuple

from dtviz.diagram.content.model import Need


class Density(NamedTuple):
    """How closely a table is set.

    `trunk` is the width of all the rows' ribbon. Labels wrap at `label_room`, and cards never before `least_card`.
    `pitch` is the range of the distance between rows. Spare width stretches each level by up to `most_stretch`. With
    `yes_or_no`, a question is the whole condition of one branch, and the branches have no labels.
    """

    trunk: float
    radius: float
    padding: float
    label_room: float
    least_card: float
    pitch: tuple[float, float]
    most_stretch: float
    need: Need
    compact: bool = False
    yes_or_no: bool = False


ROOMY = Density(18, 8, 5, label_room=96, least_card=150, pitch=(36, 42), most_stretch=24, need=Need.EXTRA)
CLOSE = Density(14, 5, 4, 50, least_card=110, pitch=(30, 39), most_stretch=14, need=Need.USEFUL, compact=True)
TIGHT = Density(6, 3.5, 2.5, 44, 70, (24, 26), most_stretch=14, need=Need.USEFUL, compact=True, yes_or_no=True)
SQUEEZED = TIGHT._replace(pitch=(0, 19), radius=3, most_stretch=44)
# From the roomiest to the tightest. Each gives up a little width or height for the next.
DENSITIES = (
    ROOMY,
    ROOMY._replace(need=Need.USEFUL, label_room=60, radius=6, trunk=16),
    CLOSE,
    CLOSE._replace(pitch=(0, 26)),
    TIGHT,
    TIGHT._replace(need=Need.ESSENTIAL),
    SQUEEZED,
    SQUEEZED._replace(need=Need.ESSENTIAL),
)

"""The page's picture, a narrow one for phones, and the headings that follow what is collapsed."""

from dataclasses import replace
from typing import Any

from dtviz.diagram.content.captions import Captions
from dtviz.diagram.content.measure import share_right
from dtviz.diagram.content.model import Box, Diagram, Need, children_of
from dtviz.diagram.drawing import Drawing
from dtviz.diagram.layout.frame import NARROW_MARGIN, framed
from dtviz.diagram.layout.outline import OutlineLayout
from dtviz.export.html.boxes import Placeholder
from dtviz.graphics.scene import Group, Scene, bounds, flatten

# At this width, in points, text of 9 pt is 10 px or more on a phone, with room for the buttons.
_PHONE_WIDTH = 270.0
_MOST_BOXES_ON_A_PHONE = 500


def scenes_of(drawing: Drawing) -> list[Scene]:
    """The picture and, if it is a wide one of rows, an outline in its place for phones.

    The script moves shapes when a branch collapses, so they are all in the same coordinates.
    """
    diagram, scenes = drawing.diagram, [drawing.scene]
    is_too_wide = diagram.layout != "cards" and drawing.scene.width > 1.3 * _PHONE_WIDTH
    if is_too_wide and len(diagram.boxes) <= _MOST_BOXES_ON_A_PHONE:
        layout = OutlineLayout(diagram, drawing.fonts, Need.ESSENTIAL, _PHONE_WIDTH)
        scenes.append(framed(layout, NARROW_MARGIN, _PHONE_WIDTH))
    return [replace(scene, items=list(flatten(scene.items))) for scene in scenes]


def headings(drawing: Drawing, boxes: list[Box]) -> dict[str, Any] | None:
    """The finding and its basis as drawn and with placeholders, and what each box would add to them as a group."""
    diagram, labeller = drawing.diagram, drawing.describer.labeller
    if diagram.layout == "cards":
        return None
    captions, measure = Captions(labeller, boxes), labeller.measure
    groups, values = [], [labeller.value(box.nodes) for box in boxes]
    for value in values:
        number = measure.of(value) if measure else None
        text = measure.text(number) if measure and number is not None else None
        groups.append({"number": number, "text": text, "right": 0 if measure else share_right(value, values[0])})
    return {
        "finding": "" if diagram.heading else diagram.finding,
        "findingForm": captions.finding_between("{low}", "{high}") if measure else "",
        "name": captions.name,
        "basis": diagram.basis,
        "basisForm": captions.basis_for(Placeholder("count"), "{share}"),
        "basisOfOne": captions.basis_for(1, ""),
        "groups": groups,
    }


def boxes_as_drawn(diagram: Diagram, scene: Scene) -> list[Box]:
    """Depth first, and from top to bottom in a table or an outline, so that the list beside it reads the same way.

    The scene's items must be flattened.
    """
    if diagram.layout == "cards":
        return list(diagram.boxes)
    tops = {item.key: bounds(item.items).y for item in scene.items if isinstance(item, Group) and item.role == "node"}
    children = children_of(diagram.boxes)
    ordered: list[Box] = []
    waiting: list[tuple[int, int | None]] = [(0, None)]
    while waiting:
        index, parent = waiting.pop()
        lowest_first = sorted(children[index], key=lambda child: -tops[diagram.boxes[child].key])
        waiting += [(child, len(ordered)) for child in lowest_first]
        ordered.append(diagram.boxes[index]._replace(parent=parent))
    return ordered

"""One HTML file that works offline: the SVG, and the data that its script needs to explain nodes and trace rows.

Only what is drawn goes into the page. A part that is folded or left out stays out.
"""

from dataclasses import replace
from typing import Any

from markupsafe import Markup

from dtviz.bundled import template_path
from dtviz.diagram.content.captions import Captions
from dtviz.diagram.content.describe import Describer
from dtviz.diagram.content.measure import share_right, shows_weights
from dtviz.diagram.content.model import Box, Need
from dtviz.diagram.drawing import Drawing
from dtviz.diagram.layout.frame import NARROW_MARGIN, framed
from dtviz.diagram.layout.outline import OutlineLayout
from dtviz.export.html.boxes import (
    BoxWriter,
    Placeholder,
    ViewerWords,
    boxes_as_drawn,
    conditions_above,
    conditions_of_boxes,
)
from dtviz.export.html.tracing import fields_of, node_records, tests_above
from dtviz.export.templating import fill
from dtviz.graphics.backends.svg import svg_text
from dtviz.graphics.colors import ink_on
from dtviz.graphics.scene import Scene, flatten
from dtviz.graphics.theme import Theme
from dtviz.table.conventions import Conventions
from dtviz.table.values import with_unit
from dtviz.tree.predict import TOLERANCE
from dtviz.tree.values import value_of
from dtviz.tree.walk import leaves_of

# At this width, in points, text of 9 pt is 10 px or more on a phone, with room for the buttons.
_PHONE_WIDTH = 270.0
_MOST_BOXES_ON_A_PHONE = 500


def write(drawing: Drawing) -> str:
    return fill(template_path("html", "page.html").read_text("utf-8"), viewer_values(drawing))


def viewer_values(drawing: Drawing, plain: bool = False) -> dict[str, Any]:
    """What templates/html/viewer.html needs. With `plain`, the panel speaks of groups and rows, as a report does."""
    # The script lays a highlight over the picture itself, so that a new trace can take its place.
    highlighted, verdict = drawing.describer.labeller.highlighted, drawing.describer.verdict
    drawing = drawing.for_browser()
    scene, *narrow = _scenes_of(drawing)
    describer, diagram = drawing.describer, drawing.diagram
    boxes = boxes_as_drawn(diagram, scene)
    words = ViewerWords(describer.words, plain)
    conditions = conditions_of_boxes(describer, boxes)
    # An outline that has not met its table may leave answers open, and then no row can be traced.
    can_trace = all(value_of(drawing.tree, leaf).prediction is not None for leaf in leaves_of(drawing.tree))
    fields = fields_of(describer, boxes, conditions) if can_trace else {}
    features = [describer.wording.name(each.parts[0].feature) for each in conditions if each]
    box_writer = BoxWriter(describer, words)
    data = {
        "sideways": diagram.direction == "right",
        "labelsOnLines": diagram.layout == "cards" and diagram.theme.branches == "line",
        "words": words.for_script(),
        "boxes": [box_writer.record(box, condition) for box, condition in zip(boxes, conditions, strict=True)],
        "highlighted": [index for index, box in enumerate(boxes) if not highlighted.isdisjoint(box.nodes)],
        "headings": _headings(drawing, boxes),
        "featureNames": list(dict.fromkeys(features)),
        "conditionsAbove": conditions_above(describer),
        "fields": [field.record() for field in fields.values()],
        "nodes": node_records(drawing.tree, boxes, fields) if can_trace else [],
        "testsAbove": tests_above(describer, fields),
        **_predicting(describer, words),
    }
    viewer = {
        "svg": Markup(svg_text(scene, marked=True)),
        "narrow_svg": Markup(svg_text(narrow[0], marked=True)) if narrow else "",
        "data": data,
        "fields": [field for field in fields.values() if not field.part],
        "words": words,
        "verdict": verdict,
        "colors": css_colors(diagram.theme),
    }
    return {
        "viewer": viewer,
        "words": describer.words,
        "theme": diagram.theme,
        "title": diagram.name,
        "lang": diagram.lang,
    }


def css_colors(theme: Theme) -> str:
    """A theme as the style of a page's outermost element."""
    scheme = "dark" if ink_on(theme.background) == "#FFFFFF" else "light"
    return (
        f"--ground: {theme.background}; --ink: {theme.ink}; --muted: {theme.muted}; --rule: {theme.rule}; "
        f"--card: {theme.card}; color-scheme: {scheme}"
    )


def _scenes_of(drawing: Drawing) -> list[Scene]:
    """The picture and, if it is a wide one of rows, an outline in its place for phones.

    The script moves shapes when a branch collapses, so they are all in the same coordinates.
    """
    diagram, scenes = drawing.diagram, [drawing.scene]
    is_too_wide = diagram.layout != "cards" and drawing.scene.width > 1.3 * _PHONE_WIDTH
    if is_too_wide and len(diagram.boxes) <= _MOST_BOXES_ON_A_PHONE:
        layout = OutlineLayout(diagram, drawing.fonts, Need.ESSENTIAL, _PHONE_WIDTH)
        scenes.append(framed(layout, NARROW_MARGIN, _PHONE_WIDTH))
    return [replace(scene, items=list(flatten(scene.items))) for scene in scenes]


def _headings(drawing: Drawing, boxes: list[Box]) -> dict[str, Any] | None:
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


def _predicting(describer: Describer, words: ViewerWords) -> dict[str, Any]:
    """How the script reads a typed value, and how it words a prediction."""
    wording, info, colors = describer.wording, describer.info, describer.labeller.colors
    top = value_of(describer.tree, describer.top)
    conventions = Conventions.from_plain(info.reading)
    name = wording.class_name if describer.labeller.shading else wording.outcome
    notes = []
    if top.weight is not None:
        notes.append(words("weighted" if shows_weights(top) else "class_weights"))
    number = {"kind": info.target_kind or "number", "decimals": wording.decimals, "outcome": f"{wording.target} = "}
    number["form"] = with_unit("{number}", wording.unit(info.target) if number["kind"] == "number" else "")
    if info.boosted:
        number |= {"kind": "number", "form": "{number}", "outcome": describer.words("figure.score", value="")}
    return {
        "tolerance": TOLERANCE,
        "missingMarkers": list(conventions.missing),
        "decimalComma": conventions.decimal == "comma",
        "classes": [
            {"name": name(label), "outcome": wording.equation(label), "color": colors[label]}
            for label in wording.classes
        ],
        "target": number if info.is_regression else None,
        "traceNotes": notes,
    }

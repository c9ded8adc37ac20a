"""One HTML file that works offline: the SVG, and the data that its script needs to explain nodes and trace rows.

Only what is drawn goes into the page. A part that is folded or left out stays out.
"""

from dataclasses import replace
from typing import Any

from markupsafe import Markup

from dtviz.bundled import template_path
from dtviz.diagram.content.describe import Describer
from dtviz.diagram.content.measure import shows_weights
from dtviz.diagram.drawing import Drawing
from dtviz.export.html.boxes import BoxWriter
from dtviz.export.html.conditions import conditions_above, conditions_of_boxes
from dtviz.export.html.fields import fields_of
from dtviz.export.html.order import boxes_as_drawn
from dtviz.export.html.routing import node_records, tests_above
from dtviz.export.html.wording import ViewerWords
from dtviz.export.templating import fill
from dtviz.graphics.backends.svg import svg_text
from dtviz.graphics.colors import ink_on
from dtviz.graphics.scene import flatten
from dtviz.table.conventions import Conventions
from dtviz.tree.predict import TOLERANCE
from dtviz.tree.values import value_of


def write(drawing: Drawing) -> str:
    return fill(template_path("html", "page.html").read_text("utf-8"), viewer_values(drawing))


def viewer_values(drawing: Drawing, plain: bool = False) -> dict[str, Any]:
    """What templates/html/viewer.html needs. With `plain`, the panel speaks of groups and rows, as a report does."""
    # The script lays a highlight over the picture itself, so that a new trace can take its place.
    highlighted, verdict = drawing.describer.labeller.highlighted, drawing.describer.verdict
    drawing = drawing.without_highlight()
    # The script moves shapes when a branch collapses, so it needs them all in the same coordinates.
    scene = replace(drawing.scene, items=list(flatten(drawing.scene.items)))
    describer, diagram = drawing.describer, drawing.diagram
    boxes = boxes_as_drawn(diagram, scene)
    words = ViewerWords(describer.words, plain)
    conditions = conditions_of_boxes(describer, boxes)
    fields = fields_of(describer, boxes, conditions)
    box_writer = BoxWriter(describer, words)
    data = {
        "sideways": diagram.direction == "right",
        "labelsOnLines": diagram.layout == "cards" and diagram.theme.branches == "line",
        "words": words.for_script(),
        "boxes": [box_writer.record(box, condition) for box, condition in zip(boxes, conditions, strict=True)],
        "highlighted": [index for index, box in enumerate(boxes) if not highlighted.isdisjoint(box.nodes)],
        "conditionsAbove": conditions_above(describer),
        "fields": [{"name": field.name, "kind": field.kind} for field in fields.values()],
        "nodes": node_records(drawing.tree, boxes, fields),
        "testsAbove": tests_above(describer, fields),
        **_predicting(describer, words),
    }
    viewer = {
        "svg": Markup(svg_text(scene, marked=True)),
        "data": data,
        "fields": list(fields.values()),
        "words": words,
        "verdict": verdict,
        "color_scheme": "dark" if ink_on(diagram.theme.background) == "#FFFFFF" else "light",
    }
    return {
        "viewer": viewer,
        "words": describer.words,
        "theme": diagram.theme,
        "title": diagram.name,
        "lang": diagram.lang,
    }


def _predicting(describer: Describer, words: ViewerWords) -> dict[str, Any]:
    """How the script reads a typed value, and how it words a prediction."""
    phrases, info, colors = describer.phrases, describer.info, describer.labeller.colors
    top = value_of(describer.tree, describer.top)
    conventions = Conventions.from_plain(info.reading)
    name = phrases.class_name if describer.labeller.shading else phrases.outcome
    notes = []
    if top.weight is not None:
        notes.append(words("weighted" if shows_weights(top) else "class_weights"))
    number = {"kind": info.target_kind or "number", "decimals": phrases.decimals, "outcome": f"{phrases.target} = "}
    if info.boosted:
        number |= {"kind": "number", "outcome": describer.words("figure.score", value="")}
    return {
        "tolerance": TOLERANCE,
        "missingMarkers": list(conventions.missing),
        "decimalComma": conventions.decimal == "comma",
        "classes": [
            {"name": name(label), "outcome": phrases.equation(label), "color": colors[label]}
            for label in phrases.classes
        ],
        "target": number if info.is_regression else None,
        "traceNotes": notes,
    }

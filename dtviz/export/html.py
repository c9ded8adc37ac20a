"""One HTML file that works offline: the SVG, and the data that its script needs to explain nodes and trace rows."""

from math import isinf
from typing import Any, cast

from markupsafe import Markup

from dtviz.bundled import template_path
from dtviz.diagram.content.formatting import percent_text, weight_text
from dtviz.diagram.content.labels import shown_counts
from dtviz.diagram.drawing import Drawing
from dtviz.export.templating import fill
from dtviz.graphics.backends.svg import svg_text
from dtviz.table.values import Label
from dtviz.tree.predict import TOLERANCE, Answers, questions_of
from dtviz.tree.route import branch_shares, has_answer
from dtviz.tree.rules import conditions_of_nodes
from dtviz.tree.splits import BranchTest, branches_of, feature_of, split_of
from dtviz.tree.values import value_of
from dtviz.tree.walk import Node, parent_of


def write(drawing: Drawing) -> str:
    return fill(template_path("html", "page.html").read_text("utf-8"), viewer_values(drawing))


def viewer_values(drawing: Drawing) -> dict[str, Any]:
    """What templates/html/viewer.html needs."""
    svg, data = Markup(svg_text(drawing.scene, marked=True)), _ViewerData(drawing)
    diagram = drawing.diagram
    viewer = {"svg": svg, "data": data.plain(), "fields": data.fields()}
    return {
        "viewer": viewer,
        "words": drawing.describer.words,
        "theme": diagram.theme,
        "title": diagram.name,
        "lang": diagram.lang,
    }


class _ViewerData:
    """Only what is drawn goes into the page: a part that is folded or left out stays out."""

    def __init__(self, drawing: Drawing) -> None:
        self._tree, self._diagram, self._describer = drawing.tree, drawing.diagram, drawing.describer
        self._phrases, self._answers = self._describer.phrases, Answers(self._tree)
        self._box_of = {node: index for index, box in enumerate(self._diagram.boxes) for node in box.nodes}
        self._index = {node: index for index, node in enumerate(self._box_of)}
        self._kinds, _ = questions_of(self._tree)
        self._values: dict[Any, dict[Label, int]] = {}
        for box in self._diagram.boxes:
            if box.content.kind == "split":
                values = self._values.setdefault(feature_of(self._tree, box.key), {})
                for test in branches_of(self._tree, box.key).values():
                    for value in test.categories:
                        values.setdefault(value, len(values))
        self._field_of = {feature: index for index, feature in enumerate(self._values)}

    def fields(self) -> list[dict[str, Any]]:
        return [
            {
                "name": self._phrases.name(feature),
                "kind": self._kinds[feature],
                "choices": [self._phrases.value(feature, value) for value in values],
            }
            for feature, values in self._values.items()
        ]

    def plain(self) -> dict[str, Any]:
        conditions = {
            node: self._phrases.condition(asked[feature_of(self._tree, parent)])
            for node, asked in conditions_of_nodes(self._tree)
            if node in self._index and (parent := parent_of(self._tree, node)) is not None
        }
        colors, words = self._describer.labeller.colors, self._describer.words
        return {
            "sideways": self._diagram.direction == "right",
            "tolerance": TOLERANCE,
            "classes": [{"name": self._phrases.outcome(each), "color": colors[each]} for each in self._answers.labels],
            "outcomes": [self._phrases.prediction(label) for label in self._answers.labels],
            "start": self._describer.where(self._describer.top) or words("viewer.top"),
            "boxes": [self._box(index, conditions) for index in range(len(self._diagram.boxes))],
            "nodes": [self._node(node) for node in self._index],
        }

    def _box(self, index: int, conditions: dict[Node, str]) -> dict[str, Any]:
        box = self._diagram.boxes[index]
        value = self._describer.labeller.value(box.nodes)
        samples, counts = value.samples, shown_counts(value)
        facts = [] if samples is None else [self._describer.words("figure.total", count=weight_text(samples))]
        if len(box.nodes) == 1 and samples != 0:
            facts += self._describer.labeller.split_figures(split_of(self._tree, box.key), value, ("entropy", "gain"))
        return {
            "key": str(box.key),
            "parent": box.parent,
            "title": self._phrases.prediction(cast(Label, value.prediction))
            if box.content.kind == "leaf"
            else box.content.title,
            "condition": self._phrases.join([conditions.get(node, "") for node in box.nodes], "or"),
            "facts": self._phrases.join(filter(None, facts), "facts"),
            "counts": [
                [code, f"{weight_text(counts[label])} ({percent_text(counts[label] / sum(counts.values()))})"]
                for code, label in enumerate(self._answers.labels)
                if label in counts
            ],
        }

    def _node(self, node: Node) -> dict[str, Any]:
        kind = self._diagram.boxes[self._box_of[node]].content.kind
        record: dict[str, Any] = {"box": self._box_of[node], "kind": kind}
        if has_answer(value_of(self._tree, node)):
            choice, shares = self._answers.at(node)
            record |= {"choice": choice, "shares": [pair for pair in enumerate(shares.tolist()) if pair[1]]}
        if kind == "split":
            feature, branches = feature_of(self._tree, node), branches_of(self._tree, node)
            record["field"] = self._field_of[feature]
            record["branches"] = [
                {"to": self._index[child], "share": share, **self._test(feature, test)}
                for (child, test), share in zip(branches.items(), branch_shares(self._tree, node), strict=True)
            ]
        return record

    def _test(self, feature: Any, test: BranchTest) -> dict[str, Any]:
        op = test.op
        value: Any = list(test.categories)
        if test.is_threshold:
            op = "<=" if test.is_upper_bound else ">"
            value = "Infinity" if isinf(test.boundary) else test.boundary  # JSON has no such number
        elif self._kinds[feature] == "category":
            value = [self._values[feature][each] for each in value]
        return {"op": op, "value": value, **({"missing": True} if test.missing else {})}

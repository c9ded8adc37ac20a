"""The section that shows the tree, and says which kind it is."""

from collections.abc import Iterator

from dtviz.diagram.content.model import Diagram
from dtviz.documents.reports.content import ReportFigure, ReportParagraph, SectionItem
from dtviz.documents.reports.findings import Findings
from dtviz.documents.reports.wording import ReportWording
from dtviz.export.pictures.mermaid import chart
from dtviz.graphics.scene import Scene
from dtviz.tree.values import value_of
from dtviz.tree.walk import depth_of, leaves_of


def tree_section(findings: Findings, diagram: Diagram, scene: Scene, wording: ReportWording) -> Iterator[SectionItem]:
    say, tree = wording.say, findings.tree
    sizes = [value_of(tree, leaf).samples for leaf in leaves_of(tree)]
    groups = len(sizes) - sizes.count(0)
    shape = say("tree.size", count=depth_of(tree), groups=groups) if len(tree) > 1 else say("tree.single")
    yield ReportParagraph(wording.sentences(shape, _why_this_kind(findings, wording)))
    caption = wording.sentences(
        say("tree.read" if len(tree) > 1 else "tree.alone", target=wording.target),
        say("tree.rows") if any(box.content.samples for box in diagram.boxes) and diagram.layout == "cards" else "",
        say("tree.empty") if not diagram.caption and any(box.content.paint.dashed for box in diagram.boxes) else "",
        say("tree.fractions") if any((size or 0) % 1 for size in sizes) else "",
        say("tree.folded") if any(box.content.kind == "folded" for box in diagram.boxes) else "",
    )
    yield ReportFigure(caption, scene, chart(diagram), is_tree=True)


def _why_this_kind(findings: Findings, wording: ReportWording) -> str:
    """Only a choice that dtviz made needs explaining."""
    training = findings.training
    if training is None or training.learner.options.selected_algorithm is not None:
        return ""
    if findings.table.is_regression:
        return wording.say("tree.cart_for_numbers", target=wording.target)
    return wording.say(f"tree.why_{training.algorithm.name}")

"""The sections that show the tree, and say which of its columns matter most."""

from collections.abc import Iterator

import networkx as nx

from dtviz.diagram.content.formatting import cut_short
from dtviz.diagram.content.model import Diagram
from dtviz.documents.model import Block, Illustration, Paragraph, TextTable, table_rows
from dtviz.documents.reports.findings import Findings
from dtviz.documents.reports.sections.charts import bar_chart
from dtviz.documents.reports.wording import ReportWording, percent
from dtviz.export.pictures.mermaid import chart
from dtviz.graphics.scene import Scene
from dtviz.learn.evaluation.importance import counts_every_split, importances
from dtviz.tree.rules import conditions_to
from dtviz.tree.splits import feature_of, features_asked, split_of
from dtviz.tree.values import value_of
from dtviz.tree.walk import Node, depth_of, is_leaf, leaves_of

_MOST_BARS, _MOST_NAMED = 12, 8
_LONGEST_TEXT_BAR = 20


def tree_section(findings: Findings, diagram: Diagram, scene: Scene, wording: ReportWording) -> Iterator[Block]:
    say, tree = wording.say, findings.tree
    sizes = [value_of(tree, leaf).samples for leaf in leaves_of(tree)]
    yield Paragraph(tree_text(findings, wording))
    caption = wording.sentences(
        say("tree.read" if len(tree) > 1 else "tree.alone", target=wording.target),
        say("tree.rows") if any(box.content.samples for box in diagram.boxes) and diagram.layout == "cards" else "",
        say("tree.empty") if not diagram.caption and any(box.content.paint.dashed for box in diagram.boxes) else "",
        say("tree.fractions") if any((size or 0) % 1 for size in sizes) else "",
        say("tree.folded") if diagram.is_folded else "",
    )
    yield Illustration(scene, caption, mermaid=chart(diagram), is_tree=True)


def tree_text(findings: Findings, wording: ReportWording) -> str:
    """The tree's size, which kind it is, and who or what chose its questions."""
    say, tree = wording.say, findings.tree
    if len(tree) == 1:
        return wording.sentences(say("tree.single"), _why_this_kind(findings, wording))
    shape = say("tree.size", count=depth_of(tree), groups=findings.group_count)
    chosen = say("tree.guided" if wording.info.guided else "tree.greedy") if findings.training else ""
    return wording.sentences(shape, _why_this_kind(findings, wording), chosen, set_by_hand(tree, wording))


def set_by_hand(tree: nx.DiGraph, wording: ReportWording) -> str:
    """Which questions were the user's. Empty if the tree was not steered."""
    say, splits = wording.say, [node for node in tree if not is_leaf(tree, node)]
    own = [node for node in splits if split_of(tree, node).chosen]
    if not own:
        return say("tree.cut_by_hand") if wording.info.steered else ""
    if len(own) == len(splits):
        return say("tree.all_by_hand")

    def place(node: Node) -> str:
        feature, conditions = wording.name(feature_of(tree, node)), conditions_to(tree, node)
        return say("tree.under" if conditions else "tree.first", feature=feature, where=wording.rule(conditions))

    places = [place(node) for node in own[:_MOST_NAMED]]
    places += [wording.more(rest)] if (rest := own[_MOST_NAMED:]) else []
    return say("tree.some_by_hand", count=len(own), questions=say("change.joint").join(places))


def _why_this_kind(findings: Findings, wording: ReportWording) -> str:
    """Only a choice that dtviz made needs explaining."""
    training = findings.training
    if training is None or training.learner.options.selected_algorithm is not None:
        return ""
    if findings.table.is_regression:
        return wording.say("tree.cart_for_numbers", target=wording.target)
    return wording.say(f"tree.why_{training.algorithm.name}")


def ranked_features(findings: Findings) -> dict[str, float]:
    return {} if findings.failure else importances(findings.tree, findings.table)


def importance_section(findings: Findings, wording: ReportWording) -> Iterator[Block]:
    if not (shares := ranked_features(findings)):
        return
    say, ranked = wording.say, list(shares.items())
    counts_all = counts_every_split(findings.tree, findings.table)
    caveat = say("importance.tiny") if findings.is_tiny else "" if counts_all else say("importance.beyond_luck")
    idle = [wording.name(feature) for feature in features_asked(findings.tree) if feature not in shares]
    names = wording.listing(idle) if len(idle) <= _MOST_NAMED else wording.some(idle, _MOST_NAMED)
    why_idle = "importance.no_gain" if counts_all else "importance.only_luck"
    only_luck = say(why_idle, features=names) if idle else ""
    yield Paragraph(wording.sentences(say("importance.text"), caveat, only_luck, say("importance.not_causes")))

    named = [(wording.name(feature), share) for feature, share in ranked]
    lengths = cut_short(named, _MOST_BARS, lambda rest: (wording.more(rest), sum(share for _, share in rest)))
    bars = [(name, share, percent(share, 0)) for name, share in lengths]
    longest = max(share for _, share in lengths)
    rows = tuple((name, figure, "█" * round(_LONGEST_TEXT_BAR * share / longest)) for name, share, figure in bars)
    figures = TextTable((say("data.column"), say("share"), ""), table_rows(rows), "lrl")
    yield bar_chart(bars, say("importance.caption"), figures, wording)

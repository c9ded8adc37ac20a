"""From a graph to its Diagram."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from heapq import heappop, heappush
from math import cos, sqrt

import networkx as nx

from dtviz.diagram.content.captions import Captions
from dtviz.diagram.content.choices import has_figures, has_footnotes, layout_for
from dtviz.diagram.content.formatting import printable
from dtviz.diagram.content.highlight import highlighted_path
from dtviz.diagram.content.labels import Labeller, Siblings, is_marked
from dtviz.diagram.content.measure import Measure, shown_counts
from dtviz.diagram.content.model import Box, BranchContent, Diagram, NodeContent, depths_of
from dtviz.diagram.content.provenance import model_notes
from dtviz.diagram.content.wording import Wording
from dtviz.diagram.style import Style, View
from dtviz.errors import OptionError, quoted
from dtviz.options import option_text
from dtviz.table.model import Table
from dtviz.table.values import Label
from dtviz.tree.rules import conditions_to
from dtviz.tree.splits import branches_of, split_of
from dtviz.tree.values import NodeValue, value_of
from dtviz.tree.walk import Node, levels_of, root_of, twins_of

MANY_BRANCHES = 6
_WIDEST_LEVEL = 16
_CONDITIONS_SHOWN, _VALUES_SHOWN = 12, 8
_LONGEST_MERGED_LABEL = 200
# Cohen's h, an angle between two mixes of classes, is "small" up to 0.2: 40% and 50% are alike, 1% and 5% are not.
_LEAST_OVERLAP = cos(0.2 / 2)

Mix = tuple[tuple[Label, float], ...]


class OtherBranches(tuple[Node, ...]):
    """The children of a split that there is no room for. They share one folded box."""


class Describer:
    """Describes a view of a tree as a Diagram.

    A page `in_browser` marks paths and folds rows itself, so a highlighted path is unfolded but not marked or
    explained, and the heading gives only the range. `color_range` fixes the numbers at the ends of the colour scale.
    `tested` is a copy of the tree that counts the rows of a test table. `twins` are the tree's, if they are at hand.
    """

    def __init__(
        self,
        tree: nx.DiGraph,
        style: Style,
        view: View,
        table: Table | None = None,
        *,
        in_browser: bool = False,
        color_range: tuple[float, float] | None = None,
        tested: nx.DiGraph | None = None,
        twins: Mapping[Node, Node] | None = None,
    ) -> None:
        self.tree, self.style, self.view, self.color_range = tree, style, view, color_range
        self.wording = Wording(tree, style, table)
        self.words, self.info = self.wording.words, self.wording.info
        self.layout = layout_for(tree, style, view)
        self.top = root_of(tree) if view.subtree is None else view.subtree
        if self.top not in tree:
            raise OptionError(
                f"There is no node {quoted(self.top)}. See the numbers with {option_text('show', '+ids')}."
            )
        self.path, verdict = frozenset[Node](), ""
        if view.highlight:
            self.path, verdict = highlighted_path(tree, view.highlight, self.wording, table)
        marked, self.verdict = (frozenset[Node](), "") if in_browser else (self.path, verdict)
        self._in_browser, twins, in_rows = in_browser, twins or twins_of(tree), self.layout != "cards"
        self.labeller = Labeller(tree, twins, style, self.wording, table, marked, in_rows, color_range, tested)
        self.sizes = _subtree_sizes(tree, self.top)
        self._contents: dict[Hashable, NodeContent] = {}
        self._branches: dict[Hashable, BranchContent] = {}

    @property
    def measure(self) -> Measure | None:
        return self.labeller.measure

    def diagram(self, boxes: Sequence[Box] | None = None) -> Diagram:
        """The whole view, or else its title, legend and caption around the given boxes."""
        boxes = self.boxes() if boxes is None else boxes
        labeller, captions = self.labeller, Captions(self.labeller, boxes)
        theme, summariser, heading = labeller.theme, labeller.summariser, printable(self.style.title or "")
        subheadings = [captions.nothing_found, *model_notes(self.wording), self.where(self.top), self.verdict]
        footnotes = []
        if comparison := labeller.comparison:
            subheadings.insert(0, comparison.overview(boxes))
            footnotes.append(comparison.key("arrows" if summariser else "changes"))
        if summariser or has_footnotes(self.tree):
            footnotes += labeller.branches.notes(box.key for box in boxes if box.content.kind == "split")
        # Without figures, a legend of typed answers would only repeat the leaves.
        is_typed = not has_figures(self.tree) and (self.info.steered or self.info.is_regression)
        legend_title, legend = captions.legend() if (theme.legend and not is_typed) or summariser else ("", ())
        leaves = list(self.sizes.values()).count(1)
        diagram = Diagram(
            tuple(boxes),
            theme,
            self.style.direction or _direction(boxes),
            self.words.lang,
            heading,
            tuple(filter(None, subheadings)),
            legend_title,
            legend,
            captions.caption() if theme.legend else "",
            name=heading or captions.name,
            description=self.wording.sentences(*captions.description(self.sizes[self.top], leaves), self.verdict),
            joint=self.words("join.facts"),
            sentence_joint=self.words("join.sentences"),
            footnotes=tuple(footnotes),
        )
        if not summariser:
            return diagram
        who = captions.who() if self.style.title is None and not self._in_browser else ""
        return replace(
            diagram,
            boxes=tuple(map(self._collapsible, boxes) if self._in_browser else boxes),
            direction="right",
            layout=self.layout,
            footnotes=tuple(filter(None, [captions.empty_note(), *footnotes])),
            summaries=summariser.table([box.content.summary for box in boxes if box.content.summary]),
            finding="" if self.style.title == "" else who or captions.finding() or ("" if heading else captions.name),
            basis=self.wording.sentences(captions.basis(), captions.span() if who else ""),
        )

    def boxes(self) -> list[Box]:
        """The whole view."""
        levels, highlighted = self.view.levels, self.path

        def unfold(node: Node, depth: int) -> Sequence[Siblings]:
            return self.branches(node) if levels is None or depth < levels or node in highlighted else ()

        return list(self.unfolded(self.top, unfold))

    def unfolded(self, top: Node, unfold: Callable[[Node, int], Sequence[Siblings]]) -> Iterator[Box]:
        """The boxes of a part of the tree, depth first. Every kind of folding goes through here.

        `unfold` gets a split and its depth below `top`. It gives the branches to show, or none to fold the split.
        """
        stack: list[tuple[Siblings, int | None, BranchContent | None, int]] = [((top,), None, None, 0)]
        count, sizes, lookalikes = 0, self.sizes, self.labeller.lookalikes
        contents, branches = self._contents, self._branches  # each is worked out once for the nodes that look alike
        while stack:
            nodes, parent, branch, depth = stack.pop()
            under = sizes[nodes[0]] - 1
            below = unfold(nodes[0], depth) if under and not isinstance(nodes, OtherBranches) else ()
            key = lookalikes[nodes[0]] if len(nodes) == 1 else nodes, type(nodes), 0 if below else under
            content = contents.get(key) or contents.setdefault(key, self._content(nodes, bool(below)))
            yield Box(nodes, content, parent, branch)
            labels = self.labeller.branches.of_split(nodes[0]) if below else {}
            for each in reversed(below):
                way = lookalikes[each[0]] if len(each) == 1 else each, type(each), labels[each[0]].text
                branch = branches.get(way) or branches.setdefault(way, self._branch(nodes[0], each))
                stack.append((each, count, branch, depth + 1))
            count += 1

    def _collapsible(self, box: Box) -> Box:
        return box._replace(folded=self._content(box.nodes, unfolded=False)) if box.content.kind == "split" else box

    def _content(self, nodes: Siblings, unfolded: bool) -> NodeContent:
        if isinstance(nodes, OtherBranches):
            return self.labeller.folded(nodes, sum(self.sizes[node] for node in nodes))
        if unfolded:
            return self.labeller.split(nodes[0])
        hidden = self.sizes[nodes[0]] - 1
        return self.labeller.folded(nodes, hidden) if hidden else self.labeller.leaf(nodes)

    def _branch(self, parent: Node, nodes: Siblings) -> BranchContent:
        count = self.words("figure.more", count=len(nodes)) if isinstance(nodes, OtherBranches) else None
        return self.labeller.branch(parent, nodes, count)

    def branches(self, node: Node) -> list[Siblings]:
        """The children of a node, with leaves that merge in one tuple."""
        children = list(self.tree.successors(node))
        merges = len(children) > MANY_BRANCHES and not self.info.steered if self.view.merge is None else self.view.merge
        if not merges:
            return [(child,) for child in children]
        tests = branches_of(self.tree, node)
        leaves = {
            child: (value_of(self.tree, child), self.labeller.branches.text(node, child))
            for child in children
            if self.sizes[child] == 1
            and tests[child].op == "="
            and child not in self.path
            and not is_marked(self.tree, child)
        }
        return _merged(children, leaves)

    def where(self, node: Node) -> str:
        """The conditions that lead to a node; of a long path, the nearest."""
        conditions = self.wording.clipped(str, _VALUES_SHOWN).condition_texts(conditions_to(self.tree, node))
        if len(conditions) > _CONDITIONS_SHOWN:
            conditions = ["…", *conditions[1 - _CONDITIONS_SHOWN :]]
        text = self.wording.join(map(self.labeller.short, conditions), "and")
        return self.words("figure.where", conditions=text) if conditions else ""


@dataclass
class _Merged:
    nodes: list[Node] = field(default_factory=list)
    mixes: set[Mix] = field(default_factory=set)
    label_length: int = 0

    def takes(self, mix: Mix, length: int) -> bool:
        fits = self.label_length + length <= _LONGEST_MERGED_LABEL
        return fits and all(_are_alike(mix, other) for other in self.mixes)


def _merged(children: list[Node], leaves: Mapping[Node, tuple[NodeValue, str]]) -> list[tuple[Node, ...]]:
    """The children in groups. Those in `leaves`, given with their labels, merge where their rates are alike."""
    groups: list[list[Node]] = []
    by_kind: dict[object, list[_Merged]] = {}
    for child in children:
        if child not in leaves:
            groups.append([child])
            continue
        value, label = leaves[child]
        mix, length = _mix(value), len(label) + 2
        # Empty branches merge only with each other: their class is a guess, and they are drawn so.
        candidates = by_kind.setdefault((value.prediction, value.samples == 0), [])
        group = next((each for each in reversed(candidates) if each.takes(mix, length)), None)
        if group is None:
            candidates.append(group := _Merged())
            groups.append(group.nodes)
        group.nodes.append(child)
        group.mixes.add(mix)
        group.label_length += length
    return [tuple(group) for group in groups]


def _mix(value: NodeValue) -> Mix:
    counts = shown_counts(value)
    total = sum(counts.values())
    return tuple((label, weight / total) for label, weight in counts.items())


def _are_alike(first: Mix, second: Mix) -> bool:
    shares = dict(second)
    return first == second or sum(sqrt(share * shares.get(label, 0)) for label, share in first) >= _LEAST_OVERLAP


def _subtree_sizes(tree: nx.DiGraph, top: Node) -> dict[Node, int]:
    sizes: dict[Node, int] = {}
    children = dict(tree.adjacency())
    for level in reversed(levels_of(tree, top)):
        for node in level:
            sizes[node] = 1 + sum(map(sizes.__getitem__, children[node])) if children[node] else 1
    return sizes


def _direction(boxes: Sequence[Box]) -> str:
    """A broad tree grows right, where it scrolls like a page instead of shrinking to a strip."""
    return "right" if max(Counter(depths_of(boxes)).values()) > _WIDEST_LEVEL else "down"


def folded_to(describer: Describer, most: int) -> Diagram:
    """Folds a view to `most` boxes (3 or more). A highlighted path unfolds first, then the best splits."""
    tree, top, levels = describer.tree, describer.top, describer.view.levels
    shown: dict[Node, list[Siblings]] = {}
    waiting: list[tuple[bool, float, int, int, Node]] = [(False, 0, 0, 0, top)]
    count = arrivals = 1
    while waiting and describer.sizes[top] > 1:
        *_, depth, _, node = heappop(waiting)
        branches = describer.branches(node)
        if count + len(branches) > most and shown:
            continue
        shown[node] = branches
        count += len(branches)
        for child, *_ in branches:
            highlighted = child in describer.path
            if describer.sizes[child] > 1 and (highlighted or levels is None or depth + 1 < levels):
                arrivals += 1
                worth = (value_of(tree, child).size or 0) * (split_of(tree, child).gain or 0)
                heappush(waiting, (not highlighted, -worth, depth + 1, arrivals, child))
    if count > most:  # the top split alone has too many branches
        shown[top][most - 2 :] = [OtherBranches(node for nodes in shown[top][most - 2 :] for node in nodes)]
    return describer.diagram(list(describer.unfolded(top, lambda node, _: shown.get(node, ()))))

"""From a graph to its Diagram."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import networkx as nx

from dtviz.diagram.content.formatting import printable, weight_text
from dtviz.diagram.content.highlight import highlighted_path
from dtviz.diagram.content.labels import Labeller
from dtviz.diagram.content.model import Box, Diagram, LegendEntry
from dtviz.diagram.style import Style, View
from dtviz.errors import OptionError, quoted
from dtviz.table.model import Table
from dtviz.tree.rules import conditions_to
from dtviz.tree.schema import check_tree
from dtviz.tree.walk import Node, preorder, root_of

MANY_BRANCHES = 6
_LONGEST_MERGED_LABEL = 200
_WIDEST_LEVEL = 16
_LEGEND_ENTRIES = 20
_CONDITIONS_SHOWN = 12


class Describer:
    def __init__(self, tree: nx.DiGraph, style: Style, view: View, table: Table | None = None) -> None:
        check_tree(tree)
        self.tree, self.style, self.view = tree, style, view
        self.labeller = Labeller(tree, style, table)
        self.phrases, self.words = self.labeller.phrases, self.labeller.words
        self.top = root_of(tree) if view.subtree is None else view.subtree
        if self.top not in tree:
            raise OptionError(f"There is no node {quoted(self.top)}. See the numbers with --show +ids.")
        self.verdict = ""
        if view.highlight:
            self.labeller.highlighted, self.verdict = highlighted_path(tree, view.highlight, self.phrases, table)
        self.sizes = dict.fromkeys(tree, 1)
        for node, _ in reversed(list(preorder(tree, self.top))):
            for child in tree.successors(node):
                self.sizes[node] += self.sizes[child]

    def diagram(self, boxes: Sequence[Box] | None = None) -> Diagram:
        """The whole view, or else its title, legend and caption around the given boxes."""
        boxes = self.boxes() if boxes is None else boxes
        target = self.tree.graph.get("target")
        name = (
            self.words("figure.name") if target is None else self.words("figure.name_for", target=self.phrases.target)
        )
        heading = printable(self.style.title or "")
        diagram = Diagram(
            tuple(boxes),
            self.labeller.theme,
            self.style.direction or _direction(boxes),
            self.words.lang,
            heading,
            tuple(filter(None, [self.where(self.top), self.verdict])),
            name=heading or name,
            description=self._description(),
            joint=self.words("join.facts"),
        )
        if not self.labeller.theme.legend:
            return diagram
        title = "" if target is None else self.phrases.target
        return replace(diagram, legend_title=title, legend=self._legend(), caption=self._caption(boxes))

    def boxes(self) -> list[Box]:
        boxes: list[Box] = []
        stack: list[tuple[tuple[Node, ...], int | None, int]] = [((self.top,), None, 0)]
        while stack:
            nodes, parent, depth = stack.pop()
            folds = (
                self.view.levels is not None and depth >= self.view.levels and nodes[0] not in self.labeller.highlighted
            )
            boxes.append(self.box(nodes, parent, None if parent is None else boxes[parent].key, folds))
            if boxes[-1].content.kind == "split":
                stack.extend([(each, len(boxes) - 1, depth + 1) for each in reversed(self.branches(nodes[0]))])
        return boxes

    def box(self, nodes: tuple[Node, ...], parent: int | None, parent_node: Node | None, folded: bool = False) -> Box:
        hidden = self.sizes[nodes[0]] - 1
        if not hidden:
            content = self.labeller.leaf(nodes)
        else:
            content = self.labeller.folded(nodes, hidden) if folded else self.labeller.split(nodes[0])
        return Box(nodes, content, parent, None if parent is None else self.labeller.branch(parent_node, nodes))

    def rest_box(self, nodes: tuple[Node, ...], parent: int | None, parent_node: Node) -> Box:
        """One folded box for all the branches of a split that there is no room for."""
        content = self.labeller.folded(nodes, sum(self.sizes[node] for node in nodes))
        label = self.words("figure.more", count=len(nodes))
        return Box(nodes, content, parent, self.labeller.branch(parent_node, nodes, label))

    def branches(self, node: Node) -> list[tuple[Node, ...]]:
        """The children of a node, with leaves that merge in one tuple."""
        edges = self.tree.succ[node]
        merges = len(edges) > MANY_BRANCHES if self.view.merge is None else self.view.merge
        if not merges:
            return [(child,) for child in edges]
        groups: list[list[Node]] = []
        filling: dict[object, tuple[list[Node], int]] = {}
        for child, edge in edges.items():
            attributes = self.tree.nodes[child]
            if self.sizes[child] > 1 or edge.get("op", "=") != "=" or child in self.labeller.highlighted:
                groups.append([child])
                continue
            # Empty branches merge only with each other: their class is a guess, and they are drawn so.
            kind = (attributes["prediction"], attributes.get("samples") == 0)
            length = len(self.labeller.branch_label(node, child)) + 2
            group, taken = filling.get(kind, ([], 0))
            if not group or taken + length > _LONGEST_MERGED_LABEL:
                group, taken = [], 0
                groups.append(group)
            group.append(child)
            filling[kind] = (group, taken + length)
        return [tuple(group) for group in groups]

    def where(self, node: Node) -> str:
        """The conditions that lead to a node; of a long path, the nearest."""
        conditions = [self.phrases.condition(each) for each in conditions_to(self.tree, node)]
        if len(conditions) > _CONDITIONS_SHOWN:
            conditions = ["…", *conditions[1 - _CONDITIONS_SHOWN :]]
        text = self.phrases.join(map(self.labeller.short, conditions), "and")
        return self.words("figure.where", conditions=text) if conditions else ""

    def _legend(self) -> tuple[LegendEntry, ...]:
        counts = self.tree.nodes[self.top].get("counts") or {}
        entries = []
        for label, color in self.labeller.colors.items():
            text = self.phrases.outcome(label)
            if label in counts:
                text = self.words("figure.share", label=text, amount=weight_text(counts[label]))
            entries.append(LegendEntry(color, text))
        if len(entries) > _LEGEND_ENTRIES:
            more = self.words("figure.more", count=len(entries) - _LEGEND_ENTRIES)
            entries[_LEGEND_ENTRIES:] = [LegendEntry(None, more)]
        return tuple(entries)

    def _caption(self, boxes: Sequence[Box]) -> str:
        facts = []
        if (algorithm := f"algorithm.{self.tree.graph.get('algorithm')}") in self.words:
            facts.append(self.words(algorithm))
        if (samples := self.tree.nodes[self.top].get("samples")) is not None:
            facts.append(self.words("figure.total", count=weight_text(samples)))
            if self.labeller.theme.branches == "ribbon" and len(boxes) > 1:
                facts.append(self.words("figure.ribbons"))
        if any(box.content.paint.dashed for box in boxes):
            facts.append(self.words("figure.empty"))
        return self.phrases.join(facts, "facts")

    def _description(self) -> str:
        leaves = sum(1 for node, _ in preorder(self.tree, self.top) if self.sizes[node] == 1)
        sentences = [self.words("figure.description", nodes=self.sizes[self.top], leaves=leaves)]
        if self.sizes[self.top] > 1:
            feature = self.phrases.name(self.tree.nodes[self.top]["feature"])
            sentences.append(self.words("figure.first_question", feature=feature))
        return self.phrases.sentences(*sentences, self.verdict)


def _direction(boxes: Sequence[Box]) -> str:
    """A broad tree grows right, where it scrolls like a page instead of shrinking to a strip."""
    depths: list[int] = []
    for box in boxes:
        depths.append(0 if box.parent is None else depths[box.parent] + 1)
    return "right" if max(Counter(depths).values()) > _WIDEST_LEVEL else "down"

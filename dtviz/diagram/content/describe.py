"""From a graph to its Diagram."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import networkx as nx

from dtviz.diagram.content.formatting import percent_text, printable, weight_text
from dtviz.diagram.content.highlight import highlighted_path
from dtviz.diagram.content.labels import Labeller
from dtviz.diagram.content.measure import shown_counts, shows_weights
from dtviz.diagram.content.model import Box, BranchContent, Diagram, LegendEntry, NodeContent
from dtviz.diagram.content.phrases import Phrases
from dtviz.diagram.content.provenance import model_notes
from dtviz.diagram.style import Style, View
from dtviz.errors import OptionError, quoted
from dtviz.options import option_text
from dtviz.table.model import Table
from dtviz.tree.rules import conditions_to
from dtviz.tree.schema import check_tree
from dtviz.tree.splits import branches_of, feature_of
from dtviz.tree.values import value_of
from dtviz.tree.walk import Node, preorder, root_of

MANY_BRANCHES = 6
_LONGEST_MERGED_LABEL = 200
_WIDEST_LEVEL = 16
_LEGEND_ENTRIES = 20
_CONDITIONS_SHOWN = 12


# The nodes that one box stands for: a single node, or leaves that are merged.
Siblings = tuple[Node, ...]


class OtherBranches(tuple[Node, ...]):
    """The children of a split that there is no room for. They share one folded box."""


class Describer:
    def __init__(
        self,
        tree: nx.DiGraph,
        style: Style,
        view: View,
        table: Table | None = None,
        highlighted: frozenset[Node] = frozenset(),
    ) -> None:
        """`highlighted` nodes stand out, unless the view names a row whose path does."""
        check_tree(tree)
        self.tree, self.style, self.view = tree, style, view
        self.phrases = Phrases(tree, style, table)
        self.words, self.info = self.phrases.words, self.phrases.info
        self.top = root_of(tree) if view.subtree is None else view.subtree
        if self.top not in tree:
            raise OptionError(
                f"There is no node {quoted(self.top)}. See the numbers with {option_text('show', '+ids')}."
            )
        self.verdict = ""
        if view.highlight:
            highlighted, self.verdict = highlighted_path(tree, view.highlight, self.phrases, table)
        self.labeller = Labeller(tree, style, self.phrases, table, highlighted)
        self.measure = self.labeller.measure
        self.sizes = dict.fromkeys(tree, 1)
        for node, _ in reversed(list(preorder(tree, self.top))):
            for child in tree.successors(node):
                self.sizes[node] += self.sizes[child]
        self._contents: dict[tuple[Siblings, bool], NodeContent] = {}
        self._branches: dict[Siblings, BranchContent] = {}

    def diagram(self, boxes: Sequence[Box] | None = None) -> Diagram:
        """The whole view, or else its title, legend and caption around the given boxes."""
        boxes = self.boxes() if boxes is None else boxes
        target = self.info.target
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
            tuple(filter(None, [*model_notes(self.phrases), self.where(self.top), self.verdict])),
            name=heading or name,
            description=self._description(),
            joint=self.words("join.facts"),
        )
        if not self.labeller.theme.legend:
            return diagram
        title = "" if target is None else self.phrases.target
        return replace(diagram, legend_title=title, legend=self._legend(), caption=self._caption(boxes))

    def boxes(self) -> list[Box]:
        """The whole view."""
        levels, highlighted = self.view.levels, self.labeller.highlighted

        def unfold(node: Node, depth: int) -> Sequence[Siblings]:
            return self.branches(node) if levels is None or depth < levels or node in highlighted else ()

        return list(self.unfolded(self.top, unfold))

    def unfolded(self, top: Node, unfold: Callable[[Node, int], Sequence[Siblings]]) -> Iterator[Box]:
        """The boxes of a part of the tree, depth first. Every kind of folding goes through here.

        `unfold` gets a split and its depth below `top`. It gives the branches to show, or none to fold the split.
        """
        stack: list[tuple[Siblings, int | None, Node, int]] = [((top,), None, None, 0)]
        count = 0
        while stack:
            nodes, parent, parent_node, depth = stack.pop()
            is_split = self.sizes[nodes[0]] > 1 and not isinstance(nodes, OtherBranches)
            branches = unfold(nodes[0], depth) if is_split else ()
            branch = None if parent is None else self._branch(parent_node, nodes)
            yield Box(nodes, self._content(nodes, bool(branches)), parent, branch)
            stack += [(each, count, nodes[0], depth + 1) for each in reversed(branches)]
            count += 1

    def _content(self, nodes: Siblings, unfolded: bool) -> NodeContent:
        if isinstance(nodes, OtherBranches):
            return self.labeller.folded(nodes, sum(self.sizes[node] for node in nodes))
        if (content := self._contents.get((nodes, unfolded))) is None:
            if unfolded:
                content = self.labeller.split(nodes[0])
            elif hidden := self.sizes[nodes[0]] - 1:
                content = self.labeller.folded(nodes, hidden)
            else:
                content = self.labeller.leaf(nodes)
            self._contents[nodes, unfolded] = content
        return content

    def _branch(self, parent: Node, nodes: Siblings) -> BranchContent:
        if isinstance(nodes, OtherBranches):
            return self.labeller.branch(parent, nodes, self.words("figure.more", count=len(nodes)))
        if nodes not in self._branches:
            self._branches[nodes] = self.labeller.branch(parent, nodes)
        return self._branches[nodes]

    def branches(self, node: Node) -> list[Siblings]:
        """The children of a node, with leaves that merge in one tuple."""
        tests = branches_of(self.tree, node)
        merges = len(tests) > MANY_BRANCHES if self.view.merge is None else self.view.merge
        if not merges:
            return [(child,) for child in tests]
        groups: list[list[Node]] = []
        filling: dict[object, tuple[list[Node], int]] = {}
        for child, test in tests.items():
            value = value_of(self.tree, child)
            if self.sizes[child] > 1 or test.op != "=" or child in self.labeller.highlighted:
                groups.append([child])
                continue
            # Empty branches merge only with each other: their class is a guess, and they are drawn so.
            kind = (value.prediction, value.samples == 0)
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
        conditions = self.phrases.condition_texts(conditions_to(self.tree, node))
        if len(conditions) > _CONDITIONS_SHOWN:
            conditions = ["…", *conditions[1 - _CONDITIONS_SHOWN :]]
        text = self.phrases.join(map(self.labeller.short, conditions), "and")
        return self.words("figure.where", conditions=text) if conditions else ""

    def _legend(self) -> tuple[LegendEntry, ...]:
        value = value_of(self.tree, self.top)
        counts = shown_counts(value)
        entries = []
        for label, color in self.labeller.colors.items():
            text = self.phrases.outcome(label)
            if counts:
                weight = counts.get(label, 0)
                amount = percent_text(weight / sum(counts.values())) if shows_weights(value) else weight_text(weight)
                text = self.words("figure.share", label=text, amount=amount)
            entries.append(LegendEntry(color, text))
        if len(entries) > _LEGEND_ENTRIES:
            more = self.words("figure.more", count=len(entries) - _LEGEND_ENTRIES)
            entries[_LEGEND_ENTRIES:] = [LegendEntry(None, more)]
        return tuple(entries)

    def _caption(self, boxes: Sequence[Box]) -> str:
        facts = []
        if (algorithm := f"algorithm.{self.info.algorithm}") in self.words:
            facts.append(self.words(algorithm))
        if (value := value_of(self.tree, self.top)).samples is not None:
            facts.append(self.words("figure.total", count=weight_text(value.samples)))
            facts += [self.words("figure.weighted")] if shows_weights(value) else []
            if self.labeller.theme.branches == "ribbon" and len(boxes) > 1:
                facts.append(self.words("figure.weighted_ribbons" if shows_weights(value) else "figure.ribbons"))
        if any(box.content.paint.dashed for box in boxes):
            facts.append(self.words("figure.empty"))
        return self.phrases.join(facts, "facts")

    def _description(self) -> str:
        leaves = sum(1 for node, _ in preorder(self.tree, self.top) if self.sizes[node] == 1)
        sentences = [self.words("figure.description", nodes=self.sizes[self.top], leaves=leaves)]
        if self.sizes[self.top] > 1:
            feature = self.phrases.name(feature_of(self.tree, self.top))
            sentences.append(self.words("figure.first_question", feature=feature))
        return self.phrases.sentences(*sentences, self.verdict)


def _direction(boxes: Sequence[Box]) -> str:
    """A broad tree grows right, where it scrolls like a page instead of shrinking to a strip."""
    depths: list[int] = []
    for box in boxes:
        depths.append(0 if box.parent is None else depths[box.parent] + 1)
    return "right" if max(Counter(depths).values()) > _WIDEST_LEVEL else "down"

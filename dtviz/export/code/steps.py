"""All that predicting needs of each node, as plain data for a writer of code."""

from dataclasses import dataclass

import networkx as nx

from dtviz.table.values import Label
from dtviz.tree.predict import Answers
from dtviz.tree.route import branch_shares, has_answer
from dtviz.tree.schema import plain
from dtviz.tree.splits import BranchTest, branches_of, feature_of
from dtviz.tree.values import value_of
from dtviz.tree.walk import Node, preorder


@dataclass(frozen=True)
class Answer:
    """`probabilities` has every class, and is empty for a number."""

    prediction: Label
    probabilities: dict[Label, float]


@dataclass(frozen=True)
class Branch:
    """`share` is the part of a blended row that goes this way."""

    test: BranchTest
    child: Node
    share: float


@dataclass(frozen=True)
class RoutingStep:
    """A node. It has an `answer` only if a row can end there: at a leaf, or with a category that has no branch."""

    feature: Label | None
    branches: tuple[Branch, ...]
    answer: Answer | None

    @property
    def blends_missing(self) -> bool:
        return bool(self.branches) and not any(branch.test.missing for branch in self.branches)

    @property
    def has_unlisted(self) -> bool:
        """Whether some category has no branch."""
        tests = [branch.test for branch in self.branches]
        if not tests or tests[0].is_threshold:
            return False
        listed = {category for test in tests if not test.negated for category in test.categories}
        return not any(test.negated and listed.issuperset(test.categories) for test in tests)


def steps_of(tree: nx.DiGraph) -> dict[Node, RoutingStep]:
    """Parents first, so the root is the first."""
    answers, steps = Answers(tree), {}
    for node, _ in preorder(tree):
        step = RoutingStep(None, (), None)
        if tests := branches_of(tree, node):
            branches = map(Branch, tests.values(), tests, branch_shares(tree, node))
            step = RoutingStep(plain(feature_of(tree, node)), tuple(branches), None)
        can_end = not tests or (step.has_unlisted and has_answer(value_of(tree, node)))
        steps[node] = RoutingStep(step.feature, step.branches, _answer(answers, node)) if can_end else step
    return steps


def node_id(node: Node) -> int | str:
    """An edited graph may name its nodes by anything."""
    return name if type(name := plain(node)) is int else str(name)


def _answer(answers: Answers, node: Node) -> Answer:
    choice, outputs = answers.at(node)
    labels = [plain(label) for label in answers.labels]
    if not labels:
        return Answer(float(outputs[0]), {})
    return Answer(labels[choice], dict(zip(labels, outputs.tolist(), strict=True)))

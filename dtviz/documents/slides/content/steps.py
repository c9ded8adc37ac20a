"""One split, worked: its candidates ranked and compared, the winner's branches, and why each leaf is one."""

from heapq import heappop, heappush
from typing import Any

import networkx as nx
import numpy as np

from dtviz.documents.math.terms import maths
from dtviz.documents.slides.content.model import Formula, Grid, Heap, Row
from dtviz.documents.slides.content.teacher import Teacher
from dtviz.graphics.colors import mix
from dtviz.learn.working.model import Candidate, CandidateBranch
from dtviz.tree.splits import BranchTest

MOST_BRANCHES = 5
_MOST_COMPARED = 8


def taught_splits(tree: nx.DiGraph, most: int) -> list[int]:
    """The splits that remove the most entropy, in the order that recursion reaches them."""
    taught: list[int] = []
    waiting = [(0.0, 0)]
    while waiting and len(taught) < most:
        if tree.succ[node := heappop(waiting)[1]]:
            taught.append(node)
            for child in tree.succ[node]:
                heappush(waiting, (-tree.nodes[child]["samples"] * tree.nodes[child].get("gain", 0), child))
    return sorted(taught)


class Split:
    def __init__(self, teacher: Teacher, node: int) -> None:
        self.teacher, self.node, self.study = teacher, node, teacher.study(node)
        self.winner = self.study.candidate(teacher.tree.nodes[node]["feature"])
        self.ties = teacher.tree.nodes[node]["ties"]
        self.candidates = [each for each in self.study.candidates if each.valid]
        self.ranked = sorted(self.candidates, key=self._rank)
        entropy = teacher.words("figure.entropy", value=teacher.phrases.figure(self.study.entropy))
        self.kicker = teacher.facts(teacher.where(node), teacher.rows_text(self.study.samples), entropy)

    def score(self, candidate: Candidate) -> float:
        return {"gini": candidate.gini_index, "gain-ratio": candidate.gain_ratio}.get(
            self.teacher.criterion, candidate.gain
        )

    def best(self, count: int) -> list[Candidate]:
        """In the table's order."""
        return [each for each in self.candidates if each in self.ranked[:count]]

    def threshold(self, candidate: Candidate) -> str:
        assert candidate.threshold is not None
        return self.teacher.phrases.threshold(candidate.feature, BranchTest("<=", candidate.threshold))[1]

    def question(self, candidate: Candidate) -> str:
        name = self.teacher.name(candidate.feature)
        return name if candidate.threshold is None else f"{name} ≤ {self.threshold(candidate)}"

    def finding(self) -> str:
        teacher, best = self.teacher, "lowest" if self.teacher.criterion == "gini" else "highest"
        key = "tie" if self.ties else "only" if len(self.candidates) == 1 else best
        if any(
            self.score(each) > self.score(self.winner) and each.reaches_average is False for each in self.candidates
        ):
            key = "qualified"
        return teacher.say(f"compare.{key}", feature=teacher.name(self.winner.feature), score=teacher.score_name)

    def tie(self) -> tuple[str, ...]:
        """Who tied, and the rule that broke it."""
        if not self.ties:
            return ()
        teacher, feature = self.teacher, self.winner.feature
        names = teacher.phrases.some([teacher.name(each) for each in (feature, *self.ties)], 5)
        order = [each.feature for each in self.candidates]
        rule = "leftmost" if min(self.ties, key=order.index) not in order[: order.index(feature)] else "preferred"
        tie = teacher.say("compare.tied", features=names, value=teacher.phrases.figure(self.score(self.winner)))
        return tie, teacher.say(f"compare.{rule}", feature=teacher.name(feature))

    def comparison(self, most: int = _MOST_COMPARED) -> Grid:
        teacher, figure = self.teacher, self.teacher.phrases.figure
        shown, rows = self.best(most), []
        longest = max(*map(self.score, shown), 1e-12)
        beside_gain = teacher.criterion != "gain"
        for each in shown:
            name = self.question(each) + (" *" if each.reaches_average is False else "")
            leads = each is self.winner or each.feature in self.ties
            fill = mix(teacher.theme.ink, teacher.theme.background, 0.08) if leads else None
            cells = (name, *([figure(each.gain)] if beside_gain else []), "", figure(self.score(each)))
            rows.append(Row(cells, fill, each is self.winner, max(self.score(each), 0) / longest))
        header = (teacher.say("feature"), *([teacher.say("score.gain")] if beside_gain else []), "", teacher.score_name)
        return Grid(header, tuple(rows), "l" + "r" * (len(header) - 1))

    def footnote(self, most: int = _MOST_COMPARED) -> str:
        say, rest = self.teacher.say, len(self.candidates) - most
        below = ""
        if self.study.average_gain is not None and not all(each.reaches_average for each in self.best(most)):
            below = say("compare.below_average", value=self.teacher.phrases.figure(self.study.average_gain))
        return self.teacher.sentences(below, say("compare.rest", count=rest) if rest > 0 else "")

    def shown_branches(
        self, candidate: Candidate, empty: bool, most: int = MOST_BRANCHES
    ) -> tuple[list[CandidateBranch], int]:
        """The fullest, in order, and how many are left out."""
        branches = [each for each in candidate.branches if each.samples or empty]
        fullest = sorted(branches, key=lambda each: -each.samples)[: most if len(branches) <= most else most - 1]
        return [each for each in branches if each in fullest], len(branches) - len(fullest)

    def label(self, candidate: Candidate, branch: CandidateBranch) -> str:
        test = BranchTest(branch.op, branch.value)
        return self.teacher.short(self.teacher.phrases.branch(candidate.feature, test))

    def heap(self, candidate: Candidate, branch: CandidateBranch, worked: bool = False) -> Heap:
        longest = max(self.study.samples - sum(candidate.known_counts), *(each.samples for each in candidate.branches))
        heap = self.teacher.heap(self.label(candidate, branch), branch.rows, branch.weights, longest)
        formulas = self.teacher.formulas
        pieces = formulas.impurity_worked(branch.counts, branch.impurity(formulas.criterion), formulas.measure).pieces
        impurity = (
            maths(*pieces) if len(pieces) == 1 or (worked and len(pieces) <= 4) else maths(formulas.measure, pieces[-1])
        )
        return heap._replace(maths=impurity if branch.samples else ())

    def gap_heap(self, candidate: Candidate) -> Heap:
        weights = self.study.weights[np.isin(self.study.rows, candidate.missing_rows)]
        longest = max(weights.sum(), *(each.samples for each in candidate.branches))
        return self.teacher.heap(self.teacher.words("rule.missing"), candidate.missing_rows, weights, longest)

    def working(self, candidate: Candidate) -> tuple[Formula, ...]:
        formulas = self.teacher.formulas
        name = self.teacher.short(self.teacher.name(candidate.feature), 9)
        ratio = [formulas.ratio_worked(candidate, name)] if self.teacher.criterion == "gain-ratio" else []
        return (*formulas.score_worked(self.study, candidate, name), *ratio)

    def child(self, branch: CandidateBranch) -> int:
        edges = self.teacher.tree.succ[self.node].items()
        return next(child for child, edge in edges if (edge["op"], edge["value"]) == (branch.op, branch.value))

    def fate(self, branch: CandidateBranch) -> str:
        child = self.child(branch)
        return leaf_reason(self.teacher, self.teacher.tree.nodes[child])

    def _rank(self, candidate: Candidate) -> tuple[bool, bool, float]:
        merit = self.score(candidate) * (1 if self.teacher.criterion == "gini" else -1)
        return candidate is not self.winner, candidate.feature not in self.ties, merit


def leaf_reason(teacher: Teacher, attributes: dict[str, Any]) -> str:
    if "feature" in attributes:
        return teacher.say("fate.open")
    return teacher.say(f"fate.{attributes['reason']}", label=teacher.outcome(attributes["prediction"]))

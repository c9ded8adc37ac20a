"""The worked solution of a table: the learner's figures in a lesson's words and formulas, split by split."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from math import floor, log10
from typing import NamedTuple, cast

import networkx as nx

from dtviz.diagram.style import Style
from dtviz.documents.math import Formula
from dtviz.documents.worked.formulas import Formulas
from dtviz.documents.worked.notation import NOTATIONS
from dtviz.documents.worked.wording import LessonWording
from dtviz.learn.algorithms import with_rare_pooled
from dtviz.learn.grower.nodes import OTHER, is_pooled
from dtviz.learn.options import LearnOptions
from dtviz.learn.working.explain import Explanation, split_nodes, splits_by_gain
from dtviz.learn.working.scoring import LOWEST_WINS, Candidate, CandidateBranch, NodeWorking
from dtviz.table.model import Categorical, Numeric, Table
from dtviz.tree.algorithms import Traits
from dtviz.tree.rules import conditions_to
from dtviz.tree.splits import branches_of, feature_of, reason_of, split_of
from dtviz.tree.walk import is_leaf


@dataclass(frozen=True, eq=False)
class Solution:
    """What a lecture, a sheet and the working of one split each build on."""

    explanation: Explanation
    wording: LessonWording
    formulas: Formulas
    style: Style

    @property
    def table(self) -> Table:
        return self.explanation.training

    @property
    def validation(self) -> Table:
        assert self.explanation.validation is not None, "only hold-out pruning asks for them"
        return self.explanation.validation

    @property
    def unpruned(self) -> nx.DiGraph:
        return self.explanation.unpruned

    @property
    def traits(self) -> Traits:
        return self.explanation.algorithm.traits

    @property
    def criterion(self) -> str:
        return self.formulas.criterion

    @property
    def pruning(self) -> str | None:
        return self.explanation.algorithm.pruning

    @property
    def has_numbers(self) -> bool:
        return any(isinstance(each, Numeric) for each in self.table.features)

    @property
    def has_missing(self) -> bool:
        return any(each.missing.any() for each in self.table.features)

    @property
    def score_name(self) -> str:
        """What the algorithm compares, such as "gain"."""
        return self.wording.words(f"working.score.{self.criterion}")

    @property
    def cut_score_name(self) -> str:
        """What picks a feature's cut, which is never the gain ratio."""
        return self.wording.words(f"working.score.{self.criterion.removesuffix('-ratio')}")

    @property
    def impurity_name(self) -> str:
        return self.wording.words(f"slides.impurity.{self.criterion}")

    @property
    def target(self) -> str:
        """For a sentence, in which a name such as play or class would pass for one of its words."""
        return self.wording.words("slides.quoted", name=self.wording.target)

    def splits_to_work(self, steps: int | None, whole_tree: int, large_tree: int) -> tuple[list[int], bool]:
        """All of a tree of up to `whole_tree` splits, or else `large_tree` of them, and whether they are all.

        Pre-pruning never reaches the splits below one that it refuses.
        """
        tried = [each.node for each in self.explanation.decisions]
        count = len(tried if self.pruning == "pre" else split_nodes(self.unpruned))
        most = steps or (count if count <= whole_tree else large_tree)
        return tried[:most] if self.pruning == "pre" else main_splits(self.unpruned, most), most >= count


def shown_table(table: Table, options: LearnOptions) -> Table:
    """The table as a lesson prints it. Unless an algorithm is named, its rare categories become one ordinary one."""
    if not options.is_default or (pooled := with_rare_pooled(table)) is table:
        return table
    features = (
        replace(each, values=(*each.values[:-1], str(OTHER)))
        if isinstance(each, Categorical) and is_pooled(each)
        else each
        for each in pooled.features
    )
    return replace(table, features=tuple(features))


def solution_of(
    explanation: Explanation, style: Style, notation: str | None = None, on_paper: bool = False
) -> Solution:
    wording = LessonWording(explanation.unpruned, style, explanation.training, on_paper)
    symbols = NOTATIONS[notation or wording.words("working.notation")]
    digits = _error_digits(explanation, style.digits) if explanation.training.is_regression else style.digits
    formulas = Formulas(symbols, explanation.algorithm.criterion, digits)
    # A slide shows a figure in its picture too, and must not give it in two lengths.
    return Solution(explanation, wording, formulas if on_paper else replace(formulas, extra_digits=0), style)


def main_splits(tree: nx.DiGraph, most: int) -> list[int]:
    """The splits that remove the most impurity, from the root down, in the order that recursion reaches them."""
    return sorted(islice(splits_by_gain(tree), most))


def _error_digits(explanation: Explanation, digits: int) -> int:
    """A squared error has the target's own scale, so it gets significant digits: two more than `digits`."""
    error = explanation.node(0).squared_error
    return min(max(digits + 1 - floor(log10(error)), 0), 12) if error else digits


class ScoreTable(NamedTuple):
    """Candidates side by side. Each line of `cells` is a candidate's question, then its figures; the score is last."""

    header: tuple[str, ...]
    candidates: tuple[Candidate, ...]
    cells: tuple[tuple[str, ...], ...]


@dataclass(frozen=True, eq=False)
class WorkedSplit(Solution):
    """One split, with its `candidates` in the table's order. `ties` are the features that score as the winner does."""

    node: int
    working: NodeWorking
    candidates: tuple[Candidate, ...]
    winner: Candidate
    ties: tuple[str, ...]

    @property
    def where(self) -> str:
        return self.wording.where(self.unpruned, self.node)

    @property
    def rivals(self) -> list[Candidate]:
        """The candidates that neither win nor tie."""
        return [each for each in self.candidates if each is not self.winner and each.feature not in self.ties]

    def best(self, count: int) -> list[Candidate]:
        """In the table's order."""
        ranked = sorted(self.candidates, key=self._rank)[:count]
        return [each for each in self.candidates if each in ranked]

    def question(self, candidate: Candidate) -> str:
        """A feature's name, or the first branch's condition where the split is a yes-or-no question."""
        if not candidate.tests or candidate.tests[0].op == "=":
            return self.wording.name(candidate.feature)
        return self.wording.brief_question(candidate.feature, candidate.tests)

    def label(self, candidate: Candidate, branch: CandidateBranch) -> str:
        """What stands on a branch."""
        return self.wording.branch(candidate.feature, branch.test, conditions_to(self.unpruned, self.node))

    def comparison(self, most: int, penalised: bool = False) -> ScoreTable:
        """Under gain ratio, each figure that goes into it has a column.

        `penalised` adds, as far as there is room, the numeric features that have no gain left after C4.5's penalty.
        """
        words, best = self.wording.words, self.best(most)
        added = [each for each in self.working.candidates if penalised and each.exclusion == "penalty"]
        shown = [each for each in self.working.candidates if each in best or each in added[: most - len(best)]]
        has_net = any(each.mdl_correction for each in shown)
        parts = ["score.gain", *["net_gain"] * has_net, "split_information"] * (self.criterion == "gain-ratio")
        header = (words("working.feature"), *(words(f"working.{part}") for part in parts), self.score_name)

        def cells(candidate: Candidate) -> tuple[str, ...]:
            figure = self.formulas.figure
            gains = [figure(candidate.gain), *[figure(candidate.gain - candidate.mdl_correction)] * has_net]
            if not candidate.valid:
                return self.question(candidate), *gains, "–", "–"
            name = self.question(candidate) + " *" * (candidate.reaches_average is False)
            return name, *[*gains, figure(candidate.split_information)] * bool(parts), figure(candidate.score)

        return ScoreTable(header, tuple(shown), tuple(map(cells, shown)))

    def finding(self) -> str:
        """Who wins, with no full stop."""
        key = "lowest" if self.criterion in LOWEST_WINS else "highest"
        if self.ties or len(self.candidates) == 1:
            key = "tie" if self.ties else "only"
        excluded = [each for each in self.candidates if each.reaches_average is False]
        if any(each.score > self.winner.score for each in excluded):
            key = "qualified"
        feature = self.wording.quoted_name(self.winner.feature)
        return self.wording.words(f"working.compare.{key}", feature=feature, score=self.score_name)

    def tie(self) -> tuple[str, ...]:
        """Two sentences, if there is a tie: who tied, and the rule that broke it."""
        if not self.ties:
            return ()
        words, feature = self.wording.words, self.winner.feature
        order = [each.feature for each in self.candidates]
        rule = "leftmost" if order.index(feature) < min(map(order.index, self.ties)) else "preferred"
        value = self.formulas.figure(self.winner.score)
        return (
            words("working.compare.tied", features=self._listed([feature, *self.ties]), value=value),
            words(f"working.compare.{rule}", feature=self.wording.quoted_name(feature)),
        )

    def footnote(self, most: int) -> str:
        """Explains the stars of the comparison, and accounts for the candidates that it has no room for."""
        words, rest = self.wording.words, len(self.candidates) - most
        sentences = [words("working.compare.rest", count=rest)] if rest > 0 else []
        if self.working.average_gain is not None and not all(each.reaches_average for each in self.best(most)):
            key = "below_net_average" if any(each.mdl_correction for each in self.best(most)) else "below_average"
            average = self.formulas.figure(self.working.average_gain)
            mean = sum(each.gain - each.mdl_correction for each in self.candidates) / len(self.candidates)
            note = [words("working.compare.many_values")] * (abs(mean - self.working.average_gain) > 1e-9)
            sentences[:0] = [words(f"working.compare.{key}", value=average), *note]
        return self.wording.sentences(*sentences)

    def left_out(self) -> list[str]:
        """A sentence for each reason why some features are no candidates here."""
        by_reason: dict[str, list[str]] = {}
        for candidate in self.working.candidates:
            if candidate.exclusion:
                by_reason.setdefault(candidate.exclusion, []).append(candidate.feature)
        return [
            self.wording.words(f"working.left_out.{reason}", features=self._listed(features), count=len(features))
            for reason, features in by_reason.items()
        ]

    def calculation(self, candidate: Candidate) -> list[Formula]:
        """From the branches' impurities to the candidate's score."""
        formulas, name = self.formulas, self.wording.short(self.wording.name(candidate.feature), 14)
        # A feature has several groupings, so the formula says which, as Li Hang's Gini(D, A = a) does.
        if len(candidate.groupings) > 1 and self.wording.is_short(self.question(candidate), 11):
            name = self.question(candidate)
        lines = formulas.score_worked(candidate, name)
        if self.criterion == "gain-ratio":
            lines += formulas.ratio_worked(candidate, name)
        return lines

    def child(self, branch: CandidateBranch) -> int:
        """The node that a branch of the winner leads to."""
        children = {(test.op, test.categories): child for child, test in branches_of(self.unpruned, self.node).items()}
        return cast(int, children[branch.test.op, branch.test.categories])

    def reason(self, child: int) -> str:
        """Why a child is a leaf. It is "small-branches" if C4.5's minimum is all that rules out the best split."""
        reason = str(reason_of(self.unpruned, child))
        return "small-branches" if reason in ("pruned", "no-split") and self._ruled_out(child) else reason

    def too_small(self) -> Iterator[str]:
        """A sentence for each branch that is a leaf because of that minimum."""
        least = self.traits.min_branch
        for branch in self.winner.branches if least else ():
            if branch.samples and self.reason(child := self.child(branch)) == "small-branches":
                names = {
                    "branch": self.label(self.winner, branch),
                    "feature": self.wording.name(self._ruled_out(child)),
                }
                quoted = {key: self.wording.quoted(name) for key, name in names.items()}
                yield self.wording.words("working.too_small", count=least, **quoted)

    def _ruled_out(self, node: int) -> str:
        """The feature with the most gain at a node, if its branches are too small."""
        best = max(self.explanation.node(node).candidates, key=lambda each: each.gain)
        return best.feature if best.exclusion == "small-branches" and best.gain > 0 else ""

    def outcome(self, branch: CandidateBranch) -> str:
        """What becomes of a branch of the winner: it is split again, or is a leaf for a reason."""
        child, wording = self.child(branch), self.wording
        if not is_leaf(self.unpruned, child):
            return wording.words("working.outcome.open")
        return wording.words(f"working.outcome.{self.reason(child)}", label=wording.answer_at(self.unpruned, child))

    def _listed(self, features: Sequence[str]) -> str:
        return self.wording.some([self.wording.quoted_name(each) for each in features], 5)

    def _rank(self, candidate: Candidate) -> tuple[bool, bool, float]:
        return candidate is not self.winner, candidate.feature not in self.ties, -candidate.merit


def work_split(solution: Solution, node: int) -> WorkedSplit:
    """Works a split of the unpruned tree. A slide gets enough decimals to tell the winner from its nearest rival."""
    tree, working = solution.unpruned, solution.explanation.node(node)
    candidates = tuple(each for each in working.candidates if each.valid)
    winner, ties = working.candidate(feature_of(tree, node)), tuple(split_of(tree, node).ties or ())
    basis = solution.explanation, solution.wording, solution.formulas, solution.style
    split = WorkedSplit(*basis, node, working, candidates, winner, ties)
    if solution.wording.on_paper:  # a sheet has told its students how to round
        return split
    nearest = min(split.rivals, key=lambda each: abs(each.score - winner.score), default=winner)
    return replace(split, formulas=split.formulas.telling_apart([winner.score, nearest.score]))


def fullest_branches(candidate: Candidate, most: int, empty: bool = False) -> tuple[list[CandidateBranch], int]:
    """In order, and how many are left out. `empty` keeps the branches that no row takes."""
    branches = [each for each in candidate.branches if each.samples or empty]
    fullest = sorted(branches, key=lambda each: -each.samples)[: most if len(branches) <= most else most - 1]
    return [each for each in branches if each in fullest], len(branches) - len(fullest)

"""One split, worked: its candidates ranked and compared, the verdict, and what becomes of each branch."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, cast

from dtviz.documents.math.terms import Formula
from dtviz.documents.worked.solution import Solution
from dtviz.learn.working.scoring import LOWEST_WINS, Candidate, CandidateBranch, NodeWorking
from dtviz.tree.rules import conditions_to
from dtviz.tree.splits import branches_of, feature_of, reason_of, split_of
from dtviz.tree.walk import is_leaf


class ScoreTable(NamedTuple):
    """Candidates side by side. Each line of `cells` is a candidate's question, then its figures; the score is last."""

    header: tuple[str, ...]
    candidates: tuple[Candidate, ...]
    cells: tuple[tuple[str, ...], ...]


@dataclass(frozen=True, eq=False)
class WorkedSplit(Solution):
    """`candidates` are in the table's order. `ties` are the features that scored the same as the winner."""

    node: int
    working: NodeWorking
    candidates: tuple[Candidate, ...]
    winner: Candidate
    ties: tuple[str, ...]

    @property
    def where(self) -> str:
        return self.wording.where(self.unpruned, self.node)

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
            lines += [formulas.information_worked(candidate, name), formulas.ratio_worked(candidate, name)]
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
    """`node` is a split of the unpruned tree."""
    tree, working = solution.unpruned, solution.explanation.node(node)
    candidates = tuple(each for each in working.candidates if each.valid)
    ties = tuple(split_of(tree, node).ties or ())
    winner = working.candidate(feature_of(tree, node))
    formulas = solution.formulas
    if not solution.wording.on_paper:  # a sheet has told its students how to round
        rivals = (each.score for each in candidates if each is not winner and each.feature not in ties)
        nearest = min(rivals, key=lambda score: abs(score - winner.score), default=winner.score)
        formulas = formulas.telling_apart([winner.score, nearest])
    basis = solution.explanation, solution.wording, formulas, solution.style
    return WorkedSplit(*basis, node, working, candidates, winner, ties)


def fullest_branches(candidate: Candidate, most: int, empty: bool = False) -> tuple[list[CandidateBranch], int]:
    """In order, and how many are left out. `empty` keeps the branches that no row takes."""
    branches = [each for each in candidate.branches if each.samples or empty]
    fullest = sorted(branches, key=lambda each: -each.samples)[: most if len(branches) <= most else most - 1]
    return [each for each in branches if each in fullest], len(branches) - len(fullest)

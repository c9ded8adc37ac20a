"""What one sheet asks for: which splits, which tree, and how much of the counting is left to the student."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import networkx as nx

from dtviz.diagram.style import Style
from dtviz.documents.exercises.by_hand import by_hand, train_by_hand
from dtviz.documents.model import Block, Question
from dtviz.documents.worked.ensembles import WorkedEnsemble
from dtviz.documents.worked.formulas import trimmed_text
from dtviz.documents.worked.solution import Solution, WorkedSplit, solution_of, work_split
from dtviz.errors import LimitError
from dtviz.learn.options import LearnOptions
from dtviz.learn.pruning.decisions import HoldOutDecision
from dtviz.learn.pruning.holdout import HoldOutPruner
from dtviz.learn.training import Training, learner_for, reject_idle_seed
from dtviz.learn.working.explain import Explanation, split_nodes, with_splits
from dtviz.options import option_text
from dtviz.table.model import Categorical, Table
from dtviz.table.values import TIME_KINDS
from dtviz.tree.walk import depth_of

MOST_ROWS, MOST_FEATURES, _MOST_CLASSES = 40, 24, 30
_WHOLE_TREE_SPLITS, _LARGE_TREE_SPLITS = 8, 4
_QUICK_ROWS = 1000


@dataclass(frozen=True, eq=False)
class Exercise(Solution):
    """The splits at `nodes` of the unpruned tree are asked for, and `whole` says that the tree has no others.

    `grown` is the tree that they make, and `final` is that tree after post-pruning. The nodes of `decisions` are those
    of `grown` under post-pruning, and those of the unpruned tree under pre-pruning. With an `ensemble`, the sheet
    asks about that instead.
    """

    nodes: Sequence[int]
    whole: bool
    grown: nx.DiGraph
    final: nx.DiGraph
    decisions: Sequence[HoldOutDecision]
    ensemble: WorkedEnsemble | None = None

    @cached_property
    def splits(self) -> list[WorkedSplit]:
        return [work_split(self, node) for node in self.nodes]

    @property
    def held_out(self) -> Table | None:
        return self.explanation.validation

    @property
    def has_categories(self) -> bool:
        return any(isinstance(each, Categorical) for each in self.table.features)

    @property
    def countable(self) -> bool:
        """Whether the table is printed whole for the student to count. If not, each question gives the counts."""
        table = self.table
        fits = len(table) <= MOST_ROWS and len(table.features) <= MOST_FEATURES
        return fits and table.weights is None and table.target.kind not in TIME_KINDS

    @property
    def lists_held_out(self) -> bool:
        held = self.held_out
        return held is not None and self.countable and len(held) <= MOST_ROWS and held.weights is None

    def say(self, key: str, /, **values: Any) -> str:
        return self.wording.words(f"worksheet.{key}", **values)

    def sentences(self, *sentences: str) -> str:
        return self.wording.sentences(*sentences)

    def labelled(self, label: str, text: str) -> str:
        return self.say("labelled", label=label, text=text)

    def features_text(self, features: Iterable[str]) -> str:
        return self.wording.some([self.wording.quoted_name(each) for each in features], 8)

    def counts_text(self, counts: Iterable[float]) -> str:
        """A fractional count keeps enough decimals to work from."""
        decimals = max(self.style.digits, 1)
        return "\u00a0/\u00a0".join(trimmed_text(each, decimals) for each in counts)

    def question(self, text: str, marks: int, blocks: Iterable[Block]) -> Question:
        return Question(text, marks, "", tuple(blocks))


def train_for_sheet(table: Table, options: LearnOptions, reading: Mapping[str, Any], steps: int | None) -> Training:
    """The tree that is grown by hand. Of a long table's, only as many levels as the sheet could ask about."""
    growing = by_hand(options, table)
    learner = learner_for(table, growing)[0]
    algorithm, depth = learner.algorithm, (steps or _LARGE_TREE_SPLITS) + 1
    # Pruning and collapsing look at all that lies below a split.
    if len(table) > _QUICK_ROWS and not (algorithm.pruning or algorithm.simplify):
        top = replace(learner, algorithm=replace(algorithm, growth=algorithm.growth.to_depth(depth))).train(table)
        if depth_of(top.tree) < depth or len(split_nodes(top.tree)) > (steps or _WHOLE_TREE_SPLITS):
            reject_idle_seed(top)
            return replace(top, learner=learner)
    return train_by_hand(table, options, reading)


def exercise_of(training: Training, style: Style, notation: str | None, steps: int | None) -> Exercise:
    if not training.table.is_regression and len(training.table.classes.values) > _MOST_CLASSES:
        raise LimitError(
            f"The target has over {_MOST_CLASSES} classes, which is too many to work by hand. "
            f"Choose another with {option_text('target')}."
        )
    solution = solution_of(Explanation(training), style, notation, on_paper=True)
    asked, whole = solution.splits_to_work(steps, _WHOLE_TREE_SPLITS, _LARGE_TREE_SPLITS)
    decisions: Any = training.decisions[: len(asked)] if solution.pruning == "pre" else ()
    made = set(asked) - {each.node for each in decisions if each.outcome == "pruned"}
    final = grown = with_splits(training.unpruned, made)
    if solution.pruning == "post" and training.validation is not None:
        final, decisions, _ = HoldOutPruner("post").prune_graph(grown, training.validation)
    return Exercise(**vars(solution), nodes=sorted(asked), whole=whole, grown=grown, final=final, decisions=decisions)

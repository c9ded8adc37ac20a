"""Marking any number of answers against one table."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any

import networkx as nx

from dtviz.diagram.content.wording import Wording
from dtviz.diagram.style import Style
from dtviz.documents.exercises.by_hand import Subset, by_hand, train_by_hand
from dtviz.documents.exercises.marking.answers import read_answer
from dtviz.documents.exercises.marking.faults import Faults
from dtviz.documents.exercises.marking.judge import Judge
from dtviz.documents.exercises.marking.names import Coding, NameMatcher, UnknownCode, column_number_of
from dtviz.documents.exercises.marking.stopping import Stopper
from dtviz.documents.exercises.options import MarkingOptions
from dtviz.errors import DtvizError
from dtviz.learn.algorithms import algorithm_named
from dtviz.learn.options import LearnOptions
from dtviz.learn.training import Learner, Training
from dtviz.options import pick
from dtviz.table.options import ReadOptions
from dtviz.table.read import read_table
from dtviz.tree.splits import features_asked

# An answer written in codes is tried under at most this many unusual readings of them.
_MOST_READINGS = 400
# What a wrong answer may have been grown by instead.
_OTHER_METHODS = {
    "gain": {"algorithm": "id3", "criterion": "gain"},
    "gain-ratio": {"algorithm": "id3", "criterion": "gain-ratio"},
    "gini": {"algorithm": "id3", "criterion": "gini"},
    "cart": {"algorithm": "cart", "criterion": None},
}


@dataclass(frozen=True)
class Mark:
    """The verdict on one answer. It is true if the answer is correct. An answer that is not `readable` is not."""

    correct: bool
    message: str
    readable: bool = True

    def __bool__(self) -> bool:
        return self.correct

    def __str__(self) -> str:
        return self.message


class _Standard:
    """One algorithm on one table. What is worked out for one answer serves the next."""

    def __init__(self, training: Training, wording: Wording) -> None:
        self._root, self._stopper, self._faults = Subset.root(training), Stopper(), Faults(training, wording)

    def first_fault(self, answer: nx.DiGraph, codings: list[Coding]) -> tuple[str | None, Coding]:
        """None if some reading of the answer's codes is right, or else that of the reading that gets furthest."""
        furthest: tuple[int, str, Coding] | None = None
        for passed, fault, coding in self._verdicts(answer, codings):
            if fault is None:
                return None, coding
            if furthest is None or passed > furthest[0]:
                furthest = passed, fault, coding
        assert furthest is not None, "every reading ends in a verdict"
        return furthest[1:]

    def _verdicts(self, answer: nx.DiGraph, codings: list[Coding]) -> Iterator[tuple[int, str | None, Coding]]:
        """Under the two usual ways to number values, and then under as many others as there is time for."""
        usual = [replace(coding, alphabetical=each) for coding in codings for each in (False, True)]
        coded = False
        for coding in usual:
            if coded or not coding.alphabetical:
                verdict = next(self._search(answer, coding))
                coded = coded or bool(verdict[2].codes)
                yield verdict
        for coding in codings if coded else ():
            yield from islice(self._search(answer, coding), _MOST_READINGS)

    def _search(self, answer: nx.DiGraph, start: Coding) -> Iterator[tuple[int, str | None, Coding]]:
        """Depth first, settling each code when it is met. A verdict is the checks passed, the fault and the coding."""
        pending = [start]
        while pending:
            judge = Judge(answer, coding := pending.pop(), self._root, self._stopper, self._faults)
            try:
                fault = judge.first_fault()
            except UnknownCode as unknown:
                pending += reversed(unknown.codings)
            else:
                yield judge.passed, fault, coding


class Marker:
    def __init__(self, training: Training, wording: Wording) -> None:
        self._training, self._wording, self._words = training, wording, wording.words
        self._names, self._standard = NameMatcher(training.table, wording), _Standard(training, wording)

    def mark(self, source: Any) -> Mark:
        try:
            answer = read_answer(source, self._names)
        except DtvizError as error:
            return Mark(False, self._words("marking.unreadable", reason=error), readable=False)
        numbered = any(
            self._names.feature(each) is None and column_number_of(each) is not None for each in features_asked(answer)
        )
        codings = [Coding(self._names, first) for first in ((0, 1) if numbered else (0,))]
        fault, coding = self._standard.first_fault(answer, codings)
        sentences = [self._words("marking.correct") if fault is None else self._words("marking.wrong", fault=fault)]
        if fault is not None:
            methods = (name for name, each in self._others.items() if each.first_fault(answer, codings)[0] is None)
            if method := next(methods, None):
                sentences.append(self._words(f"marking.right_by.{method}"))
        if numbered:
            sentences.append(self._words("marking.columns_from", first=coding.first_column))
        if coding.codes:
            sentences.append(self._words("marking.codes", codes=self._codes_text(coding)))
        return Mark(fault is None, self._wording.sentences(*sentences))

    def summary(self, marks: Sequence[Mark]) -> str:
        correct, unreadable = sum(map(bool, marks)), sum(not each.readable for each in marks)
        wrong = len(marks) - correct - unreadable
        return self._words("marking.summary", total=len(marks), correct=correct, wrong=wrong, unreadable=unreadable)

    @cached_property
    def _others(self) -> dict[str, _Standard]:
        training, options = self._training, self._training.learner.options
        if training.table.is_regression or training.validation is not None or options.min_gain is not None:
            return {}
        standards = {}
        for name, method in _OTHER_METHODS.items():
            other = LearnOptions(max_depth=options.max_depth, min_samples=options.min_samples, **method)  # type: ignore[arg-type]
            other = by_hand(other, training.table)
            algorithm = algorithm_named(other.algorithm, other, training.table)
            if (algorithm.traits, algorithm.criterion) != (training.algorithm.traits, training.algorithm.criterion):
                # Marking scores the answer's own nodes, so the other algorithm's tree is never grown.
                standards[name] = _Standard(replace(training, learner=Learner(algorithm, other)), self._wording)
        return standards

    def _codes_text(self, coding: Coding) -> str:
        table, wording = self._training.table, self._wording
        columns: dict[str, Any] = {**table.columns, table.target.name: table.target}
        parts = []
        for name, column in columns.items():
            pairs = sorted((code, value) for (each, code), value in coding.codes.items() if each == name)
            if pairs:
                read = wording.join(f"{code} = {wording.value(name, column.values[value])}" for code, value in pairs)
                parts.append(self._words("marking.column_codes", column=wording.name(name), codes=read))
        return wording.join(parts)


def marker_for(data: Any, options: Mapping[str, Any]) -> Marker:
    own, reading = MarkingOptions(**pick(MarkingOptions, options)), pick(ReadOptions, options)
    learning = LearnOptions(**pick(LearnOptions, options))
    table = read_table(data, **reading)
    training = train_by_hand(table, learning, reading)
    return Marker(training, Wording(training.tree, Style(rename=own.rename, lang=own.lang), table))

"""Marking any number of answers against one table."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from math import floor
from typing import Any, NamedTuple

import networkx as nx

from dtviz.diagram.content.language import Language
from dtviz.diagram.content.wording import Wording
from dtviz.documents.exercises.by_hand import Subset, by_hand, train_by_hand
from dtviz.documents.exercises.marking.answers import read_answer, stated_variant
from dtviz.documents.exercises.marking.faults import Faults
from dtviz.documents.exercises.marking.judge import Judge, Slip, Stopper, score_of
from dtviz.documents.exercises.marking.names import Coding, NameMatcher, UnknownCode, column_number_of
from dtviz.documents.exercises.options import MarkingOptions
from dtviz.documents.exercises.variants import for_variants, variants_of
from dtviz.documents.request import request
from dtviz.documents.worked.solution import shown_table
from dtviz.errors import DtvizError
from dtviz.learn.options import LearnOptions
from dtviz.learn.training import Training, learner_for
from dtviz.tree.splits import features_asked

# An answer written in codes is tried under at most this many unusual readings of them.
_MOST_READINGS, _MOST_SCORED_READINGS = 400, 40
_MOST_IN_A_MESSAGE = 5
# What a wrong answer may have been grown by instead.
_OTHER_METHODS = {
    "gain": {"algorithm": "id3", "criterion": "gain"},
    "gain-ratio": {"algorithm": "id3", "criterion": "gain-ratio"},
    "gini": {"algorithm": "id3", "criterion": "gini"},
    "cart": {"algorithm": "cart", "criterion": None},
}


@dataclass(frozen=True)
class Mark:
    """The verdict on one answer, which is true if the answer is correct.

    `errors` has a sentence for each node that is wrong or unfinished. `message` leaves out those below another.
    One that is not `finished` has nothing wrong so far. `variant` is that of an exam, from 1.
    """

    score: float
    message: str
    errors: tuple[str, ...] = ()
    readable: bool = True
    finished: bool = True
    variant: int | None = None

    @property
    def correct(self) -> bool:
        return self.readable and not self.errors

    @property
    def lines(self) -> list[str]:
        """The message, and then the errors that it leaves out."""
        return [self.message, *(each for each in self.errors if each not in self.message)]

    def __bool__(self) -> bool:
        return self.correct

    def __str__(self) -> str:
        return "\n".join(self.lines)


class _Verdict(NamedTuple):
    """On an answer under one reading of its codes."""

    slips: list[Slip]
    passed: int
    coding: Coding


class _Standard:
    """One algorithm on one table. What is worked out for one answer serves the next."""

    def __init__(self, training: Training, wording: Wording, hints: bool = False) -> None:
        self._root, self._stopper, self.faults = Subset.root(training), Stopper(), Faults(training, wording, hints)

    def first_slip(self, answer: nx.DiGraph, codings: list[Coding]) -> _Verdict:
        """Under a reading of the answer's codes that is right, or else the one that gets furthest."""
        verdicts = []
        for verdict in self._verdicts(answer, codings, 1, _MOST_READINGS):
            if not verdict.slips:
                return verdict
            verdicts.append(verdict)
        return max(verdicts, key=lambda each: each.passed)

    def all_slips(self, answer: nx.DiGraph, codings: list[Coding]) -> _Verdict:
        """Under the reading that scores best."""
        if not (first := self.first_slip(answer, codings)).slips:
            return first
        verdicts = self._verdicts(answer, [first.coding], None, _MOST_SCORED_READINGS)
        return max(verdicts, key=lambda each: score_of(each.slips))

    def _verdicts(self, answer: nx.DiGraph, codings: list[Coding], slips: int | None, most: int) -> Iterator[_Verdict]:
        """Under the two usual ways to number values, and then under `most` others."""
        usual = [replace(coding, alphabetical=each) for coding in codings for each in (False, True)]
        coded = False
        for coding in usual:
            if coded or not coding.alphabetical:
                verdict = next(self._search(answer, coding, slips))
                coded = coded or bool(verdict.coding.codes)
                yield verdict
        for coding in codings if coded else ():
            yield from islice(self._search(answer, coding, slips), most)

    def _search(self, answer: nx.DiGraph, start: Coding, slips: int | None) -> Iterator[_Verdict]:
        """Depth first, settling each code when it is met. Each pass ends after so many `slips`."""
        pending = [start]
        while pending:
            judge = Judge(answer, coding := pending.pop(), self._root, self._stopper, self.faults)
            try:
                found = list(islice(judge.slips(), slips))
            except UnknownCode as unknown:
                pending += reversed(unknown.codings)
            else:
                yield _Verdict(found, judge.passed, coding)


class Marker:
    def __init__(self, training: Training, wording: Wording, hints: bool = False) -> None:
        self._training, self._wording, self.words = training, wording, wording.words
        self._names, self._standard = NameMatcher(training.table, wording), _Standard(training, wording, hints)

    def mark(self, source: Any) -> Mark:
        return answer if isinstance(answer := self.read(source), Mark) else self.mark_tree(answer)

    def read(self, source: Any) -> nx.DiGraph | Mark:
        """The answer's tree, or the mark of one that has none."""
        try:
            return read_answer(source, self._names)
        except DtvizError as error:
            return Mark(0, self.words("marking.unreadable", reason=error), readable=False)

    def accepts(self, answer: nx.DiGraph) -> bool:
        return not self._standard.first_slip(answer, self._codings(answer)).slips

    def score(self, answer: nx.DiGraph) -> float:
        return score_of(self._standard.all_slips(answer, self._codings(answer)).slips)

    def _codings(self, answer: nx.DiGraph) -> list[Coding]:
        """Two where it gives columns by number, which may count from 0 or from 1."""
        numbered = any(
            self._names.feature(each) is None and column_number_of(each) is not None for each in features_asked(answer)
        )
        return [Coding(self._names, first) for first in range(1 + numbered)]

    def mark_tree(self, answer: nx.DiGraph) -> Mark:
        codings = self._codings(answer)
        slips, _, coding = self._standard.all_slips(answer, codings)
        errors, slipped = list(map(self._sentence, slips)), {each.place for each in slips}
        highest = [text for text, slip in zip(errors, slips, strict=True) if slipped.isdisjoint(slip.place.above())]
        sentences = highest[:_MOST_IN_A_MESSAGE] or [self.words("marking.correct")]
        is_wrong = not all(each.fault.is_unfinished for each in slips)
        if is_wrong:
            methods = (name for name, each in self._others.items() if not each.first_slip(answer, codings).slips)
            if method := next(methods, None):
                sentences.append(self.words(f"marking.right_by.{method}"))
        if len(codings) > 1:
            sentences.append(self.words("marking.columns_from", first=coding.first_column))
        if coding.codes:
            sentences.append(self.words("marking.codes", codes=self._codes_text(coding)))
        return Mark(score_of(slips), self._wording.sentences(*sentences), tuple(errors), finished=is_wrong or not slips)

    def _sentence(self, slip: Slip) -> str:
        path = slip.place.subset.path  # a branch that is lacking is a fault of the node above
        return self._standard.faults.sentence(path[:-1] if slip.place.node is None else path, slip.fault)

    @cached_property
    def _others(self) -> dict[str, _Standard]:
        training, options = self._training, self._training.learner.options
        if training.table.is_regression or training.validation is not None or options.min_gain is not None:
            return {}
        standards = {}
        for name, method in _OTHER_METHODS.items():
            other = LearnOptions(max_depth=options.max_depth, min_samples=options.min_samples, **method)  # type: ignore[arg-type]
            learner = learner_for(training.table, by_hand(other, training.table))[0]
            algorithm = learner.algorithm
            if (algorithm.traits, algorithm.criterion) != (training.algorithm.traits, training.algorithm.criterion):
                # Marking scores the answer's own nodes, so the other algorithm's tree is never grown.
                standards[name] = _Standard(replace(training, learner=learner), self._wording)
        return standards

    def _codes_text(self, coding: Coding) -> str:
        table, wording = self._training.table, self._wording
        columns: dict[str, Any] = {**table.columns, table.target.name: table.target}
        parts = []
        for name, column in columns.items():
            pairs = sorted((code, value) for (each, code), value in coding.codes.items() if each == name)
            if pairs:
                read = wording.join(f"{code} = {wording.value(name, column.values[value])}" for code, value in pairs)
                parts.append(self.words("marking.column_codes", column=wording.name(name), codes=read))
        return wording.join(parts)


class ExamMarker:
    """Marks each answer against the variant that it states, or else the one that it fits best."""

    def __init__(self, variants: Sequence[Marker]) -> None:
        self._variants, self.words = dict(enumerate(variants, 1)), variants[0].words

    def mark(self, source: Any) -> Mark:
        variants, stated = self._variants, stated_variant(source)
        stated = stated if stated in variants else None
        if isinstance(answer := variants[stated or 1].read(source), Mark):
            return replace(answer, variant=stated)
        if stated and (mark := variants[stated].mark_tree(answer)):
            return replace(mark, variant=stated)
        right = next((number for number, each in variants.items() if each.accepts(answer)), None)
        if stated:
            number, note = stated, self.words("marking.right_for", number=right) if right else ""
        else:
            number = right or max(variants, key=lambda number: variants[number].score(answer))
            mark, note = variants[number].mark_tree(answer), self.words("marking.fits", number=number)
        message = self.words("join.sentences").join(filter(None, [mark.message, note]))
        return replace(mark, message=message, variant=number)


def marker_for(data: Any, options: Mapping[str, Any]) -> Marker | ExamMarker:
    asked = request(data, None, MarkingOptions, for_variants(options))
    table, learning, style, own = asked.table, asked.learning, asked.style, asked.own
    if own.variants:
        variants = variants_of(shown_table(table, learning), learning, own.variants)
        return ExamMarker([Marker(each, Wording(each.tree, style, table), own.hint) for each in variants])
    training = train_by_hand(table, learning, asked.reading)
    return Marker(training, Wording(training.tree, style, table), own.hint)


def class_summary(marks: Sequence[Mark], words: Language) -> str:
    counts = {
        "correct": sum(map(bool, marks)),
        "unfinished": sum(not each.finished for each in marks),
        "unreadable": sum(not each.readable for each in marks),
    }
    mean = score_text(sum(each.score for each in marks) / len(marks))
    return words("marking.summary", total=len(marks), wrong=len(marks) - sum(counts.values()), mean=mean, **counts)


def score_text(score: float) -> str:
    """Rounded down, so that only a correct answer has 100%."""
    return f"{floor(round(score * 100, 6))}%"

"""A worksheet, an exam in several variants, or their keys, and the variants' tables as files."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property, partial
from logging import LogRecord
from pathlib import Path
from typing import Any

from dtviz.diagram.content.formatting import printable
from dtviz.diagram.style import Style
from dtviz.documents.exercises.by_hand import REGRESSION_DEPTH, train_by_hand
from dtviz.documents.exercises.options import QUIZ_SUFFIXES, WORKSHEET_SUFFIXES, WorksheetOptions
from dtviz.documents.exercises.quiz import moodle_bank, qti_package
from dtviz.documents.exercises.sheets.compose import quiz_of, sheet_of
from dtviz.documents.exercises.sheets.ensembles import ensemble_exercise, suits_an_exam
from dtviz.documents.exercises.sheets.exercise import MOST_FEATURES, Exercise, exercise_of, train_for_sheet
from dtviz.documents.exercises.variants import for_variants, variants_of
from dtviz.documents.formats import Setup, notebook_bundle, write
from dtviz.documents.model import Document
from dtviz.documents.request import Request, request
from dtviz.documents.worked.ensembles import check_suits, ensemble_options, ensemble_table
from dtviz.documents.worked.solution import shown_table
from dtviz.errors import LimitError, OptionError, OutputError, log
from dtviz.export.output import Output
from dtviz.learn.training import Training
from dtviz.options import given_options, option_text
from dtviz.table.model import Column, Numeric, Table
from dtviz.table.notes import counted
from dtviz.table.read import read_table
from dtviz.table.values import number_text
from dtviz.table.write import columns_bytes

# Each round touches every row, so an exercise on an ensemble takes a sample of a larger table.
_ENSEMBLE_ROWS = 17
_LOOK_OF_THE_TREE = ("theme", "layout", "positive", "show", "color", "direction")
# A variant has its own rows, with no counts, no ties and no empty branches.
_IDLE_IN_VARIANTS = ("count", "weight", "validation", "holdout", "prefer", "empty_branches")


class Worksheet(Output):
    """A sheet or an exam. `tables` has each variant's table, and `held_out` the rows that each is pruned against."""

    suffixes = WORKSHEET_SUFFIXES

    def __init__(self, asked: Request[WorksheetOptions], exercises: Sequence[Exercise]) -> None:
        self.inputs, self._asked, self.exercises = asked.inputs, asked, exercises
        self._setup = Setup(exercises[0].wording.fonts)

    @property
    def tables(self) -> list[Table]:
        return [each.table for each in self.exercises]

    @property
    def held_out(self) -> list[Table | None]:
        return [each.held_out for each in self.exercises]

    @cached_property
    def sheets(self) -> list[Document]:
        """What each variant says, before it is written in any format."""
        return self._sheets(self._asked.own)

    def _sheets(self, own: WorksheetOptions) -> list[Document]:
        seed = self._asked.learning.seed or 0
        return [
            sheet_of(exercise, own, number if own.variants else None, seed)
            for number, exercise in enumerate(self.exercises, 1)
        ]

    def _files(self, path: Path, format: str) -> dict[Path, bytes]:
        if self._asked.own.variants is None or format in QUIZ_SUFFIXES.values():
            return super()._files(path, format)
        if format == "csv":
            _note_reading_options(self.tables)
        files = {}
        for index, held_out in enumerate(self.held_out):
            stem = f"{path.stem}-{index + 1}"
            files[path.with_stem(stem)] = self._variant(index, format)
            if format == "csv" and held_out is not None:
                files[path.with_stem(f"{stem}-held-out")] = table_csv(held_out)
        return files

    def _write(self, format: str) -> str | bytes:
        if format in QUIZ_SUFFIXES.values():
            sheets = self._sheets(replace(self._asked.own, answers=False))
            quizzes = list(map(quiz_of, self.exercises, sheets))
            title = self.exercises[0].wording.facts(printable(self._asked.own.course or ""), sheets[0].title)
            return (moodle_bank if format == "moodle" else qti_package)(title, quizzes)
        variants = option_text("variants")
        if len(self.exercises) > 1:
            raise OutputError(
                f"{variants} makes a file for each variant. Give a file name to number, such as exam.pdf."
            )
        if format == "csv" and self._asked.own.variants is None:
            raise OutputError(f"A .csv holds the table of an exam variant. Add {variants}, or write .pdf or .docx.")
        return self._variant(0, format)

    def _variant(self, index: int, format: str) -> bytes:
        if format == "csv":
            return table_csv(self.tables[index])
        written = write(self.sheets[index], format, self._setup)
        return written.encode() if isinstance(written, str) else written

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        """A notebook shows the sheet, or the first variant."""
        return notebook_bundle(self.sheets[0], self._setup)

    def _unused_options(self, format: str) -> Collection[str]:
        given = [*given_options(self._asked.own), *given_options(self._asked.style)]
        if format in QUIZ_SUFFIXES.values():
            return [name for name in given if name in ("answers", "marks")]
        return [name for name in given if name != "variants"] if format == "csv" else ()


def worksheet_of(data: Any, style: Style | None, options: dict[str, Any]) -> Worksheet:
    asked = request(data, style, WorksheetOptions, for_variants(options))
    if asked.own.ensemble:
        return Worksheet(asked, _ensemble_exercises(asked))
    exercises = [exercise_of(each, asked.style, asked.own.notation, asked.own.steps) for each in _trainings(asked)]
    _note_idle_options(asked, options, exercises[0])
    return Worksheet(asked, exercises)


def _ensemble_exercises(asked: Request[WorksheetOptions]) -> list[Exercise]:
    kind, seed, table = str(asked.own.ensemble), asked.learning.seed or 0, shown_table(asked.table, asked.learning)
    if asked.learning.max_depth not in (None, 1):
        raise OptionError(f"An exercise's ensemble has trees of one split. Leave out {option_text('max_depth')}.")
    learning = replace(ensemble_options(kind, asked.learning, None), max_depth=None)
    if len(table.features) > MOST_FEATURES:
        raise LimitError(
            f"An exercise on an ensemble has up to {MOST_FEATURES} features. Give {option_text('ignore')}."
        )
    if asked.own.variants:
        check_suits(kind, table)
        suits = partial(suits_an_exam, kind, asked.own.steps)
        trainings = variants_of(table, replace(learning, seed=seed), asked.own.variants, suits)
    else:
        trainings = [train_by_hand(ensemble_table(kind, table, _ENSEMBLE_ROWS, seed), learning, asked.reading)]
    return [
        ensemble_exercise(kind, each, asked.style, asked.own.steps, seed + place)
        for place, each in enumerate(trainings)
    ]


def _trainings(asked: Request[WorksheetOptions]) -> list[Training]:
    table, learning = shown_table(asked.table, asked.learning), asked.learning
    unlimited = all(each is None for each in (learning.min_samples, learning.min_leaf, asked.own.steps))
    if table.is_regression and learning.max_depth is None and (unlimited or asked.own.variants):
        learning = replace(learning, max_depth=REGRESSION_DEPTH)
        log.info(f"The tree stops at {option_text('max_depth', REGRESSION_DEPTH)}. Give the same when you mark it.")
    if asked.own.variants is None:
        return [train_for_sheet(table, learning, asked.reading, asked.own.steps)]
    return variants_of(table, learning, asked.own.variants)


def _note_idle_options(asked: Request[WorksheetOptions], options: Collection[str], exercise: Exercise) -> None:
    def note(names: Sequence[str], why: str) -> None:
        if names:
            log.warning(f"{', '.join(map(option_text, names))} {'has' if len(names) == 1 else 'have'} no effect {why}.")

    if asked.own.variants:
        note([name for name in _IDLE_IN_VARIANTS if name in options], "on variants, which have new rows and no ties")
    if not asked.own.answers:
        looks = [name for name in given_options(asked.style) if name in _LOOK_OF_THE_TREE]
        note(looks, f"without {option_text('answers', True)}, since only the key has a picture")
    if (asked.own.steps or 0) > len(exercise.nodes):
        note(["steps"], f"past the tree's {counted(len(exercise.nodes), 'split')}")
    if asked.learning.confidence is not None:
        note(["confidence"], "on an exercise, which leaves out C4.5's own pruning")
    if asked.learning.prune is False:
        log.warning(f"{option_text('prune', False)} has no effect, since an exercise is not pruned unless you ask.")


def table_csv(table: Table) -> bytes:
    return columns_bytes(_texts(table), ".csv")


def _note_reading_options(tables: Sequence[Table]) -> None:
    """So few rows may not show a column's type, and marking must read it as the sheet did."""
    if needed := dict.fromkeys(option for table in tables for option in _reading_options(table)):
        log.warning(f"Give {' '.join(needed)} when you mark against these tables.")


def _reading_options(table: Table) -> list[str]:
    texts = _texts(table)
    if not any(character.isdigit() for cells in texts.values() for cell in cells for character in cell):
        return []

    def silence(_: LogRecord) -> bool:
        return False

    log.addFilter(silence)
    try:
        again = read_table(texts)
    finally:
        log.removeFilter(silence)
    kinds = {column.name: column.kind for column in (*again.features, again.target)}
    return [
        option_text("numeric" if isinstance(column, Numeric) else "categorical", column.name)
        for column in (*table.features, table.target)
        if kinds.get(column.name) != column.kind
    ]


def _texts(table: Table) -> dict[str, list[str]]:
    return {column.name: _cells(column) for column in (*table.features, table.target)}


def _cells(column: Column) -> list[str]:
    if isinstance(column, Numeric):
        return [number_text(each, column.kind) for each in column.numbers.tolist()]
    return [str(column.values[code]) for code in column.codes.tolist()]

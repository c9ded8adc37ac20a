"""A split's table of candidates: blank, with the counts given, or filled in."""

from dtviz.documents.exercises.sheets.blocks import Cells, SheetTable
from dtviz.documents.exercises.sheets.exercise import Exercise
from dtviz.documents.exercises.sheets.squares import sums_text
from dtviz.documents.exercises.sheets.tables import figure_table
from dtviz.documents.worked.split import WorkedSplit
from dtviz.learn.working.scoring import Candidate

_MOST_GIVEN = 5
# A candidate with more counts than this has its score given instead.
_MOST_COUNTS = 120


def given_candidates(split: WorkedSplit) -> list[Candidate]:
    """Those that a question compares when the table is too large to count."""
    return split.best(_MOST_GIVEN)


def is_listed(candidate: Candidate) -> bool:
    return sum(len(branch.counts) for branch in candidate.branches if branch.samples) <= _MOST_COUNTS


def compared(exercise: Exercise, split: WorkedSplit) -> list[Candidate]:
    """A student also scores the features that then drop out, so the key shows them."""
    if not exercise.countable:
        return given_candidates(split)
    return [
        each for each in split.working.candidates if each.exclusion in (None, "penalty", "no-gain") and each.branches
    ]


def score_form(exercise: Exercise, split: WorkedSplit) -> SheetTable:
    """With every feature, so that it does not give away which are used up, unless the counts are given."""
    header, rows = _header(exercise), []
    if exercise.countable:
        rows = [(exercise.names.feature(each.name), *[""] * (len(header) - 1)) for each in exercise.table.features]
    for candidate in () if exercise.countable else given_candidates(split):
        figures = _figures(exercise, candidate)
        blank = (text if name == "penalty" or not is_listed(candidate) else "" for name, text in figures.items())
        rows.append((exercise.names.feature(candidate.feature), _branches(exercise, split, candidate, False), *blank))
    return figure_table(exercise, header, rows, wide=1, form=True)


def score_key(exercise: Exercise, split: WorkedSplit) -> SheetTable:
    shown = compared(exercise, split)
    rows = [
        (
            exercise.names.feature(each.feature) + " *" * (each.valid and each.reaches_average is False),
            _branches(exercise, split, each, True),
            *_figures(exercise, each).values(),
        )
        for each in shown
    ]
    return figure_table(exercise, _header(exercise), rows, wide=1, marked=shown.index(split.winner))


def _columns(exercise: Exercise) -> list[str]:
    if exercise.criterion != "gain-ratio":
        return [exercise.criterion]
    penalised = exercise.algorithm.penalises_cuts and exercise.has_numbers
    return ["gain", *["penalty"] * penalised, "information", "gain-ratio"]


def _header(exercise: Exercise) -> Cells:
    words, table = exercise.names.words, exercise.table
    own = {"penalty": exercise.say("penalty"), "information": words("working.split_information")}
    figures = (own.get(name) or words(f"working.score.{name}") for name in _columns(exercise))
    kind = "numbers" if table.is_regression else "counts" if table.weights is None else "weights"
    if exercise.countable and (exercise.algorithm.two_way or exercise.has_numbers):
        kind = f"best_{kind}"
    return (words("working.feature"), exercise.say(f"branches.{kind}"), *figures)


def _figures(exercise: Exercise, candidate: Candidate) -> dict[str, str]:
    own = {"gain": candidate.gain, "penalty": candidate.mdl_correction, "information": candidate.split_information}
    figure = exercise.solution.formulas.figure
    figures = {name: figure(own.get(name, candidate.score)) for name in _columns(exercise)}
    return figures | dict.fromkeys(["information", "gain-ratio"] * (candidate.exclusion == "penalty"), "–")


def _branches(exercise: Exercise, split: WorkedSplit, candidate: Candidate, solved: bool) -> str:
    branches = [each for each in candidate.branches if each.samples]
    if not is_listed(candidate):
        return exercise.say("branches.too_many", count=len(branches))
    labels = [exercise.branch_label(split, candidate, each) for each in branches]
    if exercise.table.is_regression:
        figure = exercise.solution.formulas.figure
        facts = [
            exercise.say(
                "branches.solved",
                n=exercise.counts_text([each.samples]),
                mean=figure(each.mean),
                error=figure(each.squared_error),
            )
            if solved
            else sums_text(exercise, each)
            for each in branches
        ]
        return "\n".join(
            exercise.say("labelled", label=label, text=text) for label, text in zip(labels, facts, strict=True)
        )
    counts = [each.counts for each in branches]
    if candidate.has_missing:
        labels.append(exercise.names.words("rule.missing"))
        counts.append(candidate.missing.counts)
    texts = (f"{label}\u00a0({exercise.counts_text(each)})" for label, each in zip(labels, counts, strict=True))
    return exercise.names.phrases.join(texts)

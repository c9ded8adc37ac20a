"""The questions on growing the tree: each split's table of candidates, blank or filled in, and the sums behind it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from dtviz.diagram.content.formatting import fixed
from dtviz.documents.exercises.quiz import Answer, choice_answer, number_answer
from dtviz.documents.exercises.sheets.exercise import Exercise
from dtviz.documents.exercises.sheets.pruning import pre_pruning_blocks
from dtviz.documents.exercises.sheets.tables import figure_table, strips
from dtviz.documents.math import Formula, Maths, atom, bracketed, formula, fraction, maths, number, squared
from dtviz.documents.model import Blanks, Block, Cells, Equations, Paragraph, Points, Question, Space, TextTable
from dtviz.documents.worked.formulas import figure_text, trimmed_text
from dtviz.documents.worked.solution import WorkedSplit, fullest_branches
from dtviz.documents.worked.wording import prediction_at
from dtviz.learn.working.scoring import LOWEST_WINS, Candidate, CandidateBranch, RowSet
from dtviz.table.model import Numeric
from dtviz.table.values import number_text
from dtviz.tree.walk import is_leaf

_IMPURITY_MARKS, _ROOT_MARKS, _SPLIT_MARKS, _PRE_PRUNING_MARKS = 2, 6, 5, 2
_FIRST_SPLIT_QUESTION = 2
_WORKING_ROOM, _THRESHOLD_ROOM = 48, 80
_MOST_OUTCOMES = 12
_MOST_GIVEN = 5
# A candidate with more counts than this has its score given instead.
_MOST_COUNTS = 120
_MOST_WORKED, _MOST_BRANCHES = 10, 6
_NAME_EMS = 28


def impurity_question(exercise: Exercise, answers: bool) -> Question:
    root = exercise.explanation.node(0)
    ask = exercise.say("ask.mean" if exercise.table.is_regression else "ask.impurity", impurity=exercise.impurity_name)
    blocks = [Equations((_impurity_worked(exercise, root),)) if answers else Space(_WORKING_ROOM)]
    return exercise.question(exercise.sentences(ask, given_figures(exercise, root)), _IMPURITY_MARKS, blocks)


def split_question(exercise: Exercise, split: WorkedSplit, answers: bool, numbered: bool = True) -> Question:
    """Unless the questions are `numbered`, the key does not refer to later ones."""
    wording, working = exercise.wording, split.working
    values = {"score": exercise.say(f"score_of.{exercise.criterion}"), "impurity": exercise.impurity_name}
    named = not (exercise.whole and exercise.countable)
    if not split.node:
        ask = [exercise.say("ask.root", **values)]
    elif named:
        ask = [exercise.say("ask.named", where=split.where, **values), given_figures(exercise, working)]
    else:
        ask = [exercise.say("ask.next", **values)]
    ask.append(given_average(exercise, split))

    blocks: list[Block] = []
    if answers:
        blocks += _worked_key(exercise, split)
    else:
        found = [exercise.say("blank.branch")] * (not named) + [exercise.say("blank.rows")] * exercise.countable
        blocks += [Blanks((*found, exercise.say(f"blank.{exercise.criterion}")))] if split.node else []
        average = [exercise.say("blank.average")] * (exercise.traits.needs_average_gain and exercise.countable)
        if exercise.countable and exercise.has_numbers:
            blocks += [Paragraph(exercise.say("thresholds"), "aside"), Space(_THRESHOLD_ROOM)]
        blocks += [_score_form(exercise, split), Blanks((*average, exercise.say("blank.choice")))]
    marks = _SPLIT_MARKS if split.node else _ROOT_MARKS
    if exercise.pruning == "pre":
        ask.append(exercise.say("ask.pre"))
        blocks += pre_pruning_blocks(exercise, split, answers)
        marks += _PRE_PRUNING_MARKS
    if answers and all(
        each.node != split.node or each.outcome == "kept" for each in exercise.decisions if each.method == "pre"
    ):
        empty = exercise.explanation.options.empty_branches
        branches, rest = fullest_branches(split.winner, _MOST_OUTCOMES, empty)
        outcomes = [
            f"{split.label(split.winner, each)} → {_outcome(exercise, split, each, numbered)}" for each in branches
        ]
        blocks.append(Points((*outcomes, *[wording.words("figure.more", count=rest)] * bool(rest))))
    return exercise.question(exercise.sentences(*ask), marks, blocks)


def given_figures(exercise: Exercise, rows: RowSet) -> str:
    if exercise.countable:
        return ""
    if exercise.table.is_regression:
        return exercise.say("ask.given_sums", sums=_sums_text(exercise, rows))
    key = "ask.given_counts" if exercise.table.weights is None else "ask.given_weights"
    return exercise.say(key, counts=exercise.counts_text(rows.counts))


def given_average(exercise: Exercise, split: WorkedSplit) -> str:
    if exercise.countable or (average := split.working.average_gain) is None:
        return ""
    return exercise.say("ask.average", value=exercise.formulas.figure(average))


def choice_of_split(exercise: Exercise, split: WorkedSplit, number: int) -> Answer:
    features = [*exercise.table.columns] if exercise.countable else [each.feature for each in compared(exercise, split)]
    names = list(map(exercise.wording.name, features))
    return choice_answer(f"split {number}", exercise.say("quiz.choice"), names, features.index(split.winner.feature))


def best_score(exercise: Exercise, split: WorkedSplit, number: int) -> Answer:
    label = exercise.say("quiz.best", score=exercise.score_name)
    return figure_answer(exercise, f"best {number}", label, split.winner.score)


def figure_answer(exercise: Exercise, key: str, label: str, value: float) -> Answer:
    decimals = max(exercise.formulas.digits, exercise.style.digits)
    return number_answer(key, label, value, tolerance(exercise, value), decimals)


def _worked_key(exercise: Exercise, split: WorkedSplit) -> Iterator[Block]:
    working = split.working
    if split.node:
        yield Paragraph(exercise.wording.facts(split.where, _rows_of(exercise, split)), "strong")
        yield Equations((_impurity_worked(exercise, working),))
    yield _score_key(exercise, split)
    notes = [_average(exercise, split), *(split.left_out() if exercise.countable else ())]
    if any(notes):
        yield Paragraph(exercise.sentences(*notes), "aside")
    yield from _tried_splits(exercise, split)
    yield _calculations(exercise, split)
    finding = split.tie() or [exercise.wording.words("working.sentence", text=split.finding())]
    yield Paragraph(exercise.sentences(*finding), "strong")
    if remarks := exercise.sentences(*_other_answers(exercise, split)):
        yield Paragraph(remarks)


def _rows_of(exercise: Exercise, split: WorkedSplit) -> str:
    """The rows by id. One that a missing value has shared out has its weight beside it."""
    table, working = exercise.table, split.working
    if not exercise.countable:
        return ""
    shares = working.weights if table.counts is None else working.weights / table.counts[working.rows]
    ids = [
        exercise.wording.row_id(table, row) + ("" if share > 1 - 1e-9 else f"\u00a0(×{fixed(share, 3)})")
        for row, share in zip(working.rows.tolist(), shares.tolist(), strict=True)
    ]
    return exercise.say("rows", ids=", ".join(ids))


def _average(exercise: Exercise, split: WorkedSplit) -> str:
    if (average := split.working.average_gain) is None:
        return ""
    key = "net_average" if any(each.mdl_correction for each in split.candidates) else "average"
    sentence = exercise.say(key, value=exercise.formulas.figure(average))
    starred = any(each.reaches_average is False for each in split.candidates)
    return exercise.sentences(sentence, exercise.say("below_average") if starred else "")


def _other_answers(exercise: Exercise, split: WorkedSplit) -> Iterator[str]:
    """Ties that the marker should accept, and near ties that rounding may hide."""
    winner, best, name = split.winner, split.winner.score, exercise.wording.quoted_name
    if split.ties:
        yield exercise.say("also_right", features=exercise.features_text(split.ties))
    scores = list(winner.curve.scores) if winner.curve else [each.score for each in winner.groupings]
    lowest = exercise.criterion in LOWEST_WINS
    top = (min if lowest else max)(scores, default=0)
    if exercise.countable and sum(abs(each - top) <= 1e-9 * max(abs(top), 1) for each in scores) > 1:
        yield exercise.say("also_right_cut", feature=name(winner.feature))
    close = [
        each
        for each in split.rivals
        if each.reaches_average is not False and abs(each.score - best) <= tolerance(exercise, best)
    ]
    if close:
        rival = min(close, key=lambda each: abs(each.score - best))
        figure = replace(exercise.formulas, digits=exercise.style.digits + 1).telling_apart([best, rival.score]).figure
        names = {"winner": name(winner.feature), "rival": name(rival.feature)}
        yield exercise.say("close", best=figure(best), second=figure(rival.score), **names)


def _outcome(exercise: Exercise, split: WorkedSplit, branch: CandidateBranch, numbered: bool) -> str:
    tree, child = exercise.unpruned, split.child(branch)
    for question, later in enumerate(exercise.splits, _FIRST_SPLIT_QUESTION):
        if later.node == child:
            return exercise.say("outcome.open", number=question) if numbered else split.outcome(branch)
    if exercise.table.is_regression:
        return exercise.say("outcome.mean", value=exercise.formulas.figure(float(prediction_at(tree, child))))
    if is_leaf(tree, child):
        return split.outcome(branch)
    return exercise.say("outcome.not_asked", label=exercise.wording.answer_at(tree, child))


def is_listed(candidate: Candidate) -> bool:
    return sum(len(branch.counts) for branch in candidate.branches if branch.samples) <= _MOST_COUNTS


def compared(exercise: Exercise, split: WorkedSplit) -> list[Candidate]:
    """The best few, if the counts are given. Otherwise a student also scores the features that then drop out."""
    if not exercise.countable:
        return split.best(_MOST_GIVEN)
    return [
        each for each in split.working.candidates if each.exclusion in (None, "penalty", "no-gain") and each.branches
    ]


def _score_form(exercise: Exercise, split: WorkedSplit) -> TextTable:
    """With every feature, so that it does not give away which are used up, unless the counts are given."""
    header, rows = _header(exercise), []
    if exercise.countable:
        rows = [(exercise.wording.name(each.name), *[""] * (len(header) - 1)) for each in exercise.table.features]
    for candidate in () if exercise.countable else compared(exercise, split):
        figures = _figures(exercise, candidate)
        blank = (text if name == "penalty" or not is_listed(candidate) else "" for name, text in figures.items())
        rows.append((exercise.wording.name(candidate.feature), _branches(exercise, split, candidate, False), *blank))
    return figure_table(exercise, header, rows, wide=1, form=True)


def _score_key(exercise: Exercise, split: WorkedSplit) -> TextTable:
    shown = compared(exercise, split)
    rows = [
        (
            exercise.wording.name(each.feature) + " *" * (each.valid and each.reaches_average is False),
            _branches(exercise, split, each, True),
            *_figures(exercise, each).values(),
        )
        for each in shown
    ]
    return figure_table(exercise, _header(exercise), rows, wide=1, marked=shown.index(split.winner))


def _columns(exercise: Exercise) -> list[str]:
    if exercise.criterion != "gain-ratio":
        return [exercise.criterion]
    penalised = exercise.traits.penalises_cuts and exercise.has_numbers
    return ["gain", *["penalty"] * penalised, "information", "gain-ratio"]


def _header(exercise: Exercise) -> Cells:
    words, table = exercise.wording.words, exercise.table
    own = {"penalty": exercise.say("penalty"), "information": words("working.split_information")}
    figures = (own.get(name) or words(f"working.score.{name}") for name in _columns(exercise))
    kind = "numbers" if table.is_regression else "counts" if table.weights is None else "weights"
    if exercise.countable and (exercise.traits.two_way or exercise.has_numbers):
        kind = f"best_{kind}"
    return (words("working.feature"), exercise.say(f"branches.{kind}"), *figures)


def _figures(exercise: Exercise, candidate: Candidate) -> dict[str, str]:
    own = {"gain": candidate.gain, "penalty": candidate.mdl_correction, "information": candidate.split_information}
    figure = exercise.formulas.figure
    figures = {name: figure(own.get(name, candidate.score)) for name in _columns(exercise)}
    return figures | dict.fromkeys(["information", "gain-ratio"] * (candidate.exclusion == "penalty"), "–")


def _branches(exercise: Exercise, split: WorkedSplit, candidate: Candidate, solved: bool) -> str:
    branches = [each for each in candidate.branches if each.samples]
    if not is_listed(candidate):
        return exercise.say("branches.too_many", count=len(branches))
    labels = [split.label(candidate, each) for each in branches]
    if exercise.table.is_regression:
        facts = ((_solved_text if solved else _sums_text)(exercise, each) for each in branches)
        return "\n".join(map(exercise.labelled, labels, facts))
    counts = [each.counts for each in branches]
    if candidate.has_missing:
        labels.append(exercise.wording.words("rule.missing"))
        counts.append(candidate.missing.counts)
    texts = (f"{label}\u00a0({exercise.counts_text(each)})" for label, each in zip(labels, counts, strict=True))
    return exercise.wording.facts(*texts) if exercise.traits.two_way else exercise.wording.join(texts)


def _solved_text(exercise: Exercise, rows: RowSet) -> str:
    mean, error = map(exercise.formulas.figure, (rows.mean, rows.squared_error))
    return exercise.say("branches.solved", n=exercise.counts_text([rows.samples]), mean=mean, error=error)


def _sums_text(exercise: Exercise, rows: RowSet) -> str:
    size, total, squares = _sums(exercise, rows)
    key = "sums" if exercise.table.weights is None else "weighted_sums"
    return exercise.say(key, n=size, total=total, squares=squares)


def _impurity_worked(exercise: Exercise, rows: RowSet, name: Maths = ()) -> tuple[Formula, ...]:
    """The entropy or Gini impurity of some rows, or else their mean and then their squared error."""
    formulas = exercise.formulas
    if not exercise.table.is_regression:
        return (formulas.impurity_worked(rows, name),)
    size, total, squares = map(number, _sums(exercise, rows))
    base = bracketed(total) if total[0].text.startswith("−") else total

    def lines(decimals: int) -> list[Formula]:
        mean, error = (
            maths("=", atom("result", figure_text(each, decimals))) for each in (rows.mean, rows.squared_error)
        )
        return [
            formula(maths(atom("variable", "c"), "=", fraction(total, size), mean)),
            formula(maths(formulas.measure_of(name), "="), maths(squares, "−", fraction(squared(base), size)), error),
        ]

    return tuple(formulas.lines(lines))


def _sums(exercise: Exercise, rows: RowSet) -> list[str]:
    """n, Σy and Σy², with enough decimals that the difference between the last two survives."""
    target = exercise.table.target
    assert isinstance(target, Numeric), "only a number has sums"
    values = target.numbers[rows.rows]
    sums = (rows.samples, float(rows.weights @ values), float(rows.weights @ values**2))
    decimals = (min(2 * exercise.style.digits + 2, max(14 - len(f"{abs(each):.0f}"), 1)) for each in sums)
    return [trimmed_text(each, places) for each, places in zip(sums, decimals, strict=True)]


def tolerance(exercise: Exercise, score: float) -> float:
    """How far a student's figure may be out, if each step is rounded to the decimals that the sheet asks for."""
    unit = 10.0**-exercise.style.digits
    if exercise.criterion == "squared-error":
        return max(5 * unit, abs(score) / 1000)
    return (5 if exercise.criterion == "gain-ratio" else 2) * unit


def _tried_splits(exercise: Exercise, split: WorkedSplit) -> Iterator[Block]:
    """The score of every threshold and every grouping that a student has to try."""
    wording, figure = exercise.wording, exercise.formulas.figure
    for candidate in _worked_candidates(exercise, split) if exercise.countable else ():
        column, label = exercise.table.columns[candidate.feature], wording.name(candidate.feature)
        if candidate.curve:
            cuts = [f"≤\u00a0{number_text(float(f'{each:.12g}'), column.kind)}" for each in candidate.curve.cuts]
            pairs = list(zip(cuts, map(figure, candidate.curve.scores), strict=True))
        else:
            groups = (
                wording.join(map(partial(wording.value, column.name), each.values)) for each in candidate.groupings
            )
            names = (exercise.say("against_rest", values=group) for group in groups)
            pairs = [(name, figure(each.score)) for name, each in zip(names, candidate.groupings, strict=True)]
        if len(pairs) > 1:
            yield from strips(exercise, (label, exercise.cut_score_name), pairs)


def _calculations(exercise: Exercise, split: WorkedSplit) -> Equations:
    """The winner from its branches up, and at the root the score of every other candidate too."""
    formulas, lines = exercise.formulas, []
    for branch in fullest_branches(split.winner, _MOST_BRANCHES)[0]:
        if exercise.table.is_regression or branch.impurity(exercise.criterion):
            label = exercise.wording.short(split.label(split.winner, branch), _NAME_EMS)
            lines.append(_impurity_worked(exercise, branch, atom("words", label)))
    for candidate in sorted(_worked_candidates(exercise, split), key=lambda each: each is not split.winner):
        name = exercise.wording.short(exercise.wording.name(candidate.feature), _NAME_EMS)
        if candidate.has_missing and exercise.criterion != "gini":
            known = atom("words", exercise.say("known", feature=name))
            lines.append(_impurity_worked(exercise, candidate.known, known))
        lines += [(each,) for each in formulas.score_worked(candidate, name)]
        if candidate.mdl_correction and exercise.countable:
            head = maths(atom("words", exercise.say("penalty")), "=")
            lines.append((formula(head, *formulas.penalty_worked(candidate).pieces),))
        if exercise.criterion == "gain-ratio" and candidate.valid:
            lines += [(each,) for each in formulas.ratio_worked(candidate, name)]
    return Equations(tuple(lines))


def _worked_candidates(exercise: Exercise, split: WorkedSplit) -> list[Candidate]:
    candidates = compared(exercise, split)
    return candidates if not split.node and len(candidates) <= _MOST_WORKED else [split.winner]

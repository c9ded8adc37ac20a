"""All that a student needs to arrive at the key: every rule that it follows, the formulas and the logarithms."""

from collections.abc import Iterator
from math import log2

from dtviz.diagram.content.formatting import fixed
from dtviz.documents.exercises.sheets.exercise import MOST_ROWS, Exercise
from dtviz.documents.exercises.sheets.growing import compared, is_listed
from dtviz.documents.exercises.sheets.tables import strips
from dtviz.documents.math import (
    Formula,
    atom,
    formula,
    indexed,
    maths,
    variable,
)
from dtviz.documents.model import Block, Equations, Paragraph
from dtviz.learn.grower.scores import C45_MANY_VALUES
from dtviz.learn.working.scoring import LOWEST_WINS
from dtviz.table.model import Categorical

_MOST_LOGARITHMS = 60


def rules_of(exercise: Exercise) -> tuple[str, ...]:
    if not (worked := exercise.ensemble):
        return _tree_rules(exercise)
    rules = worked.say("rules").split("\n")
    if worked.coded:
        rules.append(worked.say("coded", label=worked.coded))
    if worked.ensemble.is_bagged:
        return (*rules, *_tree_rules(exercise))
    digits = worked.formulas.digits
    return (*rules, exercise.say("rule.digits" if digits else "rule.whole", count=digits))


def _tree_rules(exercise: Exercise) -> tuple[str, ...]:
    """Where the questions give the counts, the rules for finding them are left out."""
    choosing = [_choosing(exercise), _ties(exercise), _missing_values(exercise)]
    growing = [_splitting(exercise), _thresholds(exercise), _penalty(exercise), *choosing, _stopping(exercise)]
    rules = [*(growing if exercise.countable else choosing), _leaves(exercise), _pruning(exercise), _figures(exercise)]
    return tuple(text for each in rules if (text := exercise.sentences(*each)))


def _splitting(exercise: Exercise) -> Iterator[str]:
    say, categories = exercise.say, [each for each in exercise.table.features if isinstance(each, Categorical)]
    if exercise.table.counts is not None:
        yield say("rule.counted", column=exercise.wording.quoted(exercise.wording.words("slides.count")))
    if categories:
        yield say("rule.groups" if exercise.traits.two_way else "rule.each_value")
    if exercise.traits.min_branch:
        yield say("rule.c45_branches", count=exercise.traits.min_branch)
    if exercise.traits.two_way:
        for column in (each for each in categories if each.ordered and len(each.values) > 2):
            values = exercise.wording.join(exercise.wording.value(column.name, each) for each in column.values)
            yield say("rule.ordered", feature=exercise.wording.quoted_name(column.name), values=values)
        if (least := exercise.explanation.options.min_leaf or 1) > 1:
            yield say("rule.min_leaf", count=least)


def _thresholds(exercise: Exercise) -> Iterator[str]:
    say, table = exercise.say, exercise.table
    if not exercise.has_numbers:
        return
    yield say("rule.numbers", score=exercise.cut_score_name)
    if (least := exercise.traits.min_branch) and table.samples / 10 / len(table.classes.values) > least:
        yield say("rule.c45_sides", classes=len(table.classes.values))


def _penalty(exercise: Exercise) -> Iterator[str]:
    if exercise.traits.penalises_cuts and exercise.has_numbers:
        yield exercise.say("rule.c45_numbers")


def _choosing(exercise: Exercise) -> Iterator[str]:
    say, table = exercise.say, exercise.table
    if not exercise.traits.needs_average_gain:
        yield say("rule.lowest" if exercise.criterion in LOWEST_WINS else "rule.highest", score=exercise.score_name)
    elif not exercise.countable:
        yield say("rule.c45_given")
    else:
        yield say("rule.c45_choice")
        limit = C45_MANY_VALUES * table.samples - 1e-6
        many = [each.name for each in table.features if isinstance(each, Categorical) and len(each.values) > limit]
        if 0 < len(many) < len(table.features):
            yield say("rule.c45_many", features=exercise.features_text(many))


def _ties(exercise: Exercise) -> Iterator[str]:
    say, prefer = exercise.say, exercise.explanation.options.prefer
    yield say("rule.ties" if exercise.countable else "rule.ties_given")
    if prefer:
        yield say("rule.prefer", features=exercise.features_text(prefer))


def _missing_values(exercise: Exercise) -> Iterator[str]:
    say = exercise.say
    if not exercise.has_missing:
        return
    if exercise.traits.two_way:
        if exercise.countable:
            yield say("rule.missing_cart")
        return
    if exercise.countable:
        yield say("rule.missing_mark")
    yield say("rule.missing_gini" if exercise.criterion == "gini" else "rule.missing_gain")
    if exercise.criterion == "gain-ratio":
        yield say("rule.missing_ratio")
    yield say("rule.missing_shared")
    if exercise.traits.splits_without_gain and exercise.countable:
        yield say("rule.missing_one_class")


def _stopping(exercise: Exercise) -> Iterator[str]:
    say, explanation = exercise.say, exercise.explanation
    options, stopping = explanation.options, explanation.algorithm.growth.stopping
    yield say("rule.pure_numbers" if exercise.table.is_regression else "rule.pure")
    if not exercise.traits.splits_without_gain or not options.min_gain:
        yield say(f"rule.stop_{exercise.traits.name}", impurity=exercise.impurity_name)
    else:
        yield say("rule.stop_undivided")
    if options.max_depth is not None:
        yield say("rule.max_depth", count=options.max_depth)
    if stopping.min_samples > 1:
        yield say("rule.min_samples", count=stopping.min_samples)
    elif stopping.min_samples and exercise.has_missing:
        yield say("rule.min_weight")
    if options.min_gain:
        yield say("rule.min_gain", bits=f"{options.min_gain:g}")
    if explanation.algorithm.simplify:
        yield say("rule.collapse")


def _leaves(exercise: Exercise) -> Iterator[str]:
    say, table = exercise.say, exercise.table
    if not exercise.whole or not exercise.countable:
        yield say("rule.only_asked")
    if table.is_regression:
        yield say("rule.mean")
        return
    yield say("rule.majority", classes=_classes_text(exercise))
    if not exercise.traits.two_way and exercise.has_categories:
        yield say("rule.empty" if exercise.explanation.options.empty_branches else "rule.no_empty")


def _pruning(exercise: Exercise) -> Iterator[str]:
    say = exercise.say
    if exercise.pruning:
        yield say(f"rule.{exercise.pruning}")
    elif exercise.traits.own_pruning and exercise.countable:
        yield say(f"rule.unpruned_{exercise.traits.name}")
    if (exercise.pruning or exercise.ensemble) and exercise.traits.two_way and exercise.has_categories:
        yield say("rule.unseen_cart")


def _figures(exercise: Exercise) -> Iterator[str]:
    say = exercise.say
    yield say("rule.digits", count=exercise.style.digits)
    if not exercise.table.is_regression:
        key = "rule.class_order" if exercise.table.weights is None else "rule.weight_order"
        yield say(key, classes=_classes_text(exercise, "\u00a0/ "))


def _classes_text(exercise: Exercise, separator: str | None = None) -> str:
    wording = exercise.wording
    classes = [wording.answer(each) for each in exercise.table.classes.values]
    return separator.join(classes) if separator else wording.join(map(wording.quoted, classes))


def formulas_of(exercise: Exercise) -> Equations:
    if (worked := exercise.ensemble) and not worked.ensemble.is_bagged:
        return Equations((tuple(worked.definitions()),))
    notation, criterion = exercise.formulas.notation, exercise.criterion
    lines: list[tuple[Formula, ...]]
    if criterion == "squared-error":
        weighted = exercise.table.sizes is not None
        definitions = notation.squared_error_defined(weighted), notation.split_error_defined()
        lines = [definitions, (notation.squared_error_from_sums(weighted),)]
        symbols = {"mean": variable("c"), "n": variable("n")}
        if weighted:
            symbols["w"] = indexed(variable("w"), variable("i"))
    else:
        symbols = {
            "share": indexed(variable("p"), variable("k")),
            "branch": indexed(variable(notation.rows), variable("v")),
        }
        if criterion == "gini":
            lines = [(notation.gini_defined(), notation.gini_index_defined())]
        else:
            lines = [(notation.entropy_defined(), notation.conditional_entropy_defined()), (notation.gain_defined(),)]
        if criterion == "gain-ratio":
            lines.append((notation.information_defined(), notation.gain_ratio_defined()))
    legend = tuple(
        formula(maths(symbol, atom("words", exercise.say(f"symbol.{key}")))) for key, symbol in symbols.items()
    )
    return Equations((*lines, legend))


def logarithms_of(exercise: Exercise) -> list[Block]:
    if exercise.criterion not in ("gain", "gain-ratio"):
        return []
    needed, table = _needed_numbers(exercise), exercise.table
    whole = sorted(int(each) for each in needed if each == int(each) and each > 0)
    if table.samples <= MOST_ROWS and table.weights is None:
        whole = list(range(1, table.samples + 1))  # a list of only those needed would give the counts away
    elif exercise.countable or len(whole) > _MOST_LOGARITHMS or not needed <= {0, *whole}:
        whole = []
    blocks: list[Block] = []
    if whole:
        pairs = [(str(each), fixed(log2(each), exercise.style.digits + 1)) for each in whole]
        blocks += strips(exercise, ("n", "log₂ n"), pairs)
    enough = needed <= {0, *whole}
    return [*blocks, Paragraph(exercise.say("logarithms.table" if enough else "logarithms.calculator"), "aside")]


def _needed_numbers(exercise: Exercise) -> set[float]:
    """Those whose logarithms the questions take."""
    root = exercise.explanation.node(0)
    needed = {root.samples, *root.counts}
    for split in exercise.splits:
        needed |= {split.working.samples, *split.working.counts}
        for candidate in split.candidates if exercise.countable else filter(is_listed, compared(exercise, split)):
            needed |= {candidate.known.samples, candidate.missing.samples, *candidate.known.counts}
            needed |= {count for branch in candidate.branches for count in (branch.samples, *branch.counts)}
    return {round(each, 9) for each in needed}

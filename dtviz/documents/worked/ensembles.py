"""An ensemble worked by hand: its formulas, each round's sums, and the votes. Slides and exercises share them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from math import exp
from typing import Any

import numpy as np

from dtviz.diagram.content.formatting import decimals_for
from dtviz.diagram.content.wording import Wording
from dtviz.diagram.style import Style
from dtviz.documents.math import (
    EXP,
    LN,
    Formula,
    Maths,
    atom,
    bracketed,
    definition,
    formula,
    fraction,
    indexed,
    maths,
    number,
    power,
    summed,
    variable,
)
from dtviz.documents.worked.formulas import (
    Formulas,
    added_terms,
    figure_term,
    figure_text,
    result_term,
    signed_term,
    sum_terms,
)
from dtviz.documents.worked.solution import Solution
from dtviz.errors import OptionError, TableError, log, quoted
from dtviz.learn.criteria import Array
from dtviz.learn.options import LearnOptions
from dtviz.learn.training import train
from dtviz.learn.working.ensembles import LEARNING_RATE, Ensemble, Member, seeded
from dtviz.options import given_options, option_text
from dtviz.table.model import Numeric, Table
from dtviz.tree.algorithms import CART
from dtviz.tree.route import route
from dtviz.tree.walk import Node, is_leaf

_USED_OPTIONS = ("max_depth", "min_leaf", "prefer", "seed")
_ONE, _RATE, _HALF = number("1"), number(f"{LEARNING_RATE:g}"), fraction(number("1"), number("2"))
_ERROR, _ALPHA, _WEIGHT, _MODEL, _TREE, _RESIDUAL, _ROW, _ROUND = map(variable, "eαwFhrim")


def ensemble_options(kind: str, options: LearnOptions, depth: int | None) -> LearnOptions:
    """How each tree is grown: by CART, unpruned, and to this `depth` unless the user gives one."""
    used = _USED_OPTIONS + ("algorithm",) * bool(options.selected and options.selected.two_way)
    if foreign := [name for name in given_options(options) if name not in used]:
        raise OptionError(
            f"{option_text('ensemble', kind)} grows unpruned CART trees. Leave out {option_text(foreign[0])}."
        )
    depth = depth if options.max_depth is None else options.max_depth
    return replace(
        options, algorithm=CART.name, prune=False, min_leaf=options.min_leaf or 1, max_depth=depth, seed=None
    )


def check_suits(kind: str, table: Table) -> None:
    option = option_text("ensemble", kind)
    if table.weights is not None:
        raise OptionError(f"{option} takes rows that count alike. Leave out {option_text('weight')}.")
    if kind == "adaboost" and table.is_regression:
        raise TableError(f"{option} predicts classes. For a number, give {option_text('ensemble', 'boosting')}.")
    if kind == "boosting" and not table.is_regression and len(table.classes.values) != 2:
        raise TableError(f"{option} takes a number or two classes. Give {option_text('ensemble', 'adaboost')}.")
    if len(table.features) < 1 + (kind == "forest"):
        raise TableError(f"{option} needs more features than {quoted(table.name)} has.")


def ensemble_table(kind: str, table: Table, most_rows: int, seed: int) -> Table:
    """The table with each row written out, or a sample of it if it is too long, checked to suit the method."""
    check_suits(kind, table)
    table = replace(table, groups=None, group_column=None)
    if table.samples <= most_rows:
        return table.repeated()
    log.info(
        f"The lesson uses {most_rows} of the {table.samples:,} rows, numbered afresh. {option_text('seed')} picks them."
    )
    drawn = seeded(seed).choice(table.samples, most_rows, replace=False)
    ends = np.arange(1, len(table) + 1) if table.counts is None else np.cumsum(table.counts)
    sample = table.take(ends.searchsorted(np.sort(drawn), side="right"))
    return replace(sample, counts=None, row_ids=None, row_numbers=None)


def as_numbers(kind: str, table: Table, style: Style) -> tuple[Table, str]:
    """For gradient boosting, two classes become 1 and 0. Also gives the name of the class that is 1, if any is."""
    if kind != "boosting" or table.is_regression:
        return table, ""
    wording = Wording(train(table, LearnOptions(algorithm=CART.name, max_depth=0)).tree, style, table)
    classes = table.classes
    code = 0 if wording.positive is None else classes.values.index(wording.positive)
    return replace(table, target=Numeric(classes.name, 1.0 * (classes.codes == code))), wording.outcome(
        classes.values[code]
    )


def check_has_trees(ensemble: Ensemble) -> None:
    if not ensemble.members or all(len(each.tree) == 1 for each in ensemble.members):
        raise TableError(
            f"{option_text('ensemble', ensemble.kind)} has nothing to combine here: one tree is already perfect, "
            f"or no split helps. Use another table or, if it was sampled, another {option_text('seed')}."
        )


@dataclass(frozen=True, eq=False)
class WorkedEnsemble:
    """The sums of an ensemble's trees. `coded` names the class that counts as 1, where there is one."""

    solution: Solution
    ensemble: Ensemble
    coded: str = ""

    @property
    def table(self) -> Table:
        return self.ensemble.table

    def say(self, key: str, /, **values: Any) -> str:
        """A phrase of this method or, failing that, one that all share. Some have a form for a numeric target."""
        wording, kind = self.solution.wording, self.ensemble.kind
        topics = (kind, "bagging" if self.ensemble.is_bagged else kind, "all")
        endings = ("_means", "") if self.table.is_regression else ("",)
        keys = [f"ensemble.{topic}.{key}{ending}" for topic in topics for ending in endings]
        found = next(each for each in keys if each in wording.words or f"{each}.other" in wording.words)
        sizes = {"rows": len(self.table), "trees": len(self.ensemble.members)}
        return wording.words(found, target=self.solution.target, rate=LEARNING_RATE, **sizes, **values)

    @property
    def formulas(self) -> Formulas:
        """Weights get one more decimal than other figures, and a target's numbers go by their spread."""
        formulas, table = self.solution.formulas, self.table
        if table.is_regression:
            return replace(formulas, digits=decimals_for(float(self.ensemble.truth.std())))
        return replace(formulas, digits=max(formulas.digits + 1, decimals_for(1 / len(table))))

    def row(self, row: int) -> str:
        return self.solution.wording.row_id(self.table, row)

    def rows(self, rows: Array) -> str:
        """The names of the rows in a list or a mask."""
        return self.solution.wording.row_ids(self.table, np.flatnonzero(rows) if rows.dtype == bool else rows)

    def answer(self, answer: float) -> str:
        """A class by its code, or a number. NaN is no answer."""
        if np.isnan(answer):
            return "–"
        if self.table.is_regression:
            return self.formulas.figure(answer)
        return self.solution.wording.answer(self.table.classes.values[int(answer)])

    def wrong(self, member: Member) -> Array:
        return member.predictions != self.ensemble.truth

    def leaves(self, member: Member) -> dict[Node, Array]:
        """The rows of the table in each leaf that has any."""
        reached = route(member.tree, self.table.columns, len(self.table))
        return dict(sorted((node, rows) for node, rows, _ in reached if is_leaf(member.tree, node) and len(rows)))

    def definitions(self) -> list[Formula]:
        if self.ensemble.kind == "boosting":
            earlier = indexed(_MODEL, maths(_ROUND, "−", _ONE))
            return [
                definition(maths(_RESIDUAL, "=", variable("y"), "−", earlier)),
                definition(maths(indexed(_MODEL, _ROUND), "=", earlier, "+", _RATE, "×", indexed(_TREE, _ROUND))),
            ]
        weight, total = indexed(_WEIGHT, _ROW), variable("Z")
        return [
            definition(maths(_ERROR, "=", summed(atom("words", self.say("wrong_rows"))), weight)),
            definition(maths(_ALPHA, "=", self._alpha(_ERROR))),
            definition(maths(weight, "←", fraction(maths(weight, "×", EXP, bracketed("±", _ALPHA)), total))),
        ]

    def never_drawn(self) -> Formula:
        """The chance that a bootstrap sample leaves out a given row."""
        size, formulas = len(self.table), self.solution.formulas
        digits = 3 if self.table.is_regression else formulas.digits
        chance = power(bracketed(_ONE, "−", fraction(_ONE, number(str(size)))), number(str(size)))
        return replace(formulas, digits=digits).line(lambda d: formula(chance, result_term((1 - 1 / size) ** size, d)))

    def error_worked(self, answers: Array) -> Formula:
        """The error over the rows that have an answer."""
        misses = (answers - self.ensemble.truth)[~np.isnan(answers)]
        size, error = number(str(len(misses))), self.ensemble.error(answers)
        if self.table.is_regression:
            formulas, name = self.squares, atom("name", "MSE")
            top = figure_term(float(misses @ misses), formulas.digits)
        else:
            formulas, name = self.solution.formulas, atom("words", self.say("error"))
            top = number(str(np.count_nonzero(misses)))
        return formulas.worked(name, lambda _: [fraction(top, size)], error)

    @property
    def squares(self) -> Formulas:
        """For squared errors, with three or four significant digits of the target's variance."""
        variance = float(self.ensemble.truth.var())
        return replace(self.formulas, digits=decimals_for(variance) + (variance < 100))

    def say_worked(self, member: Member) -> list[Formula]:
        """AdaBoost's weighted error, and the tree's say."""
        weights, counts = np.unique(member.before[self.wrong(member)].round(12), return_counts=True)

        def terms(d: int) -> list[Maths]:
            times = (maths(number(str(count)), "×") if count > 1 else () for count in counts)
            return added_terms(
                [maths(factor, figure_term(each, d)) for factor, each in zip(times, weights, strict=True)]
            )

        return [
            self._sum_worked(_ERROR, terms, counts.sum(), member.error),
            self.formulas.worked(_ALPHA, lambda d: [self._alpha(figure_term(member.error, d))], member.say),
        ]

    def weights_worked(self, member: Member) -> list[Formula]:
        """The sum that rescales the weights, and the new weight of the first wrong row and of the first right one."""
        wrong, error, alpha = self.wrong(member), member.error, member.say
        total = error * exp(alpha) + (1 - error) * exp(-alpha)

        def scaled(weight: float, sign: int, d: int) -> Maths:
            return maths(figure_term(weight, d), "×", EXP, bracketed(figure_term(sign * alpha, d)))

        def new_weight(row: int, sign: int) -> Formula:
            return self.formulas.worked(
                indexed(_WEIGHT, atom("words", self.row(row))),
                lambda d: [fraction(scaled(member.before[row], sign, d), figure_term(total, d))],
                member.after[row],
            )

        normaliser = self.formulas.worked(
            variable("Z"), lambda d: [scaled(error, 1, d), maths("+", scaled(1 - error, -1, d))], total
        )
        return [normaliser, new_weight(int(wrong.argmax()), 1), new_weight(int(wrong.argmin()), -1)]

    def closest_vote(self) -> int:
        """The row whose winning class has the least of the vote."""
        return int(self.ensemble.output().max(axis=1).argmin())

    def vote_worked(self, row: int) -> list[Formula]:
        """For each class that any tree gives the row, the sum of those trees' says."""
        lines = []
        for code in sorted({int(each.predictions[row]) for each in self.ensemble.members}):
            says = [each.say for each in self.ensemble.members if each.predictions[row] == code]
            head = self.say("vote_for", label=self.answer(code), row=self.row(row))
            lines.append(self._sum_worked(atom("words", head), partial(sum_terms, says), len(says), sum(says)))
        return lines

    def mean_worked(self, head: Maths, numbers: Array) -> Formula:
        total, size = float(numbers.sum()), number(str(len(numbers)))
        return self.formulas.worked(head, lambda d: [fraction(figure_term(total, d), size)], float(numbers.mean()))

    def start_worked(self) -> Formula:
        return self.mean_worked(indexed(_MODEL, number("0")), self.ensemble.truth)

    def leaves_worked(self, member: Member) -> list[Formula]:
        """Each leaf's value, the mean of its residuals."""
        wording = self.solution.wording
        lines = []
        for leaf, rows in self.leaves(member).items():
            where = atom("words", wording.short(wording.where(member.tree, leaf)))
            lines.append(self.mean_worked(maths(_TREE, bracketed(where)), member.before[rows]))
        return lines

    def step_worked(self, round: int, row: int) -> list[Formula]:
        """A row's prediction after a round of gradient boosting, counted from 1, and its new residual."""
        member, truth = self.ensemble.members[round - 1], self.ensemble.truth[row]
        before, after = truth - member.before[row], truth - member.after[row]

        of_row = bracketed(atom("words", self.say("row", row=self.row(row))))

        def signed(value: float, d: int) -> Maths:
            return signed_term(figure_text(value, d))

        def step(d: int) -> list[Maths]:
            return [maths(figure_term(before, d), "+", _RATE, "×", signed(member.predictions[row], d))]

        return [
            self.formulas.worked(maths(indexed(_MODEL, number(str(round))), of_row), step, after),
            self.formulas.worked(
                maths(_RESIDUAL, of_row),
                lambda d: [maths(figure_term(truth, d), "−", signed(after, d))],
                member.after[row],
            ),
        ]

    def _alpha(self, error: Maths) -> Maths:
        others = len(self.table.classes.values) - 1
        rest = maths(_ONE, "−", error)
        return maths(
            _HALF, LN, fraction(maths(number(str(others)), "×", bracketed(rest)) if others > 1 else rest, error)
        )

    def _sum_worked(self, head: Maths, terms: Callable[[int], list[Maths]], count: int, total: float) -> Formula:
        """A sum of one figure is only stated."""
        if count > 1:
            return self.formulas.worked(head, terms, total)
        return formula(head, result_term(float(total), self.formulas.digits))

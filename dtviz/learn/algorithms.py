"""ID3, C4.5 and CART as values: how each grows and prunes a tree, and which a table gets by default."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import compress
from math import ceil, inf, log2

import numpy as np

from dtviz.errors import OptionError, TableError, quoted
from dtviz.learn.criteria import ENTROPY, GINI, Array
from dtviz.learn.grower.encoding import Batch, EncodedTable
from dtviz.learn.grower.grow import Growth, grow
from dtviz.learn.grower.multiway import C45Splitter, MultiwaySplitter
from dtviz.learn.grower.nodes import OTHER, GrownNode, Stopping, splits_of
from dtviz.learn.grower.scores import C45_TOLERANCE, CART_TOLERANCE, C45Chooser, Chooser
from dtviz.learn.grower.two_way import TwoWaySplitter
from dtviz.learn.options import HOLD_OUT_METHODS, LearnOptions
from dtviz.learn.pruning.cost_complexity import CostComplexityPruner
from dtviz.learn.pruning.decisions import NoPruner, Pruner
from dtviz.learn.pruning.holdout import HoldOutPruner
from dtviz.learn.pruning.pessimistic import DEFAULT_CONFIDENCE, PessimisticPruner, collapse
from dtviz.learn.sampling import rows_outside_commonest
from dtviz.learn.skew import FEWEST_FOR_MEDIAN, capped_target
from dtviz.options import option_text
from dtviz.table.model import FEWEST_ROWS_OF_A_VALUE, MISSING, SMALL_TABLE_ROWS, Categorical, Column, Table
from dtviz.tree.algorithms import ALGORITHMS, C45, CART, ID3, Traits

_DEFAULT_MAX_LEAVES = 16
# Classes get a leaf and a half each, but the default tree is for reading, and counts no more than this many.
_MOST_CLASSES_WITH_LEAVES = 100
# Past this many, one fold has rows enough to show that every leaf of a small tree is real.
_ROWS_FOR_ONE_FOLD = 20_000

# ID3's full tree can be read with this many leaves, and trusted if they average this many rows.
_MOST_ID3_LEAVES = 24
_FEWEST_ROWS_PER_LEAF = 10
# Its leaves each give one answer, which is fair only if they leave no more than this share of the entropy.
_MOST_ENTROPY_LEFT = 0.25


@dataclass(frozen=True)
class Algorithm:
    """How a tree is made. `pruning` is pre, post, error, cost-complexity or None, and `simplify` ends the growing."""

    traits: Traits
    growth: Growth
    pruner: Pruner
    pruning: str | None = None
    simplify: Callable[[GrownNode], None] | None = None

    @property
    def name(self) -> str:
        return self.traits.name

    @property
    def criterion(self) -> str:
        return self.growth.chooser.criterion

    @property
    def cross_validates(self) -> bool:
        return isinstance(self.pruner, CostComplexityPruner) and self.pruner.alpha is None


def algorithm_named(name: str, options: LearnOptions, table: Table) -> Algorithm:
    """The table sets the defaults that depend on its size."""
    if table.is_regression:
        _check_suits_numbers(options, table)
    algorithm = {ID3: _id3, C45: _c45, CART: _cart}[ALGORITHMS[name]](options, table)
    if options.prune in HOLD_OUT_METHODS:
        return replace(algorithm, pruner=HoldOutPruner(str(options.prune)), pruning=str(options.prune))
    return algorithm


def is_textbook_example(table: Table) -> bool:
    return not table.is_regression and table.samples <= SMALL_TABLE_ROWS


def _id3(options: LearnOptions, table: Table) -> Algorithm:
    criterion = options.criterion or "gain"
    impurity = GINI if criterion == "gini" else ENTROPY
    for_reading = options.selected is None and not is_textbook_example(table)
    splitter = MultiwaySplitter(impurity, criterion == "gain-ratio", for_reading=for_reading)
    # Without a floor of one row, ID3 would go on splitting tiny fractions of the rows that have missing values.
    one_row = 1 if table.weights is None else table.weights.min() / np.average(table.weights, weights=table.counts)
    growth = Growth(splitter, Chooser(criterion), _stopping(options, one_row), options.empty_branches)
    return Algorithm(ID3, growth, NoPruner())


def _c45(options: LearnOptions, table: Table) -> Algorithm:
    stopping = replace(_stopping(options, 2 * C45.min_branch), weight_tolerance=C45_TOLERANCE)
    growth = Growth(C45Splitter(), C45Chooser(), stopping, options.empty_branches)
    if options.prune is False:
        return Algorithm(C45, growth, NoPruner(), None, collapse)
    return Algorithm(C45, growth, PessimisticPruner(options.confidence or DEFAULT_CONFIDENCE), "error", collapse)


def _cart(options: LearnOptions, table: Table) -> Algorithm:
    stopping = _stopping(options, 0)
    wanted = options.prune is True or (options.prune is None and not is_textbook_example(table))
    if wanted and options.alpha is None:
        classes = 1 if table.is_regression else len(table.classes.values)
        classes = _MOST_CLASSES_WITH_LEAVES if _has_too_many_classes(table, options) else classes
        max_leaves = options.max_leaves or max(_DEFAULT_MAX_LEAVES, ceil(1.5 * classes))
        one_fold_may_do = options.is_default and table.group_count > _ROWS_FOR_ONE_FOLD
        pruner = CostComplexityPruner(None, max_leaves, options.seed, one_fold_may_do)
        if options.max_depth is None:  # a tree of so few leaves seldom goes deeper, and reads badly if it does
            stopping = replace(stopping, max_depth=max(_DEFAULT_MAX_LEAVES, max_leaves) // 2)
    else:
        pruner = CostComplexityPruner(options.alpha or 0, options.max_leaves or inf)
    chooser = Chooser("squared-error" if table.is_regression else "gini", CART_TOLERANCE)
    if options.is_default and table.groups is not None:
        stopping = replace(stopping, min_groups=_min_groups(table))
    splitter = TwoWaySplitter(options.min_leaf or _default_min_leaf(table, options), options.is_default)
    growth = Growth(splitter, chooser, stopping, False)
    prunes = pruner.alpha != 0 or pruner.max_leaves < inf
    return Algorithm(CART, growth, pruner, "cost-complexity" if prunes else None)


def _has_too_many_classes(table: Table, options: LearnOptions) -> bool:
    """Whether some must go without a leaf. An option that belongs to CART leaves the size to the user."""
    classes = 1 if table.is_regression else len(table.classes.values)
    return options.selected is None and classes > _MOST_CLASSES_WITH_LEAVES


def _default_min_leaf(table: Table, options: LearnOptions) -> int:
    """Five rows or 0.5% of the table, but less in a tiny table, and few enough for a rare class to have leaves."""
    if is_textbook_example(table):
        return 1
    share = table.samples / 200
    if not table.is_regression and not _has_too_many_classes(table, options):
        sizes = np.bincount(table.classes.codes, table.counts)
        # A class of a handful of rows could not earn a leaf anyway.
        share = min(share, sizes[sizes >= 20].min(initial=table.samples) / 4)
    # The mean and the spread of one or two rows would give their values away.
    least = 3 if table.is_regression and (options.is_default or table.samples >= 12) else 1
    if options.is_default and table.groups is not None:
        # A smaller leaf would mostly lack the groups, and its node would then lose the split altogether.
        share = max(share, min(_min_groups(table) * table.samples / table.group_count, table.samples / 20))
    if options.is_default and capped_target(table) is not None:
        least = FEWEST_FOR_MEDIAN
    return max(least, min(5, table.samples // 10), int(share))


def _min_groups(table: Table) -> int:
    """Five groups in each leaf, but fewer where there are under 25 in all."""
    return min(5, max(2, table.group_count // 5), table.group_count)


def _stopping(options: LearnOptions, min_samples: float) -> Stopping:
    return Stopping(
        max_depth=inf if options.max_depth is None else options.max_depth,
        min_samples=min_samples if options.min_samples is None else options.min_samples,
        min_gain=options.min_gain or 0,
    )


def _check_suits_numbers(options: LearnOptions, table: Table) -> None:
    target = quoted(table.target.name)
    as_classes = f"or give {option_text('categorical', table.target.name)} if each number is a class"
    if (named := ALGORITHMS.get(options.algorithm)) and not named.predicts_numbers:
        raise TableError(
            f"The target {target} is a number, and {named.title} predicts only classes. "
            f"Use cart ({option_text('algorithm', 'cart')}), {as_classes}."
        )
    if for_classes := options.given_for_classes:
        raise OptionError(
            f"The target {target} is a number, and {option_text(for_classes[0])} is for classes. "
            f"Leave it out to use cart, {as_classes}."
        )


class _TooManyLeaves(Exception):
    pass


def with_rare_pooled(table: Table) -> Table:
    """The table with each feature's rare categories made one, called OTHER. A textbook's table stays as it is."""
    if table.samples <= SMALL_TABLE_ROWS:
        return table
    features = tuple(_with_rare_pooled(column, table.counts) for column in table.features)
    return table if features == table.features else replace(table, features=features)


def _with_rare_pooled(column: Column, counts: Array | None) -> Column:
    if not isinstance(column, Categorical):
        return column
    rows = np.bincount(column.codes.astype(np.intp) - MISSING, counts, len(column.values) + 1)[1:]
    common = (rows >= FEWEST_ROWS_OF_A_VALUE) & [value != OTHER for value in column.values]
    if all(value is OTHER or size >= FEWEST_ROWS_OF_A_VALUE for value, size in zip(column.values, rows, strict=True)):
        return column
    values = (*compress(column.values, common), OTHER)
    new_codes = np.append(np.where(common, np.cumsum(common) - 1, len(values) - 1), MISSING).astype(column.codes.dtype)
    # In an order, OTHER stands where the commonest of the rare categories did.
    kept = {*np.flatnonzero(common).tolist(), int(np.where(common, -1, rows).argmax())}
    order = column.order and tuple(int(new_codes[code]) for code in column.order if code in kept)
    return Categorical(column.name, values, new_codes[column.codes], order=order)


def default_algorithm(encoded: EncodedTable) -> tuple[Traits, str]:
    """The algorithm, and why it is not ID3. It goes by the table alone, so that a limit on depth never changes it."""
    table = encoded.table
    if table.is_regression:
        return CART, "the target is a number"
    if is_textbook_example(table):
        return ID3, ""
    if table.groups is not None:
        return CART, "ID3 would take each group's rows as separate evidence"
    if (1 - _MOST_ENTROPY_LEFT) * ENTROPY.of(Batch.root(encoded).counts) > log2(_MOST_ID3_LEAVES):
        return CART, f"{_MOST_ID3_LEAVES} leaves of ID3's could not tell so many classes apart"
    most = min(_MOST_ID3_LEAVES, table.samples // _FEWEST_ROWS_PER_LEAF, rows_outside_commonest(table) + 1)
    leaves = 1

    def count_leaves(widths: Array, occupied_branches: int) -> None:
        nonlocal leaves
        leaves += occupied_branches - len(widths)
        if leaves > most:
            raise _TooManyLeaves

    try:
        root = grow(encoded, algorithm_named(ID3.name, LearnOptions(), table).growth, count_leaves)
    except _TooManyLeaves:
        if most == _MOST_ID3_LEAVES:
            return CART, f"ID3's tree has over {most} leaves, too many to read"
        return CART, "ID3's leaves have too few rows to trust"
    ends = [child for _, split in splits_of(root) for child in split.children.values() if not child.split] or [root]
    if sum(leaf.weight * leaf.entropy for leaf in ends) > _MOST_ENTROPY_LEFT * root.weight * root.entropy:
        return CART, "ID3's leaves are mixed, so their rates say more than their answers"
    return ID3, ""

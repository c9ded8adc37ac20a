"""Which tree a table gets when no algorithm is named."""

from dataclasses import replace
from itertools import compress
from math import log2

import numpy as np

from dtviz.learn.algorithms import TEXTBOOK_ROWS, algorithm_named, is_textbook_example
from dtviz.learn.criteria import ENTROPY, Array
from dtviz.learn.grower.batch import Batch
from dtviz.learn.grower.encoding import EncodedTable
from dtviz.learn.grower.grow import grow
from dtviz.learn.grower.nodes import OTHER, splits_of
from dtviz.learn.options import LearnOptions
from dtviz.learn.sampling import rows_outside_commonest
from dtviz.table.model import FEWEST_ROWS_OF_A_VALUE, MISSING, Categorical, Column, Table
from dtviz.tree.algorithms import CART, ID3, Traits

# ID3's full tree can be read with this many leaves, and trusted if they average this many rows.
_MOST_ID3_LEAVES = 24
_FEWEST_ROWS_PER_LEAF = 10
# Its leaves each give one answer, which is fair only if they leave no more than this share of the entropy.
_MOST_ENTROPY_LEFT = 0.25


class _TooManyLeaves(Exception):
    pass


def with_rare_pooled(table: Table) -> Table:
    """The table with each feature's rare categories made one, called OTHER. A textbook's table stays as it is."""
    if table.samples <= TEXTBOOK_ROWS:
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

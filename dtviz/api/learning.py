"""Learning and pruning trees."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal

import networkx as nx
from numpy.typing import ArrayLike

from dtviz.api.keywords import given, public
from dtviz.errors import OptionError, TableError, TreeError, quoted
from dtviz.files import input_files, remember_sources
from dtviz.learn.options import HOLD_OUT_METHODS, LearnOptions
from dtviz.learn.pruning.holdout import HoldOutPruner
from dtviz.learn.training import learn, with_decisions
from dtviz.options import pick
from dtviz.table.options import ReadOptions
from dtviz.table.read import read_table
from dtviz.tree.info import info_of
from dtviz.tree.predict import read_for
from dtviz.tree.values import value_of

_NOT_OF_ID3 = ("algorithm", "confidence", "max_leaves", "min_leaf", "alpha")
_NOT_OF_C45 = ("algorithm", "criterion", "max_leaves", "min_leaf", "alpha")
_NOT_OF_CART = ("algorithm", "criterion", "min_gain", "empty_branches", "confidence")


@public
def fit(
    data: Any,
    target: str | ArrayLike | None = None,
    *,
    ignore: str | Sequence[str] = (),
    keep: str | Sequence[str] = (),
    categorical: str | Sequence[str] = (),
    numeric: str | Sequence[str] = (),
    missing: str | float | Sequence[str | float] | None = None,
    keep_case: bool = False,
    count: str | ArrayLike | None = None,
    weight: str | ArrayLike | None = None,
    group: str | ArrayLike | None = None,
    unit: dict[str, str] | Sequence[str] = (),
    header: bool | None = None,
    columns: Iterable[object] | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: Literal["point", "comma"] | None = None,
    date_order: Literal["dmy", "mdy", "ymd"] | None = None,
    algorithm: Literal["auto", "id3", "c45", "cart"] = "auto",
    criterion: Literal["gain", "gain-ratio", "gini"] | None = None,
    prefer: str | Sequence[str] = (),
    max_depth: int | None = None,
    min_samples: int | None = None,
    min_gain: float | None = None,
    empty_branches: bool = True,
    confidence: float | None = None,
    max_leaves: int | None = None,
    min_leaf: int | None = None,
    alpha: float | None = None,
    prune: bool | Literal["pre", "post"] | None = None,
    validation: Any = None,
    holdout: float | None = None,
    seed: int | None = None,
) -> nx.DiGraph:
    """Learn the best tree to read: ID3's where that is small enough to read and to trust, or else a pruned CART tree.

    Args:
        data: A file's path, a bundled table's name, a DataFrame, a list of dicts, a dict of columns, or a Table.
        target: The column to predict, by default the last. Or its values, where `data` holds only the features.

    Options:
        ignore: Leave this column out.
        keep: Use this column although it looks like an identifier.
        categorical: Read this column as categories.
        numeric: Read this column as numbers.
        missing: Text that marks a missing value, in place of ?, NA and the like.
        keep_case: Keep Yes, yes and YES apart.
        count: A column that says how many rows each row stands for.
        weight: A column that weights the rows, as surveys do.
        group: A column that says whose row each is, where people have several. Default: an identifier that repeats.
        unit: The unit or currency of a column's numbers.
        header: Whether a file's first row names the columns. Default: detected.
        columns: The names of the columns, where the table has none.
        sheet: The sheet of a workbook, by name or number. Default: the first.
        encoding: The text encoding, such as gbk. Default: detected.
        separator: The character between cells, or tab or space. Default: detected.
        decimal: The decimal mark. Default: detected.
        date_order: How to read 01/02/03. Default: detected.
        algorithm: How the tree is grown. auto is ID3 where its tree is small, and otherwise pruned CART. Default: auto.
        criterion: How ID3 scores a split. Default: gain.
        prefer: A column that wins ties.
        max_depth: The most questions on the way to a leaf.
        min_samples: The fewest rows that a node needs to be split.
        min_gain: The least information gain that an ID3 or C4.5 split needs.
        empty_branches: Keep the ID3 or C4.5 branches that no training row takes.
        confidence: C4.5's pruning confidence; less prunes more. Default: 0.25.
        max_leaves: The most leaves of a CART tree. Default: 16, or more for many classes.
        min_leaf: The fewest rows in a CART leaf. Default: 5, or 0.5% of a large table.
        alpha: The cost of a CART leaf, as scikit-learn's ccp_alpha. Default: cross-validated.
        prune: Prune against held-out rows: pre or post. Turned off, it leaves C4.5 or CART unpruned.
        validation: The table of held-out rows to prune against.
        holdout: The share of the rows to hold out and prune against.
        seed: Picks held-out rows, cross-validation's folds and exam variants. Default: 0.

    Example:
        >>> dtviz.fit("watermelon").graph["algorithm"]
        'id3'
        >>> dtviz.fit("penguins", "body_mass_g").graph["task"]
        'regression'
    """
    return _learn(data, given(locals(), ReadOptions, LearnOptions))


@public
def id3(
    data: Any,
    target: str | ArrayLike | None = None,
    *,
    ignore: str | Sequence[str] = (),
    keep: str | Sequence[str] = (),
    categorical: str | Sequence[str] = (),
    numeric: str | Sequence[str] = (),
    missing: str | float | Sequence[str | float] | None = None,
    keep_case: bool = False,
    count: str | ArrayLike | None = None,
    weight: str | ArrayLike | None = None,
    group: str | ArrayLike | None = None,
    unit: dict[str, str] | Sequence[str] = (),
    header: bool | None = None,
    columns: Iterable[object] | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: Literal["point", "comma"] | None = None,
    date_order: Literal["dmy", "mdy", "ymd"] | None = None,
    criterion: Literal["gain", "gain-ratio", "gini"] | None = None,
    prefer: str | Sequence[str] = (),
    max_depth: int | None = None,
    min_samples: int | None = None,
    min_gain: float | None = None,
    empty_branches: bool = True,
    prune: bool | Literal["pre", "post"] | None = None,
    validation: Any = None,
    holdout: float | None = None,
    seed: int | None = None,
) -> nx.DiGraph:
    """Learn the full tree of classes, with a branch for each category, splitting on the highest information gain.

    Args:
        data: A file's path, a bundled table's name, a DataFrame, a list of dicts, a dict of columns, or a Table.
        target: The column to predict, by default the last. Or its values, where `data` holds only the features.

    Options:
        ignore: Leave this column out.
        keep: Use this column although it looks like an identifier.
        categorical: Read this column as categories.
        numeric: Read this column as numbers.
        missing: Text that marks a missing value, in place of ?, NA and the like.
        keep_case: Keep Yes, yes and YES apart.
        count: A column that says how many rows each row stands for.
        weight: A column that weights the rows, as surveys do.
        group: A column that says whose row each is, where people have several. Default: an identifier that repeats.
        unit: The unit or currency of a column's numbers.
        header: Whether a file's first row names the columns. Default: detected.
        columns: The names of the columns, where the table has none.
        sheet: The sheet of a workbook, by name or number. Default: the first.
        encoding: The text encoding, such as gbk. Default: detected.
        separator: The character between cells, or tab or space. Default: detected.
        decimal: The decimal mark. Default: detected.
        date_order: How to read 01/02/03. Default: detected.
        criterion: How ID3 scores a split. Default: gain.
        prefer: A column that wins ties.
        max_depth: The most questions on the way to a leaf.
        min_samples: The fewest rows that a node needs to be split.
        min_gain: The least information gain that an ID3 or C4.5 split needs.
        empty_branches: Keep the ID3 or C4.5 branches that no training row takes.
        prune: Prune against held-out rows: pre or post. Turned off, it leaves C4.5 or CART unpruned.
        validation: The table of held-out rows to prune against.
        holdout: The share of the rows to hold out and prune against.
        seed: Picks held-out rows, cross-validation's folds and exam variants. Default: 0.

    Example:
        >>> round(dtviz.id3("watermelon").nodes[0]["gain"], 3)
        0.381
    """
    return _learn(data, given(locals(), ReadOptions, LearnOptions, without=_NOT_OF_ID3) | {"algorithm": "id3"})


@public
def c45(
    data: Any,
    target: str | ArrayLike | None = None,
    *,
    ignore: str | Sequence[str] = (),
    keep: str | Sequence[str] = (),
    categorical: str | Sequence[str] = (),
    numeric: str | Sequence[str] = (),
    missing: str | float | Sequence[str | float] | None = None,
    keep_case: bool = False,
    count: str | ArrayLike | None = None,
    weight: str | ArrayLike | None = None,
    group: str | ArrayLike | None = None,
    unit: dict[str, str] | Sequence[str] = (),
    header: bool | None = None,
    columns: Iterable[object] | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: Literal["point", "comma"] | None = None,
    date_order: Literal["dmy", "mdy", "ymd"] | None = None,
    prefer: str | Sequence[str] = (),
    max_depth: int | None = None,
    min_samples: int | None = None,
    min_gain: float | None = None,
    empty_branches: bool = True,
    confidence: float | None = None,
    prune: bool | Literal["pre", "post"] | None = None,
    validation: Any = None,
    holdout: float | None = None,
    seed: int | None = None,
) -> nx.DiGraph:
    """Learn a tree of classes by gain ratio, and prune it by estimated errors, as Weka's J48 does.

    Args:
        data: A file's path, a bundled table's name, a DataFrame, a list of dicts, a dict of columns, or a Table.
        target: The column to predict, by default the last. Or its values, where `data` holds only the features.

    Options:
        ignore: Leave this column out.
        keep: Use this column although it looks like an identifier.
        categorical: Read this column as categories.
        numeric: Read this column as numbers.
        missing: Text that marks a missing value, in place of ?, NA and the like.
        keep_case: Keep Yes, yes and YES apart.
        count: A column that says how many rows each row stands for.
        weight: A column that weights the rows, as surveys do.
        group: A column that says whose row each is, where people have several. Default: an identifier that repeats.
        unit: The unit or currency of a column's numbers.
        header: Whether a file's first row names the columns. Default: detected.
        columns: The names of the columns, where the table has none.
        sheet: The sheet of a workbook, by name or number. Default: the first.
        encoding: The text encoding, such as gbk. Default: detected.
        separator: The character between cells, or tab or space. Default: detected.
        decimal: The decimal mark. Default: detected.
        date_order: How to read 01/02/03. Default: detected.
        prefer: A column that wins ties.
        max_depth: The most questions on the way to a leaf.
        min_samples: The fewest rows that a node needs to be split.
        min_gain: The least information gain that an ID3 or C4.5 split needs.
        empty_branches: Keep the ID3 or C4.5 branches that no training row takes.
        confidence: C4.5's pruning confidence; less prunes more. Default: 0.25.
        prune: Prune against held-out rows: pre or post. Turned off, it leaves C4.5 or CART unpruned.
        validation: The table of held-out rows to prune against.
        holdout: The share of the rows to hold out and prune against.
        seed: Picks held-out rows, cross-validation's folds and exam variants. Default: 0.

    Example:
        >>> dtviz.c45("weather-numeric").nodes[0]["feature"]
        'outlook'
    """
    return _learn(data, given(locals(), ReadOptions, LearnOptions, without=_NOT_OF_C45) | {"algorithm": "c45"})


@public
def cart(
    data: Any,
    target: str | ArrayLike | None = None,
    *,
    ignore: str | Sequence[str] = (),
    keep: str | Sequence[str] = (),
    categorical: str | Sequence[str] = (),
    numeric: str | Sequence[str] = (),
    missing: str | float | Sequence[str | float] | None = None,
    keep_case: bool = False,
    count: str | ArrayLike | None = None,
    weight: str | ArrayLike | None = None,
    group: str | ArrayLike | None = None,
    unit: dict[str, str] | Sequence[str] = (),
    header: bool | None = None,
    columns: Iterable[object] | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: Literal["point", "comma"] | None = None,
    date_order: Literal["dmy", "mdy", "ymd"] | None = None,
    prefer: str | Sequence[str] = (),
    max_depth: int | None = None,
    min_samples: int | None = None,
    max_leaves: int | None = None,
    min_leaf: int | None = None,
    alpha: float | None = None,
    prune: bool | Literal["pre", "post"] | None = None,
    validation: Any = None,
    holdout: float | None = None,
    seed: int | None = None,
) -> nx.DiGraph:
    """Learn a tree of two-way splits for classes or a number, pruned to the size that cross-validates best.

    Args:
        data: A file's path, a bundled table's name, a DataFrame, a list of dicts, a dict of columns, or a Table.
        target: The column to predict, by default the last. Or its values, where `data` holds only the features.

    Options:
        ignore: Leave this column out.
        keep: Use this column although it looks like an identifier.
        categorical: Read this column as categories.
        numeric: Read this column as numbers.
        missing: Text that marks a missing value, in place of ?, NA and the like.
        keep_case: Keep Yes, yes and YES apart.
        count: A column that says how many rows each row stands for.
        weight: A column that weights the rows, as surveys do.
        group: A column that says whose row each is, where people have several. Default: an identifier that repeats.
        unit: The unit or currency of a column's numbers.
        header: Whether a file's first row names the columns. Default: detected.
        columns: The names of the columns, where the table has none.
        sheet: The sheet of a workbook, by name or number. Default: the first.
        encoding: The text encoding, such as gbk. Default: detected.
        separator: The character between cells, or tab or space. Default: detected.
        decimal: The decimal mark. Default: detected.
        date_order: How to read 01/02/03. Default: detected.
        prefer: A column that wins ties.
        max_depth: The most questions on the way to a leaf.
        min_samples: The fewest rows that a node needs to be split.
        max_leaves: The most leaves of a CART tree. Default: 16, or more for many classes.
        min_leaf: The fewest rows in a CART leaf. Default: 5, or 0.5% of a large table.
        alpha: The cost of a CART leaf, as scikit-learn's ccp_alpha. Default: cross-validated.
        prune: Prune against held-out rows: pre or post. Turned off, it leaves C4.5 or CART unpruned.
        validation: The table of held-out rows to prune against.
        holdout: The share of the rows to hold out and prune against.
        seed: Picks held-out rows, cross-validation's folds and exam variants. Default: 0.

    Example:
        >>> len(dtviz.cart("iris", max_leaves=3))
        5
    """
    return _learn(data, given(locals(), ReadOptions, LearnOptions, without=_NOT_OF_CART) | {"algorithm": "cart"})


@public
def prune(
    tree: nx.DiGraph,
    validation: Any,
    method: Literal["pre", "post"] = "post",
    *,
    target: str | ArrayLike | None = None,
    ignore: str | Sequence[str] = (),
    keep: str | Sequence[str] = (),
    categorical: str | Sequence[str] = (),
    numeric: str | Sequence[str] = (),
    missing: str | float | Sequence[str | float] | None = None,
    keep_case: bool = False,
    count: str | ArrayLike | None = None,
    weight: str | ArrayLike | None = None,
    group: str | ArrayLike | None = None,
    unit: dict[str, str] | Sequence[str] = (),
    header: bool | None = None,
    columns: Iterable[object] | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: Literal["point", "comma"] | None = None,
    date_order: Literal["dmy", "mdy", "ymd"] | None = None,
) -> nx.DiGraph:
    """A new tree without the splits that held-out rows do not support. Its `graph["pruning"]` has the decisions.

    Args:
        tree: A tree of classes.
        validation: The held-out rows, with their classes.
        method: `post` cuts splits from the bottom up where that raises the accuracy. `pre` keeps them from the top
            down only where that raises it.

    Options:
        target: The column to predict. Default: the last.
        ignore: Leave this column out.
        keep: Use this column although it looks like an identifier.
        categorical: Read this column as categories.
        numeric: Read this column as numbers.
        missing: Text that marks a missing value, in place of ?, NA and the like.
        keep_case: Keep Yes, yes and YES apart.
        count: A column that says how many rows each row stands for.
        weight: A column that weights the rows, as surveys do.
        group: A column that says whose row each is, where people have several. Default: an identifier that repeats.
        unit: The unit or currency of a column's numbers.
        header: Whether a file's first row names the columns. Default: detected.
        columns: The names of the columns, where the table has none.
        sheet: The sheet of a workbook, by name or number. Default: the first.
        encoding: The text encoding, such as gbk. Default: detected.
        separator: The character between cells, or tab or space. Default: detected.
        decimal: The decimal mark. Default: detected.
        date_order: How to read 01/02/03. Default: detected.

    Example:
        >>> tree = dtviz.id3("watermelon-train", prefer="脐部")
        >>> len(dtviz.prune(tree, "watermelon-validation", "pre"))
        4
    """
    options = given(locals(), ReadOptions)
    if method not in HOLD_OUT_METHODS:
        raise OptionError(f"The pruning method must be pre or post, not {quoted(method)}.")
    rows, info = read_for(tree, validation, **options), info_of(tree)
    if info.is_regression:
        raise TreeError("This pruning goes by accuracy, and the tree predicts a number. Prune it with cart's alpha.")
    if any(value_of(tree, node).prediction is None for node in tree):
        raise TreeError("Pruning needs a prediction at each split, which this tree lacks. Learn it from a table.")
    if rows.target is None or rows.target.missing.all():
        raise TableError(f"The validation table needs the classes, in a column {quoted(info.target)}.")
    pruned = with_decisions(HoldOutPruner(method).prune_graph(tree, rows.labelled()))
    remember_sources(pruned, input_files({}, tree, validation))
    return pruned


def _learn(data: Any, options: dict[str, Any]) -> nx.DiGraph:
    learning, reading = LearnOptions(**pick(LearnOptions, options)), pick(ReadOptions, options)
    tree = learn(read_table(data, **reading), learning, reading)
    remember_sources(tree, input_files(options, data))
    return tree

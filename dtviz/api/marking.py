"""Marking students' trees, and checking their sums."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

from numpy.typing import ArrayLike

from dtviz.api.keywords import given, public
from dtviz.documents.exercises.marking.marker import Mark, marker_for
from dtviz.documents.exercises.marking.sums import entropy_of, gains_of
from dtviz.documents.exercises.options import NOT_FOR_MARKING, MarkingOptions
from dtviz.learn.options import LearnOptions
from dtviz.table.options import ReadOptions
from dtviz.table.read import read_table


@public
def check(
    tree: Any,
    data: Any,
    target: str | ArrayLike | None = None,
    *,
    rename: str | Sequence[str] | Mapping[Any, str] = (),
    lang: str | None = None,
    hint: bool = False,
    variants: int | None = None,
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
    max_depth: int | None = None,
    min_samples: int | None = None,
    min_gain: float | None = None,
    min_leaf: int | None = None,
    prune: bool | Literal["pre", "post"] | None = None,
    validation: Any = None,
    holdout: float | None = None,
    seed: int | None = None,
) -> Mark:
    """Marks a tree against those that ID3 grows from this table, under any breaking of ties.

    The result has a `score` from 0 to 1, `correct`, a `message`, and `errors` with a sentence for each. After a slip,
    what follows from it is marked. An answer that holds no tree is not an error: its result has `readable` false. A
    numeric target is marked as CART.

    Args:
        tree: A graph, a nested dict, an outline, the text that a program printed, or a file that holds one.
        data: The table, in any form that `read_table` takes.
        target: The column to predict, by default the last. Or its values, where `data` holds only the features.

    Options:
        rename: Another name that answers may use for a feature, value or class.
        lang: The language of the messages: en or zh. Default: the table's.
        hint: Say where to look again, without giving the answer.
        variants: Mark an exam of this many variants. Give its seed and options too.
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
        max_depth: The most questions on the way to a leaf.
        min_samples: The fewest rows that a node needs to be split.
        min_gain: The least information gain that an ID3 or C4.5 split needs.
        min_leaf: The fewest rows in a CART leaf. Default: 5, or 0.5% of a large table.
        prune: Prune against held-out rows: pre or post. Turned off, it leaves C4.5 or CART unpruned.
        validation: The table of held-out rows to prune against.
        holdout: The share of the rows to hold out and prune against.
        seed: Picks held-out rows, cross-validation's folds and exam variants. Default: 0.

    Example:
        >>> dtviz.check({"humidity": {"high": "no", "normal": "yes"}}, "weather").message
        'Wrong: at the root, humidity gains 0.152; outlook gains 0.247.'
    """
    options = given(locals(), MarkingOptions, ReadOptions, LearnOptions, without=NOT_FOR_MARKING)
    return marker_for(data, options).mark(tree)


def entropy(counts: Iterable[float] | Mapping[Any, float]) -> float:
    """The entropy, in bits, of rows with these numbers of each class.

    Args:
        counts: A list of numbers, or a dict of them by class.

    Example:
        >>> round(dtviz.entropy([9, 5]), 3)
        0.94
    """
    return entropy_of(counts)


def gains(data: Any, target: str | ArrayLike | None = None, where: Mapping[str, Any] | None = None) -> dict[str, float]:
    """Each feature's information gain, in the table's order. A number's is that of its best cut.

    For a numeric target it is the drop in mean squared error.

    Args:
        data: The table, in any form that `read_table` takes, or the Table that it gives.
        target: The column to predict, by default the last. Or its values, where `data` holds only the features.
        where: The way to a node: a value for a category, and `"<= 75"` or `["> 70", "<= 80"]` for a number.

    Example:
        >>> round(dtviz.gains("weather", where={"outlook": "sunny"})["humidity"], 3)
        0.971
    """
    return gains_of(read_table(data, target=target), where or {})

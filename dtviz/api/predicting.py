"""Predicting new rows."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal

import networkx as nx
from numpy.typing import ArrayLike

from dtviz.api.keywords import given, public
from dtviz.files import PathLike
from dtviz.table.options import ReadOptions
from dtviz.tree.predict import Prediction, predict_rows, read_for, scored


@public
def predict(
    tree: nx.DiGraph,
    data: Any,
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
) -> Prediction:
    """Predict each row. Columns match by name, and only those that the tree asks about are needed.

    The rows are read as the tree's own table was, unless an option or the rows themselves say otherwise.

    Args:
        tree: A tree from any learner or importer.
        data: A table in any form that `read_table` takes, or one row as a dict.
        target: The column or vector of true outcomes, to score the predictions by. Default: the tree's own target.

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

    Example:
        >>> dtviz.predict(dtviz.id3("weather"), {"outlook": "overcast", "humidity": "high", "windy": "TRUE"}).classes
        ['yes']
    """
    rows = read_for(tree, data, **given(locals(), ReadOptions))
    return scored(predict_rows(tree, rows.features, len(rows)), rows.target, rows.counts, rows.weights)


@public
def write_predictions(
    tree: nx.DiGraph,
    data: Any,
    path: PathLike,
    *,
    probabilities: bool = False,
    leaf: bool = False,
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
) -> Prediction:
    """Write the table with a `prediction` column, as `dtviz predict` does. Its other cells stay as they were.

    Args:
        tree: A tree from any learner or importer.
        data: A table in any form that `read_table` takes, or one row as a dict.
        path: A .csv, .tsv, .xlsx or .parquet file.
        probabilities: Add each class's probability too.
        leaf: Add the id of the leaf where each row ends, and the name of its group if the tree has names.
        target: The column or vector of true outcomes, to score the predictions by. Default: the tree's own target.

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

    Example:
        >>> dtviz.write_predictions(dtviz.id3("weather"), "weather", "predicted.xlsx", leaf=True).accuracy
        1.0
    """
    options = given(locals(), ReadOptions)
    from dtviz.export.predictions import predicted_table  # loads the writers, which `predict` does not need

    table = predicted_table(tree, data, probabilities, leaf, **options)
    table.save(path)
    return table.prediction

"""Reading tables."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, Literal

from numpy.typing import ArrayLike

from dtviz.api.keywords import given, public
from dtviz.bundled import DATASETS, list_datasets
from dtviz.errors import TableError, unknown
from dtviz.table import read
from dtviz.table.model import Table
from dtviz.table.options import ReadOptions


@public
def read_table(
    source: Any,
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
) -> Table:
    """Read a table once, to learn several trees from it. Notes on what was read go to the `dtviz` logger.

    Args:
        source: A file's path, a bundled table's name, a DataFrame, dicts, or rows whose `columns` you name.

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
        >>> table = dtviz.read_table([["sunny", "no"], ["rainy", "yes"]], columns=["sky", "play"])
        >>> len(table), table.target.name
        (2, 'play')
    """
    return read.read_table(source, **given(locals(), ReadOptions))


@public
def load_dataset(
    name: str,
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
) -> Table:
    """Read a bundled table, even where a file has the same name.

    Args:
        name: One of the names that `dtviz datasets` lists.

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
        >>> len(dtviz.load_dataset("watermelon"))
        17
    """
    options = given(locals(), ReadOptions)
    datasets = list_datasets()
    if name not in datasets:
        raise TableError(unknown("data set", name, datasets))
    return replace(read.read_table(DATASETS / datasets[name].file, **options), name=name)

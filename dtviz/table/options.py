"""The options that say how to read a table."""

from dataclasses import dataclass

from dtviz.options import normalise, option


@dataclass(frozen=True)
class ReadOptions:
    target: str | None = option(
        None, "The column to predict. Default: the last.", "COLUMN", annotation="str | ArrayLike | None"
    )
    ignore: tuple[str, ...] = option((), "Leave this column out.", "COLUMN")
    keep: tuple[str, ...] = option((), "Use this column although it looks like an identifier.", "COLUMN")
    categorical: tuple[str, ...] = option((), "Read this column as categories.", "COLUMN")
    numeric: tuple[str, ...] = option((), "Read this column as numbers.", "COLUMN")
    missing: tuple[str, ...] | None = option(
        None,
        "Text that marks a missing value, in place of ?, NA and the like.",
        "TEXT",
        annotation="str | float | Sequence[str | float] | None",
    )
    keep_case: bool = option(False, "Keep Yes, yes and YES apart.")
    count: str | None = option(
        None, "A column that says how many rows each row stands for.", "COLUMN", annotation="str | ArrayLike | None"
    )
    weight: str | None = option(
        None, "A column that weights the rows, as surveys do.", "COLUMN", annotation="str | ArrayLike | None"
    )
    group: str | None = option(
        None,
        "A column that says whose row each is, where people have several. Default: an identifier that repeats.",
        "COLUMN",
        annotation="str | ArrayLike | None",
    )
    unit: tuple[str, ...] = option(
        (), "The unit or currency of a column's numbers.", "COLUMN=TEXT", annotation="dict[str, str] | Sequence[str]"
    )
    header: bool | None = option(None, "Whether a file's first row names the columns. Default: detected.")
    columns: tuple[str, ...] | None = option(
        None, "The names of the columns, where the table has none.", "A,B,C", annotation="Iterable[object] | None"
    )
    sheet: str | None = option(
        None, "The sheet of a workbook, by name or number. Default: the first.", "NAME", annotation="str | int | None"
    )
    encoding: str | None = option(None, "The text encoding, such as gbk. Default: detected.", "NAME")
    separator: str | None = option(None, "The character between cells, or tab or space. Default: detected.", "MARK")
    decimal: str | None = option(None, "The decimal mark. Default: detected.", choices=("point", "comma"))
    date_order: str | None = option(None, "How to read 01/02/03. Default: detected.", choices=("dmy", "mdy", "ymd"))

    def __post_init__(self) -> None:
        normalise(self)

"""What every document starts from: the options sorted into their groups, and the table read."""

from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from dtviz.diagram.style import Style
from dtviz.errors import OptionError
from dtviz.files import PathLike, input_files
from dtviz.learn.options import LearnOptions
from dtviz.options import pick, reject_unknown
from dtviz.table.model import Table
from dtviz.table.options import ReadOptions
from dtviz.table.read import read_table

Own = TypeVar("Own")


@dataclass(frozen=True)
class Request(Generic[Own]):
    """`own` holds the document's own options."""

    source: Any
    table: Table
    reading: dict[str, Any]
    learning: LearnOptions
    style: Style
    own: Own
    inputs: list[PathLike]


def request(
    data: Any, target: str | None, style: Style | None, group: type[Own], options: dict[str, Any]
) -> Request[Own]:
    columns = options.pop("columns", None)
    reject_unknown(options, ReadOptions, LearnOptions, Style, group)
    if not isinstance(style, Style | None):
        raise OptionError("style= takes a dtviz.Style. To name a theme, give theme=.")
    style = replace(style or Style(), **pick(Style, options))
    given = {"target": target, **options} if target is not None else options
    learning, own = LearnOptions(**pick(LearnOptions, given)), group(**pick(group, given))
    reading = {"columns": columns, **pick(ReadOptions, given)}
    table = read_table(data, **reading)
    return Request(data, table, reading, learning, style, own, input_files(given | vars(style), data))

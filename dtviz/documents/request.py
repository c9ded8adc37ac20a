"""What every document starts from: the options sorted into their groups, and the table read."""

from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from dtviz.diagram.style import Style, restyled
from dtviz.files import PathLike, input_files
from dtviz.learn.options import LearnOptions
from dtviz.options import pick
from dtviz.table.model import Table
from dtviz.table.options import ReadOptions
from dtviz.table.read import read_table

Own = TypeVar("Own")


@dataclass(frozen=True)
class Request(Generic[Own]):
    """A table and the options for it. `own` holds the document's own options."""

    table: Table
    reading: dict[str, Any]
    learning: LearnOptions
    style: Style
    own: Own
    inputs: list[PathLike]


def request(data: Any, style: Style | None, group: type[Own], options: dict[str, Any]) -> Request[Own]:
    style = restyled(style, pick(Style, options))
    learning, own = LearnOptions(**pick(LearnOptions, options)), group(**pick(group, options))
    reading = pick(ReadOptions, options)
    table = read_table(data, **reading)
    return Request(table, reading, learning, style, own, input_files(options | vars(style), data))

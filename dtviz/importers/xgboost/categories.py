"""The names of the categories that XGBoost's splits list by number."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from dtviz.errors import TreeError, quoted
from dtviz.importers.fitted.columns import ModelColumn, as_label
from dtviz.learn.given_data import GivenColumns
from dtviz.options import option_text
from dtviz.table.values import Label

_KEEPS_WHOLE_NAMES = (3, 4)


def saved_names(saved: Mapping[str, Any], version: tuple[int, ...]) -> list[Label] | None:
    """The categories in a column's encoding. None if it has none, or if they were cut short."""
    if "offsets" not in saved or not saved["values"]:
        return [as_label(number) for number in saved.get("values", ())] or None
    text = bytes(byte % 256 for byte in saved["values"])
    if not text.isascii() and version < _KEEPS_WHOLE_NAMES:
        return None
    try:
        return [text[start:end].decode() for start, end in pairwise(saved["offsets"])]
    except UnicodeError:  # an earlier release trained it
        return None


def category_names(
    saved: Mapping[str, Any], version: tuple[int, ...], column: ModelColumn, data: GivenColumns | None
) -> list[Label] | None:
    """In the order of their codes. `saved` is the column's encoding, which releases before 3.1 did not keep.

    None if the model has only codes, and `data` has nothing better.
    """
    if whole := saved_names(saved, version):
        return whole
    is_given = data is not None and column.name in data and column.categories is None
    given = data.categories(column.name) if data and is_given and data.holds_categories(column.name) else None
    if not saved.get("values"):
        return given
    text, spans = bytes(byte % 256 for byte in saved["values"]), list(pairwise(saved["offsets"]))
    # XGBoost measured a frame's names in characters but cut them in bytes, so only their lengths and start are left.
    lengths, names = [end - start for start, end in spans], [str(name) for name in given or ()]
    same_lengths = lengths in ([len(name) for name in names], [len(name.encode()) for name in names])
    if same_lengths and "".join(names).encode().startswith(text):
        return given
    raise TreeError(
        f"XGBoost has not kept the whole names of the {len(lengths)} categories of {quoted(column.name)}, as they "
        f"are not ASCII. Give the training table, with all of them, as {option_text('data')}."
    )

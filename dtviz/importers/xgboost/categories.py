"""The names of the categories that XGBoost's splits list by number."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from dtviz.errors import TreeError, quoted
from dtviz.importers.fitted.columns import ModelColumn, as_label
from dtviz.learn.given_data import GivenColumns
from dtviz.options import option_text
from dtviz.table.values import Label


def category_names(saved: Mapping[str, Any], column: ModelColumn, data: GivenColumns | None) -> list[Label] | None:
    """In the order of their codes. `saved` is the column's encoding, which releases before 3.1 did not keep.

    None if the model has only codes, and `data` has nothing better.
    """
    is_given = data is not None and column.name in data and column.categories is None
    given = data.categories(column.name) if data and is_given and data.holds_categories(column.name) else None
    if not saved.get("values"):
        return given
    if "offsets" not in saved:
        return [as_label(number) for number in saved["values"]]
    text, spans = bytes(byte % 256 for byte in saved["values"]), list(pairwise(saved["offsets"]))
    if text.isascii():
        return [text[start:end].decode() for start, end in spans]
    # XGBoost measures a frame's names in characters but cuts them in bytes, so only their lengths and start are left.
    lengths, names = [end - start for start, end in spans], [str(name) for name in given or ()]
    same_lengths = lengths in ([len(name) for name in names], [len(name.encode()) for name in names])
    if same_lengths and "".join(names).encode().startswith(text):
        return given
    raise TreeError(
        f"XGBoost has not kept the whole names of the {len(lengths)} categories of {quoted(column.name)}, as they "
        f"are not ASCII. Give the training table, with all of them, as {option_text('data')}."
    )

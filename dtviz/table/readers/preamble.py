"""What stands above a table: comments, a title, or the details of an export."""

import numpy as np
from numpy.typing import NDArray

from dtviz.table.readers.header import Row, looks_like_data, looks_like_names
from dtviz.table.readers.naming import HeaderChoice


def count_filled(row: Row) -> int:
    return sum(map(bool, row))


def comment_rows(sample: list[Row], choice: HeaderChoice) -> int:
    """How many of the first rows are comments. `#` may also be a column's name, or begin a header or a colour."""
    count = _leading(sample, "#")
    if count == len(sample) or any(_begins(row, "#") and count_filled(row) > 1 for row in sample[count : count + 20]):
        count = _leading(sample, "# ")  # cells begin with it too
    if count in (0, len(sample)):
        return 0
    last, following = sample[count - 1], sample[count]
    is_as_wide_as_the_table = count_filled(last) == max(map(count_filled, sample[count:]))
    if choice.stated is False or not is_as_wide_as_the_table or choice.is_named_by(following):
        return count
    is_header = "#" in last or not looks_like_names(following, sample[count + 1 :])
    return count - 1 if is_header else count


def title_rows(sample: list[Row], rows: NDArray[np.intp]) -> int:
    """How many of the first rows are a title, export details or group names. `rows` count the blank ones too."""
    filled = np.array([[bool(text) for text in row] for row in sample])
    counts = filled.sum(axis=1)
    is_caption = [row[0].endswith((":", "：")) for row in sample]
    usual = np.flatnonzero(2 * filled.sum(axis=0) >= len(filled))
    # A header names every usual column, except perhaps a first one of row labels.
    complete = filled[:, usual[1:]].all(axis=1) & (counts >= min(2, counts.max()))
    complete &= (counts > 2) | np.logical_not(is_caption)
    header = int(complete.argmax())
    for row in range(header):
        set_apart = rows[header] - rows[row] > header - row  # by a blank row
        if counts[row] > max(1, len(usual) // 2) and not set_apart and not is_caption[row]:
            return row  # too full for a title, so it is a header that lacks some names
        if counts[row] > 1 and looks_like_data(sample[row], sample[row + 1 :]):
            return row  # a first row with missing values, in a file with no header
    return header


def _begins(row: Row, mark: str) -> bool:
    return f"{next(filter(None, row))} ".startswith(mark)


def _leading(sample: list[Row], mark: str) -> int:
    return next((place for place, row in enumerate(sample) if not _begins(row, mark)), len(sample))

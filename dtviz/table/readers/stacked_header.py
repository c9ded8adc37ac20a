"""A header of several rows, in which the upper ones name groups of columns."""

from collections import Counter
from collections.abc import Sequence

from dtviz.table.readers.header import Row, fits_nowhere
from dtviz.table.readers.naming import HeaderChoice

_MOST_HEADER_ROWS = 4


def header_depth(sample: list[Row], merged_down: Sequence[bool], choice: HeaderChoice) -> int:
    """More than 1 where the first row names groups of columns, and the next names the columns in each.

    `merged_down` says of each row whether a merged cell runs on from it into the next.
    """
    for depth in range(1, min(_MOST_HEADER_ROWS, len(sample) - 1)):
        upper, lower = sample[depth - 1], sample[depth]
        if merged_down[depth - 1]:
            continue
        first = next(place for place, (above, below) in enumerate(zip(upper, lower, strict=True)) if above or below)
        grouped = any(lower[at] and upper[at] in ("", upper[at - 1]) for at in range(first + 1, len(upper)))
        own = ["" if below == above else below for above, below in zip(upper, lower, strict=True)]
        if not grouped or not (choice.is_named_by(lower) or fits_nowhere(own, sample[depth + 1 :])):
            return depth
    return max(1, min(_MOST_HEADER_ROWS, len(sample) - 1))


def joined_names(header: list[Row]) -> list[str]:
    """Each column's lowest name, after the names of its groups where it would not be unique alone."""
    paths: list[list[str]] = []
    for place, texts in enumerate(zip(*header, strict=True)):
        path = list(texts)
        for level in range(len(path) - 1):
            if place and not any(texts[: level + 1]) and any(texts):
                path[level] = paths[-1][level]  # a group's name stands only over its first column
        paths.append(path)
    parts = [list(dict.fromkeys(filter(None, path))) or [""] for path in paths]
    uses = Counter(each[-1] for each in parts)
    return [" ".join(each) if uses[each[-1]] > 1 else each[-1] for each in parts]

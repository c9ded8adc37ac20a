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
    most = max(1, min(_MOST_HEADER_ROWS, len(sample) - 1))
    for depth in range(1, most):
        if not (merged_down[depth - 1] or names_groups(sample[depth - 1 :], choice)):
            return depth
    return most


def names_groups(sample: list[Row], choice: HeaderChoice) -> bool:
    """Whether a name in the first row spans several columns, and the second row holds names too."""
    if len(sample) < 3:
        return False
    upper, lower, *below = sample
    first = next(place for place, pair in enumerate(zip(upper, lower, strict=True)) if any(pair))
    spans = any(lower[at] and upper[at] in ("", upper[at - 1]) for at in range(first + 1, len(upper)))
    own = ["" if text == above else text for above, text in zip(upper, lower, strict=True)]
    return spans and (choice.is_named_by(lower) or fits_nowhere(own, below))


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

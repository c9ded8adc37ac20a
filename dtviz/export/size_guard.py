"""Refusing a tree that is too large to draw while it is still being grown."""

from collections.abc import Iterable

from dtviz import limits
from dtviz.diagram.content.describe import MANY_BRANCHES
from dtviz.diagram.style import View
from dtviz.errors import LimitError
from dtviz.export.option_use import DRAWN_FORMATS
from dtviz.learn.criteria import Array
from dtviz.options import option_text


class SizeGuard:
    """Counts the fewest boxes that the picture can have, whichever leaves are merged."""

    def __init__(self, merge: bool | None, empty_branches: bool) -> None:
        self._widest_unmerged = {None: MANY_BRANCHES, True: 0, False: limits.BRANCHES}[merge]
        self._empty_branches = empty_branches
        self._splits = self._branches = 0

    def __call__(self, widths: Array, occupied_branches: int) -> None:
        unmerged = widths <= self._widest_unmerged
        self._splits += len(widths)
        self._branches += int((widths if self._empty_branches else 2 * unmerged)[unmerged].sum() + (~unmerged).sum())
        if max(self._splits, self._branches) >= limits.DRAWN_NODES:
            raise LimitError(
                f"The picture would have over {limits.DRAWN_NODES:,} nodes, which is the limit. Fold it with "
                f"{option_text('levels')}, or grow less with {option_text('max_depth')} or "
                f"{option_text('algorithm', 'cart')}."
            )


def size_guard(formats: Iterable[str], view: View, empty_branches: bool) -> SizeGuard | None:
    """None unless the whole tree is to be drawn."""
    if view.levels is not None or view.subtree is not None or DRAWN_FORMATS.isdisjoint(formats):
        return None
    return SizeGuard(view.merge, empty_branches)

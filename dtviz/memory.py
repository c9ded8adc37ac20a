"""Keeping Python's and the C library's memory managers from slowing the making of many nodes.

Each of the two measures saves over a quarter of the time of one benchmark: `numeric` and `noisy`.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

# Just under the largest block that glibc will learn to keep.
_KEPT_BYTES = 30_000_000


@cache
def _keep_freed_arrays() -> None:
    """glibc hands freed arrays back to the system, to fault them in again for the next column, until it has seen a
    larger block freed. This one is never touched, so it takes no memory.
    """
    bytes(_KEPT_BYTES)


@contextmanager
def allocating_in_bulk() -> Iterator[None]:
    _keep_freed_arrays()
    # Nodes and shapes hold no garbage cycles, yet the collector would search them all again and again.
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()

"""C4.5, by the rules of Weka's J48."""

from typing import Any

import networkx as nx

from dtviz.learn.training import read_and_learn


def c45(data: Any, target: str | None = None, **options: Any) -> nx.DiGraph:
    """Learn a tree from anything that `read_table` reads, by gain ratio, and prune it by estimated errors.

    `options` are those of `id3` except `criterion`. `confidence` sets how hard to prune; `prune=False` does not.
    """
    return read_and_learn("c45", data, {"target": target, **options})

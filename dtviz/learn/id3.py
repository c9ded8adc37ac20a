"""ID3, as the textbooks extend it to numbers and gaps."""

from typing import Any

import networkx as nx

from dtviz.learn.training import read_and_learn


def id3(data: Any, target: str | None = None, **options: Any) -> nx.DiGraph:
    """Learn a tree from anything that `read_table` reads, splitting on the highest information gain.

    `options` are those of `read_table`, and `criterion`, `prefer`, `max_depth`, `min_samples`, `min_gain`,
    `empty_branches`, and `prune="pre"` or `"post"` with `validation` or with `holdout` and `seed`.
    """
    return read_and_learn("id3", data, {"target": target, **options})

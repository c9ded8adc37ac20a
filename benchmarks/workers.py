"""One measurement in a process of its own: `python -m benchmarks.workers NAME ARGUMENT...`.

A timed worker prints its CPU seconds and the size of its tree. Imports and making the input are not timed.
"""

import sys
from collections.abc import Callable
from pathlib import Path
from time import process_time
from typing import Any

import dtviz
from benchmarks import tables

TABLES: dict[str, tuple[Callable[[], Any], int | None]] = {
    "clean": (lambda: tables.categorical(1_000_000), None),
    "noisy": (lambda: tables.categorical(100_000, noise=0.1), None),
    "numeric": (lambda: tables.numeric(200_000), 8),
}


def timed(work: Callable[[], Any], count_nodes: Callable[[Any], int] = len) -> None:
    start = process_time()
    result = work()
    print(process_time() - start, count_nodes(result))


def id3(name: str) -> None:
    make, depth = TABLES[name]
    table, learn = make(), dtviz.id3
    timed(lambda: learn(table, max_depth=depth))


def scikit_learn(name: str) -> None:
    from sklearn.tree import DecisionTreeClassifier

    make, depth = TABLES[name]
    table = make()
    model = DecisionTreeClassifier(criterion="entropy", max_depth=depth, random_state=0)
    features = tables.matrix(table)
    timed(lambda: model.fit(features, table.target.codes), lambda fitted: fitted.tree_.node_count)


def c45(path: str) -> None:
    table, learn = dtviz.read_table(path, keep="fnlwgt"), dtviz.c45
    timed(lambda: learn(table))


def svg() -> None:
    tree, draw = _thousand_nodes(), dtviz.draw
    draw(dtviz.id3("weather")).render("svg")  # loads the writer and the fonts
    timed(lambda: draw(tree).render("svg"), lambda _: len(tree))


def export(format: str, depth: str) -> None:
    """A tree with ten branches at each split, so that one more level is ten times the nodes."""
    tree, draw = dtviz.id3(tables.decimal(int(depth))), dtviz.draw
    paper = {"page": "a4"} if format in ("pdf", "tikz") else {}  # so that both sizes do the same work
    draw(dtviz.id3("weather")).render(format)
    timed(lambda: draw(tree, merge=False, **paper).render(format), lambda _: len(tree))


def read_and_learn(path: str) -> None:
    learn = dtviz.id3
    timed(lambda: learn(path), lambda tree: tree.nodes[0]["samples"])


def write_csv(rows: str, path: str) -> None:
    import polars as pl

    table = tables.categorical(int(rows))
    columns = [*table.features, table.target]
    pl.DataFrame({each.name: pl.Series(each.values).gather(each.codes) for each in columns}).write_csv(path)


def write_arff(source: str, path: str) -> None:
    Path(path).write_text(tables.as_arff(dtviz.read_table(source, keep="fnlwgt")), "utf-8")


def write_dot(path: str) -> None:
    Path(path).write_text(dtviz.to_dot(_thousand_nodes()), "utf-8")


def _thousand_nodes() -> Any:
    return dtviz.id3(tables.numeric(4_250))


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])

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

TABLES: dict[str, Callable[[], Any]] = {
    "clean": lambda: tables.categorical(1_000_000),
    "noisy": lambda: tables.categorical(100_000, noise=0.1),
    "numeric": lambda: tables.numeric(200_000),
    "regression": lambda: tables.regression(200_000),
    "4000 nodes": lambda: tables.numeric(18_500),
}
DEPTHS = {"numeric": 8, "regression": 8}


def table_named(name: str) -> Any:
    """One of TABLES, or a file."""
    return TABLES[name]() if name in TABLES else dtviz.read_table(name)


def timed(work: Callable[[], Any], count_nodes: Callable[[Any], int] = len) -> None:
    start = process_time()
    result = work()
    print(process_time() - start, count_nodes(result))


def learn(function: str, name: str) -> None:
    table, learner = table_named(name), getattr(dtviz, function)
    # `fit` runs with its defaults. The others grow as their peers do.
    options = {} if function == "fit" else {"max_depth": DEPTHS.get(name)}
    options |= {"prune": False, "min_leaf": 1} if function == "cart" else {}
    timed(lambda: learner(table, **options))


def scikit_learn(name: str) -> None:
    from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

    table, options = table_named(name), {"max_depth": DEPTHS.get(name), "random_state": 0}
    if table.is_regression:
        model, target = DecisionTreeRegressor(**options), table.target.numbers
    else:
        model, target = DecisionTreeClassifier(criterion="entropy", **options), table.target.codes
    features = tables.matrix(table)
    timed(lambda: model.fit(features, target), lambda fitted: fitted.tree_.node_count)


def report(name: str) -> None:
    table, make = table_named(name), dtviz.report
    make("weather").render("html")  # loads the writer and the fonts
    timed(lambda: (made := make(table), made.render("html"))[0], lambda made: len(made.tree))


def svg(name: str) -> None:
    tree, draw = dtviz.id3(table_named(name)), dtviz.draw
    draw(dtviz.id3("weather")).render("svg")  # loads the writer and the fonts
    timed(lambda: draw(tree).render("svg"), lambda _: len(tree))


def export(format: str, depth: str) -> None:
    """A tree with ten branches at each split, so that one more level is ten times the nodes."""
    tree, draw = dtviz.id3(tables.decimal(int(depth))), dtviz.draw
    paper = {"page": "a4"} if format in ("pdf", "tikz") else {}  # so that both sizes do the same work
    draw(dtviz.id3("weather")).render(format)
    timed(lambda: draw(tree, merge=False, **paper).render(format), lambda _: len(tree))


def read_and_fit(path: str) -> None:
    fit = dtviz.fit
    timed(lambda: fit(path), lambda tree: tree.nodes[0]["samples"])


def predict_to_workbook(path: str, output: str) -> None:
    tree = dtviz.from_dict({tables.numeric(10).features[0].name: {"<= 0.5": "low", "> 0.5": "high"}})
    timed(lambda: dtviz.write_predictions(tree, path, output), lambda predicted: len(predicted.codes))


def polars_to_workbook(path: str, output: str) -> None:
    import polars as pl

    timed(lambda: pl.read_csv(path).write_excel(output), lambda _: 0)


def write_csv(kind: str, rows: str, path: str) -> None:
    import polars as pl

    table = getattr(tables, kind)(int(rows))
    columns = {
        each.name: pl.Series(each.values).gather(each.codes) if each.kind == "category" else each.numbers.round(5)
        for each in (*table.features, table.target)
    }
    pl.DataFrame(columns).write_csv(path)


def write_arff(name: str, path: str) -> None:
    Path(path).write_text(tables.as_arff(table_named(name)), "utf-8")


def write_for_r(name: str, path: str) -> None:
    tables.write_for_r(table_named(name), Path(path))


def write_dot(name: str, path: str) -> None:
    Path(path).write_text(dtviz.to_dot(dtviz.id3(table_named(name))), "utf-8")


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])

"""One measurement in a process of its own: `python -m benchmarks.workers NAME ARGUMENT...`.

A timed worker prints its CPU seconds and the size of its tree, or 0. Imports and making the input are not timed.
"""

import compileall
import shutil
import sys
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from typing import Any

import dtviz
from benchmarks import tables

TABLES: dict[str, Callable[[], Any]] = {
    "noisy": lambda: tables.categorical(100_000, noise=0.1),
    "regression": lambda: tables.regression(200_000),
    "4000 nodes": lambda: tables.numeric(18_500),
}
DEPTHS = {"regression": 8}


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


def command(warm_up_table: str, table: str, *arguments: str) -> None:
    """A command on rows.csv. It first runs on a few rows, since the time to start would flatter a ratio of sizes."""
    from dtviz.cli.main import main

    def call(*arguments: str) -> None:
        try:
            main(list(arguments))
        except SystemExit as stop:
            if stop.code:
                raise

    with TemporaryDirectory() as folder, chdir(folder):
        shutil.copy(warm_up_table, "rows.csv")
        Path("notes.md").write_text("{{dtviz:tree}}\n", "utf-8")
        call("draw", "rows.csv", "--into", "notes.md", "-o", "tree.json", "-o", "tree.tree")
        call(*arguments)
        shutil.copy(table, "rows.csv")
        timed(lambda: call(*arguments), lambda _: 0)


def edit(warm_up_table: str, table: str) -> None:
    """Opens a table, lists the root's candidates, splits on the second best, and grows the tree again."""

    def steer(path: str) -> Any:
        editor = dtviz.edit(path).collapse(0)
        return editor.split(0, editor.candidates()[1].feature).grow(1).tree

    steer(warm_up_table)
    timed(lambda: steer(table))


def predict_to_workbook(path: str, output: str) -> None:
    tree = dtviz.from_dict({"months": {"<= 12": "yes", "> 12": "no"}})
    timed(lambda: dtviz.write_predictions(tree, path, output), lambda _: 0)


def polars_to_workbook(path: str, output: str) -> None:
    import polars as pl

    timed(lambda: pl.read_csv(path, try_parse_dates=True).write_excel(output), lambda _: 0)


def compile_bytecode() -> None:
    """As pip does when it installs."""
    compileall.compile_dir(dtviz.__path__[0], quiet=1)


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])

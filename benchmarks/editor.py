"""The editor's list of the root's candidates, against scikit-learn's fit of one split: python -m benchmarks.editor"""

from functools import partial
from statistics import median
from time import process_time

from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import dtviz
from benchmarks import tables
from dtviz.editor.panel import NodePanel
from dtviz.table.model import Table

TABLES = {"10 numbers": tables.numeric, "10 numbers, numeric target": tables.regression}
TABLES["20 categories"] = partial(tables.categorical, noise=0.1)


def listing_seconds(table: Table) -> float:
    """With every rate and mark that the page shows. The editor is new, so it has yet to sort any column."""
    editor = dtviz.edit(table, algorithm="cart", max_depth=0, prune=False)
    describer = dtviz.draw(editor.tree).drawing.describer
    start = process_time()
    assert len(NodePanel(editor, describer, 0).candidates()) == len(table.features)
    return process_time() - start


def one_split_seconds(table: Table) -> float:
    model = (DecisionTreeRegressor if table.is_regression else DecisionTreeClassifier)(max_depth=1, random_state=0)
    features, target = tables.matrix(table), table.target.numbers if table.is_regression else table.target.codes
    start = process_time()
    model.fit(features, target)
    return process_time() - start


def main() -> None:
    print("| Table | dtviz | scikit-learn | Ratio |\n|---|---|---|---|")
    for rows, repeats in ((10_000, 15), (1_000_000, 3)):
        for name, make in TABLES.items():
            table = make(rows)
            runs = [(listing_seconds(table), one_split_seconds(table)) for _ in range(repeats)]
            ours, peer = map(median, zip(*runs, strict=True))
            print(f"| {rows:,} × {name} | {ours:.3f} s | {peer:.3f} s | {peer / ours:.1f}× |", flush=True)


if __name__ == "__main__":
    main()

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


def listing_seconds(table: Table) -> tuple[float, float]:
    """To rank the candidates, and to do that and word them for the page. The editor has yet to sort any column."""
    editor = dtviz.edit(table, algorithm="cart", max_depth=0, prune=False)
    describer = dtviz.draw(editor.tree).drawing.describer
    start = process_time()
    assert len(editor.candidates()) == len(table.features)
    ranked = process_time()
    NodePanel(editor, describer, 0).candidates()
    return ranked - start, process_time() - start


def one_split_seconds(table: Table) -> float:
    model = (DecisionTreeRegressor if table.is_regression else DecisionTreeClassifier)(max_depth=1, random_state=0)
    features, target = tables.matrix(table), table.target.numbers if table.is_regression else table.target.codes
    start = process_time()
    model.fit(features, target)
    return process_time() - start


def main() -> None:
    print("| Table | `candidates()` | With the page's words | scikit-learn |\n|---|---|---|---|")
    for rows, repeats in ((10_000, 15), (1_000_000, 3)):
        for name, make in TABLES.items():
            table = make(rows)
            runs = [(*listing_seconds(table), one_split_seconds(table)) for _ in range(repeats)]
            times = " | ".join(f"{median(each) * 1000:,.1f} ms" for each in zip(*runs, strict=True))
            print(f"| {rows:,} × {name} | {times} |", flush=True)


if __name__ == "__main__":
    main()

"""How well the default tree predicts, beside rpart's default: `python -m benchmarks.accuracy`.

Each figure is the mean of five outer folds, with row i in fold i mod 5. AUC is for the rarer class.
"""

import argparse
import shutil
import subprocess
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.metrics import r2_score, roc_auc_score

import dtviz
from benchmarks.contests import HERE
from benchmarks.tables import write_for_r
from dtviz.tree.predict import predict_table
from dtviz.tree.walk import leaves_of

FOLDS = 5
CLASSES = ("telco", "stroke", "lending", "credit", "attrition", "titanic", "credit-g", "diabetes")
NUMBERS = ("carseats", "hitters")
IGNORED = {"titanic": ["PassengerId", "Name", "Ticket", "Cabin"]}


def our_folds(table):
    """For each fold: the leaves, and the test rows' class probabilities or numbers."""
    folds = np.arange(len(table)) % FOLDS
    for fold in range(FOLDS):
        tree = dtviz.fit(table.take(np.flatnonzero(folds != fold)))
        yield len(leaves_of(tree)), predict_table(tree, table.take(np.flatnonzero(folds == fold))).outputs


def rpart_folds(table):
    with TemporaryDirectory() as folder:
        write_for_r(table, path := Path(folder, "table.csv"))
        printed = subprocess.run(["Rscript", HERE / "rpart.R", "folds", path], capture_output=True, check=True).stdout
    lines = np.loadtxt(StringIO(printed.decode()))
    for fold in range(FOLDS):
        own = lines[lines[:, 0] == fold]
        yield own[0, 1], own[:, 2:]


def figures(table, folds):
    """The mean leaves, and then accuracy and AUC, or R²."""
    rows = []
    for fold, (leaves, outputs) in enumerate(folds):
        if table.is_regression:
            rows.append((leaves, r2_score(table.target.numbers[fold::FOLDS], outputs[:, 0])))
            continue
        actual, rarer = table.target.codes[fold::FOLDS], np.bincount(table.target.codes).argmin()
        accuracy = 100 * np.mean(outputs.argmax(axis=1) == actual)
        rows.append((leaves, accuracy, roc_auc_score(actual == rarer, outputs[:, rarer])))
    return np.mean(rows, axis=0)


def cell(numbers) -> str:
    return " / ".join([*(f"{number:.1f}" for number in numbers[:-1]), f"{numbers[-1]:.3f}"])


def print_table(folder: Path, names, measures: str, learners: dict) -> None:
    print(f"| Table: {measures} | {' | '.join(learners)} |\n|---{'|---' * len(learners)}|")
    results = []
    for name in names:
        table = dtviz.read_table(folder / f"{name}.csv", ignore=IGNORED.get(name, ()))
        results.append([figures(table, folds(table)) for folds in learners.values()])
        print(f"| {name} | {' | '.join(map(cell, results[-1]))} |", flush=True)
    print(f"| Mean | {' | '.join(map(cell, np.mean(results, axis=0)))} |\n")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.accuracy", description=__doc__)
    parser.add_argument("--data", type=Path, default=HERE / "../../shared/reference/data", help="the tables' folder")
    folder = parser.parse_args().data
    learners = {"dtviz": our_folds} | ({"rpart": rpart_folds} if shutil.which("Rscript") else {})
    print_table(folder, CLASSES, "leaves / accuracy % / AUC", learners)
    print_table(folder, NUMBERS, "leaves / R²", learners)


if __name__ == "__main__":
    main()

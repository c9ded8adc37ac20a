"""What is compared with what."""

import shutil
import sys
import sysconfig
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

HERE = Path(__file__).parent
Command = list[str | Path]


@dataclass(frozen=True)
class Contest:
    name: str
    work: str
    peer_name: str
    goal: float
    ours: Command
    peer: Command
    needs: dict[str, object]  # what each is called, and something false if it is absent
    setup: Command | None = None


def contests(folder: Path, data: Path, weka: Path) -> list[Contest]:
    """`folder` is for scratch files, and `data` holds adult.csv and nursery.csv."""
    adult, nursery = data / "adult.csv", data / "nursery.csv"
    sklearn: dict[str, object] = {"scikit-learn": find_spec("sklearn")}

    def needs_file(table: str | Path) -> dict[str, object]:
        return {f"{table.name} (--data)": table.exists()} if isinstance(table, Path) else {}

    def against_sklearn(name: str, work: str, goal: float, function: str = "id3") -> Contest:
        ours, peer = worker("learn", function, name), worker("scikit_learn", name)
        return Contest(name, work, "scikit-learn", goal, ours, peer, sklearn)

    def against_rpart(name: str, work: str, table: str | Path) -> Contest:
        peer: Command = ["Rscript", HERE / "rpart.R", "time", folder / "table.csv"]
        needs = {"R with rpart": shutil.which("Rscript"), **needs_file(table)}
        setup = worker("write_for_r", table, folder / "table.csv")
        return Contest(name, work, "rpart", 3, worker("learn", "fit", table), peer, needs, setup)

    def against_dot(name: str, work: str, goal: float, table: str | Path) -> Contest:
        peer: Command = ["dot", "-Tsvg", folder / "tree.dot", "-o", folder / "tree.svg"]
        needs = {"Graphviz's dot": shutil.which("dot"), **needs_file(table)}
        setup = worker("write_dot", table, folder / "tree.dot")
        return Contest(name, work, "dot -Tsvg", goal, worker("svg", table), peer, needs, setup)

    return [
        against_rpart("adult", "`fit` on adult", adult),
        against_rpart("fit", "`fit` on 200,000 × 10 numbers, numeric target", "regression"),
        against_sklearn("regression", "`cart` on that table, depth 8, unpruned", 3, "cart"),
        against_sklearn("clean", "`id3` on 1,000,000 × 20 categories", 6),
        against_sklearn("noisy", "`id3` on 100,000 × 20 categories, 10% noise", 1),
        against_sklearn("numeric", "`id3` on 200,000 × 10 numbers, depth 8", 2.5),
        Contest(
            name="c45",
            work="`c45` with pruning on adult",
            peer_name="Weka J48",
            goal=1,
            ours=worker("learn", "c45", adult),
            peer=["java", "-cp", weka, HERE / "TimeJ48.java", folder / "adult.arff"],
            needs={"a JDK": shutil.which("javac"), f"{weka} (--weka)": weka.exists(), **needs_file(adult)},
            setup=worker("write_arff", adult, folder / "adult.arff"),
        ),
        against_dot("nursery", "The full ID3 tree of nursery to SVG", 10, nursery),
        against_dot("svg", "A tree of about 4,000 nodes to SVG", 40, "4000 nodes"),
        Contest(
            name="report",
            work="A default report on 200,000 × 10 numbers",
            peer_name="one `fit`",
            goal=round(1 / 6, 2),
            ours=worker("report", "numeric"),
            peer=worker("learn", "fit", "numeric"),
            needs={},
        ),
        Contest(
            name="xlsx",
            work="`predict` on 500,000 × 10 numbers, from CSV to `.xlsx`",
            peer_name="polars' `write_excel`",
            goal=1,
            ours=worker("predict_to_workbook", folder / "rows.csv", folder / "ours.xlsx"),
            peer=worker("polars_to_workbook", folder / "rows.csv", folder / "peer.xlsx"),
            needs={},
            setup=worker("write_csv", "numeric", "500000", folder / "rows.csv"),
        ),
        Contest(
            name="process",
            work="Whole process, watermelon to PDF",
            peer_name="plot_tree on iris",
            goal=2.5,
            ours=[Path(sysconfig.get_path("scripts")) / "dtviz", "draw", "watermelon", "-o", folder / "ours.pdf"],
            peer=[sys.executable, HERE / "plot_iris.py", folder / "peer.pdf"],
            needs=sklearn | {"matplotlib": find_spec("matplotlib")},
        ),
    ]


def worker(*arguments: str | Path) -> Command:
    return [sys.executable, "-m", "benchmarks.workers", *arguments]

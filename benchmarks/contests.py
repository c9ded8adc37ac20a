"""What is compared with what. `folder` is for scratch files, and `data` holds the public tables."""

import shutil
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib.util import find_spec
from math import inf
from pathlib import Path

from benchmarks.measure import PROJECT, Command
from dtviz.export.formats import FORMATS

HERE = PROJECT / "benchmarks"
LARGE = 500_000
# The commands that read a table, as they are run on ten times the rows.
COMMANDS = {
    "draw": "draw rows.csv -o out.pdf",
    "recount": "draw tree.tree --data rows.csv -o out.pdf",
    "regions": "regions rows.csv -o out.pdf",
    "report": "report rows.csv -o out.pdf",
    "slides": "slides rows.csv -o out.pptx",
    "worksheet": "worksheet rows.csv -o out.pdf",
    "check": "check tree.tree --data rows.csv --algorithm cart --max-depth 4",
    "predict": "predict tree.json rows.csv -o out.csv",
    "refresh": "refresh notes.md",
}


@dataclass(frozen=True)
class Contest:
    """Two commands, and the most that ours should take as a multiple of what its peer takes."""

    name: str
    work: str
    ours: Command
    peer_name: str
    peer: Command
    most_time: float
    most_memory: float = inf
    setup: Sequence[Command] = ()
    needs: Mapping[str, object] = field(
        default_factory=dict
    )  # what each is called, and something false if it is absent


def worker(*arguments: object) -> Command:
    return [sys.executable, "-m", "benchmarks.workers", *map(str, arguments)]


def _writer(*arguments: object) -> Command:
    return [sys.executable, "-m", "benchmarks.inputs", *map(str, arguments)]


def _dtviz(*arguments: str | Path) -> Command:
    return [sys.executable, "-m", "dtviz", *arguments]


def _file_needed(table: str | Path) -> dict[str, object]:
    return {f"{table.name} (--data)": table.exists()} if isinstance(table, Path) else {}


def _customers(folder: Path, rows: int) -> tuple[Path, Command]:
    """A file, and the command that writes it."""
    path = folder / f"customers-{rows}.csv"
    return path, _writer("customers", rows, path)


def against_peers(folder: Path, data: Path, weka: Path) -> list[Contest]:
    adult, sklearn = data / "adult.csv", {"scikit-learn": find_spec("sklearn")}
    large, write_large = _customers(folder, LARGE)

    def against_sklearn(name: str, work: str, times_as_fast: float, function: str = "id3") -> Contest:
        ours, peer = worker("learn", function, name), worker("scikit_learn", name)
        return Contest(name, work, ours, "scikit-learn", peer, 1 / times_as_fast, needs=sklearn)

    def against_rpart(name: str, work: str, table: str | Path) -> Contest:
        path = folder / f"{name}.csv"
        peer: Command = ["Rscript", HERE / "rpart.R", "time", path]
        needs = {"R with rpart": shutil.which("Rscript"), **_file_needed(table)}
        setup = [_writer("for_r", table, path)]
        return Contest(name, work, worker("learn", "fit", table), "rpart", peer, 1 / 5, setup=setup, needs=needs)

    def against_dot(name: str, work: str, table: str | Path) -> Contest:
        path = folder / f"{name}.dot"
        peer: Command = ["dot", "-Tsvg", path, "-o", folder / "peer.svg"]
        needs = {"Graphviz's dot": shutil.which("dot"), **_file_needed(table)}
        setup = [_writer("dot", table, path)]
        return Contest(name, work, worker("svg", table), "`dot`", peer, 1 / 12, setup=setup, needs=needs)

    return [
        against_rpart("adult", "`fit`, adult", adult),
        against_rpart("fit", "`fit`, 200,000×10 numbers", "regression"),
        against_sklearn("regression", "`cart`, the same, depth 8", 3, "cart"),
        against_sklearn("noisy", "`id3`, 100,000×20 noisy categories", 2),
        Contest(
            name="c45",
            work="`c45`, adult",
            ours=worker("learn", "c45", adult),
            peer_name="J48",
            peer=["java", "-cp", weka, HERE / "TimeJ48.java", folder / "adult.arff"],
            most_time=1,
            setup=[_writer("arff", adult, folder / "adult.arff")],
            needs={"a JDK": shutil.which("javac"), f"{weka} (--weka)": weka.exists(), **_file_needed(adult)},
        ),
        against_dot("nursery", "SVG, nursery", data / "nursery.csv"),
        against_dot("svg", "SVG, numeric splits", "4000 nodes"),
        Contest(
            name="xlsx",
            work="`predict` to `.xlsx`, 500,000 rows",
            ours=worker("predict_to_workbook", large, folder / "ours.xlsx"),
            peer_name="`write_excel`",
            peer=worker("polars_to_workbook", large, folder / "peer.xlsx"),
            most_time=1,
            most_memory=0.5,
            setup=[write_large],
        ),
        Contest(
            name="process",
            work="`dtviz draw iris` to PDF",
            ours=_dtviz("draw", "iris", "-o", folder / "ours.pdf"),
            peer_name="`plot_tree`",
            peer=[sys.executable, HERE / "plot_iris.py", folder / "peer.pdf"],
            most_time=1 / 2.5,
            needs=sklearn | {"matplotlib": find_spec("matplotlib")},
        ),
    ]


def costs(folder: Path, data: Path) -> list[Contest]:
    """Whole processes, each over a plainer one."""
    telco, (large, write_large) = data / "telco.csv", _customers(folder, LARGE)

    def command(name: str, source: str | Path, suffix: str = "pdf") -> Command:
        return _dtviz(name, source, "-o", folder / f"out.{suffix}")

    def report(suffix: str) -> Contest:
        work, ours = f"`report` telco to `.{suffix}`", command("report", telco, suffix)
        return Contest(f"report-{suffix}", work, ours, "`draw`", command("draw", telco), 1.5, needs=_file_needed(telco))

    def on_many_rows(name: str, suffix: str) -> Contest:
        work, ours = f"`{name}` to `.{suffix}`, 500,000 rows", command(name, large, suffix)
        return Contest(name, work, ours, "`draw`", command("draw", large), 2, 2, [write_large])

    def on_many_classes(name: str) -> Contest:
        many, two = (folder / f"classes-{count}.csv" for count in (1_000, 2))
        setup = [_writer("classes", 1_000, many), _writer("classes", 2, two)]
        work = f"`{name}`, 1,000 classes"
        return Contest(f"classes-{name}", work, command(name, many), "2 classes", command(name, two), 10, setup=setup)

    stray, plain, answers = folder / "stray.xlsx", folder / "plain.xlsx", folder / "answers"
    return [
        Contest(
            name="start",
            work="`draw` watermelon",
            ours=command("draw", "watermelon"),
            peer_name="importing numpy, networkx, polars",
            peer=[sys.executable, "-c", "import numpy, networkx, polars"],
            most_time=1.4,
        ),
        report("pdf"),
        report("docx"),
        on_many_rows("slides", "pptx"),
        on_many_rows("worksheet", "pdf"),
        on_many_classes("draw"),
        on_many_classes("report"),
        Contest(
            name="stray",
            work="`draw`, a stray cell at Z900000",
            ours=command("draw", stray),
            peer_name="none",
            peer=command("draw", plain),
            most_time=2,
            setup=[_writer("workbook", stray, "Z900000"), _writer("workbook", plain)],
        ),
        Contest(
            name="class",
            work="`check`, 300 answers",
            ours=_dtviz("check", answers, "--data", "watermelon"),
            peer_name="one",
            peer=_dtviz("check", answers / "0.tree", "--data", "watermelon"),
            most_time=10,
            setup=[_writer("answers", 300, answers)],
        ),
    ]


def tenfold_rows(folder: Path) -> list[Contest]:
    (few, small, large), setup = zip(*(_customers(folder, rows) for rows in (2_000, LARGE // 10, LARGE)), strict=True)

    def contest(name: str, function: str, *arguments: str) -> Contest:
        ours, peer = (worker(function, few, table, *arguments) for table in (large, small))
        return Contest(f"rows-{name}", f"`{name}`", ours, "", peer, 12, setup=setup)

    return [*(contest(name, "command", *line.split()) for name, line in COMMANDS.items()), contest("edit", "edit")]


def tenfold_nodes() -> list[Contest]:
    return [
        Contest(f"nodes-{name}", name, worker("export", name, 4), "", worker("export", name, 3), 12)
        for name in FORMATS
        if name != "png"  # the larger tree is past the limit on pixels
    ]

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


def contests(folder: Path, adult: Path, weka: Path) -> list[Contest]:
    sklearn: dict[str, object] = {"scikit-learn": find_spec("sklearn")}

    def against_sklearn(name: str, work: str, goal: float) -> Contest:
        return Contest(name, work, "scikit-learn", goal, worker("id3", name), worker("scikit_learn", name), sklearn)

    return [
        against_sklearn("clean", "1,000,000 × 20 categorical", 6),
        against_sklearn("noisy", "100,000 × 20 categorical, 10% noise", 1),
        against_sklearn("numeric", "200,000 × 10 numeric, depth 8", 2.5),
        Contest(
            name="c45",
            work="C4.5 with pruning on adult",
            peer_name="Weka J48",
            goal=1,
            ours=worker("c45", adult),
            peer=["java", "-cp", weka, HERE / "TimeJ48.java", folder / "adult.arff"],
            needs={
                "a JDK": shutil.which("javac"),
                f"{weka} (--weka)": weka.exists(),
                f"{adult} (--adult)": adult.exists(),
            },
            setup=worker("write_arff", adult, folder / "adult.arff"),
        ),
        Contest(
            name="svg",
            work="A 1,000-node tree to SVG",
            peer_name="dot -Tsvg",
            goal=10,
            ours=worker("svg"),
            peer=["dot", "-Tsvg", folder / "tree.dot", "-o", folder / "tree.svg"],
            needs={"Graphviz's dot": shutil.which("dot")},
            setup=worker("write_dot", folder / "tree.dot"),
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

"""What ten times the rows or nodes costs, and what a million-row CSV takes: python -m benchmarks.scaling"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.contests import Command, worker
from benchmarks.measure import run
from dtviz.export.formats import FORMATS

TABLES = ("categorical", "numeric", "regression")
# A PNG of the larger tree is past the limit on pixels.
SCALED = [name for name in FORMATS if name != "png"]


def compare(name: str, small: Command, large: Command) -> None:
    less, more = (min((run(command) for _ in range(3)), key=lambda each: each.seconds) for command in (small, large))
    assert less.nodes and more.nodes
    growth = f"{more.seconds / less.seconds:.1f}× | {more.megabytes / less.megabytes:.1f}×"
    print(f"| {name} | {less.nodes:,} → {more.nodes:,} | {more.seconds:.2f} s | {growth} |", flush=True)


def main() -> None:
    print("| Work | Rows or nodes | The larger | Time | Peak memory |\n|---|---|---|---|---|")
    million_rows = []
    with TemporaryDirectory() as folder:
        for name in sys.argv[1:] or [*TABLES, *SCALED]:
            if name in SCALED:
                compare(name, worker("export", name, "3"), worker("export", name, "4"))
                continue
            small, large = (Path(folder, f"{rows}.csv") for rows in (100_000, 1_000_000))
            for path in (small, large):
                run(worker("write_csv", name, path.stem, path))
            compare(f"read and `fit`, {name}", worker("read_and_fit", small), worker("read_and_fit", large))
            whole = run([sys.executable, "-m", "dtviz", "draw", large, "-o", Path(folder, "tree.pdf")])
            million_rows.append(f"{name}: {whole.seconds:.1f} s, {whole.megabytes:,.0f} MB")
    print("\nA million-row CSV to the default PDF", *million_rows, sep="\n- ")


main()

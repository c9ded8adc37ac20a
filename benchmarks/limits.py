"""Runs odd and extreme tables through every command and format, under caps on memory and time. Needs Linux.

python -m benchmarks.limits [CASE...]
"""

import csv
import random
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import attempt
from dtviz.export.formats import FORMATS

SECONDS, MEGABYTES = 120, 2_000
LAYOUTS = ("table", "outline")
NUMERIC_TARGETS = ("huge", "skewed")
Rows = list[list[object]]
DICE = random.Random(0)
CASES: dict[str, Callable[[], Rows]] = {
    "chain": lambda: [["x", "y"], *([n * 0.5, "ab"[n % 2]] for n in range(2_001))],
    "values": lambda: [["x", "y"], *([f"v{n % 1_000}", "abc"[n % 1_000 % 3]] for n in range(5_000))],
    "classes": lambda: [["x", "z", "y"], *([n % 10, f"z{n // 10 % 10}", f"class {n % 100}"] for n in range(1_000))],
    "columns": lambda: [[f"c{n}" for n in range(2_000)], *(DICE.choices("abc", k=2_000) for _ in range(200))],
    "label": lambda: [
        ["q" * 5_000, "问" * 5_000],
        *([f"{n % 3} word" * 833, "长文"[n % 3 % 2] * 5_000] for n in range(9)),
    ],
    "one-row": lambda: [["x", "y"], ["a", "b"]],
    "one-class": lambda: [["x", "y"], *([n % 3, "same"] for n in range(9))],
    "huge": lambda: [["x", "y"], *([(n - 30) * 1e140, n**2 * 1.5e50] for n in range(60))],
    "skewed": lambda: [["x", "z", "y"], *([n % 7, f"z{n % 5}", 1e9 if n == 3 else n / 7e6] for n in range(200))],
    "counted": lambda: [["x", "y", "count"], *([x, y, 10**9 + 10**8 * (x < y)] for x in "amz" for y in "bn")],
    "empty": lambda: [["empty", "x", "y"], *(["", "pq"[n % 2], "ab"[n % 2]] for n in range(9))],
}


def commands(case: str) -> Iterator[list[str]]:
    """Each format gets the largest tree, and then all of them the default one."""
    full = ["--no-prune"] if case in NUMERIC_TARGETS else ["--algorithm", "id3"]
    yield from (["draw", "t.csv", *full, "-o", f"out{each.suffixes[0]}"] for each in FORMATS.values())
    yield ["draw", "t.csv", *(f"--output=default{each.suffixes[0]}" for each in FORMATS.values())]
    yield ["draw", "t.csv", *full, "--page", "a4", "-o", "paged.pdf"]
    yield ["draw", "t.csv", "--algorithm", "c45", "--highlight", "1", "-o", "c45.svg"]
    yield ["draw", "t.csv", "--algorithm", "cart", "--no-prune", "-o", "full.pdf", "-o", "full.sql", "-o", "full.py"]
    yield ["draw", "t.csv", "--algorithm", "cart", "--width", "85mm", "-o", "column.pdf"]
    yield from (["draw", "t.csv", *full, "--layout", layout, "-o", f"{layout}.pdf"] for layout in LAYOUTS)
    yield ["regions", "t.csv", "-o", "regions.pdf"]
    yield ["draw", "t.csv", "--engine", "graphviz", "-o", "dot.pdf"]
    yield ["draw", "out.json", "-o", "saved.txt"]
    yield ["draw", "out.tree", "--data", "t.csv", "-o", "recounted.txt"]
    yield ["predict", "out.json", "t.csv", "--leaf", "-o", "predicted.xlsx"]
    yield ["report", "out.json", "--data", "t.csv", "-o", "saved.html"]
    yield ["check", "out.dict", "--data", "t.csv", "-o", "marks.csv"]
    yield ["slides", "t.csv", "--algorithm", "cart", "-o", "cart.pdf"]
    yield from (["slides", "t.csv", "-o", f"deck.{suffix}"] for suffix in ("pdf", "pptx", "tex", "html", "png"))
    yield ["worksheet", "t.csv", "-o", "sheet.pdf"]
    yield ["worksheet", "t.csv", "--answers", "-o", "key.docx"]
    yield ["worksheet", "t.csv", "--variants", "2", "-o", "exam.pdf", "-o", "quiz.xml"]
    yield from (["report", "t.csv", "-o", f"report.{suffix}"] for suffix in ("html", "pdf", "md", "docx", "pptx"))


def run(arguments: list[str], folder: Path) -> tuple[bool, str]:
    """Whether it ended within the caps in a file or in one line, and what to print."""
    before = set(folder.iterdir())
    done = attempt([sys.executable, "-m", "dtviz", *arguments], folder, SECONDS)
    written, lines = set(folder.iterdir()) != before, done.said.splitlines()
    refused = done.status == 1 and len(lines) == 1 and lines[0].startswith("Error: ") and not written
    passed = done.megabytes <= MEGABYTES and (refused or (done.status == 0 and written))
    ending = lines[-1][:150] if done.status and lines else ""
    return passed, f"{done.process_seconds:5.1f} s {done.megabytes:5.0f} MB  {' '.join(arguments)}  {ending}"


def main() -> None:
    failures = 0
    for name in sys.argv[1:] or CASES:
        with TemporaryDirectory() as folder:
            with Path(folder, "t.csv").open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows(CASES[name]())
            for arguments in commands(name):
                passed, line = run(arguments, Path(folder))
                failures += not passed
                print("ok    " if passed else "FAILED", f"{name:9}", line, flush=True)
    sys.exit(bool(failures))


main()

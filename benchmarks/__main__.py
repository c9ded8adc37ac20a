"""Runs each contest, dtviz and its peer in turn, and prints a Markdown table. Needs Linux or macOS."""

import argparse
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.contests import HERE, Contest, contests
from benchmarks.measure import Run, run


def row(contest: Contest, repeats: int) -> str:
    if absent := [name for name, present in contest.needs.items() if not present]:
        return f"| {contest.work} | {contest.peer_name} | skipped: needs {', '.join(absent)} | | |"
    if contest.setup:
        run(contest.setup)
    ours, peer = zip(*[(run(contest.ours), run(contest.peer)) for _ in range(repeats)], strict=True)
    ratio = median(each.seconds for each in peer) / median(each.seconds for each in ours)
    shown = f"{ratio:.1f}×" if ratio >= 1 else f"{ratio:.2f}×"
    if ratio < contest.goal:
        print(f"{contest.name} is under its goal of {contest.goal}×", file=sys.stderr)
    return f"| {contest.work} | {contest.peer_name} | {summary(ours)} | {summary(peer)} | {shown} |"


def summary(runs: tuple[Run, ...]) -> str:
    text = f"{median(each.seconds for each in runs):.3f} s, {max(each.megabytes for each in runs):,.0f} MB"
    return f"{text}, {runs[0].nodes:,} nodes" if runs[0].nodes else text


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", help="the contests to run, such as adult or svg (default: all)")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--data", type=Path, default=HERE / "../../shared/reference/data", help="the tables' folder")
    parser.add_argument("--weka", type=Path, default=Path("/usr/share/java/weka.jar"))
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        named = {each.name: each for each in contests(Path(folder), options.data.resolve(), options.weka.resolve())}
        if options.repeats < 1 or not named.keys() >= set(options.names):
            parser.error(f"name any of {', '.join(named)}, with at least one repeat")
        print("| Work | Peer | dtviz | The peer | Ratio |\n|---|---|---|---|---|")
        for name in options.names or named:
            print(row(named[name], options.repeats), flush=True)


main()

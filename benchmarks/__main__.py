"""Runs each contest, dtviz and its peer in turn, and prints a Markdown table. Needs Linux or macOS."""

import argparse
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, TemporaryFile

from benchmarks.contests import HERE, Command, Contest, contests

ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS", "RAYON_NUM_THREADS"], "1")
MAXRSS_BYTES = 1 if sys.platform == "darwin" else 1024


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    nodes: int | None


def run(command: Command) -> Run:
    """A command that prints nothing is timed as a whole process."""
    with TemporaryFile("w+") as output, TemporaryFile("w+") as errors:
        environment = os.environ | ONE_THREAD | {"MPLBACKEND": "agg"}
        process = subprocess.Popen(command, stdout=output, stderr=errors, cwd=HERE.parent, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            sys.exit(f"{' '.join(map(str, command))} failed:\n{errors.read()}")
        printed = output.read().split()
    megabytes = usage.ru_maxrss * MAXRSS_BYTES / 1e6
    if printed:
        return Run(float(printed[0]), megabytes, int(printed[1]))
    return Run(usage.ru_utime + usage.ru_stime, megabytes, None)


def row(contest: Contest, repeats: int) -> str:
    if absent := [name for name, present in contest.needs.items() if not present]:
        return f"| {contest.work} | {contest.peer_name} | skipped: needs {', '.join(absent)} | | | {contest.goal}× |"
    if contest.setup:
        run(contest.setup)
    ours, peer = zip(*[(run(contest.ours), run(contest.peer)) for _ in range(repeats)], strict=True)
    ratio = median(each.seconds for each in peer) / median(each.seconds for each in ours)
    goal = f"{contest.goal}×" + ("" if ratio >= contest.goal else ", missed")
    return f"| {contest.work} | {contest.peer_name} | {summary(ours)} | {summary(peer)} | {ratio:.1f}× | {goal} |"


def summary(runs: tuple[Run, ...]) -> str:
    text = f"{median(each.seconds for each in runs):.3f} s, {max(each.megabytes for each in runs):,.0f} MB"
    return f"{text}, {runs[0].nodes:,} nodes" if runs[0].nodes else text


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", help="clean, noisy, numeric, c45, svg or process (default: all)")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--adult", type=Path, default=HERE / "../../shared/reference/data/adult.csv")
    parser.add_argument("--weka", type=Path, default=Path("/usr/share/java/weka.jar"))
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        named = {each.name: each for each in contests(Path(folder), options.adult.resolve(), options.weka.resolve())}
        if options.repeats < 1 or not named.keys() >= set(options.names):
            parser.error(f"name any of {', '.join(named)}, with at least one repeat")
        print("| Work | Peer | dtviz | The peer | Ratio | Goal |\n|---|---|---|---|---|---|")
        for name in options.names or named:
            print(row(named[name], options.repeats), flush=True)


main()

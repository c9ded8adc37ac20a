"""Runs each contest, dtviz and its peer in turn, and prints Markdown tables. Needs Linux or macOS."""

import argparse
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.contests import HERE, Contest, against_peers, costs, tenfold_nodes, tenfold_rows, worker
from benchmarks.measure import Command, Run, run

HEADINGS = {
    "peers": ("Work", "Peer", "dtviz", "The peer", "Times as fast"),
    "costs": ("Work", "Over", "Takes", "Time", "Memory"),
    "rows": ("Command", "500,000 rows take", "Time", "Memory"),
    "nodes": ("Format", "11,111 nodes take", "Time", "Memory"),
}
MOST_REPEATS = 15


def measured(contest: Contest, seconds: float) -> tuple[Run, Run]:
    """The median run of each side, of as many as start within so many seconds."""
    ours: list[Run] = []
    peer: list[Run] = []
    while not ours or (len(ours) < MOST_REPEATS and sum(each.process_seconds for each in (*ours, *peer)) < seconds):
        ours.append(run(contest.ours))
        peer.append(run(contest.peer))
    return typical(ours), typical(peer)


def typical(runs: list[Run]) -> Run:
    return runs[0]._replace(seconds=median(each.seconds for each in runs), megabytes=max(r.megabytes for r in runs))


def cells(table: str, contest: Contest, ours: Run, peer: Run) -> list[str]:
    if table == "peers":
        return [contest.work, contest.peer_name, summary(ours), summary(peer), f"{peer.seconds / ours.seconds:.1f}×"]
    ratios = [f"{ours.seconds / peer.seconds:.2f}×", f"{ours.megabytes / peer.megabytes:.1f}×"]
    return [contest.work, *filter(None, [contest.peer_name]), f"{ours.seconds:.2f} s", *ratios]


def summary(each: Run) -> str:
    text = f"{each.seconds:#.3g} s, {each.megabytes:,.0f} MB"
    return f"{text}, {each.nodes:,} nodes" if each.nodes else text


def misses(contest: Contest, ours: Run, peer: Run) -> list[str]:
    ratios = [
        ("time", ours.seconds / peer.seconds, contest.most_time),
        ("memory", ours.megabytes / peer.megabytes, contest.most_memory),
    ]
    return [
        f"{contest.name} takes {ratio:.3g}× its peer's {what}, and should take at most {most:.3g}×"
        for what, ratio, most in ratios
        if ratio > most
    ]


def print_table(table: str, contests: list[Contest], seconds: float, prepared: list[Command]) -> list[str]:
    """Prints each row as it is measured, and returns the goals that were missed."""
    print("\n|", " | ".join(HEADINGS[table]), "|\n" + "|---" * len(HEADINGS[table]) + "|")
    missed = []
    for contest in contests:
        if absent := [name for name, present in contest.needs.items() if not present]:
            missed.append(f"{contest.name} was skipped: it needs {', '.join(absent)}")
            continue
        for command in contest.setup:
            if command not in prepared:
                run(command)
                prepared.append(command)
        ours, peer = measured(contest, seconds)
        print("|", " | ".join(cells(table, contest, ours, peer)), "|", flush=True)
        missed += misses(contest, ours, peer)
    return missed


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"tables ({', '.join(HEADINGS)}) or single contests; default: all")
    parser.add_argument("--list", action="store_true", help="name the contests, and run none")
    parser.add_argument("--seconds", type=float, default=6, help="repeat each contest for this long; default: 6")
    parser.add_argument("--data", type=Path, default=HERE / "../../shared/reference/data", help="the tables' folder")
    parser.add_argument("--weka", type=Path, default=Path("/usr/share/java/weka.jar"))
    options = parser.parse_args()
    with TemporaryDirectory() as name:
        folder, data = Path(name), options.data.resolve()
        tables = {
            "peers": against_peers(folder, data, options.weka.resolve()),
            "costs": costs(folder, data),
            "rows": tenfold_rows(folder),
            "nodes": tenfold_nodes(),
        }
        names = {table: [each.name for each in contests] for table, contests in tables.items()}
        if options.list:
            print(*(f"{table}: {' '.join(each)}" for table, each in names.items()), sep="\n")
            return
        if unknown := set(options.names).difference(names, *names.values()):
            parser.error(f"there is no contest {min(unknown)}; --list names them")
        run(worker("compile_bytecode"))
        wanted, missed, prepared = set(options.names or tables), [], []
        for table, contests in tables.items():
            if chosen := [each for each in contests if wanted & {table, each.name}]:
                missed += print_table(table, chosen, options.seconds, prepared)
    sys.exit("\n".join(missed) or None)


main()

"""The CPU time and peak memory of one command, on one thread."""

import os
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryFile
from threading import Timer
from typing import NamedTuple

Command = list[str | Path]

PROJECT = Path(__file__).parent.parent
_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS", "RAYON_NUM_THREADS"], "1")
# An installed package has its bytecode, so a checkout must be allowed to write its own.
_ENVIRONMENT = os.environ | _ONE_THREAD | {"MPLBACKEND": "agg", "PYTHONDONTWRITEBYTECODE": ""}
_MAXRSS_BYTES = 1 if sys.platform == "darwin" else 1024
_OWN_TIMING = re.compile(r"^([\d.e-]+) (\d+) *$", re.MULTILINE)


class Run(NamedTuple):
    """`seconds` is the time of the work: the whole process's, unless it prints a line of its seconds and nodes."""

    status: int
    said: str
    process_seconds: float
    seconds: float
    megabytes: float
    nodes: int


def attempt(command: Command, folder: Path = PROJECT, timeout: float = 3_600) -> Run:
    with TemporaryFile("w+", encoding="utf-8") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, cwd=folder, env=_ENVIRONMENT)
        (cap := Timer(timeout, process.kill)).start()
        try:
            _, status, usage = os.wait4(process.pid, 0)
        finally:
            cap.cancel()
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        said = output.read()
    whole = usage.ru_utime + usage.ru_stime
    seconds, nodes = timing.groups() if (timing := _OWN_TIMING.search(said)) else (whole, 0)
    return Run(process.returncode, said, whole, float(seconds), usage.ru_maxrss * _MAXRSS_BYTES / 1e6, int(nodes))


def run(command: Command) -> Run:
    if (done := attempt(command)).status:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.said}")
    return done

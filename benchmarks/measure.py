"""The CPU time and peak memory of one command, on one thread."""

import os
import subprocess
import sys
from dataclasses import dataclass
from tempfile import TemporaryFile

from benchmarks.contests import HERE, Command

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

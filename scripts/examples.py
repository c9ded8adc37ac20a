"""Runs the examples on a page of the manual, for the tests and the gallery."""

import re
import shlex
from pathlib import Path

PROJECT = Path(__file__).parent.parent
PAGES = [*PROJECT.glob("README*.md"), *sorted((PROJECT / "docs").glob("*.md"))]


def blocks_of(page):
    """Each code block's language, the file name after it, if any, and its text."""
    return re.findall(r"^```(\w+) ?(\S*)\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)


def run_examples(page, run_command):
    """Works in the current folder. A block with a file name is saved there, and `sh` and `python` blocks are run."""
    names = {}
    for language, file, code in blocks_of(page):
        if file:
            Path(file).write_text(code, "utf-8")
        elif language == "python":
            exec(code, names)
        elif language == "sh":
            for line in code.replace("\\\n", "").splitlines():
                run_command(*shlex.split(line)[1:])

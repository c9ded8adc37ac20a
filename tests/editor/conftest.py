import subprocess
import sys
from contextlib import ExitStack

import pytest


class Program:
    """`dtviz edit`, running as a user starts it."""

    def __init__(self, arguments, folder):
        command = [sys.executable, "-m", "dtviz", "edit", *map(str, arguments), "--no-browser"]
        self.process = subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        self.url = self.process.stdout.readline().strip()
        assert self.url, self.process.stderr.read()

    def stop(self):
        self.process.terminate()
        return self.process.communicate()[1] if not self.process.stderr.closed else ""


@pytest.fixture
def serve(tmp_path):
    with ExitStack() as stack:

        def start(*arguments):
            program = Program(arguments, tmp_path)
            stack.callback(program.stop)
            return program

        yield start

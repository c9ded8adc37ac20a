import os
import re
from typing import NamedTuple

import numpy as np
import pytest
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from dtviz.cli.main import main
from support import PROJECT, program

# Without it, scikit-learn skips one of its estimator checks.
os.environ["SCIPY_ARRAY_API"] = "1"


@pytest.fixture(autouse=True)
def seeded():
    """scikit-learn's models draw from numpy's global generator unless they are given a seed."""
    np.random.seed(0)


class TextFile(SingleFileSnapshotExtension):
    _write_mode = WriteMode.TEXT
    file_extension = "txt"


@pytest.fixture
def text_snapshot(snapshot):
    """A snapshot kept as one readable file."""
    return snapshot.use_extension(TextFile)


@pytest.fixture(scope="module")
def browser():
    """Real Chromium. It closes after each module, since Playwright holds the thread's event loop."""
    executable = program("chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        yield context.new_page()


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capfdbinary, monkeypatch, tmp_path):
    """Runs the command in an empty folder. A traceback fails the test."""
    monkeypatch.chdir(tmp_path)

    def call(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(each) for each in arguments])
        out, err = capfdbinary.readouterr()
        return Outcome(stop.value.code, out.decode("utf-8", "replace"), err.decode())

    return call


@pytest.fixture
def steady():
    """Takes out of a snapshot the embedded fonts, the viewer's script and styles, and a float's last digits."""

    def clean(text):
        for path in (PROJECT / "templates" / "html").glob("*.[cj]s*"):
            text = text.replace(path.read_text("utf-8"), f"… {path.name} …\n")
        text = re.sub(r"base64,[\w+/=]+|(?<=dtviz-)[0-9a-f]{10}", "…", text)
        return re.sub(r"\d+\.\d{13,}", lambda number: f"{float(number[0]):.10f}", text)

    return clean

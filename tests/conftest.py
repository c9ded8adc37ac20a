import os

import pytest
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from support import program

# Without it, scikit-learn skips one of its estimator checks.
os.environ["SCIPY_ARRAY_API"] = "1"


class TextFile(SingleFileSnapshotExtension):
    _write_mode = WriteMode.TEXT
    file_extension = "txt"


@pytest.fixture
def text_snapshot(snapshot):
    """A snapshot kept as one readable file."""
    return snapshot.use_extension(TextFile)


@pytest.fixture
def page():
    """A page in real Chromium."""
    executable = program("chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable)
        yield browser.new_page()
        browser.close()

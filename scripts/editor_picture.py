"""Takes the manual's picture of the editor, in Debian's Chromium: python scripts/editor_picture.py"""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

PICTURE = Path(__file__).parent.parent / "docs" / "editor.png"
OUTLINE = """target: subscribed
last campaign?
  success -> "Said yes before"
  else -> month?
    Mar, Sep, Oct, Dec -> "Quiet months"
    else -> age?
      <= 60 -> contacted by?
        unknown -> "Channel unknown"
        else -> housing loan?
      > 60 -> "Over 60"
"""


def photograph(url):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 720}, device_scale_factor=1.5)
        page.goto(url)
        page.click('[data-node="4"]')
        page.locator(".dtviz-editor:not([aria-busy]) [role=slider]").wait_for()
        page.screenshot(path=PICTURE)


def main():
    with TemporaryDirectory() as folder:
        Path(folder, "groups.tree").write_text(OUTLINE)
        command = [sys.executable, "-m", "dtviz", "edit", "groups.tree", "--data", "bank", "--holdout", "0.3"]
        with subprocess.Popen([*command, "--no-browser"], cwd=folder, stdout=subprocess.PIPE, text=True) as program:
            try:
                photograph(program.stdout.readline().strip())
            finally:
                program.terminate()


if __name__ == "__main__":
    main()

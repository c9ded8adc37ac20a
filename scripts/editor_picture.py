"""Takes the manual's picture of the editor, in Debian's Chromium: python scripts/editor_picture.py"""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

PICTURE = Path(__file__).parent.parent / "outputs" / "editor" / "editor.png"
OUTLINE = """target: subscribed
last campaign?
  success -> "Said yes before"
  else -> month?
    Mar, Sep, Oct, Dec -> "Quiet months"
    else -> age?
      <= 60 -> contacted by?
        unknown -> "Channel unknown"
        else -> ...
      > 60 -> "Over 60"
"""


def photograph(url):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1400, "height": 760}, device_scale_factor=1.5)
        page.set_default_timeout(120_000)
        page.goto(url)
        page.click('[data-node="4"]')
        page.fill('.dtviz-editor:not([aria-busy]) [name="cut"]', "63")
        page.locator('.dtviz-editor:not([aria-busy]) [name="split"]:enabled').hover()
        page.screenshot(path=PICTURE)


def main():
    with TemporaryDirectory() as folder:
        Path(folder, "groups.tree").write_text(OUTLINE)
        command = [sys.executable, "-m", "dtviz", "edit", "groups.tree", "--data", "bank", "--no-browser"]
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as program:
            try:
                photograph(program.stdout.readline().strip())
            finally:
                program.terminate()


if __name__ == "__main__":
    main()

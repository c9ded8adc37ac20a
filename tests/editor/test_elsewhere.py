"""The editor in Firefox, and in JupyterLab."""

import os
import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import nbformat
import pytest
from playwright.sync_api import expect

import dtviz
from support import module, program


def test_the_main_path_in_firefox(serve, tmp_path):
    webdriver = module("selenium.webdriver")
    from selenium.webdriver.support.wait import WebDriverWait

    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr")
    options.add_argument("-headless")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(tmp_path))
    url = serve("weather-numeric", "--algorithm", "cart", "-o", "w.tree").url
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as firefox:
        wait = WebDriverWait(firefox, 120, 0.1)

        def find(selector):
            wait.until(lambda _: firefox.find_elements("css selector", f".dtviz-editor:not([aria-busy]) {selector}"))
            return firefox.find_elements("css selector", selector)

        firefox.set_window_size(1366, 900)
        firefox.get(url)
        find('[name="column humidity"]')[0].click()
        best = find('[name="cut"]')[0].get_property("value")
        webdriver.ActionChains(firefox).drag_and_drop_by_offset(find('[role="slider"]')[0], -80, 0).perform()
        field = find('[name="cut"]')[0]
        assert float(field.get_property("value")) < float(best)
        field.clear()
        field.send_keys("80", webdriver.Keys.ENTER)
        assert [each.text for each in find(".total .rows")] == ["7 rows", "7 rows"]
        find('[data-node="1"]')[0].click()
        assert find("h2")[0].text == "humidity is at most 80"
        find('[name="name"]')[0].send_keys("Dry", webdriver.Keys.ENTER)
        find('[name="undo"]')[0].click()
        assert find('[name="name"]')[0].get_property("value") == ""
        find('[name="redo"]')[0].click()
        find("summary")[0].click()
        find('[name="export rules.sql"]')[0].click()
        wait.until(lambda _: (tmp_path / "w.sql").exists() and "> 80" in (tmp_path / "w.sql").read_text("utf-8"))
    assert re.search('<= 80 ->.* "Dry"', (tmp_path / "w.tree").read_text())


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def jupyterlab(folder):
    """A real server with settings of its own. Gives its address and its token."""
    names = ("JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "JUPYTERLAB_WORKSPACES_DIR", "IPYTHONDIR")
    environment = os.environ | {name: str(folder / name) for name in names}
    environment["JUPYTER_PATH"] = str(Path(module("jupyterlab.commands").get_app_dir()).parent)  # where anywidget is
    quiet = ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly", "--no-browser", "--allow-root"]
    quiet += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    command = [sys.executable, "-m", "jupyterlab", "--ip=127.0.0.1", "--port=0", *quiet]
    with subprocess.Popen(command, cwd=folder, env=environment, stderr=subprocess.PIPE, text=True) as server:
        try:
            addresses = (re.search(r"(http://127\S+/)lab\?token=(\w+)", line) for line in server.stderr)
            url, token = next(filter(None, addresses)).groups()
            # It prints its address a moment before it listens.
            while server.poll() is None and not is_listening(urlsplit(url).port):
                time.sleep(0.1)
            yield url, token
        finally:
            server.terminate()
            server.communicate()


def test_a_later_cell_reads_the_tree_that_was_steered_in_jupyterlab(page, tmp_path):
    module("anywidget")
    cells = ['import dtviz\nwidget = dtviz.edit("weather").widget()\nwidget', "print(dtviz.to_dict(widget.tree))"]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(each) for each in cells])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, tmp_path / "steer.ipynb")
    page.set_viewport_size({"width": 1500, "height": 1200})
    page.set_default_timeout(120_000)
    with jupyterlab(tmp_path) as (url, token):
        page.goto(f"{url}lab/tree/steer.ipynb?token={token}")
        page.get_by_text("| Idle").wait_for()
        page.locator(".jp-Cell .cm-content").first.press("Control+Enter")
        page.click('[name="column humidity"]')
        page.get_by_role("button", name="Split here").click()
        expect(page.locator(".scores dd").first).to_have_text("2", timeout=120_000)
        assert page.locator(".scores").bounding_box()["height"] < 100  # the notebook's own styles do not reach it
        page.locator(".dtviz-editor .tree").press("ArrowDown")
        expect(page.locator(".dtviz-editor h2")).to_have_text("humidity = high", timeout=120_000)
        page.locator(".jp-Cell .cm-content").last.press("Control+Enter")
        page.get_by_text("{'humidity': {'high': 'no', 'normal': 'yes'}}").wait_for()


def test_without_anywidget_the_message_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "anywidget", None)
    monkeypatch.delitem(sys.modules, "dtviz.editor.widget", raising=False)
    with pytest.raises(dtviz.OutputError, match="pip install anywidget"):
        dtviz.edit("weather").widget()

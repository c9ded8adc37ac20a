"""The package as a user gets it: built, and run from another folder with no dot and no system font."""

import os
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest

from support import PROJECT, module, pdf_text, run, unavailable

PACKAGED = ["pyproject.toml", "README.md", "LICENSE", "dtviz", "templates", "datasets"]


def pip(*arguments):
    subprocess.run(
        [sys.executable, "-m", "pip", *map(str, arguments), "--quiet", "--no-deps", "--no-build-isolation"], check=True
    )


def install(route, tmp_path):
    """From a copy of the checkout in `source`, into `site`."""
    if not find_spec("pip"):
        unavailable("this environment has no pip")
    (source := tmp_path / "source").mkdir()
    for name in PACKAGED:
        (shutil.copytree if (PROJECT / name).is_dir() else shutil.copy)(PROJECT / name, source / name)
    if route == "wheel":
        pip("wheel", source, "--wheel-dir", tmp_path)
        (requirement,) = tmp_path.glob("*.whl")
    else:
        author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        for command in (["init"], ["add", "."], [*author, "commit", "-m", "Test"]):
            run("git", *command, cwd=source)
        requirement = f"git+{source.as_uri()}"
    pip("install", requirement, "--target", tmp_path / "site")


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_installed_copy_draws_reports_and_edits(route, tmp_path):
    install(route, tmp_path)
    source, site = tmp_path / "source", tmp_path / "site"
    for folder, installed in (("dtviz", "dtviz"), ("templates", "dtviz/templates"), ("datasets", "dtviz/datasets")):
        files = [path for path in (source / folder).rglob("*.*") if path.suffix != ".pyc"]
        assert [path for path in files if not (site / installed / path.relative_to(source / folder)).exists()] == []
    (fonts := tmp_path / "fonts.conf").write_text("<fontconfig/>")
    environment = os.environ | {"PYTHONPATH": str(site), "PATH": "", "FONTCONFIG_FILE": str(fonts)}
    outside = {"cwd": tmp_path, "env": environment, "stdout": subprocess.PIPE, "text": True}
    found = subprocess.run([sys.executable, "-c", "import dtviz; print(dtviz.__file__)"], **outside)
    assert found.stdout.startswith(str(site))
    command = [sys.executable, "-m", "dtviz"]
    subprocess.run([*command, "draw", "watermelon", "-o", "tree.pdf"], check=True, **outside)
    assert {"纹理", "根蒂", "浅白"} <= set(pdf_text(tmp_path / "tree.pdf").split())
    subprocess.run([*command, "report", "bank", "-o", "report.pdf", "-o", "deck.pptx"], check=True, **outside)
    assert "last campaign" in pdf_text(tmp_path / "report.pdf")
    with subprocess.Popen([*command, "edit", "watermelon", "-o", "melon.tree", "--no-browser"], **outside) as editor:
        try:
            with build_opener(ProxyHandler({})).open(editor.stdout.readline()) as page:
                assert b"dtviz-editor" in page.read()
        finally:
            editor.terminate()
    assert "纹理?" in (tmp_path / "melon.tree").read_text("utf-8")


def test_a_type_checker_sees_the_installed_api(tmp_path):
    module("mypy")
    install("wheel", tmp_path)
    (example,) = re.findall(r"```python\n(.*?)```", (PROJECT / "README.md").read_text("utf-8"), re.S)
    mistakes = ["dtviz.no_such_function()", "dtviz.id3('x', no_such_keyword=1)", "dtviz.id3('x', max_depth='two')"]
    (tmp_path / "script.py").write_text(example + "\n".join(mistakes), "utf-8")
    # Only our own package is followed, as the libraries' types take a minute to load.
    (tmp_path / "mypy.ini").write_text("[mypy]\nfollow_imports = skip\n[mypy-dtviz.*]\nfollow_imports = silent\n")
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    command = [sys.executable, "-m", "mypy", "script.py"]
    said = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True).stdout
    first = example.count("\n") + 1
    expected = [(str(first + n), code) for n, code in enumerate(["attr-defined", "call-arg", "arg-type"])]
    assert re.findall(r"^script.py:(\d+): error.*\[(.+)\]$", said, re.M) == expected, said


def test_python_started_in_the_checkout_finds_the_bundled_files():
    script = "import dtviz; dtviz.draw(dtviz.id3('weather')).render('svg'); print(dtviz.__file__)"
    done = subprocess.run([sys.executable, "-c", script], cwd=PROJECT, capture_output=True, text=True, check=True)
    assert PROJECT.samefile(Path(done.stdout.strip()).parent.parent)

"""The package as a user gets it: built, and run from another folder with no dot and no system font."""

import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from support import PROJECT, pdf_text, run, unavailable

PACKAGED = ["pyproject.toml", "README.md", "LICENSE", "dtviz", "templates", "datasets"]


def pip(*arguments):
    subprocess.run(
        [sys.executable, "-m", "pip", *map(str, arguments), "--quiet", "--no-deps", "--no-build-isolation"], check=True
    )


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_installed_copy_draws_the_watermelon(route, tmp_path):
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
    pip("install", requirement, "--target", site := tmp_path / "site")

    for folder, installed in (("dtviz", "dtviz"), ("templates", "dtviz/templates"), ("datasets", "dtviz/datasets")):
        files = [path for path in (source / folder).rglob("*.*") if path.suffix != ".pyc"]
        assert [path for path in files if not (site / installed / path.relative_to(source / folder)).exists()] == []
    (fonts := tmp_path / "fonts.conf").write_text("<fontconfig/>")
    environment = os.environ | {"PYTHONPATH": str(site), "PATH": "", "FONTCONFIG_FILE": str(fonts)}
    script = "import dtviz.cli.main as cli; print(cli.__file__); cli.main(['draw', 'watermelon', '-o', 'tree.pdf'])"
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, env=environment, capture_output=True, text=True, errors="replace"
    )
    assert done.returncode == 0 and done.stdout.startswith(str(site)), done.stderr
    assert {"纹理", "根蒂", "浅白"} <= set(pdf_text(tmp_path / "tree.pdf").split())


def test_python_started_in_the_checkout_finds_the_bundled_files():
    script = "import dtviz; dtviz.draw(dtviz.id3('weather')).render('svg'); print(dtviz.__file__)"
    done = subprocess.run([sys.executable, "-c", script], cwd=PROJECT, capture_output=True, text=True, check=True)
    assert PROJECT.samefile(Path(done.stdout.strip()).parent.parent)

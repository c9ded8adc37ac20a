"""What tests need from outside the project. Each skips on a user's machine and fails in CI."""

import os
import shutil
import subprocess
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import pytest

PROJECT = Path(__file__).parent.parent
REFERENCE = PROJECT.parent / "shared" / "reference"

AWKWARD_LABELS = [
    'say "hi"', "it's", "back\\slash", "\\n", "ends\\", "<5>", "<b>x</b>", "&amp;", "a&b", "a:b", "$$", "$$x$$",
    "#35;", "`tick`", "two\nlines", "", "纹理清晰", "ひらがなカナ", "한국어", "Łódź żółć", "αβγ δέντρο",
    "50%", "a_b", "{x}", "~",
    "</script>", "#import", "{{ x }}", "a|b", "*a*", "=1+1", "--", "fa:fa-car", "1. item", "[x](y)", "a^b",
]  # fmt: skip


def unavailable(reason):
    if os.environ.get("CI"):
        pytest.fail(f"{reason}, and CI may not skip")
    pytest.skip(reason)


def reference(name):
    """The path of an outside answer, such as `data/iris.csv`."""
    if not REFERENCE.is_dir():
        unavailable("the reference answers are not beside this checkout")
    return REFERENCE / name


def program(name):
    return shutil.which(name) or unavailable(f"{name} is not installed")


def module(name):
    """A library that only CI installs."""
    return import_module(name) if find_spec(name.partition(".")[0]) else unavailable(f"{name} is not installed")


def mermaid_script(package="mermaid"):
    """The browser build of `mermaid`, the current release, or of `mermaid11`. .ci/run shows how to install them."""
    script = PROJECT / ".ci/node_modules" / package / "dist/mermaid.min.js"
    return script if script.is_file() else unavailable(f"{package} is not installed (see .ci/run)")


def run(name, *arguments, **keywords):
    """The standard output of an outside program that must succeed."""
    done = subprocess.run([program(name), *map(str, arguments)], capture_output=True, timeout=300, **keywords)
    assert done.returncode == 0, (done.stdout[-2000:] + done.stderr[-2000:]).decode("utf-8", "replace")
    return done.stdout.decode("utf-8", "replace")


def pdf_text(path):
    return run("pdftotext", "-layout", "-enc", "UTF-8", path, "-")


def office_to_pdf(path):
    """Open a PPTX or DOCX in LibreOffice, with a profile of its own so that runs can overlap."""
    folder = path.parent / "libreoffice"
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    run("soffice", profile, "--headless", "--convert-to", "pdf", "--outdir", folder, path)
    return folder / f"{path.stem}.pdf"


def compile_tex(path):
    """With the engine that the file's first line names."""
    engine = path.read_text("utf-8").splitlines()[0].split()[-1]
    run(engine, "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", path.name, cwd=path.parent)
    return path.with_suffix(".pdf")


def squeezed(text):
    """Without the spaces and line ends, which PDF does not keep."""
    return "".join(text.split())


def overlap(first, second, slack=0.01):
    """Of two (x, y, width, height)."""
    return all(
        min(first[axis] + first[axis + 2], second[axis] + second[axis + 2]) - max(first[axis], second[axis]) > slack
        for axis in (0, 1)
    )

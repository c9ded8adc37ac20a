"""Running the real `dot` on our DOT."""

import os
import shutil
import subprocess
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory

from dtviz import limits
from dtviz.diagram.drawing import Drawing
from dtviz.errors import LimitError, OutputError
from dtviz.export.pictures import dot
from dtviz.graphics.backends.typst import check_pixels
from dtviz.options import option_text


def render(drawing: Drawing, format: str) -> bytes:
    if not (program := shutil.which("dot")):
        raise OutputError(
            f"{option_text('engine', 'graphviz')} needs Graphviz's dot program, which is not on the PATH. "
            "Install it (apt install graphviz, "
            f"brew install graphviz or winget install graphviz), or leave out {option_text('engine')} to draw "
            "without it."
        )
    if len(drawing.diagram.boxes) > limits.GRAPHVIZ_NODES:
        raise LimitError(
            f"dot would take minutes over more than {limits.GRAPHVIZ_NODES:,} nodes. "
            f"Fold the tree with {option_text('levels')}, or leave out {option_text('engine')}."
        )
    scene = drawing.scene  # measuring finds every font that the text needs, or says which character has none
    command = [program, f"-T{format}"]
    if format == "png":
        check_pixels(scene, drawing.view.dpi)
        command.append(f"-Gdpi={drawing.view.dpi}")
    if format == "pdf":
        inches = limits.PDF_PAGE_POINTS // 72 - 1
        command.append(f"-Gsize={inches},{inches}")
    with TemporaryDirectory() as folder:
        settings = Path(folder, "fonts.conf")
        settings.write_text(_font_settings(drawing, folder), "utf-8")
        environment = os.environ | {"FONTCONFIG_FILE": str(settings), "SOURCE_DATE_EPOCH": "946684800"}
        done = subprocess.run(command, input=dot.write(drawing).encode(), capture_output=True, env=environment)
    if done.returncode or not done.stdout:
        said = " ".join(done.stderr.decode("utf-8", "replace").split())[:200]
        raise OutputError(
            f"dot failed: {said or done.returncode}. Leave out {option_text('engine')} to draw without it."
        )
    return done.stdout


def _font_settings(drawing: Drawing, cache: str) -> str:
    """Shows dot the fonts that the built-in engine uses, so that it needs no Chinese font of its own."""
    folders = dict.fromkeys(family.regular.path.resolve().parent for family in drawing.fonts.families)
    listed = "".join(f"<dir>{escape(str(folder))}</dir>" for folder in folders)
    return f"<fontconfig>{listed}<cachedir>{escape(cache)}</cachedir></fontconfig>"

"""Graphviz: DOT with HTML labels, and the pictures that `dot` makes of it."""

import os
import shutil
import subprocess
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory

import graphviz

from dtviz import limits
from dtviz.diagram.content.model import BranchContent, Diagram, NodeContent, Share, line_color, ribbon_shares
from dtviz.diagram.drawing import Drawing
from dtviz.errors import LimitError, OutputError
from dtviz.graphics.scene import check_pixels
from dtviz.graphics.text import TerminalRuler, wrap
from dtviz.options import option_text

_TABLE = '<TABLE BORDER="0" CELLSPACING="0" CELLPADDING="{padding}">{rows}</TABLE>'
_BAR_WIDTH = 84
_THICKEST = 14


def write(drawing: Drawing) -> str:
    diagram, theme = drawing.diagram, drawing.diagram.theme
    font = {"fontname": graphviz.escape(",".join([*(each.name for each in drawing.fonts.families), "Helvetica"]))}
    graph = graphviz.Digraph("tree")
    rankdir = "LR" if diagram.direction == "right" else "TB"
    graph.attr("graph", rankdir=rankdir, ordering="out", nodesep="0.25", ranksep="0.35", pad="0.2", **font)
    graph.attr("graph", bgcolor=theme.background, fontcolor=theme.ink, fontsize="10", **_legend(diagram))
    rounded = "" if theme.questions == "oval" else "rounded,"
    graph.attr("node", shape="box", style=rounded + "filled", margin="0.1,0.06", height="0.3", width="0.75", **font)
    graph.attr("node", fontsize="9")
    graph.attr("edge", arrowhead="none", fontsize="10.5", **font)
    shares = ribbon_shares(diagram.boxes, diagram.theme)
    for index, box in enumerate(diagram.boxes):
        paint = box.content.paint
        look = {"color": paint.stroke, "fillcolor": paint.fill, "fontcolor": paint.muted}
        look["penwidth"] = f"{paint.stroke_width:g}"
        if paint.dashed:
            look["style"] = rounded + "filled,dashed"
        if box.content.kind == "folded":
            look["peripheries"] = "2"
        if box.content.kind == "split" and not rounded:
            look |= {"shape": "ellipse", "margin": "0.03"}
        graph.node(f"n{index}", _card(box.content, diagram), **look)
        if box.branch:
            graph.edge(f"n{box.parent}", f"n{index}", **_edge(box.branch, shares[index]))
    return graph.source


def _text(text: str, columns: int = 30) -> str:
    """Graphviz drops a label that holds an empty line or element, and reads `\\N` as the node's name."""
    lines = wrap(text, columns, TerminalRuler(), 1, even=True)
    return "<BR/>".join(escape(line).replace("\\", "\\\\") or " " for line in lines)


def _table(rows: Iterable[str], padding: int = 1) -> str:
    return _TABLE.format(padding=padding, rows="".join(f"<TR><TD>{row}</TD></TR>" for row in rows))


def _row(cells: Iterable[str], padding: int = 0) -> str:
    return _TABLE.format(padding=padding, rows=f"<TR>{''.join(cells)}</TR>")


def _patch(color: str, width: int, height: int) -> str:
    return f'<TD BGCOLOR="{color}" WIDTH="{width}" HEIGHT="{height}" FIXEDSIZE="TRUE"></TD>'


def _card(content: NodeContent, diagram: Diagram) -> str:
    rows = [f'<FONT POINT-SIZE="13" COLOR="{content.paint.ink}"><B>{_text(content.title, 24)}</B></FONT>']
    rows += [_text(line, 44) for line in diagram.lines(content)]
    if content.shares:
        rows.append(_bar(content.shares))
    return f"<{_table(rows)}>"


def _bar(shares: Sequence[Share]) -> str:
    widths = [max(round(share.fraction * _BAR_WIDTH), 1) for share in shares]
    cells = [_patch(share.color, width, 6) for share, width in zip(shares, widths, strict=True)]
    return _row(cells).replace(">", f' FIXEDSIZE="TRUE" WIDTH="{sum(widths)}" HEIGHT="6">', 1)


def _edge(branch: BranchContent, share: float) -> dict[str, str]:
    look = {"color": branch.color, "fontcolor": branch.paint.ink, "penwidth": "2" if branch.highlighted else "0.8"}
    if share:
        look["color"] = line_color(branch.bands, branch.color)
        look["penwidth"] = f"{max(share * _THICKEST, 1):.1f}"
    if branch.dashed:
        look["style"] = "dashed"
    return look | {"label": f"<{_table([_text(branch.label, 22)], 3 + int(float(look['penwidth']) / 2))}>"}


def _legend(diagram: Diagram) -> dict[str, str]:
    """The graph's label. It has only one, so the legend joins a heading at the top."""
    rows = [f'<FONT POINT-SIZE="16"><B>{_text(diagram.heading, 60)}</B></FONT>'] if diagram.heading else []
    rows += [_text(line, 90) for line in diagram.subheadings]
    place = "t" if rows else "b"
    cells = [f"<TD><B>{_text(diagram.legend_title)}</B></TD>"] if diagram.legend_title else []
    for color, text in diagram.legend:
        cells.append((_patch(color, 9, 9) if color else "") + f"<TD>{_text(text)}</TD>")
    rows += [_row(cells[start : start + 5], 3) for start in range(0, len(cells), 5)]
    rows += [_text(line, 90) for line in diagram.footnotes]
    return {"label": f"<{_table(rows, 3)}>", "labelloc": place} if rows else {}


def render(drawing: Drawing, format: str) -> bytes:
    """Runs the real `dot` on our DOT."""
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
        done = subprocess.run(command, input=write(drawing).encode(), capture_output=True, env=environment)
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

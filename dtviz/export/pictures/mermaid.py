"""A Mermaid flowchart. Its labels use only <b>, <i> and <br/>, since Mermaid 13 prints most other tags as text."""

import re

from dtviz import limits
from dtviz.diagram.content.describe import folded_to
from dtviz.diagram.content.model import BranchContent, Diagram, NodeContent, Paint, line_color, ribbon_shares
from dtviz.diagram.drawing import Drawing
from dtviz.errors import log
from dtviz.options import option_text

_THICKEST = 12
_FONTS = "Noto Sans, Segoe UI, Arial, Noto Sans CJK SC, PingFang SC, Microsoft YaHei"
# All ASCII punctuation, except the marks that mean nothing to Mermaid, Markdown or HTML where they stand.
_SPECIAL = re.compile(
    r"""[!"#$&*;<>@\[\\\]^_`{|}~]|^[-+=]|:(?! )|(?<!\d)\.|\.(?!\d)|(?<=\d)\)|%(?=%)|(?<=direction)\s|(?<=-)-""", re.M
)
# After decoding, Mermaid looks once more for line breaks, formulas and icons. An empty tag breaks them up.
_READ_AGAIN = re.compile("(?<=#92;)(?=n)|(?<=#36;)(?=#36;)|(?<=#58;)(?=fa-)")
_COLLAPSING = re.compile("^ | $|(?<= ) ", re.M)


def write(drawing: Drawing) -> str:
    diagram = drawing.diagram
    count = most = len(diagram.boxes)
    while len(diagram.boxes) > limits.MERMAID_EDGES or _length(text := chart(diagram)) > limits.MERMAID_CHARACTERS:
        most = min(limits.MERMAID_EDGES, most * 9 // 10)
        diagram = folded_to(drawing.describer, max(most, 3))
        if most < 3:
            return chart(diagram)
    if len(diagram.boxes) < count:
        log.warning(
            f"Mermaid cannot draw all {count:,} nodes, so the chart is folded to {len(diagram.boxes):,}. "
            f"Choose the part with {option_text('levels')} or {option_text('subtree')}."
        )
    return text


def write_fenced(drawing: Drawing) -> str:
    return f"```mermaid\n{write(drawing)}```\n"


def _length(text: str) -> int:
    """As JavaScript counts it, with CRLF line ends."""
    return len(text.encode("utf-16-le")) // 2 + text.count("\n")


def chart(diagram: Diagram) -> str:
    theme = diagram.theme
    lines = [
        "---",
        "config:",
        "  theme: base",
        "  themeVariables:",
        f'    edgeLabelBackground: "{theme.background}"',
        f'    primaryTextColor: "{theme.ink}"',
        f'    fontFamily: "{_FONTS}"',
        "  flowchart:",
        "    wrappingWidth: 260",
        "    nodeSpacing: 24",
        "    padding: 10",
        *(["    curve: linear"] if theme.branches == "line" else []),
        "---",
        f"flowchart {'LR' if diagram.direction == 'right' else 'TD'}",
    ]
    paints: dict[Paint, list[str]] = {}
    strokes: dict[str, list[str]] = {}
    shares = ribbon_shares(diagram.boxes, theme)
    for index, box in enumerate(diagram.boxes):
        node = f"n{index}{_shape(box.content, diagram)}"
        paints.setdefault(box.content.paint, []).append(f"n{index}")
        if box.branch:
            node = f'n{box.parent} {"-.-" if box.branch.dashed else "---"}|"{_text(box.branch.label)}"| {node}'
            strokes.setdefault(_stroke(box.branch, shares[index]), []).append(str(index - 1))
        lines.append(f"    {node}")
    heading = [f"<b>{_text(diagram.heading)}</b>"] if diagram.heading else []
    if heading := heading + [_text(line) for line in (*diagram.subheadings, *diagram.footnotes)]:
        lines.append(f'    heading["{"<br/>".join(heading)}"] ~~~ n0')
        paints[Paint(theme.background, theme.background, theme.ink, theme.muted, 0)] = ["heading"]
    for index, (paint, nodes) in enumerate(paints.items()):
        look = f"fill:{paint.fill},stroke:{paint.stroke},color:{paint.ink},stroke-width:{paint.stroke_width * 1.5:g}px"
        lines.append(f"    classDef c{index} {look}{',stroke-dasharray:4 3' if paint.dashed else ''}")
        lines.append(f"    class {','.join(nodes)} c{index}")
    lines += [f"    linkStyle {','.join(edges)} {stroke}" for stroke, edges in strokes.items()]
    return "\n".join(lines) + "\n"


def _shape(content: NodeContent, diagram: Diagram) -> str:
    label = "<br/>".join([f"<b>{_text(content.title)}</b>", *map(_text, diagram.lines(content))])
    if content.kind == "folded":
        return f'[["{label}"]]'
    if diagram.theme.questions == "oval":
        return f'(["{label}"])' if content.kind == "split" else f'["{label}"]'
    return f'("{label}")'


def _stroke(branch: BranchContent, share: float) -> str:
    color, width = branch.color, 3 if branch.highlighted else 1
    if share:
        color, width = line_color(branch.bands, branch.color), max(round(share * _THICKEST), 2)
    return f"stroke:{color},stroke-width:{width}px"


def _text(text: str) -> str:
    text = _SPECIAL.sub(lambda mark: f"#{ord(mark[0])};", text)
    return _COLLAPSING.sub("#160;", _READ_AGAIN.sub("<i></i>", text)).replace("\n", "<br/>") or " "

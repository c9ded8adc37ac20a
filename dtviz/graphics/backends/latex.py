"""Users' text as LaTeX, and the preamble that can print it."""

import re

from dtviz.graphics.fonts import BUNDLED, Fonts

_SYMBOLS = {
    "≤": r"\leq", "≥": r"\geq", "≠": r"\neq", "→": r"\rightarrow", "←": r"\leftarrow", "−": "-", "×": r"\times",
    "≈": r"\approx", "∞": r"\infty", "±": r"\pm",
}  # fmt: skip
_COMMANDS = {
    "\\": "textbackslash", "~": "textasciitilde", "^": "textasciicircum", "<": "textless", ">": "textgreater",
    "|": "textbar", '"': "textquotedbl", "'": "textquotesingle", "`": "textasciigrave", "·": "textperiodcentered",
    "…": "textellipsis",
}  # fmt: skip
_ESCAPES = str.maketrans(
    {mark: f"\\{mark}" for mark in "#$%&_{}"}
    | {mark: f"\\{name}{{}}" for mark, name in _COMMANDS.items()}
    | {mark: f"\\ensuremath{{{maths}}}" for mark, maths in _SYMBOLS.items()}
    | {"\n": " "}
)
_LIGATURE = re.compile(r"(?<=-)(?=-)|(?<=,)(?=,)")
_COLLAPSING = re.compile("^ | $|(?<= ) ")
# What pdflatex prints in the T1 encoding: Latin-1, and Latin Extended-A but for a few letters.
_BEYOND_PDFLATEX = re.compile("[^\x00-\u017f–—‘’“”€ȘșȚț]|[ĦħĸĿŀŉŦŧſ]")
_CJK = re.compile("[\u1100-\u11ff\u2e80-\u9fff\uac00-\ud7ff\uf900-\ufaff\uff00-\uffef]")


def escape(text: str, fonts: Fonts) -> str:
    """A script that the bundled fonts lack names the installed font that was found for it."""
    parts = []
    for family, run in fonts.runs(text):
        run = _COLLAPSING.sub(r"\\ ", _LIGATURE.sub("{}", run.translate(_ESCAPES)))
        parts.append(run if family in BUNDLED else f"{{\\fontspec{{{family.name.translate(_ESCAPES)}}}{run}}}")
    return "".join(parts)


def engine_for(body: str) -> str:
    return "xelatex" if _BEYOND_PDFLATEX.search(body) or "\\fontspec{" in body else "pdflatex"


def font_setup(body: str) -> list[str]:
    """Preamble lines for a document with this body. A character that its font lacks stops TeX, and is not dropped."""
    lines = [r"\tracinglostchars=3"]
    if engine_for(body) == "pdflatex":
        return [*lines, r"\usepackage{iftex,lmodern}", r"\ifPDFTeX\usepackage[T1]{fontenc}\fi"]
    lines += [r"\usepackage{lmodern}", r"\usepackage[no-math]{fontspec}"]
    if _CJK.search(body):
        lines += [
            r"\IfFontExistsTF{Noto Sans CJK SC}{",
            r"  \usepackage{xeCJK}\setCJKmainfont{Noto Sans CJK SC}\setCJKsansfont{Noto Sans CJK SC}",
            r"}{\usepackage[scheme=plain]{ctex}}",
            r"\xeCJKsetup{CJKecglue={},CJKspace=true,PunctStyle=plain}",
        ]
    return [
        *lines,
        r"\IfFontExistsTF{Noto Sans}{\setsansfont{Noto Sans}}{\IfFontExistsTF{Arial}{\setsansfont{Arial}}{}}",
    ]

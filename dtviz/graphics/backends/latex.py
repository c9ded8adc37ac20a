"""Users' text as LaTeX, and the preamble that can print it."""

import re
import unicodedata
from functools import partial
from itertools import groupby

from dtviz.errors import FontError, quoted
from dtviz.graphics.backends.text_direction import mirrored, pieces_by_direction
from dtviz.graphics.backends.tikz_glyph import glyph_picture
from dtviz.graphics.fonts import BUNDLED, CJK, MATHS, Family, Fonts
from dtviz.options import option_text

_NON_JOINER = "\u200c"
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
    | {"\n": " ", _NON_JOINER: r"\kern0pt{}"}
)
_LIGATURE = re.compile(r"(?<=-)(?=-)|(?<=,)(?=,)")
_COLLAPSING = re.compile("^ | $|(?<= ) ")
# What pdflatex prints in the T1 encoding: Latin-1, and Latin Extended-A except for a few letters.
_BEYOND_PDFLATEX = re.compile("[^\x00-\u017f–—‘’“”€ȘșȚț]|[ĦħĸĿŀŉŦŧſ]")
_CJK = re.compile("[\u1100-\u11ff\u2e80-\u9fff\uac00-\ud7ff\uf900-\ufaff\uff00-\uffef]")


def escape(text: str, fonts: Fonts) -> str:
    """One line of text, with each stretch of right-to-left words marked as such."""
    return "".join(
        _right_to_left(piece, fonts) if right_to_left else _in_fonts(piece, fonts)
        for piece, right_to_left in pieces_by_direction(text)
    )


def _right_to_left(text: str, fonts: Fonts) -> str:
    inside = "".join(
        f"\\beginL {_in_fonts(piece, fonts)}\\endL{{}}" if left_to_right else _in_fonts(mirrored(piece), fonts)
        for piece, left_to_right in pieces_by_direction(text, right_to_left=True)
    )
    return f"\\mbox{{\\TeXXeTstate=1 \\beginR {inside}\\endR}}"


def _in_fonts(text: str, fonts: Fonts) -> str:
    """A script that the bundled fonts lack names the installed font that was found for it."""
    parts = []
    for family, run in fonts.runs("".join(filter(_is_kept, text))):
        for are_symbols, characters in groupby(run, partial(_is_rare_symbol, family=family)):
            if are_symbols:
                parts += [_symbol_picture(each, family, text) for each in characters]
                continue
            words = _COLLAPSING.sub(r"\\ ", _LIGATURE.sub("{}", "".join(characters).translate(_ESCAPES)))
            parts.append(words if family in BUNDLED else f"{{\\fontspec{{{family.name.translate(_ESCAPES)}}}{words}}}")
    return "".join(parts)


def _is_kept(character: str) -> bool:
    """TeX would stop at the invisible characters that only steer direction or an emoji's style."""
    return character == _NON_JOINER or not (unicodedata.category(character) == "Cf" or character in "\ufe0e\ufe0f")


def _is_rare_symbol(character: str, family: Family) -> bool:
    """Whether it is a symbol, such as ★ or an emoji, that the document's fonts cannot be trusted to have."""
    if ord(character) in _ESCAPES or not _BEYOND_PDFLATEX.match(character) or _CJK.match(character):
        return False
    return family in (MATHS, CJK) or unicodedata.category(character).startswith("S")


def _symbol_picture(character: str, family: Family, text: str) -> str:
    picture = glyph_picture(character, family.regular)
    if picture is None:
        raise FontError(
            f"LaTeX cannot print the colour emoji {character} in {quoted(text)}. "
            f"Replace that label with {option_text('rename')}, or write a PDF for \\includegraphics."
        )
    return picture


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

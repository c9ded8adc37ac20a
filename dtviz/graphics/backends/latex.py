"""Users' text as LaTeX, and the preamble that can print it."""

import re
import unicodedata
from functools import partial
from itertools import groupby

from dtviz.errors import FontError, quoted
from dtviz.graphics.fonts import BUNDLED, CJK, MATHS, Family, FontFile, Fonts
from dtviz.graphics.scene import Point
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
# The patterns below read a line as one mark for each character. A neutral character, such as a space, is a dot.
_MARKS = {
    "L": "L", "R": "R", "AL": "R",  # letters
    "EN": "9", "AN": "9", "CS": ",", "ES": ",", "ET": "%",  # digits, what separates them, and their units
    "NSM": "m",  # combining marks
    "FSI": "<", "LRI": "<", "RLI": "<", "PDI": ">",  # the ends of an isolated name
}  # fmt: skip
_BRACKETS = {"Ps": "(", "Pe": ")"}
# An isolated name that starts right to left; or such words, with the numbers and brackets that follow them.
_RIGHT_TO_LEFT = re.compile(r"<[^LR>]*R[^>]*>?|R(?:[^L<>]*?(?:\([^L()]*[R9][^L()]*\)|R|9%*))*m*")
# Words with the numbers and brackets that follow them; or a number.
_LEFT_TO_RIGHT = re.compile(r"L(?:[^R]*?(?:\([^R()]*[L9][^R()]*\)|L|9%*))*m*|%*9+(?:,9+)*%*")
# Brackets and signs face the other way in right-to-left text.
_MIRRORED = str.maketrans("()[]{}<>≤≥«»", ")(][}{><≥≤»«")


def escape(text: str, fonts: Fonts) -> str:
    """One line of text, with each stretch of right-to-left words marked as such."""
    return "".join(
        _right_to_left(piece, fonts) if right_to_left else _in_fonts(piece, fonts)
        for piece, right_to_left in _pieces_by_direction(text)
    )


def _right_to_left(text: str, fonts: Fonts) -> str:
    inside = "".join(
        f"\\beginL {_in_fonts(piece, fonts)}\\endL{{}}"
        if left_to_right
        else _in_fonts(piece.translate(_MIRRORED), fonts)
        for piece, left_to_right in _pieces_by_direction(text, right_to_left=True)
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
    picture = _glyph_picture(character, family.regular)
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


def _pieces_by_direction(text: str, right_to_left: bool = False) -> list[tuple[str, bool]]:
    """The pieces of a line that runs in this direction, each with whether it runs the other way.

    TeX does not work that out itself. This is the part of Unicode's bidirectional algorithm that labels need.
    """
    marks = "".join(map(_mark, text))
    pieces, done = [], 0
    for found in (_LEFT_TO_RIGHT if right_to_left else _RIGHT_TO_LEFT).finditer(marks):
        pieces += [(text[done : found.start()], False), (text[found.start() : found.end()], True)]
        done = found.end()
    return [*pieces, (text[done:], False)]


def _mark(character: str) -> str:
    return _BRACKETS.get(unicodedata.category(character)) or _MARKS.get(unicodedata.bidirectional(character), ".")


def _glyph_picture(character: str, face: FontFile) -> str | None:
    """One character as a TikZ picture, which needs no font. None if it has no outline, as in a colour emoji font."""
    font = face.font
    glyph, outline = font.get_nominal_glyph(ord(character)), _GlyphPen(font.face.upem)
    font.draw_glyph_with_pen(glyph, outline)
    if not outline.steps and not character.isspace():
        return None
    width = font.get_glyph_h_advance(glyph) / font.face.upem
    frame = f"\\useasboundingbox (0,0) rectangle ({width:.3f},0.7);"
    return f"\\tikz[baseline=0,x=1em,y=1em,overlay=false]{{{frame}\\fill {' '.join(outline.steps)};}}"


class _GlyphPen:
    """A pen that HarfBuzz draws a glyph with. It collects the steps of a TikZ path, in ems."""

    def __init__(self, units_per_em: int) -> None:
        self._units_per_em = units_per_em
        self._at = (0.0, 0.0)
        self.steps: list[str] = []

    def moveTo(self, end: Point) -> None:
        self._step("{}", end)

    def lineTo(self, end: Point) -> None:
        self._step("-- {}", end)

    def curveTo(self, *points: Point) -> None:
        self._step(".. controls {} and {} .. {}", *points)

    def qCurveTo(self, control: Point, end: Point) -> None:
        """TikZ has only cubic curves. Their control points lie two thirds of the way to the quadratic one."""
        self.curveTo(*(((x + 2 * control[0]) / 3, (y + 2 * control[1]) / 3) for x, y in (self._at, end)), end)

    def closePath(self) -> None:
        self.steps.append("-- cycle")

    def _step(self, form: str, *points: Point) -> None:
        self._at = points[-1]
        em = self._units_per_em
        self.steps.append(form.format(*(f"({x / em:.3f},{y / em:.3f})" for x, y in points)))

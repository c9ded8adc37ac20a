"""Which font draws each character, and how wide text is in it."""

import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import groupby
from pathlib import Path

import uharfbuzz as harfbuzz

from dtviz.bundled import template_path
from dtviz.errors import FontError, quoted, unknown
from dtviz.options import option_text

BUNDLED_FOLDER = template_path("fonts")
_DIGITS_TO_ZERO = str.maketrans("123456789", "0" * 9)
_NO_LIGATURES = {"liga": False, "clig": False}


@dataclass(frozen=True)
class FontFile:
    path: Path
    index: int = 0

    @cached_property
    def font(self) -> harfbuzz.Font:
        # The file is mapped, so only the few glyphs in use are read.
        return harfbuzz.Font(harfbuzz.Face(harfbuzz.Blob.from_file_path(self.path), self.index))

    def covers(self, character: str) -> bool:
        return bool(self.font.get_nominal_glyph(ord(character)))

    def ems(self, text: str) -> float:
        buffer = harfbuzz.Buffer()
        buffer.add_str(text)
        buffer.guess_segment_properties()
        harfbuzz.shape(self.font, buffer, _NO_LIGATURES)
        return sum([position.x_advance for position in buffer.glyph_positions]) / self.font.face.upem

    def subset(self, characters: Iterable[str]) -> bytes:
        """A font file with only these characters, to embed."""
        wanted = harfbuzz.SubsetInput()
        wanted.unicode_set.update([ord(character) for character in characters])
        return harfbuzz.subset(self.font.face, wanted).blob.data


@dataclass(frozen=True)
class Family:
    name: str
    regular: FontFile
    bold: FontFile

    def face(self, bold: bool) -> FontFile:
        return self.bold if bold else self.regular


def _bundled(name: str, regular: str, bold: str) -> Family:
    return Family(name, FontFile(BUNDLED_FOLDER / regular), FontFile(BUNDLED_FOLDER / bold))


SANS = _bundled("Noto Sans", "NotoSans-Regular.ttf", "NotoSans-Bold.ttf")
MATHS = _bundled("Noto Sans Math", "NotoSansMath-Regular.ttf", "NotoSansMath-Regular.ttf")
CJK = _bundled("Noto Sans CJK SC", "NotoSansCJKsc-Regular.otf", "NotoSansCJKsc-Bold.otf")
BUNDLED = (SANS, MATHS, CJK)


class Fonts:
    """The families of one figure or document, in the order that every renderer must try them.

    Measuring text adds the system's fonts that it needs, and raises FontError where there is none.
    """

    def __init__(self, first: str | None = None) -> None:
        self.families = list(dict.fromkeys([_requested(str(first)), *BUNDLED] if first else BUNDLED))
        self._family_of: dict[bool, dict[str, Family]] = {False: {}, True: {}}
        self._ems: dict[tuple[str, bool], float] = {}

    def width(self, text: str, size: float, bold: bool = False) -> float:
        """The width of one line, in points."""
        if (ems := self._ems.get((text, bold))) is None:
            # The bundled fonts' digits are all equally wide, so thousands of numbers need only a few measurements.
            pattern = text.translate(_DIGITS_TO_ZERO) if self.families[0] is SANS else text
            if (ems := self._ems.get((pattern, bold))) is None:
                ems = sum([family.face(bold).ems(run) for family, run in self.runs(text, bold)])
            self._ems[text, bold] = self._ems[pattern, bold] = ems
        return ems * size

    def runs(self, text: str, bold: bool = False) -> Iterator[tuple[Family, str]]:
        """The text cut wherever its font changes."""
        family_of = self._family_of[bold]
        if not family_of.keys() >= set(text):
            for character in text:
                if character not in family_of:
                    family_of[character] = self._find(character, bold, text)
        for family, run in groupby(text, family_of.__getitem__):
            yield family, "".join(run)

    def _find(self, character: str, bold: bool, text: str) -> Family:
        for family in self.families:
            if family.face(bold).covers(character):
                return family
        if unicodedata.category(character) == "Cf" or character in "\n\ufe0e\ufe0f":  # these draw nothing
            return self.families[0]
        taken = {family.name for family in self.families}
        for family in _installed():
            # A throwaway FontFile, so that the fonts which do not help are not kept in memory.
            if family.name not in taken and FontFile(family.face(bold).path, family.face(bold).index).covers(character):
                self.families.append(family)
                return family
        name = f"U+{ord(character):04X} {unicodedata.name(character, '')}".strip()
        raise FontError(
            f"No font has {quoted(character)} ({name}) in {quoted(text)}. "
            f"Give one that does with {option_text('font')}."
        )


def _requested(font: str) -> Family:
    path = Path(font)
    if path.suffix.lower() in (".ttf", ".otf", ".ttc", ".otc") or path.is_file():
        face = FontFile(path)
        if not path.is_file() or not face.font.face.glyph_count:
            raise FontError(
                f"{font} is not a font file. Give {option_text('font')} a .ttf, .otf or .ttc file, or a family's name."
            )
        names = (harfbuzz.OTNameIdPredefined.TYPOGRAPHIC_FAMILY, harfbuzz.OTNameIdPredefined.FONT_FAMILY)
        return Family(next(filter(None, map(face.font.face.get_name, names)), path.stem), face, face)
    families = {family.name.casefold(): family for family in (*_installed(), *BUNDLED)}
    if font.casefold() not in families:
        raise FontError(unknown("installed font", font, (family.name for family in families.values())))
    return families[font.casefold()]


@cache
def _installed() -> tuple[Family, ...]:
    """The system's families, those that best match the bundled ones first."""
    import typst

    variants: dict[str, list[typst.FontInfo]] = {}
    for font in typst.Fonts(include_embedded_fonts=False).fonts():
        # Apple's LastResort covers every character with a box.
        if font.path and font.style == "normal" and "lastresort" not in font.family.casefold().replace(" ", ""):
            variants.setdefault(font.family, []).append(font)

    def nearest(name: str, weight: int) -> FontFile:
        font = min(variants[name], key=lambda each: (abs(each.stretch - 1), abs(each.weight - weight), each.path))
        return FontFile(Path(str(font.path)), font.index)

    names = sorted(variants, key=lambda name: (not name.startswith("Noto Sans"), "Sans" not in name, name))
    return tuple(Family(name, nearest(name, 400), nearest(name, 700)) for name in names)

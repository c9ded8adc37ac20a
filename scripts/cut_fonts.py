"""Cut the bundled fonts from Debian's fonts-noto-core and fonts-noto-cjk: python scripts/cut_fonts.py"""

from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTCollection, TTFont
from fontTools.ttLib.tables._c_m_a_p import CmapSubtable

DEBIAN = Path("/usr/share/fonts")
BUNDLED = Path(__file__).parent.parent / "templates" / "fonts"

# Without the long slash, U+0338: renderers would build a crooked ≠ from it, and pass over the maths font.
LATIN_GREEK_CYRILLIC = "20-337,339-52F,1E00-1FFF,2000-218F,2212,25CC,FFFD"
MATHS = "2190-22FF,2300-230B,25A0-25FF,2713,27E8-27E9,2A7D-2A7E"
CJK_MARKS = "20,B7,2010-2312,2460-24FF,2500-257F,25A0-27BF,3000-30FF,3105-312F,3131-318E,3200-33FF,FE30-FE4F,FF00-FFEF"
BASIC_HAN = "4E00-9FFF"
HANGUL = "AC00-D7A3"


def cut(font: TTFont, ranges: str, name: str, features: list[str]) -> None:
    options = subset.Options(layout_features=features, hinting=False, name_IDs=["*"], notdef_outline=True)
    options.drop_tables += ["vhea", "vmtx", "VORG", "BASE", "MATH"]
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=subset.parse_unicodes(ranges))
    subsetter.subset(font)
    if font["maxp"].numGlyphs > 32_767:
        add_wide_cmap(font)
    font.recalcTimestamp = False
    font.save(BUNDLED / name)


def add_wide_cmap(font: TTFont) -> None:
    """typst misses glyphs past 32,767 in a 16-bit character map, and draws boxes for them."""
    table = CmapSubtable.newSubtable(12)
    table.platformID, table.platEncID, table.language, table.cmap = 3, 10, 0, dict(font.getBestCmap())
    font["cmap"].tables.append(table)


def main() -> None:
    cut(TTFont(DEBIAN / "truetype/noto/NotoSansMath-Regular.ttf"), MATHS, "NotoSansMath-Regular.ttf", [])
    for weight in ("Regular", "Bold"):
        name = f"NotoSans-{weight}.ttf"
        cut(TTFont(DEBIAN / "truetype/noto" / name), LATIN_GREEK_CYRILLIC, name, ["kern", "mark", "mkmk", "ccmp"])
        collection = TTCollection(DEBIAN / f"opentype/noto/NotoSansCJK-{weight}.ttc", lazy=True)
        simplified = next(font for font in collection if font["name"].getBestFamilyName() == "Noto Sans CJK SC")
        cut(simplified, ",".join([CJK_MARKS, BASIC_HAN, HANGUL]), f"NotoSansCJKsc-{weight}.otf", [])


if __name__ == "__main__":
    main()

"""What PowerPoint and Word files share: their fonts, and bytes that are the same on every run."""

from datetime import datetime
from io import BytesIO
from typing import Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from dtviz.graphics.fonts import BUNDLED, Fonts

LANGUAGE_TAGS = {"en": "en-US", "zh": "zh-CN"}


class Typefaces(NamedTuple):
    latin: str
    east_asian: str


def typefaces(fonts: Fonts) -> Typefaces:
    """Office cannot use the bundled fonts, so it gets two that it ships with, which are about as wide."""
    first = fonts.families[0]
    return Typefaces("Arial", "Microsoft YaHei") if first in BUNDLED else Typefaces(first.name, first.name)


def package_bytes(document: Any, title: str) -> bytes:
    """Saves a python-pptx or python-docx document, without the library's own name and dates."""
    about = document.core_properties
    about.title, about.author, about.last_modified_by, about.comments = title[:255], "", "", ""
    about.created = about.modified = datetime(2000, 1, 1)
    saved, dated = BytesIO(), BytesIO()
    document.save(saved)
    with ZipFile(saved) as source, ZipFile(dated, "w") as target:
        for name in source.namelist():
            target.writestr(ZipInfo(name), source.read(name), ZIP_DEFLATED)
    return dated.getvalue()

"""What PowerPoint and Word files share: their fonts, and a valid package whose bytes are the same on every run."""

from datetime import datetime
from io import BytesIO
from typing import Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from dtviz.graphics.fonts import BUNDLED, Fonts

LANGUAGE_TAGS = {"en": "en-US", "zh": "zh-CN"}
# Parts that describe the file that a document was started from, and would be false of the new one.
_STALE_RELATIONSHIPS = ("/thumbnail", "/extended-properties", "/printerSettings", "/stylesWithEffects")


class Typefaces(NamedTuple):
    latin: str
    east_asian: str


def typefaces(fonts: Fonts) -> Typefaces:
    """Office cannot use the bundled fonts, so it gets two that it ships with, which are about as wide."""
    first = fonts.families[0]
    return Typefaces("Arial", "Microsoft YaHei") if first in BUNDLED else Typefaces(first.name, first.name)


def package_bytes(document: Any, title: str) -> bytes:
    """Saves a python-pptx or python-docx document, without the name, dates and leftovers of its template."""
    about = document.core_properties
    about.title, about.author, about.last_modified_by, about.comments = title[:255], "", "", ""
    about.created = about.modified = datetime(2000, 1, 1)
    _drop_stale_parts(document.part.package)
    _drop_stale_parts(document.part)
    if hasattr(document, "slides"):
        _list_notes_master(document)
    saved, dated = BytesIO(), BytesIO()
    document.save(saved)
    with ZipFile(saved) as source, ZipFile(dated, "w") as target:
        for name in source.namelist():
            target.writestr(ZipInfo(name), source.read(name), ZIP_DEFLATED)
    return dated.getvalue()


def _drop_stale_parts(owner: Any) -> None:
    """Unlinks a package's or a part's leftovers. Both libraries save only the parts that a relationship leads to."""
    relationships = owner.rels if hasattr(owner, "rels") else owner._rels  # python-pptx's package has no public name
    for key in [key for key, each in relationships.items() if each.reltype.endswith(_STALE_RELATIONSHIPS)]:
        relationships.pop(key)


def _list_notes_master(deck: Any) -> None:
    """python-pptx adds a notes master without listing it, and Keynote is reported to refuse such a file."""
    from pptx.oxml import parse_xml
    from pptx.oxml.ns import nsdecls

    keys = [key for key, each in deck.part.rels.items() if each.reltype.endswith("/notesMaster")]
    if keys and not deck.element.xpath("p:notesMasterIdLst"):
        listed = f'<p:notesMasterIdLst {nsdecls("p", "r")}><p:notesMasterId r:id="{keys[0]}"/></p:notesMasterIdLst>'
        deck.element.sldMasterIdLst.addnext(parse_xml(listed))

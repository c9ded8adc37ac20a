"""The parts and settings of a Word file, which python-docx has no interface for."""

from typing import Any

from docx.oxml import OxmlElement
from docx.oxml.ns import qn

_WORD_2013 = "15"
# The settings that the schema puts after w:compat.
_AFTER_COMPAT = (
    "w:docVars", "w:rsids", "m:mathPr", "w:attachedSchema", "w:themeFontLang", "w:clrSchemeMapping",
    "w:doNotIncludeSubdocsInStats", "w:doNotAutoCompressPictures", "w:forceUpgrade", "w:captions",
    "w:readModeInkLockDown", "w:smartTagType", "sl:schemaLibrary", "w:shapeDefaults", "w:doNotEmbedSmartTags",
    "w:decimalSymbol", "w:listSeparator",
)  # fmt: skip
# What gives a document its look, by the last word of the relationship's type.
_PARTS_OF_THE_LOOK = ("styles", "numbering", "settings", "webSettings", "theme", "fontTable")


def element(tag: str, **attributes: str) -> Any:
    return OxmlElement(f"w:{tag}", {qn(f"w:{name}"): value for name, value in attributes.items()})


def remove_all(root: Any, xpath: str) -> None:
    for found in root.xpath(xpath):
        found.getparent().remove(found)


def modernise(document: Any) -> None:
    """Makes an empty document one that Word opens without Compatibility Mode, and that holds nothing unused."""
    _drop_unused_parts(document)
    settings = document.settings.element
    if (compat := settings.find(qn("w:compat"))) is None:
        settings.insert_element_before(compat := element("compat"), *_AFTER_COMPAT)
    remove_all(settings, "w:compat/w:compatSetting[@w:name='compatibilityMode']")
    uri = "http://schemas.microsoft.com/office/word"
    compat.append(element("compatSetting", name="compatibilityMode", uri=uri, val=_WORD_2013))


def _drop_unused_parts(document: Any) -> None:
    """Pictures, comments, footnotes and the like are parts of their own, which outlive the text that used them."""
    used = set(document.element.xpath("//@r:*"))
    parts = document.part.rels
    for key, link in list(parts.items()):
        if key not in used and link.reltype.rpartition("/")[2] not in _PARTS_OF_THE_LOOK:
            del parts[key]
    remove_all(document.settings.element, "w:footnotePr/w:footnote | w:endnotePr/w:endnote | w:savePreviewPicture")

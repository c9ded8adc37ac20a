"""A Word or PowerPoint file, edited in place: a part that is not changed keeps its bytes.

python-docx and python-pptx write every part afresh, and drop those that nothing links to.
"""

import posixpath
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from hashlib import sha256
from io import BytesIO
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from lxml import etree

from dtviz import limits
from dtviz.documents.embedding.contents import Contents, Part, part_for
from dtviz.documents.embedding.recipes import marker_in
from dtviz.errors import LimitError, OutputError

_RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_NAMESPACES = {
    "r": _RELATIONSHIPS,
    "w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
    "p": "http://schemas.openxmlformats.org/presentationml/2006/main",
    "a": "http://schemas.openxmlformats.org/drawingml/2006/main",
    "wp": "http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing",
}
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_PROPERTIES = "http://schemas.openxmlformats.org/officeDocument/2006/custom-properties"
_TEXT_VALUE = "{http://schemas.openxmlformats.org/officeDocument/2006/docPropsVTypes}lpwstr"
_PROPERTY_SET = "{D5CDD505-2E9C-101B-9397-08002B2CF9AE}"
_TYPES = "[Content_Types].xml"
# Office cuts a longer property short, so a recipe takes several. A character may count as two.
_PIECE = 120
# What a filled place is called: its marker, and perhaps a word that its writer needs next time.
_PLACE_NAME = re.compile(r"dtviz:(\S+)(?: (\w+))?")


class OfficePlace(NamedTuple):
    """An element of a `part` that holds a typed marker, or that `is_filled` and has the `stamp` from then."""

    marker: str
    part: str
    element: Any
    is_filled: bool = False
    stamp: str = ""

    def name(self, stamp: str = "") -> str:
        return f"dtviz:{self.marker} {stamp}".rstrip()


def select(root: Any, path: str) -> Any:
    """An XPath's result. python-docx and python-pptx know the prefixes only in elements that they have classes for."""
    return etree.XPath(path, namespaces=_NAMESPACES)(root)


def select_one(root: Any, path: str) -> Any:
    return next(iter(select(root, path)), None)


def number_at(root: Any, path: str, usual: float = 0) -> float:
    text = select_one(root, path) or ""
    return float(text) if re.fullmatch(r"-?\d{1,12}(\.\d+)?", text) else usual


def remove(elements: Iterable[Any]) -> None:
    for each in elements:
        each.getparent().remove(each)


def has_text(elements: Iterable[Any], texts: Iterable[str]) -> bool:
    """Whether the elements say just this, however it is cut into runs and lines."""
    written = (text for each in elements for text in select(each, ".//w:t/text() | .//a:t/text()"))
    return "".join("".join(written).split()) == "".join("".join(texts).split())


def filled_place(name: str | None, part: str, element: Any) -> OfficePlace | None:
    named = _PLACE_NAME.fullmatch(name or "")
    return OfficePlace(named[1], part, element, True, named[2] or "") if named else None


def digest(content: str) -> str:
    """Tells whether a picture or a text is still the one that was put in, however Office has saved it since."""
    return sha256("".join(content.split()).encode()).hexdigest()[:10]


class OfficeHost(ABC):
    """A package with markers. Its recipes are custom properties, which every office program keeps."""

    takes_mermaid = False
    _parse: Callable[[bytes], Any]
    _main_tag: str

    def __init__(self, path: Path, content: bytes) -> None:
        self._path, self._content = path, content
        self._trees: dict[str, tuple[Any, bytes]] = {}
        try:
            with ZipFile(BytesIO(content)) as package:
                self._entries = {each.filename: each for each in package.infolist()}
                size = sum(each.file_size for each in self._entries.values())
                self._parts = {name: package.read(name) for name in self._entries if size <= limits.FILE_BYTES}
        except Exception:  # a damaged archive can fail in zipfile or in any of its decompressors
            raise self._damaged() from None
        if size > limits.FILE_BYTES:
            raise LimitError(f"{path} unpacks to over {limits.FILE_BYTES:,} bytes. Check that it is the right file.")
        self._original = dict(self._parts)
        if (main := self._related("", "officeDocument")) is None or self._xml(main).tag != self._main_tag:
            raise self._damaged()
        self._main = main

    @property
    def markers(self) -> list[str]:
        return [place.marker for place in self._places()]

    @property
    def recipes(self) -> dict[str, str]:
        return {marker_in(text): text for text in self._recalled("recipe").values()}

    def fill(self, contents: Contents, recipe: str | None) -> bool:
        parts = [(place, part_for(place.marker, contents.name)) for place in self._places()]
        stale = [self._fill(place, part, contents) for place, part in parts if part]
        self._remember("recipe", contents.name, recipe or "")
        return any(stale)

    def files(self) -> dict[Path, bytes]:
        edited = {name: now for name, (root, then) in self._trees.items() if (now := _serialised(root)) != then}
        parts = self._parts | edited
        if parts == self._original:
            return {self._path: self._content}
        with ZipFile(saved := BytesIO(), "w") as package:
            for name, content in parts.items():
                old = self._entries.get(name)
                entry = ZipInfo(name, old.date_time) if old else ZipInfo(name)
                package.writestr(entry, content, old.compress_type if old else ZIP_DEFLATED)
        return {self._path: saved.getvalue()}

    @abstractmethod
    def _places(self) -> Iterator[OfficePlace]: ...

    @abstractmethod
    def _fill(self, place: OfficePlace, part: Part, contents: Contents) -> bool: ...

    def _xml(self, part: str) -> Any:
        """A part's root element. It is saved only if it comes to differ."""
        if part not in self._trees:
            try:
                root = self._parse(self._parts[part])
            except (KeyError, etree.XMLSyntaxError):
                raise self._damaged() from None
            self._trees[part] = root, _serialised(root)
        return self._trees[part][0]

    def _targets(self, part: str) -> Iterator[tuple[Any, str]]:
        """A part's relationships within the package, each with the part that it leads to."""
        for link in self._xml(_links_of(part)) if _links_of(part) in self._parts else ():
            if link.get("Target") and link.get("TargetMode") != "External":
                yield (
                    link,
                    posixpath.normpath(posixpath.join("/", posixpath.dirname(part), unquote(link.get("Target"))))[1:],
                )

    def _related(self, part: str, kind: str) -> str | None:
        found = (name for link, name in self._targets(part) if link.get("Type") == f"{_RELATIONSHIPS}/{kind}")
        return next((name for name in found if name in self._parts), None)

    def _add_part(self, owner: str, kind: str, pattern: str, content_type: str, content: bytes) -> str:
        """Adds a part beside its `owner`, named by the pattern and a free number. Returns the relationship's id."""
        folder, taken = posixpath.dirname(owner), {name.lower() for name in self._parts}
        names = (pattern.format(number or "") for number in count())
        target = next(name for name in names if posixpath.join(folder, name).lower() not in taken)
        self._parts[name := posixpath.join(folder, target)] = content
        etree.SubElement(
            self._xml(_TYPES), f"{{{_PACKAGE}/content-types}}Override", PartName=f"/{name}", ContentType=content_type
        )
        self._parts.setdefault(_links_of(owner), f'<Relationships xmlns="{_PACKAGE}/relationships"/>'.encode())
        links = self._xml(_links_of(owner))
        key = next(key for number in count(1) if (key := f"rId{number}") not in {each.get("Id") for each in links})
        etree.SubElement(
            links, f"{{{_PACKAGE}/relationships}}Relationship", Id=key, Type=f"{_RELATIONSHIPS}/{kind}", Target=target
        )
        return key

    def _drop_picture(self, owner: str, key: str) -> None:
        """Removes a picture that was replaced, unless something else shows it too."""
        if key in select(self._xml(owner), "//@r:*"):
            return
        for link, name in [each for each in self._targets(owner) if each[0].get("Id") == key]:
            link.getparent().remove(link)
            owners = [each for each in self._parts if _links_of(each) in self._parts]
            if not any(target == name for each in ("", *owners) for _, target in self._targets(each)):
                self._parts.pop(name, None)
                remove([each for each in self._xml(_TYPES) if each.get("PartName") == f"/{name}"])

    def _pieces(self, kind: str) -> Iterator[tuple[str, int, Any]]:
        """Each piece of a remembered text of this kind: the text's name, the piece's place in it, and its property."""
        part = self._related("", "custom-properties")
        for element in self._xml(part) if part else ():
            if named := re.fullmatch(rf"dtviz {kind}:(.+):(\d{{1,6}})", element.get("name") or ""):
                yield named[1], int(named[2]), element

    def _recalled(self, kind: str) -> dict[str, str]:
        texts: dict[str, str] = {}
        for name, _, element in sorted(self._pieces(kind), key=lambda piece: piece[:2]):
            texts[name] = texts.get(name, "") + "".join(element.itertext())
        return texts

    def _remember(self, kind: str, name: str, text: str) -> None:
        if text == self._recalled(kind).get(name, ""):
            return
        remove([element for each, _, element in self._pieces(kind) if each == name])
        if not self._related("", "custom-properties"):
            content_type = "application/vnd.openxmlformats-officedocument.custom-properties+xml"
            empty = f'<Properties xmlns="{_PROPERTIES}"/>'.encode()
            self._add_part("", "custom-properties", "docProps/custom{}.xml", content_type, empty)
        properties = self._xml(str(self._related("", "custom-properties")))
        first = 1 + max((int(pid) for each in properties if (pid := each.get("pid") or "").isdigit()), default=1)
        for place, start in enumerate(range(0, len(text), _PIECE)):
            attributes = {"fmtid": _PROPERTY_SET, "pid": str(first + place), "name": f"dtviz {kind}:{name}:{place + 1}"}
            element = etree.SubElement(properties, f"{{{_PROPERTIES}}}property", attributes)
            etree.SubElement(element, _TEXT_VALUE).text = text[start : start + _PIECE]

    def _damaged(self) -> OutputError:
        return OutputError(
            f"Cannot open {self._path}: it is damaged, has a password, or is not what its suffix says. "
            "Save it again as .docx or .pptx."
        )


def _links_of(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def _serialised(root: Any) -> bytes:
    content: bytes = etree.tostring(root.getroottree(), xml_declaration=True, encoding="UTF-8", standalone=True)
    return content

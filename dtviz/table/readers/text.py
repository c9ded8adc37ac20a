"""Bytes to text."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO, TextIOWrapper
from itertools import filterfalse, islice
from typing import TextIO

from dtviz.errors import OptionError, TableError, quoted
from dtviz.options import option_text

# What spreadsheets and editors write. Among all encodings, a short table fits some rare one by chance.
_SAVED_AS = (
    "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030", "big5", "cp932", "cp949",
    "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp1258", "cp874",
)  # fmt: skip
# These bytes are never part of a longer character in any of them, apart from UTF-16 and UTF-32.
_BETWEEN_WORDS = re.compile(rb"[\x00-\x2f:;]+")
_SAMPLE_LINES = 1000


@contextmanager
def open_text(content: bytes, encoding: str | None) -> Iterator[TextIO]:
    """A stream, so that a big file is never held twice. Every kind of line end reads as a newline."""
    if not encoding:
        import chardet

        encoding = chardet.detect(_sample(content), prefer_superset=True, include_encodings=_SAVED_AS)["encoding"]
    if encoding is None:
        raise TableError(
            f"The file is not a table. Save it as CSV, Excel, Parquet or ARFF, or give its {option_text('encoding')}."
        )
    try:
        stream = TextIOWrapper(BytesIO(content), encoding)
    except LookupError:
        raise OptionError(
            f"There is no {option_text('encoding')} {quoted(encoding)}. Try utf-8, gbk, big5 or cp1252."
        ) from None
    try:
        yield stream
    except UnicodeError:
        raise TableError(
            f"The file is not {encoding} text. Give its {option_text('encoding')}, or save it as UTF-8."
        ) from None


def _sample(content: bytes) -> bytes:
    """Each distinct word once, since a table repeats its words and the detector expects prose.

    ASCII words stay: without them, £10 and café pass for Chinese or Polish.
    """
    if b"\0" in content:  # UTF-16, UTF-32 or no text at all
        return content
    lines = BytesIO(content)
    telling = [lines.readline(), *islice(filterfalse(bytes.isascii, lines), _SAMPLE_LINES)]
    words = dict.fromkeys(_BETWEEN_WORDS.split(b"".join(telling)))
    kept = (word for word in words if word.isalpha() or not word.isascii())
    # Spaces between Chinese words make them pass for Korean.
    return b"".join((b" " if word[:1].isalpha() else b",") + word for word in kept)[1:]

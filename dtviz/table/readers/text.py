"""Bytes to text."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO, TextIOWrapper
from typing import TextIO

from dtviz.errors import OptionError, TableError, quoted
from dtviz.options import option_text

# What spreadsheets and editors write. Among all encodings, a short table fits some rare one by chance.
_SAVED_AS = (
    "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030", "big5", "cp932", "cp949",
    "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp1258", "cp874",
)  # fmt: skip


@contextmanager
def open_text(content: bytes, encoding: str | None) -> Iterator[TextIO]:
    """A stream, so that a big file is never held twice. Every kind of line end reads as a newline."""
    if not encoding:
        import chardet

        guess = chardet.detect(content, max_bytes=len(content) or 1, prefer_superset=True, include_encodings=_SAVED_AS)
        encoding = guess["encoding"]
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

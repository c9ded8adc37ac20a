"""Orange's declarations: rows of types and flags under the header, or letters before a name, as in cD#play."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from dtviz.table.cells import RawColumn
from dtviz.table.readers.header import Row

_CATEGORICAL, _NUMERIC = ("d", "discrete"), ("c", "continuous")
_TYPES = (*_CATEGORICAL, *_NUMERIC, "s", "string", "text", "t", "time")
_ROLES: dict[str, Literal["target", "weight", "ignore"]] = {
    **dict.fromkeys(("class", "c"), "target"),
    **dict.fromkeys(("weight", "w"), "weight"),
    **dict.fromkeys(("meta", "m", "ignore", "i"), "ignore"),
}
_PREFIXED_NAME = re.compile(r"(?P<flag>[cmi]?)(?P<type>[CDTS]?)#(?P<name>\S.*)")


def declaring_rows(rows: Sequence[Row], lines: Sequence[int]) -> tuple[Row, ...]:
    """The types and the flags, if the two rows under the header are those. `lines` begins with the header's."""
    if len(rows) < 2 or lines[1] != lines[0] + 1:
        return ()
    types = rows[0]
    flags = rows[1] if lines[2] == lines[1] + 1 else [""] * len(types)
    words = [word for cell in flags for word in cell.split()]
    if not all(word in _ROLES or "=" in word for word in words):
        return ()
    spelt_out = any(len(word) > 1 and word in _ROLES for word in words)
    # A type may also be a list of the values, such as "sunny rainy".
    if not all(cell in _TYPES or (spelt_out and (not cell or " " in cell)) for cell in types[: _width(types)]):
        return ()
    # Rows of single letters could be data.
    if not spelt_out and (all(flags[: _width(types)]) or _width(types) < 2):
        return ()
    return types, flags


def split_prefixes(header: Row) -> tuple[Row, tuple[Row, ...]]:
    """The bare names, and the types and the flags. One name such as C#dev is not enough to show Orange's style."""
    found = [_PREFIXED_NAME.fullmatch(name) for name in header]
    prefixed = [each for each in found if each and (each["flag"] or each["type"])]
    if len(prefixed) < 2 and not any(each["flag"] and each["type"] for each in prefixed):
        return header, ()
    names = [each["name"] if each in prefixed and each else name for each, name in zip(found, header, strict=True)]
    types, flags = ([each[part].lower() if each else "" for each in found] for part in ("type", "flag"))
    return names, (types, flags)


def with_orange_declarations(column: RawColumn, kind: str = "", flags: str = "") -> RawColumn:
    role = next((_ROLES[word] for word in flags.split() if word in _ROLES), None)
    return replace(column, categorical=kind in _CATEGORICAL or " " in kind, numeric=kind in _NUMERIC, role=role)


def _width(row: Row) -> int:
    return max((place for place, cell in enumerate(row, 1) if cell), default=0)

"""Keeping a Mermaid tree up to date between two markers in a user's Markdown file."""

import re
from pathlib import Path

from dtviz.errors import OutputError

_FENCE = re.compile(rb"\s*(`{3,}|~{3,})(.*)", re.DOTALL)


def with_block(path: Path, marker: str, block: str) -> tuple[bytes, bytes]:
    """The file's bytes as they are, and with `block` between its markers. Line ends and indent follow the markers'."""
    try:
        current = path.read_bytes()
        current.decode("utf-8")
    except OSError as error:
        raise OutputError(f"Cannot read {path}: {error.strerror}. Name a Markdown file that exists.") from None
    except UnicodeError:
        raise OutputError(f"{path} is not UTF-8, so the tree's text would not match it. Save it as UTF-8.") from None
    lines = current.splitlines(keepends=True)
    starts, ends = (_marker_lines(lines, f"{slash}dtviz:{marker}") for slash in ("", "/"))
    if len(starts) != 1 or len(ends) != 1 or starts > ends:
        found = "has no" if not starts and not ends else "needs exactly one pair of"
        raise OutputError(
            f"{path} {found} markers named {marker!r}. Put the line <!-- dtviz:{marker} --> where the tree goes, "
            f"and <!-- /dtviz:{marker} --> under it."
        )
    opening = lines[starts[0]]
    indent, line_end = opening[: len(opening) - len(opening.lstrip())], opening[len(opening.rstrip(b"\r\n")) :]
    inside = [indent + line + line_end for line in block.encode().splitlines()]
    return current, b"".join([*lines[: starts[0] + 1], *inside, *lines[ends[0] :]])


def _marker_lines(lines: list[bytes], name: str) -> list[int]:
    """A marker inside a code fence is an example, and does not count."""
    marker = re.compile(rb"(\xef\xbb\xbf)?\s*<!--\s*" + re.escape(name.encode()) + rb"\s*-->\s*")
    found, fence = [], b""
    for index, line in enumerate(lines):
        if mark := _FENCE.match(line):
            if not fence and b"`" not in mark[2]:
                fence = mark[1]
            elif fence and mark[1].startswith(fence) and not mark[2].strip():
                fence = b""
        elif not fence and marker.fullmatch(line):
            found.append(index)
    return found

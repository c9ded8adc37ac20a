"""Starting a session from the files that the edit command names."""

from pathlib import Path
from typing import Any

import dtviz
from dtviz.diagram.style import Style
from dtviz.editor.overview import Unseen
from dtviz.editor.session import Exports, OutlineFile, Session
from dtviz.errors import OutputError
from dtviz.files import check_writable, user_path
from dtviz.importers.sources import source_of
from dtviz.learn.options import LearnOptions
from dtviz.learn.sampling import hold_out
from dtviz.options import pick
from dtviz.table.match import read_matching
from dtviz.table.notes import log
from dtviz.table.options import ReadOptions


def open_session(
    source: str,
    data: str | None,
    index: int | None,
    path: Path,
    test: str | None,
    holdout: float | None,
    options: dict[str, Any],
) -> Session:
    """Opens a table's automatic tree, a given tree, or the tree that `path` already holds."""
    style, reading, learning = Style(**pick(Style, options)), pick(ReadOptions, options), pick(LearnOptions, options)
    file, is_table = OutlineFile(path), source_of(source, reading.get("encoding")).kind == "table"
    if is_table:
        check_writable(path, [source])
    if is_table and data is None and file.known:
        log.info(f"Going on from the tree in {path}. To start afresh, give -o another name.")
        source, data, is_table = str(path), source, False
    elif file.known and not (user_path(source).is_file() and path.samefile(user_path(source))):
        raise OutputError(f"Will not overwrite {path}. To go on from it, give it as SOURCE; or give -o another name.")
    if is_table and data is None and index is None:
        editor, table = None, dtviz.read_table(source, **reading)
    else:
        editor = dtviz.edit(source, data=data, index=index, **reading, **learning)
        table = editor.table
    unseen = Unseen(read_matching(test, table, **reading), Path(test).name) if test else None
    if holdout is not None:
        table, held = (sample.of(table) for sample in hold_out(table, holdout, learning.get("seed")))
        is_unseen = file.hold_out(f"--holdout {holdout:g} --seed {learning.get('seed') or 0}", editor is None)
        editor = editor and dtviz.edit(source, data=table, index=index, **learning)
        unseen = Unseen(held, perhaps_seen=not is_unseen)
    automatic = None
    if editor is None:
        editor = dtviz.edit(table, **learning)
        automatic = editor.tree
    exports = Exports(data or source, style, test, reading)
    return Session(editor, exports, unseen, file, automatic, Path(data or source).name)

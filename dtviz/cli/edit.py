"""dtviz edit"""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import rich_click as click

import dtviz
from dtviz.cli.console import emit, say, working
from dtviz.cli.options import COMMON, with_options
from dtviz.cli.tree_source import data_option, index_option, tree_source_argument
from dtviz.diagram.style import Style
from dtviz.errors import OptionError, OutputError
from dtviz.files import check_writable, input_files
from dtviz.learn.options import LearnOptions
from dtviz.options import pick
from dtviz.table.options import ReadOptions

if TYPE_CHECKING:
    from dtviz.editor.session import Session

_SUFFIX = ".tree"


@click.command()
@tree_source_argument
@click.option(
    "-o", "--output", type=Path, metavar="FILE.tree", help="Where each step is saved. Default: SOURCE, if .tree."
)
@data_option
@index_option
@click.option("--test", metavar="FILE", help="A table of unseen rows to score on.")
@click.option("--holdout", type=float, metavar="FRACTION", help="The share of the rows to hold out and score on.")
@click.option("--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="Default: any that is free.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@with_options(COMMON, without=("validation", "holdout"))
def edit(
    source: str,
    output: Path | None,
    data: str | None,
    tree: int | None,
    test: str | None,
    holdout: float | None,
    port: int,
    no_browser: bool,
    options: dict[str, Any],
) -> None:
    """Steer a tree by hand in the browser. Each step is saved to a .tree file."""
    import webbrowser
    from threading import Thread

    from dtviz.editor.server import EditorServer

    path = (output or Path(source)).expanduser()
    if path.suffix.lower() != _SUFFIX:
        raise OptionError(f"Name the file to save the tree in, such as -o {Path(source).stem}{_SUFFIX}.")
    check_writable(path, input_files(options, data, test))
    if test and holdout is not None:
        raise OptionError("Give --test or --holdout, not both.")
    if holdout is not None and not 0 < holdout < 1:
        raise OptionError(f"--holdout must be a fraction between 0 and 1, such as 0.3, not {holdout}.")
    with working():
        session = _session(source, data, tree, path, test, holdout, options)
        server = EditorServer(session, port)
    with server, suppress(KeyboardInterrupt):
        session.save_if_new()
        emit(f"{server.url}\n".encode())
        say(f"The editor is at that address. Each step is saved to {path}. Ctrl+C stops it.")
        if not no_browser:  # a text browser would not return until it is closed
            Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
        server.serve_forever()


def _session(
    source: str,
    data: str | None,
    index: int | None,
    path: Path,
    test: str | None,
    holdout: float | None,
    options: dict[str, Any],
) -> "Session":
    from dtviz.editor.exports import Exports
    from dtviz.editor.scores import Unseen
    from dtviz.editor.session import OutlineFile, Session
    from dtviz.importers.sources import source_of
    from dtviz.learn.sampling import hold_out
    from dtviz.table.match import read_matching
    from dtviz.table.notes import log

    style, reading, learning = Style(**pick(Style, options)), pick(ReadOptions, options), pick(LearnOptions, options)
    file, is_table = OutlineFile(path), source_of(source, reading.get("encoding")).kind == "table"
    if is_table:
        check_writable(path, [source])
    if is_table and data is None and file.known:
        log.info(f"Going on from the tree in {path}. To start afresh, give -o another name.")
        source, data, is_table = str(path), source, False
    elif file.known and not (Path(source).expanduser().is_file() and path.samefile(Path(source).expanduser())):
        raise OutputError(f"Will not overwrite {path}. To go on from it, give it as SOURCE; or give -o another name.")
    if is_table and data is None and index is None:
        editor, table = None, dtviz.read_table(source, **reading)
    else:
        editor = dtviz.edit(source, data=data, index=index, **reading, **learning)
        table = editor.table
    unseen = Unseen(read_matching(test, table, **reading), Path(test).name) if test else None
    if holdout is not None:
        table, held = (sample.of(table) for sample in hold_out(table, holdout, learning.get("seed")))
        editor, unseen = editor and dtviz.edit(source, data=table, index=index, **learning), Unseen(held)
    automatic = None
    if editor is None:
        editor = dtviz.edit(table, **learning)
        automatic = editor.tree
    exports = Exports(data or source, style, test, reading)
    return Session(editor, exports, unseen, file, automatic, Path(data or source).name)

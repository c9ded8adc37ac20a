"""dtviz edit"""

from contextlib import suppress
from pathlib import Path
from typing import Any

import rich_click as click

from dtviz.cli.console import emit, say, working
from dtviz.cli.options import COMMON, with_options
from dtviz.cli.tree_source import data_option, index_option, tree_source_argument
from dtviz.errors import OptionError
from dtviz.files import check_writable, input_files, user_path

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
    from dtviz.editor.session import open_session

    path = user_path(output or source)
    if path.suffix.lower() != _SUFFIX:
        raise OptionError(f"Name the file to save the tree in, such as -o {Path(source).stem}{_SUFFIX}.")
    check_writable(path, input_files(options, data, test))
    if test and holdout is not None:
        raise OptionError("Give --test or --holdout, not both.")
    if holdout is not None and not 0 < holdout < 1:
        raise OptionError(f"--holdout must be a fraction between 0 and 1, such as 0.3, not {holdout}.")
    with working():
        session = open_session(source, data, tree, path, test, holdout, options)
        server = EditorServer(session, port)
    with server, suppress(KeyboardInterrupt):
        session.save_if_new()
        emit(f"{server.url}\n".encode())
        say(f"The editor is at that address. Each step is saved to {path}. Ctrl+C stops it.")
        if not no_browser:  # a text browser would not return until it is closed
            Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
        server.serve_forever()

"""dtviz refresh"""

from collections.abc import Sequence
from pathlib import Path

import rich_click as click

from dtviz.cli.console import say, working
from dtviz.cli.draw import OPTION_GROUPS, figure_and_contents
from dtviz.errors import OutputError, quoted
from dtviz.files import PathLike, user_path


@click.command()
@click.argument(
    "documents", nargs=-1, required=True, type=Path, metavar="FILE...", help="Documents that draw --into has filled."
)
@click.option("--check", is_flag=True, help="Write nothing; fail if stale.")
def refresh(documents: Sequence[Path], check: bool) -> None:
    """Bring the trees in your documents up to date, from the sources and options that they remember."""
    from dtviz.documents.embedding.contents import log, part_for
    from dtviz.documents.embedding.hosts import open_host, save
    from dtviz.documents.embedding.recipes import Recipe

    hosts = {path: open_host(path) for each in documents if (path := user_path(each))}
    stale: set[Path] = set()
    inputs: list[PathLike] = []
    with working():
        for path, host in hosts.items():
            # A recipe outlives its markers where the user has deleted them.
            texts = {
                name: text for name, text in host.recipes.items() if any(part_for(each, name) for each in host.markers)
            }
            if not texts:
                raise OutputError(f"{path} remembers no tree. Fill it once with dtviz draw SOURCE --into {path}.")
            for text in texts.values():
                figure, contents = figure_and_contents(Recipe.from_text(text, path, OPTION_GROUPS.values()))
                inputs += figure.inputs
                if host.fill(contents, text):
                    stale.add(path)
            for marker in dict.fromkeys(
                each for each in host.markers if not any(part_for(each, name) for name in texts)
            ):
                log.warning(
                    f"{path} remembers no source for the marker {quoted(marker)}. Fill it with dtviz draw --into."
                )
        if check and stale:
            raise OutputError(f"Stale: {', '.join(str(each) for each in hosts if each in stale)}. Run dtviz refresh.")
        save([hosts[each] for each in stale], inputs)
    for path in hosts:
        say(f"Updated {path}." if path in stale else f"{path} is up to date.")

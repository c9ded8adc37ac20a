"""dtviz draw, and dtviz refresh, which draws again what draw has put in a document."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import rich_click as click

import dtviz
from dtviz.cli.console import deliver, say, working
from dtviz.cli.options import COMMON, outputs_option, with_options
from dtviz.cli.tree_source import data_option, index_option, tree_and_table, tree_source_argument
from dtviz.diagram.style import Style, View
from dtviz.documents.embedding.recipes import Recipe
from dtviz.errors import OptionError, OutputError, log, quoted
from dtviz.export.formats import FORMATS, SUFFIXES
from dtviz.files import PathLike, input_files, user_path
from dtviz.options import pick

if TYPE_CHECKING:
    from dtviz.documents.embedding.contents import Contents
    from dtviz.documents.embedding.figure import Figure
    from dtviz.documents.model import Document

_OPTION_GROUPS = {**COMMON, "The part and the paper": View}
_INTO = "In your own document"


@click.command()
@tree_source_argument
@outputs_option
@click.option("--format", metavar="NAME", help=f"One of {', '.join(FORMATS)}.")
@data_option
@index_option
@click.option("--into", type=Path, metavar="FILE", help="A .docx, .pptx, .md, .qmd, .tex or .typ to fill.", panel=_INTO)
@click.option(
    "--marker", default="tree", metavar="NAME", help="The name in {{dtviz:NAME}}. Default: tree.", panel=_INTO
)
@click.option("--check", is_flag=True, help="Write nothing; fail if stale.", panel=_INTO)
@with_options(_OPTION_GROUPS)
def draw(
    source: str,
    outputs: Sequence[Path],
    format: str | None,
    data: str | None,
    tree: int | None,
    into: Path | None,
    marker: str,
    check: bool,
    options: dict[str, Any],
) -> None:
    """Learn a tree and draw it. With no -o or --format, print it as text."""
    inputs = input_files(options, source, data)
    formats = [format] if format else [SUFFIXES.get(path.suffix.lower(), "") for path in outputs]
    if into is None:
        if check or marker != "tree":
            raise OptionError("--check and --marker are for the block that --into writes. Add --into FILE.")
        format = format or (None if outputs else "text")
        deliver(lambda: _figure(source, data, tree, options, formats), SUFFIXES, outputs, format, inputs)
        return
    from dtviz.documents.embedding.figure import insert
    from dtviz.documents.embedding.hosts import open_host, parts_in, require_marker

    host, recipe = open_host(into := user_path(into)), Recipe(marker, source, data, tree, format, options)
    if format not in (None, "svg" if host.takes_mermaid else None) or (check and outputs):
        raise OptionError("With --into, --format can only be svg, for Markdown, and --check takes no -o.")
    require_marker(into, host, marker)
    with working():
        figure, contents = _figure_and_contents(recipe, formats)
        changed = insert(figure, into, host, contents, recipe, check, outputs)
    say(f"Updated {into}: {', '.join(parts_in(host, marker))}." if changed else f"{into} is up to date.")


def _figure_and_contents(recipe: Recipe, formats: Sequence[str] = ()) -> "tuple[Figure, Contents]":
    """What a recipe puts in a document. The report learns the same tree again, to measure it."""
    from dtviz.documents.embedding.contents import Contents

    source, data, index, options = recipe.source, recipe.data, recipe.tree, dict(recipe.options)
    figure = _figure(source, data, index, options, formats)
    figure.inputs = input_files(options, source, data)
    shared = {name: options[name] for name in options.keys() - (pick(View, options).keys() - {"test"})}

    def report() -> "Document":
        return dtviz.report(source, data=data, index=index, **shared).content()

    return figure, Contents(recipe.marker, figure.drawing, report, recipe.format == "svg")


def _figure(
    source: str, data: str | None, index: int | None, options: dict[str, Any], formats: Sequence[str]
) -> "Figure":
    from dtviz.api.figures import figure_of
    from dtviz.diagram.drawing import SizeGuard

    # Made first, so that a bad option is refused before the long work.
    style, view = Style(**pick(Style, options)), View(**pick(View, options))
    is_laid_out = any("width" in FORMATS[each].options for each in formats if each in FORMATS)
    is_whole = is_laid_out and view.levels is None and view.subtree is None
    guard = SizeGuard(view.merge, options.get("empty_branches", True)) if is_whole else None
    tree, table = tree_and_table(source, data, index, options, guard)
    return figure_of(tree, style, view, table)


@click.command()
@click.argument(
    "documents", nargs=-1, required=True, type=Path, metavar="FILE...", help="Documents that draw --into has filled."
)
@click.option("--check", is_flag=True, help="Write nothing; fail if stale.")
def refresh(documents: Sequence[Path], check: bool) -> None:
    """Bring the trees in your documents up to date, from the sources and options that they remember."""
    from dtviz.documents.embedding.contents import part_for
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
                figure, contents = _figure_and_contents(Recipe.from_text(text, path, _OPTION_GROUPS.values()))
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

"""dtviz regions"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import rich_click as click

import dtviz
from dtviz.cli.console import deliver
from dtviz.cli.options import COMMON, format_option, outputs_option, with_options
from dtviz.cli.tree_source import data_option, index_option, tree_and_table, tree_source_argument
from dtviz.diagram.style import STYLE_NOT_OF_REGIONS, RegionOptions, Style
from dtviz.errors import OptionError
from dtviz.export.formats import PICTURE_SUFFIXES
from dtviz.files import input_files
from dtviz.learn.options import LearnOptions
from dtviz.options import pick
from dtviz.table.options import ReadOptions

if TYPE_CHECKING:
    from dtviz.export.figure import RegionPlot


@click.command()
@tree_source_argument
@outputs_option
@format_option
@data_option
@index_option
@with_options({"The axes": RegionOptions, **COMMON}, without=STYLE_NOT_OF_REGIONS)
def regions(
    source: str,
    outputs: Sequence[Path],
    format: str | None,
    data: str | None,
    tree: int | None,
    options: dict[str, Any],
) -> None:
    """Plot the rows on two features over the tree's regions, or a numeric target's steps."""

    def plot() -> "RegionPlot":
        from dtviz.api.regions import plot_of
        from dtviz.importers.sources import source_of

        style, reading = Style(**pick(Style, options)), pick(ReadOptions, options)
        found = source_of(source, reading.get("encoding"))
        if found.kind == "model" and data and not pick(LearnOptions, options):
            return plot_of(found, data, tree, style, RegionOptions(**pick(RegionOptions, options)), **reading)
        graph, table = tree_and_table(source, data, tree, options)
        if table is None:
            raise OptionError(f"{source} holds no rows to plot. Give its table, with the target, as --data.")
        return dtviz.regions(graph, table, style=style, **pick(RegionOptions, options))

    deliver(plot, PICTURE_SUFFIXES, outputs, format, input_files(options, source, data))

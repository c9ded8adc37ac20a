"""dtviz regions"""

from typing import TYPE_CHECKING, Any

import dtviz
from dtviz.cli.delivery import deliver
from dtviz.cli.options import COMMON, Format, Outputs, with_options
from dtviz.cli.tree_source import TreeData, TreeIndex, TreeSource, tree_and_table
from dtviz.diagram.style import STYLE_NOT_OF_REGIONS, RegionOptions, Style
from dtviz.errors import OptionError
from dtviz.export.formats import PICTURE_SUFFIXES
from dtviz.files import input_files
from dtviz.learn.options import LearnOptions
from dtviz.options import pick
from dtviz.table.options import ReadOptions

if TYPE_CHECKING:
    from dtviz.export.figure import RegionPlot


@with_options({"The axes": RegionOptions, **COMMON}, without=STYLE_NOT_OF_REGIONS)
def regions(
    source: TreeSource,
    options: dict[str, Any],
    outputs: Outputs = None,
    format: Format = None,
    data: TreeData = None,
    tree: TreeIndex = None,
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

    deliver(plot, PICTURE_SUFFIXES, outputs or [], format, input_files(options, source, data))

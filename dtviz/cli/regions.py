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
from dtviz.options import pick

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
        style = Style(**pick(Style, options))
        graph, table = tree_and_table(source, data, tree, options)
        if table is None:
            raise OptionError(f"{source} holds no rows to plot. Give its table, with the target, as --data.")
        return dtviz.regions(graph, table, style=style, **pick(RegionOptions, options))

    deliver(plot, PICTURE_SUFFIXES, outputs or [], format, input_files(options, source, data))

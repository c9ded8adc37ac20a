"""Plotting a tree's regions."""

from collections.abc import Mapping, Sequence
from typing import Any

from dtviz.api.keywords import given, public
from dtviz.diagram.content.describe import Describer
from dtviz.diagram.regions.describe import plane_of
from dtviz.diagram.regions.plane import plane_scene
from dtviz.diagram.style import STYLE_NOT_OF_REGIONS, RegionOptions, Style, View, restyled
from dtviz.export.figure import RegionPlot
from dtviz.files import PathLike, input_files
from dtviz.graphics.fonts import Fonts
from dtviz.importers.sources import Source, source_of
from dtviz.learn.tree_data import model_table, table_for, with_data
from dtviz.tree.info import info_of


@public
def regions(
    tree: Any,
    data: Any,
    x: str | None = None,
    y: str | None = None,
    *,
    style: Style | None = None,
    index: int | None = None,
    theme: PathLike | None = None,
    positive: str | float | None = None,
    title: str | None = None,
    color: str | Sequence[str] | Mapping[Any, str] | None = None,
    rename: str | Sequence[str] | Mapping[Any, str] | None = None,
    lang: str | None = None,
    font: PathLike | None = None,
    unit: str | Sequence[str] | Mapping[Any, str] | None = None,
) -> RegionPlot:
    """Plot the rows on two features, over the regions that the tree cuts them into.

    For one feature and a numeric target, it plots the tree's step function.

    Args:
        tree: A tree from any learner or importer, or a fitted model.
        data: The rows to plot, with their target.
        x: The feature that runs across. Default: the most important.
        y: The feature that runs up. Default: the next, or the target if it is a number and `x` is given.
        style: A look to start from. The options override it.
        index: One tree of a forest. Default: the whole model.

    Options:
        theme: default, textbook, print, dark, or your own TOML file. Default: default.
        positive: The class of interest. Default: the yes-like class, else the rarer.
        title: A heading. Default: a table's or an outline's finding.
        color: A class's colour, by name or as #RRGGBB.
        rename: Show a feature, value or class by another name.
        lang: The language of dtviz's own words: en or zh. Default: the table's.
        font: A font to try first: a file or an installed family.
        unit: The unit or currency of a column's numbers.

    Example:
        >>> dtviz.regions(dtviz.id3("iris", max_depth=2), "iris").save("regions.pdf")
    """
    style = restyled(style, given(locals(), Style, without=STYLE_NOT_OF_REGIONS))
    plot = plot_of(source_of(tree), data, index, style, RegionOptions(x, y))
    plot.inputs = input_files(vars(style), tree, data)
    return plot


def plot_of(
    source: Source, data: Any, index: int | None, style: Style, axes: RegionOptions, **reading: Any
) -> RegionPlot:
    """The regions of a tree, or of all the trees of a model unless `index` names one."""
    is_whole = source.kind == "model" and index is None
    trees = source.trees(data, **reading) if is_whole else [source.tree(index, data, **reading)]
    graph, table = with_data(trees[0], data, **reading)
    if info_of(graph).model:
        table = model_table(trees, data, **reading)
    table = table or table_for(graph, data, **reading)
    describer = Describer(graph, style, View(), table)
    members = trees if is_whole and (trees[1:] or describer.info.boosted) else ()
    plane = plane_of(describer, table, axes.x, axes.y, members)
    return RegionPlot(plane, plane_scene(plane, Fonts(style.font), describer.labeller.theme, describer.words.lang))

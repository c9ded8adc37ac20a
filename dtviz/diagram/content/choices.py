"""The defaults that depend on the tree: which layout draws it, and what its nodes show."""

from collections.abc import Callable

import networkx as nx

from dtviz.diagram.style import SHOWABLE, Style, View
from dtviz.errors import OptionError, unknown
from dtviz.graphics.theme import Theme
from dtviz.options import option_text
from dtviz.tree.algorithms import traits_named
from dtviz.tree.info import TreeInfo, info_of
from dtviz.tree.values import value_of
from dtviz.tree.walk import root_of


def is_textbook_tree(info: TreeInfo) -> bool:
    """Whether the tree is read for its entropy and gain, as ID3's, C4.5's and a student's dict are, not for rates."""
    traits = traits_named(info.algorithm)
    return not info.is_regression and not info.model and not (traits and traits.two_way)


def has_figures(tree: nx.DiGraph) -> bool:
    """Whether a tree says more than its answers. One that was typed, or whose figures went stale, does not."""
    info = info_of(tree)
    return info.boosted or value_of(tree, root_of(tree)).size is not None


def has_footnotes(tree: nx.DiGraph) -> bool:
    """Whether cards say where missing and new values go. A textbook's, and those that were typed, do not."""
    info = info_of(tree)
    return not is_textbook_tree(info) and (has_figures(tree) or bool(info.model))


def layout_for(tree: nx.DiGraph, style: Style, view: View) -> str:
    if style.layout:
        if style.layout != "cards" and view.engine == "graphviz":
            raise OptionError(
                f"Graphviz draws only cards. Leave out {option_text('layout', style.layout)} or "
                f"{option_text('engine', 'graphviz')}."
            )
        return style.layout
    asks_for_cards = style.direction or view.engine == "graphviz" or "histogram" in style.named
    reads_as_cards = (is_textbook_tree(info_of(tree)) and view.test is None) or not has_figures(tree)
    return "cards" if asks_for_cards or reads_as_cards else "table"


def shown_items(
    info: TreeInfo, style: Style, theme: Theme, has_measure: Callable[[], bool], in_rows: bool
) -> frozenset[str]:
    """What nodes say. `in_rows` is true of the table and the outline, which are built around the rate."""
    for name in [*theme.show, *style.named]:
        if name not in SHOWABLE:
            raise OptionError(unknown(f"{option_text('show')} choice", name, SHOWABLE))
    if "rate" in style.named and not has_measure():
        raise OptionError(
            f"{option_text('show', 'rate')} needs counts and a class of interest. "
            f"Name the class with {option_text('positive')}, or give the table with {option_text('data')}."
        )
    defaults = set(theme.show)
    if in_rows or not is_textbook_tree(info):
        defaults -= {"entropy", "gain", "counts"} if has_measure() else {"entropy", "gain"}
        defaults |= {"rate", "samples"} if in_rows else {"rate"}
    adds = style.show is None or any("+" in str(each) for each in style.show)
    always = ["rate"] if in_rows or style.positive is not None else []
    return frozenset([*(defaults if adds else ()), *style.named, *always])

"""A tree as a picture, as text and as code."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

import networkx as nx

from dtviz.api.keywords import given, public
from dtviz.diagram.drawing import Drawing
from dtviz.diagram.style import Style, View, restyled
from dtviz.documents.embedding.figure import Figure
from dtviz.errors import OptionError
from dtviz.export.formats import idle_options
from dtviz.files import PathLike, input_files
from dtviz.importers.sources import source_of
from dtviz.learn.recount import recounted
from dtviz.learn.tree_data import table_for, with_data
from dtviz.memory import allocating_in_bulk
from dtviz.options import option_text, pick
from dtviz.table.model import Table
from dtviz.tree.builder import copy_of
from dtviz.tree.info import Origin, info_of, origin_of
from dtviz.tree.splits import is_stale
from dtviz.tree.values import value_of
from dtviz.tree.walk import root_of


@public
def draw(
    tree: Any,
    style: Style | None = None,
    *,
    data: Any = None,
    index: int | None = None,
    theme: PathLike | None = None,
    layout: Literal["cards", "table", "outline"] | None = None,
    positive: str | float | None = None,
    show: str | Sequence[str] | None = None,
    digits: int | None = None,
    title: str | None = None,
    color: str | Sequence[str] | Mapping[Any, str] | None = None,
    rename: str | Sequence[str] | Mapping[Any, str] | None = None,
    lang: str | None = None,
    direction: Literal["down", "right"] | None = None,
    font: PathLike | None = None,
    noun: str | None = None,
    outcome: str | None = None,
    unit: str | Sequence[str] | Mapping[Any, str] | None = None,
    highlight: int | str | Sequence[str] | Mapping[str, Any] = (),
    levels: int | None = None,
    subtree: int | None = None,
    merge: bool | None = None,
    page: Literal["a4", "letter", "slide"] | None = None,
    width: str | None = None,
    dpi: int = 200,
    engine: Literal["builtin", "graphviz"] = "builtin",
    template: PathLike | None = None,
    bare: bool = False,
    table: str = "data",
    dialect: str = "standard",
    test: Any = None,
) -> Figure:
    """A Figure of the tree as it is now, to `save`, `render`, `plot` or show in a notebook.

    Args:
        tree: A tree from any learner or importer, or a fitted model.
        style: A look to start from. The options override it.
        data: The table that the tree was learnt from. Row ids and histograms need it, and it fills in the counts
            that a tree lacks.
        index: Which tree of a forest or a booster.

    Options:
        theme: default, textbook, print, dark, or your own TOML file. Default: default.
        layout: How the tree is arranged. Default: table for CART, otherwise cards.
        positive: The class of interest. Default: the yes-like class, else the rarer.
        show: What nodes say, with commas: rate, entropy, gini, gain, samples, counts, percent, rows, ids, ties,
            histogram, none. +NAME adds to the theme's choice.
        digits: Decimals of entropy and gain. Default: 3.
        title: A heading. Default: a table's or an outline's finding.
        color: A class's colour, by name or as #RRGGBB.
        rename: Show a feature, value or class by another name.
        lang: The language of dtviz's own words: en or zh. Default: the table's.
        direction: Which way cards grow. Default: down, or right if it is broad.
        font: A font to try first: a file or an installed family.
        noun: What the rows are, in the plural, such as customers.
        outcome: What the rows of the class of interest did, such as left.
        unit: The unit or currency of a column's numbers.
        highlight: Highlight the path of a row id, or of FEATURE=VALUE pairs.
        levels: Draw this many levels of questions and fold the rest.
        subtree: Draw only the part under this node. Showing ids numbers the nodes.
        merge: Merge sibling leaves whose rates are alike. Default: at splits of over 6 branches.
        page: Fit PDF, TikZ and PowerPoint to pages.
        width: Fit the figure to a column, such as 85mm or 3.3in.
        dpi: Resolution of PNG. Default: 200.
        engine: What draws PDF, SVG and PNG. Default: builtin.
        template: PowerPoint: your own file, whose master the slide takes.
        bare: TikZ: only the picture, for \\input.
        table: SQL: the table to select from. Default: data.
        dialect: SQL: standard, sqlite, duckdb, postgresql, mysql, sqlserver, bigquery or spark. Default: standard.
        test: A later or held-out table, whose figures go beside the tree's own.

    Example:
        >>> dtviz.draw(dtviz.id3("watermelon"), theme="textbook").save("tree.pdf", "tree.svg")
    """
    options = given(locals(), Style, View)
    style, view = restyled(style, pick(Style, options)), View(**pick(View, options))
    with allocating_in_bulk():
        graph, rows = copy_of(source_of(tree).tree(index, data)), None
        if data is not None:
            graph, rows = with_data(graph, data)
        return figure_of(graph, style, view, rows, input_files(vars(style) | vars(view), tree, data))


def figure_of(
    tree: nx.DiGraph, style: Style, view: View, rows: Table | None, inputs: Sequence[PathLike] = ()
) -> Figure:
    """A Figure of a tree whose figures are final, beside those of the view's test table."""
    tested = None if view.test is None else _counted_in_test(tree, view.test)
    return Figure(Drawing(tree, style, view, rows, tested=tested), inputs)


def _counted_in_test(tree: nx.DiGraph, test: Any) -> nx.DiGraph:
    info = info_of(tree)
    if info.boosted or (origin_of(info) or Origin()).kind == "summary":
        raise OptionError(
            f"This tree shows a model's scores or predictions, which {option_text('test')} cannot compare with true "
            "outcomes. Leave it out."
        )
    if value_of(tree, root_of(tree)).samples is None or is_stale(tree):
        raise OptionError(
            f"The tree has no figures of its own to compare with {option_text('test')}. "
            f"Give its first table as {option_text('data')}."
        )
    return recounted(tree, table_for(tree, test))


@public
def to_dot(
    tree: Any,
    style: Style | None = None,
    *,
    data: Any = None,
    theme: PathLike | None = None,
    positive: str | float | None = None,
    show: str | Sequence[str] | None = None,
    digits: int | None = None,
    title: str | None = None,
    color: str | Sequence[str] | Mapping[Any, str] | None = None,
    rename: str | Sequence[str] | Mapping[Any, str] | None = None,
    lang: str | None = None,
    direction: Literal["down", "right"] | None = None,
    font: PathLike | None = None,
    noun: str | None = None,
    outcome: str | None = None,
    unit: str | Sequence[str] | Mapping[Any, str] | None = None,
    highlight: int | str | Sequence[str] | Mapping[str, Any] = (),
    levels: int | None = None,
    subtree: int | None = None,
    merge: bool | None = None,
    test: Any = None,
) -> str:
    """The tree as Graphviz source.

    Args:
        tree: A tree from any learner or importer, or a fitted model.
        style: A look to start from. The options override it.
        data: The table that the tree was learnt from, which row ids and histograms need.

    Options:
        theme: default, textbook, print, dark, or your own TOML file. Default: default.
        positive: The class of interest. Default: the yes-like class, else the rarer.
        show: What nodes say, with commas: rate, entropy, gini, gain, samples, counts, percent, rows, ids, ties,
            histogram, none. +NAME adds to the theme's choice.
        digits: Decimals of entropy and gain. Default: 3.
        title: A heading. Default: a table's or an outline's finding.
        color: A class's colour, by name or as #RRGGBB.
        rename: Show a feature, value or class by another name.
        lang: The language of dtviz's own words: en or zh. Default: the table's.
        direction: Which way cards grow. Default: down, or right if it is broad.
        font: A font to try first: a file or an installed family.
        noun: What the rows are, in the plural, such as customers.
        outcome: What the rows of the class of interest did, such as left.
        unit: The unit or currency of a column's numbers.
        highlight: Highlight the path of a row id, or of FEATURE=VALUE pairs.
        levels: Draw this many levels of questions and fold the rest.
        subtree: Draw only the part under this node. Showing ids numbers the nodes.
        merge: Merge sibling leaves whose rates are alike. Default: at splits of over 6 branches.
        test: A later or held-out table, whose figures go beside the tree's own.

    Example:
        >>> dtviz.to_dot(dtviz.id3("weather")).startswith("digraph")
        True
    """
    return (
        draw(tree, style, data=data, **given(locals(), Style, View, without=idle_options("dot"))).render("dot").decode()
    )


@public
def to_mermaid(
    tree: Any,
    style: Style | None = None,
    *,
    data: Any = None,
    theme: PathLike | None = None,
    positive: str | float | None = None,
    show: str | Sequence[str] | None = None,
    digits: int | None = None,
    title: str | None = None,
    color: str | Sequence[str] | Mapping[Any, str] | None = None,
    rename: str | Sequence[str] | Mapping[Any, str] | None = None,
    lang: str | None = None,
    direction: Literal["down", "right"] | None = None,
    noun: str | None = None,
    outcome: str | None = None,
    unit: str | Sequence[str] | Mapping[Any, str] | None = None,
    highlight: int | str | Sequence[str] | Mapping[str, Any] = (),
    levels: int | None = None,
    subtree: int | None = None,
    merge: bool | None = None,
    test: Any = None,
) -> str:
    """The tree as a Mermaid flowchart.

    Args:
        tree: A tree from any learner or importer, or a fitted model.
        style: A look to start from. The options override it.
        data: The table that the tree was learnt from, which row ids and histograms need.

    Options:
        theme: default, textbook, print, dark, or your own TOML file. Default: default.
        positive: The class of interest. Default: the yes-like class, else the rarer.
        show: What nodes say, with commas: rate, entropy, gini, gain, samples, counts, percent, rows, ids, ties,
            histogram, none. +NAME adds to the theme's choice.
        digits: Decimals of entropy and gain. Default: 3.
        title: A heading. Default: a table's or an outline's finding.
        color: A class's colour, by name or as #RRGGBB.
        rename: Show a feature, value or class by another name.
        lang: The language of dtviz's own words: en or zh. Default: the table's.
        direction: Which way cards grow. Default: down, or right if it is broad.
        noun: What the rows are, in the plural, such as customers.
        outcome: What the rows of the class of interest did, such as left.
        unit: The unit or currency of a column's numbers.
        highlight: Highlight the path of a row id, or of FEATURE=VALUE pairs.
        levels: Draw this many levels of questions and fold the rest.
        subtree: Draw only the part under this node. Showing ids numbers the nodes.
        merge: Merge sibling leaves whose rates are alike. Default: at splits of over 6 branches.
        test: A later or held-out table, whose figures go beside the tree's own.

    Example:
        >>> "flowchart TD" in dtviz.to_mermaid(dtviz.id3("weather"))
        True
    """
    return (
        draw(tree, style, data=data, **given(locals(), Style, View, without=idle_options("mermaid")))
        .render("mermaid")
        .decode()
    )


@public
def to_text(
    tree: Any,
    style: Style | None = None,
    *,
    data: Any = None,
    theme: PathLike | None = None,
    layout: Literal["cards", "table", "outline"] | None = None,
    positive: str | float | None = None,
    show: str | Sequence[str] | None = None,
    digits: int | None = None,
    title: str | None = None,
    rename: str | Sequence[str] | Mapping[Any, str] | None = None,
    lang: str | None = None,
    noun: str | None = None,
    outcome: str | None = None,
    unit: str | Sequence[str] | Mapping[Any, str] | None = None,
    highlight: int | str | Sequence[str] | Mapping[str, Any] = (),
    levels: int | None = None,
    subtree: int | None = None,
    merge: bool | None = None,
    test: Any = None,
) -> str:
    """The tree as indented text.

    Args:
        tree: A tree from any learner or importer, or a fitted model.
        style: A look to start from. The options override it.
        data: The table that the tree was learnt from, which row ids and histograms need.

    Options:
        theme: default, textbook, print, dark, or your own TOML file. Default: default.
        layout: How the tree is arranged. Default: table for CART, otherwise cards.
        positive: The class of interest. Default: the yes-like class, else the rarer.
        show: What nodes say, with commas: rate, entropy, gini, gain, samples, counts, percent, rows, ids, ties,
            histogram, none. +NAME adds to the theme's choice.
        digits: Decimals of entropy and gain. Default: 3.
        title: A heading. Default: a table's or an outline's finding.
        rename: Show a feature, value or class by another name.
        lang: The language of dtviz's own words: en or zh. Default: the table's.
        noun: What the rows are, in the plural, such as customers.
        outcome: What the rows of the class of interest did, such as left.
        unit: The unit or currency of a column's numbers.
        highlight: Highlight the path of a row id, or of FEATURE=VALUE pairs.
        levels: Draw this many levels of questions and fold the rest.
        subtree: Draw only the part under this node. Showing ids numbers the nodes.
        merge: Merge sibling leaves whose rates are alike. Default: at splits of over 6 branches.
        test: A later or held-out table, whose figures go beside the tree's own.

    Example:
        >>> print(dtviz.to_text(dtviz.id3("weather", max_depth=1), show="none"), end="")
        outlook?
        ├── sunny → no
        ├── overcast → yes
        └── rainy → yes
    """
    return (
        draw(tree, style, data=data, **given(locals(), Style, View, without=idle_options("text")))
        .render("text")
        .decode()
    )


@public
def to_rules(
    tree: Any,
    style: Style | None = None,
    *,
    data: Any = None,
    rename: str | Sequence[str] | Mapping[Any, str] | None = None,
    lang: str | None = None,
    unit: str | Sequence[str] | Mapping[Any, str] | None = None,
    subtree: int | None = None,
) -> str:
    """One if-then rule for each leaf, a line each.

    Args:
        tree: A tree from any learner or importer, or a fitted model.
        style: A look to start from. The options override it.
        data: The table that the tree was learnt from, which fills in the counts that a tree lacks.

    Options:
        rename: Show a feature, value or class by another name.
        lang: The language of dtviz's own words: en or zh. Default: the table's.
        unit: The unit or currency of a column's numbers.
        subtree: Draw only the part under this node. Showing ids numbers the nodes.

    Example:
        >>> dtviz.to_rules(dtviz.id3("weather")).splitlines()[2]
        'If outlook = overcast, then play = yes  [covers 28.6% (n = 4) · accuracy 100%]'
    """
    return (
        draw(tree, style, data=data, **given(locals(), Style, View, without=idle_options("rules")))
        .render("rules")
        .decode()
    )


@public
def to_sql(
    tree: nx.DiGraph,
    table: str = "data",
    dialect: str = "standard",
    *,
    positive: str | float | None = None,
    lang: str | None = None,
) -> str:
    """A query that adds `prediction`, `probability` and `leaf` to each row. A row that would be blended gets NULL.

    Args:
        tree: A tree from any learner or importer.
        table: The table to select from, such as sales or shop.sales.
        dialect: standard, sqlite, duckdb, postgresql, mysql, sqlserver, bigquery or spark.
        positive: The class whose probability is given. Default: the predicted class.
        lang: The language of the comments: en or zh. Default: the table's.

    Example:
        >>> dtviz.to_sql(dtviz.id3("weather"), table="days").splitlines()[-1]
        'FROM "days" t'
    """
    return draw(tree, table=table, dialect=dialect, positive=positive, lang=lang).render("sql").decode()


@public
def to_python(tree: nx.DiGraph, *, lang: str | None = None) -> str:
    """A Python file that needs only the standard library, and whose `predict(row)` agrees with `dtviz.predict`.

    Args:
        tree: A tree from any learner or importer.
        lang: The language of the comment at the top: en or zh. Default: the table's.

    Example:
        >>> model = {}
        >>> exec(dtviz.to_python(dtviz.id3("weather")), model)
        >>> model["predict"]({"outlook": "sunny", "humidity": "high", "windy": False})
        'no'
    """
    return draw(tree, lang=lang).render("python").decode()

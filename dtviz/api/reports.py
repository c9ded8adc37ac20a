"""Reports."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

from numpy.typing import ArrayLike

from dtviz.api.keywords import given, public
from dtviz.diagram.style import Style
from dtviz.documents.reports.options import ReportOptions
from dtviz.documents.reports.report import Report, report_on_existing, report_on_table
from dtviz.errors import OptionError
from dtviz.files import PathLike
from dtviz.importers.sources import source_of
from dtviz.importers.tree_file import index_option
from dtviz.learn.options import LearnOptions
from dtviz.options import option_text
from dtviz.table.options import ReadOptions


@public
def report(
    source: Any = None,
    target: str | ArrayLike | None = None,
    *,
    data: Any = None,
    index: int | None = None,
    style: Style | None = None,
    test: Any = None,
    page: Literal["a4", "letter"] = "a4",
    template: PathLike | None = None,
    ignore: str | Sequence[str] = (),
    keep: str | Sequence[str] = (),
    categorical: str | Sequence[str] = (),
    numeric: str | Sequence[str] = (),
    missing: str | float | Sequence[str | float] | None = None,
    keep_case: bool = False,
    count: str | ArrayLike | None = None,
    weight: str | ArrayLike | None = None,
    group: str | ArrayLike | None = None,
    unit: str | Sequence[str] | Mapping[Any, str] | None = None,
    header: bool | None = None,
    columns: Iterable[object] | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: Literal["point", "comma"] | None = None,
    date_order: Literal["dmy", "mdy", "ymd"] | None = None,
    algorithm: Literal["auto", "id3", "c45", "cart"] = "auto",
    criterion: Literal["gain", "gain-ratio", "gini"] | None = None,
    prefer: str | Sequence[str] = (),
    max_depth: int | None = None,
    min_samples: int | None = None,
    min_gain: float | None = None,
    empty_branches: bool = True,
    confidence: float | None = None,
    max_leaves: int | None = None,
    min_leaf: int | None = None,
    alpha: float | None = None,
    prune: bool | Literal["pre", "post"] | None = None,
    validation: Any = None,
    holdout: float | None = None,
    seed: int | None = None,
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
) -> Report:
    """Describe a tree, its groups of rows and its quality in plain words. Given a table, it learns the tree first.

    Args:
        source: A table: a file's path, a bundled table's name, a DataFrame, a list of dicts, a dict of columns, or a
            Table. Or a tree that exists: a graph, a fitted model, or the path of either.
        target: The column to predict, by default the last. Or its values, where the table holds only the features.
        data: The rows to try an existing tree on. Without `source`, it is the table to learn from.
        index: Which tree of a forest. Without it, the report is on a small tree that imitates the whole model.
        style: A look to start from. The options override it.

    Options:
        test: A table of unseen rows to measure on. Default: cross-validation.
        page: The paper of PDF, DOCX and LaTeX. Default: a4.
        template: Your own template: .html, .typ (for PDF), .md, .docx or .pptx.
        ignore: Leave this column out.
        keep: Use this column although it looks like an identifier.
        categorical: Read this column as categories.
        numeric: Read this column as numbers.
        missing: Text that marks a missing value, in place of ?, NA and the like.
        keep_case: Keep Yes, yes and YES apart.
        count: A column that says how many rows each row stands for.
        weight: A column that weights the rows, as surveys do.
        group: A column that says whose row each is, where people have several. Default: an identifier that repeats.
        unit: The unit or currency of a column's numbers.
        header: Whether a file's first row names the columns. Default: detected.
        columns: The names of the columns, where the table has none.
        sheet: The sheet of a workbook, by name or number. Default: the first.
        encoding: The text encoding, such as gbk. Default: detected.
        separator: The character between cells, or tab or space. Default: detected.
        decimal: The decimal mark. Default: detected.
        date_order: How to read 01/02/03. Default: detected.
        algorithm: How the tree is grown. auto is ID3 where its tree is small, and otherwise pruned CART. Default: auto.
        criterion: How ID3 scores a split. Default: gain.
        prefer: A column that wins ties.
        max_depth: The most questions on the way to a leaf.
        min_samples: The fewest rows that a node needs to be split.
        min_gain: The least information gain that an ID3 or C4.5 split needs.
        empty_branches: Keep the ID3 or C4.5 branches that no training row takes.
        confidence: C4.5's pruning confidence; less prunes more. Default: 0.25.
        max_leaves: The most leaves of a CART tree. Default: 16, or more for many classes.
        min_leaf: The fewest rows in a CART leaf. Default: 5, or 0.5% of a large table.
        alpha: The cost of a CART leaf, as scikit-learn's ccp_alpha. Default: cross-validated.
        prune: Prune against held-out rows: pre or post. Turned off, it leaves C4.5 or CART unpruned.
        validation: The table of held-out rows to prune against.
        holdout: The share of the rows to hold out and prune against.
        seed: Picks held-out rows, cross-validation's folds and exam variants. Default: 0.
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

    Example:
        >>> dtviz.report("penguins").save("report.html")
        >>> dtviz.report(dtviz.id3("watermelon-train"), data="watermelon-validation").save("tried.html")
    """
    options = given(locals(), ReportOptions, ReadOptions, LearnOptions, Style)
    if (found := source_of(source, encoding)).kind != "table":
        return report_on_existing(found, data, index, style, options)
    if source is not None and data is not None:
        raise OptionError(f"{option_text('data')} goes with a tree or a model, and not with a table. Leave it out.")
    if source is None and data is None:
        raise OptionError("Give report a table, or a tree and its data.")
    if index is not None:
        raise OptionError(f"{index_option()} picks a tree of a model, and a table has no trees to choose from.")
    return report_on_table(data if source is None else source, style, options)

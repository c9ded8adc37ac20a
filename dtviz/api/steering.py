"""Trees that the user writes, steers and counts."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, Literal

import networkx as nx
from numpy.typing import ArrayLike

from dtviz.api.keywords import given, public
from dtviz.diagram.style import Style, restyled
from dtviz.errors import OptionError, TableError
from dtviz.export.text import outline
from dtviz.files import input_files, remember_sources
from dtviz.importers.outline import outline_tree
from dtviz.importers.sources import source_of
from dtviz.learn.options import LearnOptions
from dtviz.learn.outlines import Completer, with_table_of
from dtviz.learn.tree_data import with_data
from dtviz.options import option_text, pick
from dtviz.steering import Steering
from dtviz.table.options import ReadOptions
from dtviz.table.read import read_table
from dtviz.tree.builder import copy_of, set_info
from dtviz.tree.info import info_of
from dtviz.tree.schema import check_tree


class Editor(Steering):
    """A tree and its table. `split`, `collapse`, `grow`, `name` and `round` each give a new Editor."""

    def widget(self, test: Any = None, style: Style | None = None) -> Any:
        """Steers the tree by hand in a notebook. The widget's `tree` is the current one. It needs anywidget.

        Args:
            test: A table of unseen rows to score on.
            style: The look of the picture and of exported files.
        """
        from dtviz.editor.widget import EditorWidget

        return EditorWidget(self, test, restyled(style, {}))


@public
def from_outline(
    text: str,
    data: Any = None,
    target: str | ArrayLike | None = None,
    *,
    ignore: str | Sequence[str] = (),
    keep: str | Sequence[str] = (),
    categorical: str | Sequence[str] = (),
    numeric: str | Sequence[str] = (),
    missing: str | float | Sequence[str | float] | None = None,
    keep_case: bool = False,
    count: str | ArrayLike | None = None,
    weight: str | ArrayLike | None = None,
    group: str | ArrayLike | None = None,
    unit: dict[str, str] | Sequence[str] = (),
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
) -> nx.DiGraph:
    """Reads a tree that is typed as an outline. With a table, its open parts are grown and every figure is counted.

    Args:
        text: The outline: a question, and under it a line such as `sunny -> yes` for each branch.
        data: A table in any form that `read_table` takes.
        target: The column to predict. Default: the outline's `target:`, or else the last.

    Options:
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

    Example:
        >>> tree = dtviz.from_outline("outlook?\\n  overcast -> yes\\n  else -> ...", "weather")
        >>> tree.nodes[1]["samples"]
        4
    """
    options = given(locals(), ReadOptions, LearnOptions)
    if not isinstance(text, str):
        raise OptionError("from_outline takes the outline's text. To open a file, use dtviz.load_tree.")
    tree = outline_tree(text)
    if data is not None:
        tree = with_data(tree, data, **options)[0]
        remember_sources(tree, input_files(options, data))
    elif idle := sorted(options.keys() - {"target"}):
        raise OptionError(f"{idle[0]}= is for the outline's table. Give data too.")
    elif isinstance(target, str):
        set_info(tree, replace(info_of(tree), target=target))
    return tree


@public
def to_outline(tree: Any) -> str:
    """Writes a tree as an outline, which holds its questions, answers and names, and no figures.

    Args:
        tree: A tree from any learner or importer.

    Example:
        >>> dtviz.to_outline(dtviz.id3("weather", max_depth=1)).splitlines()[2:4]
        ['outlook?', '  sunny -> no']
    """
    check_tree(graph := source_of(tree).tree())
    return outline.write(graph)


@public
def recount(
    tree: Any,
    data: Any,
    *,
    target: str | ArrayLike | None = None,
    ignore: str | Sequence[str] = (),
    keep: str | Sequence[str] = (),
    categorical: str | Sequence[str] = (),
    numeric: str | Sequence[str] = (),
    missing: str | float | Sequence[str | float] | None = None,
    keep_case: bool = False,
    count: str | ArrayLike | None = None,
    weight: str | ArrayLike | None = None,
    group: str | ArrayLike | None = None,
    unit: dict[str, str] | Sequence[str] = (),
    header: bool | None = None,
    columns: Iterable[object] | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: Literal["point", "comma"] | None = None,
    date_order: Literal["dmy", "mdy", "ymd"] | None = None,
) -> nx.DiGraph:
    """Counts a tree's figures on a table, and gives a new graph.

    Each leaf keeps its class, unless you have changed the tests. A model's predictions never change.

    Args:
        tree: A tree from any learner or importer, an outline, or the file of one.
        data: A table in any form that `read_table` takes.

    Options:
        target: The column to predict. Default: the last.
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

    Example:
        >>> dtviz.recount(dtviz.id3("watermelon-train"), "watermelon-validation").nodes[0]["samples"]
        7
    """
    options = given(locals(), ReadOptions)
    counted, table = with_data(source_of(tree).tree(None, data, **options), data, **options)
    if table is None:
        raise TableError("The figures cannot be counted without the outcomes. Give a table that has the target.")
    counted = copy_of(counted)
    remember_sources(counted, input_files(options, tree, data))
    return counted


@public
def edit(
    source: Any,
    data: Any = None,
    *,
    index: int | None = None,
    target: str | ArrayLike | None = None,
    ignore: str | Sequence[str] = (),
    keep: str | Sequence[str] = (),
    categorical: str | Sequence[str] = (),
    numeric: str | Sequence[str] = (),
    missing: str | float | Sequence[str | float] | None = None,
    keep_case: bool = False,
    count: str | ArrayLike | None = None,
    weight: str | ArrayLike | None = None,
    group: str | ArrayLike | None = None,
    unit: dict[str, str] | Sequence[str] = (),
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
) -> Editor:
    """Starts to steer a tree: see a node's candidates, then split, collapse, grow, name and round.

    Args:
        source: A table, to start from its automatic tree. Or a tree, an outline's text, a model, or a file of one.
        data: The table, where `source` is a tree.
        index: Which tree of a model, from 0.

    Options:
        target: The column to predict. Default: the last.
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

    Example:
        >>> editor = dtviz.edit("weather").collapse(0).split(0, "humidity").name(1, "Humid days")
        >>> editor.tree.nodes[1]["samples"], editor.candidates(1)[0].feature
        (7, 'outlook')
    """
    options = given(locals(), ReadOptions, LearnOptions)
    reading = pick(ReadOptions, options)
    if data is None:
        if _is_outline_text(source) or source_of(source, reading.get("encoding")).kind != "table":
            raise OptionError(f"To steer a tree, give its table too, with {option_text('data')}.")
        completer = Completer(read_table(source, **reading), LearnOptions(**pick(LearnOptions, options)))
        editor = Editor.of_table(completer)
    else:
        tree = outline_tree(source) if _is_outline_text(source) else source_of(source).tree(index, data, **reading)
        editor = Editor.of_tree(tree, completer := with_table_of(tree, data, options))
    remember_sources(completer, input_files(options, source if data is None else data))
    return editor


def _is_outline_text(source: Any) -> bool:
    return isinstance(source, str) and ("\n" in source or source.rstrip().endswith(("?", "？", "...")))

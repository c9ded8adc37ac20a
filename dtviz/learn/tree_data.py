"""The table that goes with a finished tree."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import networkx as nx

from dtviz.errors import TableError, quoted
from dtviz.learn.given_data import GivenColumns, is_array, is_pair
from dtviz.learn.model_counts import with_missing_number, with_rows, with_table
from dtviz.learn.recount import recounted
from dtviz.learn.target_column import classes_in_column, find_target, predicted_classes
from dtviz.learn.training import training_rows
from dtviz.options import option_text
from dtviz.table.match import ExpectedColumns, MatchedRows, read_rows
from dtviz.table.model import Categorical, Column, Table
from dtviz.table.notes import listed, log
from dtviz.table.read import read_table
from dtviz.table.values import Label
from dtviz.tree.builder import set_info
from dtviz.tree.info import classes_of, info_of
from dtviz.tree.origin import origin_of
from dtviz.tree.predict import questions_of
from dtviz.tree.schema import check_tree
from dtviz.tree.values import value_of
from dtviz.tree.walk import root_of


def with_data(tree: nx.DiGraph, data: Any, **read_options: Any) -> tuple[nx.DiGraph, Table | None]:
    """The tree, with the figures that `data` can add to it, and the rows that its nodes count.

    A tree from a model is always counted afresh, and any other only if it has no counts. The data of a model need not
    have the target, and then there is no Table.
    """
    check_tree(tree)
    if origin := origin_of(info_of(tree)):
        if origin.kind == "summary":
            log.warning(f"A summary counts the model's predictions, so {option_text('data')} has no effect.")
            return tree, None
        rows = _model_rows(tree, data, read_options)
        return (with_table(tree, rows), rows) if isinstance(rows, Table) else (with_rows(tree, rows), None)
    table = table_for(tree, data, **read_options)
    if value_of(tree, root_of(tree)).samples is not None:
        return tree, training_rows(tree, table)
    counted = recounted(tree, table)
    set_info(counted, replace(info_of(counted), target=info_of(tree).target or table.target.name))
    return counted, table


def table_for(tree: nx.DiGraph, data: Any, **read_options: Any) -> Table:
    """Reads the columns in the roles that they have in the tree, and spells their values as it does."""
    check_tree(tree)
    info, (kinds, _) = info_of(tree), questions_of(tree)
    if info.model:
        if isinstance(rows := _model_rows(tree, data, read_options), Table):
            return rows
        raise _no_target(tree)
    if isinstance(data, Table):
        return _in_terms_of(tree, data)
    target = read_options.get("target") or info.target
    if target is None or is_pair(data) or is_array(data):
        given = GivenColumns.of(data, info.features, read_options)
        data, target = given.source, find_target(tree, given)
        if target is None:
            raise _no_target(tree)
    roles: dict[str, Any] = {
        "keep": list(kinds),
        "categorical": [name for name, kind in kinds.items() if kind == "category"],
        "numeric": [name for name, kind in kinds.items() if kind == "number"],
    }
    roles["categorical" if classes_of(tree) else "numeric"].append(target)
    return _in_terms_of(tree, read_table(data, info.reading, **roles | read_options | {"target": target}))


def _model_rows(tree: nx.DiGraph, data: Any, read_options: Mapping[str, Any]) -> Table | MatchedRows:
    """The model has settled what each cell means, so the rows are matched to it as for a prediction."""
    info, classes = info_of(tree), predicted_classes(tree)
    if isinstance(data, Table) and not (info.model.get("own_classes") and not _is_coded_alike(data.target, classes)):
        table = _in_terms_of(tree, data)
        return replace(table, features=tuple(with_missing_number(column, tree) for column in table.features))
    given = GivenColumns.of(data, info.features, read_options)
    target = find_target(tree, given)
    if target is None and set(given.names) - set(info.features):
        log.warning(str(_no_target(tree)))
    as_held = _classes_as_held(tree, given, target) if target and classes else []
    kinds, categories = questions_of(tree)
    # The number that the model takes as missing may be 0, which is an outcome like any other.
    reading = {name: each for name, each in info.reading.items() if name != "missing"}
    expected = ExpectedColumns(kinds, categories, target, "category" if classes else "number", as_held, reading)
    rows = read_rows(given.source, expected, **{name: each for name, each in read_options.items() if name != "target"})
    rows = replace(rows, features={name: with_missing_number(each, tree) for name, each in rows.features.items()})
    if (outcomes := rows.target) is None or outcomes.missing.all():
        return rows
    if isinstance(outcomes, Categorical) and as_held:
        rows = replace(rows, target=replace(outcomes, values=(*classes, *outcomes.values[len(classes) :])))
    return rows.labelled()


def _classes_as_held(tree: nx.DiGraph, given: GivenColumns, target: str) -> list[Label]:
    """A booster's tree predicts no class, so it can count classes that the model knows by other names."""
    if as_held := classes_in_column(tree, given, target):
        return as_held
    classes = _quoted_list(predicted_classes(tree))
    if not info_of(tree).boosted:
        raise TableError(
            f"Column {quoted(target)} holds {_quoted_list(given.categories(target))}, and the model's classes are "
            f"{classes}. Import the model with class_names that match the table."
        )
    log.info(f"The model knows the classes of {quoted(target)} only as {classes}. In Python, class_names names them.")
    return []


def _in_terms_of(tree: nx.DiGraph, table: Table) -> Table:
    """A tree's categories and classes may be the numbers 0 and 1, say, where the table was read as text."""
    (kinds, categories), classes = questions_of(tree), classes_of(tree)
    columns = table.columns
    unlike = {
        name: kind
        for name, kind in kinds.items()
        if name not in columns or not _is_coded_alike(columns[name], categories.get(name))
    }
    target_unlike = bool(classes) and not _is_coded_alike(table.target, classes)
    if not unlike and not target_unlike:
        return table
    rows = read_rows(
        table, ExpectedColumns(unlike, categories, table.target.name if target_unlike else None, classes=classes)
    )
    return replace(table, target=rows.target or table.target, features=tuple((columns | rows.features).values()))


def _is_coded_alike(column: Column, known: Any) -> bool:
    """`known` is None for a feature that the tree compares with numbers."""
    if not isinstance(column, Categorical):
        return known is None
    return known is not None and (set(known) <= set(column.values) or set(column.values) <= set(known))


def _no_target(tree: nx.DiGraph) -> TableError:
    if (origin := origin_of(info_of(tree))) and origin.kind == "summary":
        return TableError("This tree summarises a model's predictions, which the table lacks. Leave the table out.")
    classes = predicted_classes(tree)
    wanted = f"the tree's classes ({_quoted_list(classes)})" if classes else "the numbers that the tree predicts"
    advice = " If the table has other names for them, import the model with class_names." if origin and classes else ""
    return TableError(
        f"No column of the table holds {wanted}, so the outcomes cannot be counted.{advice or ' Add it.'}"
    )


def _quoted_list(labels: list[Label]) -> str:
    return listed(list(map(quoted, labels)), 5)

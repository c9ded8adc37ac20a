"""The table that goes with a finished tree: finding its target, reading it in the tree's terms, and counting it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import isclose
from typing import Any

import networkx as nx
import numpy as np

from dtviz.errors import TableError, log, quoted
from dtviz.learn.given_data import GivenColumns, is_array, is_pair, spelling
from dtviz.learn.outlines import with_table_of
from dtviz.learn.recount import recounted, refreshed
from dtviz.learn.training import training_rows
from dtviz.options import option_text
from dtviz.table.inference.identifiers import named_as_identifier
from dtviz.table.match import ExpectedColumns, MatchedRows, read_rows
from dtviz.table.model import Categorical, Column, Numeric, Table
from dtviz.table.notes import quoted_list
from dtviz.table.read import read_table
from dtviz.table.values import Label
from dtviz.tree.builder import copy_of, set_branches, set_info, set_note, set_value
from dtviz.tree.info import Origin, classes_of, info_of, origin_of, with_origin
from dtviz.tree.predict import questions_of
from dtviz.tree.route import route
from dtviz.tree.schema import check_tree
from dtviz.tree.splits import branches_of, feature_of, features_asked, is_stale
from dtviz.tree.values import ClassValue, MeanValue, NodeValue, ScoreValue, value_of
from dtviz.tree.walk import root_of


def with_data(tree: nx.DiGraph, data: Any, **read_options: Any) -> tuple[nx.DiGraph, Table | None]:
    """The tree with its figures counted in `data`, and the rows that its nodes count.

    An outline is grown too, and so also takes the options of learning. The data of a model need not have the target,
    and then there is no Table.
    """
    check_tree(tree)
    if info_of(tree).outline:
        completer = with_table_of(tree, data, read_options)
        return completer.complete(tree), completer.table
    if origin := origin_of(info_of(tree)):
        if origin.kind == "summary":
            log.warning(f"A summary counts the model's predictions, so {option_text('data')} has no effect.")
            return tree, None
        rows = _model_rows(tree, data, read_options)
        if not isinstance(rows, Table):
            return _marked_with_rows(tree, rows), None
        # A stale tree's tests are no longer the model's.
        return refreshed(tree, rows) if is_stale(tree) else _counted_for_model(tree, rows), rows
    table = training_rows(tree, table_for(tree, data, **read_options))
    return refreshed(tree, table), table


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


def model_table(trees: Sequence[nx.DiGraph], data: Any, **read_options: Any) -> Table:
    """The table of a model's trees, with the features that none of them asks about too."""
    if isinstance(rows := _model_rows(trees[0], data, read_options, trees), Table):
        return rows
    raise _no_target(trees[0])


def _model_rows(
    tree: nx.DiGraph, data: Any, read_options: Mapping[str, Any], members: Sequence[nx.DiGraph] = ()
) -> Table | MatchedRows:
    """The model has settled what each cell means, so the rows are matched to it as for a prediction."""
    info, classes = info_of(tree), _predicted_classes(tree)
    if isinstance(data, Table) and not (info.model.get("own_classes") and not _is_coded_alike(data.target, classes)):
        table = _in_terms_of(tree, data)
        return replace(table, features=tuple(with_missing_number(column, tree) for column in table.features))
    given = GivenColumns.of(data, info.features, read_options)
    target = find_target(tree, given)
    if target is None and set(given.names) - set(info.features):
        log.warning(str(_no_target(tree)))
    as_held = _classes_as_held(tree, given, target) if target and classes else []
    kinds, categories = questions_of(tree)
    for own_kinds, own_categories in map(questions_of, members):
        kinds |= own_kinds
        categories |= {
            name: tuple(dict.fromkeys((*categories.get(name, ()), *own))) for name, own in own_categories.items()
        }
    if members:
        unasked = [str(name) for name in info.kinds if name not in kinds and name in given]
        kinds |= {name: "category" if given.holds_words(name) else info.kinds[name] for name in unasked}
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
    if as_held := _classes_in_column(tree, given, target):
        return as_held
    classes = quoted_list(_predicted_classes(tree))
    if not info_of(tree).boosted:
        raise TableError(
            f"Column {quoted(target)} holds {quoted_list(given.categories(target))}, and the model's classes are "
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
    """Whether a column spells its categories as the tree does. `known` is None for one compared with numbers."""
    if not isinstance(column, Categorical):
        return known is None
    return known is not None and (set(known) <= set(column.values) or set(column.values) <= set(known))


def _no_target(tree: nx.DiGraph) -> TableError:
    if (origin := origin_of(info_of(tree))) and origin.kind == "summary":
        return TableError("This tree summarises a model's predictions, which the table lacks. Leave the table out.")
    classes = _predicted_classes(tree)
    wanted = f"the tree's classes ({quoted_list(classes)})" if classes else "the numbers that the tree predicts"
    advice = " If it has other names for them, import the model with class_names." if origin and classes else ""
    advice = " If it has other names for them, put that column last." if classes and info_of(tree).boosted else advice
    return TableError(
        f"No column of the table holds {wanted}, so the outcomes cannot be counted.{advice or ' Add it.'}"
    )


def find_target(tree: nx.DiGraph, given: GivenColumns) -> str | None:
    """The one that the user or the tree names, or else a column that is no feature and holds what the tree predicts."""
    info = info_of(tree)
    if given.target is not None:
        return given.cells.column(given.target).name
    if info.target in given:
        return given.cells.column(info.target).name
    features = {spelling(name) for name in (*info.features, *features_asked(tree))}
    spare = [name for name in given.names if spelling(name) not in features]
    candidates = [name for name in spare if could_be_target(tree, given, name)]
    if given.names[-1] in candidates or len(candidates) == 1:
        return candidates[-1]
    if candidates:
        raise TableError(
            f"Any of {quoted_list(candidates)} could be the target. "
            f"Put it last, or name it with {option_text('target')}."
        )
    return None


def _predicted_classes(tree: nx.DiGraph) -> list[Label]:
    """Those of the tree, or of the booster that it is part of. Empty for a numeric target."""
    origin = origin_of(info_of(tree))
    return classes_of(tree) or (origin.classes if origin else [])


def _classes_in_column(tree: nx.DiGraph, given: GivenColumns, name: str) -> list[Label]:
    """The tree's classes as a column has them: by their names, or as the model itself calls them. Empty if neither."""
    held, classes = given.spellings(name), _predicted_classes(tree)
    if (origin := origin_of(info_of(tree))) and (origin.own_classes or not origin.printed):
        return next((each for each in (origin.own_classes, classes) if held and held <= set(map(spelling, each))), [])
    # A dict or a printout knows only the classes that its leaves name, and a student may have misspelt one.
    named = set(map(spelling, classes))
    return classes if held >= named or (name == given.names[-1] and held & named) else []


def could_be_target(tree: nx.DiGraph, given: GivenColumns, name: str) -> bool:
    info = info_of(tree)
    if classes := _predicted_classes(tree):
        # XGBoost takes only numbered classes, so its table may well have names for them.
        is_outcome = name == given.names[-1] or len(given.names) == len(info.features) + 1
        renamed = info.boosted and is_outcome and len(given.spellings(name)) == len(classes)
        return renamed or bool(_classes_in_column(tree, given, name))
    if named_as_identifier(name) or (numbers := given.numbers(name)) is None:
        return False
    origin = origin_of(info)
    start = origin.base_score if origin and origin.link == "identity" else None
    typical = start if info.boosted else value_of(tree, root_of(tree)).prediction
    return not typical or numbers.min() <= float(typical) <= numbers.max()


def _counted_for_model(tree: nx.DiGraph, table: Table) -> nx.DiGraph:
    """A copy whose nodes describe the table's rows, unweighted. The model's class weights stay beside the counts."""
    counted = recounted(tree, replace(table, weights=None))
    info, origin = info_of(counted), origin_of(info_of(tree)) or Origin()
    pairs = {node: (value_of(tree, node), value_of(counted, node)) for node in tree}
    as_in_model = not origin.printed and all(_describe_same_rows(own, observed) for own, observed in pairs.values())
    for node, (own, observed) in pairs.items():
        if as_in_model:
            set_value(counted, node, own)
        elif origin.printed:
            set_note(counted, node, None)  # it held a printed figure
        elif isinstance(own, ClassValue) and isinstance(observed, ClassValue):
            # `counts` give the probabilities that the model predicts.
            set_value(
                counted, node, replace(own, samples=observed.samples, weight=own.size, row_counts=observed.counts)
            )
    origin = replace(origin, counted_from_data=origin.counted_from_data or not as_in_model)
    set_info(counted, with_origin(replace(info, target=table.target.name), origin))
    return counted


def _marked_with_rows(tree: nx.DiGraph, rows: MatchedRows) -> nx.DiGraph:
    """A copy with what rows without a target can add: where their missing values go, and a booster's row counts.

    Other trees keep their own row counts, which belong with their own class counts or means.
    """
    info, marked = info_of(tree), copy_of(tree)
    origin = origin_of(info) or Origin()
    reached = {node: indexes for node, indexes, _ in route(tree, rows.features, len(rows))}
    sizes = {
        node: len(indexes) if rows.counts is None else int(rows.counts[indexes].sum())
        for node, indexes in reached.items()
    }
    counts_these_rows = info.boosted or all(value_of(tree, node).samples == sizes.get(node) for node in tree)
    for node in tree:
        if isinstance(value := value_of(tree, node), ScoreValue):
            set_value(marked, node, replace(value, samples=sizes.get(node, 0), observed=None))
        for child, test in branches_of(tree, node).items():
            seen = node in reached and bool(rows.features[feature_of(tree, node)].take(reached[node]).missing.any())
            seen_in_training = test.missing_seen and not counts_these_rows
            set_branches(marked, node, {child: test._replace(missing_seen=seen or seen_in_training)})
    if counts_these_rows:
        origin = replace(origin, counted_from_data=origin.counted_from_data or info.boosted)
        set_info(marked, with_origin(replace(info, classes=()) if info.boosted else info, origin))
    return marked


def with_missing_number(column: Column, tree: nx.DiGraph) -> Column:
    """A feature, with the number that the tree's model takes as missing made so."""
    number = (origin_of(info_of(tree)) or Origin()).missing_number
    if number is None or not isinstance(column, Numeric):
        return column
    return replace(column, numbers=np.where(column.numbers == number, np.nan, column.numbers))


def _describe_same_rows(own: NodeValue, observed: NodeValue) -> bool:
    if own.weight is not None or own.samples != observed.samples:
        return False
    if isinstance(own, ClassValue) and isinstance(observed, ClassValue):
        return own.counts == observed.counts
    if isinstance(own, MeanValue) and isinstance(observed, MeanValue) and None not in (own.mean, observed.mean):
        return isclose(own.mean or 0, observed.mean or 0, rel_tol=1e-9, abs_tol=1e-12)
    return False

"""The path of one row through a tree, and the sentence that explains its prediction."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import networkx as nx
import numpy as np

from dtviz.diagram.content.formatting import percent_text, printable
from dtviz.diagram.content.names import split_pair
from dtviz.diagram.content.wording import Wording
from dtviz.errors import OptionError, quoted
from dtviz.options import option_text
from dtviz.table.model import Column, Table
from dtviz.table.values import Label
from dtviz.tree.predict import predict_rows, questions_of, read_for
from dtviz.tree.route import Router
from dtviz.tree.rules import Condition
from dtviz.tree.splits import branch_to, feature_of
from dtviz.tree.walk import Node, is_leaf


def highlighted_path(
    tree: nx.DiGraph, highlight: Sequence[Any], wording: Wording, table: Table | None
) -> tuple[frozenset[Node], str]:
    """The nodes that the row reaches, and the verdict on it. `highlight` is a row id or FEATURE=VALUE pairs."""
    wanted = highlight[0]
    if len(highlight) == 1 and not isinstance(wanted, tuple | list):
        if table and (found := _rows_with_id(table, str(wanted).strip())):
            row = {column.name: column.take(np.array(found)) for column in table.features}
            name = wording.words("figure.row", id=printable(table.row_id(found[0])))
            return _path_of_row(tree, row, name, wording)
        if "=" not in str(wanted):
            raise OptionError(_no_such_row(wanted, table))
    return _path_of_row(tree, _typed_row(tree, highlight, wording), wording.words("figure.this_row"), wording)


def _path_of_row(
    tree: nx.DiGraph, row: Mapping[str, Column], name: str, wording: Wording
) -> tuple[frozenset[Node], str]:
    """The nodes that a row reaches, and the verdict on it. `row` holds columns of one cell each."""
    words, highlighted = wording.words, []
    reasons: dict[Label, Condition | str] = {}
    for node, _, _, fork in Router(tree, row, 1).walk():
        highlighted.append(node)
        if is_leaf(tree, node):
            continue
        feature = feature_of(tree, node)
        if len(fork.children) == 1 and not row[feature].missing[0]:
            known = reasons.get(feature, Condition(feature))
            if isinstance(known, Condition):
                reasons[feature] = replace(known.narrowed(branch_to(tree, *fork.children)), or_missing=False)
        elif row[feature].missing[0]:
            key = "rule.is_missing" if len(fork.children) == 1 else "figure.is_blended"
            reasons[feature] = words(key, feature=wording.name(feature))
        else:
            reasons[feature] = words("figure.is_unseen", feature=wording.name(feature))

    predicted = predict_rows(tree, row, 1)
    outcome = wording.prediction(predicted.values[0] if wording.info.is_regression else predicted.classes[0])
    if not wording.info.is_regression and (chance := predicted.probabilities[0, predicted.codes[0]]) < 1 - 1e-9:
        outcome = words("figure.chance", outcome=outcome, share=percent_text(chance))
    if not reasons:
        return frozenset(highlighted), words("figure.verdict", row=name, outcome=outcome)
    texts = [
        each if isinstance(each, str) else wording.condition(each, bracket=len(reasons) > 1)
        for each in reasons.values()
    ]
    because = wording.all_of(texts, most=12)
    return frozenset(highlighted), words("figure.verdict_because", row=name, outcome=outcome, reasons=because)


def _rows_with_id(table: Table, wanted: str) -> list[int]:
    ids = np.arange(1, len(table) + 1) if table.row_ids is None else np.asarray(table.row_ids)
    found = np.flatnonzero(ids.astype(np.dtypes.StringDType()) == wanted).tolist()
    if len(found) > 1:
        raise OptionError(
            f"{option_text('highlight')}: {len(found)} rows have the id {quoted(wanted)}. Give FEATURE=VALUE pairs."
        )
    return found


def _no_such_row(wanted: object, table: Table | None) -> str:
    if table is None:
        return (
            f"{option_text('highlight')} {quoted(wanted)} needs the rows. "
            f"Give {option_text('data')}, or FEATURE=VALUE pairs."
        )
    ids = f"{quoted(table.row_label(0))} to {quoted(table.row_label(len(table) - 1))}"
    if table.row_numbers is not None:  # the ids could name people
        ids = f"column {quoted(table.id_column)}"
    return (
        f"{option_text('highlight')}: there is no row {quoted(wanted)}. Give an id from {ids}, or FEATURE=VALUE pairs."
    )


def _typed_row(tree: nx.DiGraph, highlight: Sequence[Any], wording: Wording) -> Mapping[str, Column]:
    """Reads FEATURE=VALUE pairs as a row. A feature answers to its new name too. One that is not given is missing."""
    _, categories = asked = questions_of(tree)
    features = [*wording.info.features, *asked[0]]
    names = {name(feature): feature for name in (wording.name, str) for feature in features}
    # A comma separates two pairs only before a feature's name, since a value may hold one.
    between = re.compile(rf"[,，;；]\s*(?=(?:{'|'.join(map(re.escape, names))})\s*=)")
    pairs = [pair for each in highlight for pair in (between.split(each) if isinstance(each, str) else [each])]
    cells: dict[Any, Any] = dict.fromkeys(asked[0])
    for pair in pairs:
        if not isinstance(pair, str | tuple | list):
            raise OptionError(f"{option_text('highlight')} takes one row id, or FEATURE=VALUE pairs.")
        name, value = split_pair(pair, names, "feature", "highlight")
        feature = names[name]
        if isinstance(value, str) and value not in (known := categories.get(feature, ())):
            if re.search("[,，;；].*=", value):
                split_pair(re.split("[,，;；]", value)[-1], names, "feature", "highlight")
            value = next((each for each in known if wording.value(feature, each) == value), value)
        cells[feature] = value
    return read_for(tree, [cells]).features if asked[0] else {}

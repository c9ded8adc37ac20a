"""The user's table with a tree's predictions added."""

from dataclasses import dataclass
from typing import Any, ClassVar

import networkx as nx
import numpy as np

from dtviz.diagram.content.formatting import decimals_for, fixed, mean_text, percent_text
from dtviz.errors import OptionError, log
from dtviz.export.output import Output
from dtviz.files import input_files
from dtviz.options import option_text
from dtviz.table.match import MatchedRows
from dtviz.table.notes import counted
from dtviz.table.values import Kind, number_text
from dtviz.table.write import SUFFIXES, table_bytes
from dtviz.tree.info import info_of
from dtviz.tree.predict import Prediction, predict_rows, read_for, scored
from dtviz.tree.splits import inherited_names


@dataclass
class PredictedTable(Output):
    """A table with its predictions. `added` has the new columns, with a value for each of the `rows`."""

    suffixes: ClassVar = {suffix: suffix.removeprefix(".") for suffix in SUFFIXES}

    rows: MatchedRows
    prediction: Prediction
    added: dict[str, list[Any]]
    inputs: Any = ()

    def piped_csv(self) -> bytes:
        """Without the byte order mark that a file needs for Excel."""
        return table_bytes(self.rows.source, self._added_to_source(), ".csv", bom=False)

    def score_line(self) -> str:
        """Empty where the rows have no target."""
        predicted, weighted = self.prediction, self.rows.weights is not None
        rows = counted(round(predicted.scored), "row")
        if predicted.accuracy is not None:
            accuracy = percent_text(predicted.accuracy, 1)
            if weighted:  # a share of the weight is no number of rows
                return f"Weighted accuracy: {accuracy} ({rows})"
            return f"Accuracy: {accuracy} ({round(predicted.accuracy * predicted.scored):,} of {rows})"
        if predicted.rmse is None:
            return ""
        rmse = mean_text(predicted.rmse, decimals_for(predicted.rmse))
        r2 = "" if predicted.r2 is None else f", R²: {fixed(predicted.r2, 3)}"
        return f"{'Weighted ' if weighted else ''}RMSE: {rmse}{r2} ({rows})"

    def _write(self, format: str) -> bytes:
        return table_bytes(self.rows.source, self._added_to_source(), f".{format}")

    def _added_to_source(self) -> dict[str, list[Any]]:
        """The added columns, left empty in the source's totals and notes."""
        if len(self.rows) == len(self.rows.source):
            return self.added
        spread = np.full((len(self.added), len(self.rows.source)), None)
        for line, values in zip(spread, self.added.values(), strict=True):
            line[self.rows.places] = np.array(values, object)
        return dict(zip(self.added, spread.tolist(), strict=True))


def predicted_table(
    tree: nx.DiGraph, data: Any, probabilities: bool, leaf: bool, **read_options: Any
) -> PredictedTable:
    rows, info = read_for(tree, data, **read_options), info_of(tree)
    if probabilities and info.is_regression:
        raise OptionError(f"The tree predicts a number, so {option_text('probabilities')} cannot apply. Leave it out.")
    predicted = scored(predict_rows(tree, rows.features, len(rows)), rows.target, rows.counts, rows.weights)
    added = {"prediction": _numbers(predicted, info.target_kind) if info.is_regression else predicted.classes}
    if probabilities:
        for label, column in zip(predicted.labels, predicted.probabilities.T, strict=True):
            added[f"P({label})"] = column.round(6).tolist()
    if leaf:
        added["leaf"] = [node if isinstance(node, int | None) else str(node) for node in predicted.leaves]
        if names := inherited_names(tree):
            added["group_name"] = list(map(names.get, predicted.leaves))
        if blended := predicted.leaves.count(None):
            log.info(f"The leaf is empty in {counted(blended, 'row')} that a missing value shares among branches.")
    return PredictedTable(rows, predicted, added, input_files({}, tree, data, *rows.source.companions))


def _numbers(predicted: Prediction, kind: Kind | None) -> list[Any]:
    """A percentage keeps its sign, so that it is in the unit of the target's own column."""
    numbers = predicted.values.tolist()
    return [number_text(number, kind) for number in numbers] if kind == "percent" else numbers

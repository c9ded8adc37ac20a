"""dtviz predict"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from dtviz.cli.console import emit, say, working
from dtviz.cli.options import NO_VALUE, Outputs, with_options
from dtviz.errors import OptionError
from dtviz.export.output import format_of
from dtviz.files import check_writable, write_files
from dtviz.options import flag
from dtviz.table.options import ReadOptions

if TYPE_CHECKING:
    from dtviz.tree.predict import Prediction

_ROLES = ("ignore", "keep", "categorical", "numeric")


@with_options({"Reading the table": ReadOptions})
def predict(
    tree_file: Annotated[Path, typer.Argument(metavar="TREE", help="A saved tree (.json or .dict).")],
    table: Annotated[str, typer.Argument(metavar="TABLE", help="A table's file, -, or a data set's name.")],
    options: dict[str, Any],
    outputs: Outputs = None,
    probabilities: Annotated[
        bool, typer.Option("--probabilities", metavar=NO_VALUE, help="Add each class's probability too.")
    ] = False,
) -> None:
    """Write the table with a prediction for each row. With no -o, print it as CSV."""
    from dtviz.importers.tree_file import open_tree
    from dtviz.table.write import SUFFIXES, table_bytes
    from dtviz.tree.predict import predict_rows, read_for, scored

    if idle := [name for name in _ROLES if name in options]:
        raise OptionError(f"The tree has settled each column's role, so {flag(idle[0])} cannot apply. Leave it out.")
    suffixes = {path: format_of(path, dict(zip(SUFFIXES, SUFFIXES, strict=True))) for path in outputs or ()}
    for path in suffixes:
        check_writable(path, [tree_file, table])
    with working():
        tree = open_tree(tree_file)
        rows = read_for(tree, table, **options)
        predicted = scored(predict_rows(tree, rows.features, len(rows)), rows.target, rows.counts, rows.weights)
        added: dict[str, list[Any]] = {
            "prediction": predicted.classes if predicted.labels else predicted.values.tolist()
        }
        if probabilities:
            for label, column in zip(predicted.labels, predicted.probabilities.T, strict=True):
                added[f"P({label})"] = column.round(6).tolist()
        write_files({path: table_bytes(rows.cells, added, suffix) for path, suffix in suffixes.items()})
    if not suffixes:
        emit(table_bytes(rows.cells, added, ".csv", bom=False))
    if line := _score_line(predicted):
        # Standard output is the table's when there is no file.
        if suffixes:
            emit(f"{line}\n".encode())
        else:
            say(line)


def _score_line(predicted: "Prediction") -> str:
    from dtviz.diagram.content.formatting import decimals_for, fixed, mean_text, percent_text

    rows = predicted.scored
    if predicted.accuracy is not None:
        return (
            f"Accuracy: {percent_text(predicted.accuracy, 1)} ({round(predicted.accuracy * rows):,} of {rows:,} rows)"
        )
    if predicted.rmse is None:
        return ""
    r2 = "" if predicted.r2 is None else f", R²: {fixed(predicted.r2, 3)}"
    return f"RMSE: {mean_text(predicted.rmse, decimals_for(predicted.rmse))}{r2} ({rows:,} rows)"

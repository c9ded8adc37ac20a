"""dtviz predict"""

from pathlib import Path
from typing import Annotated, Any

import typer

from dtviz.cli.console import emit, say, working
from dtviz.cli.options import NO_VALUE, Outputs, with_options
from dtviz.errors import OptionError
from dtviz.export.output import format_of
from dtviz.files import check_writable, write_files
from dtviz.options import flag
from dtviz.table.options import ReadOptions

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
    from dtviz.diagram.content.formatting import percent_text
    from dtviz.importers.tree_file import open_tree
    from dtviz.table.write import SUFFIXES, table_bytes
    from dtviz.tree.predict import predict_rows, read_for

    if idle := [name for name in _ROLES if name in options]:
        raise OptionError(f"The tree has settled each column's role, so {flag(idle[0])} cannot apply. Leave it out.")
    suffixes = {path: format_of(path, dict(zip(SUFFIXES, SUFFIXES, strict=True))) for path in outputs or ()}
    for path in suffixes:
        check_writable(path, [tree_file, table])
    with working():
        tree = open_tree(tree_file)
        rows = read_for(tree, table, **options)
        predicted = predict_rows(tree, rows.features, len(rows), rows.target)
        added: dict[str, list[Any]] = {"prediction": predicted.classes}
        if probabilities:
            for label, column in zip(predicted.labels, predicted.probabilities.T, strict=True):
                added[f"P({label})"] = column.round(6).tolist()
        write_files({path: table_bytes(rows.cells, added, suffix) for path, suffix in suffixes.items()})
    if not suffixes:
        emit(table_bytes(rows.cells, added, ".csv", bom=False))
    if predicted.accuracy is not None and rows.target is not None:
        known = int((~rows.target.missing).sum())
        line = (
            f"Accuracy: {percent_text(predicted.accuracy, 1)} ({round(predicted.accuracy * known):,} of {known:,} rows)"
        )
        # Standard output is the table's when there is no file.
        if suffixes:
            emit(f"{line}\n".encode())
        else:
            say(line)

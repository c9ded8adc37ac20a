"""dtviz predict"""

from typing import Annotated, Any

import typer

import dtviz
from dtviz.cli.console import emit, say, working
from dtviz.cli.options import NO_VALUE, Outputs, with_options
from dtviz.errors import OptionError
from dtviz.export.output import format_of
from dtviz.files import check_writable
from dtviz.table.options import ReadOptions


@with_options({"Reading the table": ReadOptions})
def predict(
    tree_file: Annotated[str, typer.Argument(metavar="TREE", help="A saved tree, an outline, a printed dict, or -.")],
    table: Annotated[str, typer.Argument(metavar="TABLE", help="A table's file, -, or a data set's name.")],
    options: dict[str, Any],
    outputs: Outputs = None,
    data: Annotated[
        str | None, typer.Option(metavar="TABLE", help="The table to grow and count the tree on, before predicting.")
    ] = None,
    probabilities: Annotated[
        bool, typer.Option("--probabilities", metavar=NO_VALUE, help="Add each class's probability too.")
    ] = False,
    leaf: Annotated[
        bool, typer.Option("--leaf", metavar=NO_VALUE, help="Add the id of the leaf where each row ends, and any name.")
    ] = False,
) -> None:
    """Write the table with a prediction for each row. With no -o, print it as CSV."""
    from dtviz.export.predictions import PredictedTable, predicted_table
    from dtviz.importers.sources import open_tree

    if tree_file == table == "-":
        raise OptionError("Standard input can hold the tree or the table, not both. Give a file for one of them.")
    for path in outputs or ():
        format_of(path, PredictedTable.suffixes)
        check_writable(path, [tree_file, table, *filter(None, [data])])
    with working():
        # A saved tree is UTF-8, whatever the table's encoding is.
        encoding = None if tree_file.lower().endswith(".json") else options.get("encoding")
        tree = open_tree(tree_file, encoding=encoding)
        if data:
            tree = dtviz.recount(tree, data, **options)
        result = predicted_table(tree, table, probabilities, leaf, **options)
        if outputs:
            result.save(*outputs)
        else:
            content = result.piped_csv()
    score = result.score_line()
    if not outputs:
        emit(content)
    if score and outputs:
        emit(f"{score}\n".encode())
    elif score:
        say(score)  # standard output is the table's

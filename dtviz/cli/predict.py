"""dtviz predict"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import rich_click as click

import dtviz
from dtviz.cli.console import emit, say, working
from dtviz.cli.options import outputs_option, with_options
from dtviz.errors import OptionError
from dtviz.export.output import format_of
from dtviz.files import check_writable
from dtviz.table.options import ReadOptions


@click.command()
@click.argument("tree_file", metavar="TREE", help="A saved tree, an outline, a printed dict, or -.")
@click.argument("table", help="A table's file, -, or a data set's name.")
@outputs_option
@click.option("--data", metavar="TABLE", help="The table to grow and count the tree on, before predicting.")
@click.option("--probabilities", is_flag=True, help="Add each class's probability too.")
@click.option("--leaf", is_flag=True, help="Add the id of the leaf where each row ends, and any name.")
@with_options({"Reading the table": ReadOptions})
def predict(
    tree_file: str,
    table: str,
    outputs: Sequence[Path],
    data: str | None,
    probabilities: bool,
    leaf: bool,
    options: dict[str, Any],
) -> None:
    """Write the table with a prediction for each row. With no -o, print it as CSV."""
    from dtviz.export.predictions import PredictedTable, predicted_table
    from dtviz.importers.sources import open_tree

    if tree_file == table == "-":
        raise OptionError("Standard input can hold the tree or the table, not both. Give a file for one of them.")
    for path in outputs:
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

"""dtviz check"""

from typing import Annotated, Any

import typer

from dtviz import progress
from dtviz.cli.console import emit, say, working
from dtviz.cli.options import Outputs, with_options
from dtviz.documents.exercises.options import NOT_FOR_MARKING, MarkingOptions
from dtviz.export.output import format_of
from dtviz.files import check_writable, input_files, write_files
from dtviz.learn.options import LearnOptions
from dtviz.table.options import ReadOptions

_GROUPS = {"Marking": MarkingOptions, "Reading the table": ReadOptions, "The algorithm that was set": LearnOptions}


@with_options(_GROUPS, without=NOT_FOR_MARKING)
def check(
    answers: Annotated[
        list[str], typer.Argument(metavar="ANSWER...", help="Files that each hold a printed dict, or their folder.")
    ],
    data: Annotated[str, typer.Option(metavar="TABLE", help="The table that was set: a file or a data set's name.")],
    options: dict[str, Any],
    outputs: Outputs = None,
) -> None:
    """Mark students' trees, under any breaking of ties. -o marks.csv writes a row for each."""
    from dtviz.diagram.content.formatting import printable
    from dtviz.documents.exercises.marking.answers import answer_files
    from dtviz.documents.exercises.marking.marker import Mark, marker_for
    from dtviz.table.write import SUFFIXES, columns_bytes

    suffixes = {path: format_of(path, dict(zip(SUFFIXES, SUFFIXES, strict=True))) for path in outputs or ()}
    tables = input_files(options, data)
    with working():
        files = answer_files(answers, tables)
        for path in suffixes:
            check_writable(path, [*files, *tables])
        marker = marker_for(data, options)
        marks: list[Mark] = []
        for file in files:
            progress.report("Marking", len(marks) / len(files))
            marks.append(marker.mark(file))
        names = list(map(printable, files))
        columns: dict[str, list[Any]] = {
            "answer": names,
            "correct": [each.correct for each in marks],
            "message": list(map(str, marks)),
        }
        write_files({path: columns_bytes(columns, suffix) for path, suffix in suffixes.items()})
    if not suffixes:
        emit("".join(f"{name}: {mark}\n" for name, mark in zip(names, marks, strict=True)).encode())
    if suffixes or len(marks) > 1:
        say(marker.summary(marks))

"""dtviz check"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import rich_click as click

from dtviz import progress
from dtviz.cli.console import emit, say, working
from dtviz.cli.options import outputs_option, with_options
from dtviz.documents.exercises.options import NOT_FOR_MARKING, MarkingOptions
from dtviz.export.output import format_of
from dtviz.files import check_writable, input_files, write_files
from dtviz.learn.options import LearnOptions
from dtviz.table.options import ReadOptions

_GROUPS = {"Marking": MarkingOptions, "Reading the table": ReadOptions, "The algorithm that was set": LearnOptions}


@click.command()
@click.argument(
    "answers",
    nargs=-1,
    required=True,
    metavar="ANSWER...",
    help="Files that each hold an outline, a dict or a printout, or their folder.",
)
@click.option("--data", required=True, metavar="TABLE", help="The table that was set: a file or a data set's name.")
@outputs_option
@with_options(_GROUPS, without=NOT_FOR_MARKING)
def check(answers: Sequence[str], data: str, outputs: Sequence[Path], options: dict[str, Any]) -> None:
    """Mark students' trees, under any breaking of ties. -o marks.csv writes a row for each."""
    from dtviz.diagram.content.formatting import printable
    from dtviz.documents.exercises.marking.answers import answer_files
    from dtviz.documents.exercises.marking.marker import Mark, class_summary, marker_for, score_text
    from dtviz.table.write import SUFFIXES, columns_bytes

    suffixes = {path: format_of(path, dict(zip(SUFFIXES, SUFFIXES, strict=True))) for path in outputs}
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
            **({"variant": [each.variant for each in marks]} if options.get("variants") else {}),
            "score": [round(each.score, 4) for each in marks],
            "correct": [each.correct for each in marks],
            "message": [marker.words("join.sentences").join(each.lines) for each in marks],
        }
        write_files({path: columns_bytes(columns, suffix) for path, suffix in suffixes.items()})
    if not suffixes:
        for name, mark in zip(names, marks, strict=True):
            variant = marker.words("worksheet.variant", number=mark.variant) if mark.variant else ""
            facts = marker.words("join.facts").join(filter(None, [variant, score_text(mark.score)]))
            emit((f"{name} ({facts}): " + "\n    ".join(mark.lines) + "\n").encode())
    if suffixes or len(marks) > 1:
        say(class_summary(marks, marker.words))

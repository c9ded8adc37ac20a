"""The section on how the tree's error changes with its size."""

from collections.abc import Iterator, Sequence
from math import sqrt

from dtviz.documents.model import Block, Illustration, Paragraph, TextTable, table_rows
from dtviz.documents.reports.findings import Findings
from dtviz.documents.reports.sections.charts import line_chart, mermaid_lines
from dtviz.documents.reports.wording import ReportWording, percent
from dtviz.graphics.charts import Axis, Plot, Series, round_steps
from dtviz.learn.evaluation.trials import SizeError, errors_that_chose_the_size
from dtviz.tree.info import info_of
from dtviz.tree.walk import leaves_of

_MOST_TICKS = 16


def size_section(findings: Findings, wording: ReportWording) -> Iterator[Block]:
    say, leaves = wording.say, len(leaves_of(findings.tree))
    errors = findings.by_leaves or findings.by_depth
    if len(errors) < 2 or not errors[0].unseen:
        return
    kind = "rmse" if findings.table.is_regression else "relative" if findings.by_leaves else "wrong"
    errors = _as_plotted(errors, kind)
    chosen = next((each for each in errors if each.size == leaves), None) if findings.by_leaves else None
    choice = ""
    if chosen and errors_that_chose_the_size(findings.tree):
        is_least = chosen.unseen == min(each.unseen for each in errors)
        choice = say(
            "size.kept_one" if leaves == 1 else "size.kept" if is_least else "size.kept_near",
            most=errors[-1].size,
            count=leaves,
        )
        choice = wording.sentences(choice, say("size.largest") if _was_capped(findings, errors[-1].size) else "")
    yield Paragraph(wording.sentences(say("size.text"), choice))
    yield _chart(errors, "groups" if findings.by_leaves else "depth", kind, chosen, wording)


def _was_capped(findings: Findings, largest: int) -> bool:
    """Whether the tree is the largest that was compared, and a larger one had been grown."""
    grown = max(step.get("leaves", 0) for step in info_of(findings.tree).pruning)
    return len(leaves_of(findings.tree)) == largest < grown


def _as_plotted(errors: Sequence[SizeError], kind: str) -> list[SizeError]:
    """In the target's units, as percentages of the error with no question, or as percentages of the rows."""

    def plotted(error: float, at_root: float | None) -> float:
        if kind == "rmse":
            return sqrt(error)
        return 100 * (error / at_root if kind == "relative" and at_root else error)

    root = errors[0]
    return [
        SizeError(size, plotted(unseen, root.unseen), training and plotted(training, root.training))
        for size, unseen, training in errors
    ]


def _chart(
    errors: Sequence[SizeError], across: str, kind: str, chosen: SizeError | None, wording: ReportWording
) -> Illustration:
    say, theme, sizes = wording.say, wording.theme, [each.size for each in errors]
    text = wording.spread if kind == "rmse" else lambda number: percent(number / 100)
    unseen = [each.unseen for each in errors]
    training = [each.training for each in errors if each.training is not None]
    series = [Series(tuple(zip(sizes, unseen, strict=True)), theme.palette[0], say("size.on_unseen"))]
    if training:
        series.append(Series(tuple(zip(sizes, training, strict=True)), theme.muted, say("size.on_training"), True))
    lines = [unseen, training][: len(series)]
    steps = range(sizes[0], sizes[-1] + 1) if sizes[-1] <= _MOST_TICKS else round_steps(0, sizes[-1], 8)
    x_ticks = tuple((float(step), f"{step:,.0f}") for step in steps)
    levels = round_steps(min(map(min, lines)), max(map(max, lines)))
    percents = tuple((level, f"{level:g}%") for level in levels)
    y_ticks = wording.ticks(levels) if kind == "rmse" else percents
    mark = (chosen.size, chosen.unseen) if chosen else None
    x, y = Axis.through(say(f"size.{across}"), x_ticks), Axis.through(say(f"size.{kind}"), y_ticks)
    plot = Plot(tuple(series), x, y, mark, say("size.this_tree"))
    rows = tuple((str(size), *map(text, figures)) for size, *figures in zip(sizes, *lines, strict=True))
    header = (plot.x.title, *(each.name for each in series))
    caption = wording.sentences(
        say(f"size.by_{across}"),
        say(f"size.{kind}_is"),
        say("size.capped") if wording.info.skewed and across == "groups" else "",
    )
    figures = TextTable(header, table_rows(rows, errors.index(chosen) if chosen else None), "r" * len(header))
    return line_chart(plot, caption, figures, wording, mermaid_lines(plot, [str(size) for size in sizes], lines))

"""The slides before the first split: the table, the question, and the measures that will answer it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from dtviz.diagram.content.formatting import printable, weight_text
from dtviz.documents.slides.content.model import Grid, Heaps, Part, Prose, Slide
from dtviz.documents.slides.content.steps import taught_splits
from dtviz.documents.slides.content.teacher import MOST_CHIPS, Teacher
from dtviz.graphics.charts import Plot, Series
from dtviz.learn.criteria import ENTROPY
from dtviz.table.model import Column, Table

_EXCERPT_ROWS = 15
_MOST_COLUMNS = 20
_CLASSES_SHOWN = 4


def cover(teacher: Teacher) -> Slide:
    algorithm = teacher.words(f"algorithm.{teacher.explanation.algorithm.name}")
    title = printable(teacher.style.title or "") or teacher.say(
        "cover.title", target=teacher.short(teacher.phrases.target, 26)
    )
    kicker = teacher.say("cover.kicker", algorithm=algorithm, score=teacher.score_name)
    study = teacher.study(0)
    everything = teacher.heap("", study.rows, study.weights, study.samples)
    return Slide(kicker, title, (Heaps((everything,)),), notes=teacher.say("cover.notes"))


def table_slide(teacher: Teacher, ems: float) -> Slide:
    table = teacher.table
    grid, excerpt = table_grid(teacher, table, ems)
    size = teacher.say("table.size", features=len(table.features), classes=len(table.classes.values))
    kicker = teacher.facts(teacher.rows_text(len(table)), size, excerpt)
    title = teacher.say("table.title", target=teacher.target)
    return Slide(kicker, title, (grid,), notes=teacher.say("table.notes", target=teacher.target))


def table_grid(teacher: Teacher, table: Table, ems: float, most_rows: int = MOST_CHIPS) -> tuple[Grid, str]:
    """The table within a width, and what to say if that is only an excerpt. The tree's own features stay longest."""
    rows = range(len(table)) if len(table) <= most_rows else _excerpt(table)
    asked = dict.fromkeys(teacher.tree.nodes[node]["feature"] for node in taught_splits(teacher.tree, _MOST_COLUMNS))
    rank = {feature: place for place, feature in enumerate(asked)}

    def width(column: Column) -> float:
        texts = [teacher.name(column.name), *(teacher.short(teacher.cell(column, row)) for row in rows)]
        return max(teacher.fonts.width(text, 1, True) for text in texts) + 1

    room = ems - width(table.target) - 3.5
    kept: set[str] = set()
    for column in sorted(table.features, key=lambda each: rank.get(each.name, len(rank)))[:_MOST_COLUMNS]:
        if (room := room - width(column)) >= 0 or not kept:
            kept.add(column.name)
    grid = teacher.grid(table, rows, [column for column in table.features if column.name in kept])
    whole = len(rows) == len(table) and len(kept) == len(table.features)
    return grid, "" if whole else teacher.say("table.excerpt", rows=len(rows), features=len(kept))


def measures(teacher: Teacher, brief: bool) -> Iterator[Slide]:
    say, formulas, kicker = teacher.say, teacher.formulas.notation, teacher.say("measures")
    parts: tuple[Part, ...]
    if not brief:
        parts = (formulas.entropy_defined(), *_lines(say("entropy.text", set=formulas.rows)))
        yield Slide(kicker, say("entropy.title"), parts, _entropy_curve(teacher), say("entropy.notes"))
    yield _root_entropy(teacher)
    parts = (
        formulas.conditional_entropy_defined(),
        formulas.gain_defined(),
        *_lines(say("gain.text")),
        Prose(say("gain.rounding"), "aside"),
    )
    yield Slide(kicker, say("gain.title"), parts, notes=say("gain.notes"))
    if teacher.criterion == "gain-ratio":
        text = _lines(say("ratio.text")) + (
            _lines(say("ratio.c45")) if teacher.explanation.algorithm.name == "c45" else ()
        )
        yield Slide(
            kicker,
            say("ratio.title"),
            (formulas.gain_ratio_defined(), formulas.information_defined(), *text),
            notes=say("ratio.notes"),
        )
    if teacher.criterion == "gini":
        yield Slide(
            kicker,
            say("gini.title"),
            (formulas.gini_defined(), formulas.gini_index_defined(), *_lines(say("gini.text"))),
            notes=say("gini.notes"),
        )
    if any(column.missing.any() for column in teacher.table.features):
        yield Slide(
            kicker,
            say("gaps.title"),
            (formulas.gain_with_missing_defined(say("known")), *_lines(say("gaps.text"))),
            notes=say("gaps.notes"),
        )


def _lines(text: str) -> tuple[Prose, ...]:
    return tuple(map(Prose, text.split("\n")))


def _excerpt(table: Table) -> list[int]:
    """Spread over the table, since many are sorted by class."""
    return np.linspace(0, len(table) - 1, _EXCERPT_ROWS).round().astype(int).tolist()


def _root_entropy(teacher: Teacher) -> Slide:
    study, target = teacher.study(0), teacher.table.classes
    largest = sorted(np.argsort(-np.array(study.counts), kind="stable")[:_CLASSES_SHOWN])
    heaps = []
    for code in largest:
        own, count = target.codes[study.rows] == code, weight_text(study.counts[code])
        label = teacher.words("figure.share", label=teacher.outcome(target.values[code]), amount=count)
        heaps.append(teacher.heap(label, study.rows[own], study.weights[own], max(study.counts)))
    rest = len(target.values) - len(largest)
    more = (Prose(teacher.say("more_classes", count=rest), "aside"),) if rest else ()
    entropy = teacher.phrases.figure(study.entropy)
    return Slide(
        teacher.facts(teacher.say("root"), teacher.rows_text(study.samples)),
        teacher.say("root_entropy.title", entropy=entropy),
        (
            Heaps(tuple(heaps)),
            *more,
            replace(teacher.formulas, criterion="gain").impurity_worked(study.counts, study.entropy),
        ),
        notes=teacher.say("root_entropy.notes", entropy=entropy),
    )


def _entropy_curve(teacher: Teacher) -> Plot:
    shares = (1 - np.cos(np.linspace(0, np.pi, 61))) / 2  # closest where the curve is steepest
    curve = zip(shares.tolist(), ENTROPY.of(np.column_stack([shares, 1 - shares]) * 1000).tolist(), strict=True)
    ticks = ((0.0, "0"), (0.5, "0.5"), (1.0, "1"))
    titles = teacher.say("entropy.share"), teacher.say("entropy.axis")
    return Plot((Series(tuple(curve), teacher.theme.palette[0]),), *titles, ticks, ticks)

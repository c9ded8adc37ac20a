"""Overfitting: the error on training rows and on unseen rows, against the size of the tree."""

from bisect import bisect_left, bisect_right
from math import log10

from dtviz.diagram.content.formatting import percent_text
from dtviz.documents.model import Paragraph, Slide, SlideBlock, bulleted
from dtviz.documents.slides.content.materials import Materials, phrasebook
from dtviz.documents.slides.content.pictures import LineChart
from dtviz.graphics.charts import Plot, Series, Tick, round_steps
from dtviz.learn.working.sizes import FOLDS, error_curve

# Past this many splits the axis is logarithmic, or the early fall would not show.
_MOST_ON_EVEN_AXIS = 25
_WORST_SHOWN, _FEWEST_SIZES = 4, 5


def number_ticks(highest: float) -> tuple[Tick, ...]:
    return tuple((tick, f"{tick:,.12g}") for tick in round_steps(0, highest or 1))


def overfitting_slide(materials: Materials) -> Slide:
    solution, theme, regression = materials.solution, materials.marks.theme, materials.marks.table.is_regression
    say, curve = phrasebook(solution, "overfitting"), error_curve(solution.explanation)
    largest = curve.splits[-1]
    # The first sizes may be so much worse that they would flatten all the others.
    first = next(place for place, error in enumerate(curve.unseen) if error <= _WORST_SHOWN * curve.unseen[-1])
    if len(curve.splits) - first >= _FEWEST_SIZES:
        curve = curve._replace(
            splits=curve.splits[first:], training=curve.training[first:], unseen=curve.unseen[first:]
        )

    def across(splits: int) -> float:
        return log10(splits + 1) if largest > _MOST_ON_EVEN_AXIS else splits

    def error_text(error: float) -> str:
        return solution.names.phrases.number(error) if regression else percent_text(error, 1)

    up = number_ticks(max(*curve.training, *curve.unseen))
    up = up if regression else tuple((tick, percent_text(tick, 1)) for tick, _ in up)
    places, best = [across(each) for each in curve.splits], curve.unseen.index(min(curve.unseen))
    series = (
        Series(tuple(zip(places, curve.training, strict=True)), theme.muted, say("training"), dashed=True),
        Series(tuple(zip(places, curve.unseen, strict=True)), theme.ink, say("unseen")),
    )
    ticks = tuple((across(each), f"{each:,}") for each in _size_ticks(curve.splits[0], largest))
    plot = Plot(
        series, say("splits"), say("rmse" if regression else "rate"), ticks, up, (places[best], curve.unseen[best])
    )
    points = (
        say("full", training=error_text(curve.training[-1]), unseen=error_text(curve.unseen[-1])),
        say("lowest", count=curve.splits[best], unseen=error_text(curve.unseen[best])),
    )
    overfits = error_text(curve.unseen[-1]) != error_text(curve.unseen[best])
    verdict = "overfits" if overfits else "flatters" if curve.unseen[-1] > curve.training[-1] else "neither"
    method = (
        say("validation")
        if not curve.folds
        else say("folds" if curve.folds > 1 else "one_fold", count=curve.folds, parts=FOLDS)
    )
    text: tuple[SlideBlock, ...] = (
        *bulleted(*points),
        Paragraph(say(f"{verdict}.text"), "strong"),
        Paragraph(solution.names.phrases.sentences(method, say("single_rows") * curve.to_single_rows), "aside"),
    )
    picture = LineChart(plot, solution.names.phrases.sentences(*points))
    return Slide(say("kicker"), say(f"{verdict}.title"), say("notes"), (picture,), text, left_share=0.62)


def _size_ticks(smallest: int, largest: int) -> list[int]:
    if largest <= _MOST_ON_EVEN_AXIS:
        return sorted({round(each) for each in round_steps(smallest, max(largest, 1), 8)})
    steps = [0, *(digit * 10**power for power in range(8) for digit in (1, 3))]
    return steps[bisect_right(steps, smallest) - 1 : bisect_left(steps, largest) + 1]

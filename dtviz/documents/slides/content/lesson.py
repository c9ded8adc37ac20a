"""Puts a lecture together: which sections it has, in which order, and at what pace."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache

from dtviz.diagram.content.formatting import isolated, printable
from dtviz.diagram.content.model import LegendEntry
from dtviz.documents.model import Room, Slide, SlideShow
from dtviz.documents.slides.content import closing, opening, pruning, regions
from dtviz.documents.slides.content.ensembles import ensemble_lecture
from dtviz.documents.slides.content.growing import Pace, algorithm_slide, growing_slides
from dtviz.documents.slides.content.materials import Materials
from dtviz.documents.slides.content.measures import measure_slides
from dtviz.documents.slides.options import SECTIONS, SlideOptions
from dtviz.errors import OptionError
from dtviz.options import option_text
from dtviz.table.model import SMALL_TABLE_ROWS

_PACES = {
    "brief": Pace(whole_tree=5, large_tree=3, decisions=2, asks=False),
    None: Pace(whole_tree=8, large_tree=4, decisions=5),
    "full": Pace(whole_tree=16, large_tree=8, decisions=16, rivals=7),
}
# At the usual pace a deck has at most 40 slides: the cover, these, and a table that runs on to a second slide.
_MOST_SLIDES = 38


def pace_for(options: SlideOptions) -> Pace:
    return _PACES[options.detail]._replace(steps=options.steps)


def lesson_of(materials: Materials, options: SlideOptions, room: Room) -> SlideShow:
    wording = materials.wording
    if options.ensemble:
        cover = opening.cover(materials, options, only_prunes=False)
        cover, slides = ensemble_lecture(materials, cover, options.ensemble, options.steps)
        name = slides[-1].kicker
        slides[:0] = opening.data_slides(materials, room)
    else:
        sections = _taught_sections(materials, options, room)
        cover = opening.cover(materials, options, only_prunes="pruning" in sections and "growing" not in sections)
        slides = [slide for section in sections.values() for slide in section]
        name = wording.words(f"algorithm.{materials.explanation.algorithm.name}")
    return SlideShow(
        cover,
        tuple(slides),
        wording.words.lang,
        materials.marks.theme,
        wording.facts(name, wording.short(isolated(printable(materials.table.name)))),
        wording.target,
        tuple(LegendEntry(color, wording.answer(label)) for label, color in materials.marks.colors.items()),
    )


def _taught_sections(materials: Materials, options: SlideOptions, room: Room) -> dict[str, list[Slide]]:
    section_slides = cache(lambda section, pace: _section(materials, options, section, pace, room))
    wanted = options.named_sections or [section for section in SECTIONS if _is_usual(materials, section)]
    for pace in _paces(options):
        by_section = {
            each: section_slides(each, pace if each in ("growing", "pruning") else pace_for(options)) for each in wanted
        }
        if sum(map(len, by_section.values())) < _MOST_SLIDES:
            break
    for section in options.named_sections:
        if not by_section[section]:
            raise OptionError(_nothing_to_teach(section))
    taught = [section for section in wanted if by_section[section]]
    if "summary" in taught:
        by_section["summary"] = [closing.summary_slide(materials, taught)]
    if materials.pruning == "pre" and "growing" in taught and "pruning" in taught:
        taught.insert(taught.index("growing"), taught.pop(taught.index("pruning")))
    return {section: by_section[section] for section in taught}


def _paces(options: SlideOptions) -> Iterator[Pace]:
    """The usual pace quickens until the deck is short enough. One that was asked for does not."""
    pace = pace_for(options)
    yield pace
    if options.detail is None and options.steps is None:
        for splits, decisions in ((6, 5), (5, 5), (4, 4), (3, 3), (3, 2), (2, 2), (2, 1), (1, 1)):
            yield pace._replace(whole_tree=splits, large_tree=min(splits, pace.large_tree), decisions=decisions)


def _is_usual(materials: Materials, section: str) -> bool:
    """Overfitting needs enough rows to measure, and would show the nodes that pre-pruning never grows."""
    is_measurable = materials.table.samples > SMALL_TABLE_ROWS or materials.table.is_regression
    return section != "overfitting" or materials.pruning == "post" or (is_measurable and materials.pruning != "pre")


def _section(materials: Materials, options: SlideOptions, section: str, pace: Pace, room: Room) -> list[Slide]:
    named = options.named_sections
    can_be_tested = materials.table.samples > 1 and bool(materials.unpruned.succ[0])
    makers: dict[str, Callable[[], Iterable[Slide]]] = {
        "data": lambda: opening.data_slides(materials, room),
        "intro": lambda: opening.intro_slides(materials),
        "measures": lambda: measure_slides(materials, options.detail == "brief"),
        "algorithm": lambda: [algorithm_slide(materials)],
        "growing": lambda: growing_slides(materials, pace, room, with_decisions=not named or "pruning" in named),
        "regions": lambda: regions.region_slides(materials, numbers_only=not named),
        "overfitting": lambda: pruning.overfitting_slides(materials) if can_be_tested else [],
        "pruning": lambda: pruning.pruning_slides(materials, pace.decisions, room, named or SECTIONS),
        "prediction": lambda: closing.prediction_slides(materials, room, pace.asks),
        "summary": lambda: [closing.summary_slide(materials, named)],
    }
    return list(makers[section]())


def _nothing_to_teach(section: str) -> str:
    why = "The tree has no split."
    if section == "pruning":
        ways = (
            f"{option_text('prune', 'post')} with {option_text('holdout', 0.3)}, or {option_text('algorithm', 'cart')}"
        )
        why = f"It needs a tree with a split and a way to prune it, such as {ways}."
    elif section == "regions":
        why = "It needs a tree whose first splits ask about two features, or a numeric target."
    return f"There is nothing to show for {option_text('sections', section)}. {why} Or leave that section out."

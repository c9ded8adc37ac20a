"""The PowerPoint file that slides go into: ours, or the lecturer's own with its slides taken out."""

from typing import Any, NamedTuple

from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER

from dtviz.documents.slides.layout.pages import HEIGHT, Frame
from dtviz.errors import OptionError
from dtviz.files import PathLike
from dtviz.graphics.backends.drawingml import emu
from dtviz.graphics.backends.presentation import blank_deck, paint_background
from dtviz.options import option_text

_FURNITURE = (PP_PLACEHOLDER.DATE, PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.SLIDE_NUMBER)
_LOWEST_TITLE = 150


class Master(NamedTuple):
    """`scale` takes our points to the deck's. With `own`, titles keep the master's place and look."""

    deck: Any
    layout: Any
    frame: Frame
    scale: float
    own: bool


def open_master(template: PathLike | None, background: str) -> Master:
    deck: Any
    if template is None:
        deck = blank_deck(Frame().width, HEIGHT)
        paint_background(deck, background)
        return Master(deck, _title_only(deck, "dtviz's master"), Frame(), 1, False)
    try:
        deck = Presentation(str(template))
    except Exception:  # a damaged package can fail in the zip, the XML or python-pptx
        raise OptionError(
            f"Cannot open {template} as a presentation. Give {option_text('template')} a file saved as .pptx."
        ) from None
    slides = deck.slides._sldIdLst
    for slide in list(slides):
        deck.part.drop_rel(slide.rId)
        slides.remove(slide)
    for sections in deck.element.xpath("p:extLst/p:ext[*[local-name()='sectionLst']]"):  # they list those slides
        sections.getparent().remove(sections)
    layout, unit = _title_only(deck, template), deck.slide_height / HEIGHT
    title = _title_of(layout)
    bottom = min((title.top + title.height) / unit, _LOWEST_TITLE)
    if deck.slide_width < deck.slide_height * 1.3:
        raise OptionError(f"The slides of {template} are narrower than 4:3. Give {option_text('template')} wider ones.")
    return Master(deck, layout, Frame(deck.slide_width / unit, bottom, bottom + 30), unit / emu(1), True)


def _title_of(layout: Any) -> Any:
    return next((each for each in layout.placeholders if each.placeholder_format.type == PP_PLACEHOLDER.TITLE), None)


def _title_only(deck: Any, name: PathLike) -> Any:
    """The layout with a title and the least else."""
    titled = [layout for layout in deck.slide_layouts if _title_of(layout) is not None and _title_of(layout).height]
    if not titled:
        raise OptionError(f"{name} has no layout with a title. Add a Title Only layout to its master.")
    return min(
        titled, key=lambda layout: sum(each.placeholder_format.type not in _FURNITURE for each in layout.placeholders)
    )

"""The PowerPoint file that slides go into: ours, or the user's own with its slides taken out."""

from typing import Any, NamedTuple

from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.opc.constants import RELATIONSHIP_TYPE

from dtviz.documents.slides.layout.frame import HEIGHT, OWN_FRAME, WIDTH, Frame, frame_within
from dtviz.errors import OptionError
from dtviz.files import PathLike
from dtviz.graphics.backends.drawingml import blank_deck, emu, paint_background
from dtviz.graphics.scene import Rect
from dtviz.options import option_text

FOOTER_KINDS = (PP_PLACEHOLDER.DATE, PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.SLIDE_NUMBER)
_CONTENT_KINDS = (PP_PLACEHOLDER.OBJECT, PP_PLACEHOLDER.BODY)
# The least room for a slide's content, on a slide that is HEIGHT high.
_LEAST_WIDTH, _LEAST_HEIGHT = 560.0, 290.0
# What PowerPoint keeps clear inside a placeholder, on its two sides together.
_INSETS = 16.0


class Master(NamedTuple):
    """`scale` takes our points to the file's. Only the user's own master has a `cover_layout`."""

    presentation: Any
    layout: Any
    cover_layout: Any
    frame: Frame
    scale: float


def open_master(template: PathLike | None, background: str) -> Master:
    if template is None:
        presentation = blank_deck(WIDTH, HEIGHT)
        paint_background(presentation, background)
        return Master(presentation, _title_only(presentation, "dtviz's master"), None, OWN_FRAME, 1)
    presentation = _without_slides(template)
    layout, unit = _title_only(presentation, template), presentation.slide_height / HEIGHT
    title, content = _box(placeholder_of(layout, PP_PLACEHOLDER.TITLE), unit), _content_box(presentation, layout, unit)
    if content.width < _LEAST_WIDTH or content.height < _LEAST_HEIGHT:
        raise OptionError(
            f"The content placeholder of {template} is too small for these slides. Enlarge it in the slide master, "
            f"or give {option_text('template')} a file whose slides are 4:3 or wider."
        )
    covers = [
        each for each in presentation.slide_layouts if placeholder_of(each, PP_PLACEHOLDER.CENTER_TITLE) is not None
    ]
    frame = frame_within(title._replace(width=title.width - _INSETS), content)
    return Master(presentation, layout, next(iter(covers), layout), frame, unit / emu(1))


def placeholder_of(page: Any, *kinds: PP_PLACEHOLDER) -> Any:
    """The first of these kinds that has a size, or None."""
    return next((each for each in page.placeholders if each.placeholder_format.type in kinds and each.height), None)


def _without_slides(template: PathLike) -> Any:
    try:
        presentation: Any = Presentation(str(template))
    except Exception:  # a damaged package can fail in the zip, the XML or python-pptx
        raise OptionError(
            f"Cannot open {template} as a presentation. Give {option_text('template')} a file saved as .pptx."
        ) from None
    presentation.slides._sldIdLst.clear()
    # Sections and custom shows list those slides.
    for listing in presentation.element.xpath("p:custShowLst | p:extLst/p:ext[*[local-name()='sectionLst']]"):
        listing.getparent().remove(listing)
    # A part stays in the file for as long as anything links to it, as a button on the master may.
    for part in list(presentation.part.package.iter_parts()):
        for key in [key for key, each in part.rels.items() if each.reltype == RELATIONSHIP_TYPE.SLIDE]:
            part.rels.pop(key)
            for link in part._element.xpath(f"//*[@r:id='{key}']") if hasattr(part, "_element") else ():
                link.getparent().remove(link)
    return presentation


def _title_only(presentation: Any, name: PathLike) -> Any:
    """The layout with a title and the least else."""
    titled = [each for each in presentation.slide_layouts if placeholder_of(each, PP_PLACEHOLDER.TITLE) is not None]
    if not titled:
        raise OptionError(f"{name} has no layout with a title. Add a Title Only layout to its master.")
    return min(
        titled, key=lambda layout: sum(each.placeholder_format.type not in FOOTER_KINDS for each in layout.placeholders)
    )


def _content_box(presentation: Any, layout: Any, unit: float) -> Rect:
    """That of the Title and Content layout, or else of the master. Without either, what the title leaves."""
    with_content = [each for each in presentation.slide_layouts if each.element.get("type") == "obj"]
    for page in (layout, *with_content, layout.slide_master):
        if (
            content := placeholder_of(page, *_CONTENT_KINDS)
        ) is not None and content.height / unit >= _LEAST_HEIGHT / 2:
            return _box(content, unit)
    title = _box(placeholder_of(layout, PP_PLACEHOLDER.TITLE), unit)
    return title._replace(y=title.y + title.height + 8, height=HEIGHT * 0.9 - title.y - title.height - 8)


def _box(shape: Any, unit: float) -> Rect:
    return Rect(shape.left / unit, shape.top / unit, shape.width / unit, shape.height / unit)

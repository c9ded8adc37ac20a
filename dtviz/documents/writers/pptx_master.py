"""The PowerPoint file that slides go into: ours, or the user's own with its slides taken out."""

from typing import Any, NamedTuple

from pptx.enum.shapes import PP_PLACEHOLDER

from dtviz.documents.slides.layout.frame import HEIGHT, OWN_FRAME, WIDTH, Frame, frame_within
from dtviz.errors import OptionError
from dtviz.files import PathLike
from dtviz.graphics.backends.drawingml import blank_deck, emu, paint_background
from dtviz.graphics.backends.pptx_template import box_of, content_box, placeholder_of, title_only, without_slides
from dtviz.options import option_text

# The least room for a slide's content, on a slide that is HEIGHT high.
_LEAST_WIDTH, _LEAST_HEIGHT = 560.0, 290.0
# What PowerPoint keeps clear inside a placeholder, on its two sides together.
_INSETS = 16.0


class Master(NamedTuple):
    """A file to add slides to. `scale` takes our points to the file's. Only a user's own has a `cover_layout`."""

    presentation: Any
    layout: Any
    cover_layout: Any
    frame: Frame
    scale: float


def open_master(template: PathLike | None, background: str) -> Master:
    if template is None:
        presentation = blank_deck(WIDTH, HEIGHT)
        paint_background(presentation, background)
        return Master(presentation, title_only(presentation, "dtviz's master"), None, OWN_FRAME, 1)
    presentation = without_slides(template)
    layout, unit = title_only(presentation, template), presentation.slide_height / HEIGHT
    title, content = box_of(placeholder_of(layout, PP_PLACEHOLDER.TITLE), unit), content_box(presentation, layout, unit)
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

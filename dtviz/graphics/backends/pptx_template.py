"""A user's own PowerPoint file as a template: its slides taken out, and the places that its master gives."""

from copy import deepcopy
from typing import Any

from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.opc.constants import RELATIONSHIP_TYPE

from dtviz.errors import OptionError
from dtviz.files import PathLike
from dtviz.graphics.backends.office import Typefaces
from dtviz.graphics.scene import Rect
from dtviz.options import option_text

THEME_FONTS = Typefaces("+mn-lt", "+mn-ea")
_FOOTER_KINDS = (PP_PLACEHOLDER.DATE, PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.SLIDE_NUMBER)
_CONTENT_KINDS = (PP_PLACEHOLDER.OBJECT, PP_PLACEHOLDER.BODY)
# A placeholder under this share of the slide's height is for a subtitle or a note.
_LEAST_CONTENT = 0.27


def placeholder_of(page: Any, *kinds: PP_PLACEHOLDER) -> Any:
    """The first of these kinds that has a size, or None."""
    return next((each for each in page.placeholders if each.placeholder_format.type in kinds and each.height), None)


def without_slides(template: PathLike) -> Any:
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


def title_only(presentation: Any, name: PathLike) -> Any:
    """The layout with a title and the least else."""
    titled = [each for each in presentation.slide_layouts if placeholder_of(each, PP_PLACEHOLDER.TITLE) is not None]
    if not titled:
        raise OptionError(f"{name} has no layout with a title. Add a Title Only layout to its master.")
    return min(
        titled,
        key=lambda layout: sum(each.placeholder_format.type not in _FOOTER_KINDS for each in layout.placeholders),
    )


def content_box(presentation: Any, layout: Any, unit: float) -> Rect:
    """The place for content: that of the Title and Content layout, or of the master, or what the title leaves."""
    with_content = [each for each in presentation.slide_layouts if each.element.get("type") == "obj"]
    for page in (layout, *with_content, layout.slide_master):
        content = placeholder_of(page, *_CONTENT_KINDS)
        if content is not None and content.height >= presentation.slide_height * _LEAST_CONTENT:
            return box_of(content, unit)
    title = box_of(placeholder_of(layout, PP_PLACEHOLDER.TITLE), unit)
    return title._replace(
        y=title.y + title.height + 8, height=presentation.slide_height / unit * 0.9 - title.y - title.height - 8
    )


def box_of(shape: Any, unit: float) -> Rect:
    return Rect(shape.left / unit, shape.top / unit, shape.width / unit, shape.height / unit)


def show_footer(slide: Any, layout: Any) -> None:
    """Copies the layout's footer and slide number onto a slide, where alone they show."""
    for kind in (PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.SLIDE_NUMBER):
        shape = placeholder_of(layout, kind)
        if shape is not None and not shape.element.xpath(".//@r:id | .//@r:embed"):
            copy = deepcopy(shape.element)
            copy.nvSpPr.cNvPr.id = max(each.shape_id for each in slide.shapes) + 1
            slide.shapes._spTree.append(copy)


def drop_empty_placeholders(slide: Any) -> None:
    for shape in list(slide.placeholders):
        if not shape.has_text_frame or not shape.text_frame.text:
            shape.element.getparent().remove(shape.element)

"""Slides in Jupyter."""

from base64 import b64encode
from html import escape

from dtviz.documents.slides.layout.elements import LaidOutDeck, PlacedPicture
from dtviz.documents.slides.writers.pdf import page_pictures

_DPI = 96
_LIST = "max-height:640px;overflow-y:auto;max-width:980px"
_SLIDE = "display:block;width:100%;max-width:960px;margin:0 0 12px;border:1px solid #8886"


def bundle(deck: LaidOutDeck) -> dict[str, str]:
    """Every slide in a list that scrolls, and the cover alone for the viewers that take no HTML."""
    pictures = [b64encode(picture).decode() for picture in page_pictures(deck, _DPI)]
    slides = []
    for page, picture in zip(deck.pages, pictures, strict=True):
        words = [page.title.text, *(each.description for each in page.elements if isinstance(each, PlacedPicture))]
        slides.append(f'<img src="data:image/png;base64,{picture}" alt="{escape(" — ".join(words))}" style="{_SLIDE}">')
    return {"text/html": f'<div tabindex="0" style="{_LIST}">{"".join(slides)}</div>', "image/png": pictures[0]}

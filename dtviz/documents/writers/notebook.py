"""Documents and slides as a notebook shows them."""

from base64 import b64encode
from html import escape

from dtviz.documents.slides.layout.elements import LaidOutDeck, PlacedPicture
from dtviz.documents.writers.pdf import page_pictures

_DPI = 96
_FRAME = "width: 100%; height: 80vh; border: 0"
_LIST = "max-height:640px;overflow-y:auto;max-width:980px"
_SLIDE = "display:block;width:100%;max-width:960px;margin:0 0 12px;border:1px solid #8886"


def document_bundle(title: str, html: str, markdown: str) -> dict[str, str]:
    """A frame that keeps the page's styles out of the notebook, and Markdown for the converters that take no HTML."""
    frame = f'<iframe title="{escape(title)}" srcdoc="{escape(html)}" style="{_FRAME}"></iframe>'
    return {"text/html": frame, "text/markdown": markdown}


def slides_bundle(deck: LaidOutDeck) -> dict[str, str]:
    """Every slide in a list that scrolls, and the cover alone for the viewers that take no HTML."""
    pictures = [b64encode(picture).decode() for picture in page_pictures(deck, _DPI)]
    slides = []
    for page, picture in zip(deck.pages, pictures, strict=True):
        words = [page.title.text, *(each.description for each in page.elements if isinstance(each, PlacedPicture))]
        slides.append(f'<img src="data:image/png;base64,{picture}" alt="{escape(" — ".join(words))}" style="{_SLIDE}">')
    return {"text/html": f'<div tabindex="0" style="{_LIST}">{"".join(slides)}</div>', "image/png": pictures[0]}

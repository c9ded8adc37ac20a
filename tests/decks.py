"""Decks for the tests to share, and what their slides say as text."""

from functools import cache

import dtviz
from dtviz.documents.math import Formula, as_text
from dtviz.documents.model import Paragraph, Points, TextTable
from dtviz.documents.slides.content.pictures import CardRow, Flow, GroupLines, TreePicture, Votes
from support import reference

PRUNED = {"validation": "watermelon-validation", "prefer": "脐部"}
_BUNDLED = ("watermelon", "weather", "weather-numeric", "watermelon-train", "people", "iris", "penguins")


@cache
def deck_of(name, **options):
    return dtviz.slides(name if name in _BUNDLED else reference(f"data/{name}.csv"), **options)


def card_text(card):
    """A hollow chip is in brackets."""
    chips = [f"({chip.text})" if chip.hollow else chip.text or "•" for chip in card.mix.chips]
    rows = " ".join(chips or [segment.text for segment in card.mix.segments])
    return f"{card.title} [{rows}] {card.figure} {card.remark}".strip()


def lines_of(part):
    match part:
        case Paragraph():
            return [part.text.strip()]
        case Points():
            return [f"{f'{at}.' if part.numbered else '•'} {text}" for at, text in enumerate(part.texts, 1)]
        case Formula():
            return [as_text(part.whole)]
        case TextTable():
            return [" | ".join(cells).rstrip() for cells in (part.header, *(row.cells for row in part.rows))]
        case CardRow():
            return [card_text(card) for card in part.cards]
        case Flow():
            return [card_text(card) for card in (part.top, *part.branches)]
        case GroupLines():
            return [f"{line.name}: {' '.join(map(card_text, line.groups))} {line.score}" for line in part.lines]
        case Votes():
            return [
                " ".join([line.name, *(each.text if each else "–" for each in line.answers)]) for line in part.lines
            ]
        case TreePicture():
            marks = {"splits": part.made, "pale below": part.faded, "path": part.path}
            return [" ".join(["tree:", *(f"{name} {sorted(nodes)}" for name, nodes in marks.items() if nodes)])]
    return [f"picture: {part.description}"]


def slide_text(slide):
    lines = (line for part in slide.blocks for line in lines_of(part))
    return "\n".join([f"# {slide.title}", slide.kicker, *lines]).replace("\u00a0", " ")


def script(deck):
    return "\n\n".join(map(slide_text, deck.lesson.slides)) + "\n"


def parts_of(deck, kind):
    return [part for slide in deck.lesson.slides for part in slide.blocks if isinstance(part, kind)]


def titled(deck, words):
    """The first slide with these words in its title."""
    return next(slide for slide in deck.lesson.slides if words in slide.title)

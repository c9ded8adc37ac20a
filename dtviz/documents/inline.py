"""Typed inline text, so that no writer has to find the parts of a finished sentence again."""

from collections.abc import Iterable
from itertools import groupby
from typing import Literal, NamedTuple, Self

from rich.cells import cell_len

SpanKind = Literal["plain", "strong", "condition", "counter"]
_LONGEST_UNBROKEN = 24


class Span(NamedTuple):
    """A stretch of text. A line breaks inside a `condition` only if it must. A `counter` numbers a table or figure."""

    text: str
    kind: SpanKind = "plain"


class RichText(str):
    """A string that knows its spans. Any text of a document may be one, and reads as plain text where that will do."""

    spans: tuple[Span, ...]

    def __new__(cls, *spans: Span) -> Self:
        text = super().__new__(cls, "".join(span.text for span in spans))
        text.spans = tuple(span for span in spans if span.text) or (Span(""),)
        return text

    def __getnewargs__(self) -> tuple[Span, ...]:  # type: ignore[override]
        return self.spans


def spans_of(text: str) -> tuple[Span, ...]:
    """The spans of any text. There is at least one."""
    return text.spans if isinstance(text, RichText) else (Span(text),)


def runs_of(text: str, bold: bool = False) -> list[tuple[str, bool]]:
    """A text in stretches, each with whether it is bold."""
    stretches = groupby(spans_of(text), lambda span: bold or span.kind == "strong")
    return [("".join(span.text for span in spans), is_bold) for is_bold, spans in stretches]


def typed(text: str, kind: SpanKind) -> RichText:
    return RichText(Span(str(text), kind))


def unbroken(text: str) -> str:
    """The text with no-break spaces in each condition that is short enough to be sure of a line."""
    spans = (
        span._replace(text=span.text.replace(" ", "\xa0"))
        if span.kind == "condition" and cell_len(span.text) <= _LONGEST_UNBROKEN
        else span
        for span in spans_of(text)
    )
    return RichText(*spans)


def keeping_spans(sentence: str, parts: Iterable[object]) -> str:
    """A sentence that was made from `parts`, with the spans of those that are rich."""
    rich = [part for part in parts if isinstance(part, RichText) and part]
    spans: list[Span] = []
    rest = str(sentence)
    while rich := [part for part in rich if part in rest]:
        first = min(rich, key=lambda part: (rest.index(part), -len(part)))
        before, _, rest = rest.partition(first)
        spans += [Span(before), *first.spans]
    return RichText(*spans, Span(rest)) if spans else sentence

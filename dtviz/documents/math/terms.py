"""A formula as plain data, which typst, LaTeX and Office each set in their own way."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

TermKind = Literal[
    "variable", "name", "words", "number", "result", "sign", "fraction", "index", "power", "tilde", "sum", "()", "||"
]


class Term(NamedTuple):
    """One part of a formula. A `name` is an operator such as log, `words` are text, and a `result` is a bold number.

    A fraction, an index and a power have two parts. Brackets, a tilde and a sum's index have one.
    """

    kind: TermKind
    text: str = ""
    first: "Maths" = ()
    second: "Maths" = ()


Maths = tuple[Term, ...]


@dataclass(frozen=True)
class Formula:
    """A line may break between two `pieces`."""

    pieces: tuple[Maths, ...]
    is_definition: bool = False

    @property
    def whole(self) -> Maths:
        return maths(*self.pieces)


def formula(*pieces: Maths) -> Formula:
    return Formula(pieces)


def definition(*pieces: Maths) -> Formula:
    return Formula(pieces, is_definition=True)


def maths(*parts: Maths | str) -> Maths:
    """Joins parts. A string is a sign."""
    return tuple(term for part in parts for term in ((Term("sign", part),) if isinstance(part, str) else part))


def atom(kind: TermKind, text: str) -> Maths:
    return (Term(kind, text),)


def number(text: str) -> Maths:
    return atom("number", text)


def fraction(top: Maths, bottom: Maths) -> Maths:
    return (Term("fraction", "", top, bottom),)


def indexed(base: Maths, index: Maths) -> Maths:
    return (Term("index", "", base, index),)


def power(base: Maths, exponent: Maths) -> Maths:
    return (Term("power", "", base, exponent),)


def squared(base: Maths) -> Maths:
    return power(base, number("2"))


def with_tilde(base: Maths) -> Maths:
    return (Term("tilde", "", base),)


def summed(index: Maths) -> Maths:
    return (Term("sum", "", index),)


def bracketed(*parts: Maths | str, kind: TermKind = "()") -> Maths:
    return (Term(kind, "", maths(*parts)),)


def variable(letter: str) -> Maths:
    return atom("variable", letter)


LOG2, LN, EXP = indexed(atom("name", "log"), number("2")), atom("name", "ln"), atom("name", "exp")


def as_text(line: Maths) -> str:
    """On one line, for the alternative text of an equation."""
    return " ".join("".join(map(_text, line)).split())


def _text(term: Term) -> str:
    first, second = as_text(term.first), as_text(term.second)
    if (term,) in (LOG2, LN):
        return f" {term.text or 'log₂'} "
    match term.kind:
        case "fraction":
            return "/".join(f"({part})" if " " in part else part for part in (first, second))
        case "index":
            return f"{first}_{second}"
        case "power":
            return f"{first}²" if second == "2" else f"{first}^({second})"
        case "tilde":
            return f"{first}\u0303"
        case "sum":
            return f"Σ_{first} "
        case "()" | "||":
            return term.kind[0] + first + term.kind[1]
        case "sign":
            return ", " if term.text == "," else f" {term.text} "
    return term.text

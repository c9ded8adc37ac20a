"""An error for bad input, or a note in the log. Each says what to do, in one line."""

import logging
from collections.abc import Iterable
from difflib import get_close_matches

log = logging.getLogger("dtviz")


class DtvizError(ValueError):
    """Bad input. The command line prints the message and exits with status 1."""


class TableError(DtvizError):
    """A table cannot be read or learnt from."""


class TreeError(DtvizError):
    """A graph, dict, model or saved file is not a decision tree that dtviz knows."""


class OptionError(DtvizError):
    """An option has a value that it cannot take."""


class OutputError(DtvizError):
    """A file cannot be made or written."""


class FontError(DtvizError):
    """No font can draw some text."""


class LimitError(DtvizError):
    """The input is past a limit in `dtviz.limits`."""


def quoted(text: object) -> str:
    """User text as it appears in a message: quoted, on one line and of bounded length."""
    text = str(text)
    return repr(text if len(text) <= 60 else text[:59] + "…")


def unknown(kind: str, name: object, known: Iterable[object]) -> str:
    """The message for a name that does not exist, with the nearest one or else a list."""
    names = [str(each) for each in known]
    folded = {each.casefold(): each for each in names}
    if nearest := get_close_matches(str(name).casefold(), folded, n=1, cutoff=0.5):
        advice = f"Did you mean {quoted(folded[nearest[0]])}?"
    elif names:
        advice = "Choose from " + ", ".join(map(quoted, names[:20])) + (", …" if len(names) > 20 else ".")
    else:
        advice = "There is none to choose from."
    return f"There is no {kind} {quoted(name)}. {advice}"

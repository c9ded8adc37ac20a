"""The class of interest: the one whose rate a picture or a report follows."""

import re
from collections.abc import Mapping, Sequence

from dtviz.table.values import Label

_YES = re.compile(r"yes|y|true|t|positive|pos|\+|是|有|真|阳性|好瓜")
_NO = re.compile(r"no|n|false|f|negative|neg|none|-|0|0\.0|-1|-1\.0|(no|not|non)[ _-].+|否|假|阴性|[不没无未非].*")
_NUMBER = re.compile(r"[-+<>≤≥=]*\s?[\d.,]+\w?")


def default_positive(classes: Sequence[Label], counts: Mapping[Label, float]) -> Label | None:
    """Of two classes, the yes-like one, or else the rarer. None if there are not exactly two."""
    if len(classes) != 2:
        return None
    yes_like = [label for label in classes if _matches(_YES, label)]
    not_no_like = [label for label in classes if not _matches(_NO, label)]
    if len(yes_like) == 1:
        return yes_like[0]
    # A lone F is more often female than false.
    if len(not_no_like) == 1 and not any(str(label).casefold() in ("f", "n") for label in classes):
        return not_no_like[0]
    return min(reversed(classes), key=lambda label: counts.get(label, 0))


def needs_target(name: str) -> bool:
    """Whether a class's name says nothing without the target's, as `1` and `Yes` do."""
    name = name.strip().casefold()
    return len(name) < 2 or name in ("yes", "no", "true", "false", "不是", "没有") or bool(_NUMBER.fullmatch(name))


def _matches(pattern: re.Pattern[str], label: Label) -> bool:
    return bool(pattern.fullmatch(str(label).strip().casefold()))

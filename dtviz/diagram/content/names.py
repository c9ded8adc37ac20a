"""What the names in a tree mean: those that an option refers to, the class of interest, and the order of a list."""

import re
from collections.abc import Collection, Mapping, Sequence
from itertools import groupby
from typing import Any

import networkx as nx

from dtviz.errors import OptionError, quoted, unknown
from dtviz.options import option_text
from dtviz.table.model import Categorical, Table
from dtviz.table.ordering import natural_order
from dtviz.table.values import Label
from dtviz.tree.info import Origin, default_positive, info_of, is_no_like
from dtviz.tree.predict import questions_of
from dtviz.tree.values import class_value_of
from dtviz.tree.walk import root_of

_ADVERSE = re.compile(
    r"\b(churn|attrit|left\b|leave|exit|quit|cancel|default|delinq|fraud|bad\b|fail|die[ds]?\b|dead\b|death|mortal|fatal|"
    r"disease|ill\b|sick|stroke|diabet|cancer|malignan|recurr|relaps|readmi|infect|poison|risk|loss|lost\b|late\b|delay|"
    r"defect|crash|accident|spam|drop ?out|complain|bankrupt|arrest|crim)"
    r"|流失|离职|违约|逾期|欺诈|死亡|患病|恶性|复发|感染|故障|缺陷|不良|不合格|风险|损失|延误|投诉|事故|坏"
)
_NUMBER = re.compile(r"[-+<>≤≥=]*\s?[\d.,]+\w?")
# As in A3, term_36 and 10月. A sign or a second number makes a range, whose order is not that of its text.
_NUMBERED = re.compile(r"([^\W\d]*) ?(\d{1,18})([^\W\d]*)")
_LIST_NUMBER = re.compile(r"^\d+[.)] ")
_SHORTEST_RUN = 3
_MOST_UNSORTED = 8
_CYCLES = {12: re.compile("(?i)jan|0?1月|一月"), 7: re.compile("(?i)mon|周一|星期一")}


def split_pair(pair: Any, names: Collection[str], kind: str, option: str) -> tuple[str, Any]:
    """Cuts `NAME=VALUE` at whichever `=` leaves a known name, since names such as `<=50K` hold one too."""
    if isinstance(pair, str):
        cuts = [(pair[: found.start()].strip(), pair[found.end() :].strip()) for found in re.finditer("=", pair)]
    else:
        cuts = [(str(pair[0]), pair[1])]
    if not cuts:
        raise OptionError(f"{option_text(option)} takes NAME=VALUE, not {quoted(pair)}.")
    for name, value in reversed(cuts):
        if name in names:
            return name, value
    raise OptionError(f"{option_text(option)}: {unknown(kind, cuts[-1][0], names)}")


def renamable(tree: nx.DiGraph, classes: Sequence[Label], table: Table | None) -> dict[str, None]:
    """The names that can be renamed: each column and value, `COLUMN:VALUE`, and the two tables."""
    info, (kinds, categories) = info_of(tree), questions_of(tree)
    values: dict[Any, list[Label]] = {
        feature: list(categories.get(feature, ())) for feature in (*info.features, *kinds)
    }
    values[info.target] = list(classes)
    for column in table.features if table else ():
        values.setdefault(column.name, []).extend(column.values if isinstance(column, Categorical) else ())
    pairs = [(column, value) for column, known in values.items() for value in known]
    return dict.fromkeys(
        ["training", "test", *map(str, values), *(str(value) for _, value in pairs), *(f"{c}:{v}" for c, v in pairs)]
    )


def positive_class(
    tree: nx.DiGraph, class_named: Mapping[str, Label], wanted: Label | None, origin: Origin
) -> Label | None:
    """The class of interest: the one that is `wanted`, or else the default."""
    classes = list(dict.fromkeys(class_named.values()))
    if wanted is None:
        if (scored := dict(enumerate(origin.classes)).get(-1 if origin.output is None else origin.output)) in classes:
            return scored  # the class that a booster's tree scores
        root = class_value_of(tree, root_of(tree))
        return default_positive(classes, root.row_counts or root.counts)
    if not classes:
        raise OptionError(f"{option_text('positive')} names a class, and this tree predicts a number. Leave it out.")
    if str(wanted) in class_named:
        return class_named[str(wanted)]
    if wanted in classes:  # 1 for a class that is 1.0 or True
        return classes[classes.index(wanted)]
    raise OptionError(f"{option_text('positive')}: {unknown('class', wanted, class_named)}")


def says_no(label: Label) -> bool:
    """Whether a value is a denial, such as `no`, `none` or `无`, so that to deny it makes a double negative."""
    name = _LIST_NUMBER.sub("", str(label))
    return is_no_like(name) and not _NUMBER.fullmatch(name)


def is_adverse(*names: object) -> bool:
    """Whether any of the names of an outcome says that it is a bad one, such as churn, a default or a death."""
    texts = [re.sub(r"(?<=[a-z])(?=[A-Z])|[_-]", " ", str(name)).casefold() for name in names if name is not None]
    return any(
        _ADVERSE.search(text) and not re.match(r"(no|not|non|never) |[不没无未非](?!良|合格)", text) for text in texts
    )


def needs_target(name: str) -> bool:
    """Whether a class's name says nothing without the target's, as `1` and `Yes` do."""
    name = name.strip().casefold()
    return len(name) < 2 or name in ("yes", "no", "true", "false", "不是", "没有") or bool(_NUMBER.fullmatch(name))


def in_reading_order(values: Sequence[Label]) -> Sequence[Label]:
    """Sorts the steps of a scale, numbered codes and long lists. Others keep their order, which may mean something."""
    codes = {each: (code[1], code[3], int(code[2])) for each in values if (code := _NUMBERED.fullmatch(str(each)))}
    if ordered := natural_order(values):
        return ordered
    if len(codes) == len(values):
        return sorted(values, key=codes.__getitem__)
    is_long = len(values) > _MOST_UNSORTED and all(str(each).isascii() for each in values)
    if is_long or all(_LIST_NUMBER.match(str(each)) for each in values):
        return sorted(values, key=lambda each: re.sub(r"\d+", lambda digits: digits[0].zfill(18), str(each).casefold()))
    return values


def scale_of(values: Sequence[Label]) -> Sequence[Label]:
    """Ordered categories from low to high, and otherwise nothing. Codes such as A11 and A12 are only names."""
    are_codes = all((code := _NUMBERED.fullmatch(str(each))) and code[1] for each in values)
    if are_codes and len({str(each)[0] for each in values}) == 1:
        return ()
    return natural_order(values) or ()


def runs_of(values: Collection[Label], scale: Sequence[Label]) -> list[Sequence[Label]]:
    """The values in the scale's order: three or more neighbours together, and the rest singly.

    Where the scale is all the months or all the days of the week, a run may pass the end.
    """
    chosen, is_cycle = set(values), len(scale) in _CYCLES and _CYCLES[len(scale)].match(str(scale[0]))
    runs = [list(run) for is_chosen, run in groupby(scale, chosen.__contains__) if is_chosen]
    if is_cycle and runs[1:] and {scale[0], scale[-1]} <= chosen and len(runs[0] + runs[-1]) >= _SHORTEST_RUN:
        runs = [*runs[1:-1], runs[-1] + runs[0]]
    return [part for run in runs for part in ([run] if len(run) >= _SHORTEST_RUN else [[each] for each in run])]

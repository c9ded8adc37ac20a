"""What a tree's features, values and classes are called, after renaming, and in which language they are listed."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

import networkx as nx

from dtviz.diagram.content.formatting import (
    isolated,
    printable,
)
from dtviz.diagram.content.indicators import indicator_name
from dtviz.diagram.content.positive import default_positive, needs_target
from dtviz.diagram.content.words import Words, language_of
from dtviz.diagram.style import Style
from dtviz.errors import OptionError, quoted, unknown
from dtviz.options import option_text
from dtviz.table.model import Categorical, Table
from dtviz.table.values import Label
from dtviz.tree.info import classes_of, info_of
from dtviz.tree.origin import Origin, origin_of
from dtviz.tree.predict import questions_of
from dtviz.tree.splits import features_asked
from dtviz.tree.values import class_value_of
from dtviz.tree.walk import root_of


def split_pair(pair: Any, names: Collection[str], kind: str, option: str) -> tuple[str, Any]:
    """`NAME=VALUE` cut at whichever `=` leaves a known name, since names such as `<=50K` hold one too."""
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


class TreeNames:
    """`positive` is the class of interest, if there is one. `chosen_colors` are the user's, by class."""

    def __init__(self, tree: nx.DiGraph, style: Style, table: Table | None = None) -> None:
        self.info = info_of(tree)
        self.origin = origin_of(self.info) or Origin()
        self.classes = classes_of(tree)
        self._target = self.info.target
        self._renamed: dict[str, str] = {}
        if style.rename:
            names = _renamable(tree, self.classes, table)
            self._renamed = dict(split_pair(pair, names, "feature, value or class", "rename") for pair in style.rename)
        shown = [*map(self.name, [self._target or "", *(self.info.features or features_asked(tree))])]
        self.words = Words(style.lang or language_of([*shown, *map(self.outcome, self.classes)]))
        # A class answers to its own name and to its new one.
        class_named = {str(name(label)): label for name in (self._plain_outcome, str) for label in self.classes}
        pairs = (split_pair(pair, class_named, "class", "color") for pair in style.color)
        self.chosen_colors: dict[Label, str] = {class_named[name]: color for name, color in pairs}
        self.positive = _positive(tree, class_named, style.positive, self.origin)

    @property
    def target(self) -> str:
        if self._target is None:
            return self.words("rule.value" if self.info.is_regression else "rule.target")
        return self.name(self._target)

    def name(self, column: Label) -> str:
        return isolated(printable(self._renamed.get(str(column), indicator_name(self.origin, column))))

    def is_renamed(self, column: Label) -> bool:
        return str(column) in self._renamed

    def value(self, column: Label | None, value: Label) -> str:
        return isolated(printable(self._new_name(column, value)))

    def _new_name(self, column: Label | None, value: Label) -> Label:
        return self._renamed.get(f"{column}:{value}", self._renamed.get(str(value), value))

    def _plain_outcome(self, label: Label) -> Label:
        return self._new_name(self._target, label)

    def outcome(self, label: Label) -> str:
        """A class's name."""
        return self.value(self._target, label)

    def equation(self, label: Label) -> str:
        """A class with its target: `Churn = Yes`."""
        return f"{self.target} = {self.outcome(label)}"

    def class_name(self, label: Label) -> str:
        """A class as it can stand alone: `Adelie`, but `Churn = Yes` and never a bare `1`."""
        name = self.outcome(label)
        return self.equation(label) if needs_target(name) else name

    def join(self, parts: Iterable[str], joint: str = "list") -> str:
        return self.words(f"join.{joint}").join(parts)

    def some(self, parts: Sequence[str], most: int) -> str:
        """A list, cut short with a count of the rest."""
        if len(parts) <= most:
            return self.join(parts)
        return self.join([*parts[: most - 1], self.words("figure.more", count=len(parts) - most + 1)])

    def all_of(self, conditions: Sequence[str], most: int) -> str:
        """Conditions that hold together; too many become a list that is cut short."""
        return self.join(conditions, "and") if len(conditions) <= most else self.some(conditions, most)

    def sentences(self, *sentences: str) -> str:
        return self.join(filter(None, sentences), "sentences")


def _positive(tree: nx.DiGraph, class_named: Mapping[str, Label], wanted: Label | None, origin: Origin) -> Label | None:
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


def _renamable(tree: nx.DiGraph, classes: Sequence[Label], table: Table | None) -> dict[str, None]:
    """Each column and each value; a value also as `COLUMN:VALUE`, to rename it in that column only."""
    info, (kinds, categories) = info_of(tree), questions_of(tree)
    values: dict[Any, list[Label]] = {
        feature: list(categories.get(feature, ())) for feature in (*info.features, *kinds)
    }
    values[info.target] = list(classes)
    for column in table.features if table else ():
        values.setdefault(column.name, []).extend(column.values if isinstance(column, Categorical) else ())
    pairs = [(column, value) for column, known in values.items() for value in known]
    return dict.fromkeys([*map(str, values), *(str(value) for _, value in pairs), *(f"{c}:{v}" for c, v in pairs)])

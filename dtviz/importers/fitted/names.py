"""The names of a model's features and classes: its own, the user's, or those of the table that comes with it."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from dtviz.errors import OptionError, TableError, quoted
from dtviz.importers.fitted.tree import as_label
from dtviz.learn.given_data import GivenColumns
from dtviz.options import on_command_line, option_text
from dtviz.table.inference.identifiers import named_as_identifier
from dtviz.table.notes import counted, listed, log
from dtviz.table.values import Label


def feature_names_of(own: list[str] | None, width: int, given: Any) -> list[str] | None:
    """None where neither the model nor the user has names."""
    if given is None:
        return own
    names = [str(name) for name in _flat_names("feature_names", given, width)]
    if own is not None and list(map(_with_underscores, names)) != list(map(_with_underscores, own)):
        raise OptionError("The model has other feature names of its own. Leave out feature_names, or use rename.")
    return names


def names_by_place(
    width: int, data: GivenColumns, target: str | None, find_target: Callable[[list[str]], str]
) -> list[str]:
    """For a model that was fitted on a bare array. `find_target` picks the target from among one column too many."""
    names = [name for name in data.names if name != target]
    if len(names) > width + (target not in data):
        names = [name for name in names if not named_as_identifier(name)]
    if len(names) not in (width, width + (target not in data)):
        raise TableError(
            f"The model knows its {counted(width, 'feature')} only by place, and the table has "
            f"{counted(len(data.names), 'column')}. Give those features in the model's order, and the target."
        )
    if len(names) > width:
        names.remove(find_target(names))
    log.info(f"The model has no feature names, so these are taken in order: {listed(list(map(quoted, names)))}.")
    return names


def spelt_as_in(data: GivenColumns, names: list[str]) -> list[str]:
    """LightGBM saves each space in a name as an underscore. The table still has the real name."""
    spellings = {_with_underscores(name): name for name in data.names if name not in names}
    return [name if name in data else spellings.get(name, name) for name in names]


def class_names_of(own: list[Label] | None, given: Any) -> list[Label] | None:
    """The classes' names. The user gives a list in the model's order, or a dict from its classes to their names."""
    if given is None:
        return own
    if own is None:
        raise OptionError("The model predicts a number, so it has no classes to name. Leave out class_names.")
    in_order = listed([repr(label) for label in own])
    if isinstance(given, Mapping):
        if strangers := [key for key in given if key not in own]:
            raise OptionError(f"class_names has the key {strangers[0]!r}, and the model's classes are {in_order}.")
        return _flat_names("class_names", [given.get(label, label) for label in own], len(own))
    names = _flat_names("class_names", given, len(own))
    folded = [_folded(label) for label in own]
    if any(_folded(name) in folded and _folded(name) != mine for name, mine in zip(names, folded, strict=True)):
        raise OptionError(
            f"class_names puts the model's own classes in another order, which would swap the leaves. Its order is "
            f"{in_order}. Leave out class_names, or give a dict from each class to its new name."
        )
    return names


def tree_index(index: Any, count: int) -> int:
    if index is None:
        if count > 1:
            log.info(f"This is the first of the model's {count:,} trees. {index_option()} picks another, from 0.")
        return 0
    if isinstance(index, bool) or not hasattr(index, "__index__") or not 0 <= index < count:
        if count == 1:
            raise idle_index()
        raise OptionError(
            f"The model predicts with {count:,} trees. Give {index_option()} a whole number from 0 to {count - 1}."
        )
    return int(index)


def idle_index() -> OptionError:
    return OptionError(f"{index_option()} picks a tree of a forest or a booster, and this is one tree. Leave it out.")


def index_option() -> str:
    """The keyword is `index`, and the flag is --tree."""
    return option_text("tree" if on_command_line.get() else "index")


def _flat_names(option: str, given: Any, wanted: int) -> list[Label]:
    names = list(given) if isinstance(given, Iterable) and not isinstance(given, str | Mapping | set) else None
    if names is None or any(isinstance(name, Iterable) and not isinstance(name, str) for name in names):
        raise OptionError(f"{option} must be a flat list of {counted(wanted, 'name')}, in the model's order.")
    labels = [as_label(name) for name in names]
    if not len(labels) == len(set(map(str, labels))) == len(set(labels)) == wanted:
        raise OptionError(f"{option} must hold {wanted} different names, in the model's order.")
    return labels


def _with_underscores(name: str) -> str:
    return name.replace(" ", "_")


def _folded(label: Label) -> str:
    return str(label).strip().casefold()

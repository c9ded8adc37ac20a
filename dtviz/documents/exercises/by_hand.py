"""The algorithm as a student runs it, which worksheets ask for and marking expects."""

from dataclasses import replace

from dtviz.errors import OptionError
from dtviz.learn.options import LearnOptions
from dtviz.options import option_text
from dtviz.table.model import Table


def by_hand(options: LearnOptions, table: Table) -> LearnOptions:
    """ID3 unless told otherwise or the target is a number. Only held-out rows prune, and a leaf may hold one row."""
    if options.prune is True:
        methods = " or ".join(option_text("prune", method) for method in ("pre", "post"))
        raise OptionError(f"An exercise is pruned only against held-out rows. Give {methods}.")
    algorithm = options.selected_algorithm or "id3"
    if options.algorithm == "auto" and table.is_regression and not options.given_for_classes:
        algorithm = "cart"
    if algorithm == "id3":
        return replace(options, algorithm=algorithm)
    min_leaf = (options.min_leaf or 1) if algorithm == "cart" else None
    return replace(options, algorithm=algorithm, prune=options.prune or False, min_leaf=min_leaf)

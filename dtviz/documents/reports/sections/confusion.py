"""The tables that say which classes the tree gets right, and which it mistakes for others."""

import numpy as np
from rich.cells import cell_len

from dtviz.documents.reports.content import ReportTable
from dtviz.documents.reports.wording import ReportWording, percent
from dtviz.learn.evaluation.scores import ClassEvaluation

MOST_CLASSES = 30
_FEW_CLASSES = 6
# A wider matrix numbers its columns, and a yet wider one pools its rarest classes.
_NAMED_CHARACTERS, _MATRIX_CHARACTERS = 56, 76


def confusion_table(evaluation: ClassEvaluation, wording: ReportWording) -> ReportTable:
    """Weighted cells are shares of the whole, so that they cannot be read as rows."""
    name_of = wording.case if len(evaluation.labels) == 2 else wording.outcome
    matrix, names = evaluation.confusion, [name_of(label) for label in evaluation.labels]
    is_weighted = evaluation.is_weighted

    def cell(weight: float) -> str:
        if not weight and len(names) > _FEW_CLASSES:  # so that the mistakes stand out
            return "·"
        return percent(weight / evaluation.sizes.sum()) if is_weighted else f"{weight:,.0f}"

    digits = len(cell(matrix.sum(axis=1).max()))
    most = _MATRIX_CHARACTERS // (max(digits, 2) + 2)
    if len(names) > most:
        kept = np.sort(np.argsort(-matrix.sum(axis=1), kind="stable")[: most - 1])
        pools = np.full(len(names), most - 1)
        pools[kept] = np.arange(most - 1)
        pooling = np.eye(most)[pools]
        names = [*(names[code] for code in kept), wording.words("figure.more", count=len(names) - len(kept))]
        matrix = pooling.T @ matrix @ pooling
    heads = names
    if sum(max(cell_len(name), digits) + 2 for name in names) > _NAMED_CHARACTERS:
        heads = [str(number) for number in range(1, len(names) + 1)]
        names = [f"{number}. {name}" for number, name in zip(heads, names, strict=True)]
    rows = tuple((name, *map(cell, row)) for name, row in zip(names, matrix.tolist(), strict=True))
    # A mistake between two pooled classes lands on the diagonal too.
    right = len(names) - (len(names) < len(evaluation.labels))
    diagonal = tuple((index, index + 1) for index in range(right))
    caption = wording.say(
        "quality.confusion_weighted" if is_weighted else "quality.confusion", rows=wording.rows_tested(evaluation)
    )
    return ReportTable(caption, (wording.say("quality.corner"), *heads), rows, "l" + "r" * len(heads), diagonal)


def precision_table(evaluation: ClassEvaluation, wording: ReportWording) -> ReportTable:
    say, sizes = wording.say, evaluation.rows_by_class
    precision, recall = evaluation.precision_and_recall()
    rows = [
        (wording.outcome(evaluation.labels[code]), percent(precision[code]), percent(recall[code]), f"{sizes[code]:,}")
        for code in np.argsort(-sizes, kind="stable")
    ]
    header = (wording.target, say("quality.precision"), say("quality.recall"), say("rows"))
    has_dashes = np.isnan([precision, recall]).any()
    caption = wording.sentences(say("quality.per_class"), say("quality.never") if has_dashes else "")
    return ReportTable(caption, header, wording.capped(rows, MOST_CLASSES), "lrrr")

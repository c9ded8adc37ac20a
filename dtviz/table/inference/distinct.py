"""A column as its distinct texts, so that work on a value is done once however many rows hold it."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dtviz.table.spelling import PADDING

_SAMPLE = 20_000


@dataclass(frozen=True, eq=False)
class Texts:
    """Row `i` holds `texts[index[i]]`. Texts are tidy and in order of first appearance; a gap is empty."""

    texts: pl.Series
    index: NDArray[np.integer]

    @property
    def counts(self) -> NDArray[np.intp]:
        return np.bincount(self.index, minlength=len(self.texts))

    def rows(self) -> pl.Series:
        return self.texts.gather(self.index)


def factorise(texts: pl.Series) -> tuple[pl.Series, NDArray[np.integer]]:
    distinct = texts.unique(maintain_order=True)
    return distinct, texts.cast(pl.Enum(distinct)).to_physical().to_numpy()


def distinct_texts(cells: pl.Series) -> Texts:
    typed, index = factorise(_as_text(cells))
    texts = typed.str.strip_chars(PADDING).str.normalize("NFC")
    if not texts.equals(typed):
        texts, merged = factorise(texts)
        index = merged[index]
    return Texts(texts, index)


def texts_to_parse(cells: pl.Series) -> Texts:
    """Measurements seldom repeat, and parsing them all costs less than finding the ones that do."""
    if len(cells) > _SAMPLE and 2 * cells.head(_SAMPLE).n_unique() > _SAMPLE:
        return Texts(_as_text(cells).str.strip_chars(PADDING), np.arange(len(cells), dtype=np.uint32))
    return distinct_texts(cells)


def _as_text(cells: pl.Series) -> pl.Series:
    return cells.cast(pl.String).fill_null("")

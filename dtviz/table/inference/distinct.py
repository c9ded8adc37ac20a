"""A column as its distinct texts, so that work on a value is done once however many rows hold it."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dtviz.table.spelling import PADDING, clean_text
from dtviz.table.values import duration_text

_SAMPLE = 20_000


@dataclass(frozen=True, eq=False)
class Texts:
    """Row `i` holds `texts[index[i]]`. The texts are unpadded, in order of first appearance; a null is empty.

    Where some had padding or decomposed accents, `typed` has the distinct cells, each with its place in `texts`.
    """

    texts: pl.Series
    index: NDArray[np.integer]
    typed: tuple[pl.Series, NDArray[np.integer]] | None = None

    @property
    def counts(self) -> NDArray[np.intp]:
        return np.bincount(self.index, minlength=len(self.texts))

    def samples(self, counts: NDArray[np.int64] | None) -> NDArray[np.integer]:
        """How many rows hold each text, where each stored row stands for `counts` rows."""
        return self.counts if counts is None else np.bincount(self.index, counts, len(self.texts)).astype(np.int64)


def factorise(texts: pl.Series) -> tuple[pl.Series, NDArray[np.integer]]:
    distinct = texts.unique(maintain_order=True)
    return distinct, texts.cast(pl.Enum(distinct)).to_physical().to_numpy()


def distinct_texts(cells: pl.Series) -> Texts:
    typed, index = factorise(as_text(cells))
    texts = typed.str.strip_chars(PADDING).str.normalize("NFC")
    if texts.equals(typed):
        return Texts(texts, index)
    texts, merged = factorise(texts)
    return Texts(texts, merged[index], (typed, merged))


def texts_to_parse(cells: pl.Series) -> Texts:
    """Measurements seldom repeat, and parsing them all costs less than finding the ones that do."""
    if len(cells) > _SAMPLE and 2 * cells.head(_SAMPLE).n_unique() > _SAMPLE:
        return Texts(as_text(cells).str.strip_chars(PADDING), np.arange(len(cells), dtype=np.uint32))
    return distinct_texts(cells)


def are_among(texts: pl.Series, words: Collection[str]) -> NDArray[np.bool_]:
    """For each text, whether it is one of the words. Over a few texts, Python is many times quicker than polars."""
    if len(texts) > 200:
        return texts.is_in(list(words)).to_numpy()
    return np.array([text in words for text in texts.to_list()], bool)


def text_at(cells: pl.Series, row: int) -> str:
    return clean_text(as_text(cells.slice(int(row), 1))[0])


def as_text(cells: pl.Series) -> pl.Series:
    """A null becomes the empty text."""
    if cells.dtype == pl.String and not cells.has_nulls():  # each polars call adds up over thousands of columns
        return cells
    if cells.dtype == pl.Duration:  # polars has no cast for it
        distinct = cells.drop_nulls().unique()
        texts = [duration_text(each) for each in distinct]
        return cells.replace_strict(distinct, texts, default="", return_dtype=pl.String).fill_null("")
    return cells.cast(pl.String).fill_null("")

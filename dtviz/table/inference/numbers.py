"""Text to numbers, as people write them: 1,234.5, 1.234,5, 12%, ¥30, (7), １２, 53 kg, 125K."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dtviz.table.inference.units import multiplied_out, without_currency, without_unit
from dtviz.table.values import Kind

_LOOKALIKES = dict(zip("０１２３４５６７８９．，％＋－−–￥’\xa0\u202f\u2009", "0123456789.,%+---¥'   ", strict=True))
_MONTH_OR_NO_DIGIT = r"^((19|20)[0-9]{2}\.([1-9]|1[0-2])|[^0-9]*)$"


@dataclass(frozen=True, eq=False)
class Parsed:
    """One way to read some texts. A text that does not fit is NaN."""

    numbers: NDArray[np.float64]
    kind: Kind
    # For dates: the time zone that they are shown in, and the first and last year that was written with two digits.
    zone: str | None = None
    mixed_zones: bool = False
    short_years: tuple[int, int] | None = None
    # For numbers: what stood after them, such as kg.
    unit: str | None = None


def parse_numbers(texts: pl.Series) -> dict[str, Parsed]:
    """The texts as read with each decimal mark."""
    plain = Parsed(_floats(texts), "number")
    if np.isfinite(plain.numbers).sum() == texts.count():  # most columns need no more than this
        if not texts.str.contains(".", literal=True).any():
            return {"point": plain, "comma": plain}
        if not texts.str.contains(r"^[-+]?([0-9]+|[1-9][0-9]{0,2}\.[0-9]{3})$").all():
            return {"point": plain}
    texts, unit = without_unit(multiplied_out(without_currency(texts.str.replace_many(_LOOKALIKES))))
    bracketed = texts.str.starts_with("(")
    if bracketed.any() and not bracketed.all():  # an accountant's minus, unless it is a list of (1), (2), (3)
        texts = texts.str.replace(r"^\((.*)\)$", "-${1}")
    percent = texts.str.ends_with("%").fill_null(False).to_numpy()
    texts = texts.str.replace(" ?%$", "")
    return {
        "point": _as_parsed(_with_marks(texts, ".", ","), percent, unit),
        "comma": _as_parsed(_with_marks(texts, ",", "."), percent, unit),
    }


def has_codes(texts: pl.Series) -> bool:
    """007 is a name, and so are an account number too long for a float, and the months 2024.1 to 2024.10."""
    if texts.str.contains(r"^(19|20)[0-9]{2}\.10$").any() and texts.str.contains(_MONTH_OR_NO_DIGIT).all():
        return True
    return bool(texts.str.contains(r"^(0[0-9]+|[0-9]{16,})$").any())


def are_small_codes(known: NDArray[np.float64]) -> bool:
    """At most four consecutive whole numbers from 0 or 1, repeated, as when 1, 2, 3 stand for sunny, cloudy, rainy."""
    values = np.unique(known).tolist()
    return len(values) < len(known) and values in ([0, 1, 2, 3][: len(values)], [1, 2, 3, 4][: len(values)])


def _floats(texts: pl.Series) -> NDArray[np.float64]:
    numbers = texts.cast(pl.Float64, strict=False).to_numpy()
    return np.where(np.isfinite(numbers), numbers, np.nan)


def _with_marks(texts: pl.Series, decimal: str, group: str) -> NDArray[np.float64]:
    whole = rf"[1-9][0-9]{{0,2}}([{group} '][0-9]{{3}})+|[1-9][0-9]?(,[0-9]{{2}})+,[0-9]{{3}}|[0-9]*"
    fits = texts.str.contains(rf"^[-+]?({whole})([{decimal}][0-9]*)?([eE][-+]?[0-9]+)?$").fill_null(False)
    numbers = _floats(texts.str.replace_many({group: "", " ": "", "'": "", decimal: "."}))
    return np.where(fits.to_numpy(), numbers, np.nan)


def _as_parsed(numbers: NDArray[np.float64], percent: NDArray[np.bool_], unit: str | None) -> Parsed:
    """Beside 12%, a bare 0.5 could mean 0.5% or 50%, so the rarer form does not fit. Zero fits both."""
    known = ~np.isnan(numbers)
    bare = known & ~percent & (numbers != 0)
    if (known & percent).sum() > bare.sum():
        return Parsed(np.where(bare, np.nan, numbers), "percent")
    return Parsed(np.where(percent, np.nan, numbers), "number", unit=unit)

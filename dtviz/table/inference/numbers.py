"""Text to numbers, as people write them: 1,234.5, 1.234,5, 12%, ¥30, (7), 7-, １２, 53 kg, 125K."""

import re
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dtviz.table.values import Kind

LOOKALIKES = dict(zip("０１２３４５６７８９．，％＋－−–￥’\xa0\u202f\u2009", "0123456789.,%+---¥'   ", strict=True))
_MONTH_OR_NO_DIGIT = r"^((19|20)[0-9]{2}\.([1-9]|1[0-2])|[^0-9]*)$"

# Only these, because other letters after a number make a name: 3A, 2nd, 1班.
_UNITS = (
    r"[mk]?g|lbs?|oz|[mck]?m|in|ft|mi|miles?|m?l|m²|m2|㎡|sq ?ft|km/h|mph|m/s|kwh?|[kmgt]b|[kmg]?hz|mmhg|bpm|k?cal"
    r"|°[cf]?|℃|℉|ms|s|secs?|seconds?|mins?|minutes?|h|hrs?|hours?|days?|weeks?|months?|yrs?|years?"
    r"|周?岁|歲|[毫千]?克|公?斤|吨|[毫厘千]?米|公里|毫?升|平方米|平米|度|秒|分钟?|小时|天|个月|次"
    r"|[年周层人件个台笔张辆套]|元/[一-龥]{1,3}|元/㎡|usd|eur|gbp|cny|rmb|chf|points?|pts|pcs"
)
_UNIT = rf"(?i)([0-9]) ?({_UNITS})$"
# Also as in R$, HK$ and USD.
CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹₩]|USD|EUR|GBP|CNY|RMB|CHF)"
_CURRENCY = rf"^([-+(]?) ?{CURRENCY} *| ?[$€£¥₹₩元]$"
# As exponents, so that 1.1万 is exactly 11000.
MULTIPLIERS = {"[Kk]": "e3", " ?千": "e3", " ?[万萬]": "e4", " ?[亿億]": "e8"}
_MULTIPLIED = f"[0-9]({'|'.join(MULTIPLIERS)})元?$"


@dataclass(frozen=True, eq=False)
class Parsed:
    """One way to read some texts. A text that does not fit is NaN."""

    numbers: NDArray[np.float64]
    kind: Kind
    # For dates: the time zone that they are shown in, and the first and last year that was written with two digits.
    zone: str | None = None
    mixed_zones: bool = False
    short_years: tuple[int, int] | None = None
    # For numbers: what stood after them, such as kg, in one spelling; and that or their currency as it was written.
    unit: str | None = None
    shown_unit: str | None = None


def parse_numbers(texts: pl.Series) -> dict[str, Parsed]:
    """The texts as read with each decimal mark."""
    plain = Parsed(_floats(texts), "number")
    if np.isfinite(plain.numbers).sum() == texts.count():  # most columns need no more than this
        if not texts.str.contains(".", literal=True).any():
            return {"point": plain, "comma": plain}
        if not texts.str.contains(r"^[-+]?([0-9]+|[1-9][0-9]{0,2}\.[0-9]{3})$").all():
            return {"point": plain}
    texts, currency = _without_currency(texts.str.replace_many(LOOKALIKES))
    texts, unit, written_unit = _without_unit(_multiplied_out(texts))
    texts = texts.str.replace(r"^([0-9].*[0-9%]|[0-9])-$", "-${1}")  # as SAP prints a minus
    bracketed = texts.str.starts_with("(")
    if bracketed.any() and not bracketed.all():  # an accountant's minus, unless it is a list of (1), (2), (3)
        texts = texts.str.replace(r"^\((.*)\)$", "-${1}")
    percent = texts.str.ends_with("%").fill_null(False).to_numpy()
    texts = texts.str.replace(" ?%$", "")
    readings = {"point": _with_marks(texts, ".", ","), "comma": _with_marks(texts, ",", ".")}
    return {
        mark: replace(_as_parsed(numbers, percent, unit), shown_unit=written_unit or currency)
        for mark, numbers in readings.items()
    }


def are_codes(texts: pl.Series, rows: NDArray[np.integer]) -> bool:
    """Whether digits are names: 007 beside 120, numbers too long for a float, or the months 2024.1 to 2024.10.

    `rows` is the text of each row. One 0950 among amounts is only a slip.
    """
    if texts.str.contains(r"^(19|20)[0-9]{2}\.10$").any() and texts.str.contains(_MONTH_OR_NO_DIGIT).all():
        return True
    if not (coded := texts.str.contains(r"^(0[0-9]+|[0-9]{16,})$")).any():
        return False
    digits = texts.str.contains("^[0-9]+$")
    share = coded.to_numpy()[rows].sum() / digits.to_numpy()[rows].sum()
    return bool(share > (0.02 if texts.filter(digits).str.len_bytes().n_unique() == 1 else 0.5))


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


def is_unit(text: str) -> bool:
    """Whether a cell holds a unit alone. Whatever is in brackets and has no digit first may be one."""
    return bool(re.fullmatch(rf"(?i){_UNITS}|[%$€£¥₹₩]|[万千亿]?元|[(（\[]\D.*[)）\]]", text))


def _without_unit(texts: pl.Series) -> tuple[pl.Series, str | None, str | None]:
    """The texts without the unit that most of them have, that unit, and its commonest spelling.

    A number in another unit, or in none, is left as text that fits nothing.
    """
    written = texts.str.extract(_UNIT, 2)
    if 2 * written.count() <= texts.count():
        return texts, None, None
    # One spelling for year and Years, though not for m and ms.
    units = written.str.to_lowercase().str.replace(r"^(\w{2,})s$", "${1}").replace({"℃": "°c", "℉": "°f"})
    unit = _commonest(units)
    fits = (units == unit).fill_null(False)
    bare = texts.str.replace(_UNIT, "${1}").zip_with(fits | (texts == "0").fill_null(False), texts + "?")
    return bare, unit, _commonest(written.filter(fits))


def _without_currency(texts: pl.Series) -> tuple[pl.Series, str | None]:
    """Only the commonest currency is dropped, and given, since amounts in two cannot be compared."""
    written = texts.str.extract(f"({CURRENCY}|元)")
    if not written.count():
        return texts, None
    signs = written.replace("元", "¥")
    fits = signs == _commonest(signs)
    zeroed = texts.str.replace(f"^{CURRENCY} *-$", "0")  # as an accountant's format shows it
    bare = zeroed.str.replace(_CURRENCY, "${1}").zip_with(fits.fill_null(True), texts)
    return bare, _commonest(written.filter(fits))


def _multiplied_out(texts: pl.Series) -> pl.Series:
    for multiplier, exponent in MULTIPLIERS.items() if texts.str.contains(_MULTIPLIED).any() else ():
        texts = texts.str.replace(f"([0-9]){multiplier}$", "${1}" + exponent)
    return texts


def are_mostly_multiplied(texts: pl.Series) -> bool:
    return 2 * texts.str.contains(_MULTIPLIED).sum() > texts.count()


def _commonest(texts: pl.Series) -> str:
    return str(texts.drop_nulls().mode().min())

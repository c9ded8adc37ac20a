"""What is typed beside a number: a unit as in 53 kg, a multiplier as in 125K or 1.2万, or a currency."""

import re

import polars as pl

# Only these, because other letters after a number make a name: 3A, 2nd, 1班.
_UNITS = (
    r"[mk]?g|lbs?|oz|[mck]?m|in|ft|mi|miles?|m?l|m²|m2|㎡|sq ?ft|km/h|mph|m/s|kwh?|[kmgt]b|[kmg]?hz|mmhg|bpm|k?cal"
    r"|°[cf]?|℃|℉|ms|s|secs?|seconds?|mins?|minutes?|h|hrs?|hours?|days?|weeks?|months?|yrs?|years?"
    r"|周?岁|歲|[毫千]?克|公?斤|吨|[毫厘千]?米|公里|毫?升|平方米|平米|度|秒|分钟?|小时|天|个月|次"
)
_UNIT = rf"(?i)([0-9]) ?({_UNITS})$"
_CURRENCY = r"^([-+(]?) ?[$€£¥₹₩] ?| ?[$€£¥₹₩元]$"
# As exponents, so that 1.1万 is exactly 11000.
MULTIPLIERS = {"[Kk]": "e3", " ?千": "e3", " ?[万萬]": "e4", " ?[亿億]": "e8"}
_MULTIPLIED = f"[0-9]({'|'.join(MULTIPLIERS)})元?$"


def is_unit(text: str) -> bool:
    """Whether a cell holds a unit alone. Whatever is in brackets and has no digit first may be one."""
    return bool(re.fullmatch(rf"(?i){_UNITS}|[%$€£¥₹₩]|[万千亿]?元|usd|eur|gbp|cny|rmb|[(（\[]\D.*[)）\]]", text))


def without_unit(texts: pl.Series) -> tuple[pl.Series, str | None]:
    """The unit that most of the texts have. A number in another unit, or in none, is left as text that fits nothing."""
    units = texts.str.extract(_UNIT, 2)
    if 2 * units.count() <= texts.count():
        return texts, None
    # One spelling for year and Years, though not for m and ms.
    units = units.str.to_lowercase().str.replace(r"^(\w{2,})s$", "${1}").replace({"℃": "°c", "℉": "°f"})
    unit = _commonest(units)
    fits = (units == unit).fill_null(False)
    return texts.str.replace(_UNIT, "${1}").zip_with(fits | (texts == "0").fill_null(False), texts + "?"), unit


def without_currency(texts: pl.Series) -> pl.Series:
    """Only the commonest currency is dropped, since amounts in two cannot be compared."""
    signs = texts.str.extract("([$€£¥₹₩元])").replace("元", "¥")
    if not signs.count():
        return texts
    return texts.str.replace(_CURRENCY, "${1}").zip_with((signs == _commonest(signs)).fill_null(True), texts)


def multiplied_out(texts: pl.Series) -> pl.Series:
    for multiplier, exponent in MULTIPLIERS.items() if texts.str.contains(_MULTIPLIED).any() else ():
        texts = texts.str.replace(f"([0-9]){multiplier}$", "${1}" + exponent)
    return texts


def are_mostly_multiplied(texts: pl.Series) -> bool:
    return 2 * texts.str.contains(_MULTIPLIED).sum() > texts.count()


def _commonest(texts: pl.Series) -> str:
    return str(texts.drop_nulls().mode().min())

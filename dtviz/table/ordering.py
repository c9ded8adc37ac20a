"""Recognises categories that run from low to high: grades, words of degree, months, and ranges such as 18-25."""

import re
from collections.abc import Iterable, Sequence
from functools import cache

from dtviz.table.spelling import clean_text, fold
from dtviz.table.values import Label

# A comma separates the steps of a scale, and a bar the names of one step.
_SCALES = (
    "jan|january|一月, feb|february|二月, mar|march|三月, apr|april|四月, may|五月, jun|june|六月, jul|july|七月, "
    "aug|august|八月, sep|sept|september|九月, oct|october|十月, nov|november|十一月, dec|december|十二月",
    "mon|monday|周一|星期一, tue|tues|tuesday|周二|星期二, wed|wednesday|周三|星期三, "
    "thu|thur|thurs|thursday|周四|星期四, fri|friday|周五|星期五, sat|saturday|周六|星期六, "
    "sun|sunday|周日|星期日|星期天",
    "none|无, very low|vlow|很低|极低, low|lo|低, below average|较低|偏低|中低, "
    "medium|med|mid|middle|moderate|normal|average|中|中等|一般|正常, above average|较高|偏高|中高, high|hi|高, "
    "very high|vhigh|很高|极高, critical",
    "xxs, xs|tiny, s|small|short|light|小|小型|少|短|轻, m|medium|med|mid|中|中型|中等, "
    "l|large|big|long|heavy|大|大型|多|长|重, xl|huge|特大, xxl|2xl, xxxl|3xl",
    "very poor|very bad|很差, poor|bad|差|不及格, 较差, fair|average|ok|及格|合格, 中|中等|一般, 较好, "
    "good|好|良|良好, very good|vgood|很好, excellent|优|优秀",
    "strongly disagree|非常不同意, disagree|不同意, somewhat disagree, neutral|neither agree nor disagree|一般|中立, "
    "somewhat agree, agree|同意, strongly agree|非常同意",
    "very dissatisfied|非常不满意|很不满意, dissatisfied|不满意, neutral|一般, 比较满意, satisfied|满意, "
    "very satisfied|非常满意|很满意",
    "never|从不, rarely|seldom|很少, occasionally|偶尔, sometimes|有时, often|frequently|经常, usually, always|总是",
    "none|无, mild|轻度, moderate|中度, severe|重度",
    "child|儿童, teen|少年, young|youth|青年, adult|middle|middle aged|中年, old|senior|elderly|老年",
    "primary|小学, 初中, secondary|high school|高中|中专, associate|大专|专科, bachelor|bachelors|本科, "
    "master|masters|硕士|研究生, phd|doctorate|博士",
    "bronze|铜卡, silver|银卡, gold|金卡, platinum|白金卡, diamond|钻石卡",
    "first|一级|一等|一线, second|二级|二等|二线, third|三级|三等|三线, fourth|四级|四等|四线, fifth|五级|五等|五线",
    "i, ii, iii, iv, v, vi",
)
_GRADE = re.compile(r"([A-G])([1-9]?)([-+]?)")
_AMOUNT = re.compile(r"((?:^|(?<=[(\[,<>=≤≥ ]))-)?(\d{1,15}(?:\.\d+)?) ?(k(?![a-z])|[千万])?")
_MULTIPLIERS = {"": 1, "k": 1e3, "千": 1e3, "万": 1e4}
_BELOW = re.compile(r"[<≤]|under|below|less(?: than)?|up to|fewer|以下|以内|小于|不足|不满")
_ABOVE = re.compile(r"[>≥+]|over|above|more(?: than)?|older|plus|以上|大于|超过")
_JOINTS = re.compile(r"\b(to|or|and)\b|s\b|[至到及\W_]")


def natural_order(values: Iterable[Label]) -> list[Label] | None:
    """The values from low to high, or None if they are not the steps of one scale."""
    values = list(values)
    if len(values) < 2:
        return None
    texts = [clean_text(str(value)) for value in values]
    folded = [fold(text, keep_case=False) for text in texts]
    ranks = _ranks_on_a_scale(folded) or _ranks_of_grades(texts) or _ranks_of_amounts(folded)
    if not ranks or len(set(ranks)) < len(values):
        return None
    return [values[place] for place in sorted(range(len(values)), key=ranks.__getitem__)]


@cache
def _scales() -> list[dict[str, int]]:
    return [{name: rank for rank, step in enumerate(each.split(", ")) for name in step.split("|")} for each in _SCALES]


def _ranks_on_a_scale(texts: Sequence[str]) -> list[tuple[float, ...]] | None:
    words = [re.sub("[-_]", " ", text) for text in texts]
    scale = next((each for each in _scales() if all(word in each for word in words)), None)
    return [(scale[word],) for word in words] if scale else None


def _ranks_of_grades(texts: Sequence[str]) -> list[tuple[float, ...]] | None:
    grades = [found for text in texts if (found := _GRADE.fullmatch(text))]
    if len(grades) < len(texts):
        return None
    return [(ord(each[1]), int(each[2] or 0), ("+", "", "-").index(each[3])) for each in grades]


def _ranks_of_amounts(texts: Sequence[str]) -> list[tuple[float, ...]] | None:
    """Numbers and ranges that share whatever else is written with them, such as a unit."""
    ranks, units = [], set()
    for text in texts:
        if not text.startswith(("(", "[")):  # there a comma parts the two ends
            text = re.sub(r"(?<=\d),(?=\d{3})", "", text)
        if not (amounts := _AMOUNT.findall(text)):
            return None
        numbers = [float(sign + digits) * _MULTIPLIERS[multiplier] for sign, digits, multiplier in amounts]
        if len(amounts) == 2 and not amounts[0][2] and numbers[0] < float(amounts[1][1]):  # 5-10万 starts at 5万
            numbers[0] *= _MULTIPLIERS[amounts[1][2]]
        rest = _AMOUNT.sub(" ", text)
        ranks.append((numbers[0], -1 if _BELOW.search(rest) else 1 if _ABOVE.search(rest) else 0, *numbers[1:]))
        units.add(_JOINTS.sub("", _ABOVE.sub(" ", _BELOW.sub(" ", rest))))
    return ranks if len(units - {""}) <= 1 else None

"""Predicts with one decision tree."""

# A decision tree from dtviz that predicts subscribed (CART, 12 leaves, 4,521 rows).
#   predict(row): the predicted class
#   probabilities(row): the probability of each class
#   leaf(row): the id of the node where the row ends, or None if it is shared among branches
# This file needs only the standard library. A row is a dict, of values or of text as csv.DictReader
#   gives it.

import math
import operator
import re
import unicodedata
from collections import namedtuple
from decimal import Decimal

# A row takes the branch whose test it passes. A missing value takes the branch marked `missing`. If there
# is none, the row goes down every branch, and their answers are blended by `share`.
Branch = namedtuple("Branch", "op value to share missing", defaults=(0.0, False))
# A category with no branch ends the row at the question, with its `otherwise`. Without that, it is blended.
Question = namedtuple("Question", "column branches otherwise", defaults=(None,))
Answer = namedtuple("Answer", "prediction probabilities")

CLASSES = ["no", "yes"]

ROOT = 0
NODES = {
    0: Question("last campaign", [
        Branch("not in", ["success"], to=1, missing=True),
        Branch("in", ["success"], to=20),
    ]),
    1: Question("contacted by", [
        Branch("not in", ["unknown"], to=2, missing=True),
        Branch("in", ["unknown"], to=15),
    ]),
    2: Question("month", [
        Branch("not in", ["Feb", "Mar", "Apr", "Jun", "Sep", "Oct", "Dec"], to=3, missing=True),
        Branch("in", ["Feb", "Mar", "Apr", "Jun", "Sep", "Oct", "Dec"], to=10),
    ]),
    3: Question("age", [
        Branch("<=", 60.0, to=4, missing=True),
        Branch(">", 60.0, to=9),
    ]),
    4: Question("earlier calls", [
        Branch("<=", 1.0, to=5, missing=True),
        Branch(">", 1.0, to=8),
    ]),
    5: Question("personal loan", [
        Branch("not in", ["yes"], to=6, missing=True),
        Branch("in", ["yes"], to=7),
    ]),
    6: Answer("no", {"no": 0.9161094224924012, "yes": 0.08389057750759879}),
    7: Answer("no", {"no": 0.9456521739130435, "yes": 0.05434782608695652}),
    8: Answer("no", {"no": 0.8581314878892734, "yes": 0.14186851211072665}),
    9: Answer("no", {"no": 0.7021276595744681, "yes": 0.2978723404255319}),
    10: Question("month", [
        Branch("not in", ["Mar", "Jun", "Oct", "Dec"], to=11, missing=True),
        Branch("in", ["Mar", "Jun", "Oct", "Dec"], to=14),
    ]),
    11: Question("age", [
        Branch("<=", 60.0, to=12, missing=True),
        Branch(">", 60.0, to=13),
    ]),
    12: Answer("no", {"no": 0.8453815261044176, "yes": 0.15461847389558234}),
    13: Answer("no", {"no": 0.6206896551724138, "yes": 0.3793103448275862}),
    14: Answer("no", {"no": 0.6082474226804123, "yes": 0.3917525773195876}),
    15: Question("job", [
        Branch("not in", ["housemaid", "retired"], to=16, missing=True),
        Branch("in", ["housemaid", "retired"], to=19),
    ]),
    16: Question("marital status", [
        Branch("not in", ["single", "divorced"], to=17, missing=True),
        Branch("in", ["single", "divorced"], to=18),
    ]),
    17: Answer("no", {"no": 0.9701120797011208, "yes": 0.029887920298879204}),
    18: Answer("no", {"no": 0.941834451901566, "yes": 0.058165548098434}),
    19: Answer("no", {"no": 0.8472222222222222, "yes": 0.1527777777777778}),
    20: Question("month", [
        Branch("not in", ["Mar", "Jun", "Aug", "Sep", "Oct", "Dec"], to=21, missing=True),
        Branch("in", ["Mar", "Jun", "Aug", "Sep", "Oct", "Dec"], to=22),
    ]),
    21: Answer("yes", {"no": 0.4225352112676056, "yes": 0.5774647887323944}),
    22: Answer("yes", {"no": 0.27586206896551724, "yes": 0.7241379310344828}),
}

# The columns that a row needs, and how the training table wrote them.
COLUMNS = {
    "last campaign": "category",
    "contacted by": "category",
    "month": "category",
    "age": "number",
    "earlier calls": "number",
    "personal loan": "category",
    "job": "category",
    "marital status": "category",
}
MISSING = ["", "?", "？"]
CATEGORIES = {
    "last campaign": ["success", "unknown", "failure", "other"],
    "contacted by": ["unknown", "cellular", "telephone"],
    "month": ["Feb", "Mar", "Apr", "Jun", "Sep", "Oct", "Dec", "Aug", "Jan", "May", "Jul", "Nov"],
    "personal loan": ["yes", "no"],
    "job": ["housemaid", "retired", "unemployed", "services", "management", "blue-collar", "self-employed", "technician", "entrepreneur", "admin.", "student", "unknown"],
    "marital status": ["single", "divorced", "married"],
}
CASE_SENSITIVE = []
MISSING_AMONG_CATEGORIES = [
    "#CALC!", "#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#SPILL!", "#VALUE!",
]
MISSING_AMONG_NUMBERS = [
    "#calc!", "#div/0!", "#n/a", "#name?", "#null!", "#num!", "#ref!", "#spill!", "#value!", "(blank)",
    "(null)", "(空)", "(跳过)", "-", "--", ".", "..", "/", "0000-00-00", "0000-00-00 00:00:00", "<na>",
    "\\n", "missing", "n.a.", "n/a", "na", "nan", "nat", "no data", "null", "unknown", "–", "—", "不详",
    "无数据", "暂无", "暂无数据", "未填", "未查", "未测", "未知", "缺失", "缺考",
]
DECIMAL_MARKS = [".", ","]
UNITS = {}


def predict(row):
    """The class of a row, given as a dict from column names to values."""
    ends = _ends(row)
    if len(ends) == 1:
        return ends[0].answer.prediction
    blend = _blend(ends)
    best = max(blend.values())
    return next(label for label in CLASSES if blend[label] >= best - 1e-09)  # the first wins a tie


def probabilities(row):
    """A dict from each class to its probability."""
    return _blend(_ends(row))


def _blend(ends):
    blend = dict.fromkeys(CLASSES, 0.0)
    for end in ends:
        for label, probability in end.answer.probabilities.items():
            blend[label] += end.weight * probability
    return blend


def leaf(row):
    """The id of the node where the row ends, or None if it is blended."""
    ends = _ends(row)
    return ends[0].node if len(ends) == 1 else None


_End = namedtuple("_End", "node answer weight")
_TESTS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "in": lambda value, group: value in group,
    "not in": lambda value, group: value not in group,
}


def _ends(row):
    """Where the row ends, with the part of it that ends there."""
    values = {column: _read(row, column) for column in COLUMNS}
    ends, waiting = [], [(ROOT, 1.0)]
    while waiting:
        node, weight = waiting.pop()
        step = NODES[node]
        if isinstance(step, Answer):
            ends.append(_End(node, step, weight))
            continue
        value = values[step.column]
        if value is None:
            taken = [branch for branch in step.branches if branch.missing]
        else:
            taken = [branch for branch in step.branches if _TESTS[branch.op](value, branch.value)]
        if taken:
            waiting.append((taken[0].to, weight))
        elif value is not None and step.otherwise:
            ends.append(_End(node, step.otherwise, weight))
        else:
            waiting += [(branch.to, weight * branch.share) for branch in reversed(step.branches) if branch.share]
    return ends


def _read(row, column):
    """A row's value in the tree's terms, or None if it is missing."""
    alike = [column] if column in row else [name for name in row if _fold(_clean(name)) == _fold(_clean(column))]
    if len(alike) != 1:
        raise ValueError(f"The row has no column {column!r}. Give None for a missing value.")
    value = row[alike[0]]
    # The last two are pandas's missing values.
    if value is None or type(value).__name__ in ("NAType", "NaTType") or value != value:
        return None
    text = _clean(value)
    if COLUMNS[column] == "category":
        return _category(column, text)
    if _is_marked_missing(text) or text.lower() in MISSING_AMONG_NUMBERS:
        return None
    try:
        return _number(column, value, text)
    except (ValueError, OverflowError) as error:
        raise ValueError(f"Cannot read {text!r} in column {column!r} as a {COLUMNS[column]}: {error}") from None


def _clean(value):
    return unicodedata.normalize("NFC", str(value).strip(_PADDING))


def _fold(text, keep_case=False):
    """Equal for spellings of one value: it ignores spacing, case, width and a final full stop."""
    if re.fullmatch(r"-?\d+\.0+", text):
        return text.split(".")[0]
    text = " ".join(text.split())
    return text if keep_case else re.sub(r"(?<=[^\W\d])[.。]$", "", text.translate(_HALF_WIDTH).lower())


def _is_marked_missing(text):
    return text in MISSING or (text.endswith(".0") and text[:-2] in MISSING)


_PADDING = (
    " \t\r\n\x0b\x0c\x00\x1a\x85\xa0\u1680\u200b\u200e\u200f\u2028\u2029"
    "\u202f\u205f\u2060\u3000\ufeff\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
)
_HALF_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}


def _category(column, text):
    """The known category that the text spells. An unknown one equals nothing."""
    for key in _spellings(column, text):
        if key in _KNOWN[column]:
            return _KNOWN[column][key]
    return None if _is_marked_missing(text) or text in MISSING_AMONG_CATEGORIES else object()


def _spellings(column, text):
    """Text matches as typed, or else folded, or else by the number that it writes."""
    keys = [("typed", text), ("folded", _fold(text, column in CASE_SENSITIVE))]
    if re.fullmatch(r"[-+]?(0|[1-9][0-9]*)(\.[0-9]+|,[0-9]{1,2})?([eE][-+]?[0-9]{1,3})?", text):
        keys.append(("number", Decimal(text.replace(",", "."))))
    elif text.lower() in ("true", "false"):
        keys.append(("number", text.lower() == "true"))
    return keys


_KNOWN = {
    column: {key: category for category in reversed(known) for key in _spellings(column, _clean(category))}
    for column, known in CATEGORIES.items()
}


def _number(column, value, text):
    """Reads 1,234.5, $30, (7), 125K and 12% too. 12% is 12."""
    if not isinstance(value, str):
        if not math.isfinite(value):
            raise ValueError("it is infinite.")
        return float(value)
    text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("–", "-").replace("’", "'")
    text = re.sub(r"^([-+(]?) ?(?:[A-Z]{0,2}\$|[€£¥₹₩]|USD|EUR|GBP|CNY|RMB|CHF) *| ?[$€£¥₹₩元]$", r"\1", re.sub(r"^(?:[A-Z]{0,2}\$|[€£¥₹₩]|USD|EUR|GBP|CNY|RMB|CHF) *-$", "0", text))
    text = re.sub(r"^\((.*)\)$|^(\d.*)-$", lambda minus: f"-{minus[1] or minus[2]}", text)
    for multiplier, exponent in {"[Kk]": "e3", " ?千": "e3", " ?[万萬]": "e4", " ?[亿億]": "e8"}.items():
        text = re.sub(rf"(?<=\d){multiplier}$", exponent, text)
    if column in UNITS:
        unit = re.escape(unicodedata.normalize("NFKC", UNITS[column]))
        text = re.sub(rf"(?i) ?{unit}((?<=[a-z][a-z])s)?$", "", text)
    if COLUMNS[column] == "percent":
        text = re.sub(" ?%$", "", text)
    for mark in DECIMAL_MARKS:
        group = "," if mark == "." else "."
        whole = rf"[1-9]\d?\d?([{group} ']\d\d\d)+|[1-9]\d?(,\d\d)+,\d\d\d|\d*"
        if re.fullmatch(rf"[-+]?({whole})([{mark}]\d*)?([eE][-+]?\d+)?", text):
            return float(re.sub(f"[{group} ']", "", text).replace(mark, "."))
    raise ValueError("write it like 1234.5.")

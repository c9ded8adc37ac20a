"""The one place that decides what each column is for. The table in docs/tables.md gives the rules in their order."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import prod
from typing import Literal

import numpy as np
import polars as pl

from dtviz import limits
from dtviz.errors import OptionError, TableError, quoted
from dtviz.options import option_text
from dtviz.table.cells import Cells
from dtviz.table.inference.column_types import NumericCandidate
from dtviz.table.inference.evidence import Evidence
from dtviz.table.inference.identifiers import identifying_content, is_part_of_a_name
from dtviz.table.model import FEWEST_ROWS_OF_A_VALUE, SMALL_TABLE_ROWS, Categorical, Column, Reason
from dtviz.table.options import ReadOptions
from dtviz.table.ordering import natural_order
from dtviz.table.spelling import clean_text
from dtviz.table.values import TIME_KINDS

# The options that one column cannot have together.
_EXCLUSIVE = (
    *combinations(("target", "count", "weight", "ignore"), 2),
    *(("group", other) for other in ("target", "count", "weight")),
    *(("keep", other) for other in ("ignore", "count", "weight")),
    *(("categorical", other) for other in ("numeric", "count", "weight")),
)
_COUNT_NAME = re.compile(
    r"(?i)counts?|cnt|freq\.?|n|n_?(obs|rows)|tally|anzahl|effectif|频数|頻數|计数|計數|人数|人數|例数|例數|样本数|樣本數|度数|빈도"
)
# What R and SPSS call the counts of a table. Nobody predicts them.
_ONLY_COUNTS = ("Freq", "频数", "頻數")
# These may count the rows, and as often say how much someone bought or did.
_AMOUNT_NAME = re.compile(
    r"(?i)frequency|frequencies|häufigkeit|frecuencia|频次|頻次|次数|次數|个数|個數|数量|數量|件数"
)
_CLASS_NAME = re.compile(
    r"(?i)(.*[-_ .])?(class|label|category|type|species|cluster|digit|letter|day.of.week)|.*(类别|類別|类型|分类|标签)"
)
_CODE_NAME = re.compile(r"(?i)(.*[-_ .])?(zip|fips|id)|.*code|.*(邮编|编码|代码|编号)")
_TRIAL_PERSON = re.compile(r"(?i)subj(ect)?|patient|participant|受试者|患者")
_YES_OR_NO = r"(?i)^(yes|no|y|n|true|false|0|1|是|否|有|无)$"
# With fewer values than these, a real feature can look like an identifier by chance.
_FEWEST_VALUES, _MANY_VALUES = 5, 20
_FEWEST_GROUPS = 10


@dataclass(frozen=True)
class Decision:
    """What a column is read as, or why it is left out.

    A `doubtful` column is left out only while there are others. It is then read as `doubtful` says.
    """

    role: Literal["numbers", "categories"] | Reason
    evidence: str = ""
    doubtful: Literal["numbers", "categories"] | None = None

    @property
    def is_feature(self) -> bool:
        return self.role in ("numbers", "categories")


@dataclass(frozen=True)
class GivenRoles:
    """What the options say of the columns, or else the source itself."""

    target: str | None
    count: str | None
    weight: str | None
    group: str | None
    ignore: frozenset[str]
    keep: frozenset[str]
    categorical: frozenset[str]
    numeric: frozenset[str]

    def is_wanted(self, name: str) -> bool:
        """Whether an option says that the column is to be used."""
        return any(name in each for each in (self.keep, self.categorical, self.numeric))


def given_roles(cells: Cells, options: ReadOptions) -> GivenRoles:
    named = {
        option: named_columns(cells, getattr(options, option))
        for option in ("ignore", "keep", "categorical", "numeric")
    }
    for option in ("target", "count", "weight", "group"):
        name = getattr(options, option)
        named[option] = frozenset(() if name is None else [cells.column(name).name])
    for one, other in _EXCLUSIVE:
        if both := named[one] & named[other]:
            raise OptionError(
                f"Column {quoted(min(both))} is given as both {option_text(one)} and {option_text(other)}. Choose one."
            )
    spoken_for = frozenset().union(*named.values())

    def declared(role: str) -> list[str]:
        return [column.name for column in cells.columns if column.role == role and column.name not in spoken_for]

    return GivenRoles(
        target=_first([*named["target"], *(column.name for column in cells.columns if column.role == "target")]),
        count=_first(named["count"]),
        weight=_first([*named["weight"], *declared("weight")]),
        group=_first(named["group"]),
        ignore=named["ignore"].union(declared("ignore")),
        keep=named["keep"],
        categorical=named["categorical"],
        numeric=named["numeric"],
    )


def named_columns(cells: Cells, names: Iterable[object]) -> frozenset[str]:
    """The columns that an option names. `--ignore a,b` names two columns, unless one has that very name."""
    parts = (
        [name] if clean_text(name) in cells.by_name else name.replace("，", ",").split(",") for name in map(str, names)
    )
    return frozenset(cells.column(name).name for part in parts for name in part)


def target_name(cells: Cells, given: GivenRoles) -> str:
    """The one that is given, or else the last column that has no other part to play."""
    usable = [
        column.name
        for column in cells.columns
        if column.name not in (given.count, given.weight, given.group)
        and (column.role not in ("ignore", "hidden") or given.is_wanted(column.name))
    ]
    if not (target := given.target or _first(reversed(usable))):
        raise TableError("No column is left to be the target. The table needs a target and a feature.")
    if target in given.ignore:
        raise OptionError(
            f"Column {quoted(target)} is the target and also in {option_text('ignore')}. "
            f"Name another {option_text('target')}, or drop that option."
        )
    return target


def find_count(columns: Mapping[str, Evidence], given: GivenRoles) -> str | None:
    """A column named like `count`, of whole numbers, beside categories whose combinations never repeat."""
    free = [each for name, each in columns.items() if name != given.weight and each.column.role != "hidden"]
    named = [each for each in free if _COUNT_NAME.fullmatch(each.name) or _AMOUNT_NAME.fullmatch(each.name)]
    if len(named) != 1 or not _are_counts(counts := named[0]):
        return None
    if counts.name in (given.target, given.group, *given.ignore) or given.is_wanted(counts.name):
        return None
    # Row labels would make any rows differ. A column that is ignored may still be what tells two rows apart.
    others = [each for each in free if each is not counts and not (each.all_differ and _labels_rows(each))]
    crossed = [each for each in others if each.name in given.categorical or _are_levels(each)]
    if len(crossed) < 2 or any(each not in crossed and each.name not in given.ignore for each in others):
        return None
    if pl.DataFrame({each.name: each.found.index for each in crossed}).is_duplicated().any():
        return None
    if _AMOUNT_NAME.fullmatch(counts.name) and 2 * len(counts.rows) <= prod(each.distinct for each in crossed):
        return None  # so few of the combinations may all differ by chance
    before = crossed[-1]
    follows_outcome = before.examples.str.contains(_YES_OR_NO).all() or _CLASS_NAME.fullmatch(before.name)
    is_plain = follows_outcome or counts.name in _ONLY_COUNTS
    if counts.name == target_name(counts.types.cells, given) and not is_plain:
        raise TableError(
            f"The last column, {quoted(counts.name)}, could be the number to predict or the number of rows that each "
            f"row stands for. Give {option_text('target', counts.name)}, or {option_text('count', counts.name)} to "
            f"predict {quoted(before.name)}."
        )
    return counts.name


def decide_target(column: Evidence, given: GivenRoles) -> Decision:
    """Numbers give a regression tree, unless they only number the classes."""
    if column.name in given.numeric:
        return Decision("numbers")
    if column.name in given.categorical:
        return Decision("categories")
    if given.target is None and not given.is_wanted(column.name) and (content := _unlike_a_target(column)):
        raise TableError(
            f"The last column, {quoted(column.name)}, looks like {content}. "
            f"Name the column to predict with {option_text('target')}, even if it is this one."
        )
    candidate = column.candidate
    if column.column.categorical or not candidate or candidate.first.kind in TIME_KINDS or not _are_amounts(column):
        return Decision("categories")
    values = np.unique(candidate.known)
    if candidate.strays_are_infinite or (values != values.round()).any():
        return Decision("numbers")
    are_close = float(np.ptp(values)) < (5 if column.naming == "measure" else 10)
    are_labels = _CLASS_NAME.fullmatch(column.name) and 2 * len(values) <= column.sample_count
    return Decision("categories", "numbered classes") if are_close or are_labels else Decision("numbers")


def decide_features(columns: Sequence[Evidence], given: GivenRoles, target: Column) -> dict[str, Decision]:
    decisions = {each.name: _decide(each, given, target) for each in columns}
    if not any(each.is_feature for each in decisions.values()):
        for name, decision in reversed(decisions.items()):
            if decision.doubtful:
                decisions[name] = Decision(decision.doubtful)
                break
    features = [each for each in columns if decisions[each.name].is_feature]
    if _is_small_file_of_codes(features):
        for each in features:
            if decisions[each.name].role == "numbers" and not (each.column.numeric or each.name in given.numeric):
                decisions[each.name] = Decision("categories", "small codes")
    return decisions


def find_group(columns: Sequence[Evidence], decisions: Mapping[str, Decision], given: GivenRoles) -> str | None:
    """The one that is given, or else an identifier that repeats. A person's comes before a thing's."""
    if given.group:
        return given.group
    repeating = [
        each
        for each in columns
        if decisions[each.name].role == "identifier" or (decisions[each.name].role == "ignored" and _identifies(each))
        if not each.all_differ and each.distinct >= _FEWEST_GROUPS and not is_part_of_a_name(each.name)
    ]
    return _first(each.name for each in sorted(repeating, key=lambda each: each.naming in ("noun", "unit")))


def _decide(column: Evidence, given: GivenRoles, target: Column) -> Decision:
    name, declared = column.name, column.column
    if name in given.ignore:
        return Decision("ignored")
    if name in given.numeric or name in given.categorical:
        return Decision("numbers" if name in given.numeric else "categories", "as given")
    is_numeric = not declared.categorical and (declared.numeric or _are_amounts(column))
    usual: Literal["numbers", "categories"] = "numbers" if is_numeric else "categories"
    if name in given.keep:
        return Decision(usual)
    if declared.role == "hidden":
        return Decision("hidden")
    if not column.filled.any() and not declared.values:
        return Decision("empty")
    if not declared.order and (evidence := _identifies(column)):
        return Decision("identifier", evidence)
    if name == given.group:
        return Decision("group")
    if evidence := _counts_off(column):
        return Decision("identifier", evidence, usual)
    if usual == "categories" and not declared.order and _is_mostly_unique(column):
        reason: Reason = "identifier" if column.is_first and column.all_differ else "mostly-unique"
        return Decision(reason, doubtful=usual if column.distinct < _MANY_VALUES else None)
    if _is_filled_for_one_outcome(column, target):
        return Decision("one-outcome", doubtful=usual)
    return Decision(usual)


def _identifies(column: Evidence) -> str | None:
    """What shows that the column tells people or things apart, whether or not its values repeat."""
    candidate, numbers = column.candidate, column.whole_numbers
    is_parsed = candidate is not None and not len(candidate.stray_rows)
    if is_parsed and column.naming != "key" and (numbers is None or np.median(numbers) < 0):
        return None  # fractions, amounts, dates and numbers below zero are measured
    if _name_fits(column):
        return "by its name"
    if numbers is None:
        content = identifying_content(column.examples)
    else:
        content = "long numbers" if _are_long_numbers(column) else None
    # A sum may have many digits, and a quarter may be Q42010.
    return None if column.naming == "measure" and content in ("long numbers", "long codes") else content


def _name_fits(column: Evidence) -> bool:
    """Whether the name is an identifier's, and the values bear it out. `phone` may also hold yes and no."""
    match column.naming:
        case "key":
            return column.distinct > 2 or not column.mostly(_YES_OR_NO)
        case "contact":
            return column.mostly(r"(\d[-. ()*]*){7}")
        case "address":
            return (
                column.whole_numbers is None and column.distinct > 2 and column.mostly(r"@|\d.*\D|\D.*\d|[市区县]|, ")
            )
        case "person" | "unit" if _TRIAL_PERSON.fullmatch(column.name) and column.mostly(r"\d|^[A-Z]{1,2}$"):
            return column.distinct > 2
        case "person" if column.mostly(r"\d{3}"):  # a smaller number may say how many owners or guests there were
            return column.distinct > 2
        case "person" if column.is_in_blocks or (column.whole_numbers is None and not _are_amounts(column)):
            return _are_several(column)
        case "person" | "noun" | "unit" if column.naming == "noun" or _could_be_a_numbering(column):
            return _are_many(column) or (column.distinct >= _FEWEST_GROUPS and column.is_in_blocks)
        case "serial":
            return column.all_differ and (column.is_first or column.mostly(r"\d"))
    return False


def _could_be_a_numbering(column: Evidence) -> bool:
    """Codes, or numbers that are long, in blocks or use half of their range. How many staff there are is none."""
    if (numbers := column.whole_numbers) is None:
        return column.mostly(r"\d")
    return column.mostly(r"\d{3}") or column.is_in_blocks or 2 * column.distinct > float(np.ptp(numbers))


def _are_long_numbers(column: Evidence) -> bool:
    """Eight digits or more, and all as long as each other or led by 0 or +, as telephone and account numbers are."""
    numbers = column.whole_numbers
    if numbers is None or numbers.min() < 1e7:
        return False
    if column.mostly(r"^[0+]"):
        return True
    is_day = column.mostly(r"^(19|20)\d\d(0[1-9]|1[0-2])[0-3]\d")
    is_rounded = 2 * np.count_nonzero(numbers % 1000 == 0) > len(numbers)
    is_one_length = len(f"{numbers.min():.0f}") == len(f"{numbers.max():.0f}")
    return is_one_length and column.distinct > 2 and not is_day and not is_rounded


def _counts_off(column: Evidence) -> str | None:
    """Whether it runs 1, 2, 3 down the rows, or 1, 1, 2, 2 as a study's subjects do, and is named for no measure."""
    numbers, rows = column.whole_numbers, column.rows
    if numbers is None or column.naming == "measure" or len(numbers) < _FEWEST_VALUES or numbers.max() > rows[-1] + 1:
        return None
    ordered = np.sort(numbers) if column.is_first and len(numbers) >= _MANY_VALUES else numbers  # it may be shuffled
    if any(np.array_equal(ordered, each + start) for each in (rows, np.arange(len(rows))) for start in (0, 1)):
        return "row numbers"
    if numbers[0] != 1 or not _FEWEST_GROUPS <= numbers[-1] <= len(numbers) / 2:
        return None
    is_time = re.search("(?i)day|[天日]", column.name)
    return "numbered blocks of rows" if not is_time and np.isin(np.diff(numbers), (0, 1)).all() else None


def _is_mostly_unique(column: Evidence) -> bool:
    """Whether it has many values, and most rows hold a rare one."""
    samples = column.samples
    are_rare = 2 * samples[samples < FEWEST_ROWS_OF_A_VALUE].sum() > samples.sum()
    return len(samples) >= _FEWEST_VALUES and _are_many(column) and (are_rare or len(samples) > limits.BRANCHES)


def _unlike_a_target(column: Evidence) -> str | None:
    """What a column looks like, if nobody would predict it. A few classes may well be under the heading `Name`."""
    candidate = column.candidate if _are_amounts(column) else None
    if candidate and candidate.first.kind in TIME_KINDS:
        return "dates or times" if _are_many(column) else None
    if candidate and column.naming not in ("key", "contact", "person", "noun", "unit"):
        return None
    if _are_several(column) and _identifies(column):
        return "names or identifiers"
    is_text = not candidate and column.distinct >= _MANY_VALUES
    return "names or free text" if is_text and _is_mostly_unique(column) else None


def _are_several(column: Evidence) -> bool:
    return column.distinct > _FEWEST_VALUES or column.all_differ


def _are_many(column: Evidence) -> bool:
    """Too many values for classes: twenty, or one for each row."""
    return column.distinct >= _MANY_VALUES or column.all_differ


def _is_filled_for_one_outcome(column: Evidence, target: Column) -> bool:
    """Then it was filled in after the event, as a reason for leaving is."""
    if not isinstance(target, Categorical) or column.filled.all():
        return False
    outcomes = target.codes[column.filled]
    if not len(outcomes) or (outcomes != outcomes[0]).any():
        return False
    by_chance = np.mean(target.codes == outcomes[0]) ** len(outcomes)
    return bool(by_chance < 1e-6)


def _are_amounts(column: Evidence) -> bool:
    """Whether it holds numbers, dates or times to cut by size. A few stray words among them are errors."""
    candidate = column.candidate
    if candidate is None or not len(known := candidate.known):
        return False
    if candidate.first.kind == "number" and candidate.has_codes:
        return False
    if _CODE_NAME.fullmatch(column.name) and column.whole_numbers is not None:
        return False
    if candidate.strays_are_infinite:
        return True
    if not len(candidate.stray_rows) and not candidate.has_suffixes:
        return candidate.first.kind in ("date", "datetime") or bool(
            ((known != known.min()) & (known != known.max())).any()
        )
    # 36 months and 60 months are categories, and so are 0, 1, 2 and 3+.
    different = len(np.unique(known))
    strays_repeat = candidate.stray_texts.is_duplicated().any()
    if different <= _FEWEST_VALUES or (strays_repeat and different <= _MANY_VALUES and natural_order(column.examples)):
        return False
    return _has_few_strays(candidate, different)


def _has_few_strays(candidate: NumericCandidate, different: int) -> bool:
    """Tickets such as 3101 and PC 175 have too many different words, and weights in g and in kg too many rows."""
    strays, words, known = len(candidate.stray_rows), candidate.stray_texts.n_unique(), len(candidate.known)
    return 10 * strays <= known or (4 * strays <= known and words <= 10) or (different > _MANY_VALUES and words <= 3)


def _are_counts(column: Evidence) -> bool:
    """A few cells that are not numbers do not stop it: they are mistakes in a column of counts, and are reported."""
    if column.candidate is None or column.candidate.first.kind != "number":
        return False
    whole = [each.numbers[~np.isnan(each.numbers)] for each in column.candidate.readings.values()]
    known = min(whole, key=lambda numbers: np.count_nonzero(numbers != numbers.round()))
    is_mostly_known = 5 * len(known) >= 4 * len(column.rows) and len(known) > 1
    if not is_mostly_known or not known.any() or not ((known >= 0) & (known == known.round())).all():
        return False
    return not np.array_equal(known, np.arange(len(known)) + 1)  # n may only number the rows


def _labels_rows(column: Evidence) -> bool:
    return column.is_first or column.candidate is None or _identifies(column) is not None


def _are_levels(column: Evidence) -> bool:
    return column.column.categorical or not _are_amounts(column) or _are_small_codes(column)


def _are_small_codes(column: Evidence) -> bool:
    """At most four consecutive whole numbers from 0 or 1, repeated, as when 1, 2, 3 stand for sunny, cloudy, rainy."""
    if (numbers := column.whole_numbers) is None or numbers.max() > 4:
        return False
    values = np.unique(numbers).tolist()
    return len(values) < len(numbers) and values in ([0, 1, 2, 3][: len(values)], [1, 2, 3, 4][: len(values)])


def _is_small_file_of_codes(features: Sequence[Evidence]) -> bool:
    """In a textbook's file whose features are all codes, the numbers stand for words."""
    if not features or not features[0].types.cells.from_file:
        return False
    return features[0].sample_count <= SMALL_TABLE_ROWS and all(map(_are_small_codes, features))


def _first(names: Iterable[str]) -> str | None:
    return next(iter(names), None)

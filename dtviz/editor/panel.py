"""What the editor says about one node: its rule and figures, its candidates, and one column in detail."""

from collections.abc import Iterator
from functools import cached_property
from math import ceil, floor
from typing import Any

import numpy as np

from dtviz.diagram.content.choices import is_textbook_tree
from dtviz.diagram.content.describe import Describer
from dtviz.diagram.content.formatting import percent_text
from dtviz.errors import DtvizError, OptionError
from dtviz.graphics.charts import round_steps
from dtviz.graphics.colors import ink_on, mix
from dtviz.learn.criteria import Array
from dtviz.learn.grower.nodes import OTHER
from dtviz.learn.skew import median_and_quartiles
from dtviz.learn.working.scoring import LOWEST_WINS, Candidate, RowSet
from dtviz.steering import Steering
from dtviz.table.model import Categorical, Numeric
from dtviz.table.values import TIME_KINDS, Kind, Label, number_text
from dtviz.tree.route import branches_taken
from dtviz.tree.rules import conditions_to
from dtviz.tree.splits import branches_of, feature_of, name_of
from dtviz.tree.values import ClassValue, MeanValue
from dtviz.tree.walk import is_leaf

Part = dict[str, Any]

_MOST_LISTED = 200
_MOST_SIDES = 4
_MOST_BARS, _MOST_STOPS, _MOST_POINTS = 40, 250, 250
# A few far values would squeeze all the rest into one bar. Up to this share at each end joins the end bars.
_TAIL = 0.005
# An axis of dates that is longer than this is marked by the calendar.
_MONTHS_FROM_DAYS = 62
# Round lengths of time, in seconds.
_ROUND_TIMES = (1, 5, 15, 60, 300, 900, 1800, 3600, 7200, 10800, 21600, 43200, 86400)


class NodePanel:
    """Makes the panel's parts as plain data for templates/editor/panel.js, with every figure already worded."""

    def __init__(self, editor: Steering, describer: Describer, node: int) -> None:
        self._editor, self._working, self.node = editor, editor.working(node), node
        self._tree, self._labeller, self._wording = describer.tree, describer.labeller, describer.wording
        self._words, self._measure = describer.words, describer.labeller.measure
        self._above, self._is_textbook = conditions_to(self._tree, node), is_textbook_tree(describer.info)

    def parts(self, feature: str | None) -> Part:
        """The node, and in detail the best split on `feature`. Without one, its own split or else the best of all."""
        best = next((each for each in self._working.ranked() if feature in (None, each.feature)), None)
        shown = best if feature else self._current or best
        details = {"column": self._column(shown.feature), "trial": self._trial(shown)} if shown else {}
        return {"node": self._node, **details}

    def trial(self, feature: str | None, at: Any) -> Part:
        """The figures of a split that has not been made."""
        try:
            name = feature or ""
            candidate = self._editor.tried(self._working, name, self.in_editors_terms(name, at))
        except DtvizError as error:
            return {"problem": str(error)}
        if sum(bool(len(branch.rows)) for branch in candidate.branches) < 2:
            return {"problem": self._words("editor.one_side")}
        return self._trial(candidate, at)

    def in_editors_terms(self, feature: str, at: Any) -> Any:
        """Lists of codes as lists of categories. One is left unnamed if some values are rare or have no rows here."""
        column = self._working.table.columns.get(feature)
        if not isinstance(column, Categorical) or not isinstance(at, list):
            return at
        codes = [code for group in at for code in (group if isinstance(group, list) else [None])]
        are_known = all(type(code) is int and 0 <= code < len(column.values) for code in codes)
        if not are_known or len(set(codes)) < len(codes):
            raise OptionError("Those are not this column's values. Load the page again.")
        groups = [[column.values[code] for code in group] for group in at]
        rest = next((group for group in groups if any(value is OTHER for value in group)), None)
        if rest is None and 0 < sum(map(len, groups)) < len(column.values):
            rest = max(groups, key=len)
        return [group for group in groups if group is not rest]

    def candidates(self) -> list[Part]:
        ranked = self._working.ranked()[:_MOST_LISTED]
        most = max((each.merit for each in ranked), default=0)
        records = []
        for candidate in ranked:
            (text, place), sides = self._summary(candidate), self._sides(candidate)
            sides = sides[::-1] if place else sides
            records.append(
                {
                    "feature": candidate.feature,
                    "name": self._wording.name(candidate.feature),
                    "text": text,
                    "sides": " | ".join(sides[:_MOST_SIDES] + ["…"] * (len(sides) > _MOST_SIDES)),
                    "gain": self._gain(candidate),
                    "share": max(candidate.merit, 0) / most if most > 0 else 0,
                    "couldBeChance": candidate.could_be_chance,
                }
            )
        return records

    def _summary(self, candidate: Candidate) -> tuple[str, int]:
        """A split in a few words, and the branch that they describe: the lower side, or that with fewer values."""
        tests, place = candidate.tests, 0
        if len(tests) != 2:
            return self._words("editor.branches", count=len(tests)), place
        if isinstance(candidate.column, Categorical):
            listed = [self._wording.branch_values(candidate.feature, test, self._above) for test in tests]
            place = min((0, 1), key=lambda each: (listed[each][1], len(listed[each][0]), tests[each].negated))
        return self._branch_text(candidate, place), place

    def _sides(self, candidate: Candidate) -> list[str]:
        """The figure of each branch that has rows. Rates and means come from sums that the scoring has made."""
        measure, table = self._measure, self._working.table
        if measure is None or measure.kind == "median":
            return [self._group(branch)["figure"] for branch in candidate.branches if len(branch.rows)]
        lines = candidate.totals.tolist()
        if table.is_regression:
            return [measure.text(self._working.mean + residuals / weight) for weight, residuals in lines if weight]
        positive = table.classes.values.index(self._wording.positive)
        return [measure.text(counts[positive] / sum(counts)) for counts in lines if any(counts)]

    @cached_property
    def _node(self) -> Part:
        words, group = self._words, self._group(self._working)
        title = self._measure.title if self._measure else words("editor.commonest")
        return {
            "id": self.node,
            "name": name_of(self._tree, self.node) or "",
            "rule": self._wording.rule(self._above, long=not self._is_textbook) or words("viewer.all_rows"),
            "group": group,
            "facts": self._wording.join([title, group["rows"]], "facts"),
            "isLeaf": is_leaf(self._tree, self.node),
            "sidesTitle": title,
            "gainTitle": self._gain_title,
            "candidates": self.candidates(),
        }

    @cached_property
    def _current(self) -> Candidate | None:
        if is_leaf(self._tree, self.node) or not len(self._working.rows):
            return None
        return self._working.split(feature_of(self._tree, self.node), list(branches_of(self._tree, self.node).values()))

    def _column(self, feature: str) -> Part:
        column, part = self._working.table.columns[feature], {"feature": feature, "name": self._wording.name(feature)}
        if not isinstance(column, Numeric):
            return part
        histogram = _Histogram(self._working, column)
        bars = [
            {
                "low": low,
                "high": high,
                "parts": self._stack(rows),
                "text": "{figure} · {rows}".format(**self._group(rows)),
            }
            for low, high, rows in histogram.bars()
        ]
        # The best split may only part the missing values from the rest, and then it has no curve.
        best = self._working.candidate(feature)
        any_cut = best if best.threshold is not None else self._editor.tried(self._working, feature, histogram.low)
        chart = {"low": histogram.low, "high": histogram.high, "step": histogram.step, "ticks": histogram.ticks()}
        marked = {} if best.threshold is None else {"best": [best.threshold, number_text(best.threshold, column.kind)]}
        return part | chart | {"bins": bars, "curve": histogram.gains(any_cut, best.threshold)} | marked

    def _trial(self, candidate: Candidate, at: Any = None) -> Part:
        """Branches of categories keep the order of `at`, so that they do not change places under the user's hand."""
        column, cut = candidate.column, candidate.threshold
        branches = [
            {"text": self._branch_text(candidate, place), **self._group(branch)}
            for place, branch in enumerate(candidate.branches)
        ]
        if isinstance(column, Categorical):
            for branch, categories in zip(branches, self._categories(candidate, column), strict=True):
                branch["categories"] = categories
                if len(categories) == 1 and categories[0]["rows"] == branch["rows"]:
                    branch["text"] = categories[0]["text"]
            branches = [branch for branch in branches if branch["categories"]]
            places = {code: place for place, group in enumerate(at if isinstance(at, list) else ()) for code in group}
            branches.sort(key=lambda branch: places.get(branch["categories"][0]["code"], 0))
            if not places and not column.order and not self._is_textbook:
                branches.sort(key=lambda branch: branch["order"])
        verdict = [f"{self._gain_title} {self._gain(candidate)}"]
        verdict += [self._words("editor.could_be_chance")] * candidate.could_be_chance
        return {
            "branches": branches,
            "at": [[each["code"] for each in branch.get("categories", ())] for branch in branches],
            "cut": cut,
            "cutText": None if cut is None else number_text(cut, column.kind),
            "verdict": self._wording.join(verdict, "facts"),
            "isMove": self._current is not None and self._current.feature == candidate.feature,
            "isCurrent": self._current is not None and _is_same_split(candidate, self._current),
        }

    def _categories(self, candidate: Candidate, column: Categorical) -> list[list[Part]]:
        """Each branch's categories that have rows here: in their own order, or else with like ones together."""
        sides = branches_taken(Categorical(column.name, column.values, np.arange(len(column.values))), candidate.tests)
        members = _places_by_key(column.codes[self._working.rows], len(column.values))
        records = []
        for code in column.order or range(len(column.values)):
            if len(members[code]):
                value = column.values[code]
                text = self._words("editor.rare") if value is OTHER else self._wording.value(column.name, value)
                records.append({"code": code, "text": text, **self._group(self._working.part(members[code]))})
        if not column.order:
            records.sort(key=lambda each: each["order"])
        return [[each for each in records if sides[each["code"]] == side] for side in range(len(candidate.tests))]

    def _branch_text(self, candidate: Candidate, place: int) -> str:
        return self._wording.branch(candidate.feature, candidate.tests[place], self._above)

    @cached_property
    def _gain_title(self) -> str:
        criterion = self._working.criterion.replace("-", "_")
        return self._words(f"editor.{criterion}" if self._is_textbook else "editor.explained")

    def _gain(self, candidate: Candidate) -> str:
        """The figure that a student works out, or else the share of the node's impurity that the split removes."""
        if self._is_textbook:
            return self._wording.figure(candidate.score)
        return f"{candidate.decrease / (self._working.impurity(self._working.criterion) or 1):.1%}"

    def _group(self, rows: RowSet) -> Part:
        """The size of some rows, and their rate, mean or commonest class in the picture's colour."""
        table, measure, theme = rows.table, self._measure, self._labeller.theme
        samples = (rows.weights if table.weights is None else rows.weights / table.weights[rows.rows]).sum().item()
        facts = [self._wording.rows(samples)]
        order, figure, color = [0.0], "–", mix(theme.ink, theme.background, 0.08)
        if samples and measure and (number := measure.of(self._value(rows, samples))) is not None:
            order, figure, color = [-number], measure.text(number), measure.color(number)
            if not self._labeller.shading and self._wording.positive is not None:
                color = mix(self._labeller.colors[self._wording.positive], theme.background, 0.12 + 0.88 * number)
        elif samples and not table.is_regression:
            code, share = int(np.argmax(rows.counts)), max(rows.counts) / rows.samples
            label, order = table.classes.values[code], [code, -share]
            figure, color = f"{self._wording.outcome(label)} {percent_text(share)}", self._labeller.colors[label]
        if samples and self._is_textbook:
            impurity = "gini" if self._working.criterion == "gini" else "entropy"
            facts.append(self._words(f"editor.{impurity}_of", value=self._wording.figure(rows.impurity(impurity))))
        texts = {"figure": figure, "rows": self._wording.join(facts, "facts")}
        return texts | {"order": order, "color": color, "ink": ink_on(color)}

    def _value(self, rows: RowSet, samples: float) -> ClassValue | MeanValue:
        if self._measure and self._measure.kind == "median":
            return MeanValue(median=median_and_quartiles(rows.table, rows.rows, rows.weights, samples)[0])
        if rows.table.is_regression:
            return MeanValue(mean=rows.mean)
        return ClassValue(counts=dict(zip(rows.table.classes.values, rows.counts, strict=True)))

    def _stack(self, rows: RowSet) -> list[tuple[float, str]]:
        """A bar's parts from the bottom up, the class of interest first. A numeric target colours the whole bar."""
        if rows.table.is_regression:
            return [(rows.samples, self._group(rows)["color"])]
        sizes: list[tuple[Label, float]] = list(zip(rows.table.classes.values, rows.counts, strict=True))
        sizes.sort(key=lambda each: each[0] != self._wording.positive)
        return [(size, self._labeller.colors[label]) for label, size in sizes if size]


def _is_same_split(one: Candidate, other: Candidate) -> bool:
    """Whether they have the same cut, or make the same groups of categories in any order."""
    if one.feature != other.feature or isinstance(one.column, Numeric):
        return (one.feature, one.threshold) == (other.feature, other.threshold)
    first, second = ({branch.rows.tobytes() for branch in each.branches if len(branch.rows)} for each in (one, other))
    return first == second


class _Histogram:
    """A numeric column among a node's rows: its bars, its axis, and the gain at each cut.

    The bars have a round width. Each holds the values above its low end and up to its high one, as a branch would.
    `step` is the round distance by which a cut is dragged.
    """

    def __init__(self, node: RowSet, column: Numeric) -> None:
        numbers = column.numbers[node.rows]
        known = ~np.isnan(numbers)
        self._rows, self._numbers, self._kind = node.part(known), numbers[known], column.kind
        least, most = (self._numbers.min().item(), self._numbers.max().item()) if len(self._numbers) else (0, 0)
        low, high = np.quantile(self._numbers, [_TAIL, 1 - _TAIL]).tolist() if most > least else (least, least + 1)
        if not 0 < high - low < (most - least) / 1.5 and most > least:
            low, high = least, most
        finest = 1 if (self._numbers == np.rint(self._numbers)).all() else 0
        self.step = max(_round_length(high - low, _MOST_STOPS, self._kind), finest)
        width = max(_round_length(high - low, _MOST_BARS, self._kind), finest)
        first = ceil(low / width) - 1 if width == finest else floor(low / width)
        self._edges = np.array([float(f"{each * width:.15g}") for each in range(first, ceil(high / width) + 1)])
        # A bar of one whole number stands over that number.
        self._shift = 0.5 if width == finest else 0
        self.low, self.high = self._edges[0].item() + self._shift, self._edges[-1].item() + self._shift

    def bars(self) -> Iterator[tuple[float, float, RowSet]]:
        """The two ends and the rows of each bar that has any."""
        places = np.searchsorted(self._edges[1:-1], self._numbers).astype(np.int8)
        for place, rows in enumerate(_places_by_key(places, len(self._edges) - 1)):
            if len(rows):
                low, high = (self._edges[place : place + 2] + self._shift).tolist()
                yield low, high, self._rows.part(rows)

    def ticks(self) -> list[tuple[float, str]]:
        is_dated = self._kind in ("date", "datetime")
        if is_dated and self.high - self.low > _MONTHS_FROM_DAYS:
            return _first_days_of_months(self.low, self.high)
        most = 3 if is_dated else 7
        length = max(_round_length(self.high - self.low, most, self._kind), self.step)
        numbers = (
            float(f"{each * length:.15g}") for each in range(ceil(self.low / length), floor(self.high / length) + 1)
        )
        kind = "date" if self._kind == "datetime" and length >= 1 else self._kind
        return [(number, f"{number:,.12g}" if kind == "number" else number_text(number, kind)) for number in numbers]

    def gains(self, candidate: Candidate, best: float | None) -> list[tuple[float, float]]:
        """Evenly spread cuts and the `best`, each with what it takes off the algorithm's impurity."""
        spread = np.linspace(self.low, self.high, _MOST_POINTS)
        if (curve := candidate.curve_at(spread if best is None else np.append(spread, best))) is None:
            return []
        node = candidate.node
        gains = node.impurity(node.criterion) - curve.scores if node.criterion in LOWEST_WINS else curve.scores
        return list(zip(curve.cuts.tolist(), gains.tolist(), strict=True))


def _places_by_key(keys: Array, count: int) -> list[Array]:
    """For each key from 0 to `count`, the places where it stands."""
    order = np.argsort(keys, kind="stable")
    return np.split(order, np.searchsorted(keys[order], np.arange(count)))[1:]


def _first_days_of_months(low: float, high: float) -> list[tuple[float, str]]:
    first, last = np.array([floor(low), floor(high)], "datetime64[D]").astype("datetime64[M]")
    month = np.timedelta64(1, "M")
    months = np.arange(first + month, last + month, month)
    step = next((each for each in (1, 2, 3, 6) if len(months) <= 5 * each), 0) or 12 * ceil(len(months) / 72)
    months = months[months.astype(int) % step == 0]
    texts = np.datetime_as_string(months, "M" if step < 12 else "Y")
    return list(zip(months.astype("datetime64[D]").astype(float).tolist(), texts.tolist(), strict=True))


def _round_length(span: float, most: int, kind: Kind) -> float:
    """A round number that goes into the span no more than `most` times."""
    if kind in TIME_KINDS and span / most < 1:
        return next(each for each in _ROUND_TIMES if each >= span / most * 86400) / 86400
    return round_steps(0, span, most)[1]

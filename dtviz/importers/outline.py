"""Reading an outline: a tree as a person types it, which docs/steering.md describes.

Its graph holds just what was typed, and each node's line, so that `learn.outlines` can check it against a table.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import inf
from typing import Any, NamedTuple

import networkx as nx

from dtviz.errors import DtvizError, TreeError, quoted, unknown
from dtviz.importers.branch_keys import OP_OF, among, note_kind, read_amount, read_question
from dtviz.importers.indented import Line, indented_lines, nested_lines, split_indent
from dtviz.importers.tree_file import ImportOptions, TreeFile
from dtviz.table.values import Kind, Label
from dtviz.tree.algorithms import ALGORITHMS
from dtviz.tree.builder import TreeBuilder, recognise_date_parts, set_info
from dtviz.tree.info import TreeInfo, classes_of, info_of
from dtviz.tree.predict import date_columns
from dtviz.tree.schema import check_tree
from dtviz.tree.splits import LIST_OPS, UPPER_BOUND_OPS, BranchTest, Split, features_asked
from dtviz.tree.values import ClassValue, MeanValue

SETTINGS = ("target", "algorithm", "criterion", "classes", "count", "weight", "group", "missing", "zone")
_SETTING_NAMES = {name: name for name in SETTINGS} | {"目标": "target", "算法": "algorithm", "权重": "weight"}
_PEEKED_LINES = 30
_CRITERIA = ("gain", "gain-ratio", "gini")

# The patterns below are matched against a line's `Typed.plain`, where this stands for each quoted character.
_QUOTE = "\ue000"
_QUOTED = re.compile(r'(?<![^\s,，、:：>→=≠\[【?？])(?:"(?:[^"\\]|\\.)*+"|“[^“”]*+”|＂[^＂]*+＂|「[^「」]*+」)')
_PLAIN_FORMS = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "、【】。\u3000≦≧⩽⩾\ue000", ",[]. ≤≥≤≥_"
)
_ARROW = re.compile(r"(?:--?|—{1,2}|–)[>》]|[→⟶➔➜⇒]")
# What serves in a line without an arrow, the likeliest first. The colon of 9:30 is the last resort.
_STAND_INS = tuple(map(re.compile, [r"(?<![0-9]):|:(?![0-5][0-9])", r"(?<!^)==?>|- >", ":"]))
_COMMENT = re.compile(r"^#|^```|\s#(\s|$)")
_NOTE = re.compile(r"\[([^\[\]]*)\]$")
_NAME = re.compile(f"(?<!{_QUOTE}){_QUOTE}++$")
_DOTS = re.compile(r"\.{3,}|[…⋯]+")
_ELSE = re.compile(r"(?i)else|otherwise|否则|其余")
_YES, _NO = re.compile("(?i)yes|y|true|是"), re.compile("(?i)no|n|false|否")
_MISSING = re.compile(r"(?i)(?:^|\sor\s|,\s?|或)(?:missing|缺失)$")
_BOUND = re.compile(r"<=|>=|=<|=>|[<>≤≥]|[大小]于(?:或?等于)?")
_SIGNS = {"<=": "≤", ">=": "≥"}
# A comma between brackets, as in (0, 5], separates nothing.
_ITEM = re.compile(r"(?:[(\[][^()\[\]]*+[)\]]|[^,])++")
# Nor does that of 1,000+, though 100,200 alone is a list.
_THOUSANDS = re.compile(r"(?<=[0-9]),(?=[0-9]{3}(?![0-9]))")
_NUMBER = re.compile(r"[-+]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]{1,3})?")


class _Problem(Exception):
    """What is wrong with a line, and how to fix it."""

    def __init__(self, line: int, advice: str) -> None:
        super().__init__(f"line {line}: {advice}")


@dataclass(frozen=True)
class Typed:
    """Some of a line. `plain` is as long as `text`, with plain punctuation, and with the quoted parts hidden."""

    text: str
    plain: str

    @classmethod
    def of(cls, text: str) -> "Typed":
        plain, parts, end = text.translate(_PLAIN_FORMS), [], 0
        for found in _QUOTED.finditer(text):
            parts += [plain[end : found.start()], _QUOTE * len(found[0])]
            end = found.end()
        return cls(text, "".join(parts) + plain[end:])

    def __getitem__(self, span: slice) -> "Typed":
        """A part, without the spaces around it."""
        text, plain = self.text[span], self.plain[span]
        start, end = len(plain) - len(plain.lstrip()), len(plain.rstrip())
        return Typed(text[start:end], plain[start:end])

    @property
    def is_quoted(self) -> bool:
        return bool(self.plain) and not self.plain.strip(_QUOTE)

    @property
    def value(self) -> str:
        if not self.is_quoted:
            return self.text
        try:
            return json.loads(self.text, strict=False)
        except ValueError:  # other quotes, or a backslash that escapes nothing
            return self.text[1:-1]

    def items(self) -> list["Typed"]:
        plain = _THOUSANDS.sub("_", self.plain) if self.plain.strip("0123456789, ") else self.plain
        return [part for found in _ITEM.finditer(plain) if (part := self[found.start() : found.end()]).text]


class _Node(NamedTuple):
    """What follows a line's arrow. `reason` says what the node is if it has no lines under it."""

    reason: str
    said: Typed | None
    name: str | None
    note: str | None


def is_outline(file: TreeFile) -> bool:
    """Whether a file is called .tree, or opens with a question that has a branch under it."""
    if file.suffix == ".tree":
        return True
    try:
        lines = _settings_and_lines(file.rough_text.splitlines()[:_PEEKED_LINES], "")[1]
    except (_Problem, DtvizError):
        return False
    if len(lines) < 2 or lines[1].parent != 0 or _node(Typed.of(lines[0].text)).reason != "grow":
        return False
    return _arrow(Typed.of(lines[1].text)) is not None


def read_outline(file: TreeFile, options: ImportOptions) -> nx.DiGraph:
    return outline_tree(file.text, file.name)


def outline_tree(text: str, source: str = "The outline") -> nx.DiGraph:
    """The tree as it is typed, with no figures. `source` names the text in messages."""
    try:
        settings, lines = _settings_and_lines(re.split(r"\r\n?|\n", text), source)
        if not lines:
            raise TreeError(f"{source} is empty. Type a question such as Outlook?, and its branches under it.")
        tree = _OutlineReader(lines, settings).tree(source)
    except _Problem as problem:
        raise TreeError(f"{source}, {problem}") from None
    check_tree(tree)
    return tree


def _settings_and_lines(texts: Sequence[str], source: str) -> tuple[dict[str, Typed], list[Line]]:
    settings: dict[str, Typed] = {}
    numbered: list[tuple[int, str]] = []
    for number, text in enumerate(texts, 1):
        content = split_indent(text)[1]
        indent, typed = text[: len(text.rstrip()) - len(content)], Typed.of(content)
        if comment := _COMMENT.search(typed.plain):
            typed = typed[: comment.start()]
        if typed.text and (numbered or not _read_setting(typed, number, settings)):
            numbered.append((number, indent + typed.text))
    return settings, _with_nodes_beside_branches(indented_lines(numbered, source), source)


def _with_nodes_beside_branches(lines: list[Line], source: str) -> list[Line]:
    """A node may stand on a line of its own, under its branch."""
    joined: list[tuple[int, int, str]] = []
    depths: list[int] = []
    for place, line in enumerate(lines):
        depths.append(0 if line.parent is None else depths[line.parent] + 1)
        above = lines[line.parent] if line.parent else None
        if above and above.children == [place] and joined[-1][2] == above.text and not _arrow(Typed.of(line.text)):
            branch = Typed.of(above.text)
            if not (arrow := _arrow(branch)) or arrow.end() == len(branch.plain):
                joined[-1] = (*joined[-1][:2], f"{above.text} {'' if arrow else '-> '}{line.text}")
                continue
        joined.append((line.number, depths[-1], line.text))
    return nested_lines(joined, source)


def _read_setting(typed: Typed, number: int, settings: dict[str, Typed]) -> bool:
    key, colon, rest = typed.plain.partition(":")
    name = _SETTING_NAMES.get(key.strip().lower())
    if not colon or (name is None and (not rest or _node(typed).reason == "grow")) or "[" in key:
        return False
    if name is None:
        raise _Problem(number, unknown("setting", key.strip(), SETTINGS) + " A question ends with ?.")
    settings[name] = value = typed[len(key) + 1 :]
    if known := {"algorithm": list(ALGORITHMS), "criterion": _CRITERIA}.get(name):
        settings[name] = Typed.of(value.value.lower().replace(".", ""))
        if settings[name].text not in known:
            raise _Problem(number, unknown(name, value.value, known))
    return True


def _arrow(typed: Typed) -> re.Match[str] | None:
    """A colon in a note does not count."""
    plain = _NOTE.sub("", typed.plain)
    return next(filter(None, (pattern.search(plain) for pattern in (_ARROW, *_STAND_INS))), None)


def _node(typed: Typed) -> _Node:
    name = note = None
    if found := _NOTE.search(typed.plain):
        typed, note = typed[: found.start()], typed[found.start(1) : found.end(1)].value
    if found := _NAME.search(typed.plain):
        typed, name = typed[: found.start()], typed[found.start() :].value
    if typed.plain == "?":
        return _Node("open", None, name, note)
    if _DOTS.fullmatch(typed.plain):
        return _Node("grow", None, name, note)
    if typed.plain.endswith("?"):
        return _Node("grow", typed[: len(typed.plain[:-1].rstrip("= "))], name, note)  # textbooks ask 纹理=?
    return _Node("chosen", typed if typed.text else None, name, note)


class _OutlineReader:
    def __init__(self, lines: list[Line], settings: dict[str, Typed]) -> None:
        self._lines, self._settings = lines, settings
        self._branches, self._nodes = zip(*map(self._halves, lines), strict=True)
        self._kinds: dict[Label, Kind] = {}
        self._units: dict[str, str] = {}

    def tree(self, source: str) -> nx.DiGraph:
        splits = {place: self._split(place) for place, line in enumerate(self._lines) if line.children}
        answers, regression = self._answers()
        value, builder = MeanValue if regression else ClassValue, TreeBuilder()
        stack: list[tuple[int, int | None, BranchTest | None]] = [(0, None, None)]
        while stack:
            place, parent, test = stack.pop()
            line, node = self._lines[place], self._nodes[place]
            question: Split | str = Split(splits[place][0], chosen=True) if line.children else node.reason
            added = builder.add(value(prediction=answers.get(place)), question, parent, test, node.name, node.note)
            asked = node.said.value if node.said and node.reason == "grow" and not line.children else None
            builder.mark_typed(added, line.number, asked)
            if line.children:
                stack += reversed(self._below(place, added, *splits[place], builder, value()))
        tree = builder.build(TreeInfo(task="regression" if regression else "classification", classes=self._classes()))
        set_info(tree, replace(self._info(regression, source), features=features_asked(tree), classes=classes_of(tree)))
        recognise_date_parts(tree)
        if "zone" in self._settings:
            zones, info = dict.fromkeys(date_columns(tree), self._settings["zone"].value), info_of(tree)
            set_info(tree, replace(info, reading={**info.reading, "zones": zones}))
        return tree

    def _halves(self, line: Line) -> tuple[Typed, _Node]:
        """A line's branch and its node."""
        typed = Typed.of(line.text)
        if line is self._lines[0]:
            return typed[:0], _node(typed[:-1] if line.children and typed.plain.endswith(":") else typed)
        if line.parent is None:
            raise _Problem(line.number, "Only the first question stands at the margin. Indent this under its question.")
        if not (arrow := _arrow(typed)) or not arrow.start():
            raise _Problem(line.number, f"{quoted(line.text)} needs a branch and an arrow, as in sunny -> yes.")
        return typed[: arrow.start()], _node(typed[arrow.end() :])

    def _split(self, place: int) -> tuple[str, list[BranchTest]]:
        """A question's feature, and the test of each line under it."""
        line, asked = self._lines[place], self._nodes[place].said
        if asked is None or (place and self._nodes[place].reason != "grow"):
            raise _Problem(
                self._lines[line.children[0]].number,
                f"This is indented under line {line.number}, which asks nothing. Indent it less, or ask Column? there.",
            )
        feature, branches = asked.value, [self._branches[child] for child in line.children]
        answers, sign = _yes_and_no(branches), _BOUND.search(asked.plain)
        if answers and sign and sign.start() and _is_one_bound(asked.plain[sign.start() :]):  # Age > 30 years?
            column = re.sub("^[Ii]s ", "", asked[: sign.start()].value)
            if not isinstance((test := self._side(column, asked[sign.start() :])).value, str):
                return column, [test if each else test.opposite() for each in answers]
        if answers and (reading := read_question(asked.plain)):  # Outlook = sunny?
            feature = asked.text[: len(str(reading.feature))]
            if reading.kind != "category":
                note_kind(self._kinds, feature, reading.kind)
            return feature, [reading.tests[not each] for each in answers]
        numbers = [self._lines[child].number for child in line.children]
        return feature, self._tests(feature, branches, numbers)

    def _tests(self, feature: str, branches: list[Typed], numbers: list[int]) -> list[BranchTest]:
        known, missing = zip(*(_without_missing(_without_feature(each, feature)) for each in branches), strict=True)
        rest = [place for place, each in enumerate(known) if _ELSE.fullmatch(each.plain)]
        for places, what in ((rest, "all the rest"), ([p for p, each in enumerate(missing) if each], "missing values")):
            if len(places) > 1:
                raise _Problem(numbers[places[1]], f"Line {numbers[places[0]]} takes {what} too. Keep it on one line.")
        stated = {place: each for place, each in enumerate(known) if each.text and place not in rest}
        # Among other categories, <=30 is one too.
        if stated and all(_is_one_bound(each.plain) for each in stated.values()):
            tests = self._sides(feature, stated, rest, numbers)
        else:
            tests = _groups(stated, rest, numbers)
        found = [tests.get(place, BranchTest("in", ()))._replace(missing=each) for place, each in enumerate(missing)]
        if rest and not any(missing) and (found[rest[0]].is_threshold or found[rest[0]].negated):
            found[rest[0]] = found[rest[0]]._replace(missing=True, missing_seen=False)
        return found

    def _sides(
        self, feature: str, stated: dict[int, Typed], rest: list[int], numbers: list[int]
    ) -> dict[int, BranchTest]:
        sides = {place: self._side(feature, each) for place, each in stated.items()}
        (first, test), *others = sides.items()
        if all(isinstance(each.value, str) for each in sides.values()):  # a symbol is only drawn
            sides |= dict.fromkeys(rest, test.opposite())
            shown = {place: f"{_SIGNS.get(each.op, each.op)} {each.value}" for place, each in sides.items()}
            return _groups({place: Typed(text, "_" * len(text)) for place, text in shown.items()}, [], numbers)
        if symbols := [place for place, each in sides.items() if isinstance(each.value, str)]:
            cut = quoted(sides[symbols[0]].value)
            raise _Problem(numbers[symbols[0]], f"{cut} is no number, date or time. Give both sides the same cut.")
        other = test.opposite()
        wanted = f"{other.op} {_BOUND.sub('', stated[first].plain, 1).strip()}"
        if not others and not rest:
            raise _Problem(numbers[first], f"No branch takes the rows on the other side. Add {wanted}, or else.")
        if wrong := [place for place, each in others[:1] if each != other] or [*dict(others), *rest][1:]:
            second = sides.get(wrong[0], other)
            lower, upper = (test, second) if test.op in UPPER_BOUND_OPS else (second, test)
            gap = test.is_upper_bound != second.is_upper_bound and lower.boundary < upper.boundary
            raise _Problem(
                numbers[wrong[0]],
                f"This and line {numbers[first]} {'leave rows that no branch takes' if gap else 'overlap'}. "
                f"A question has one cut, so the other side is {wanted}. For a second cut, ask again under a side. "
                "If these are categories, put them in double quotes.",
            )
        return sides | dict.fromkeys(rest, other)

    def _side(self, feature: str, typed: Typed) -> BranchTest:
        """Its value is text where it is no number, date or time."""
        sign = _BOUND.match(typed.plain)
        assert sign
        op, cut = OP_OF[sign[0]], typed[sign.end() :]
        if not (amount := read_amount(cut.plain)):
            return BranchTest(op, cut.value)
        self._units |= {feature: amount.unit} if amount.unit else {}
        note_kind(self._kinds, feature, amount.kind)
        return BranchTest(op, amount.value)

    def _below(
        self, place: int, node: int, feature: str, tests: list[BranchTest], builder: TreeBuilder, value: Any
    ) -> list[tuple[int, int | None, BranchTest | None]]:
        """The lines under a split. A graph gives a number two branches, so `missing` on its own is a split above."""
        children = self._lines[place].children
        tests = list(map(_as_numbers, tests)) if feature in self._kinds else tests
        alone = [each for each, test in enumerate(tests) if not test.is_threshold and not test.categories]
        if feature in self._kinds and len(tests) == len(alone) == 2:
            tests = [test._replace(op="<=" if test.negated else ">", value=inf) for test in tests]
        elif alone and len(tests) == 3 and any(test.is_threshold for test in tests):
            known = builder.add(value, Split(feature, chosen=True), node, BranchTest("<=", inf))
            builder.mark_typed(known, self._lines[place].number)
            sides = [(child, known, test) for child, test in zip(children, tests, strict=True) if test.is_threshold]
            return [*sides, (children[alone[0]], node, BranchTest(">", inf, missing=True))]
        return [(child, node, test) for child, test in zip(children, tests, strict=True)]

    def _classes(self) -> list[Label]:
        """In brackets, they are JSON, and so keep their types."""
        typed = self._settings.get("classes", Typed("", ""))
        try:
            listed = json.loads(typed.text)
        except (ValueError, RecursionError):
            listed = None
        is_list = isinstance(listed, list) and all(isinstance(each, str | int | float) for each in listed)
        return list(dict.fromkeys(listed if is_list else [each.value for each in typed.items()]))

    def _answers(self) -> tuple[dict[int, Any], bool]:
        """Each leaf's answer, and whether they are means: all are numbers, and some have a decimal point."""
        said = {
            place: node.said
            for place, node in enumerate(self._nodes)
            if node.said and node.reason == "chosen" and not self._lines[place].children
        }
        classes = {str(label): label for label in self._classes()}
        are_numbers = not classes and all(_NUMBER.fullmatch(each.plain) for each in said.values())
        if are_numbers and any(not each.plain.lstrip("-+").isdigit() for each in said.values()):
            return {place: float(each.plain) for place, each in said.items()}, True
        return {place: classes.get(each.value, each.value) for place, each in said.items()}, False

    def _info(self, regression: bool, source: str) -> TreeInfo:
        settings = {name: typed.value for name, typed in self._settings.items()}
        reading = {
            **{name: settings.get(name) for name in ("count", "weight", "group")},
            "missing": [each.value for each in self._settings.get("missing", Typed("", "")).items()],
            "units": {feature: unit for feature, unit in self._units.items() if unit not in "$€£¥₹₩"},
            "shown_units": self._units,
        }
        return TreeInfo(
            target=settings.get("target"),
            task="regression" if regression else "classification",
            algorithm=settings.get("algorithm"),
            criterion=settings.get("criterion"),
            kinds=self._kinds,
            reading={name: value for name, value in reading.items() if value},
            steered=True,
            outline=source,
        )


def _is_one_bound(text: str) -> bool:
    return bool(_BOUND.match(text)) and len(_BOUND.findall(text)) == 1


def _yes_and_no(branches: list[Typed]) -> list[bool]:
    """Whether each of two branches says yes. Empty unless one does, and the other says no or else."""
    answers = [bool(_YES.fullmatch(each.plain)) for each in branches]
    denials = sum(bool(_NO.fullmatch(each.plain) or _ELSE.fullmatch(each.plain)) for each in branches)
    return answers if len(answers) == 2 and sum(answers) == denials == 1 else []


def _as_numbers(test: BranchTest) -> BranchTest:
    """For a column that is also cut, such as `0` beside `else`."""
    if not test.categories or not all(_NUMBER.fullmatch(str(each)) for each in test.categories):
        return test
    return test._replace(value=list(map(float, test.value)) if test.op in LIST_OPS else float(test.value))


def _without_feature(branch: Typed, feature: str) -> Typed:
    """People also type `Outlook = sunny` and `Age <= 30`."""
    rest = branch[len(feature) :] if branch.text.lower().startswith(feature.lower()) else branch
    return rest if re.match(r"[=<>≤≥≠]|!=", rest.plain) else branch


def _without_missing(branch: Typed) -> tuple[Typed, bool]:
    found = _MISSING.search(branch.plain)
    return (branch[: found.start()], True) if found else (branch, False)


def _groups(stated: dict[int, Typed], rest: list[int], numbers: list[int]) -> dict[int, BranchTest]:
    """The tests of the branches that list categories, and of `else`."""
    tests, owners = {}, dict[str, int]()
    for place, typed in stated.items():
        sign = re.match(r"(?:(!=|≠)|==?(?!<))\s*+(?=.)", typed.plain)
        values = list(dict.fromkeys(each.value for each in (typed[sign.end() :] if sign else typed).items()))
        tests[place] = among(values).opposite() if sign and sign[1] else among(values)
        for value in () if tests[place].negated else values:
            if (first := owners.setdefault(value, place)) != place:
                raise _Problem(
                    numbers[place],
                    f"This and line {numbers[first]} overlap: both take {quoted(value)}. Give it to one.",
                )
    tests |= dict.fromkeys(rest, among(list(owners)).opposite())
    negated = [place for place, test in tests.items() if test.negated]
    if negated and (len(negated) > 1 or not owners.keys() <= set(tests[negated[0]].categories)):
        raise _Problem(
            numbers[negated[0]], "This branch and another overlap. Write else for all that the others leave."
        )
    return tests

"""Names, addresses and numbers that are planted in random tables reach no format of any command."""

import csv
import html
import random
import re
from base64 import b64decode
from io import BytesIO
from zipfile import ZipFile

import pytest

import dtviz
from dtviz.documents.exercises.worksheet import Worksheet
from support import run, squeezed

GIVEN = ["Alice", "Bruno", "Chloe", "David", "Elena", "Farid", "Grace", "Henry", "Irene", "James", "Karen", "Louis"]
FAMILY = ["Abbott", "Baker", "Castro", "Dunne", "Evans", "Fraser", "Garcia", "Hughes", "Ivanov", "Jones", "Khan"]


def english_name(dice):
    return f"{dice.choice(GIVEN)} {dice.choice(FAMILY)}"


def chinese_name(dice):
    return dice.choice("王李张刘陈杨赵黄周吴") + "".join(dice.sample("伟芳娜敏静丽强磊军洋勇艳杰娟涛", 2))


def email(dice):
    return f"{dice.choice(GIVEN)}.{dice.choice(FAMILY)}{dice.randrange(99)}@example.org".lower()


def digits(pattern):
    return lambda dice: "".join(dice.choice("0123456789") if each == "#" else each for each in pattern)


def street(dice):
    return f"{dice.randrange(1, 200)} {dice.choice(FAMILY)} {dice.choice(['Road', 'Street', 'Avenue'])}"


# A column is known by its name or, under a name that says nothing, by its content.
PLANTS = {
    "en": [
        ("Name", english_name),
        ("customer_name", english_name),
        ("Employee", english_name),
        ("email", email),
        ("reply to", email),
        ("Phone", digits("(212) 555-####")),
        ("daytime", digits("+44 7700 9#####")),
        ("Account No", digits("4#######")),
        ("patient_id", digits("P-7#####")),
        ("StudentNumber", digits("2024####")),
        ("Home address", street),
    ],
    "zh": [
        ("姓名", chinese_name),
        ("客户名称", chinese_name),
        ("邮箱", email),
        ("手机号", digits("138########")),
        ("备用", digits("159########")),
        ("学号", digits("2024####")),
        ("住院号", digits("ZY8#####")),
        ("身份证号", digits("11010119800307###X")),
        ("家庭住址", lambda dice: f"{dice.choice(['中山', '解放', '建设'])}路{dice.randrange(1, 200)}号"),
    ],
}
ORDINARY = {
    "en": (["plan", "months", "spend", "left"], ["basic", "plus", "team"], ["no", "yes"]),
    "zh": (["套餐", "月数", "消费", "流失"], ["基础", "高级", "团队"], ["否", "是"]),
}


def planted_table(path, seed, lang, plants, rows, people, numeric=False):
    """Writes a table whose target depends on who the person is, and gives the planted values."""
    dice, (header, plans, classes) = random.Random(seed), ORDINARY[lang]
    values = []
    for _, make in plants:
        distinct = {}
        while len(distinct) < people:
            distinct[make(dice)] = None
        values.append(list(distinct))
    risks = [dice.random() for _ in range(people)]
    owners = [row % people for row in range(rows)]
    dice.shuffle(owners)
    table = [[*(name for name, _ in plants), *header]]
    for person in owners:
        plan = dice.randrange(3)
        risk = risks[person] + plan / 3
        target = round(100 * risk, 1) if numeric else classes[risk > 0.8]
        ordinary = [plans[plan], dice.randrange(1, 40), round(dice.uniform(5, 90), 1), target]
        table.append([*(column[person] for column in values), *ordinary])
    order = [*dice.sample(range(len(table[0]) - 1), len(table[0]) - 1), -1]
    with path.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows([row[place] for place in order] for row in table)
    return [value for column in values for value in column]


def readable(content, folder):
    """All that someone could get out of a file: zipped parts, a PDF's text, embedded pictures and escaped text."""
    if content.startswith(b"PK"):
        with ZipFile(BytesIO(content)) as package:
            return "\0".join(readable(package.read(name), folder) for name in package.namelist())
    text = content.decode("utf-8", "ignore")
    if content.startswith(b"%PDF"):
        (path := folder / "read.pdf").write_bytes(content)
        text += run("pdftotext", "-raw", "-enc", "UTF-8", path, "-")
    text += "".join(b64decode(each).decode() for each in re.findall(r"svg\+xml;base64,([\w+/=]+)", text))
    text = re.sub(r"\\u([0-9a-fA-F]{4})", lambda escape: chr(int(escape[1], 16)), text)
    return squeezed(html.unescape(text + re.sub(r"<[^<>]*>", "", text)))


def leaks(planted, content, folder):
    text = readable(content, folder)
    return [value for value in planted if squeezed(value) in text]


def rendered(output):
    """Every format that holds text. A deck's SVG is a series of files, and a worksheet's table needs variants."""
    for format in dict.fromkeys(output.suffixes.values()):
        if format != "png" and not (format == "csv" and isinstance(output, Worksheet)):
            yield from ((format, each) for each in output.files([f"out.{format}"], format).values())


@pytest.mark.parametrize("lang", PLANTS)
@pytest.mark.parametrize(("rows", "people"), [(14, 14), (14, 13), (40, 8), (120, 120), (120, 20), (300, 60)])
def test_no_planted_column_is_learnt_from(lang, rows, people, tmp_path):
    """Each kind alone, in the file that holds all of a tree."""
    for seed, plant in enumerate(PLANTS[lang]):
        planted = planted_table(path := tmp_path / "t.csv", seed, lang, [plant], rows, people)
        assert plant[0] not in dtviz.read_table(path).columns
        assert leaks(planted, dtviz.draw(dtviz.fit(path)).render("json"), tmp_path) == []


@pytest.mark.parametrize(
    ("lang", "rows", "people", "numeric"),
    [("en", 12, 12, False), ("zh", 12, 10, False), ("en", 90, 15, True), ("zh", 90, 90, False)],
)
def test_no_format_of_any_command_holds_a_planted_value(lang, rows, people, numeric, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    planted = planted_table(path := tmp_path / "t.csv", rows, lang, PLANTS[lang], rows, people, numeric)
    outputs = [
        dtviz.draw(dtviz.fit(path)),
        dtviz.report(path),
        dtviz.regions(dtviz.fit(path), path),
        dtviz.slides(path),
    ]
    outputs += [dtviz.worksheet(path)] if rows < 20 else []
    found = {
        (type(output).__name__, format): values[0]
        for output in outputs
        for format, content in rendered(output)
        if (values := leaks(planted, content, tmp_path))
    }
    assert found == {}


@pytest.mark.parametrize("lang", PLANTS)
def test_a_column_that_is_kept_is_found_in_every_format(lang, tmp_path, monkeypatch):
    """Which shows that the search can read each."""
    monkeypatch.chdir(tmp_path)
    plant = PLANTS[lang][0]
    planted = planted_table(path := tmp_path / "t.csv", 0, lang, [plant], 12, 4)
    options = {"keep": plant[0], "ignore": ORDINARY[lang][0][:3]}
    for output in (dtviz.draw(dtviz.id3(path, **options)), dtviz.worksheet(path, **options)):
        assert [format for format, content in rendered(output) if not leaks(planted, content, tmp_path)] == []

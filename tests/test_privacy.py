"""Names, addresses and numbers that are planted in random tables reach no format of any command."""

import csv
import html
import json
import random
import re
import sys
from base64 import b64decode
from io import BytesIO
from pathlib import Path
from subprocess import PIPE, Popen
from urllib.request import ProxyHandler, Request, build_opener
from zipfile import ZipFile

import docx
import pptx
import pytest

import dtviz
from dtviz.cli.main import COMMANDS
from dtviz.documents.exercises.options import WORKSHEET_SUFFIXES
from dtviz.documents.formats import DOCUMENT_SUFFIXES
from dtviz.documents.reports.options import REPORT_SUFFIXES
from dtviz.documents.slides.options import DECK_SUFFIXES
from dtviz.export.formats import PICTURE_SUFFIXES, SUFFIXES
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
    risks = [(0.2, 0.7, 1)[person % 3] + dice.random() / 20 for person in range(people)]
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
    text += "".join(
        b64decode(each).decode() for each in re.findall(r"(?:svg\+xml;base64,|\.svg\"[^<>]*base64\">)([\w+/=]+)", text)
    )
    text = re.sub(r"\\u([0-9a-fA-F]{4})", lambda escape: chr(int(escape[1], 16)), text)
    return squeezed(html.unescape(text + re.sub(r"<[^<>]*>", "", text)))


def leaks(planted, content, folder):
    text = readable(content, folder)
    return [value for value in planted if squeezed(value) in text]


@pytest.mark.parametrize("lang", PLANTS)
@pytest.mark.parametrize(("rows", "people"), [(14, 14), (14, 13), (40, 8), (120, 120), (120, 20), (300, 60)])
def test_no_planted_column_is_learnt_from(lang, rows, people, tmp_path):
    """Each kind alone, in the file that holds all of a tree."""
    for seed, plant in enumerate(PLANTS[lang]):
        planted = planted_table(path := tmp_path / "t.csv", seed, lang, [plant], rows, people)
        assert plant[0] not in dtviz.read_table(path).columns
        assert leaks(planted, dtviz.draw(dtviz.fit(path)).render("json"), tmp_path) == []


def outputs(suffixes, stem="out"):
    """An -o for each format that holds text."""
    by_format = {format: suffix for suffix, format in suffixes.items() if format != "png"}
    return [part for suffix in by_format.values() for part in ("-o", stem + suffix)]


# Each of these runs a command on t.csv in every way that it can write. What it does not write itself, it saves.


def draw(call, is_small):
    call("draw", "t.csv", *outputs(SUFFIXES))


def regions(call, is_small):
    call("regions", "t.csv", *outputs(PICTURE_SUFFIXES))


def report(call, is_small):
    call("report", "t.csv", *outputs(REPORT_SUFFIXES))


def slides(call, is_small):
    call("slides", "t.csv", *outputs(DECK_SUFFIXES))


def ensembles(call, is_small):
    call("slides", "t.csv", "--ensemble", "bagging", "-o", "lecture.html")
    call("worksheet", "t.csv", "--ensemble", "bagging", "--answers", "-o", "key.html")


def worksheet(call, is_small):
    call("worksheet", "t.csv", "--variants", 1, *outputs(WORKSHEET_SUFFIXES, "exam"))
    if is_small:
        call("worksheet", "t.csv", "--answers", *outputs(DOCUMENT_SUFFIXES, "key"))


def check(call, is_small):
    call("draw", "t.csv", "--algorithm", "cart", "--max-depth", 1, "-o", "answer.tree")
    call("check", "answer.tree", "--data", "t.csv", "--hint", "-o", "marks.csv", "-o", "marks.xlsx", statuses=(0, 1))


def refresh(call, is_small):
    markers = ["{{dtviz:tree}}", "{{dtviz:groups}}", "{{dtviz:summary}}"]
    word, deck = docx.Document(), pptx.Presentation()
    for marker in markers:
        word.add_paragraph(marker)
        slide = deck.slides.add_slide(deck.slide_layouts[6])
        slide.shapes.add_textbox(0, 0, deck.slide_width, deck.slide_height).text = marker
    word.save("own.docx")
    deck.save("own.pptx")
    for name in (texts := ["own.md", "own.qmd", "own.tex", "own.typ"]):
        Path(name).write_text("\n\n".join(markers) + "\n")
    for name in (names := ["own.docx", "own.pptx", *texts]):
        call("draw", "t.csv", "--into", name)
    call("refresh", *names, with_options=False)


def outline(call, is_small):
    """A tree that is kept as text, and counted on the table again."""
    call("draw", "t.csv", "-o", "kept.tree")
    call("draw", "kept.tree", "--data", "t.csv", "-o", "counted.html", "-o", "counted.json")
    call("report", "kept.tree", "--data", "t.csv", "-o", "findings.pptx")


def edit(call, is_small):
    command = [sys.executable, "-m", "dtviz", "edit", "t.csv", "-o", "steered.tree", "--no-browser", *call.options]
    with Popen(command, stdout=PIPE, stderr=PIPE) as editor:
        try:
            url = editor.stdout.readline().decode().strip()
            address, token = url.split("?token=")
            opener = build_opener(ProxyHandler({}))

            def send(**message):
                request = Request(
                    f"{address}message", json.dumps(message).encode(), {"Authorization": f"token {token}"}
                )
                return json.load(opener.open(request))

            replies = [send(action="open"), send(action="score", revision=0)]
            columns = Path("t.csv").read_text("utf-8").splitlines()[0].split(",")
            replies += [send(action="choose", revision=0, feature=name) for name in columns]
            Path("page.txt").write_bytes(opener.open(url).read() + json.dumps(replies).encode())
            for choice in ("figure.html", "report.html", "deck.pptx", "rules.xlsx"):
                exported = send(action="export", revision=0, format=choice)["file"]
                Path(choice).write_bytes(b64decode(exported["content"]))
        finally:
            editor.terminate()
        call.printed.append(editor.communicate()[1].decode())


FIRST_HAND = [draw, regions, report, slides, worksheet]
# These reuse the writers of the first, so two of the tables do for them.
RUNS = [*FIRST_HAND, ensembles, check, refresh, outline, edit]
TABLES = [("en", 90, 15, True), ("zh", 12, 10, False), ("en", 12, 12, False), ("zh", 90, 90, False)]


class Caller:
    """Runs commands with the same options, and keeps what they print."""

    def __init__(self, cli, *options):
        self.cli, self.options, self.printed = cli, options, []

    def __call__(self, *arguments, statuses=(0,), with_options=True):
        done = self.cli(*arguments, *(self.options if with_options else ()))
        assert done.status in statuses, done.err
        self.printed.append(done.out + done.err)


def leaks_by_file(planted, folder):
    written = {path.name: path.read_bytes() for path in folder.iterdir() if path.name != "t.csv"}
    return {name: leaks(planted, content, folder) for name, content in written.items()}


def test_every_command_is_searched():
    """`predict` gives the user's own table back, and `datasets` reads none."""
    assert set(COMMANDS) - {each.__name__ for each in RUNS} == {"predict", "datasets"}


@pytest.mark.parametrize(
    ("command", "lang", "rows", "people", "numeric"),
    [(command, *table) for command in RUNS for table in (TABLES if command in FIRST_HAND else TABLES[:2])],
)
def test_no_format_of_any_command_holds_a_planted_value(command, lang, rows, people, numeric, cli, tmp_path):
    planted = planted_table(tmp_path / "t.csv", rows, lang, PLANTS[lang], rows, people, numeric)
    command(call := Caller(cli), is_small=rows < 20)
    found = leaks_by_file(planted, tmp_path)
    assert found and found == {name: [] for name in found}
    assert leaks(planted, "".join(call.printed).encode(), tmp_path) == []


@pytest.mark.parametrize(("command", "lang"), [*((each, "zh") for each in RUNS), (draw, "en"), (worksheet, "en")])
def test_a_column_that_is_kept_is_found_in_every_format(command, lang, cli, tmp_path):
    """Which shows that the search can read each."""
    plant, spend = PLANTS[lang][0], ORDINARY[lang][0][2]
    planted = planted_table(tmp_path / "t.csv", 0, lang, [plant], 16, 3)
    command(Caller(cli, "--keep", plant[0], "--ignore", spend), is_small=True)
    found = [(re.sub(r"-\d+", "", name), values) for name, values in leaks_by_file(planted, tmp_path).items()]
    assert {name for name, values in found if values} == {name for name, _ in found}  # frames count as one

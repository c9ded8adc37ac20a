"""Quizzes, read back by other people's parsers and solved by a plain ID3."""

import html
import re
from collections import Counter
from io import BytesIO
from math import log2
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest

import dtviz
from support import AWKWARD_LABELS, module


def table_in(text):
    header, *rows = (
        [html.unescape(cell) for cell in re.findall(r"<t[hd][^>]*>(.*?)</t[hd]>", row)]
        for row in re.findall(r"<tr>(.*?)</tr>", text.partition("</table>")[0])
    )
    return [dict(zip(header, row, strict=True)) for row in rows]


def bits(rows):
    return -sum(n / len(rows) * log2(n / len(rows)) for n in Counter(row["play"] for row in rows).values())


def gains(rows):
    def gain(name):
        parts = [[row for row in rows if row[name] == value] for value in {row[name] for row in rows}]
        return bits(rows) - sum(len(part) / len(rows) * bits(part) for part in parts)

    return {name: gain(name) for name in ("outlook", "temperature", "humidity", "windy")}


def items_of(package):
    archive = ZipFile(BytesIO(package))
    (named,) = ElementTree.fromstring(archive.read("imsmanifest.xml")).findall(".//{*}file")
    return ElementTree.fromstring(archive.read(named.get("href"))).findall("{*}assessment/{*}section/{*}section")


def test_a_plain_id3_earns_every_moodle_mark_from_the_table_in_the_question():
    bank = dtviz.worksheet("weather", variants=5).render("moodle").decode()
    module("moodle_xml_parser")
    questions = module("moodle_xml_parser.parser").parse_string(bank)["cloze"]
    assert len({each.name for each in questions}) == 5 and {len(each.gaps) for each in questions} == {15}
    for question in questions:
        rows = table_in(question.text_pre_parse)
        scores = gains(rows)
        root = max(scores, key=scores.get)
        expected = [bits(rows), *scores.values(), root]
        for named in re.findall(r"holds row (\d+)", question.text_pre_parse):
            part = [row for row in rows if row[root] == rows[int(named) - 1][root]]
            scores = gains(part)
            expected += [bits(part), max(scores.values()), max(scores, key=scores.get)]
        assert len(expected) == 12 and f"{root} =" not in question.text_pre_parse
        for gap, answer in zip(question.gaps, expected, strict=False):
            (right,) = (each.answer for each in gap.options if each.score == 100)
            assert right == answer if gap.sub_type == "MCV" else right == f"{answer:.3f}:0.002"


def test_canvas_draws_one_variant_of_each_question():
    reader, groups = module("qti2latex"), items_of(dtviz.worksheet("weather", variants=3).render("qti"))
    groups = list(map(reader.get_group, groups))
    assert [(drawn, points, len(items)) for drawn, points, items in groups] == [(1, 1, 3)] * 15
    for gain, choice in zip(groups[1][2], groups[5][2], strict=True):
        scores = gains(table_in(reader.get_item_stem(gain)))
        assert reader.get_qti_metadata(gain)["question_type"] == "numerical_question"
        assert reader.get_correct_idents(gain) == {f"{scores['outlook']:.3f}"}
        assert float(gain.findtext(".//{*}vargte")) < scores["outlook"] < float(gain.findtext(".//{*}varlte"))
        (right,) = reader.get_correct_idents(choice)
        assert dict(reader.get_choices(choice))[right] == max(scores, key=scores.get)
        assert "<math" in gain.findtext("{*}itemfeedback//{*}mattext")


def test_labels_stay_text():
    labels = [
        *(each for each in AWKWARD_LABELS if each.isprintable() and each),
        "a~b#c}",
        "\\}",
        "x&",
        "%50%y",
        "{1:NM:=1}",
    ]
    for start in range(0, len(labels), 20):
        names = labels[start : start + 20]
        rows = [{**dict.fromkeys(names, "same"), "f": value, "y": f"{{1:SA:={value}}}"} for value in "pq"]
        quiz = dtviz.worksheet(rows, keep=names, lang="en")
        text = ElementTree.fromstring(quiz.render("moodle")).findtext("*/questiontext/text")
        gaps = re.findall(r"\{(.*?)\}", text)
        assert [gap.split(":")[1] for gap in gaps] == ["NM", "NM", "MCV", "MCV", "MCV"]
        # Moodle ends a choice at a # that follows no ampersand, and decodes it once before the browser does.
        assert not re.search(r"(?<!&amp;)#|\\", gaps[2])
        assert [html.unescape(html.unescape(each)) for each in gaps[2][6:].split("~")] == [*names, "=f"]
        choices = items_of(quiz.render("qti"))[2].findall(".//{*}response_label//{*}mattext")
        assert [each.text for each in choices] == [*names, "f"]


@pytest.mark.parametrize(
    ("data", "options", "asked"),
    [
        ("watermelon", {"variants": 2, "prune": "post"}, "剪枝之后"),
        ("watermelon-missing", {"algorithm": "c45"}, "增益率"),
        ("iris", {"algorithm": "cart"}, "The class counts are"),
        ("penguins", {"target": "body_mass_g", "variants": 2}, "squared error"),
    ],
)
def test_every_kind_of_exercise_is_one_file(tmp_path, data, options, asked):
    dtviz.worksheet(data, **options).save(tmp_path / "quiz.xml", tmp_path / "quiz.zip")
    assert sorted(each.name for each in tmp_path.iterdir()) == ["quiz.xml", "quiz.zip"]
    text = ElementTree.parse(tmp_path / "quiz.xml").findtext("*/questiontext/text")
    assert asked in text and len(items_of((tmp_path / "quiz.zip").read_bytes())) == text.count("{1:")

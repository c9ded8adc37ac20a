"""A table as people really save it gives the tree of the clean one."""

import csv
import re
import unicodedata

import openpyxl
import pandas as pd
import polars as pl
import pytest
from networkx.utils import graphs_equal

import dtviz
from support import PROJECT, reference

MELONS = re.sub(r"[ \t]+", ",", (PROJECT / "datasets" / "watermelon.txt").read_text("utf-8-sig").strip()) + "\n"
SHOPS = (
    "città,spesa,sconto,torna\nForlì,1250.5,5%,sì\nCantù,80.25,10%,no\nForlì,2300.75,0%,sì\nCantù,1900.5,5%,sì\n"
    "Forlì,95.5,20%,no\nCantù,3100.25,25%,no\nForlì,640.75,10%,sì\n"
)
HABITS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace(",", "\t").encode("utf-16"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "blank rows": lambda text: text.replace("\n", "\n\n").encode(),
    "title": lambda text: f"My table, 2024\n\n{text}".encode(),
    "trailing columns": lambda text: text.replace("\n", ",,\n").encode(),
    "padding": lambda text: text.replace(",", " ,  ").encode(),
    "semicolons and decimal commas": lambda text: text.replace(",", ";").replace(".", ",").encode(),
    "full-width commas": lambda text: text.replace(",", "，").encode(),
    "aligned": lambda text: text.replace(",", "    ").encode(),
    "decomposed": lambda text: unicodedata.normalize("NFD", text).encode(),
    "thousands": lambda text: re.sub(r"(\d)(\d{3}\.\d+)", r'"\1,\2"', text).encode(),
    "windows code page": lambda text: text.encode("gbk" if text is MELONS else "cp1252"),
}


def same_tree(*trees):
    """Apart from what each remembers of how its table was written."""
    for tree in trees:
        tree.graph.pop("reading", None)
    return graphs_equal(*trees)


def tree_of(content, folder, **options):
    (path := folder / "table.csv").write_bytes(content)
    return dtviz.id3(path, **options)


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("text", [MELONS, SHOPS], ids=["melons", "shops"])
def test_habits(text, habit, tmp_path):
    clean = tree_of(text.encode(), tmp_path)
    assert len(clean) > 3
    assert same_tree(tree_of(HABITS[habit](text), tmp_path), clean)


def test_other_containers(tmp_path):
    header, *rows = csv.reader(MELONS.splitlines())
    frame = pl.DataFrame(rows, header, orient="row")
    frame.write_parquet(tmp_path / "t.parquet")
    book = openpyxl.Workbook()
    sheet = book.create_sheet("瓜")
    for row in [["西瓜数据集"], [], header, *([int(row[0]), *row[1:]] for row in rows)]:
        sheet.append(row)
    book.save(tmp_path / "t.xlsx")
    untouched = pd.DataFrame(rows, columns=header)
    given = untouched.copy()
    trees = [dtviz.id3(each) for each in (frame, given, frame.to_dicts(), tmp_path / "t.parquet", tmp_path / "t.xlsx")]
    trees += [dtviz.id3(rows, columns=header), dtviz.id3(tmp_path / "t.xlsx", sheet="瓜")]
    assert all(same_tree(tree, dtviz.id3("watermelon")) for tree in trees)
    assert given.equals(untouched)


def test_arff_keeps_its_declared_order():
    tree = dtviz.id3(reference("data/arff/weather.nominal.arff"))
    assert tree.graph["classes"] == ["yes", "no"]
    assert list(dtviz.to_dict(tree)["outlook"]["rainy"]["windy"]) == ["TRUE", "FALSE"]


def test_the_encoding_can_be_given(file):
    path = file("miestas,y|Šiauliai,taip|Kėdainiai,ne", encoding="iso8859_4")
    assert dtviz.read_table(path, encoding="iso8859_4").features[0].values == ("Šiauliai", "Kėdainiai")
    with pytest.raises(dtviz.TableError, match="not utf-8 text"):
        dtviz.read_table(path, encoding="utf-8")
    with pytest.raises(dtviz.OptionError, match="no encoding 'klingon'"):
        dtviz.read_table(path, encoding="klingon")


def test_the_baltic_code_page_is_detected(file):
    rows = "saulėta,karšta,didelė,nežaisti|debesuota,šilta,įprasta,žaisti|lietinga,vėsu,didelė,žaisti"
    table = dtviz.read_table(file(f"orų prognozė,temperatūra,drėgmė,žaidimas|{rows}|{rows}", encoding="cp1257"))
    assert list(table.columns) == ["orų prognozė", "temperatūra", "drėgmė"]


def test_the_separator_can_be_given(read):
    assert read("x~y|a,b~no|c,d~yes", separator="~").features[0].values == ("a,b", "c,d")
    assert read("x;1\ty|a;2\tno|c;3\tyes", separator="tab").target.name == "y"
    with pytest.raises(dtviz.OptionError, match="Give one character"):
        read("x,y|a,b", separator="::")


def test_the_decimal_mark_can_be_given(column, caplog):
    assert column("1.200|2.500|3.750", decimal="comma").numbers[:3].tolist() == [1200, 2500, 3750]
    assert column("1,200|2,500|3,750", decimal="point").numbers[:3].tolist() == [1200, 2500, 3750]
    assert "ambiguous" not in caplog.text
    assert column("1,200|2,500|3,750").numbers[0] == 1.2
    assert "For 1200, give decimal='point'" in caplog.text


def test_an_option_that_cannot_apply_is_answered(workbook, caplog):
    frame = {"x": ["a", "b"], "y": ["p", "q"]}
    dtviz.read_table(frame, encoding="gbk", decimal="comma", date_order="mdy")
    dtviz.read_table(workbook([["x", "y"], ["a", "p"]]), separator=";")
    for option in ("encoding", "decimal", "date_order", "separator"):
        assert f"{option} has no effect" in caplog.text
    for options in ({"sheet": 2}, {"header": False}, {"columns": ["m", "n"]}):
        with pytest.raises(dtviz.OptionError, match="Leave it out"):
            dtviz.read_table(frame, **options)


def test_a_picture_never_overwrites_the_file_of_a_table(file):
    path = file("x,y|a,p|b,q", "t.txt")
    with pytest.raises(dtviz.OutputError, match="also an input"):
        dtviz.draw(dtviz.id3(dtviz.read_table(path))).save(path)


def test_a_guessed_encoding_is_named(file, caplog):
    dtviz.read_table(file("天气,打球|晴,否|阴,是"))
    assert "Read the text as" not in caplog.text
    dtviz.read_table(file("天气,打球|晴,否|阴,是", encoding="gbk"))
    assert "Read the text as GB18030" in caplog.text


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("gbk", "是 否"),
        ("gbk", "男 女"),
        ("gbk", "流失 留存"),
        ("big5", "已婚 離異"),
        ("cp932", "はい いいえ"),
        ("cp949", "해지 유지"),
        ("cp1251", "да нет"),
        ("cp1250", "mężczyzna kobieta"),
        ("cp1253", "ναι όχι"),
        ("cp1252", "marié célibataire"),
        ("cp1252", "männlich weiblich"),
        ("cp1252", "café bar"),
        ("cp1252", "don’t do"),
    ],
)
def test_a_few_repeated_words_under_an_english_header(encoding, words, file):
    classes = tuple(words.split())
    rows = [f"{20 + row % 37},{('support', 'research')[row % 3 > 0]},{classes[row % 2]}" for row in range(60)]
    table = dtviz.read_table(file("|".join(["age,department,label", *rows]), encoding=encoding))
    assert table.target.values == classes


def test_gbk_under_an_english_header():
    assert dtviz.read_table(PROJECT / "tests/table/cases/layouts/gbk-english-header.csv").target.values == ("是", "否")


def test_an_accent_far_down_a_file_tells_its_encoding(file):
    path = file("x,y|" + "a,plain|b,plain|" * 20_000 + "a,männlich", encoding="cp1252")
    assert dtviz.read_table(path).target.values == ("plain", "männlich")

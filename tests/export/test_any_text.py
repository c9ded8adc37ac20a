"""Random text survives every writer that can be read back without an outside program."""

import ast
import json
import random
import re
import sqlite3
from contextlib import closing
from html import unescape
from io import BytesIO
from xml.etree import ElementTree

import networkx as nx
import pytest
from pptx import Presentation

import dtviz
from dtviz.diagram.content.formatting import printable
from dtviz.export.formats import FORMATS
from support import squeezed

ALPHABET = "\"'\\<>&#;$%{}[]()|*_`~^=:-+/!@ \n\t\x07\x00aN1é纹한ひł≠"


def texts_in(xml):
    return "".join(ElementTree.fromstring(xml).itertext())


READERS = {
    "svg": texts_in,
    "html": lambda content: texts_in(re.search(rb"<svg.*</svg>", content, re.S)[0]),
    "pptx": lambda content: "".join(Presentation(BytesIO(content)).slides[0].element.xpath("//a:t/text()")),
    "mermaid": lambda content: re.sub(
        r"#(\d+);", lambda code: chr(int(code[1])), re.sub("<.*?>", "", content.decode())
    ),
    "dot": lambda content: unescape(re.sub("</?[A-Z][^>]*>", "", content.decode())).replace("\\\\", "\\"),
    "text": lambda content: content.decode().replace("↵", ""),
    "rules": lambda content: content.decode().replace("↵", ""),
    "graphml": lambda content: nx.parse_graphml(content.decode()).edges["0", "1"]["value"],
}


@pytest.mark.parametrize("seed", range(25))
def test_any_text(seed):
    dice = random.Random(seed)
    feature, value, label = ("".join(dice.choices(ALPHABET, k=12)) for _ in range(3))
    nested = {feature: {value: label}}
    figure = dtviz.draw(dtviz.from_dict(nested))
    written = {format: figure.render(format) for format in FORMATS if format != "sql"}
    if "\0" in label:  # it would end the statement, and no standard escape stands for it
        with pytest.raises(dtviz.DtvizError, match="cannot hold the null character"):
            figure.render("sql")
    else:
        with closing(sqlite3.connect(":memory:")) as database:
            database.execute("CREATE TABLE data AS SELECT 1")
            assert database.execute(figure.render("sql").decode()).fetchone()[1] == label
    for format, read in READERS.items():
        assert squeezed(printable(value)) in squeezed(read(written[format])), format
    assert ast.literal_eval(written["dict"].decode()) == nested
    assert json.loads(written["json"])["edges"][0]["value"] == value

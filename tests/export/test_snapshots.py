import re

import pytest

import dtviz

FORMATS = ["text", "rules", "dot", "mermaid", "markdown", "dict", "json", "graphml", "svg", "tikz", "html"]


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("table", ["watermelon", "weather-numeric"])
def test_text_formats(table, format, text_snapshot, steady):
    assert steady(dtviz.draw(dtviz.id3(table)).render(format).decode()) == text_snapshot


@pytest.mark.parametrize("format", ["rules", "csv", "sql", "python", "dict"])
def test_cart_as_rules_and_code(format, text_snapshot, steady):
    figure = dtviz.draw(dtviz.cart("penguins", max_leaves=4, ignore="bill_depth_mm"))
    assert steady(figure.render(format).decode()) == text_snapshot


@pytest.mark.parametrize("format", ["csv", "sql"])
def test_id3_as_rules_and_code(format, text_snapshot):
    assert dtviz.draw(dtviz.id3("watermelon")).render(format).decode() == text_snapshot


@pytest.mark.parametrize("theme", ["textbook", "print", "dark"])
@pytest.mark.parametrize("format", ["dot", "mermaid"])
def test_themes(theme, format, text_snapshot):
    assert dtviz.draw(dtviz.id3("weather"), theme=theme).render(format).decode() == text_snapshot


def test_the_root_figures_in_each_drawn_format():
    figure = dtviz.draw(dtviz.id3("watermelon"))
    for format in ("text", "dot", "mermaid", "svg", "tikz"):
        assert re.search(r"信息熵.? 0\.998.{1,28}增益.? 0\.381", figure.render(format).decode()), format

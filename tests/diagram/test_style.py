import pytest

import dtviz
from dtviz.diagram.content.formatting import fixed, percent_text
from dtviz.diagram.content.language import _phrases


@pytest.fixture(scope="module")
def weather():
    return dtviz.id3("weather")


def first_line(tree, **options):
    return dtviz.to_text(tree, **options).splitlines()[0]


def test_show_and_digits(weather):
    assert first_line(weather, show="gain", digits=5) == "outlook?  (gain 0.24675)"
    assert first_line(weather, show="percent") == "outlook?  (no: 36% · yes: 64%)"
    assert "rows 3, 7, 12, 13" in dtviz.to_text(weather, show="rows", data="weather")
    assert "与 脐部、触感 并列" in dtviz.to_text(dtviz.id3("watermelon"), show="ties")


def test_rename_and_color(weather):
    figure = dtviz.draw(weather, rename={"outlook": "天气", "sunny": "晴", "yes": "去"}, color={"去": "#123456"})
    assert "晴" in figure.render("text").decode()
    assert figure.drawing.diagram.lang == "zh"
    assert figure.drawing.describer.labeller.colors["yes"] == "#123456"


@pytest.mark.parametrize("format", ["svg", "html", "dot", "mermaid", "tikz"])
def test_a_theme_file_reaches_every_format(weather, format, tmp_path):
    (theme := tmp_path / "mine.toml").write_text('base = "dark"\npalette = ["#AA1177", "#11AA77"]')
    text = dtviz.draw(weather, theme=theme).render(format).decode()
    assert "AA1177" in text and "14181F" in text


def test_twenty_classes_have_twenty_colours():
    tree = dtviz.from_dict({"x": {n: f"class {n}" for n in range(20)}})
    assert len(set(dtviz.draw(tree).drawing.describer.labeller.colors.values())) == 20


def test_highlight_by_row_and_by_values(weather):
    because = "is predicted play = no, because outlook = sunny and humidity = high."
    assert first_line(weather, highlight="1", data="weather") == f"Row 1 {because}"
    assert first_line(weather, highlight={"outlook": "sunny", "humidity": "high"}) == f"This row {because}"


def test_levels_and_subtree(weather):
    assert dtviz.to_text(weather, levels=1).count("+2 nodes") == 2
    assert first_line(weather, subtree=1) == "Where outlook = sunny"


def test_leaves_of_one_class_merge_at_a_wide_split():
    tree = dtviz.from_dict({"n": {str(n): "odd" if n % 2 else "even" for n in range(8)}})
    assert dtviz.to_text(tree).splitlines()[1:] == ["├── 0, 2, 4, 6 → even", "└── 1, 3, 5, 7 → odd"]
    assert len(dtviz.to_text(tree, merge=False).splitlines()) == 9


def test_a_histogram_is_cut_at_the_threshold():
    figure = dtviz.draw(dtviz.id3("iris", max_depth=1), data="iris", show="histogram")
    histogram = figure.drawing.diagram.boxes[0].content.plot
    setosa = figure.drawing.describer.labeller.colors["Iris-setosa"]
    cut = round(histogram.cut * len(histogram.bins))
    assert {color for stack in histogram.bins[:cut] for color, _ in stack} == {setosa}
    assert setosa not in {color for stack in histogram.bins[cut:] for color, _ in stack}


def test_rounding_is_as_by_hand():
    assert (fixed(0.0625, 3), fixed(-1e-9, 3), percent_text(0.999), percent_text(0.001)) == (
        "0.063",
        "0.000",
        ">99%",
        "<1%",
    )


def test_both_languages_have_every_phrase():
    def keys(lang):
        return {key.removesuffix(".one").removesuffix(".other") for key in _phrases(lang)}

    assert keys("en") == keys("zh")


@pytest.mark.parametrize(
    ("name", "color"), [("lightblue", "#ADD8E6"), ("Dark Olive Green", "#556B2F"), ("#f80", "#FF8800")]
)
def test_a_colour_may_have_its_css_name(weather, bank, name, color):
    assert dtviz.draw(weather, color={"yes": name}).drawing.describer.labeller.colors["yes"] == color
    assert f'fill="{color}"' in dtviz.draw(bank, color={"yes": name}).render("svg").decode()


def test_an_unknown_colour_is_refused(weather):
    with pytest.raises(dtviz.OptionError, match="not a colour"):
        dtviz.draw(weather, color="yes=sky")

import random

import pytest
from sklearn.tree import DecisionTreeClassifier

import dtviz
from samples import awkward_tree


@pytest.fixture
def view(page, tmp_path):
    """Opens a figure, and fails on any request or console message."""
    noise = []

    def open_figure(figure):
        figure.save(path := tmp_path / "tree.html")
        page.on("request", lambda sent: sent.url.startswith(("data:", path.as_uri())) or noise.append(sent.url))
        page.on("console", lambda message: noise.append(message.text))
        page.on("pageerror", lambda error: noise.append(str(error)))
        page.goto(path.as_uri())
        return page

    yield open_figure
    assert noise == []


def imported():
    rows = [[n % 7, float("nan") if n % 5 == 0 else n % 11] for n in range(80)]
    return dtviz.from_sklearn(
        DecisionTreeClassifier(max_depth=4, random_state=0).fit(rows, [n % 5 < 2 for n in range(80)])
    )


@pytest.mark.parametrize(
    ("make", "numbers"),
    [
        (lambda: dtviz.id3("watermelon"), []),
        (lambda: dtviz.c45("penguins"), [15, 18, 43.3, 50, 206, 230]),
        (imported, range(9)),
    ],
)
def test_tracing_agrees_with_predict(view, make, numbers):
    tree, dice = make(), random.Random(0)
    page = view(dtviz.draw(tree, merge=True))
    for _ in range(12):
        row = {}
        for label in page.locator("label").all():
            name, field = label.locator("span").inner_text(), label.locator("select, input")
            if choices := field.locator("option").all_inner_texts():
                place = dice.randrange(len(choices))
                field.select_option(index=place)
                row[name] = choices[place] or None
            else:
                row[name] = dice.choice([None, *numbers])
                field.fill("" if row[name] is None else str(row[name]))
        page.locator("form").dispatch_event("input")
        expected = dtviz.predict(tree, [row])
        assert page.inner_text("output strong").endswith(f"= {expected.classes[0]}"), row
        shown = dict(line.split("\n") for line in page.locator("output .share").all_inner_texts())
        for label, chance in zip(expected.labels, expected.probabilities[0], strict=True):
            assert float(shown.get(str(label), "0%")[:-1]) == pytest.approx(100 * chance, abs=0.051)


def test_the_keyboard_selects_and_zooms(view):
    page = view(dtviz.draw(dtviz.id3("weather")))
    for key in ("Tab", "ArrowDown", "ArrowDown", "ArrowDown", "ArrowRight"):
        page.keyboard.press(key)
    assert page.locator(".details li").all_inner_texts() == ["outlook = sunny", "humidity = normal"]
    assert page.inner_text(".details strong") == "play = yes"
    fitted = page.get_attribute("svg", "viewBox")
    page.keyboard.press("+")
    assert page.get_attribute("svg", "viewBox") != fitted
    page.keyboard.press("0")
    assert page.get_attribute("svg", "viewBox") == fitted


def test_a_click_shows_a_label_as_typed(view):
    page = view(dtviz.draw(awkward_tree(["</script><img src=x>", "{{ x }}"])))
    page.click('[data-role="node"][data-key="1"]')
    assert page.inner_text(".details li") == "root = </script><img src=x>"


def test_a_folded_part_is_not_in_the_file():
    assert "humidity" not in dtviz.draw(dtviz.id3("weather"), levels=1).render("html").decode()

"""The slides as a web page, in a real browser."""

import io
from functools import cache

import numpy as np
import pytest
from PIL import Image

import dtviz
from dtviz.documents.writers.pdf import page_pictures

SHOWN = "section:not([hidden])"
# The middle of each chip with this text, on the slide that is shown.
PLACES = """text => [...document.querySelectorAll('.shown [data-role="row"]')].filter(each => each.textContent === text)
    .map(each => each.getBoundingClientRect()).map(box => [box.x + box.width / 2, box.y + box.height / 2])"""
SET_TIME = "time => document.getAnimations().forEach(each => { each.pause(); each.currentTime = time; })"


@cache
def watermelon():
    deck = dtviz.slides("watermelon")
    return deck, deck.render("html")


def number_of(words):
    return next(number for number, page in enumerate(watermelon()[0].laid_out.pages, 1) if words in page.title.text)


@pytest.fixture
def opened(page, tmp_path):
    """Opens a lecture from a file. An error in its script, or a request for anything else, fails the test."""
    problems = []
    page.on("pageerror", problems.append)
    page.on("request", lambda request: request.url.startswith(("file:", "data:")) or problems.append(request.url))

    def open_at(address, html=None):
        (path := tmp_path / "lecture.html").write_bytes(html or watermelon()[1])
        page.goto(f"{path.as_uri()}#{address}")
        return page

    yield open_at
    assert problems == []


def title(page):
    return page.locator(f"{SHOWN} h1").text_content()


def test_it_has_the_slides_of_the_pdf(opened):
    pages, page = watermelon()[0].laid_out.pages, opened(1)
    for number, each in enumerate(pages, 1):
        assert (title(page), page.text_content("#notes")) == (each.title.text, each.notes)
        assert page.url.endswith(f"#{number}") and page.text_content("#count") == f"{number} / {len(pages)}"
        page.keyboard.press("ArrowRight")
    page.keyboard.press("Home")
    assert title(page) == pages[0].title.text


def test_a_slide_with_formulas_looks_as_in_the_pdf(opened):
    number = number_of("信息增益为")
    page = opened(number)
    page.set_viewport_size({"width": 960, "height": 700})
    pictures = page.locator("#stage").screenshot(), page_pictures(watermelon()[0].laid_out, 72)[number - 1]
    ours, printed = (np.asarray(Image.open(io.BytesIO(each)).convert("L").resize((96, 54)), int) for each in pictures)
    assert np.abs(ours - printed).max() < 30


def test_a_click_on_a_candidate_shows_its_split_and_the_books_gain(opened):
    number = number_of("哪个属性")
    page = opened(number)
    gains = {"色泽": "0.108", "根蒂": "0.143", "敲声": "0.141", "纹理": "0.381", "脐部": "0.289", "触感": "0.006"}
    for place, (feature, gain) in enumerate(gains.items(), 1):
        box = page.locator(".shown text", has_text=feature).first.bounding_box()
        page.mouse.click(box["x"] + 5, box["y"] + box["height"] / 2)
        page.wait_for_selector(f'section[data-address="{number}-{place}"]:not([hidden])', state="attached")
        assert feature in title(page) and title(page).endswith(gain)
        page.keyboard.press("Escape")
    assert page.url.endswith(f"#{number}")


@pytest.mark.parametrize(
    ("data", "options"),
    [("weather-numeric", {"algorithm": "c45"}), ("weather-numeric", {"target": "humidity", "numeric": "humidity"})],
)
def test_every_candidate_in_a_table_can_be_clicked(opened, data, options):
    page = opened(1, dtviz.slides(data, sections="growing", **options).render("html"))
    counts = page.locator("section").evaluate_all(
        "all => all.map(each => [each.lastElementChild.content, each].map(part => part.querySelectorAll('a').length))"
    )
    offered = [(choices, areas) for choices, areas in counts if choices]
    assert len(offered) >= 2 and all(areas == choices for choices, areas in offered[1:])


def test_a_row_glides_from_its_last_place_to_its_next(opened):
    page = opened(number_of("信息增益为"))
    before = page.evaluate(PLACES, "15")
    page.keyboard.press("ArrowRight")
    start, middle, end = (page.evaluate(SET_TIME, time) or page.evaluate(PLACES, "15") for time in (0, 350, 699))
    assert len(before) == 2 and np.allclose(start, before, atol=1) and not np.allclose(start, end, atol=10)
    assert np.allclose(middle, np.mean([start, end], axis=0), atol=1)


def test_the_dots_of_a_larger_table_glide_too(opened):
    page = opened(3, dtviz.slides("iris", sections="growing").render("html"))
    page.keyboard.press("ArrowLeft")
    assert (
        page.evaluate("document.getAnimations().filter(each => each.effect.target.dataset.role == 'dot').length") == 150
    )


def test_nothing_moves_for_those_who_ask_for_less_motion(opened):
    page = opened(number_of("信息增益为"))
    page.emulate_media(reduced_motion="reduce")
    page.keyboard.press("ArrowRight")
    assert page.evaluate("document.getAnimations().length") == 0


def test_swipes_taps_notes_and_full_screen(opened):
    page, pages = opened(5), watermelon()[0].laid_out.pages
    touch = page.context.new_cdp_session(page)
    for start, end, number in ((600, 400, 6), (400, 600, 5), (900, 900, 6), (50, 50, 5)):
        for kind, points in (("Start", [start]), ("Move", [end]), ("End", [])):
            points = [{"x": x, "y": 300} for x in points]
            touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
        page.wait_for_url(f"**/*#{number}")
    page.keyboard.press("n")
    assert page.is_visible("#notes")
    page.keyboard.press("f")
    page.wait_for_selector(":fullscreen")
    page.keyboard.press("f")
    with page.expect_popup() as popup:
        page.keyboard.press("s")
    popup.value.keyboard.press("ArrowRight")
    assert title(page) == pages[5].title.text and pages[5].notes in popup.value.text_content("body")


def test_users_text_stays_text(opened):
    name = "</template><img src=x>"
    table = {name: ["a", "a", "b", "b"], "other": ["c", "d", "c", "d"], "y": ["<b>", "<b>", "no", "no"]}
    page = opened(1, dtviz.slides(table, title="</title><i>", sections="growing").render("html"))
    assert page.title() == "</title><i>" and page.locator("i, b, img[src=x]").count() == 0
    page.keyboard.press("ArrowRight")
    assert page.locator("#choices a").first.text_content() == name

"""The browser view in Chromium, as a reader uses it."""

import itertools
import random
from io import BytesIO
from xml.etree import ElementTree

import networkx as nx
import pdfplumber
import pytest
from PIL import Image

import dtviz
from dtviz.diagram.content.wording import Wording
from dtviz.diagram.style import Style
from dtviz.tree.rules import conditions_to
from samples import awkward_tree
from support import reference, squeezed

LAYOUTS = ["cards", "table", "outline"]
VIEW_HAS_CHANGED = "was => document.querySelector('.canvas > svg').getAttribute('viewBox') != was"


@pytest.fixture(scope="module")
def large():
    """An ID3 tree of over 500 nodes and 19 classes."""
    dice = random.Random(0)
    names = ["root", "stem", "leaf", "seed", "pod", "soil"]
    cells = dice.sample(list(itertools.product(["dry", "damp", "wet"], repeat=6)), 280)
    tree = dtviz.id3([dict(zip(names, row, strict=True)) | {"blight": f"kind {dice.randrange(19)}"} for row in cells])
    assert len(tree) > 500
    return dtviz.draw(tree)


@pytest.fixture(scope="module")
def report():
    return dtviz.report("weather")


@pytest.fixture(scope="module")
def telco():
    return dtviz.cart(reference("data/telco.csv"), max_depth=4, prune=False)


def weather(**options):
    return dtviz.draw(dtviz.id3("weather"), **options)


def node(page, key):
    return page.locator(f'.canvas [data-role="node"][data-key="{key}"]').first


def row(page, text):
    return page.get_by_role("treeitem").filter(has_text=text).first


def listed(page):
    return page.locator('[role="treeitem"] span').all_inner_texts()


def drawn_count(page):
    count = "all => new Set(all.filter(each => each.getBoundingClientRect().width).map(each => each.dataset.key)).size"
    return page.eval_on_selector_all('.canvas :is([data-role="node"], [data-role="folded"])', count)


def inside(inner, outer):
    inner, outer = inner.bounding_box(), outer.bounding_box()
    return all(
        outer[start] - 1 <= inner[start] and inner[start] + inner[size] <= outer[start] + outer[size] + 1
        for start, size in (("x", "width"), ("y", "height"))
    )


def in_view(page, shape):
    return inside(shape, page.locator(".canvas"))


def smallest_text_pixels(page):
    sizes = "all => all.map(each => each.getAttribute('font-size') * each.getScreenCTM().a)"
    return min(page.eval_on_selector_all('.canvas [data-role="node"]:not(.collapsed) text', sizes))


def view_box(page):
    return page.get_attribute(".canvas > svg", "viewBox")


def middle_of(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def trace(page, **values):
    page.click('button[name="trace"]')
    for name, text in values.items():
        control = page.locator("label", has=page.get_by_text(name, exact=True)).locator("select, input")
        control.select_option(label=text) if control.evaluate("each => !!each.options") else control.fill(text)
    return page.inner_text("output")


def touch(page, *fingers):
    """Moves each finger from its start to its end, as real touches that the browser may take for scrolling."""
    session = page.context.new_cdp_session(page)
    for step in range(9):
        points = [
            {"id": finger, "x": x + (to_x - x) * step / 8, "y": y + (to_y - y) * step / 8}
            for finger, ((x, y), (to_x, to_y)) in enumerate(fingers)
        ]
        session.send("Input.dispatchTouchEvent", {"type": "touchMove" if step else "touchStart", "touchPoints": points})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


@pytest.mark.parametrize("phone", [False, True])
def test_a_large_tree_opens_readable_at_its_root(view, large, phone):
    page = view(large, phone)
    assert smallest_text_pixels(page) >= (8 if phone else 9)
    assert all(in_view(page, node(page, each)) for each in (0, *large.drawing.tree.successors(0)))
    assert 4 <= drawn_count(page) == len(listed(page)) < 50
    page.get_by_role("button", name="Expand all").click()
    assert drawn_count(page) == len(listed(page)) == len(large.drawing.tree)
    assert smallest_text_pixels(page) >= 9 and in_view(page, node(page, 0))


def test_a_large_tree_opens_with_no_button_cut_off_at_the_side(view, large):
    page = view(large, screen=(900, 1100))
    edges = page.eval_on_selector_all(".toggle", "all => all.map(each => each.getBoundingClientRect().right)")
    assert max(edges) <= page.locator(".canvas").bounding_box()["width"]


def test_a_tree_that_fits_with_small_text_opens_whole_and_stays_so(view):
    page = view(weather(layout="table"))
    page.click('button[name="fit"]')
    frame, size = page.locator(".canvas").bounding_box()["height"], smallest_text_pixels(page)
    drawn = page.eval_on_selector(".canvas > svg", "each => each.getBBox().height * each.getScreenCTM().a")
    page.set_viewport_size({"width": 1280, "height": round(720 - frame + (drawn + 3 * size) * 8.7 / size)})
    page.reload()
    shown = view_box(page)
    assert 8 <= smallest_text_pixels(page) < 9.4
    row(page, "outlook = overcast").click()
    assert view_box(page) == shown


def test_on_a_phone_a_reports_rules_and_figures_fit_the_screen(view, report):
    page = view(report, phone=True)
    rule, *figures = (each.bounding_box() for each in page.locator("#rules tbody tr").first.locator("td").all())
    assert rule["width"] > 300 and all(each["x"] + each["width"] <= 375 for each in figures)


def test_search_finds_a_collapsed_node_and_shows_it(view, large):
    tree, page = large.drawing.tree, view(large)
    leaves = [each for each in tree if not tree.out_degree(each) and tree.nodes[each]["prediction"] == "kind 17"]
    page.get_by_role("searchbox").fill("KIND 17")
    assert page.inner_text(".found") == f"{len(leaves)} found"
    assert page.locator('[role="treeitem"].match').count() == len(leaves) and len(listed(page)) < len(tree) / 2
    for key, leaf in (
        ("Enter", leaves[0]),
        ("Enter", leaves[1]),
        ("Shift+Enter", leaves[0]),
        ("Shift+Enter", leaves[-1]),
    ):
        page.keyboard.press(key)
        assert in_view(page, node(page, leaf)) and inside(node(page, leaf), page.locator(".selection"))
        assert page.inner_text(".details strong") == "blight = kind 17"
        assert inside(page.locator("[aria-selected]"), page.get_by_role("tree"))
    page.get_by_role("searchbox").fill("no such thing")
    assert (page.inner_text(".found"), listed(page)) == ("None found", [])
    page.get_by_role("searchbox").fill("")
    assert len(listed(page)) == drawn_count(page)


@pytest.mark.parametrize("query", ["humidity<=77.5", "sunny yes"])
def test_search_takes_typed_signs_and_words_along_a_path(view, query):
    page = view(dtviz.draw(dtviz.id3("weather-numeric")))
    page.get_by_role("searchbox").fill(query)
    assert listed(page) == ["All rows", "outlook = sunny", "humidity ≤ 77.5"]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_outline_and_the_picture_collapse_and_select_together(view, layout):
    page = view(weather(layout=layout))
    size = "each => each.getBBox().width * each.getBBox().height"
    whole = page.eval_on_selector(".canvas > svg", size)
    row(page, "outlook = sunny").locator(".twisty").click()
    assert "humidity = high" not in listed(page) and drawn_count(page) == 6
    assert page.locator(".toggle").all_text_contents() == ["+2"]
    page.click(".toggle")
    assert "humidity = high" in listed(page) and drawn_count(page) == 8
    assert set(
        page.eval_on_selector_all(
            "[transform]:not(.collapsed)", "all => all.map(each => each.getAttribute('transform'))"
        )
    ) == {"translate(0 0)"}

    page.mouse.click(*middle_of(node(page, 2)))
    assert page.inner_text("[aria-selected] span") == "humidity = high"
    row(page, "outlook = overcast").click()
    assert inside(node(page, 4), page.locator(".selection"))
    assert page.locator(".details li").all_inner_texts() == ["outlook = overcast"]
    page.get_by_role("button", name="Collapse all").click()
    assert drawn_count(page) == 4 and page.eval_on_selector(".canvas > svg", size) < whole


def test_the_outline_lists_leaves_in_the_order_that_the_table_draws_them(view):
    page = view(dtviz.draw(dtviz.cart("penguins", "body_mass_g", max_depth=3, prune=False)))
    heights = []
    for leaf in page.locator('[role="treeitem"].leaf').all():
        leaf.click()
        heights.append(float(page.get_attribute(".selection", "y")))
    assert len(heights) == 8 and heights == sorted(heights)


def test_collapsing_closes_up_the_picture_and_keeps_branches_joined(view, large):
    page = view(large)
    problems = page.evaluate("""() => {
        const shown = role => [...document.querySelectorAll(`[data-role=${role}]:not(.collapsed)`)];
        const boxes = JSON.parse(document.querySelector("script[type]").textContent).boxes;
        const cards = new Map(shown("node").map(each => [each.dataset.key, each.getBoundingClientRect()]));
        const meet = (a, b) => a.left <= b.right && b.left <= a.right && a.top <= b.bottom && b.top <= a.bottom;
        const loose = shown("branch").filter(branch => {
            const key = branch.dataset.key, rect = branch.getBoundingClientRect();
            const wider = {left: rect.left - 1, right: rect.right + 1, top: rect.top, bottom: rect.bottom};
            const parent = boxes[boxes.find(box => box.key === key).parent];
            return !meet(wider, cards.get(key)) || !meet(wider, cards.get(parent.key));
        });
        const rects = [...cards.values()];
        const height = Math.max(...rects.map(r => r.bottom)) - Math.min(...rects.map(r => r.top));
        return {loose: loose.length, overlaps: rects.filter(a => rects.some(b => a !== b && meet(a, b))).length,
                sparse: height > 1.3 * rects.reduce((sum, r) => sum + r.height, 0)};
    }""")
    assert problems == {"loose": 0, "overlaps": 0, "sparse": False}


def test_a_label_stays_on_its_slanting_line_when_a_branch_collapses(view):
    page = view(weather(theme="textbook"))
    row(page, "outlook = sunny").locator(".twisty").click()
    page.add_style_tag(
        content='[data-role="branch"] path { stroke-width: 3 } [data-role="label"] { visibility: hidden }'
    )
    under = "([x, y]) => document.elementFromPoint(x, y).parentNode.dataset.key"
    for key in ("1", "4", "5"):
        assert page.evaluate(under, middle_of(page.locator(f'[data-role="label"][data-key="{key}"]'))) == key


def test_the_keyboard_selects_collapses_and_zooms(view):
    page = view(weather())
    for key in ("Tab", "ArrowDown", "ArrowDown", "ArrowDown", "ArrowRight"):
        page.keyboard.press(key)
    assert page.locator(".details li").all_inner_texts() == ["outlook = sunny", "humidity = normal"]
    assert page.inner_text(".details strong") == "play = yes"
    fitted = view_box(page)
    page.keyboard.press("+")
    assert view_box(page) != fitted
    page.keyboard.press("0")
    assert view_box(page) == fitted
    for key in ("ArrowLeft", "ArrowLeft", "ArrowDown"):
        page.get_by_role("tree").press(key)
    assert drawn_count(page) == 6 and page.inner_text("[aria-selected] span") == "outlook = overcast"


def test_the_wheel_zooms_a_page_of_its_own_and_dragging_cannot_lose_the_tree(view, large):
    page = view(large)
    shown, size = view_box(page), smallest_text_pixels(page)
    page.mouse.move(*middle_of(page.locator(".canvas")))
    page.mouse.wheel(0, -100)
    page.wait_for_function(VIEW_HAS_CHANGED, arg=shown)
    assert smallest_text_pixels(page) > size
    page.get_by_role("button", name="Expand all").click()
    for _ in range(3):
        page.mouse.move(20, 20)
        page.mouse.down()
        page.mouse.move(900, 650, steps=2)
        page.mouse.up()
    assert not in_view(page, node(page, 0))
    assert page.eval_on_selector_all(
        "[data-role]",
        """all => { const frame = document.querySelector(".canvas").getBoundingClientRect();
            return all.map(each => each.getBoundingClientRect()).some(r =>
                r.right > frame.left && r.left < frame.right && r.bottom > frame.top && r.top < frame.bottom) }""",
    )


def test_in_a_report_the_wheel_scrolls_the_page_even_after_a_click(view, report):
    page = view(report)
    page.locator(".canvas").evaluate("each => each.scrollIntoView({block: 'center'})")
    page.mouse.click(*middle_of(node(page, 0)))
    assert "14 rows" in (details := page.inner_text(".details"))
    assert "entropy" not in details and "sample" not in details
    shown, scrolled = view_box(page), page.evaluate("scrollY")
    page.mouse.wheel(0, -60)
    page.wait_for_function("was => scrollY < was", arg=scrolled)
    assert view_box(page) == shown
    page.keyboard.down("Control")
    page.mouse.wheel(0, -60)
    page.wait_for_function(VIEW_HAS_CHANGED, arg=shown)


def test_in_a_report_a_swipe_scrolls_the_page_and_a_pinch_zooms_the_tree(view, report):
    page = view(report, phone=True)
    page.locator(".canvas").evaluate("each => each.scrollIntoView({block: 'center'})")
    (x, y), scrolled, size = middle_of(page.locator(".canvas")), page.evaluate("scrollY"), smallest_text_pixels(page)
    touch(page, ((x, y - 20), (x, y - 60)), ((x, y + 20), (x, y + 60)))
    assert smallest_text_pixels(page) > 2 * size and page.evaluate("scrollY") == scrolled
    touch(page, ((x, y), (x, y + 120)))
    page.wait_for_function("was => scrollY < was - 50", arg=scrolled)


def test_a_phone_taps_drags_and_pinches(view):
    page = view(weather(), phone=True)
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    page.touchscreen.tap(*middle_of(node(page, 0)))
    assert page.inner_text(".details strong") == "outlook" and inside(
        page.locator(".details strong"), page.locator("body")
    )
    (x, y), size = middle_of(node(page, 0)), smallest_text_pixels(page)
    touch(page, ((x, y), (x + 40, y + 60)))
    assert middle_of(node(page, 0)) == pytest.approx((x + 40, y + 60), abs=1)
    touch(page, ((150, 150), (110, 150)), ((230, 150), (270, 150)))
    assert smallest_text_pixels(page) == pytest.approx(2 * size, rel=0.02)


@pytest.mark.parametrize("phone", [False, True])
def test_whatever_has_the_focus_is_outlined_and_uncovered(view, large, phone):
    page = view(large, phone)
    focused = """() => {
        const each = document.activeElement, { x, y, width, height } = each.getBoundingClientRect();
        const onTop = each.contains(document.elementFromPoint(x + width / 2, y + height / 2));
        return [each.role ?? each.tagName, onTop && parseFloat(getComputedStyle(each).outlineWidth) >= 2
            && getComputedStyle(each).outlineStyle !== "none"];
    }"""

    def tab_through():
        page.focus('button[name="fit"]' if phone else 'button[name="in"]')
        page.keyboard.press("Shift+Tab")
        stops = [page.evaluate(focused)]
        while stops[-1][0] != "BODY":
            page.keyboard.press("Tab")
            stops.append(page.evaluate(focused))
        assert [name for name, visible in stops[:-1] if not visible] == []
        return [name for name, _ in stops]

    assert {"application", "tree", "INPUT", "BUTTON"} <= set(tab_through())
    assert "+15 more" in trace(page, soil="dry")
    assert tab_through().count("SELECT") == 6
    assert page.locator(".fields").bounding_box()["height"] > 120
    page.get_by_role("button", name="Clear").click()
    assert page.inner_text("output") == "" and page.locator(".dimmed").count() == 0


def test_print_shows_the_open_tree_and_its_trace_on_one_page_without_controls(view):
    page = view(weather())
    trace(page, outlook="sunny", humidity="high")
    for _ in range(5):
        page.click('button[name="in"]')
    zoomed = view_box(page)
    with pdfplumber.open(BytesIO(page.pdf(format="A4"))) as document:
        (sheet,) = document.pages
        text = sheet.extract_text()
        assert all(0 < each["x0"] < sheet.width and 0 < each["top"] < sheet.height for each in sheet.chars)
    assert all(each in text for each in ("overcast", "windy", "play = no", "humidity = high"))
    assert not any(each in text for each in ("Fit", "Search", "Clear", "Outline"))
    assert view_box(page) == zoomed


def test_a_trace_lists_its_path_and_opens_it_in_the_picture(view, large):
    page, values = view(large), dict.fromkeys(["root", "stem", "leaf", "seed", "pod", "soil"], "wet")
    trace(page, **values)
    (leaf,) = dtviz.predict(large.drawing.tree, values).leaves
    steps = page.locator("output li").all_inner_texts()
    assert len(steps) > 3 and all(step.endswith(" = wet") for step in steps)
    assert in_view(page, node(page, leaf)) and smallest_text_pixels(page) >= 9
    assert page.locator('[data-role="node"]:not(.dimmed)').count() == len(steps) + 1


def test_a_trace_names_a_tie_a_missing_value_and_a_value_with_no_branch(view):
    page = view(dtviz.draw(dtviz.id3({"size": ["s", "s", "l", "l"], "buy": ["no", "no", "yes", "yes"]})))
    answer = trace(page, size="(another value)")
    assert (
        "It is a tie between no and yes. The tree picks no." in answer
        and "No branch takes this value of size" in answer
    )
    answer = trace(page, size="")
    assert "It is a tie" in answer and "No value for size" in answer
    assert "tie" not in trace(page, size="l")


def test_text_that_is_not_a_number_is_named_and_nothing_is_predicted(view):
    page = view(dtviz.draw(dtviz.id3("weather-numeric")))
    answer = trace(page, outlook="sunny", humidity="8o")
    assert answer.startswith("humidity: “8o” is not a number") and "play" not in answer
    assert page.locator('[aria-invalid="true"]').count() == 1
    assert "play = no" in trace(page, humidity="80")


def test_a_subtree_keeps_the_conditions_above_it(view):
    tree = dtviz.from_dict(
        {"a": {"x": {"n": {"<= 5": {"n": {"<= 2": "low", "> 2": "mid"}}, "> 5": "high"}}, "y": "low"}}
    )
    page = view(dtviz.draw(tree, subtree=2))
    row(page, "mid").click()
    assert page.locator(".details li").all_inner_texts() == ["a = x", "2 < n ≤ 5"]
    assert "class = mid" in trace(page, n="5")
    assert trace(page, n="6") == "This part of the tree is only for rows where n ≤ 5."


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_new_trace_replaces_a_highlight(view, layout):
    def marked():
        return page.eval_on_selector_all('[data-role="node"]:not(.dimmed)', "all => all.map(each => each.dataset.key)")

    page = view(weather(layout=layout, highlight={"outlook": "sunny", "humidity": "high"}))
    assert "This row is predicted play = no" in page.inner_text(".stage") and set(marked()) == {"0", "1", "2"}
    row(page, "windy").click()
    trace(page, outlook="overcast")
    assert "is predicted" not in page.text_content(".stage") and set(marked()) == {"0", "4"}


def test_the_panel_never_calls_a_weight_a_number_of_rows(view):
    rows = {"size": ["s", "s", "l", "l"], "w": [10, 30, 20, 40], "buy": ["no", "no", "yes", "yes"]}
    page = view(dtviz.draw(dtviz.id3(rows, weight="w")))
    row(page, "All rows").click()
    assert page.locator(".details data").all_inner_texts() == ["60%", "40%"]
    row(page, "size = l").click()
    assert "2 samples · 60% of the weight" in page.inner_text(".details")


def test_a_view_in_a_closed_section_starts_when_it_is_opened(view, tmp_path):
    (template := tmp_path / "own.html").write_text(
        '<details><summary>More</summary>{% include "html/viewer.html" %}</details>'
    )
    page = view(dtviz.report("weather", template=template))
    page.click("summary")
    row(page, "outlook = overcast").click()
    assert in_view(page, node(page, 4)) and smallest_text_pixels(page) >= 9


def test_a_click_shows_a_label_as_typed(view):
    page = view(dtviz.draw(awkward_tree(["</script><img src=x>", "{{ x }}"])))
    page.click('[data-role="node"][data-key="1"]')
    assert page.inner_text(".details li") == "root = </script><img src=x>"


def test_a_folded_part_is_not_in_the_file_and_is_not_predicted(view):
    assert "humidity" not in weather(levels=1).render("html").decode()
    answer = trace(view(weather(levels=1)), outlook="sunny")
    assert "goes on into a part that is not drawn" in answer and "play =" not in answer


def shown_texts(page):
    texts = "all => all.filter(each => each.getBoundingClientRect().width).map(each => each.textContent)"
    return page.eval_on_selector_all(".canvas text", texts)


def svg_texts(svg):
    return [each.text for each in ElementTree.fromstring(svg).iterfind(".//{*}text")]


def found(page, query):
    """The keys of the nodes that a search finds."""
    page.get_by_role("searchbox").fill(query)
    return page.evaluate("""() => {
        const { boxes } = JSON.parse(document.querySelector("script[type]").textContent);
        return [...document.querySelectorAll("[role=treeitem].match")].map(each => +boxes[each.dataset.box].key);
    }""")


@pytest.mark.parametrize("layout", ["table", "outline"])
@pytest.mark.parametrize(("data", "target"), [("bank", None), ("penguins", "body_mass_g"), ("penguins", "species")])
def test_collapsed_groups_keep_the_rows_and_headings_that_levels_draws(view, layout, data, target):
    tree = dtviz.cart(data, target, max_depth=3, prune=False)
    page, folded = view(dtviz.draw(tree, layout=layout)), dtviz.draw(tree, layout=layout, levels=1)
    whole = shown_texts(page)
    page.get_by_role("button", name="Collapse all").click()
    texts, diagram = shown_texts(page), folded.drawing.for_browser().diagram
    assert squeezed(diagram.finding + diagram.basis) in squeezed("".join(texts))
    for box in diagram.boxes[1:]:
        summary = box.content.summary
        assert {summary.figure or summary.answer, f"{tree.nodes[box.key]['samples']:,}"} <= set(texts)
    page.get_by_role("button", name="Expand all").click()
    assert shown_texts(page) == whole


def test_a_view_is_kept_in_the_address_and_as_svg_and_png(view, telco):
    page = view(dtviz.draw(telco))
    assert "#" not in page.url
    row(page, "Fiber optic").locator(".twisty").click()
    row(page, "Two year").click()
    before = listed(page), shown_texts(page), page.inner_text(".details")
    page.reload()
    assert (listed(page), shown_texts(page), page.inner_text(".details")) == before
    files = {}
    for format in ("SVG", "PNG"):
        with page.expect_download() as saved:
            page.get_by_role("button", name=f"Save this view as {format}").click()
        files[format] = saved.value.path()
    assert svg_texts(files["SVG"].read_bytes()) == [text for text in before[1] if text != "−"]
    picture = Image.open(files["PNG"]).convert("RGB")
    assert picture.width > 1500 and len(picture.getcolors(1 << 20)) > 100


def test_typing_a_search_moves_nothing(view, large):
    page = view(large)
    row(page, "All rows").click()
    before = drawn_count(page), view_box(page), page.inner_text(".details")
    page.get_by_role("searchbox").press_sequentially("kind 17x")
    assert page.inner_text(".found") == "None found"
    assert (drawn_count(page), view_box(page), page.inner_text(".details")) == before


def test_a_space_finds_an_underscore(view):
    page = view(dtviz.draw(dtviz.cart("penguins", "species", max_depth=4, prune=False)))
    assert found(page, "bill length") == found(page, "bill_length") != []


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_a_copied_rule_finds_its_own_node(view, telco, lang):
    page, wording = view(dtviz.draw(telco, lang=lang)), Wording(telco, Style(lang=lang))
    for each in list(telco)[1:]:
        conditions = conditions_to(telco, each)
        for long in (False, True):
            keys = found(page, wording.rule(conditions, long=long))
            assert keys == [each] or (len(conditions) == 1 and each in keys)
    leaf = list(telco)[-1]
    assert found(page, f"IF {wording.rule(conditions_to(telco, leaf))} THEN Churn = No (33.9%)") == [leaf]


def test_a_condition_finds_no_node_on_the_other_side(view):
    low = {"Tenure": {"<= 5": "a", "> 5": "b"}}
    page = view(
        dtviz.draw(dtviz.from_dict({"Tenure": {"<= 15": low, "> 15": {"Tenure": {"<= 150": "c", "> 150": "d"}}}}))
    )
    assert found(page, "tenure > 15") == [4] and found(page, "Tenure is at most 15") == [1]
    assert found(page, "Tenure > 5") == [3]
    assert found(page, "Tenure > 15 and Tenure > 99") == found(page, "Tenure > 16") == []


def test_the_chosen_node_outlives_collapsing_and_expanding_until_escape(view, large):
    tree, page = large.drawing.tree, view(large)
    leaf = found(page, "kind 17")[0]
    page.keyboard.press("Enter")
    page.get_by_role("searchbox").fill("")
    details = page.inner_text(".details")
    for button in ("Collapse all", "Expand all", "Only this path"):
        page.get_by_role("button", name=button).click()
        assert page.inner_text(".details") == details and in_view(page, page.locator(".selection"))
    path = nx.shortest_path(tree, 0, leaf)
    assert drawn_count(page) == 1 + sum(map(tree.out_degree, path))
    page.keyboard.press("Escape")
    assert page.locator(".selection, [aria-selected]").count() == 0


@pytest.mark.parametrize("levels", [None, 1])
def test_a_folded_box_has_its_answer_in_the_outline(view, levels):
    page = view(weather(levels=levels))
    page.get_by_role("button", name="Collapse all").click()
    assert page.locator('[role="treeitem"] b').all_inner_texts() == ["", "no", "yes", "yes"]


def test_on_a_short_screen_a_reports_tree_opens_whole(view):
    page = view(dtviz.report(reference("data/telco.csv")), screen=(1366, 650))
    page.locator(".dtviz").evaluate("each => each.closest('details')?.setAttribute('open', '')")
    page.locator('[role="treeitem"]').first.wait_for()
    assert in_view(page, page.locator(".canvas > svg > text").first) and in_view(page, node(page, 0))
    assert drawn_count(page) > 6 and smallest_text_pixels(page) >= 8


def test_on_a_phone_a_table_opens_with_its_groups_and_buttons_for_a_finger(view, telco):
    page = view(dtviz.draw(telco), phone=True)
    shapes = page.locator('.canvas :is([data-role="node"], [data-role="folded"]):not(.collapsed)').all()
    assert len(shapes) > 6 and all(in_view(page, each) for each in shapes) and smallest_text_pixels(page) >= 8
    assert min(each.bounding_box()["height"] for each in page.locator(".toggle, .dtviz button:visible").all()) >= 39.9
    page.touchscreen.tap(*middle_of(page.locator(".toggle").first))
    assert drawn_count(page) == len(shapes) + 2


def test_on_a_phone_cards_that_grow_sideways_open_with_their_first_level(view):
    tree = dtviz.id3(reference("data/credit-g.csv"), max_depth=4)
    page = view(dtviz.draw(tree), phone=True)
    assert all(in_view(page, node(page, each)) for each in (0, *tree.successors(0)))


def test_a_picture_that_was_in_view_stays_so_when_a_branch_opens(view):
    page = view(dtviz.draw(dtviz.fit(reference("data/telco.csv"))), screen=(1366, 650))
    for text in ("Fiber optic", "DSL", "Two year"):
        row(page, text).locator(".twisty").click()
        assert all(in_view(page, each) for each in page.locator(".canvas > svg > text").all())


def test_a_picture_comes_into_view_once_collapsing_has_made_room(view):
    page = view(dtviz.draw(dtviz.fit(reference("data/telco.csv"))), screen=(1366, 650))
    page.get_by_role("button", name="Expand all").click()
    for text in ("Fiber optic", "DSL", "Two year"):
        row(page, text).locator(".twisty").click()
    assert all(in_view(page, each) for each in page.locator(".canvas > svg > text").all())

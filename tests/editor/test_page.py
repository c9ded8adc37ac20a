"""The editor in Chromium, against the real program. Every figure is checked against a direct count."""

import re

import pandas as pd
import pytest
from playwright.sync_api import expect
from sklearn.metrics import r2_score, roc_auc_score

from support import AWKWARD_LABELS, PROJECT, reference

PENGUINS = PROJECT / "datasets" / "penguins.csv"
# In milliseconds. Each wait ends when its condition holds, so only a failing test lasts this long.
PATIENCE = 120_000


class Tab:
    """Each action waits for Python's reply."""

    def __init__(self, page):
        self.page = page
        page.locator(".dtviz-editor:not([aria-busy]) .targets").wait_for()

    def settled(self):
        self.page.locator(".dtviz-editor:not([aria-busy])").wait_for()
        return self.page

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()
        self.settled()

    def choose(self, node):
        self.page.click(f'[data-node="{node}"]')
        self.settled()

    def column(self, feature):
        self.page.click(f'[name="column {feature}"]')
        self.settled()

    def type(self, name, text):
        self.page.fill(f'[name="{name}"]', text)
        self.page.press(f'[name="{name}"]', "Enter")
        self.settled()

    def texts(self, selector):
        return self.settled().locator(selector).all_text_contents()

    def export(self, choice):
        self.page.click("summary")
        with self.page.expect_download() as saved:
            self.page.click(f'[name="export {choice}"]')
        return saved.value.path().read_bytes()


@pytest.fixture
def visit(browser):
    """Opens a program's page, and fails on a script error or a request to anywhere else."""
    noise, contexts = [], []

    def open_tab(program, phone=False):
        size = {"width": 375, "height": 667} if phone else {"width": 1366, "height": 768}
        contexts.append(browser.new_context(viewport=size, has_touch=phone, is_mobile=phone))
        page, own = contexts[-1].new_page(), program.url.partition("?")[0]
        page.set_default_timeout(PATIENCE)
        page.on("request", lambda sent: sent.url.startswith(("data:", "blob:", own)) or noise.append(sent.url))
        page.on("pageerror", lambda error: noise.append(str(error)))
        page.on("console", lambda said: "ERR_CONNECTION" in said.text or noise.append(said.text))
        page.goto(program.url)
        return Tab(page)

    yield open_tab
    for context in contexts:
        context.close()
    assert noise == []


def rates(*groups):
    return [f"{(rows['Churn'] == 'Yes').mean():.0%}" for rows in groups]


def sizes(*groups):
    return [f"{len(rows):,} rows" for rows in groups]


def test_a_classification_tree_is_steered_undone_restarted_and_exported(serve, visit, cli, tmp_path):
    rows = pd.read_csv(telco := reference("data/telco.csv"))
    program, file = serve(telco, "-o", "churn.tree"), tmp_path / "churn.tree"
    tab = visit(program)
    automatic = tab.texts(".scores dd")
    assert automatic[1] == automatic[2] and "training rows" in tab.texts(".scores dt")[1]

    tab.press("Make it a leaf")
    assert tab.texts(".scores dd")[:2] == ["1", "0.500"]
    monthly, others = rows[rows["Contract"] == "Month-to-month"], rows[rows["Contract"] != "Month-to-month"]
    assert tab.texts(".candidates strong")[0] == "Contract"
    assert set(tab.texts(".candidates .sides")[0].split(" | ")) == set(rates(monthly, others))
    assert "gender" in tab.texts(".doubtful strong") and "Contract" not in tab.texts(".doubtful strong")
    tab.press("Split here")
    tab.page.get_by_role("treeitem", name=re.compile("Month-to-month")).click()
    assert tab.texts(".facts .badge") == rates(monthly) and sizes(monthly)[0] in tab.texts(".facts")[0]

    tab.column("Tenure Months")
    tab.type("cut", "12")
    new, settled = monthly[monthly["Tenure Months"] <= 12], monthly[monthly["Tenure Months"] > 12]
    assert (tab.texts(".total .badge"), tab.texts(".total .rows")) == (rates(new, settled), sizes(new, settled))
    assert {f"{len(new):,}", *rates(new)} <= set(tab.texts(".tree text"))
    risk = pd.concat([pd.Series((each["Churn"] == "Yes").mean(), each.index) for each in (new, settled, others)])
    auc = f"{roc_auc_score(rows['Churn'] == 'Yes', risk.sort_index()):.3f}"
    assert tab.texts(".scores dd")[:3] == ["3", auc, automatic[2]]

    unnamed = file.read_text()
    tab.page.get_by_role("treeitem", name=re.compile("≤ 12")).click()
    tab.settled()
    tab.type("name", "New customers")
    assert '<= 12 -> "New customers"' in (named := file.read_text())
    tab.press("Undo")
    assert file.read_text() == unnamed
    tab.page.keyboard.press("Control+Shift+Z")
    tab.settled()
    assert file.read_text() == named

    program.stop()
    expect(tab.page.get_by_role("alert")).to_contain_text("dtviz has stopped", timeout=PATIENCE)
    tab = visit(serve("churn.tree", "--data", telco))
    assert tab.texts(".scores dd")[:3] == ["3", auc, automatic[2]] and "New customers" in "".join(
        tab.texts(".tree text")
    )
    for command, choice in (
        ("draw", "figure.svg"),
        ("draw", "rules.sql"),
        ("report", "report.html"),
        ("report", "deck.pptx"),
    ):
        assert cli(command, "churn.tree", "--data", telco, "-o", choice).status == 0
        assert tab.export(choice) == (tmp_path / choice).read_bytes()


def test_a_regression_tree_is_steered_by_dragging_and_moving_and_scored_on_a_test_table(serve, visit, tmp_path):
    rows = pd.read_csv(PENGUINS).dropna(subset="body_mass_g")
    training, test = rows[::2], rows[1::2]
    training.to_csv(tmp_path / "train.csv", index=False)
    test.to_csv(tmp_path / "test.csv", index=False)
    tab = visit(serve("train.csv", "--target", "body_mass_g", "--test", "test.csv", "-o", "mass.tree"))

    def means(*groups):
        return [f"{each['body_mass_g'].mean():,.0f}" for each in groups]

    tab.press("Make it a leaf")
    tab.column("flipper_length_mm")
    best, chart = tab.page.input_value('[name="cut"]'), tab.page.get_by_role("slider")
    box = chart.bounding_box()
    chart.drag_to(
        chart, source_position={"x": box["width"] / 2, "y": 40}, target_position={"x": box["width"] / 3, "y": 40}
    )
    dragged = float(tab.settled().input_value('[name="cut"]'))
    chart.press("ArrowRight")
    cut = float(tab.settled().input_value('[name="cut"]'))
    assert cut == dragged + 1 < float(best)
    short, long = training[training["flipper_length_mm"] <= cut], training[training["flipper_length_mm"] > cut]
    assert (tab.texts(".total .badge"), tab.texts(".total .rows")) == (means(short, long), sizes(short, long))
    tab.press("Split here")
    predicted = [(short if each <= cut else long)["body_mass_g"].mean() for each in test["flipper_length_mm"]]
    assert tab.texts(".scores dd")[1] == f"{r2_score(test['body_mass_g'], predicted):.3f}"
    assert tab.texts(".scores dt")[1] == "R² on 171 rows in test.csv"

    tab.column("species")
    tab.page.get_by_role("button", name=re.compile("(Move|Give) Adelie (to the branch below|a branch)")).click()
    tab.press("Split here")
    species = [group for _, group in training.groupby("species")]
    assert sorted(tab.texts(".total .badge")) == sorted(means(*species)) and tab.texts(".scores dd")[0] == "3"
    tab.choose(1)
    tab.press("Grow from here")
    assert int(tab.texts(".scores dd")[0]) > 3
    for _ in range(2):
        tab.press("Undo")
    assert f"<= {cut:g} ->" in (tmp_path / "mass.tree").read_text()


def test_a_category_is_dragged_to_another_branch_and_each_is_named(serve, visit):
    rows = pd.read_csv(telco := reference("data/telco.csv"))
    tab = visit(serve(telco, "--max-depth", "0", "-o", "churn.tree"))
    assert tab.texts(".asks")[0] == "Contract Month-to-month" == f"Contract {tab.texts('.total > span')[0]}"
    tab.page.locator(".category", has_text="One year").drag_to(tab.page.locator(".branch").first)
    shorter, longest = rows[rows["Contract"] != "Two year"], rows[rows["Contract"] == "Two year"]
    assert (tab.texts(".total .badge"), tab.texts(".total .rows")) == (rates(shorter, longest), sizes(shorter, longest))
    assert "missing" not in tab.texts(".branches")[0]


def test_a_class_grows_the_watermelons_tree_with_the_keyboard(serve, visit):
    tab = visit(serve("watermelon", "--algorithm", "id3", "-o", "瓜.tree"))
    tree = tab.page.get_by_role("tree")
    tree.press("Delete")
    assert "信息熵 0.998" in tab.texts(".facts")[0]
    gains = {"纹理": "0.381", "脐部": "0.289", "根蒂": "0.143", "敲声": "0.141", "色泽": "0.108", "触感": "0.006"}
    assert list(zip(tab.texts(".candidates strong"), tab.texts(".candidates .gain"), strict=True)) == list(
        gains.items()
    )
    tab.page.get_by_role("button", name="按此划分").press("Enter")
    tab.settled()
    tree.press("ArrowRight")
    assert tab.texts("h2") == ["纹理 = 清晰"] and tab.texts(".candidates .gain")[:3] == ["0.458"] * 3


def test_the_outline_is_edited_as_text_and_a_mistake_keeps_the_typing(serve, visit, tmp_path):
    tab = visit(serve("weather", "-o", "w.tree"))
    saved = (tmp_path / "w.tree").read_text()
    tab.press("Text")
    assert tab.page.input_value("textarea") == saved
    tab.page.fill("textarea", typed := "humidity?\n  hihg -> ...\n  else ->\n")
    tab.press("Apply")
    assert "line 2" in tab.texts(".notice")[0] and tab.page.input_value("textarea") == typed
    assert (
        tab.page.locator("textarea").evaluate("t => t.value.slice(t.selectionStart, t.selectionEnd)") == "hihg -> ..."
    )
    assert (tmp_path / "w.tree").read_text() == saved
    tab.page.fill("textarea", typed.replace("hihg", "high"))
    tab.press("Apply")
    assert tab.texts(".notice") == [""] and "humidity?\n  high -> outlook?" in (tmp_path / "w.tree").read_text()


def test_a_changed_file_is_not_overwritten_unasked_and_another_tab_follows(serve, visit, tmp_path):
    program, file = serve("weather", "-o", "w.tree"), tmp_path / "w.tree"
    tab, other = visit(program), visit(program)
    file.write_text(theirs := "windy?\n")
    tab.press("Make it a leaf")
    assert "changed by another program" in tab.texts(".notice")[0] and file.read_text() == theirs
    tab.press("Use the file's tree")
    assert tab.texts(".scores dd")[0] == "2" and file.read_text() == theirs
    expect(other.page.get_by_role("alert")).to_contain_text("another tab", timeout=PATIENCE)
    expect(other.page.locator(".scores dd").first).to_have_text("2", timeout=PATIENCE)
    file.write_text("humidity?\n")
    tab.press("Make it a leaf")
    tab.press("Overwrite it with mine")
    assert "?" not in file.read_text()


def test_hostile_labels_stay_text(serve, visit, tmp_path):
    labels = ["<img src=x onerror=alert(1)>", *(each for each in AWKWARD_LABELS if each)]
    column, classes = '"]</script><b>', ["<i>no</i>", "</svg>{x}"]
    rows = [{column: label, "<y>": classes[place % 2]} for place, label in enumerate(labels)] * 6
    pd.DataFrame(rows).to_csv(tmp_path / "<t>.csv", index=False)
    tab = visit(serve("<t>.csv", "--algorithm", "cart", "-o", "t.tree"))
    assert tab.texts(".candidates strong") == [column] and tab.texts("h1") == ["<t>.csv"]
    assert labels[0] in tab.texts(".category > span")
    tab.page.get_by_role("button", name=f"Move {labels[0]} to").and_(tab.page.locator(":enabled")).first.click()
    tab.press("Regroup")
    tab.choose(1)
    tab.type("name", labels[0])
    assert tab.page.input_value('[name="name"]') == labels[0] and tab.texts(".notice") == [""]
    assert tab.page.locator("img, y, t, .dtviz-editor script").count() == 0


def test_a_finger_steers_on_a_phone(serve, visit, tmp_path):
    tab = visit(serve(PENGUINS, "--holdout", "0.25", "--algorithm", "cart", "-o", "p.tree"), phone=True)
    assert tab.page.evaluate("document.documentElement.scrollWidth") == 375
    assert tab.texts(".scores dt")[1] == "Accuracy on 86 rows held out" and "258 rows" in tab.texts(".facts")[0]
    tab.page.tap('[name="column bill_length_mm"]')
    tab.settled().get_by_role("slider").tap()
    cut = tab.settled().input_value('[name="cut"]')
    tab.page.tap('[name="split"]')
    tab.settled().tap('[data-node="1"]')
    assert tab.texts("h2")[0].startswith(f"bill_length_mm is at most {cut}")

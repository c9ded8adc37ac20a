"""The figures behind the editor's panel."""

from datetime import date, timedelta

import numpy as np
import pytest

import dtviz
from dtviz.diagram.style import Style
from dtviz.editor.session import Exports, Session


def session_on(rows, **options):
    editor = dtviz.edit(rows, **options).collapse(0)
    session = Session(editor, Exports(editor.table, Style()))
    return session, lambda action, **details: session.reply_to(
        {"action": action, "revision": session._revision} | details
    )


def noise(dice, size, target):
    columns = {f"x{place}": dice.normal(size=size) for place in range(3)}
    columns |= {f"c{width}": dice.choice(list("abcdefghij"[:width]), size) for width in (2, 4, 10)}
    return columns | {"y": dice.normal(size=size) if target == "number" else dice.choice(["no", "yes"], size)}


@pytest.mark.parametrize("target", ["number", "class"])
def test_noise_is_marked_as_chance_and_a_real_difference_is_not(target):
    dice = np.random.default_rng(0)
    tables = [noise(dice, size, target) for size in (60, 400) * 30]
    fooled = sum(
        not all(each.could_be_chance for each in dtviz.edit(rows, max_depth=0).candidates()) for rows in tables
    )
    assert fooled <= 6
    rows = tables[-1]
    rows["x0"] += 0.7 * (rows["y"] if target == "number" else rows["y"] == "yes")
    assert [each.feature for each in dtviz.edit(rows).candidates() if not each.could_be_chance] == ["x0"]


def mixed_rows():
    dice, size = np.random.default_rng(1), 300
    spend = np.where(dice.random(size) < 0.1, np.nan, np.exp(dice.normal(3, 1.5, size)).round(2))
    shop = [*dice.choice(["a", "b", "c", None], size - 3), "Ann's", "Bo's", "Cy's"]
    day = [date(2024, 1, 1) + timedelta(int(each)) for each in dice.integers(0, 700, size)]
    left = dice.random(size) < np.where(np.isnan(spend), 0.9, 0.3)
    return {"spend": spend, "kids": dice.integers(0, 4, size), "shop": shop, "day": day, "left": left}


@pytest.mark.parametrize(
    ("feature", "at"),
    [("spend", 20), ("spend", "10.5"), ("kids", 1), ("day", "2024-06-30"), ("shop", [[0], [1, 3], [2]])],
)
def test_a_trial_shows_the_groups_that_the_split_then_makes(feature, at):
    session, ask = session_on(mixed_rows())
    tried = ask("try", feature=feature, at=at)["trial"]
    made = ask("split", feature=feature, at=at)["trial"]
    tree = session.editor.tree
    counted = sorted(f"{tree.nodes[child]['samples']} rows" for child in tree.successors(0))
    assert sorted(each["rows"] for each in tried["branches"]) == counted
    assert made["isCurrent"] and not tried["isCurrent"]


@pytest.mark.parametrize("feature", ["spend", "kids", "day"])
def test_a_histogram_holds_every_known_value_and_the_curve_peaks_at_the_best_cut(feature):
    session, ask = session_on(mixed_rows())
    reply, numbers = ask("choose", feature=feature), session.editor.table.columns[feature].numbers
    column, known = reply["column"], numbers[~np.isnan(numbers)]
    heights = [sum(size for size, _ in bar["parts"]) for bar in column["bins"]]
    assert sum(heights) == len(known)
    for bar, height in list(zip(column["bins"], heights, strict=True))[1:-1]:
        assert height == ((known > bar["low"]) & (known <= bar["high"])).sum()
    peak = max(column["curve"], key=lambda point: point[1])[0]
    # Spend's best split only parts the missing values from the rest.
    assert feature == "spend" or (known <= peak).sum() == (known <= reply["trial"]["cut"]).sum()


@pytest.mark.parametrize(
    ("days", "texts"), [(360, ["2024-04", "2024-07", "2024-10", "2025-01"]), (1200, ["2024", "2025", "2026", "2027"])]
)
def test_a_long_axis_of_dates_is_marked_by_the_calendar(days, texts):
    dates = [date(2024, 1, 20) + timedelta(days * each // 100) for each in range(101)]
    _, ask = session_on({"day": dates, "y": ["p"] * 50 + ["q"] * 51}, keep="day", algorithm="cart")
    ticks = ask("choose", feature="day")["column"]["ticks"]
    assert ticks == [(np.datetime64(text, "D").astype(int), text) for text in texts]


def test_with_several_classes_like_categories_are_listed_together():
    sizes = {"a": (6, 2, 2), "b": (1, 8, 1), "c": (9, 1, 0), "d": (2, 6, 2), "e": (0, 0, 10)}
    rows = [
        {"x": x, "y": y} for x, own in sizes.items() for y, size in zip("pqr", own, strict=True) for _ in range(size)
    ]
    _, ask = session_on(rows, algorithm="cart")
    first, _ = ask("try", feature="x", at=[[0, 1, 2, 3], [4]])["trial"]["branches"]
    assert [each["text"] for each in first["categories"]] == list("cabd")


def test_rare_values_are_not_named():
    _, ask = session_on(mixed_rows())
    reply = str(ask("choose", feature="shop"))
    assert "(rare values)" in reply and "Ann" not in reply

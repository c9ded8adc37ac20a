"""Feeds damaged tables, trees, printouts, models and themes to dtviz, and prints each kind of traceback.

    python scripts/fuzz.py SECONDS [SEED]

It needs the `ci` extra, for XGBoost and LightGBM. Each input that fails is kept in a folder, which is named at the end.
"""

import logging
import random
import re
import shutil
import sys
import traceback
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import date, time, timedelta
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from time import monotonic
from typing import NamedTuple
from zipfile import ZipFile

import lightgbm
import openpyxl
import pandas as pd
import xgboost
from sklearn.tree import DecisionTreeClassifier, export_graphviz, export_text

import dtviz
from dtviz.documents.embedding.hosts import open_host

PROJECT = Path(__file__).parent.parent
CASES = PROJECT / "tests" / "table" / "cases" / "tables"
WEATHER = PROJECT / "datasets" / "weather-numeric.csv"
PIECES = [
    *'",;\t|\n\r\0 ，?-%[]{}():\\\'=#\ufeff', "", "NA", "1e308", "-1e308", "1e-320", "1e999", "NaN", "inf", "0", "-1",
    "0.5", "9" * 30, "1,234", "2024-02-30", "01/02/03", "0001-01-01", "9999-12-31 23:59:59", "12:30", "5 kg", "3万",
    "null", "true", "[]", "{}", '"x"', '"<="', '"in"', '"date"', "[1]", '{"a": 1}', "None", "纹", "\x07", "Total",
]  # fmt: skip
TOKEN = re.compile(r'"[^"\n]*"|\'[^\'\n]*\'|[\w.]+|\[[^\[\]\n]{0,20}\]|.', re.S)
TREE_FORMATS = [
    "text", "rules", "csv", "xlsx", "sql", "python", "svg", "html", "dot", "mermaid", "json", "dict", "graphml",
    "outline",
]  # fmt: skip
LEARNING = [
    {}, {}, {"algorithm": "c45"}, {"algorithm": "cart"}, {"criterion": "gini"}, {"prune": "pre", "holdout": 0.3},
]  # fmt: skip


class Sample(NamedTuple):
    """`beside` is a file that is read along with it, and is not damaged."""

    name: str
    content: bytes
    use: Callable[[Path, random.Random], object]
    beside: Path | None = None


def damaged_text(text: str, dice: random.Random) -> str:
    tokens = TOKEN.findall(text)
    values = [place for place, token in enumerate(tokens) if len(token) > 1 or token.isalnum()]
    for _ in range(dice.choice([1, 1, 2, 3, 8])):
        place = dice.choice(values) if dice.random() < 0.7 else dice.randrange(len(tokens))
        tokens[place] = dice.choice(dice.choice([PIECES, PIECES, tokens]))
    lines = "".join(tokens).splitlines(keepends=True)
    if lines and dice.random() < 0.2:
        start = dice.randrange(len(lines))
        lines[start : start + dice.choice([1, 1, 3, 100])] = dice.choices(lines, k=dice.randrange(2))
    return "".join(lines)


def damaged_workbook(content: bytes, dice: random.Random) -> bytes:
    """With one of its parts damaged. A quoted token is an attribute's value, and stays in quotes half of the time."""
    with ZipFile(BytesIO(content)) as source, ZipFile(stream := BytesIO(), "w") as copy:
        chosen = dice.choice([*source.namelist(), *["xl/worksheets/sheet1.xml"] * 20])
        for name in source.namelist():
            text = source.read(name).decode()
            if name == chosen and (values := list(re.finditer(r'(?<==")[^"]*|(?<=>)[^<]+', text))):
                found, other = dice.choices(values, k=2)
                in_place = text[: found.start()] + dice.choice([other[0], dice.choice(PIECES)]) + text[found.end() :]
                text = in_place if dice.random() < 0.8 else damaged_text(text, dice)
            copy.writestr(name, text)
    return stream.getvalue()


def damaged(content: bytes, dice: random.Random) -> bytes:
    if content.startswith(b"PK"):
        content = damaged_workbook(content, dice)
    else:
        content = damaged_text(content.decode(), dice).encode(dice.choice(["utf-8"] * 18 + ["utf-16", "gb18030"]))
    return content[: dice.randrange(len(content) + 1)] if dice.random() < 0.05 else content


def use_table(path: Path, dice: random.Random) -> None:
    options = dice.choice(LEARNING)
    if dice.random() < 0.02:
        dtviz.slides(path, **options).render("beamer")
    elif dice.random() < 0.02:
        dtviz.report(path, **options).render("html")
    else:
        tree = dtviz.fit(path, **options)
        dtviz.draw(tree, data=path, show=dice.choice([None, "+histogram"])).render(dice.choice(TREE_FORMATS))
        dtviz.write_predictions(tree, path, path.with_name("out" + dice.choice([".csv", ".xlsx", ".parquet"])))


def use_names(path: Path, dice: random.Random) -> None:
    use_table(path.with_suffix(".data"), dice)


def use_new_rows(path: Path, dice: random.Random) -> None:
    tree = dtviz.fit(path.with_name(WEATHER.name), algorithm=dice.choice(["id3", "cart"]))
    dtviz.write_predictions(tree, path, path.with_name("out.xlsx"), probabilities=True, leaf=True)


def use_tree(path: Path, dice: random.Random) -> None:
    dtviz.draw(path, data=dice.choice([None, None, WEATHER])).render(dice.choice(TREE_FORMATS))
    dtviz.predict(dtviz.load_tree(path), WEATHER)


def use_answer(path: Path, dice: random.Random) -> None:
    dtviz.check(path, WEATHER, algorithm=dice.choice(["auto", "c45", "cart"]))


def tables() -> Iterator[Sample]:
    for path in [*sorted(CASES.iterdir()), WEATHER, PROJECT / "datasets" / "watermelon.txt"]:
        beside = {".data": path.with_suffix(".names"), ".names": path.with_suffix(".data")}.get(path.suffix)
        yield Sample(path.name, path.read_bytes(), use_names if path.suffix == ".names" else use_table, beside)
    yield Sample("new.csv", WEATHER.read_bytes(), use_new_rows, WEATHER)
    rows = [
        [date(2024, 1, n + 1), time(n, 30), timedelta(hours=2 * n), f"{n}.5%", f"{n * n} kg", n % 3] for n in range(9)
    ]
    book = openpyxl.Workbook()
    for row in (lines := [["day", "clock", "took", "rate", "load", "y"], *rows]):
        book.active.append(row)
    book.save(stream := BytesIO())
    yield Sample("kinds.xlsx", stream.getvalue(), use_table)
    yield Sample("kinds.csv", "".join(",".join(map(str, row)) + "\n" for row in lines).encode(), use_table)


def trees() -> Iterator[Sample]:
    printed = [
        "Gains: {'outlook': 0.2}\ntree = {'outlook': {np.str_('sunny'): {'humidity': {('<=', 77.5): 'yes',\n"
        "  ('>', 77.5): {'label': 'no'}}}, b'rainy': {'temperature <= 70': ['no', 'yes']}, 'overcast': 'yes'}}\n"
    ]
    for tree in (
        dtviz.c45(WEATHER),
        dtviz.cart(WEATHER),
        dtviz.cart(WEATHER, "humidity", numeric="humidity", prune=False),
    ):
        printed += [
            dtviz.draw(tree).render("json").decode(),
            *(repr(dtviz.to_dict(tree, each)) for each in (False, True)),
        ]
    printed.append((PROJECT / "tests" / "export" / "version-1" / "weather.json").read_text("utf-8"))
    for text in printed:
        yield Sample("tree.json" if '"dtviz-tree"' in text else "tree.txt", text.encode(), use_tree)
        yield Sample("answer.txt", text.encode(), use_answer)


def models() -> Iterator[Sample]:
    rows = pd.read_csv(WEATHER).astype({"outlook": "category"})
    X, y = rows[["outlook", "temperature", "humidity"]], rows["play"] == "yes"
    boosted = xgboost.XGBClassifier(n_estimators=1, min_child_weight=0, enable_categorical=True).fit(X, y)
    yield Sample("xgboost.json", bytes(boosted.get_booster().save_raw("json")), use_tree)
    small = {"min_child_samples": 1, "min_data_in_bin": 1, "min_data_per_group": 1, "cat_smooth": 0}
    booster = lightgbm.LGBMClassifier(n_estimators=1, verbose=-1, **small).fit(X, y).booster_
    # Without the long list of settings, which would take most of the damage.
    text = re.sub(r"(?s)\nparameters:.*end of parameters", "", booster.model_to_string())
    yield Sample("lightgbm.txt", text.encode(), use_tree)
    yield Sample("lightgbm.json", pd.Series(booster.dump_model()).to_json().encode(), use_tree)


def printouts() -> Iterator[Sample]:
    """Printouts, PMML and outlines."""
    files = [
        *(PROJECT / "tests" / "importers").glob("p*/*"),
        *(PROJECT / "tests" / "steering" / "cases").glob("*.tree"),
    ]
    for path in sorted(files):
        if path.suffix != ".csv":
            yield Sample(path.name, path.read_bytes(), use_tree)
    rows = pd.read_csv(WEATHER).astype({"outlook": "category"})
    X, y = rows[["temperature", "humidity"]], rows["play"]
    model, tree = DecisionTreeClassifier().fit(X, y), dtviz.cart(WEATHER, prune=False, min_leaf=1)
    boosted = xgboost.XGBClassifier(n_estimators=2, min_child_weight=0, enable_categorical=True)
    for text in (
        export_text(model, feature_names=list(X), show_weights=True),
        export_text(model),
        export_graphviz(model, feature_names=list(X), special_characters=True, class_names=["no", "yes"]),
        "".join(boosted.fit(rows.iloc[:, :-1], y == "yes").get_booster().get_dump(with_stats=True)),
        "[1] root\n|   [2] outlook in overcast, rainy\n|   |   [3] humidity <= 80: yes (n = 6, err = 16.7%)\n"
        "|   |   [4] humidity > 80: no (n = 3, err = 33.3%)\n|   [5] outlook in sunny: no (n = 5, err = 40.0%)\n",
        "REPTree\n=====\n\noutlook = sunny : 75 (3/2.5) [2/1]\noutlook = rainy\n"
        "|   humidity < 80 : 69.5 (2/1) [1/0]\n|   humidity >= 80 : 70 (1/0) [1/4]\n",
        dtviz.to_text(tree),
        dtviz.to_text(dtviz.c45(WEATHER), lang="zh"),
        dtviz.to_outline(tree),
    ):
        yield Sample("printed.txt", text.encode(), use_tree)


def others() -> Iterator[Sample]:
    tree, theme = dtviz.id3(WEATHER), (PROJECT / "templates" / "themes" / "default.toml").read_bytes()
    yield Sample("theme.toml", theme, lambda path, _: dtviz.draw(tree, theme=path).render("svg"))
    page = b"```\na\n```\n<!-- dtviz:t -->\nb\n<!-- /dtviz:t -->\n"
    yield Sample("page.md", page, lambda path, _: open_host(path).recipes)


def failure_of(sample: Sample, path: Path, dice: random.Random) -> BaseException | None:
    try:
        sample.use(path, dice)
    except dtviz.DtvizError:
        return None
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # a panic in a Rust library is no Exception
        return error
    return None


def main() -> None:
    logging.disable()
    groups = [list(tables()), list(trees()), list(models()), list(printouts()), list(others())]
    warnings.simplefilter("error", RuntimeWarning)
    dice, end = random.Random(sys.argv[2] if sys.argv[2:] else None), monotonic() + float(sys.argv[1])
    kept, failures = Path(mkdtemp(prefix="dtviz-fuzz-")), Counter()
    runs = 0
    while monotonic() < end:
        sample, runs = dice.choice(dice.choices(groups, [10, 7, 3, 7, 1])[0]), runs + 1
        with TemporaryDirectory() as folder:
            (path := Path(folder, sample.name)).write_bytes(damaged(sample.content, dice))
            if sample.beside:
                shutil.copy(sample.beside, folder)
            if error := failure_of(sample, path, dice):
                *_, ours = (each for each in traceback.extract_tb(error.__traceback__) if "dtviz" in each.filename)
                failures[kind := f"{ours.filename}:{ours.lineno}: {type(error).__name__}"] += 1
                if failures[kind] == 1:
                    copy = shutil.copy(path, kept / f"{runs}-{sample.name}")
                    print(f"{kind}: {error!s:.200}\n    {copy.name}", flush=True)
    print(f"{runs:,} inputs, {len(failures)} kinds of traceback. The inputs that failed are in {kept}")


if __name__ == "__main__":
    main()

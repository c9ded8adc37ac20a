"""The query, run in real databases."""

import os
import random
import re
import sqlite3
from contextlib import closing
from datetime import UTC, date, datetime, time, timedelta
from functools import cache
from pathlib import Path
from zoneinfo import ZoneInfo

import databases
import duckdb
import pandas as pd
import polars as pl
import pytest
import sqlglot
from random_trees import AWKWARD_WORDS, KINDS, answers_of, random_case, seasonal_case
from sklearn.tree import DecisionTreeClassifier
from sqlglot import exp

import dtviz
from dtviz.bundled import DATASETS
from dtviz.export.code import sql
from dtviz.tree.splits import features_asked
from samples import chain
from support import run

CASES = Path(__file__).with_name("cases")
TYPES = {
    str: "TEXT", bool: "BOOLEAN", int: "INTEGER", float: "DOUBLE PRECISION", date: "DATE", datetime: "TIMESTAMP",
    time: "TIME", timedelta: "DOUBLE PRECISION",
}  # fmt: skip
SQLGLOT_NAMES = {
    "postgresql": "postgres",
    "mysql": "mysql",
    "sqlserver": "tsql",
    "bigquery": "bigquery",
    "spark": "spark",
}


SQLITE, DUCKDB = databases.SQLite(), databases.DuckDB()


@pytest.fixture(scope="module", params=databases.NAMES)
def database(request):
    with databases.started(request.param) as running:
        yield running


def stored(value, database):
    """A cell as the database's loader would write it."""
    if isinstance(value, bool):
        return str(int(value))
    if isinstance(value, datetime) and value.tzinfo and database.dialect == "mariadb":
        return str(value.astimezone(UTC).replace(tzinfo=None))
    return None if value is None else str(value.total_seconds() if isinstance(value, timedelta) else value)


def run_in(database, query, types, rows):
    cells = [[stored(row[name], database) for name in types] for row in rows]
    return database.score(query, {name: TYPES.get(kind, kind) for name, kind in types.items()}, cells)


def assert_agrees(database, tree, types, rows, predicted=None):
    """In the database's own dialect, and in the default one wherever that is promised to run."""
    predicted = predicted or dtviz.predict(tree, rows)

    def unless_blended(values):
        return [None if end is None else value for end, value in zip(predicted.leaves, values, strict=True)]

    def floats(values):
        return [None if value is None else float(value) for value in values]

    for dialect in [database.dialect] + ["standard"] * (database.dialect in ("sqlite", "duckdb", "postgresql")):
        prediction, *probability, leaf = run_in(database, dtviz.to_sql(tree, dialect=dialect), types, rows)
        assert floats(leaf) == predicted.leaves
        if predicted.task == "regression":
            assert floats(prediction) == pytest.approx(unless_blended(answers_of(predicted)), rel=1e-14)
        else:
            assert prediction == unless_blended(map(str, predicted.classes))
        for column in probability:
            assert floats(column) == pytest.approx(unless_blended(predicted.probabilities.max(axis=1).tolist()))
    return predicted


@pytest.mark.parametrize("kind", KINDS)
def test_the_query_agrees_with_predict(kind, database):
    case = random_case(kind, awkward=True)
    assert_agrees(database, case.tree, case.types, case.all_rows, case.predicted)


@cache
def untidy_case(learn, seed):
    """Booleans, mixed spellings, a zone with summer time, short decimals and missing values, and a tree of them all."""
    dice = random.Random(seed)
    plans = ["Basic", "basic ", " BASIC", "Maße", "maße", "Mase", "côte", "CÔTE", "co\u0302te", "cote", "Ｐｒｏ", "Pro"]
    start = datetime(2024, 3, 29, tzinfo=UTC)
    makers = {
        "plan": lambda: dice.choice([*plans, "pro.", "pay  later", "Pay later", "", "?"]),
        "paperless": lambda: dice.random() < 0.5,
        "code": lambda: dice.choice([1, 2, 3]),
        "size": lambda: dice.randrange(10, 60) / 10,
        "at": lambda: (start + timedelta(minutes=dice.randrange(6000))).astimezone(ZoneInfo("Europe/Berlin")),
    }
    rows = [{name: None if dice.random() < 0.05 else make() for name, make in makers.items()} for _ in range(240)]
    table = pl.DataFrame(rows).with_columns(y=pl.Series([dice.choice("pq") for _ in rows]))
    options = {"min_leaf": 2} if learn is dtviz.cart else {}
    tree = learn(table, prune=False, categorical="code", keep="at", max_depth=7, **options)
    assert set(makers) <= set(features_asked(tree))
    return tree, rows, dtviz.predict(tree, table)


@pytest.mark.parametrize(("learn", "seed"), [(dtviz.cart, 0), (dtviz.cart, 1), (dtviz.c45, 2)])
@pytest.mark.parametrize("plain_type", [True, False])
def test_untidy_tables_agree_whatever_the_types_of_their_columns(learn, seed, plain_type, database):
    tree, rows, predicted = untidy_case(learn, seed)
    types = {"plan": str, "paperless": bool, "code": int, "size": "REAL", "at": "TIMESTAMPTZ"}
    if not plain_type:
        types |= {"paperless": str, "code": "DECIMAL(5, 2)", "size": str}
        rows = [row | {"paperless": str(row["paperless"]).upper().replace("NONE", "")} for row in rows]
        rows = [row | {"size": row["size"] or "NA"} for row in rows]
    assert_agrees(database, tree, types, rows, predicted)


@pytest.mark.parametrize("name", ["spellings", "true-false", "numbers-as-text"])
@pytest.mark.parametrize("as_text", [True, False])
def test_a_file_loaded_with_types_or_as_text(name, as_text, database):
    tree = dtviz.fit(path := CASES / f"{name}.csv")
    rows = pl.read_csv(path, infer_schema=not as_text).to_dicts()
    types = {name: type(value) for name, value in rows[0].items()}
    assert len(set(assert_agrees(database, tree, types, rows, dtviz.predict(tree, path)).classes)) == 2


@pytest.mark.parametrize("path", [*sorted(CASES.glob("*.csv")), DATASETS / "penguins.csv", DATASETS / "bank.csv"])
def test_the_loaders_that_people_use(path, tmp_path):
    tree = dtviz.fit(path)
    query, expected = f"SELECT leaf FROM ({dtviz.to_sql(tree)})", dtviz.predict(tree, path).leaves
    separator = ";" if ";" in path.read_text("utf-8")[:100] else ","
    script = f".mode csv\n.separator {separator}\n.import '{path}' data\n{query};"
    assert list(map(int, run("sqlite3", "-init", os.devnull, input=script.encode()).split())) == expected
    with closing(sqlite3.connect(":memory:")) as connection:
        pd.read_csv(path, sep=separator).to_sql("data", connection)
        assert [leaf for (leaf,) in connection.execute(query)] == expected
    with duckdb.connect() as connection:
        connection.read_csv(path).create("data")
        assert [leaf for (leaf,) in connection.execute(query).fetchall()] == expected


@pytest.mark.parametrize("kind", [bool, int, str])
def test_an_imported_tree_on_dummies(kind, database):
    data = pd.get_dummies(pd.DataFrame({"plan": list("aabbcc")}))
    model = DecisionTreeClassifier().fit(data, [1, 1, 0, 0, 0, 0])
    rows = [{name: kind(value) for name, value in row.items()} for row in data.to_dict("records")]
    for tree in (dtviz.from_sklearn(model, data=data), dtviz.from_sklearn(model)):
        query = dtviz.to_sql(tree, dialect=database.dialect)
        assert run_in(database, query, dict.fromkeys(data, kind), rows)[0] == list("110000")


def test_a_tree_of_a_zone_on_rows_in_utc(database):
    moments = [datetime(2024, 1, 1, tzinfo=UTC) + timedelta(hours=hour) for hour in range(48)]
    local = pl.Series(moments).dt.convert_time_zone("Asia/Shanghai")
    tree = dtviz.cart(pl.DataFrame({"at": local, "y": ["early"] * 20 + ["late"] * 28}), keep="at")
    rows = [{"at": each.isoformat() if database.dialect == "sqlite" else each} for each in moments]
    added = run_in(database, dtviz.to_sql(tree, dialect=database.dialect), {"at": "TIMESTAMPTZ"}, rows)
    assert added[0] == ["early"] * 20 + ["late"] * 28


@pytest.mark.parametrize(
    ("low", "high", "new"),
    [
        ("5%", "12.5%", ["8%", "12%", "n/a", ""]),
        ("53 kg", "90 kg", ["60 kg", "100 kg", "?"]),
        ("900,5", "950,5", ["910,25", "1000,5"]),
        ("900,5", "1.950,5", ["1.000", "2.000", "1.000,5", "1.500,25"]),
        ("95K", "$1,200k", ["125K", "700K", "$650,000", "800"]),
        ("8千", "1.2万元", ["9000", "1.1万元", "9千"]),
        ("(70)", "30", ["(25)", "(15)", "-21"]),
        ("256-", "0950", ["400-", "400", "-400", "-"]),
        ("−８０", "１ ２００", ["５５９", "1 000", "−600"]),
        ("$-", "$90", ["$-", "$40", "$50", "-"]),
        ("R$ 10", "R$ 90", ["R$ 40", "R$ 50.5"]),
        ("USD 10", "USD 1,090", ["USD 40", "USD 1,000"]),
        ("9856元/平米", "20000元/平米", ["9000元/平米", "19000元/平米"]),
        ("1 Year", "9 years", ["2 Year", "6 years"]),
    ],
)
def test_numbers_that_are_held_as_they_were_typed(low, high, new, database):
    tree = dtviz.cart([{"x": low, "y": "low"}, {"x": high, "y": "high"}] * 3, numeric="x")
    assert set(assert_agrees(database, tree, {"x": str}, [{"x": text} for text in new]).classes) == {"low", "high"}


@pytest.mark.parametrize("zone", [None, "+05:30", "Europe/Berlin"])
def test_a_dates_month_and_weekday(zone, database):
    tree, moments, predicted = seasonal_case(zone)
    query = dtviz.to_sql(tree, dialect=database.dialect)
    if "must show the time in" in query:
        assert zone == "Europe/Berlin" and database.dialect in ("sqlite", "mariadb")
        moments = [each and each.replace(tzinfo=None) for each in moments]
    elif zone:
        moments = [each and each.astimezone(UTC) for each in moments]
    kind = "TIMESTAMPTZ" if moments[0].tzinfo else datetime
    assert run_in(database, query, {"at": kind}, [{"at": each} for each in moments])[0] == predicted.classes


@pytest.mark.parametrize("dialect", SQLGLOT_NAMES)
@pytest.mark.parametrize("zone", [None, "+05:30", "Europe/Berlin"])
def test_date_parts_parse_in_every_dialect(zone, dialect):
    query = sqlglot.parse_one(dtviz.to_sql(seasonal_case(zone)[0], dialect=dialect), SQLGLOT_NAMES[dialect])
    assert {column.name for column in query.find_all(exp.Column)} == {"at"}


def test_durations_as_the_database_or_a_file_holds_them(database):
    tree = dtviz.from_dict({"span": {"<= +30:10": "short", "> +30:10": "long"}})
    query = dtviz.to_sql(tree, dialect=database.dialect)
    for kind, spans in [
        ("INTERVAL", ["30:10:00", "30:10:01"]),
        (int, [108600, 108601]),
        (str, ["9:59", "30:11"]),
        (str, ["-40:00:00", "30:10:00.5"]),
        (str, ["1 days 06:10:00", "1 day 06:10:01"]),
    ]:
        rows = [{"span": span} for span in (*spans, "NA" if kind is str else None)]
        assert run_in(database, query, {"span": kind}, rows)[0] == ["short", "long", None]


@pytest.mark.parametrize("engine", [SQLITE, DUCKDB])
@pytest.mark.parametrize(
    "form",
    [
        "{0.year}/{0.month}/{0.day}",
        "{0.year}年{0.month}月{0.day}日",
        "{0:%d.%m.%Y}",
        "{0.month}/{0.day}/{0:%y}",
        "{0.year}/{0.month}/{0.day} {0.hour}:{0:%M}",
        "{0:%d-%m-%Y %H:%M:%S}",
    ],
)
def test_dates_that_are_held_as_they_were_typed(form, engine):
    dice = random.Random(0)
    moments = [datetime(1997, 1, 1) + timedelta(minutes=dice.randrange(3_000_000)) for _ in range(200)]
    rows = [{"at": form.format(each), "y": dice.choice("pq")} for each in moments]
    for outline in ("at?\n <= 1999-06-01 -> ...\n else -> ...", "at (weekday)?\n Mon, Sat -> at (month)?\n else ->"):
        assert len(set(assert_agrees(engine, dtviz.from_outline(outline, rows), {"at": str}, rows).leaves)) > 1


def test_every_weekday_of_two_centuries(database):
    names = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]
    days = [date(1899, 12, 1) + timedelta(days=97 * step) for step in range(800)]
    tree = dtviz.from_dict({"at (weekday)": dict(zip(names, names, strict=True))})
    said = assert_agrees(database, tree, {"at": date}, [{"at": each} for each in days]).classes
    assert said == [names[each.weekday()] for each in days]


@pytest.mark.parametrize(
    ("keys", "texts"),
    [
        (("<= 09:30", "> 09:30"), ["9:30", "09:30:00", "9:31", "10:00", ""]),
        (("< 09:30", ">= 09:30"), ["9:29", "09:30", "09:30:00"]),
        (("< 2024-01-05 09:30", ">= 2024-01-05 09:30"), ["2024-01-05T09:29", "2024-01-05 09:30", "2024-01-05", "NA"]),
    ],
)
def test_sqlite_holds_times_as_text(keys, texts):
    tree = dtviz.from_dict({"at": dict(zip(keys, ("early", "late"), strict=True))})
    assert_agrees(SQLITE, tree, {"at": str}, [{"at": text} for text in texts])


@pytest.mark.parametrize("most", [1, 2])
@pytest.mark.parametrize("kind", KINDS)
def test_subtrees_too_deep_to_nest_agree_too(kind, most, monkeypatch):
    monkeypatch.setattr(sql, "MOST_NESTED", most)
    case = random_case(kind, awkward=True)
    assert nesting(dtviz.to_sql(case.tree)) <= most
    assert_agrees(SQLITE, case.tree, case.types, case.all_rows, case.predicted)


def nesting(query):
    return max(len(line) - len(line.lstrip()) for line in re.findall("^ +WHEN ", query, re.M)) // 2 - 1


@pytest.mark.parametrize("engine", [SQLITE, DUCKDB])
def test_a_deep_tree_stays_within_ten_levels(engine):
    nested = "end"
    for level in reversed(range(1100 if engine is SQLITE else 30)):
        nested = {"x": {f"<= {level}": f"class {level % 7}", f"> {level}": nested}}
    tree = dtviz.from_dict(nested)
    assert nesting(dtviz.to_sql(tree)) <= 10
    assert_agrees(engine, tree, {"x": float}, [{"x": x} for x in (0, 0.5, 55, 1095.5, 1099, 2000, None)])


def test_a_deep_trees_query_grows_in_proportion():
    assert len(dtviz.to_sql(chain(400))) < 2.2 * len(dtviz.to_sql(chain(200)))


@pytest.mark.parametrize("dialect", SQLGLOT_NAMES)
def test_other_dialects_parse_to_the_same_names_and_values(dialect):
    case = random_case("id3", awkward=True)

    def names_and_texts(dialect, read):
        (query,) = sqlglot.parse(dtviz.to_sql(case.tree, dialect=dialect), read)
        texts = {literal.name for literal in query.find_all(exp.Literal) if literal.is_string}
        texts |= {national.name for national in query.find_all(exp.National)}
        return {column.name for column in query.find_all(exp.Column)}, texts

    names, texts = names_and_texts(dialect, SQLGLOT_NAMES[dialect])
    expected_names, expected_texts = names_and_texts("duckdb", "duckdb")
    assert names == expected_names and len(names) > 4
    # Line breaks and ${ are written in each dialect's own way.
    words = {word for word in AWKWARD_WORDS if not re.search(r"\n|\$", word)}
    assert texts & words == expected_texts & words and len(texts & words) > 4


@pytest.mark.parametrize(
    ("dialect", "expected"),
    [
        ("standard", "t.\"a]`\"\"\" = 'it''s\\\n${x}'"),
        ("mysql", "t.`a]``\"` = 'it''s\\\\\\n${x}'"),
        ("sqlserver", "t.[a]]`\"] = N'it''s\\' + NCHAR(10) + N'${x}'"),
        ("bigquery", "t.`a]\\`\"` = 'it\\'s\\\\\\n${x}'"),
        ("spark", "t.`a]``\"` = 'it\\'s\\\\\\n\\u0024{x}'"),
    ],
)
def test_quoting(dialect, expected):
    query = dtviz.to_sql(dtviz.from_dict({'a]`"': {"it's\\\n${x}": "p", "b": "q"}}), dialect=dialect)
    assert all(part in query for part in expected.split(" = "))


def test_a_name_cannot_escape_from_the_comment():
    tree = dtviz.from_dict({"x": {"a": "yes\\", "b": "no"}}, target="y\rSELECT 1;\nSELECT 2;\u2028${z}")
    for node in tree:
        tree.nodes[node]["counts"] = {"yes\\": 1, "no": 1}
    header = dtviz.to_sql(tree, positive="yes\\").split("SELECT *")[0]
    assert all(line.startswith("--") and not line.endswith("\\") for line in header.splitlines())
    assert "${" not in header


@pytest.mark.parametrize("values", ["AA Aa", "resume résumé", "🍉 🍎", "Maße Mase", "ΟΔΟΣ İzmir"])
def test_categories_that_a_collation_would_confuse(values, database):
    first, second = values.split()
    rows = [{"x": first}, {"x": second}]
    for keys in ((first, second), (first, f"!= {first}"), (second, f"!= {second}")):
        if values != "AA Aa" or keys[1] == second:
            tree = dtviz.from_dict({"x": dict(zip(keys, "pq", strict=True))})
            assert len(set(assert_agrees(database, tree, {"x": str}, rows).classes)) == 2


@pytest.mark.parametrize("stored_as", [date(2024, 1, 5), datetime(2024, 1, 5), datetime(2024, 1, 5, 10)])
@pytest.mark.parametrize("keys", [("<= 2024-01-05", "> 2024-01-05"), ("< 2024-01-05", ">= 2024-01-05")])
def test_sqlite_decides_a_date_alike_with_or_without_a_time(stored_as, keys):
    tree = dtviz.from_dict({"day": dict(zip(keys, ("early", "late"), strict=True))})
    assert_agrees(SQLITE, tree, {"day": type(stored_as)}, [{"day": stored_as}])


def test_a_number_that_marked_missing_values_in_training():
    rows = [{"t": t, "y": "hot" if t > 20 or t < 0 else "cold"} for t in (10, 12, -999, 30, 32, 35)]
    tree = dtviz.cart(rows, missing=-999)
    assert run_in(SQLITE, dtviz.to_sql(tree), {"t": int}, rows[1:3])[0] == ["cold", "hot"]


def test_the_added_columns():
    tree = dtviz.id3([{"Prediction": "a", "y": "no"}, {"Prediction": "b", "y": "yes"}] * 2)
    added = run_in(SQLITE, dtviz.to_sql(tree, positive="yes"), {"Prediction": str}, [{"Prediction": "a"}])
    assert added == [["no"], ["0.0"], ["1"]]
    assert re.findall(r"END AS (\w+)", dtviz.to_sql(tree)) == ["prediction_2", "probability", "leaf"]
    assert run_in(SQLITE, dtviz.to_sql(dtviz.from_dict("no")), {"x": int}, [{"x": 1}])[0] == ["no"]


def test_named_groups_are_in_the_query_and_in_the_predictions(database, cli):
    outline = 'x?\n <= 1 -> z? "Ann\'s"\n  p -> no "新客"\n  q -> yes\n > 1 -> yes'
    Path("plan.tree").write_text(outline, "utf-8")
    pl.DataFrame(rows := [{"x": 1, "z": "p"}, {"x": 1, "z": "q"}, {"x": 2, "z": "q"}]).write_csv("new.csv")
    query = dtviz.to_sql(dtviz.from_outline(outline), dialect=database.dialect)
    assert run_in(database, query, {"x": int, "z": str}, rows)[-1] == ["新客", "Ann's", None]
    written = cli("predict", "plan.tree", "new.csv", "--leaf").out.split()
    assert [line.split(",")[-1] for line in written] == ["group_name", "新客", "Ann's", ""]


def test_a_misspelt_column_is_an_error_in_sqlite():
    with pytest.raises(sqlite3.OperationalError, match="no such column"):
        run_in(SQLITE, dtviz.to_sql(dtviz.id3("weather")), {"other": str}, [{"other": "a"}])


def test_the_table_and_the_dialect(cli):
    out = cli("draw", "weather", "--format", "sql", "--table", 'shop."a.b"', "--dialect", "SQL Server").out
    assert out.endswith("FROM [shop].[a.b] t\n")
    assert "Did you mean 'postgresql'" in cli("draw", "weather", "--format", "sql", "--dialect", "postgre").err
    assert "takes a name such as" in cli("draw", "weather", "--format", "sql", "--table", "a..b").err

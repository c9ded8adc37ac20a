"""The query, run in real databases."""

import re
import sqlite3
from datetime import date, datetime, time, timedelta

import duckdb
import pandas as pd
import pytest
import sqlglot
from random_trees import KINDS, answers_of, random_case
from sqlglot import exp

import dtviz
from dtviz.export.code import cases
from samples import chain

TYPES = {
    str: "TEXT", bool: "BOOLEAN", int: "INTEGER", float: "DOUBLE", date: "DATE", datetime: "TIMESTAMP", time: "TIME",
    timedelta: "DOUBLE",
}  # fmt: skip
SQLGLOT_NAMES = {
    "postgresql": "postgres",
    "mysql": "mysql",
    "sqlserver": "tsql",
    "bigquery": "bigquery",
    "spark": "spark",
}


def stored(value):
    """As the query's comment asks: durations in seconds, and dates as ISO text, which DuckDB converts."""
    if isinstance(value, timedelta):
        return value.total_seconds()
    return str(value) if isinstance(value, date | time) else value


def run_in(engine, query, types, rows):
    """The added columns, by name."""
    columns = ", ".join('"{}" {}'.format(name.replace('"', '""'), TYPES[kind]) for name, kind in types.items())
    cells = [[stored(row[name]) for name in types] for row in rows]
    connection = engine.connect(":memory:")
    connection.execute(f"CREATE TABLE data ({columns})")
    if engine is sqlite3:
        connection.executemany(f"INSERT INTO data VALUES ({', '.join('?' * len(types))})", cells)
    else:
        connection.from_df(pd.DataFrame(cells, dtype=object).rename(columns=str)).insert_into("data")
    cursor = connection.execute(query)
    names, results = [column[0] for column in cursor.description], cursor.fetchall()
    connection.close()
    return {names[place]: [result[place] for result in results] for place in range(len(types), len(names))}


def assert_agrees(engine, tree, types, rows, predicted=None):
    predicted = predicted or dtviz.predict(tree, rows)
    prediction, *probability, leaf = run_in(engine, dtviz.to_sql(tree), types, rows).values()
    assert leaf == predicted.leaves

    def unless_blended(values):
        return [None if end is None else value for end, value in zip(leaf, values, strict=True)]

    def floats(values):
        return [None if value is None else float(value) for value in values]

    if predicted.task == "regression":
        assert floats(prediction) == pytest.approx(unless_blended(answers_of(predicted)), rel=1e-14)
    else:
        assert prediction == unless_blended(predicted.classes)
    for column in probability:
        assert floats(column) == pytest.approx(unless_blended(predicted.probabilities.max(axis=1).tolist()))


@pytest.mark.parametrize("engine", [sqlite3, duckdb])
@pytest.mark.parametrize("kind", KINDS)
def test_the_query_agrees_with_predict(kind, engine):
    case = random_case(kind, awkward=True)
    assert_agrees(engine, case.tree, case.types, case.all_rows, case.predicted)


@pytest.mark.parametrize("most", [1, 2])
@pytest.mark.parametrize("kind", KINDS)
def test_subtrees_too_deep_to_nest_agree_too(kind, most, monkeypatch):
    monkeypatch.setattr(cases, "MOST_NESTED", most)
    case = random_case(kind, awkward=True)
    assert nesting(dtviz.to_sql(case.tree)) <= most
    assert_agrees(sqlite3, case.tree, case.types, case.all_rows, case.predicted)


def nesting(query):
    return max(len(line) - len(line.lstrip()) for line in re.findall("^ +WHEN ", query, re.M)) // 2 - 1


@pytest.mark.parametrize("engine", [sqlite3, duckdb])
def test_a_deep_tree_stays_within_ten_levels(engine):
    nested = "end"
    for level in reversed(range(1100 if engine is sqlite3 else 30)):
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
    expected_names, expected_texts = names_and_texts("standard", "duckdb")
    assert names == expected_names and len(names) > 4
    # Dates, line breaks and ${ are written in each dialect's own way.
    assert texts >= {text for text in expected_texts if not re.search(r"\d\d:|\n|\$", text)}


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
    assert expected in dtviz.to_sql(dtviz.from_dict({'a]`"': {"it's\\\n${x}": "p", "b": "q"}}), dialect=dialect)


def test_a_name_cannot_escape_from_the_comment():
    tree = dtviz.from_dict({"x": {"a": "yes\\", "b": "no"}}, target="y\rSELECT 1;\nSELECT 2;\u2028${z}")
    for node in tree:
        tree.nodes[node]["counts"] = {"yes\\": 1, "no": 1}
    header = dtviz.to_sql(tree, positive="yes\\").split("SELECT *")[0]
    assert all(line.startswith("--") and not line.endswith("\\") for line in header.splitlines())
    assert "${" not in header


@pytest.mark.parametrize(("dialect", "collation"), [("mysql", "utf8mb4_bin"), ("sqlserver", "BIN2")])
def test_categories_that_a_collation_would_confuse(dialect, collation):
    for values, confused in (("AA Aa", True), ("resume résumé", True), ("🍉 🍎", True), ("red 清晰", False)):
        tree = dtviz.from_dict({"x": dict(zip(values.split(), "pq", strict=True))})
        assert (collation in dtviz.to_sql(tree, dialect=dialect)) == confused


@pytest.mark.parametrize("stored_as", [date(2024, 1, 5), datetime(2024, 1, 5), datetime(2024, 1, 5, 10)])
@pytest.mark.parametrize("keys", [("<= 2024-01-05", "> 2024-01-05"), ("< 2024-01-05", ">= 2024-01-05")])
def test_sqlite_decides_a_date_alike_with_or_without_a_time(stored_as, keys):
    tree = dtviz.from_dict({"day": dict(zip(keys, ("early", "late"), strict=True))})
    assert_agrees(sqlite3, tree, {"day": type(stored_as)}, [{"day": stored_as}])


def test_a_number_that_marked_missing_values_in_training():
    rows = [{"t": t, "y": "hot" if t > 20 or t < 0 else "cold"} for t in (10, 12, -999, 30, 32, 35)]
    tree = dtviz.cart(rows, missing=-999)
    assert run_in(sqlite3, dtviz.to_sql(tree), {"t": int}, rows[1:3])["prediction"] == ["cold", "hot"]


def test_the_added_columns():
    tree = dtviz.id3([{"Prediction": "a", "y": "no"}, {"Prediction": "b", "y": "yes"}] * 2)
    added = run_in(sqlite3, dtviz.to_sql(tree, positive="yes"), {"Prediction": str}, [{"Prediction": "a"}])
    assert added == {"prediction_2": ["no"], "probability": [0], "leaf": [1]}
    assert run_in(sqlite3, dtviz.to_sql(dtviz.from_dict("no")), {"x": int}, [{"x": 1}])["prediction"] == ["no"]


def test_a_misspelt_column_is_an_error_in_sqlite():
    with pytest.raises(sqlite3.OperationalError, match="no such column"):
        run_in(sqlite3, dtviz.to_sql(dtviz.id3("weather")), {"other": str}, [{"other": "a"}])


def test_the_table_and_the_dialect(cli):
    out = cli("draw", "weather", "--format", "sql", "--table", 'shop."a.b"', "--dialect", "SQL Server").out
    assert out.endswith("FROM [shop].[a.b] t\n")
    assert "Did you mean 'postgresql'" in cli("draw", "weather", "--format", "sql", "--dialect", "postgre").err
    assert "takes a name such as" in cli("draw", "weather", "--format", "sql", "--table", "a..b").err

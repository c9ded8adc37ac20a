"""Writes the seeded files that the contests read: `python -m benchmarks.inputs NAME ARGUMENT...`."""

import sys
from pathlib import Path

import numpy as np
import polars as pl
import xlsxwriter

import dtviz
from benchmarks import tables
from benchmarks.workers import table_named


def customer_frame(rows: int) -> pl.DataFrame:
    """As a business would export it: an id, a date, categories, numbers and gaps, and a noisy class."""
    random = np.random.default_rng(0)
    plan, months = random.integers(3, size=rows), random.integers(72, size=rows)
    calls, spend = random.poisson(1.5, rows), random.lognormal(4, 0.6, rows).round(2)
    risk = 0.3 - plan + 0.5 * calls - months / 30 + (spend > 90) * (plan == 0)
    columns = {
        "customer_id": np.char.mod("C%07d", random.permutation(rows)),
        "joined": np.datetime64("2020-01-01") + random.integers(1_500, size=rows),
        "plan": np.array(["Monthly", "One year", "Two year"])[plan],
        "region": np.char.mod("Region %d", random.integers(12, size=rows)),
        "paperless": random.choice(["yes", "no"], rows),
        "months": months,
        "calls": calls,
        "spend": spend,
        "age": np.where(random.random(rows) < 0.05, np.nan, random.integers(18, 90, rows)),
        "churn": np.where(risk + random.logistic(size=rows) > 0, "yes", "no"),
    }
    return pl.DataFrame(columns, nan_to_null=True)


def customers(rows: str, path: str) -> None:
    customer_frame(int(rows)).write_csv(path)


def classes(count: str, path: str) -> None:
    """20,000 customers, in classes of equal size by a noisy function of two columns."""
    frame = customer_frame(20_000).drop("churn")
    noise = pl.Series(np.random.default_rng(1).normal(size=len(frame)))
    rank = (pl.col("spend") + pl.col("months") + noise).rank("ordinal") - 1
    frame.with_columns(segment=pl.format("class {}", rank * int(count) // len(frame))).write_csv(path)


def workbook(path: str, stray_cell: str | None = None) -> None:
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        customer_frame(1_000).write_excel(book, sheet)
        if stray_cell:
            sheet.write(stray_cell, "checked")


def answers(count: str, folder: str) -> None:
    """Trees of random samples of watermelon, so that most are wrong, and in different ways."""
    Path(folder).mkdir()
    table, random = dtviz.read_table("watermelon"), np.random.default_rng(0)
    frame = pl.DataFrame({each.name: np.array(each.values)[each.codes] for each in (*table.features, table.target)})
    for number in range(int(count)):
        tree = dtviz.id3(frame[np.sort(random.permutation(len(frame))[:14])])
        Path(folder, f"{number}.tree").write_text(dtviz.to_outline(tree), "utf-8")


def arff(name: str, path: str) -> None:
    Path(path).write_text(tables.as_arff(table_named(name)), "utf-8")


def for_r(name: str, path: str) -> None:
    tables.write_for_r(table_named(name), Path(path))


def dot(name: str, path: str) -> None:
    Path(path).write_text(dtviz.to_dot(dtviz.id3(table_named(name))), "utf-8")


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])

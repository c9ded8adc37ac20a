import logging

import openpyxl
import pytest

import dtviz


@pytest.fixture(autouse=True)
def every_note(caplog):
    caplog.set_level(logging.INFO, "dtviz")


@pytest.fixture
def file(tmp_path):
    """Writes text to a file. A bar stands for a line end, where the text has none."""

    def write(text, name="t.csv", encoding="utf-8"):
        (path := tmp_path / name).write_text(text if "\n" in text else text.replace("|", "\n") + "\n", encoding)
        return path

    return write


@pytest.fixture
def read(file):
    return lambda text, **options: dtviz.read_table(file(text), **options)


@pytest.fixture
def column(read):
    """One feature with these cells, each twice so that it is no identifier."""

    def read_column(cells, name="x", **options):
        rows = "".join(f"{cell};c\n" for cell in cells.split("|") * 2)
        return read(f"{name};y\n{rows}", **options).features[0]

    return read_column


@pytest.fixture
def workbook(tmp_path):
    def write(rows, merged=(), name="t.xlsx"):
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        for cells in merged:
            book.active.merge_cells(cells)
        book.save(tmp_path / name)
        return tmp_path / name

    return write

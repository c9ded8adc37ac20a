"""SPSS, Stata and SAS files."""

import sys
from datetime import date
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest

import dtviz
from support import module

SURVEY = Path(__file__).parent / "cases" / "layouts" / "survey.dta"
ANSWERS = pd.DataFrame(
    {
        "income": [3.0, 1, 2, 1, 3, 9, 2, 1],
        "trust": [1.0, 2, 3, 4, 5, 6, 7, 3],
        "day": [date(2024, 1, day) for day in (1, 5, 9, 2, 7, 7, 3, 4)],
        "voted": [1.0, 0, 1, 0, 1, 1, 0, 0],
    }
)
LABELS = {
    "income": {1: "低", 2: "中", 3: "高", 9: "拒答"},
    "trust": {1: "none", 7: "complete"},
    "voted": {0: "no", 1: "yes"},
}


@pytest.fixture
def pyreadstat():
    return module("pyreadstat")


def test_a_file_from_stata(pyreadstat):
    table = dtviz.read_table(SURVEY)
    assert (len(table), table.target.values, table.columns["age"].kind) == (20, ("no", "yes"), "number")


@pytest.mark.parametrize("writer", ["write_sav", "write_dta"])
def test_labels_name_the_categories_and_leave_a_scale_a_number(writer, pyreadstat, tmp_path, caplog):
    getattr(pyreadstat, writer)(ANSWERS, path := tmp_path / "no-suffix", variable_value_labels=LABELS)
    table = dtviz.read_table(path)
    income, trust, day = table.features[:3]
    assert [income.values[code] for code in income.codes] == ["高", "低", "中", "低", "高", "拒答", "中", "低"]
    assert (trust.numbers.tolist(), day.kind) == (ANSWERS["trust"].tolist(), "date")
    assert "1 is 'none', 7 is 'complete'" in caplog.text
    assert set(dtviz.predict(dtviz.id3(table), path).classes) == {"no", "yes"}


def test_spss_declares_missing_values_and_order(pyreadstat, tmp_path):
    about = {"variable_measure": {"income": "ordinal"}, "missing_ranges": {"income": [9]}, "compress": True}
    pyreadstat.write_sav(ANSWERS, path := tmp_path / "t.zsav", variable_value_labels=LABELS, **about)
    income = dtviz.read_table(path).columns["income"]
    assert (income.values, income.ordered, income.missing.sum()) == (("低", "中", "高"), True, 1)


@pytest.mark.parametrize("writer", ["write_sas7bdat", "write_xport"])
def test_sas_takes_its_labels_from_a_catalog(writer, pyreadstat, tmp_path, monkeypatch):
    getattr(pyreadstat, writer)(ANSWERS, path := tmp_path / "t.sas", variable_format={"voted": "YESNO"})
    assert dtviz.read_table(path).target.values == (1, 0)
    # Only SAS itself writes a catalog.
    (tmp_path / "formats.sas7bcat").touch()
    catalog = SimpleNamespace(value_labels={"YESNO": {0.0: "no", 1.0: "yes"}})
    monkeypatch.setattr(pyreadstat, "read_sas7bcat", lambda *_, **__: (None, catalog))
    assert dtviz.read_table(path).target.values == ("no", "yes")


def test_a_file_that_is_cut_short_is_one_error(pyreadstat, tmp_path):
    (path := tmp_path / "t.dta").write_bytes(SURVEY.read_bytes()[:300])
    with pytest.raises(dtviz.TableError, match="Cannot read the Stata file"):
        dtviz.read_table(path)


def test_without_pyreadstat_the_message_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyreadstat", None)
    with pytest.raises(dtviz.TableError, match=r"from Stata.*pip install pyreadstat"):
        dtviz.read_table(SURVEY)

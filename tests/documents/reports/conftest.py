from functools import cache

import numpy as np
import pandas as pd
import pytest

import dtviz
from support import PROJECT


class Reader:
    """A report's words and tables, as its reader sees them."""

    def __init__(self, report):
        self.report = report
        self.sections = {each.name: each.blocks for each in report.content().sections}
        self.points = self.sections["summary"][0].texts
        self.summary = " ".join(self.points)

    def tables(self, section):
        """Each as a list of dicts. A chart counts as the table of its figures."""
        found = [each if each.kind == "table" else getattr(each, "figures", None) for each in self.sections[section]]
        return [[dict(zip(each.header, row, strict=True)) for row in each.rows] for each in found if each]

    @property
    def groups(self):
        return self.tables("rules")[0]

    @property
    def settings(self):
        return {row["Setting"]: row["Value"] for row in self.tables("settings")[0]}


@pytest.fixture(scope="session")
def read():
    return lambda *arguments, **options: Reader(dtviz.report(*arguments, **options))


@pytest.fixture(scope="session")
def bundled(read):
    """The default report of a bundled table, made once."""
    return cache(read)


@pytest.fixture(scope="session")
def bank():
    return pd.read_csv(PROJECT / "datasets" / "bank.csv")


@pytest.fixture(scope="session")
def houses():
    """A numeric target that depends on two of three columns."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"area": random.integers(30, 60, 2100), "town": random.choice(list("ABC"), 2100), "noise": random.random(2100)}
    )
    return frame.assign(price=(3 * frame.area + 40 * (frame.town == "A") + random.normal(0, 20, 2100)).round(2))

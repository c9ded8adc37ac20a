from pathlib import Path

import pytest


@pytest.fixture
def sales(cli):
    """Writes sales.csv, in which the plan named `risky` mostly leaves. Another plan gives another tree."""

    def write(risky="basic", plans=("basic", "plus", "pro"), path="sales.csv"):
        rows = [(plan, n % 7, n % 10 < (8 if plan == risky else 1)) for plan in plans for n in range(40)]
        lines = (f'"{plan}",{calls},{"yes" if left else "no"}' for plan, calls, left in rows)
        Path(path).write_text("\n".join(["plan,calls,left", *lines]), "utf-8")

    write()
    return write


@pytest.fixture
def ok(cli):
    def run(*arguments):
        outcome = cli(*arguments)
        assert outcome.status == 0, outcome.err
        return outcome.err

    return run

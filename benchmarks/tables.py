"""The seeded tables that the benchmarks learn from."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from dtviz.table.model import Categorical, Numeric, Table


def categorical(rows: int, noise: float = 0) -> Table:
    """20 columns of 2 to 8 values. The label is a random function of five of them, flipped in `noise` of the rows."""
    random = np.random.default_rng(0)
    sizes = [2 + column % 7 for column in range(20)]
    codes = [random.integers(size, size=rows, dtype=np.int8) for size in sizes]
    label = random.integers(2, size=sizes[:5])[tuple(codes[:5])] ^ (random.random(rows) < noise)
    features = (Categorical(f"x{n}", tuple("abcdefgh"[:size]), codes[n]) for n, size in enumerate(sizes))
    return Table(_target(label), tuple(features))


def numeric(rows: int) -> Table:
    """10 normal columns. The label is the sign of a noisy, curved function of five of them."""
    features, signal = _curved(rows)
    return Table(_target(signal > 0), features)


def regression(rows: int) -> Table:
    """The same columns, with the noisy function itself as the target."""
    features, signal = _curved(rows)
    return Table(Numeric("value", signal), features)


def _curved(rows: int) -> tuple[tuple[Numeric, ...], NDArray[np.float64]]:
    random = np.random.default_rng(0)
    x = random.normal(size=(10, rows))
    signal = x[0] + x[1] * x[2] + np.sin(2 * x[3]) + x[4] / 2 + random.normal(size=rows) / 2
    return tuple(Numeric(f"x{n}", numbers) for n, numbers in enumerate(x)), signal


def decimal(digits: int) -> Table:
    """Every number of so many digits, labelled by whether its digits sum to an odd number."""
    codes = np.indices([10] * digits, np.int8).reshape(digits, -1)
    features = (Categorical(f"digit {n}", tuple("abcdefghij"), each) for n, each in enumerate(codes))
    return Table(_target(codes.sum(axis=0) % 2), tuple(features))


def matrix(table: Table) -> NDArray[np.float32]:
    """The ready-made array that scikit-learn works on fastest: float32, column by column."""
    columns = [column.codes if isinstance(column, Categorical) else column.numbers for column in table.features]
    return np.array(columns, dtype=np.float32).T


def as_arff(table: Table) -> str:
    """Categories go by their codes, so nothing needs quoting and their order holds."""
    header, cells = ["@relation table"], []
    for number, column in enumerate([*table.features, table.target]):
        if isinstance(column, Categorical):
            kind, texts = "{" + ",".join(map(str, range(len(column.values)))) + "}", column.codes.astype(str)
        else:
            kind, texts = "numeric", column.numbers.astype(str)
        header.append(f"@attribute a{number} {kind}")
        cells.append(np.where(column.missing, "?", texts).tolist())
    return "\n".join([*header, "@data", *map(",".join, zip(*cells, strict=True))])


def write_for_r(table: Table, path: Path) -> None:
    """Categories go by padded codes, so that R sorts them in our order. The target is `y`."""
    import polars as pl

    names = [*(f"x{number}" for number in range(len(table.features))), "y"]
    columns = [
        pl.Series([*(f"c{code:04}" for code in range(len(column.values))), None]).gather(column.codes.astype(int))
        if isinstance(column, Categorical)
        else pl.Series(column.numbers, nan_to_null=True)
        for column in (*table.features, table.target)
    ]
    pl.DataFrame(dict(zip(names, columns, strict=True))).write_csv(path)


def _target(label: NDArray[np.generic]) -> Categorical:
    return Categorical("label", ("no", "yes"), label.astype(np.int8))

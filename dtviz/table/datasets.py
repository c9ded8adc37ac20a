"""The bundled tables. Listing them imports nothing heavy."""

import tomllib
from dataclasses import dataclass, replace
from importlib.resources import as_file, files
from typing import TYPE_CHECKING, Any

from dtviz.errors import TableError, unknown

if TYPE_CHECKING:
    from dtviz.table.model import Table

FOLDER = files("dtviz.datasets")


@dataclass(frozen=True)
class Dataset:
    name: str
    file: str
    rows: int
    target: str
    description: str
    credit: str


def list_datasets() -> dict[str, Dataset]:
    manifest = tomllib.loads((FOLDER / "manifest.toml").read_text(encoding="utf-8"))
    return {name: Dataset(name, **entry) for name, entry in manifest.items()}


def load_dataset(name: str, **options: Any) -> "Table":
    """A bundled table, even where a file has the same name. It takes the options of `read_table`."""
    from dtviz.table.read import read_table

    datasets = list_datasets()
    if name not in datasets:
        raise TableError(unknown("data set", name, datasets))
    with as_file(FOLDER / datasets[name].file) as path:
        return replace(read_table(path, **options), name=name)

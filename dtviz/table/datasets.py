"""The bundled tables. Listing them imports nothing heavy."""

import tomllib
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from dtviz.bundled import DATASETS
from dtviz.errors import TableError, unknown

if TYPE_CHECKING:
    from dtviz.table.model import Table


@dataclass(frozen=True)
class Dataset:
    name: str
    file: str
    rows: int
    target: str
    description: str
    credit: str


def list_datasets() -> dict[str, Dataset]:
    manifest = tomllib.loads((DATASETS / "manifest.toml").read_text(encoding="utf-8"))
    return {name: Dataset(name, **entry) for name, entry in manifest.items()}


def load_dataset(name: str, **options: Any) -> "Table":
    """A bundled table, even where a file has the same name. It takes the options of `read_table`."""
    from dtviz.table.read import read_table

    datasets = list_datasets()
    if name not in datasets:
        raise TableError(unknown("data set", name, datasets))
    return replace(read_table(DATASETS / datasets[name].file, **options), name=name)

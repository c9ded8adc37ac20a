"""The bundled tables. Listing them imports nothing heavy."""

import tomllib
from dataclasses import dataclass

from dtviz.bundled import DATASETS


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

"""The templates and data sets that come with dtviz. Listing them imports nothing heavy."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

_PACKAGE = Path(__file__).parent
# Inside the package once installed. Python started in a checkout imports that instead, and there they are beside it.
_HOME = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent
DATASETS = _HOME / "datasets"


def template_path(*parts: str) -> Path:
    return _HOME.joinpath("templates", *parts)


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

"""Where the templates and data sets are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# Inside the package once installed. Python started in a checkout imports that instead, and there they are beside it.
_HOME = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent
DATASETS = _HOME / "datasets"


def template_path(*parts: str) -> Path:
    return _HOME.joinpath("templates", *parts)

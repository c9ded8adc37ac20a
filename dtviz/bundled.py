"""Where the installed templates are."""

from importlib.resources import files
from pathlib import Path


def template_path(*parts: str) -> Path:
    return Path(str(files("dtviz.templates"))).joinpath(*parts)

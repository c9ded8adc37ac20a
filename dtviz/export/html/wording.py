"""The browser view's own words, from viewer.toml."""

from dataclasses import dataclass
from typing import Any

from dtviz.diagram.content.language import Language

_SCRIPT_KEYS = (
    "split", "leaf", "folded", "rule", "top", "found", "not_found", "prediction", "path", "goes_on", "folded_shares",
    "tie", "tied_with", "blended", "blended_unseen", "stopped", "step_missing", "step_blends", "step_stops", "outside",
    "not_a_number", "not_a_duration", "unfinished",
)  # fmt: skip
_PLACEHOLDERS = ("count", "feature", "features", "classes", "choice", "conditions", "text")


@dataclass(frozen=True)
class Placeholder:
    """Fills a phrase with its own name in braces, in any format, for a script to fill in later."""

    name: str

    def __format__(self, spec: str) -> str:
        return f"{{{self.name}}}"


@dataclass(frozen=True)
class ViewerWords:
    """With `plain`, a phrase comes from [viewer.plain] where that has one."""

    words: Language
    plain: bool

    def __call__(self, key: str, /, **values: Any) -> str:
        is_plain = self.plain and f"viewer.plain.{key}" in self.words
        return self.words(f"viewer.plain.{key}" if is_plain else f"viewer.{key}", **values)

    def for_script(self) -> dict[str, str]:
        """The phrases that the script fills in, with their placeholders kept."""
        shared = {"more": "figure.more", "list": "join.list"}
        kept = {name: Placeholder(name) for name in _PLACEHOLDERS}
        return {key: self(key, **kept) for key in _SCRIPT_KEYS} | {
            key: self.words(name, **kept) for key, name in shared.items()
        }

"""The browser view's own words, from viewer.toml."""

from dataclasses import dataclass
from typing import Any

from dtviz.diagram.content.words import Words

_SCRIPT_KEYS = (
    "split", "leaf", "folded", "rule", "top", "found", "not_found", "prediction", "path", "goes_on", "folded_shares",
    "tie", "tied_with", "blended", "blended_unseen", "stopped", "step_missing", "step_blends", "step_stops", "outside",
    "not_a_number", "not_a_duration", "unfinished",
)  # fmt: skip
_PLACEHOLDERS = {
    name: f"{{{name}}}" for name in ("count", "feature", "features", "classes", "choice", "conditions", "text")
}


@dataclass(frozen=True)
class ViewerWords:
    """With `plain`, a phrase comes from [viewer.plain] where that has one."""

    words: Words
    plain: bool

    def __call__(self, key: str, /, **values: Any) -> str:
        is_plain = self.plain and f"viewer.plain.{key}" in self.words
        return self.words(f"viewer.plain.{key}" if is_plain else f"viewer.{key}", **values)

    def for_script(self) -> dict[str, str]:
        """The phrases that the script fills in, with their placeholders kept."""
        shared = {"more": "figure.more", "list": "join.list"}
        return {key: self(key, **_PLACEHOLDERS) for key in _SCRIPT_KEYS} | {
            key: self.words(name, **_PLACEHOLDERS) for key, name in shared.items()
        }

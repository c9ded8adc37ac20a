"""dtviz's own words, from a folder for each language in templates/wording/."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from typing import Any

from dtviz.bundled import template_path
from dtviz.errors import OptionError, unknown

_HAN = re.compile("[\u4e00-\u9fff]")
_SPACED_FIELD = re.compile(r"\{(\w+)\} (?=[\u4e00-\u9fff])")
_ENDS_IN_UNIT = re.compile(r"\d[\u4e00-\u9fff]{1,3}$")
_KANA_OR_HANGUL = re.compile("[\u3041-\u30fa\uac00-\ud7a3]")


class Language:
    """Fills in the phrases of one language: `words("figure.hidden", count=3)`.

    A phrase with `one` and `other` forms goes by `count`. Any phrase may hold `{noun}` or `{Noun}`, for the rows.
    """

    def __init__(self, lang: str, noun: str | None = None) -> None:
        self.lang = lang
        self._phrases = _phrases(lang)
        noun = noun or self._phrases["noun.default"]
        self._nouns = {"noun": noun, "Noun": noun[:1].upper() + noun[1:]}

    def __call__(self, key: str, /, **values: Any) -> str:
        if key not in self._phrases:
            key += ".one" if values.get("count") in (1, "1") else ".other"
        phrase = self._phrases[key]
        if self.lang == "zh":  # the space after a number goes where it ends in a unit: 285万到 965万不等
            phrase = _SPACED_FIELD.sub(
                lambda field: field[0].rstrip() if _has_unit(values.get(field[1])) else field[0], phrase
            )
        return phrase.format_map(self._nouns | values)

    def optional(self, key: str, /, **values: Any) -> str:
        """Empty where there is no such phrase."""
        return self(key, **values) if key in self else ""

    def under(self, table: str) -> dict[str, str]:
        """The phrases of one table of the catalogue, unfilled, for a script."""
        prefix = f"{table}."
        return {key.removeprefix(prefix): text for key, text in self._phrases.items() if key.startswith(prefix)}

    def __contains__(self, key: str) -> bool:
        return key in self._phrases


def _has_unit(value: object) -> bool:
    return bool(_ENDS_IN_UNIT.search(str(value)))


def language_of(names: Iterable[object]) -> str:
    text = "".join(map(str, names))
    return "zh" if _HAN.search(text) and not _KANA_OR_HANGUL.search(text) else "en"


@cache
def _phrases(lang: str) -> dict[str, str]:
    languages = {path.name: path for path in sorted(template_path("wording").iterdir())}
    if lang not in languages:
        raise OptionError(unknown("language", lang, languages))
    phrases = {}
    tables = [("", tomllib.loads(path.read_text("utf-8"))) for path in sorted(languages[lang].glob("*.toml"))]
    for prefix, table in tables:
        for key, entry in table.items():
            if isinstance(entry, dict):
                tables.append((f"{prefix}{key}.", entry))
            else:
                phrases[prefix + key] = entry
    return phrases

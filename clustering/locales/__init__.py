"""All text, in English and Simplified Chinese, with the two languages side by side.

The key "page.upload" is the entry `upload` of the topic `page`. Each TOML file here is one topic. An
algorithm's `text.toml` has a table for each topic that it adds to.

A text has placeholders: `{count}` is a value, and `{count|point|points}` is the word that agrees with it.
The player fills them in the same way.
"""

import re
import tomllib
from collections.abc import Callable, Mapping
from functools import cache
from numbers import Integral
from pathlib import Path
from typing import Any

LANGUAGES = {"en": "English", "zh": "中文"}
_PLACEHOLDER = re.compile(r"\{(\w+)(?:\|(.*?)\|(.*?))?\}")

Sentence = tuple[str, dict[str, Any]]  # a text's key, and the values for its placeholders
Words = Sentence | str | float  # a plain string is shown as it is, so it may be the user's
type Topic = dict[str, dict[str, str]]  # by name and language


@cache
def topics() -> dict[str, Topic]:
    here = Path(__file__).parent
    found = {path.stem: tomllib.loads(path.read_text(encoding="utf-8")) for path in here.glob("*.toml")}
    for path in here.parent.glob("algorithms/*/text.toml"):
        for topic, entries in tomllib.loads(path.read_text(encoding="utf-8")).items():
            found.setdefault(topic, {}).update(entries)
    return found


def text(key: str, language: str) -> str:
    """One text, with its placeholders still to be filled."""
    topic, name = key.split(".")
    return topics()[topic][name][language]


def texts(topic: str, language: str) -> dict[str, str]:
    """Every text of a topic, by name."""
    return {name: entry[language] for name, entry in topics()[topic].items()}


def _spell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:g}"
    return f"{value:,}" if isinstance(value, Integral) else str(value)


def fill(key: str, language: str, values: Mapping[str, object], spell: Callable[[Any], str] = _spell) -> str:
    """One text, with its placeholders filled."""

    def filled(placeholder: re.Match[str]) -> str:
        name, one, many = placeholder.groups()
        return spell(values[name]) if one is None else one if values[name] == 1 else many

    return _PLACEHOLDER.sub(filled, text(key, language))

"""All text, in English and Simplified Chinese.

Each TOML file here is one topic, with the two languages side by side. The key "kmeans.title" is the
entry `title` of `kmeans.toml`.
"""

import tomllib
from functools import cache
from pathlib import Path

LANGUAGES = {"en": "English", "zh": "中文"}


@cache
def _entries(topic: str) -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_name(f"{topic}.toml").read_text(encoding="utf-8"))


def text(key: str, language: str) -> str:
    """One text, with its `{placeholders}` still to be filled."""
    topic, name = key.split(".")
    return _entries(topic)[name][language]


def texts(topic: str, language: str) -> dict[str, str]:
    """Every text of a topic, by name."""
    return {name: entry[language] for name, entry in _entries(topic).items()}

"""An exercise's sentences and numbers as they are written on paper."""

from collections.abc import Iterable

import numpy as np

from clustering.arrays import Floats, Mask
from clustering.locales import Words, fill


def spell_out(words: Words, language: str) -> str:
    if isinstance(words, tuple):
        key, values = words
        return fill(key, language, values, lambda each: spell_out(each, language))
    return words if isinstance(words, str) else two_decimals(words)


def two_decimals(value: float) -> str:
    return f"{value + 1e-9:.2f}".removesuffix(".00")  # a half rounds up, as it does by hand


def place(xy: Floats) -> str:
    return f"({', '.join(map(two_decimals, xy))})"


def listed(points: Iterable[int]) -> str:
    return ", ".join(str(point + 1) for point in points)


def as_set(members: Mask) -> str:
    return "{" + listed(np.flatnonzero(members)) + "}"

"""Settings as data. Links and the page's controls both give text, and it is read in this one place."""

import math
import reprlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from clustering.algorithms.checks import LARGEST_VALUE
from clustering.errors import InputError
from clustering.views.cloud import Cloud

Values = Mapping[str, Any]
MOST_PICKS = 100


@dataclass(frozen=True)
class Number:
    """A typed value, with a live slider if it has a `slider` range."""

    name: str
    default: float
    least: float
    most: float
    slider: tuple[int, int] | None = None
    rare: bool = False

    @property
    def whole(self) -> bool:
        return isinstance(self.default, int)

    def parse(self, text: str) -> float:
        value = _number(text)
        if not self.least <= value <= self.most or (self.whole and not value.is_integer()):
            key = "settings.whole_number" if self.whole else "settings.number"
            raise InputError(key, name=self.name, least=self.least, most=self.most, value=reprlib.repr(text))
        return int(value) if self.whole else value


@dataclass(frozen=True)
class Length:
    """A distance in the data's own units, so the data gives its first value and its slider's range."""

    name: str
    suggest: Callable[[Cloud, Values], float]
    rare: bool = False

    def parse(self, text: str) -> float:
        value = _number(text)
        if not 0 < value <= LARGEST_VALUE:
            raise InputError("checks.positive", name=self.name, value=reprlib.repr(text))
        return value

    def suggestion(self, cloud: Cloud, values: Values) -> float:
        return float(f"{self.suggest(cloud, values):.2g}")


@dataclass(frozen=True)
class Choice:
    """One of some named options (the first is the default), or things picked on the plot.

    Picked places are spelt "x,y;x,y", and picked points "7,2,28", counting from 0.
    """

    name: str
    options: tuple[str, ...]
    picks: Literal["places", "points"] | None = None
    counted_by: str | None = None  # the parameter that picking sets to the number of picks
    rare: bool = False

    @property
    def default(self) -> str:
        return self.options[0]

    def parse(self, text: str) -> str | tuple[Any, ...]:
        name = text.replace(" ", "+")  # in a link, an unescaped + arrives as a space
        if name in self.options:
            return name
        rows = [tuple(map(_number, row.split(","))) for row in text.split(";")]
        numbers = [number for row in rows for number in row]
        if all(abs(number) <= LARGEST_VALUE for number in numbers) and len(numbers) <= 2 * MOST_PICKS:
            if self.picks == "places" and all(len(row) == 2 for row in rows):
                return tuple(rows)
            if self.picks == "points" and len(rows) == 1 and all(n >= 0 and n.is_integer() for n in numbers):
                return tuple(map(int, numbers))
        options = ", ".join(self.options)
        raise InputError("checks.one_of", name=self.name, options=options, value=reprlib.repr(text))


Parameter = Number | Length | Choice


def spell(value: object) -> str:
    """The text that `parse` turns back into this value."""
    if isinstance(value, tuple):
        return (";" if isinstance(value[0], tuple) else ",").join(map(spell, value))
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _number(text: str) -> float:
    """The number, or NaN, which fails every range check."""
    try:
        return float(text)
    except ValueError:
        return math.nan

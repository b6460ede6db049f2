"""Settings as data. Links, flags and the page's controls all give text, and it is read in this one place."""

import math
import reprlib
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

from clustering.checks import LARGEST_VALUE
from clustering.data.cloud import Cloud
from clustering.errors import InputError

Values = Mapping[str, Any]
MOST_PICKS = 100
LONGEST_SETTING = 50_000  # characters: enough for a weight on every column


@dataclass(frozen=True)
class Parameter(ABC):
    name: str
    _: KW_ONLY
    default: Any = None
    suggest: Callable[[Cloud, Values], Any] | None = None  # a first value from the data
    follows: tuple[str, ...] = ()  # a change of one of these renews the suggestion, as new data does
    rare: bool = False  # folded away
    shown: Callable[[Values], bool] = lambda values: True

    @abstractmethod
    def parse(self, text: str) -> Any: ...

    def suggestion(self, cloud: Cloud, values: Values) -> Any:
        return self.suggest(cloud, values) if self.suggest and len(cloud) else self.default


@dataclass(frozen=True, kw_only=True)
class Number(Parameter):
    """A typed value, whole if its default is, with a live slider if it has a (min, max, step) for one."""

    least: float
    most: float
    slider: tuple[float, float, float] | None = None

    def parse(self, text: str) -> float:
        value, whole = _number(text), isinstance(self.default, int)
        if not self.least <= value <= self.most or (whole and not value.is_integer()):
            key = "settings.whole_number" if whole else "settings.number"
            raise InputError(key, name=self.name, least=self.least, most=self.most, value=reprlib.repr(text))
        return int(value) if whole else value


@dataclass(frozen=True, kw_only=True)
class Length(Parameter):
    """An amount in the data's own units, so `suggest` gives its first value and its slider's range."""

    power: int = 1  # 2 for a squared distance
    may_be_zero: bool = False
    reach: float = 4  # the slider ends at this many times the suggestion
    digits: int = 2  # of the suggestion

    def parse(self, text: str) -> float:
        value = _number(text)
        if value > (limit := LARGEST_VALUE**self.power):
            raise InputError("settings.too_large", name=self.name, limit=limit)
        is_positive = value >= sys.float_info.min  # any smaller float can become 0 when it is divided
        if not (is_positive or (self.may_be_zero and value == 0)):
            key = "checks.not_negative" if self.may_be_zero else "checks.positive"
            raise InputError(key, name=self.name, value=reprlib.repr(text))
        return value

    def suggestion(self, cloud: Cloud, values: Values) -> float:
        return float(f"{super().suggestion(cloud, values) or 1:.{self.digits}g}")


@dataclass(frozen=True, kw_only=True)
class Weights(Parameter):
    """One number for each column, spelt "1,0.5". None at all weighs the columns alike."""

    default: tuple[float, ...] = ()

    def parse(self, text: str) -> tuple[float, ...]:
        weights = tuple(map(_number, text.replace(",", " ").split()))
        if not all(0 <= weight <= 1e12 for weight in weights):
            raise InputError("settings.weights", name=self.name, value=reprlib.repr(text))
        return weights


@dataclass(frozen=True, kw_only=True)
class Choice(Parameter):
    """One of some named options (the first is the default), or things picked on the plot.

    Picked places are spelt "x,y;x,y", and picked points "7,2,28", counting from 0.
    """

    options: tuple[str, ...]
    picks: Literal["places", "points"] | None = None
    counted_by: str | None = None  # the parameter that picking sets to the number of picks

    def __post_init__(self) -> None:
        object.__setattr__(self, "default", self.options[0])

    def parse(self, text: str) -> str | tuple[Any, ...]:
        name = text.replace(" ", "+")  # in a link, an unescaped + arrives as a space
        if name in self.options:
            return name
        rows = [tuple(map(_number, row.split(","))) for row in text.split(";")]
        numbers = [number for row in rows for number in row]
        if self.picks and len(numbers) > 2 * MOST_PICKS:
            limit = MOST_PICKS if self.picks == "places" else 2 * MOST_PICKS
            raise InputError("settings.too_many_picks", name=self.name, limit=limit)
        if all(abs(number) <= LARGEST_VALUE for number in numbers):
            if self.picks == "places" and all(len(row) == 2 for row in rows):
                return tuple(rows)
            if self.picks == "points" and len(rows) == 1 and all(n >= 0 and n.is_integer() for n in numbers):
                return tuple(map(int, numbers))
        options = ", ".join(self.options)
        raise InputError("checks.one_of", name=self.name, options=options, value=reprlib.repr(text))


def parse_settings(
    parameters: Iterable[Parameter], texts: Mapping[str, str]
) -> tuple[dict[str, Any], list[InputError]]:
    """The values that `texts` has for these parameters, and a problem for each one that is not valid."""
    by_name = {each.name: each for each in parameters}
    values: dict[str, Any] = {}
    counts, problems = {}, []
    for name, each in by_name.items():
        if name not in texts:
            continue
        try:
            if len(texts[name]) > LONGEST_SETTING:
                raise InputError("settings.too_long", name=name, limit=LONGEST_SETTING)
            value = each.parse(texts[name])
            if isinstance(each, Choice) and each.counted_by in by_name and isinstance(value, tuple):
                counts[each.counted_by] = by_name[each.counted_by].parse(str(len(value)))
            values[name] = value
        except InputError as problem:
            problems.append(problem.with_traceback(None))
    return counts | values, problems


def spell(value: object) -> str:
    """The text that `parse` turns back into this value."""
    if isinstance(value, tuple):
        return (";" if value and isinstance(value[0], tuple) else ",").join(map(spell, value))
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _number(text: str) -> float:
    """The number, or NaN, which fails every range check."""
    try:
        return float(text)
    except ValueError:
        return math.nan

"""The steps of working out VDM and MinkovDM between two rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

import numpy as np
import pandas as pd

from clustering.arrays import Floats, Integers
from clustering.data.cloud import Cloud
from clustering.distances.vdm import MOST_CLASSES, class_counts, class_shares
from clustering.locales import Words

# Made up, for data without categories and a class. Its words are texts of `text.toml`.
MELONS = pd.DataFrame(
    [
        (4.2, "green", "dull", "ripe"),
        (3.6, "dark", "crisp", "unripe"),
        (4.8, "dark", "dull", "ripe"),
        (3.1, "green", "crisp", "unripe"),
        (4.5, "dark", "dull", "ripe"),
        (2.9, "pale", "crisp", "unripe"),
        (3.9, "dark", "crisp", "ripe"),
        (3.3, "green", "dull", "unripe"),
        (3.0, "pale", "crisp", "unripe"),
    ],
    columns=["kilograms", "colour", "sound", "class"],
)


@dataclass(frozen=True)
class Tally:
    """How the categories of one column divide among the classes."""

    column: Words
    categories: Sequence[Words]
    classes: Sequence[Words]
    counts: Integers  # by category and class
    shares: Floats
    pair: tuple[int, int]  # the categories of the two rows

    @property
    def gaps(self) -> Floats:
        gaps: Floats = np.abs(self.shares[self.pair[0]] - self.shares[self.pair[1]])
        return gaps

    @property
    def names(self) -> tuple[Words, Words]:
        return self.categories[self.pair[0]], self.categories[self.pair[1]]


@dataclass(frozen=True, slots=True)
class Counted:
    tally: Tally
    made_up: bool  # it is of `MELONS`


@dataclass(frozen=True, slots=True)
class Shared:
    tally: Tally


# Terms are Decimals, as a high power soon leaves the range of a float.
@dataclass(frozen=True, slots=True)
class Compared:
    tally: Tally
    p: float
    terms: Sequence[Decimal]  # by class


@dataclass(frozen=True, slots=True)
class Combined:
    numbers: tuple[int, int]  # of the two rows
    made_up: bool
    p: float
    columns: Sequence[tuple[Words, Words, Words]]  # each one's name, and its values in the two rows
    terms: Sequence[Decimal]  # by column
    distance: float


def work_out_vdm(
    cloud: Cloud, pair: tuple[int, int], p: float
) -> Iterator[Counted | Shared | Compared | Combined]:
    """VDM for the column that sets the two rows farthest apart, then MinkovDM over all the columns."""
    categories = [name for name in cloud.categories if name != cloud.class_column]
    # step: made_up
    made_up = not (
        categories and cloud.class_column and 0 < cloud.details[cloud.class_column].nunique() <= MOST_CLASSES
    )
    measures: list[tuple[Words, float, float]]
    if made_up:
        numbers = (1, 2)
        measures = [(word_for("kilograms", True), MELONS["kilograms"][0], MELONS["kilograms"][1])]
        tallies = [tally_of(MELONS[name], MELONS["class"], (0, 1), True) for name in ("colour", "sound")]
    else:
        numbers = cloud.number(pair[0]), cloud.number(pair[1])
        measures = list(zip(cloud.axes, *cloud.points[list(pair)].tolist(), strict=True))
        classes = cloud.details[cloud.class_column]
        tallies = [tally_of(cloud.details[name], classes, pair, False) for name in categories]

    worked = max(tallies, key=lambda tally: tally.gaps.sum())
    yield Counted(worked, made_up)
    yield Shared(worked)
    yield Compared(worked, p, [_power(gap, p) for gap in worked.gaps])  # step: compared

    terms = [_power(abs(x - y), p) for _, x, y in measures]
    terms += [sum((_power(gap, p) for gap in tally.gaps), Decimal()) for tally in tallies]
    columns = [*measures, *((tally.column, *tally.names) for tally in tallies)]
    # step: combined
    yield Combined(numbers, made_up, p, columns, terms, float(sum(terms) ** (1 / Decimal(p))))


def tally_of(values: pd.Series, classes: pd.Series, pair: tuple[int, int], made_up: bool) -> Tally:
    counts = class_counts(values, classes)  # step: counted
    a, b = pd.factorize(values, use_na_sentinel=False)[0][list(pair)].tolist()
    categories, names = ([word_for(value, made_up) for value in axis] for axis in counts.axes)
    shares = class_shares(counts)  # step: shared
    return Tally(word_for(values.name, made_up), categories, names, counts.to_numpy(), shares, (a, b))


def word_for(value: object, made_up: bool) -> Words:
    if made_up:
        return f"distances.melon_{value}", {}
    return value if isinstance(value, str) else ("distances.gap", {})


def _power(base: float, p: float) -> Decimal:
    return Decimal(f"{base:.15g}") ** Decimal(p)

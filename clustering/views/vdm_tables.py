"""VDM and MinkovDM between two rows, worked out one table at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

import numpy as np
import pandas as pd

from clustering.algorithms.vdm import MOST_CLASSES, class_counts, class_shares
from clustering.data.cloud import Cloud
from clustering.geometry.compiled import Floats, Integers
from clustering.views.panels import Cell, Row, Sentence, Table, Words
from clustering.views.timeline import Timeline

COUNT_LINE, SHARE_LINE, VDM_LINE, MINKOVDM_LINE = range(1, 5)
CATEGORIES_SHOWN = 10
CLASSES_SHOWN = 4

# Made up, for data without categories and a class. Its words are texts of `locales/distances.toml`.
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
    made_up = not (
        categories and cloud.class_column and 0 < cloud.details[cloud.class_column].nunique() <= MOST_CLASSES
    )
    measures: list[tuple[Words, float, float]]
    if made_up:
        numbers = (1, 2)
        measures = [(_word("kilograms", True), MELONS["kilograms"][0], MELONS["kilograms"][1])]
        tallies = [_tally(MELONS[name], MELONS["class"], (0, 1), True) for name in ("colour", "sound")]
    else:
        numbers = cloud.number(pair[0]), cloud.number(pair[1])
        measures = list(zip(cloud.axes, *cloud.points[list(pair)].tolist(), strict=True))
        classes = cloud.details[cloud.class_column]
        tallies = [_tally(cloud.details[name], classes, pair, False) for name in categories]

    worked = max(tallies, key=lambda tally: tally.gaps.sum())
    yield Counted(worked, made_up)
    yield Shared(worked)
    yield Compared(worked, p, [_power(gap, p) for gap in worked.gaps])

    terms = [_power(abs(x - y), p) for _, x, y in measures]
    terms += [sum((_power(gap, p) for gap in tally.gaps), Decimal()) for tally in tallies]
    columns = [*measures, *((tally.column, *tally.names) for tally in tallies)]
    yield Combined(numbers, made_up, p, columns, terms, float(sum(terms) ** (1 / Decimal(p))))


def _tally(values: pd.Series, classes: pd.Series, pair: tuple[int, int], made_up: bool) -> Tally:
    counts = class_counts(values, classes)
    first, second = pd.factorize(values, use_na_sentinel=False)[0][list(pair)].tolist()
    categories, names = ([_word(value, made_up) for value in axis] for axis in counts.axes)
    return Tally(
        _word(values.name, made_up),
        categories,
        names,
        counts.to_numpy(),
        class_shares(counts),
        (first, second),
    )


def _word(value: object, made_up: bool) -> Words:
    if made_up:
        return f"distances.melon_{value}", {}
    return value if isinstance(value, str) else ("distances.gap", {})


def _power(base: float, p: float) -> Decimal:
    return Decimal(f"{base:.15g}") ** Decimal(p)


def _shown(term: Decimal) -> Words:
    return float(term) if not term or abs(term.adjusted()) < 300 else f"{term:.3e}"


def explain(timeline: Timeline, step: Counted | Shared | Compared | Combined) -> None:
    """Add the frames for one step."""
    match step:
        case Counted():
            if step.made_up:
                _show_melons(timeline)
            _show_counts(timeline, step.tally)
        case Shared():
            _show_shares(timeline, step.tally)
        case Compared():
            _show_terms(timeline, step)
        case Combined():
            _show_sum(timeline, step)


def _show_melons(timeline: Timeline) -> None:
    rows = [
        Row(
            [index + 1, kilograms, *(_word(word, True) for word in words)],
            style="strong" if index < 2 else "",
        )
        for index, (kilograms, *words) in enumerate(MELONS.itertuples(index=False))
    ]
    timeline.table(Table(("distances.melons", {}), ["", *(_word(name, True) for name in MELONS)], rows))
    timeline.frame(("distances.made_up", {}), lines=[COUNT_LINE], chapter=True)


def _show_counts(timeline: Timeline, tally: Tally) -> None:
    values = _example(tally)
    timeline.table(_by_category(("distances.counts", values), tally, tally.counts))
    timeline.frame(("distances.counted", values), lines=[COUNT_LINE], chapter=True)


def _show_shares(timeline: Timeline, tally: Tally) -> None:
    values = _example(tally)
    timeline.table(_by_category(("distances.shares", values), tally, tally.shares))
    timeline.frame(("distances.shared", values), lines=[SHARE_LINE])


def _example(tally: Tally) -> dict[str, Words]:
    """The cell that the sentences talk about: the first row's category, in its commonest class."""
    category = tally.pair[0]
    counts, commonest = tally.counts[category], _commonest(tally)
    return {
        "column": tally.column,
        "a": tally.categories[category],
        "name": tally.classes[commonest],
        "count": counts[commonest],
        "total": counts.sum(),
        "share": tally.shares[category, commonest],
    }


def _commonest(tally: Tally) -> int:
    return int(tally.counts[tally.pair[0], :CLASSES_SHOWN].argmax())


def _by_category(title: Sentence, tally: Tally, numbers: Floats | Integers) -> Table:
    more = ["…"] * (len(tally.classes) > CLASSES_SHOWN)
    rows = []
    for category in sorted({*range(min(len(numbers), CATEGORIES_SHOWN)), *tally.pair}):
        cells: list[Words | Cell] = numbers[category, :CLASSES_SHOWN].tolist()
        if category == tally.pair[0]:
            cells[_commonest(tally)] = Cell(numbers[category, _commonest(tally)], "lit")
        cells = [tally.categories[category], *cells, *more, numbers[category].sum()]
        rows.append(Row(cells, style="strong" if category in tally.pair else ""))
    if len(rows) < len(numbers):
        rows.append(Row(["…"]))
    return Table(title, [tally.column, *tally.classes[:CLASSES_SHOWN], *more, ("distances.all", {})], rows)


def _show_terms(timeline: Timeline, step: Compared) -> None:
    tally, total = step.tally, _shown(sum(step.terms, Decimal()))
    values = {"a": tally.names[0], "b": tally.names[1], "p": step.p, "total": total}
    shares = tally.shares[list(tally.pair)].tolist()
    rows = [Row(cells) for cells in zip(tally.classes, *shares, map(_shown, step.terms), strict=True)]
    rows.append(Row(["VDM", "", "", Cell(total, "lit")], style="strong"))
    header = [("distances.class", {}), *tally.names, ("distances.power", {})]
    timeline.table(Table(("distances.terms", values), header, rows))
    timeline.frame(("distances.compared", values), lines=[VDM_LINE])


def _show_sum(timeline: Timeline, step: Combined) -> None:
    total = _shown(sum(step.terms, Decimal()))
    noun = "distances.melon" if step.made_up else "distances.point"
    first, second = ((noun, {"number": number}) for number in step.numbers)
    values = {"first": first, "second": second, "p": step.p, "total": total, "distance": step.distance}
    rows = [Row([*column, _shown(term)]) for column, term in zip(step.columns, step.terms, strict=True)]
    rows.append(Row([("distances.sum", {}), "", "", total], style="strong"))
    rows.append(Row(["MinkovDM", "", "", Cell(step.distance, "lit")], style="strong"))
    header = [("distances.column", {}), first, second, ("distances.term", {})]
    timeline.table(
        Table(("distances.minkovdm_melons" if step.made_up else "distances.minkovdm", values), header, rows)
    )
    timeline.frame(("distances.combined", values), lines=[MINKOVDM_LINE, MINKOVDM_LINE + 1], chapter=True)

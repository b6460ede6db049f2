"""How the working of VDM and MinkovDM looks: a table for each step."""

from decimal import Decimal

from clustering.algorithms.distances.vdm_steps import (
    MELONS,
    Combined,
    Compared,
    Counted,
    Shared,
    Tally,
    word_for,
)
from clustering.arrays import Floats, Integers
from clustering.locales import Sentence, Words
from clustering.timeline.panels import Cell, Row, Table
from clustering.timeline.timeline import Timeline

COUNT_LINE, SHARE_LINE, VDM_LINE, MINKOVDM_LINE = range(1, 5)
CATEGORIES_SHOWN = 10
CLASSES_SHOWN = 4


def _shown(term: Decimal) -> Words:
    return float(term) if not term or abs(term.adjusted()) < 300 else f"{term:.3e}"


def draw_vdm_step(timeline: Timeline[None], step: Counted | Shared | Compared | Combined) -> None:
    match step:
        case Counted(tally, made_up):
            if made_up:
                _show_melons(timeline)
            timeline.table(_by_category(("distances.counts", _example(tally)), tally, tally.counts))
            timeline.frame(("distances.counted", _example(tally)), lines=[COUNT_LINE], chapter=True)
        case Shared(tally):
            timeline.table(_by_category(("distances.shares", _example(tally)), tally, tally.shares))
            timeline.frame(("distances.shared", _example(tally)), lines=[SHARE_LINE])
        case Compared():
            _show_terms(timeline, step)
        case Combined():
            _show_sum(timeline, step)


def _show_melons(timeline: Timeline[None]) -> None:
    rows = []
    for index, (kilograms, *words) in enumerate(MELONS.itertuples(index=False)):
        cells = [index + 1, kilograms, *(word_for(word, True) for word in words)]
        rows.append(Row(cells, style="strong" if index < 2 else ""))
    timeline.table(Table(("distances.melons", {}), ["", *(word_for(name, True) for name in MELONS)], rows))
    timeline.frame(("distances.made_up", {}), lines=[COUNT_LINE], chapter=True)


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


def _show_terms(timeline: Timeline[None], step: Compared) -> None:
    tally, total = step.tally, _shown(sum(step.terms, Decimal()))
    values = {"a": tally.names[0], "b": tally.names[1], "p": step.p, "total": total}
    shares = tally.shares[list(tally.pair)].tolist()
    rows = [Row(cells) for cells in zip(tally.classes, *shares, map(_shown, step.terms), strict=True)]
    rows.append(Row(["VDM", "", "", Cell(total, "lit")], style="strong"))
    header = [("distances.class", {}), *tally.names, ("distances.power", {})]
    timeline.table(Table(("distances.terms", values), header, rows))
    timeline.frame(("distances.compared", values), lines=[VDM_LINE])


def _show_sum(timeline: Timeline[None], step: Combined) -> None:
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

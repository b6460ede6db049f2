"""A row against each mode or prototype: its mismatches, and with numbers, squared distance + γ × those."""

import numpy as np
import pandas as pd

from clustering.algorithms.kmodes.algorithm import KModesResult
from clustering.algorithms.kmodes.category_grid import MOST_COLUMNS, category_words
from clustering.algorithms.kmodes.mixed_table import Cells
from clustering.arrays import Mask
from clustering.locales import Words
from clustering.tabs.answers import Answer, Note
from clustering.tabs.point.centers import distances_to
from clustering.tabs.point.ranking import Ranking
from clustering.tabs.point.subject import Subject
from clustering.timeline.panels import Cell, Row, Table

MOST_COMPARED = 2  # modes that fit beside the row, column by column


def explain_mismatches(subject: Subject[KModesResult, Cells]) -> Answer:
    cloud, width = subject.cloud, len(subject.cloud.axes)
    means, modes = subject.fact[:, :width].astype(float), subject.fact[:, width:]
    cells = (cloud.details[name].iloc[subject.point] for name in cloud.categories)
    own = np.array([None if pd.isna(value) else value for value in cells], dtype=object)
    differs = modes != own
    mismatches, squares = differs.sum(axis=1), distances_to(subject, means) ** 2
    gamma = subject.question.scene.result.gamma
    costs = squares + gamma * mismatches
    ranking = Ranking(subject, costs, subject.cluster)

    def name(index: int) -> Words:
        return subject.say("mixed_prototype" if width else "category_mode", index=index)

    columns: dict[str, np.ndarray] = {"mismatches": mismatches}
    if width:
        columns = {"squared": squares, **columns, "cost": costs}
    totals = ranking.table(
        ["", *map(subject.say, columns)],
        lambda each: [name(each), *(column[each] for column in columns.values())],
    )
    compared = ranking.leading[:MOST_COMPARED]
    header = ["", subject.say("this_row"), *map(name, compared)]
    by_column = Table(None, header, _column_rows(cloud.categories, own, modes[compared], differs[compared]))
    verdict = Note(ranking.verdict(name))
    if not width:
        return Answer([verdict, totals, by_column])
    best = ranking.best
    working = subject.say(
        "mixed", square=squares[best], gamma=gamma, count=mismatches[best], cost=costs[best]
    )
    return Answer(
        [verdict, totals, Note([working, *subject.caveats()]), by_column], layers=ranking.lines(means)
    )


def _column_rows(names: tuple[str, ...], own: Cells, modes: Cells, differs: Mask) -> list[Row]:
    rows = []
    for column, name in enumerate(names[:MOST_COLUMNS]):
        theirs = zip(map(category_words, modes[:, column]), differs[:, column], strict=True)
        cells = [Cell(words, "miss") if miss else words for words, miss in theirs]
        rows.append(Row([name, category_words(own[column]), *cells]))
    return rows

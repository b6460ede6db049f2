"""Rows as a grid of categories, grouped under their clusters' modes."""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from clustering.algorithms.kmodes.algorithm import Partition
from clustering.algorithms.kmodes.mixed_table import Cells
from clustering.arrays import Integers, Mask
from clustering.data.cloud import Cloud
from clustering.locales import Sentence, Words
from clustering.timeline.panels import Cell, Row, Table

MOST_LINES = 20  # that fit under the header on a projector
LINES = 18  # for a table that must be cut anyway: this leaves room for a remark and a scroll bar
COLUMNS_IN_SIGHT = 8
MOST_COLUMNS = 40  # the grid scrolls sideways; any further columns are counted but not shown
LINES_WITH_REMARK = 3  # a cluster with this many lines uses one to say how many rows are hidden


class CategoryGrid:
    """Makes a table for each step. In the centres that it is given, the numbers come first."""

    def __init__(self, cloud: Cloud) -> None:
        self.cloud = cloud
        self.topic = "kprototypes" if cloud.axes else "kmodes"
        self.names = cloud.categories[:MOST_COLUMNS]
        self._columns = [cloud.details[name].array for name in self.names]
        self._known: dict[int, tuple[Words, list[str | None]]] = {}

    def modes(self, centers: Cells) -> Cells:
        return centers[:, len(self.cloud.axes) :]

    def name(self, point: int) -> Words:
        return self._read(point)[0]

    def ungrouped(self, centers: Cells | None = None, picked: Collection[int] = ()) -> Table:
        """The rows in their own order, under the starting modes if there are any."""
        rows = []
        for cluster, mode in enumerate(() if centers is None else self.modes(centers)[:, :MOST_COLUMNS]):
            title = (f"{self.topic}.center", {"cluster": cluster})
            rows.append(Row([title, "", *map(category_words, mode)], cluster, f"mode {cluster}", "strong"))
        size, lines = len(self.cloud), max(self._lines(len(rows)), 1)
        shown = size if size <= lines else lines - 1
        clusters = {point: cluster for cluster, point in enumerate(picked)}
        for point in range(shown):
            name, values = self._read(point)
            rows.append(Row([name, "", *map(category_words, values)], clusters.get(point, -1), point))
        if shown < size:
            rows.append(self._more(size - shown, -1))
        return self._table("kmodes.ungrouped", rows)

    def grouped(self, step: Partition, moved: Mask | None = None, renewed: Mask | None = None) -> Table:
        """Each mode, then its first rows. The `moved` rows and the `renewed` values of modes are lit."""
        sizes = np.bincount(step.labels, minlength=len(step.centers))
        rows = []
        for cluster, lines in enumerate(_share_lines(sizes, self._lines(len(sizes)))):
            size = int(sizes[cluster])
            rows.append(self._mode_row(step, cluster, size, renewed))
            says_more = LINES_WITH_REMARK <= lines < size
            members = np.flatnonzero(step.labels == cluster)[: lines - says_more].tolist()
            for point in members:
                name = self.name(point)
                if point == members[-1] and lines < size and not says_more:
                    name = ("kmodes.name_and_more", {"name": name, "count": size - lines})
                lit = moved is not None and moved[point]
                rows.append(self._member_row(step, point, Cell(name, "lit") if lit else name))
            if says_more:
                rows.append(self._more(size - len(members), cluster))
        return self._table("kmodes.grouped", rows)

    def _lines(self, k: int) -> int:
        """How many lines k modes leave for the rows."""
        return (MOST_LINES if len(self.cloud) + k <= MOST_LINES else LINES) - k

    def _mode_row(self, step: Partition, cluster: int, size: int, renewed: Mask | None) -> Row:
        matches = step.matches[cluster].tolist()
        cells: list[Words | Cell] = [
            (f"{self.topic}.sized", {"cluster": cluster, "count": size}),
            size * len(matches) - sum(matches),
        ]
        for column, value in enumerate(self.modes(step.centers)[cluster, :MOST_COLUMNS]):
            words = ("kmodes.counted", {"value": category_words(value), "count": matches[column]})
            cells.append(Cell(words, "lit") if renewed is not None and renewed[cluster, column] else words)
        return Row(cells, cluster, f"mode {cluster}", "strong")

    def _member_row(self, step: Partition, point: int, name: Words | Cell) -> Row:
        cluster = int(step.labels[point])
        pairs = zip(self._read(point)[1], self.modes(step.centers)[cluster], strict=False)
        cells = [
            category_words(value) if value == mode else Cell(category_words(value), "miss")
            for value, mode in pairs
        ]
        return Row([name, int(step.mismatches[point]), *cells], cluster, point)

    def _more(self, count: int, cluster: int) -> Row:
        cells: list[Words] = [("kmodes.more", {"count": count}), "", *[""] * len(self.names)]
        return Row(cells, cluster, f"more {cluster}", "faint")

    def _table(self, key: str, rows: Sequence[Row]) -> Table:
        title: Sentence = (key, {})
        if (width := len(self.cloud.categories)) > MOST_COLUMNS:
            title = ("kmodes.first_columns", {"title": title, "shown": MOST_COLUMNS, "count": width})
        elif width > COLUMNS_IN_SIGHT:
            title = ("kmodes.all_columns", {"title": title, "count": width})
        # The mismatches come before the categories, so that they are in sight however wide the grid is.
        count: Sentence = (f"{self.topic}.mismatches", {})
        return Table(title, [self.cloud.name_column or ("kmodes.row", {}), count, *self.names], rows)

    def _read(self, point: int) -> tuple[Words, list[str | None]]:
        """A row's name and categories. The same few rows are shown at every step, and pandas is slow."""
        if point not in self._known:
            cloud = self.cloud
            name = cloud.details[cloud.name_column].iloc[point] if cloud.name_column else None
            values = [value if pd.notna(value := column[point]) else None for column in self._columns]
            self._known[point] = (name if isinstance(name, str) else cloud.number(point), values)
        return self._known[point]


def category_words(value: str | None) -> Words:
    return ("kmodes.missing", {}) if value is None else value


def _share_lines(sizes: Integers, lines: int) -> list[int]:
    """Deal out the lines in turn to the clusters that still have rows to show."""
    turns = sorted((turn, cluster) for cluster, size in enumerate(sizes) for turn in range(min(size, lines)))
    dealt = [cluster for _, cluster in turns[:lines]]
    return [dealt.count(cluster) for cluster in range(len(sizes))]

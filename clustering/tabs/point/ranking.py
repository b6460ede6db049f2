"""Centres that compete for a point: which is nearest, a table of them, and lines to them."""

from collections.abc import Callable, Sequence

import numpy as np

from clustering.arrays import Floats, Integers
from clustering.distances.rounding import ARITHMETIC_ERROR
from clustering.locales import Sentence, Words
from clustering.steps import NO_CLUSTER
from clustering.tabs.point.subject import Subject
from clustering.timeline.layers import Layer, layer_of
from clustering.timeline.panels import Row, Table

MOST_LISTED = 15


class Ranking:
    """The lowest cost wins. Of equal ones, the point's `own` centre does, and otherwise the first."""

    def __init__(self, subject: Subject, costs: Floats, own: int, colors: Integers | None = None) -> None:
        self.subject, self.own = subject, own
        self.colors = np.arange(len(costs)) if colors is None else colors
        self.tied = np.flatnonzero(np.isclose(costs, costs.min(), rtol=ARITHMETIC_ERROR, atol=0))
        self.best = own if own in self.tied else int(self.tied[0])
        nearest: list[int] = costs.argsort(kind="stable")[:MOST_LISTED].tolist()
        # The centres that matter most come first, and none of them is left out.
        self.leading = list(dict.fromkeys([self.best, *([] if own == NO_CLUSTER else [own]), *nearest]))
        self.listed = sorted(self.leading[:MOST_LISTED])

    def verdict(self, name: Callable[[int], Words]) -> list[Sentence]:
        key = "unassigned" if self.own == NO_CLUSTER else "settled" if self.own == self.best else "unsettled"
        return [self.subject.say(key, cluster=self.own, nearest=name(self.best)), *self.ties()]

    def ties(self) -> list[Sentence]:
        return [self.subject.say("tied", count=len(self.tied))] if len(self.tied) > 1 else []

    def table(self, header: Sequence[Words], cells: Callable[[int], Sequence[Words]]) -> Table:
        rows = [
            Row(cells(each), int(self.colors[each]), style="lit" if each == self.best else "")
            for each in self.listed
        ]
        count = len(self.colors)
        title = self.subject.say("only_some", shown=len(rows), count=count) if len(rows) < count else None
        return Table(title, header, rows)

    def lines(self, centers: Floats) -> list[Layer]:
        ends = self.subject.cloud.project(centers[self.listed])
        rows = np.column_stack(
            [np.tile(self.subject.xy, (len(ends), 1)), ends, np.full(len(ends), NO_CLUSTER)]
        )
        is_best = np.equal(self.listed, self.best)
        return [
            layer_of("segments", "probe dashed", rows[~is_best]),
            layer_of("segments", "trail thick", rows[is_best]),
        ]

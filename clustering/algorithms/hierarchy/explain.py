"""A point in AGNES or DIANA: its cluster now, and the height at which that next joins or parts."""

import numpy as np
from scipy.spatial import ConvexHull, QhullError

from clustering.algorithms.hierarchy.branches import Level
from clustering.algorithms.hierarchy.merges import Hierarchy
from clustering.arrays import Floats
from clustering.locales import Sentence, Words
from clustering.steps import NO_CLUSTER
from clustering.tabs.answers import Answer, Note
from clustering.tabs.point.subject import Subject
from clustering.timeline.layers import Layer, layer_of
from clustering.timeline.panels import Row, Table

FORKS_EACH_WAY = 4  # listed before and after the next one


class Ancestors:
    """The nodes that hold the point, from its leaf up. A fork is any place in that list but 0."""

    def __init__(self, subject: Subject[Hierarchy, Level]) -> None:
        level = subject.fact
        self.subject, self.branches = subject, level.branches
        self.nodes = self.branches.holding(subject.point)
        self.now = int(self.nodes.searchsorted(2 * self.branches.count - level.clusters)) - 1

    def name(self, node: int) -> Words:
        return self.branches.name(node, self.subject.cloud)

    def height(self, fork: int) -> float:
        return float(self.branches.heights[self.nodes[fork]])

    def other(self, fork: int) -> int:
        """The fork's branch that does not hold the point."""
        children = self.branches.children[self.nodes[fork] - self.branches.count]
        return int(children.sum() - self.nodes[fork - 1])

    def answer(self, says: list[Sentence], forks: range, coming: int | None, verb: str) -> Answer:
        subject, node = self.subject, self.nodes[self.now]
        membership = subject.say("member", name=self.name(node)) if self.now else subject.say("alone")
        done = len(forks) if coming is None else forks.index(coming)
        shown = forks[max(done - FORKS_EACH_WAY, 0) : done + FORKS_EACH_WAY + 1]
        rows = [
            Row(
                [self.height(fork), self.name(self.other(fork))],
                style="lit" if fork == coming else "faint" if forks.index(fork) < done else "",
            )
            for fork in shown
        ]
        title = subject.say("some_forks", shown=len(shown), count=len(forks)) if shown != forks else None
        table = Table(title, [subject.say("height"), subject.say(verb)], rows)
        layers = [self._blob(node, subject.cluster)]
        if coming is not None:
            layers.append(self._blob(self.other(coming), NO_CLUSTER, "faint"))
        blocks = Note([membership, *says]), table, Note(subject.caveats())
        return Answer(blocks if rows else blocks[:1], layers=layers)

    def _blob(self, node: int, color: int, style: str = "") -> Layer:
        corners = _outline(self.subject.cloud.xy[self.branches.members(node)])
        return layer_of("polygons", f"blob {style}", [(*corner, 0, color) for corner in corners])


def _outline(places: Floats) -> Floats:
    try:
        corners = ConvexHull(places - places[0]).vertices
    except QhullError:  # they lie on a line, so its two ends will do
        corners = np.lexsort(places.T)[[0, -1]]
    outline: Floats = places[corners]
    return outline

"""How AGNES looks: the closest pair, what the linkage measures, the merge, and the distance matrix."""

from collections.abc import Sequence

import numpy as np

from clustering.algorithms.agnes.algorithm import Merged
from clustering.algorithms.hierarchy.branches import Branches, Level
from clustering.algorithms.hierarchy.dendrogram import Dendrogram, show_length
from clustering.algorithms.hierarchy.merges import Hierarchy
from clustering.arrays import Floats, Integers
from clustering.data.cloud import Cloud
from clustering.distances.space import Space, distances_from
from clustering.locales import Sentence, Words
from clustering.steps import NO_CLUSTER
from clustering.timeline.layers import Layer
from clustering.timeline.panels import Cell, Row, Table
from clustering.timeline.scene import Scene
from clustering.timeline.timeline import Timeline, point_codes

START_LINE, LOOP_LINE, FIND_LINE, MERGE_LINE, UPDATE_LINE, CUT_LINE = range(6)
MOST_IN_MATRIX = 12
MOST_RINGED = 100  # points in the whole cloud
MOST_SPOKES = 8  # from each cluster, to stand for all the pairs of average linkage


def agnes_scene(
    steps: Sequence[Merged], result: Hierarchy, branches: Branches, cloud: Cloud, space: Space, linkage: str
) -> Scene[Hierarchy, Level]:
    view = _AgnesView(result, branches, cloud, space, linkage)
    for step in steps:
        view.draw(step)
    view.hide_pair()
    view.show_matrix(view.tree.k)
    return view.tree.finish(CUT_LINE)


class _AgnesView:
    """A merge that the dendrogram shows gets two frames, the pair and then the merge. Other steps get one."""

    def __init__(
        self, result: Hierarchy, branches: Branches, cloud: Cloud, space: Space, linkage: str
    ) -> None:
        self.branches, self.cloud, self.space, self.linkage = branches, cloud, space, linkage
        self.timeline = timeline = Timeline[Level](len(cloud))
        self.spokes = timeline.layer(Layer("segments", "stroke faint"))
        self.rings = timeline.layer(Layer("spots", "halo thin"))
        self.link = timeline.layer(Layer("segments", "thick stroke", glides=True))
        self.centroids = timeline.layer(
            Layer("markers", "bead", "agnes.centroid" if linkage == "ward" else None)
        )
        self.length = timeline.layer(Layer("texts", "label below"))

        # The larger side keeps its colour, so a point changes colour at most log n times.
        left, right = branches.children.T
        kept = np.where(branches.sizes[left] >= branches.sizes[right], left, right)
        self.tree = Dendrogram(timeline, cloud, branches, result, kept)
        self._list_changes(kept, left + right - kept)

        self.distances = _all_distances(space) if len(cloud) <= MOST_IN_MATRIX else None
        self.show_matrix(len(cloud))
        timeline.fact = Level(branches, len(cloud))
        timeline.frame(("agnes.ready", {"count": len(cloud)}), lines=[START_LINE], chapter=True)

    def _list_changes(self, kept: Integers, absorbed: Integers) -> None:
        """What each merge recolours. A point on its own is grey, so both of a first pair change."""
        sizes, count = self.branches.sizes, self.branches.count
        changes = np.column_stack([np.full(len(kept), True), kept < count])
        counts = sizes[absorbed] + changes[:, 1]
        self.rows = self.branches.all_members(np.column_stack([absorbed, kept])[changes])
        self.codes = point_codes(self.tree.colors[count:].repeat(counts), 0)
        self.ends = [0, *counts.cumsum().tolist()]  # by the number of merges made

    def draw(self, step: Merged) -> None:
        made = len(self.cloud) - step.clusters
        node, (left, right, height, size) = len(self.cloud) + made - 1, step.merges[-1].tolist()
        pair = int(left), int(right)
        on_tree = step.clusters < len(self.tree.tips)
        if len(step.merges) > 1:
            self.hide_pair()
            values = {"count": len(step.merges), "distance": height, "clusters": step.clusters}
            sentences: list[Sentence] = [("agnes.merged_many", values)]
        else:
            self._show_pair(pair, step.link, height)
            first, second = (self.branches.name(side, self.cloud) for side in pair)
            names = {"first": first, "second": second, "distance": height}
            sentences = [("agnes.merged_pair", names | {"clusters": step.clusters})]
            if on_tree:
                self.tree.highlight(node)
                self.show_matrix(step.clusters + 1, pair)
                self.timeline.frame(("agnes.closest", names), self._measure(pair, step), lines=[FIND_LINE])
                self.hide_pair()
                self._ring(node)
                key = "agnes.merged" if step.clusters > 1 else "agnes.merged_last"
                sentences = [(key, {"size": size, "distance": height, "clusters": step.clusters})]

        self.timeline.fact = Level(self.branches, step.clusters)
        changed = slice(self.ends[made - len(step.merges)], self.ends[made])
        self.timeline.change(self.rows[changed], self.codes[changed])
        if on_tree:
            self.tree.draw(step.clusters, "below")
            self.tree.highlight(node, self.tree.colors[node])
        self.show_matrix(step.clusters, (node,))
        lines = [MERGE_LINE, UPDATE_LINE] if on_tree else [FIND_LINE, MERGE_LINE, UPDATE_LINE]
        self.timeline.frame(*sentences, lines=lines, chapter=True)

    def _measure(self, pair: tuple[int, int], step: Merged) -> Sentence:
        """What the distance is the distance of."""
        pairs = int(self.branches.sizes[pair[0]] * self.branches.sizes[pair[1]])
        if pairs == 1:
            return ("agnes.measure_points", {})
        if step.link:
            first, second = map(self.cloud.number, step.link)
            return (f"agnes.measure_{self.linkage}", {"first": first, "second": second})
        if self.linkage == "ward":
            return ("agnes.measure_ward", {"rise": step.merges[-1, 2] ** 2 / 2})
        return ("agnes.measure_average", {"pairs": pairs})

    def _show_pair(self, pair: tuple[int, int], link: tuple[int, int] | None, distance: float) -> None:
        self.hide_pair()
        self._ring(*pair)
        xy, sides = self.cloud.xy, [self.branches.members(node) for node in pair]
        if link:
            ends = xy.take(link, axis=0)
        elif self.linkage == "ward":
            ends = np.array([xy.take(side, axis=0).sum(axis=0) / len(side) for side in sides])
            marked = zip(ends.tolist(), pair, strict=True)
            self.centroids.show([(*end, self._color(node)) for end, node in marked if node >= len(xy)])
        else:
            first, second = (xy.take(side[:: -(-len(side) // MOST_SPOKES)], axis=0) for side in sides)
            spokes = np.empty((len(first), len(second), 5))
            spokes[..., :2], spokes[..., 2:4], spokes[..., 4] = first[:, None], second, NO_CLUSTER
            ends = spokes[..., :4].reshape(-1, 2)
        if len(ends) == 2:
            self.link.show([(*ends.ravel().tolist(), NO_CLUSTER)])
        else:
            self.spokes.show(spokes.reshape(-1, 5))
        show_length(self.length, self.cloud, ends, distance)

    def _ring(self, *nodes: int) -> None:
        if len(self.cloud) <= MOST_RINGED:
            self.rings.show(self.branches.all_members(np.array(nodes)))

    def hide_pair(self) -> None:
        for layer in (self.spokes, self.rings, self.link, self.centroids, self.length):
            layer.hide()

    def _color(self, node: int) -> int:
        return int(self.tree.colors[node]) if node >= len(self.cloud) else NO_CLUSTER

    def show_matrix(self, clusters: int, highlighted: Sequence[int] = ()) -> None:
        """The lower triangle. Two `highlighted` clusters get a lit cell; one gets its distances in bold."""
        if self.distances is None:
            return
        nodes = sorted(
            self.branches.clusters_at(clusters).tolist(), key=lambda n: self.branches.members(n).min()
        )
        names = [self._short_name(node, 1 + MOST_IN_MATRIX // (clusters + 1)) for node in nodes]
        rows = []
        for place, node in enumerate(nodes):
            cells: list[Words | Cell] = []
            for other in nodes[:place]:
                text = self._rounded(
                    self._between(self.distances, node, other), self.distances.max(), clusters
                )
                marked = highlighted and {node, other}.issuperset(highlighted)
                cells.append(Cell(text, "lit" if len(highlighted) == 2 else "strong") if marked else text)
            blanks = [""] * (clusters - 1 - place)
            rows.append(Row([names[place], *cells, *blanks], self._color(node)))
        self.timeline.table(Table(("agnes.matrix", {}), ["", *names[:-1]], rows))

    def _short_name(self, node: int, most: int) -> str:
        members = sorted(self.branches.members(node))
        listed = ",".join(str(self.cloud.number(row)) for row in members[:most])
        return listed + "…" * (len(members) > most)

    @staticmethod
    def _rounded(distance: float, largest: float, clusters: int) -> Words:
        """A wide matrix has room for three figures."""
        if clusters <= 5 or not 0.1 <= largest < 1000:
            return distance
        return f"{distance:.{2 if largest < 10 else 1 if largest < 100 else 0}f}"

    def _between(self, distances: Floats, first: int, second: int) -> float:
        a, b = self.branches.members(first), self.branches.members(second)
        return linkage_by_definition(self.space, a, b, distances[a[:, None], b], self.linkage)


def linkage_by_definition(space: Space, a: Integers, b: Integers, pairs: Floats, linkage: str) -> float:
    """Between two groups of points, `pairs` apart. The algorithm itself never works out most of these."""
    if linkage == "ward":
        gap = space.columns[:, a].mean(axis=1) - space.columns[:, b].mean(axis=1)
        return float(np.sqrt(2 * len(a) * len(b) / (len(a) + len(b)) * (gap @ gap)))
    return float({"single": pairs.min(), "complete": pairs.max(), "average": pairs.mean()}[linkage])


def _all_distances(space: Space) -> Floats:
    return np.array([distances_from(space, point) for point in range(space.columns.shape[1])])

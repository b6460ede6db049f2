"""The drawing of the tree of AGNES and DIANA, and the cut that ends both pages."""

from typing import Literal

import numpy as np

from clustering.algorithms.hierarchy.branches import Branches, Level
from clustering.algorithms.hierarchy.merges import Hierarchy
from clustering.arrays import Floats, Integers
from clustering.data.cloud import Cloud
from clustering.locales import Sentence
from clustering.steps import NO_CLUSTER
from clustering.timeline.layers import Layer
from clustering.timeline.panels import CHART_GREY, Chart, Handle
from clustering.timeline.scene import Scene
from clustering.timeline.timeline import Timeline, point_codes

MOST_BRANCHES = 64  # of a larger tree, only the top is drawn
MOST_NUMBERED_LEAVES = 32
MOST_SIZES_LISTED = 8
PLAYING_SECONDS = 30


def show_length(layer: Layer, cloud: Cloud, ends: Floats, length: float) -> None:
    """Write a length by the lines with these ends: under them if they are too short to carry it."""
    (left, bottom), (right, top), (xs, ys) = cloud.box[0].tolist(), cloud.box[1].tolist(), ends.T.tolist()
    span = max(right - left, top - bottom)
    is_short = max(max(xs) - min(xs), max(ys) - min(ys)) < 0.25 * span
    y = min(ys) - 0.02 * span if is_short else sum(ys) / len(ys)
    layer.show([(sum(xs) / len(xs), y, layer.word(length), NO_CLUSTER)])


class Dendrogram:
    """Draws the top of the tree on the chart, and ends the timeline on the cut."""

    def __init__(
        self, timeline: Timeline[Level], cloud: Cloud, branches: Branches, result: Hierarchy, kept: Integers
    ) -> None:
        self.timeline, self.cloud, self.branches, self.result = timeline, cloud, branches, result
        self.k = int(result.labels.max()) + 1
        self.colors = branches.colors(kept, result.labels)
        self.tips = branches.clusters_at(min(branches.count, max(MOST_BRANCHES, self.k)))
        root = 2 * branches.count - 2
        self.nodes = np.arange(root + 2 - len(self.tips), root + 1)  # the drawn merges

        self.children = branches.children[self.nodes - branches.count]
        x = dict(zip(self.tips.tolist(), map(float, range(len(self.tips))), strict=True))
        y = dict.fromkeys(x, 0.0)
        segments = []
        for node, (left, right) in zip(self.nodes.tolist(), self.children.tolist(), strict=True):
            x[node], y[node] = (x[left] + x[right]) / 2, float(branches.heights[node])
            legs = [(x[child], y[child], x[child], y[node]) for child in (left, right)]
            segments.append([*legs, (x[left], y[node], x[right], y[node])])
        self.segments = np.array(segments).reshape(-1, 3, 4)  # by drawn merge: two legs and the bar
        self.owners = np.column_stack([self.children, self.nodes])  # the node that colours each of those

        self.lines = timeline.layer(Layer("segments", "stroke", on_chart=True))
        self.latest = timeline.layer(Layer("segments", "stroke thick", on_chart=True))
        if branches.count <= MOST_NUMBERED_LEAVES:
            leaves = timeline.layer(Layer("texts", "label small below", on_chart=True))
            leaves.show([(x[row], 0, leaves.word(str(cloud.number(row))), -1) for row in self.tips.tolist()])
        timeline.table_share = 0.5

    def draw(self, clusters: int, part: Literal["below", "above", "all"]) -> None:
        """The merges on one side of the level with this many clusters, in those clusters' colours."""
        if clusters > len(self.tips):
            return
        branches, made = self.branches, 2 * self.branches.count - clusters
        shown = {"below": self.nodes < made, "above": self.nodes >= made, "all": self.nodes > 0}[part]
        owners, current = self.owners[shown].ravel(), branches.clusters_at(clusters)
        holders = current[branches.starts[current].searchsorted(branches.starts[owners], "right") - 1]
        colors = np.where(owners < made, self.colors[holders], NO_CLUSTER)
        self.lines.show(np.column_stack([self.segments[shown].reshape(-1, 4), colors]))

    def highlight(self, node: int, color: int = NO_CLUSTER) -> None:
        """Draw one merge in bold, if it is in the drawn part of the tree."""
        drawn = self.segments[self.nodes == node].reshape(-1, 4).tolist()
        self.latest.show([(*segment, color) for segment in drawn])

    def finish(self, line: int) -> Scene[Hierarchy, Level]:
        """Add the last frame: the whole tree, cut into k clusters. `line` is the pseudocode's for that."""
        timeline, labels, k = self.timeline, self.result.labels, self.k
        timeline.steps_per_second = max(1.0, len(timeline.frames) / PLAYING_SECONDS)
        timeline.fact = Level(self.branches, k)
        timeline.paint(point_codes(labels, 0))
        self.latest.hide()
        self.draw(k, "all")

        # levels[j] is the lowest cut that leaves j + 1 clusters.
        levels = np.append(self.branches.heights[self.nodes][::-1], self.branches.heights[self.tips].max())
        top = 1.12 * levels[0] or 1.0
        low, high = levels[k - 1], levels[k - 2] if k > 1 else top
        sentences: list[Sentence] = [("hierarchy.cut_above", {})]
        if k > 1:
            key = "hierarchy.cut_tied" if np.isclose(low, high, rtol=1e-9, atol=0) else "hierarchy.cut"
            sentences = [(key, {"low": low, "high": high, "k": k})]
        if 1 < k <= MOST_SIZES_LISTED:
            sentences.append(("hierarchy.sizes", {"sizes": ", ".join(map(str, np.bincount(labels)))}))
        timeline.frame(*sentences, lines=[line], chapter=True)

        # Copies of a point meet at height 0, and no cut parts them.
        stops = [(levels[j], str(j + 1)) for j in range(len(levels)) if j == 0 or levels[j - 1] > 0]
        handle = Handle("k", (low + high) / 2, ("hierarchy.handle", {"k": k}), stops[::-1])
        return Scene(timeline, self.result, [("player.clusters", {"count": k})], self._chart(top, handle))

    def _chart(self, top: float, handle: Handle) -> Chart:
        """The whole tree is there from the start, faintly, to drag the cut over."""
        corners = self.segments.reshape(-1, 2, 2).tolist()
        x, y = ([value for a, b in corners for value in (a[axis], b[axis], None)] for axis in (0, 1))
        width = len(self.tips)
        # The cut's label is beside the tree, unless the leaves' numbers need all the room.
        margin = 0 if 20 < self.branches.count <= MOST_NUMBERED_LEAVES else 0.16 * width
        return Chart(
            ("hierarchy.chart" if width == self.branches.count else "hierarchy.chart_top", {"count": width}),
            [{"x": x, "y": y, "mode": "lines", "line": {"color": CHART_GREY, "width": 1}, "opacity": 0.35}],
            {
                "xaxis": {"range": [-0.6 - margin, width - 0.4], "visible": False},
                "yaxis": {"range": [0, top], "showgrid": False},
            },
            handle,
            wide=True,
        )

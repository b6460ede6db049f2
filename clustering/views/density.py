"""How DBSCAN looks: the eps neighbourhood, the queue, and core, border and noise points."""

from collections import deque
from collections.abc import Generator, Mapping
from itertools import islice
from typing import Any

import numpy as np

from clustering.algorithms.dbscan import DbscanResult, State, Visited
from clustering.algorithms.metric import GreatCircle, Minkowski
from clustering.algorithms.steps import run
from clustering.data.cloud import Cloud
from clustering.geometry.compiled import Floats, Integers
from clustering.geometry.neighbourhoods import neighbourhoods
from clustering.tuning.eps import KDistances
from clustering.views.balls import Ball
from clustering.views.layers import Layer
from clustering.views.panels import CHART_BLUE, Chart, Handle, Sentence
from clustering.views.scene import Scene
from clustering.views.timeline import Look, Timeline, point_codes

# A point's look is its state, with one more for border points that were noise first.
RESCUED = len(State)
LOOKS = [
    Look("dbscan.unvisited", scale=0.75, opacity=0.6),
    Look("dbscan.noise", "cross", on_top=True),
    Look("dbscan.queued", "square", on_top=True),
    Look("dbscan.core"),
    Look("dbscan.border", "ring"),
    Look("dbscan.rescued", "diamond", scale=1.2, on_top=True),
]
NOISE_LINE, START_LINE, QUEUE_LINE, CORE_LINE, BORDER_LINE, RESCUE_LINE = range(1, 7)
QUEUE_SHOWN = 6
PLAYING_SECONDS = 25
CHART_POINTS = 1000
NEARLY_ALL = 0.9


def k_distances_of(cloud: Cloud, metric: Minkowski | GreatCircle) -> KDistances:
    return cloud.remember("k_distances", metric, lambda: KDistances(metric.space(cloud.points)))


def dbscan_scene(
    steps: Generator[Visited, None, DbscanResult],
    cloud: Cloud,
    settings: Mapping[str, Any],
    metric: Minkowski | GreatCircle,
) -> Scene:
    visits: list[Visited] = []
    result = run(steps, visits.append)
    painter = _DbscanPainter(cloud, metric, settings["eps"], settings["min_pts"])
    painter.draw(visits)

    core, noise = np.count_nonzero(result.core), np.count_nonzero(result.labels < 0)
    clusters = visits[-1].clusters
    done = {"clusters": clusters, "core": core, "noise": noise, "border": len(cloud) - core - noise}
    painter.timeline.frame(("dbscan.done", done), *_hints(result, clusters))
    return Scene(
        painter.timeline,
        result,
        summary=[("player.clusters", {"count": clusters}), ("dbscan.noise_count", {"count": noise})],
        chart=painter.chart(),
    )


class _DbscanPainter:
    """Turns each step into a frame."""

    def __init__(self, cloud: Cloud, metric: Minkowski | GreatCircle, eps: float, min_pts: int) -> None:
        self.cloud, self.metric, self.eps, self.min_pts = cloud, metric, eps, min_pts
        self.k_distances = k_distances_of(cloud, metric).at(min_pts)
        self.ball = Ball(cloud, metric, eps)
        self.timeline = timeline = Timeline(len(cloud), LOOKS)
        self.reach = timeline.layer(self.ball.layer("reach"))
        self.neighbours = timeline.layer(Layer("spots", "neighbour"))
        self.visited = timeline.layer(Layer("spots", "halo"))
        timeline.layer(self.ball.layer("probe", follows_pointer=True)).show(self.ball.around(0, 0, -1)[:1])
        ready = "dbscan.ready_km" if isinstance(metric, GreatCircle) else "dbscan.ready"
        timeline.frame((ready, {"count": len(cloud), "eps": eps, "min_pts": min_pts}), chapter=True)

    def draw(self, steps: list[Visited]) -> None:
        """Draw all the visits, and leave the picture ready for a closing frame."""
        rows = np.concatenate([step.rows for step in steps])
        labels = np.concatenate([step.labels for step in steps])
        looks = np.concatenate([step.states for step in steps])
        was_noise = np.zeros(len(self.cloud), dtype=bool)
        was_noise[rows[looks == State.NOISE]] = True
        borders = np.flatnonzero(looks == State.BORDER)
        rescues = borders[was_noise[rows[borders]]]
        looks[rescues] = RESCUED

        ends = np.cumsum([len(step.rows) for step in steps]).tolist()
        parts = list(map(slice, [0, *ends], ends))
        codes = point_codes(labels, looks)
        if steps[0].neighbours is None:
            self._draw_folded(steps, [codes[part] for part in parts])
        else:
            self._draw_one_by_one(steps, [codes[part] for part in parts], [looks[part] for part in parts])

        for layer in (self.reach, self.neighbours, self.visited):
            layer.hide()
        self.timeline.change(rows[rescues], point_codes(labels[rescues], State.BORDER))
        self.timeline.steps_per_second = max(1.5, len(steps) / PLAYING_SECONDS)

    def _visit(self, step: Visited, codes: Integers, cluster: int) -> None:
        self.timeline.change(step.rows, codes)
        x, y = self.cloud.xy[step.point].tolist()
        self.reach.show(self.ball.around(x, y, cluster))
        self.visited.show([step.point])

    def _draw_one_by_one(self, steps: list[Visited], codes: list[Integers], looks: list[Integers]) -> None:
        space = self.metric.space(self.cloud.points)
        near = neighbourhoods(space.columns, space.straight(self.eps), space.p)
        percentiles = 100 * (self.k_distances.argsort().argsort() + 1) / len(self.cloud)
        queue: deque[str] = deque()
        for step, step_codes, step_looks in zip(steps, codes, looks, strict=True):
            rows, changes = step.rows.tolist(), step_looks.tolist()
            own = rows.index(step.point)
            cluster = int(step.labels[own])
            if queue:
                queue.popleft()
                key, line = ("core", CORE_LINE) if changes[own] == State.CORE else ("border", BORDER_LINE)
            else:
                key, line = ("start", START_LINE) if changes[own] == State.CORE else ("noise", NOISE_LINE)
            added = [row for row, look in zip(rows, changes, strict=True) if look == State.QUEUED]
            queue.extend(str(self.cloud.number(row)) for row in added)

            values = {"point": self.cloud.number(step.point), "count": step.neighbours, "cluster": cluster}
            values |= {"min_pts": self.min_pts, "added": len(added)}
            sentences: list[Sentence] = [(f"dbscan.visit_{key}", values)]
            if rescued := changes.count(RESCUED):
                sentences.append(("dbscan.rescues", {"count": rescued}))
            if queue:
                listed = ", ".join(islice(queue, QUEUE_SHOWN)) + (", …" if len(queue) > QUEUE_SHOWN else "")
                sentences.append(("dbscan.queue", {"points": listed}))

            self._visit(step, step_codes, cluster)
            self.neighbours.show(near[step.point].nonzero()[0])
            self.timeline.frame(
                *sentences,
                lines=[line, RESCUE_LINE] if rescued else [line],
                chapter=key == "start",
                cursor=(percentiles[step.point], self.k_distances[step.point]),
            )

    def _draw_folded(self, steps: list[Visited], codes: list[Integers]) -> None:
        visits = clusters = 0
        for step, step_codes in zip(steps, codes, strict=True):
            values = {"count": step.visits - visits, "visits": step.visits, "total": len(self.cloud)}
            values |= {"clusters": step.clusters, "queued": step.queued}
            started = step.clusters > clusters
            self._visit(step, step_codes, int(step.labels[-1]))
            line = START_LINE if started else QUEUE_LINE if step.labels[-1] >= 0 else NOISE_LINE
            self.timeline.frame(("dbscan.visit_many", values), lines=[line], chapter=started)
            visits, clusters = step.visits, step.clusters

    def chart(self) -> Chart:
        key = "dbscan.chart_sampled" if k_distances_of(self.cloud, self.metric).sampled else "dbscan.chart"
        return k_distance_chart((key, {"count": len(self.k_distances)}), np.sort(self.k_distances), self.eps)


def k_distance_chart(title: Sentence, curve: Floats, eps: float, must_show: float = 0.0) -> Chart:
    """A sorted curve, with an eps line to drag. A long one is drawn through as many points as can be seen."""
    ranks = np.unique(np.linspace(0, len(curve) - 1, CHART_POINTS).astype(int))
    # A far outlier must not flatten the part of the curve that matters.
    top = 1.1 * max(eps, must_show, min(curve[-1], 4 * curve[len(curve) * 9 // 10]))
    return Chart(
        title,
        [
            {
                "x": 100 * (ranks + 1) / len(curve),
                "y": curve[ranks],
                "mode": "lines",
                "line": {"color": CHART_BLUE},
            }
        ],
        {"xaxis": {"range": [0, 102], "ticksuffix": "%"}, "yaxis": {"range": [0, top]}},
        Handle("eps", eps, ("dbscan.eps", {})),
    )


def _hints(result: DbscanResult, clusters: int) -> list[Sentence]:
    """What to try when a result tells nothing."""
    count = len(result.labels)
    if clusters == 0:
        return [("dbscan.all_noise", {})]
    if np.count_nonzero(result.labels < 0) >= NEARLY_ALL * count:
        return [("dbscan.mostly_noise", {})]
    return (
        [("dbscan.one_cluster", {})] if np.bincount(result.labels + 1)[1:].max() >= NEARLY_ALL * count else []
    )

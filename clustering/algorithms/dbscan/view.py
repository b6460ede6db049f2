"""How DBSCAN looks: the eps neighbourhood, the queue, and core, border and noise points."""

from collections.abc import Generator, Iterator
from typing import NamedTuple

import numpy as np

from clustering.algorithms.dbscan.algorithm import DbscanResult, State, Visited
from clustering.algorithms.dbscan.eps import KDistances
from clustering.arrays import Floats, Integers
from clustering.data.cloud import Cloud
from clustering.distances.metric import GreatCircle, Minkowski
from clustering.locales import Sentence
from clustering.parameters import Values
from clustering.steps import run
from clustering.timeline.balls import Ball
from clustering.timeline.layers import Layer
from clustering.timeline.panels import CHART_BLUE, Chart, Handle
from clustering.timeline.scene import Scene
from clustering.timeline.timeline import Caption, Look, Timeline, point_codes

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
VISITS = {  # by whether the point came from the queue, and whether it is core
    (False, False): ("dbscan.visit_noise", NOISE_LINE),
    (False, True): ("dbscan.visit_start", START_LINE),
    (True, False): ("dbscan.visit_border", BORDER_LINE),
    (True, True): ("dbscan.visit_core", CORE_LINE),
}
QUEUE_SHOWN = 6
PLAYING_SECONDS = 25
CHART_POINTS = 1000
NEARLY_ALL = 0.9


def k_distances_of(cloud: Cloud, metric: Minkowski | GreatCircle) -> KDistances:
    return cloud.remember("k_distances", metric, lambda: KDistances(metric.space(cloud.points)))


def dbscan_scene(
    steps: Generator[Visited, None, DbscanResult],
    cloud: Cloud,
    settings: Values,
    metric: Minkowski | GreatCircle,
) -> Scene[DbscanResult, None]:
    visits: list[Visited] = []
    result = run(steps, visits.append)
    builder = _TimelineBuilder(cloud, metric, settings["eps"], settings["min_pts"])
    builder.draw(visits)

    core, noise = np.count_nonzero(result.core), np.count_nonzero(result.labels < 0)
    clusters = visits[-1].clusters
    done = {"clusters": clusters, "core": core, "noise": noise, "border": len(cloud) - core - noise}
    builder.timeline.frame(("dbscan.done", done), *_hints(result, clusters))
    return Scene(
        builder.timeline,
        result,
        summary=[("player.clusters", {"count": clusters}), ("dbscan.noise_count", {"count": noise})],
        chart=builder.chart(),
    )


class _Changes(NamedTuple):
    """Those of all the steps, end to end."""

    rows: Integers
    labels: Integers
    looks: Integers
    bounds: Integers  # where each step's begin, and where the last one's end


def _changes_of(steps: list[Visited], count: int) -> _Changes:
    rows = np.concatenate([step.rows for step in steps])
    looks = np.concatenate([step.states for step in steps])
    was_noise = np.zeros(count, dtype=bool)
    was_noise[rows[looks == State.NOISE]] = True
    borders = np.flatnonzero(looks == State.BORDER)
    looks[borders[was_noise[rows[borders]]]] = RESCUED
    labels = np.concatenate([step.labels for step in steps])
    return _Changes(rows, labels, looks, np.cumsum([0, *(len(step.rows) for step in steps)]))


class _TimelineBuilder:
    """Turns each step into a frame."""

    def __init__(self, cloud: Cloud, metric: Minkowski | GreatCircle, eps: float, min_pts: int) -> None:
        self.cloud, self.eps, self.min_pts = cloud, eps, min_pts
        self.curve = k_distances_of(cloud, metric)
        self.k_distances = self.curve.at(min_pts)
        self.ball = Ball(cloud, metric, eps)
        self.timeline = timeline = Timeline[None](len(cloud), LOOKS)
        self.reach = timeline.layer(self.ball.layer("reach"))
        self.neighbours = timeline.layer(Layer("spots", "neighbour"))
        self.visited = timeline.layer(Layer("spots", "halo"))
        timeline.layer(self.ball.layer("probe", follows_pointer=True)).show(self.ball.around(0, 0, -1)[:1])
        ready = "dbscan.ready_km" if isinstance(metric, GreatCircle) else "dbscan.ready"
        timeline.frame((ready, {"count": len(cloud), "eps": eps, "min_pts": min_pts}), chapter=True)

    def draw(self, steps: list[Visited]) -> None:
        """Draw all the visits, and leave the picture ready for a closing frame.

        Every user waits while Python runs, so whatever NumPy can do is done for all the steps at once.
        """
        changes = _changes_of(steps, len(self.cloud))
        points = np.array([step.point for step in steps])
        clusters = changes.labels[changes.bounds[1:] - 1]
        self._show_visited(points, clusters)
        if steps[0].neighbours is None:
            captions = self._folded_captions(steps, clusters.tolist())
        else:
            self._show_neighbours(points)
            captions = self._captions(steps, clusters.tolist(), changes, points)
        codes = point_codes(changes.labels, changes.looks)
        self.timeline.many_frames(list(captions), changes.rows, codes, changes.bounds[1:].tolist())

        rescued = changes.looks == RESCUED
        self.timeline.change(changes.rows[rescued], point_codes(changes.labels[rescued], State.BORDER))
        self.timeline.steps_per_second = max(1.5, len(steps) / PLAYING_SECONDS)

    def _show_visited(self, points: Integers, clusters: Integers) -> None:
        at_origin = self.ball.around(0, 0, 0)
        balls = np.tile(np.array(at_origin, np.float64), (len(points), 1, 1))
        balls[..., :2] += self.cloud.xy[points, None]
        balls[..., -1] = clusters[:, None]
        self.reach.show_in_turn(balls.reshape(-1, balls.shape[-1]), [len(at_origin)] * len(points))
        self.visited.show_in_turn(points, [1] * len(points))

    def _show_neighbours(self, points: Integers) -> None:
        index, space = self.curve.index, self.curve.space
        near = index.within(index.points[points], index.points, space.straight(self.eps))
        pairs = np.flatnonzero(near).astype(np.uint32)
        self.neighbours.show_in_turn(pairs % len(points), near.sum(axis=1, dtype=np.int32).tolist())

    def _captions(
        self, steps: list[Visited], clusters: list[int], changes: _Changes, points: Integers
    ) -> Iterator[Caption]:
        percentiles = 100 * (self.k_distances.argsort().argsort() + 1) / len(self.cloud)
        cursors = zip(percentiles[points].tolist(), self.k_distances[points].tolist(), strict=True)
        numbers = (self.cloud.rows[points] + 1).tolist()
        names = list(map(str, numbers))  # the queue is always the points that are visited next
        is_core = (changes.looks[changes.bounds[:-1]] == State.CORE).tolist()
        rescues = np.add.reduceat(changes.looks == RESCUED, changes.bounds[:-1]).tolist()

        waiting = 0
        for step, number, cluster, core, rescued, cursor in zip(
            steps, numbers, clusters, is_core, rescues, cursors, strict=True
        ):
            key, line = VISITS[waiting > 0, core]
            values = {
                "point": number,
                "count": step.neighbours,
                "cluster": cluster,
                "min_pts": self.min_pts,
                "added": len(step.rows) - 1 - rescued,
            }
            sentences: list[Sentence] = [(key, values)]
            if rescued:
                sentences.append(("dbscan.rescues", {"count": rescued}))
            if waiting := step.queued:
                listed = ", ".join(names[step.visits : step.visits + min(waiting, QUEUE_SHOWN)])
                sentences.append(("dbscan.queue", {"points": listed + ", …" * (waiting > QUEUE_SHOWN)}))
            yield sentences, [line, RESCUE_LINE] if rescued else [line], line == START_LINE, cursor

    def _folded_captions(self, steps: list[Visited], clusters: list[int]) -> Iterator[Caption]:
        visits = started = 0
        total = len(self.cloud)
        for step, cluster in zip(steps, clusters, strict=True):
            values = {
                "count": step.visits - visits,
                "visits": step.visits,
                "total": total,
                "clusters": step.clusters,
                "queued": step.queued,
            }
            line = START_LINE if step.clusters > started else QUEUE_LINE if cluster >= 0 else NOISE_LINE
            yield [("dbscan.visit_many", values)], [line], line == START_LINE, None
            visits, started = step.visits, step.clusters

    def chart(self) -> Chart:
        key = "dbscan.chart_sampled" if self.curve.sampled else "dbscan.chart"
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
    if np.bincount(result.labels + 1)[1:].max() >= NEARLY_ALL * count:
        return [("dbscan.one_cluster", {})]
    return []

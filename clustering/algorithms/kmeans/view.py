"""How k-means looks: centres that glide and leave trails, their cells, and SSE by round."""

from collections.abc import Generator, Mapping
from typing import Any

import numpy as np

from clustering.algorithms.kmeans.algorithm import (
    Assigned,
    BestKept,
    KMeansResult,
    Moved,
    Reseeded,
    Started,
    Stopped,
)
from clustering.algorithms.kmeans.merged_start import ROUNDS, Merged, Oversampled, Refined
from clustering.algorithms.kmeans.starts import CenterPicked, Evolved, FarthestPicked
from clustering.arrays import Floats, Integers
from clustering.checks import as_columns
from clustering.data.cloud import Cloud
from clustering.distances.centers import nearest_center
from clustering.locales import Sentence
from clustering.steps import NO_CLUSTER, run
from clustering.timeline.layers import Layer, by_cluster
from clustering.timeline.rounds import rounds_chart, rounds_taken
from clustering.timeline.scene import Scene
from clustering.timeline.timeline import Look, Timeline, point_codes
from clustering.timeline.voronoi import voronoi_cells

WAITING, SETTLED, CHANGED, FIRST_WEIGHT = range(4)
WEIGHT_LEVELS = 12
LOOKS = [
    Look(),
    Look(),
    Look("kmeans.changed", "outlined", scale=1.35, on_top=True),
    *(
        Look(scale=0.35 + 1.5 * share, opacity=0.35 + 0.65 * share)
        for share in np.linspace(0, 1, WEIGHT_LEVELS)
    ),
]
MOST_POINTS_WITH_CHANCES = 2000  # each pick sends one probability per point
MOST_CELLS_WITH_MERGES = 2_000_000  # rows × columns. Colouring the points takes a pass over them all.

START_LINE, MERGE_LINE, ASSIGN_LINE, RESEED_LINE, STOP_LINE, MOVE_LINE, BEST_LINE = 0, 1, 3, 4, 5, 6, 7


def kmeans_scene(
    steps: Generator[Any, None, KMeansResult], cloud: Cloud, settings: Mapping[str, Any]
) -> Scene:
    painter = _KMeansPainter(cloud, settings)
    result = run(steps, painter.draw)
    summary: list[Sentence] = [
        ("player.clusters", {"count": len(result.centers)}),
        ("kmeans.sse", {"sse": result.sse}),
        rounds_taken(result.iterations, result.converged),
    ]
    chart = rounds_chart(("kmeans.chart", {}), painter.curves, painter.best_restart)
    return Scene(painter.timeline, result, summary, chart)


class _KMeansPainter:
    """Turns each step into a frame."""

    def __init__(self, cloud: Cloud, settings: Mapping[str, Any]) -> None:
        self.cloud = cloud
        self.settings = settings
        self.timeline = timeline = Timeline(len(cloud), LOOKS)
        self.cells = timeline.layer(Layer("polygons", "cell"))
        self.trails = timeline.layer(Layer("segments", "trail", glides=True))
        self.spot = timeline.layer(Layer("spots", "halo"))
        self.markers = timeline.layer(Layer("markers", "center", glides=True, sets="init"))
        self.rough_markers = timeline.layer(Layer("markers", "center rough", glides=True))  # not draggable
        self.chances = timeline.layer(Layer("tooltips", name="kmeans.chance"))

        self.centers = np.empty((0, 2))
        self.labels: Integers | None = None
        self.outlined: Integers = np.empty(0, np.intp)  # the points that have just changed cluster
        self.full_weight = 0.0
        self.owners: Integers = np.empty(0, np.intp)  # the centre that each of the 2k is now a part of
        self.curves: list[list[tuple[float, float]]] = []  # (round, SSE) for each restart
        self.best_restart = 1
        timeline.frame(("kmeans.ready", {"count": len(cloud), "k": settings["k"]}), chapter=True)

    def draw(self, step: object) -> None:
        self.spot.hide()
        self.chances.hide()
        match step:
            case Oversampled():
                self._oversample(step)
            case Refined():
                self._refine(step)
            case Merged():
                self._merge(step)
            case CenterPicked() | FarthestPicked():
                self._pick(step)
            case Evolved():
                self._clear(step.centers)
                values = {"generation": step.generation, "sse": step.sse}
                self.timeline.frame(("kmeans.evolved", values), lines=[START_LINE])
            case Started():
                self._start(step)
            case Assigned():
                self._assign(step)
            case Reseeded():
                self._reseed(step)
            case Moved():
                self._move(step)
            case Stopped():
                self._stop(step)
            case BestKept():
                self._keep_best(step)

    def _place(self, centers: Floats) -> None:
        self.timeline.fact = centers
        self.centers = self.cloud.project(centers)
        self.markers.show(by_cluster(self.centers))
        self.rough_markers.hide()

    def _place_rough(self, centers: Floats) -> None:
        """All 2k markers stay, so that a merging pair can glide together. One then hides the other."""
        self.timeline.fact = centers
        self.markers.hide()
        self.rough_markers.show(by_cluster(self.cloud.project(centers))[self.owners])

    def _show_cells(self) -> None:
        if self.cloud.is_flat:
            self.cells.show(voronoi_cells(self.centers, self.cloud.box))

    def _clear(self, centers: Floats, looks: Integers | int = WAITING) -> None:
        """Nothing but these centres and points that have no cluster."""
        self.labels, self.outlined = None, self.outlined[:0]
        self.cells.hide()
        self.trails.hide()
        self._place(centers)
        self.timeline.paint(np.broadcast_to(point_codes(NO_CLUSTER, looks), len(self.cloud)))

    def _oversample(self, step: Oversampled) -> None:
        self._clear(step.centers)
        self.owners = np.arange(len(step.centers))
        self._place_rough(step.centers)
        values = {"count": len(step.centers), "k": self.settings["k"]}
        sentences: list[Sentence] = [("kmeans.oversampled", values)]
        if step.tries > 1:
            sentences.append(("kmeans.best_try", {"tries": step.tries}))
        self.timeline.frame(*sentences, lines=[START_LINE])

    def _refine(self, step: Refined) -> None:
        self._place_rough(step.centers)
        if self.cloud.points.size <= MOST_CELLS_WITH_MERGES:
            self.labels = nearest_center(as_columns(self.cloud.points), step.centers)
            self.timeline.paint(point_codes(self.labels, SETTLED))
        values = {"count": len(step.centers), "rounds": ROUNDS}
        self.timeline.frame(("kmeans.refined", values), lines=[MERGE_LINE])

    def _merge(self, step: Merged) -> None:
        gone = len(step.centers)
        self.owners[self.owners == gone] = step.kept
        self._place_rough(step.centers)
        if self.labels is not None:
            rows = np.flatnonzero(self.labels == gone)
            self.labels[rows] = step.kept
            self._outline(rows, self.labels)
        values = {"kept": step.kept, "gone": gone, "cost": step.cost, "count": len(step.centers)}
        self.timeline.frame(("kmeans.merged", values), lines=[MERGE_LINE])

    def _pick(self, step: CenterPicked | FarthestPicked) -> None:
        values: dict[str, float] = {"center": len(step.centers) - 1, "point": self.cloud.number(step.row)}
        self.spot.show([step.row])
        if step.weights is None:
            self.full_weight = np.inf
            self._clear(step.centers)
            self.timeline.frame(("kmeans.first_pick", values), lines=[START_LINE])
            return

        # A dot's area shows its weight. Rescaling seldom leaves most dots as they were.
        if (heaviest := step.weights.max()) < self.full_weight / 2:
            self.full_weight = heaviest
        levels = np.sqrt(step.weights / (self.full_weight or 1.0)) * (WEIGHT_LEVELS - 1)
        self._clear(step.centers, FIRST_WEIGHT + levels.astype(np.int32))
        values["distance"] = np.sqrt(step.weights[step.row])
        if isinstance(step, FarthestPicked):
            self.timeline.frame(("kmeans.farthest_pick", values), lines=[START_LINE])
            return
        one_percent = step.weights.sum() / 100
        if len(self.cloud) <= MOST_POINTS_WITH_CHANCES:
            self.chances.show(step.weights / one_percent)
        values |= {"chance": step.weights[step.row] / one_percent, "even": 100 / len(self.cloud)}
        self.timeline.frame(("kmeans.weighted_pick", values), lines=[START_LINE])

    def _start(self, step: Started) -> None:
        self._clear(step.centers)
        self.curves.append([])
        init = self.settings["init"]
        if not isinstance(init, str):
            init = "by_hand" if len(init) >= len(step.centers) else "topped_up"
        key = f"kmeans.started_{init}"
        sentences: list[Sentence] = [(key, {"k": len(step.centers)})]
        if step.restart > 1:
            sentences.insert(
                0, ("kmeans.restart", {"restart": step.restart, "of": self.settings["restarts"]})
            )
        self.timeline.frame(*sentences, lines=[START_LINE], chapter=True)

    def _assign(self, step: Assigned) -> None:
        if self.labels is None:
            key = "kmeans.first_assigned"
            self.timeline.paint(point_codes(step.labels, SETTLED))
            self.timeline.edit_frame = self.timeline.edit_frame or len(self.timeline.frames)
        else:
            key = "kmeans.assigned"
            self._outline(np.flatnonzero(step.labels != self.labels), step.labels)
        self.labels = step.labels
        self._place(step.centers)
        self._show_cells()
        self.curves[-1].append((step.round, step.sse))
        values = {"round": step.round, "changed": step.changed, "sse": step.sse}
        self.timeline.frame((key, values), lines=[ASSIGN_LINE], chapter=True, cursor=self.curves[-1][-1])

    def _outline(self, rows: Integers, labels: Integers) -> None:
        """Outline these points in place of the last ones. The rest, however many, are not touched."""
        both = np.concatenate([self.outlined, rows])
        looks = np.repeat([SETTLED, CHANGED], [len(self.outlined), len(rows)])
        self.timeline.change(both, point_codes(labels[both], looks))
        self.outlined = rows

    def _reseed(self, step: Reseeded) -> None:
        assert self.labels is not None
        self.labels = self.labels.copy()
        self.labels[step.row] = step.cluster
        self.timeline.change(np.array([step.row]), point_codes(np.array([step.cluster]), CHANGED))
        self.outlined = np.append(self.outlined, step.row)
        self._place(step.centers)
        self.spot.show([step.row])
        values = {"cluster": step.cluster, "point": self.cloud.number(step.row)}
        self.timeline.frame(("kmeans.reseeded", values), lines=[RESEED_LINE], cursor=self.curves[-1][-1])

    def _move(self, step: Moved) -> None:
        self.trails.add(by_cluster(np.hstack([self.centers, self.cloud.project(step.centers)])))
        self._place(step.centers)
        self.curves[-1].append((step.round + 0.5, step.sse))
        values = {"round": step.round, "shift": step.shift, "sse": step.sse}
        self.timeline.frame(("kmeans.moved", values), lines=[MOVE_LINE], cursor=self.curves[-1][-1])

    def _stop(self, step: Stopped) -> None:
        assert self.labels is not None
        self._outline(self.outlined[:0], self.labels)
        sentence = (f"kmeans.stopped_{step.reason}", {"rounds": step.iterations, "sse": step.sse})
        self.timeline.frame(sentence, lines=[STOP_LINE], cursor=self.curves[-1][-1])

    def _keep_best(self, step: BestKept) -> None:
        self.best_restart = step.restart
        self.trails.hide()
        self._place(step.centers)
        self._show_cells()
        self.timeline.paint(point_codes(step.labels, SETTLED))
        sentence = ("kmeans.best_kept", {"restart": step.restart, "of": len(self.curves), "sse": step.sse})
        self.timeline.frame(sentence, lines=[BEST_LINE], cursor=self.curves[step.restart - 1][-1])

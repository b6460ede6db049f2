"""How k-means looks: centres that glide and leave trails, their cells, and SSE by round."""

import numpy as np

from clustering.algorithms.kmeans.algorithm import (
    Assigned,
    BestKept,
    KMeansResult,
    KMeansStep,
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
from clustering.steps import NO_CLUSTER
from clustering.timeline.layers import Layer, by_cluster
from clustering.timeline.rounds import Centers, RoundsView, Settings, rounds_taken
from clustering.timeline.scene import Scene
from clustering.timeline.timeline import Look, point_codes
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


class KMeansView(RoundsView[KMeansStep, KMeansResult, Floats]):
    """A frame's fact is the centres."""

    looks = LOOKS

    def __init__(self, cloud: Cloud, settings: Settings) -> None:
        super().__init__(cloud, settings)
        timeline = self.timeline
        self.cells = timeline.layer(Layer("polygons", "cell"))
        self.spot = timeline.layer(Layer("spots", "halo"))
        self.centers = Centers(timeline, sets="init")
        self.rough_markers = timeline.layer(Layer("markers", "center rough", glides=True))  # not draggable
        self.chances = timeline.layer(Layer("tooltips", name="kmeans.chance"))

        self.labels: Integers | None = None
        self.outlined: Integers = np.empty(0, np.intp)  # the points that have just changed cluster
        self.full_weight = 0.0
        self.owners: Integers = np.empty(0, np.intp)  # the centre that each of the 2k is now a part of
        timeline.frame(("kmeans.ready", {"count": len(cloud), "k": settings["k"]}), chapter=True)

    def draw(self, step: KMeansStep) -> None:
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
            case Evolved(generation, centers, sse):
                self._clear(centers)
                self.frame(("kmeans.evolved", {"generation": generation, "sse": sse}), lines=[START_LINE])
            case Started():
                self._start(step)
            case Assigned():
                self._assign(step)
            case Reseeded():
                self._reseed(step)
            case Moved(round_, centers, shift, sse):
                self._place(centers, trail=True)
                self.curve.append((round_ + 0.5, sse))
                self.frame(("kmeans.moved", {"round": round_, "shift": shift, "sse": sse}), lines=[MOVE_LINE])
            case Stopped(reason, rounds, sse):
                self._outline(self.outlined[:0])
                self.frame((f"kmeans.stopped_{reason}", {"rounds": rounds, "sse": sse}), lines=[STOP_LINE])
            case BestKept():
                self._keep_best(step)

    def finish(self, result: KMeansResult) -> Scene[KMeansResult, Floats]:
        summary = ("kmeans.sse", {"sse": result.sse}), rounds_taken(result.iterations, result.converged)
        return self.scene_with(result, "kmeans.chart", len(result.centers), *summary)

    def _place(self, centers: Floats, trail: bool = False) -> None:
        self.timeline.fact = centers
        self.centers.show(self.cloud.project(centers), trail)
        self.rough_markers.hide()

    def _place_rough(self, centers: Floats) -> None:
        """All 2k markers stay, so that a merging pair can glide together. One then hides the other."""
        self.timeline.fact = centers
        self.centers.markers.hide()
        self.rough_markers.show(by_cluster(self.cloud.project(centers))[self.owners])

    def _place_with_cells(self, centers: Floats) -> None:
        self._place(centers)
        if self.cloud.is_flat:
            self.cells.show(voronoi_cells(centers, self.cloud.box))

    def _clear(self, centers: Floats, looks: Integers | int = WAITING) -> None:
        """Nothing but these centres and points that have no cluster."""
        self.labels, self.outlined, self.curve = None, self.outlined[:0], []
        self.cells.hide()
        self.centers.trails.hide()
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
        self.frame(*sentences, lines=[START_LINE])

    def _refine(self, step: Refined) -> None:
        self._place_rough(step.centers)
        if self.cloud.points.size <= MOST_CELLS_WITH_MERGES:
            self.labels = nearest_center(as_columns(self.cloud.points), step.centers)
            self.timeline.paint(point_codes(self.labels, SETTLED))
        values = {"count": len(step.centers), "rounds": ROUNDS}
        self.frame(("kmeans.refined", values), lines=[MERGE_LINE])

    def _merge(self, step: Merged) -> None:
        gone = len(step.centers)
        self.owners[self.owners == gone] = step.kept
        self._place_rough(step.centers)
        if self.labels is not None:
            rows = np.flatnonzero(self.labels == gone)
            self.labels[rows] = step.kept
            self._outline(rows)
        values = {"kept": step.kept, "gone": gone, "cost": step.cost, "count": len(step.centers)}
        self.frame(("kmeans.merged", values), lines=[MERGE_LINE])

    def _pick(self, step: CenterPicked | FarthestPicked) -> None:
        values: dict[str, float] = {"center": len(step.centers) - 1, "point": self.cloud.number(step.row)}
        self.spot.show([step.row])
        if step.weights is None:
            self.full_weight = np.inf
            self._clear(step.centers)
            self.frame(("kmeans.first_pick", values), lines=[START_LINE])
            return

        # A dot's area shows its weight. Rescaling seldom leaves most dots as they were.
        if (heaviest := step.weights.max()) < self.full_weight / 2:
            self.full_weight = heaviest
        levels = np.sqrt(step.weights / (self.full_weight or 1.0)) * (WEIGHT_LEVELS - 1)
        self._clear(step.centers, FIRST_WEIGHT + levels.astype(np.int32))
        values["distance"] = np.sqrt(step.weights[step.row])
        if isinstance(step, FarthestPicked):
            self.frame(("kmeans.farthest_pick", values), lines=[START_LINE])
            return
        one_percent = step.weights.sum() / 100
        if len(self.cloud) <= MOST_POINTS_WITH_CHANCES:
            self.chances.show(step.weights / one_percent)
        values |= {"chance": step.weights[step.row] / one_percent, "even": 100 / len(self.cloud)}
        self.frame(("kmeans.weighted_pick", values), lines=[START_LINE])

    def _start(self, step: Started) -> None:
        self._clear(step.centers)
        init = self.settings["init"]
        if not isinstance(init, str):
            init = "by_hand" if len(init) >= len(step.centers) else "topped_up"
        said = (f"kmeans.started_{init}", {"k": len(step.centers)})
        self.frame(*self.begin_restart(step.restart), said, lines=[START_LINE], chapter=True)

    def _assign(self, step: Assigned) -> None:
        before, self.labels = self.labels, step.labels
        if before is None:
            self.timeline.paint(point_codes(step.labels, SETTLED))
            self.timeline.edit_frame = self.timeline.edit_frame or len(self.timeline.frames)
        else:
            self._outline(np.flatnonzero(step.labels != before))
        self._place_with_cells(step.centers)
        self.curve.append((step.round, step.sse))
        key = "kmeans.first_assigned" if before is None else "kmeans.assigned"
        values = {"round": step.round, "changed": step.changed, "sse": step.sse}
        self.frame((key, values), lines=[ASSIGN_LINE], chapter=True)

    def _outline(self, rows: Integers) -> None:
        """Outline these points in place of the last ones. The rest, however many, are not touched."""
        assert self.labels is not None
        both = np.concatenate([self.outlined, rows])
        looks = np.repeat([SETTLED, CHANGED], [len(self.outlined), len(rows)])
        self.timeline.change(both, point_codes(self.labels[both], looks))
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
        self.frame(("kmeans.reseeded", values), lines=[RESEED_LINE])

    def _keep_best(self, step: BestKept) -> None:
        self.keep_restart(step.restart)
        self.centers.trails.hide()
        self._place_with_cells(step.centers)
        self.timeline.paint(point_codes(step.labels, SETTLED))
        sentence = ("kmeans.best_kept", {"restart": step.restart, "of": len(self.curves), "sse": step.sse})
        self.frame(sentence, lines=[BEST_LINE])

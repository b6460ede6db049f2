"""How k-medoids looks: medoids that hop between points, the means beside them, and the falling cost."""

from collections.abc import Generator, Mapping
from typing import Any

import numpy as np

from clustering.algorithms.kmedoids.algorithm import (
    Assigned,
    KMedoidsResult,
    KMedoidsStep,
    Moved,
    Started,
    Stopped,
    Swapped,
)
from clustering.arrays import Floats, Integers
from clustering.data.cloud import Cloud
from clustering.locales import Sentence
from clustering.steps import NO_CLUSTER, run
from clustering.timeline.layers import Layer, by_cluster
from clustering.timeline.rounds import rounds_chart
from clustering.timeline.scene import Scene
from clustering.timeline.timeline import Look, Timeline, point_codes

SETTLED, CHANGED = range(2)
LOOKS = [Look(), Look("kmedoids.changed", "ring", scale=1.15, on_top=True)]
START_LINE, ASSIGN_LINE, SWAP_LINE, MOVE_LINE, STOP_LINE = 0, 2, 3, 4, 5
MOST_SPOKES = 200  # more lines than this hide the points
PLAYING_SECONDS = 40


def kmedoids_scene(
    steps: Generator[KMedoidsStep, None, KMedoidsResult], cloud: Cloud, settings: Mapping[str, Any]
) -> Scene:
    painter = _MedoidPainter(cloud, settings)
    result = run(steps, painter.draw)
    painter.timeline.steps_per_second = max(1.0, len(painter.timeline.frames) / PLAYING_SECONDS)
    summary: list[Sentence] = [
        ("player.clusters", {"count": len(result.medoids)}),
        ("kmedoids.cost", {"cost": result.cost}),
        painter.effort,
    ]
    chart = rounds_chart((f"kmedoids.chart_{painter.method}", {}), [painter.curve])
    return Scene(painter.timeline, result, summary, chart)


class _MedoidPainter:
    """Turns each step into a frame."""

    def __init__(self, cloud: Cloud, settings: Mapping[str, Any]) -> None:
        self.cloud, self.init, self.method = cloud, settings["init"], settings["method"]
        self.timeline = timeline = Timeline(len(cloud), LOOKS)
        self.spokes = timeline.layer(Layer("segments", "stroke thin faint"))
        self.hops = timeline.layer(Layer("segments", "trail", glides=True))
        self.left = timeline.layer(Layer("spots", "halo"))
        self.means = timeline.layer(Layer("markers", "plus", name="kmedoids.mean", glides=True))
        self.markers = timeline.layer(Layer("markers", "center", name="kmedoids.medoid", glides=True))
        self.saving = timeline.layer(Layer("texts", "label above"))

        self.medoids: Integers = np.empty(0, np.intp)
        self.labels: Integers = np.full(len(cloud), NO_CLUSTER)
        self.curve: list[tuple[float, float]] = []  # (swaps so far or round, cost)
        self.effort: Sentence  # how long the run took, once it has stopped
        timeline.frame(("kmedoids.ready", {"count": len(cloud), "k": settings["k"]}), chapter=True)
        timeline.edit_frame = 2  # the first assignment
        self.round = 1

    def draw(self, step: KMedoidsStep) -> None:
        for layer in (self.hops, self.left, self.saving):
            layer.hide()
        match step:
            case Started():
                self._start(step)
            case Assigned():
                self._assign(step)
            case Moved():
                self._move(step)
            case Swapped():
                self._swap(step)
            case Stopped():
                self._stop(step)

    def _start(self, step: Started) -> None:
        self.timeline.fact = self.medoids = step.medoids
        self.markers.show(by_cluster(self.cloud.xy[self.medoids]))
        key = f"kmedoids.started_{self.init}" if isinstance(self.init, str) else "kmedoids.started_by_hand"
        self.timeline.frame((key, {"k": len(self.medoids)}), lines=[START_LINE])

    def _assign(self, step: Assigned) -> None:
        self._show(step.labels)
        self.curve.append((0 if self.method == "pam" else step.round, step.cost))
        sentence: Sentence = (
            ("kmedoids.first_assigned", {"cost": step.cost})
            if step.round == 1
            else ("kmedoids.assigned", {"round": step.round, "changed": step.changed, "cost": step.cost})
        )
        self.timeline.frame(sentence, lines=[ASSIGN_LINE], chapter=True, cursor=self.curve[-1])

    def _move(self, step: Moved) -> None:
        values = {"round": step.round, "count": self._hop(step.medoids), "cost": step.cost}
        values["saving"] = self.curve[-1][1] - step.cost
        self._show(self.labels)
        self.curve.append((step.round + 0.5, step.cost))
        self.timeline.frame(("kmedoids.moved", values), lines=[MOVE_LINE], cursor=self.curve[-1])

    def _swap(self, step: Swapped) -> None:
        medoids, labels = self.medoids.copy(), self.labels.copy()
        medoids[step.cluster], labels[step.rows] = step.added, step.labels
        self._hop(medoids)
        self._show(labels)
        word = self.saving.word(("kmedoids.saving", {"saving": -step.change}))
        self.saving.show([(*self.cloud.xy[step.added].tolist(), word, NO_CLUSTER)])

        values = {"swap": len(self.curve), "cluster": step.cluster, "saving": -step.change, "cost": step.cost}
        values |= {"removed": self.cloud.number(step.removed), "added": self.cloud.number(step.added)}
        sentences: list[Sentence] = [("kmedoids.swapped", values)]
        if len(step.rows):
            sentences.append(("kmedoids.regrouped", {"count": len(step.rows)}))
        self.curve.append((len(self.curve), step.cost))
        self.timeline.frame(
            *sentences,
            lines=[ASSIGN_LINE, SWAP_LINE] if len(step.rows) else [SWAP_LINE],
            chapter=step.round > self.round,
            cursor=self.curve[-1],
        )
        self.round = step.round

    def _stop(self, step: Stopped) -> None:
        self._show(self.labels)
        if not step.converged:
            key, self.effort = "limit", ("kmedoids.unconverged", {"count": step.iterations})
        elif self.method == "pam":
            key, self.effort = "pam", ("kmedoids.swaps", {"count": len(self.curve) - 1})
        else:
            key, self.effort = "alternate", ("kmedoids.rounds", {"count": step.iterations})
        gaps = np.linalg.norm(self._means() - self.cloud.xy[self.medoids], axis=1)
        self.timeline.frame(
            (f"kmedoids.stopped_{key}", {"rounds": step.iterations, "cost": step.cost}),
            ("kmedoids.pull", {"cluster": int(gaps.argmax()), "gap": gaps.max()}),
            lines=[STOP_LINE],
            cursor=self.curve[-1],
        )

    def _hop(self, medoids: Integers) -> int:
        """Draw a line for each medoid that moves, from a ring on the point it leaves, and count them."""
        moves = medoids != self.medoids
        self.hops.show(by_cluster(np.hstack([self.cloud.xy[self.medoids], self.cloud.xy[medoids]]))[moves])
        self.left.show(self.medoids[moves])
        self.timeline.fact = self.medoids = medoids
        return int(np.count_nonzero(moves))

    def _show(self, labels: Integers) -> None:
        """The clusters with their medoids and means, marking the points that have just changed cluster."""
        changed = (labels != self.labels) & (self.labels != NO_CLUSTER)
        self.timeline.paint(point_codes(labels, np.where(changed, CHANGED, SETTLED).astype(np.int32)))
        self.labels = labels
        places = self.cloud.xy[self.medoids]
        self.markers.show(by_cluster(places))
        self.means.show(by_cluster(self._means()))
        if len(labels) <= MOST_SPOKES:
            self.spokes.show(np.column_stack([self.cloud.xy, places[labels], labels]))

    def _means(self) -> Floats:
        sums = np.column_stack([np.bincount(self.labels, values) for values in self.cloud.xy.T])
        means: Floats = sums / np.bincount(self.labels)[:, None]
        return means

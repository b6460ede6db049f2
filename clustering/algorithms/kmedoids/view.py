"""How k-medoids looks: medoids that hop between points, the means beside them, and the falling cost."""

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
from clustering.steps import NO_CLUSTER
from clustering.timeline.layers import Layer, by_cluster
from clustering.timeline.rounds import RoundsView, Settings
from clustering.timeline.scene import Scene
from clustering.timeline.timeline import Look, point_codes

SETTLED, CHANGED = range(2)
LOOKS = [Look(), Look("kmedoids.changed", "ring", scale=1.15, on_top=True)]
START_LINE, ASSIGN_LINE, SWAP_LINE, MOVE_LINE, STOP_LINE = 0, 2, 3, 4, 5
MOST_SPOKES = 200  # more lines than this hide the points
PLAYING_SECONDS = 40


class KMedoidsView(RoundsView[KMedoidsStep, KMedoidsResult, Integers]):
    """A frame's fact is the medoids. The curve is of the cost, by swap or by round."""

    looks = LOOKS
    length: Sentence  # of the run, once it has stopped

    def __init__(self, cloud: Cloud, settings: Settings) -> None:
        super().__init__(cloud, settings)
        timeline, self.method = self.timeline, settings["method"]
        self.spokes = timeline.layer(Layer("segments", "stroke thin faint"))
        self.hops = timeline.layer(Layer("segments", "trail", glides=True))
        self.left = timeline.layer(Layer("spots", "halo"))
        self.means = timeline.layer(Layer("markers", "plus", name="kmedoids.mean", glides=True))
        self.markers = timeline.layer(Layer("markers", "center", name="kmedoids.medoid", glides=True))
        self.saving = timeline.layer(Layer("texts", "label above"))

        self.medoids: Integers = np.empty(0, np.intp)
        self.labels: Integers = np.full(len(cloud), NO_CLUSTER)
        timeline.frame(("kmedoids.ready", {"count": len(cloud), "k": settings["k"]}), chapter=True)
        timeline.edit_frame = 2  # the first assignment
        self.round = 1

    def draw(self, step: KMedoidsStep) -> None:
        for layer in (self.hops, self.left, self.saving):
            layer.hide()
        match step:
            case Started(medoids):
                self.timeline.fact = self.medoids = medoids
                self.markers.show(by_cluster(self.cloud.xy[medoids]))
                init = self.settings["init"] if isinstance(self.settings["init"], str) else "by_hand"
                self.frame((f"kmedoids.started_{init}", {"k": len(medoids)}), lines=[START_LINE])
            case Assigned():
                self._assign(step)
            case Moved():
                self._move(step)
            case Swapped():
                self._swap(step)
            case Stopped():
                self._stop(step)

    def finish(self, result: KMedoidsResult) -> Scene[KMedoidsResult, Integers]:
        self.timeline.steps_per_second = max(1.0, len(self.timeline.frames) / PLAYING_SECONDS)
        cost = ("kmedoids.cost", {"cost": result.cost})
        return self.scene_with(
            result, f"kmedoids.chart_{self.method}", len(result.medoids), cost, self.length
        )

    def _assign(self, step: Assigned) -> None:
        self._show(step.labels)
        self.curve.append((0 if self.method == "pam" else step.round, step.cost))
        sentence: Sentence = (
            ("kmedoids.first_assigned", {"cost": step.cost})
            if step.round == 1
            else ("kmedoids.assigned", {"round": step.round, "changed": step.changed, "cost": step.cost})
        )
        self.frame(sentence, lines=[ASSIGN_LINE], chapter=True)

    def _move(self, step: Moved) -> None:
        values = {"round": step.round, "count": self._hop(step.medoids), "cost": step.cost}
        values["saving"] = self.curve[-1][1] - step.cost
        self._show(self.labels)
        self.curve.append((step.round + 0.5, step.cost))
        self.frame(("kmedoids.moved", values), lines=[MOVE_LINE])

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
        lines = [ASSIGN_LINE, SWAP_LINE] if len(step.rows) else [SWAP_LINE]
        self.frame(*sentences, lines=lines, chapter=step.round > self.round)
        self.round = step.round

    def _stop(self, step: Stopped) -> None:
        self._show(self.labels)
        if not step.converged:
            key, self.length = "limit", ("kmedoids.unconverged", {"count": step.iterations})
        elif self.method == "pam":
            key, self.length = "pam", ("kmedoids.swaps", {"count": len(self.curve) - 1})
        else:
            key, self.length = "alternate", ("kmedoids.rounds", {"count": step.iterations})
        gaps = np.linalg.norm(self._means() - self.cloud.xy[self.medoids], axis=1)
        said = (f"kmedoids.stopped_{key}", {"rounds": step.iterations, "cost": step.cost})
        pull = ("kmedoids.pull", {"cluster": int(gaps.argmax()), "gap": gaps.max()})
        self.frame(said, pull, lines=[STOP_LINE])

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

"""How LVQ looks: points in their classes' colours, prototypes pulled and pushed, and the accuracy."""

import math
from typing import NamedTuple

import numpy as np

from clustering.algorithms.lvq.algorithm import Learned, LvqResult, Placed
from clustering.arrays import Floats, Integers
from clustering.checks import as_columns
from clustering.data.cloud import Cloud
from clustering.distances.centers import nearest_center
from clustering.locales import Sentence
from clustering.timeline.layers import Layer
from clustering.timeline.panels import CHART_BLUE, Chart
from clustering.timeline.rounds import RoundsView, Settings
from clustering.timeline.scene import Scene
from clustering.timeline.timeline import Look, point_codes
from clustering.timeline.voronoi import voronoi_cells

RIGHT, WRONG = range(2)
LOOKS = [Look(), Look("lvq.misclassified", "ring", on_top=True)]
START_LINE, LOOP_LINE, DRAW_LINE, NEAREST_LINE, PULL_LINE, PUSH_LINE, LABEL_LINE = range(7)
MOST_LISTED = 6  # distances or prototypes in a sentence
MOST_NAMED = 30  # prototypes with their number beside them
LONGEST_CLASS_NAME = 20


class Prototypes(NamedTuple):
    centers: Floats
    classes: Integers


def _listed(items: list[str]) -> str:
    return ", ".join(items[:MOST_LISTED]) + (", …" if len(items) > MOST_LISTED else "")


def _to_equal_decimals(distances: Floats) -> list[str]:
    """With three digits for the largest."""
    decimals = 2 - math.floor(math.log10(distances.max() or 1))
    spec = f".{max(decimals, 0)}f" if abs(decimals) < 7 else ".2e"
    return [format(distance, spec) for distance in distances]


class LvqView(RoundsView[Placed | Learned, LvqResult, Prototypes]):
    """Turns a single draw into two frames, the search and the move, and folded draws into one."""

    looks = LOOKS

    def __init__(self, cloud: Cloud, settings: Settings) -> None:
        super().__init__(cloud, settings)
        timeline, classes = self.timeline, cloud.classes
        self.columns, self.classes = as_columns(cloud.points), classes.codes
        timeline.class_names = classes.categories.tolist()
        timeline.steps_per_second = 2
        self.cells = timeline.layer(Layer("polygons", "cell"))
        self.other_links = timeline.layer(Layer("segments", "probe dashed faint"))
        self.link = timeline.layer(Layer("segments", "trail dashed"))
        self.arrows = timeline.layer(Layer("arrows", "trail thick"))
        self.markers = timeline.layer(Layer("markers", "diamond", name="lvq.prototype", glides=True))
        self.sample = timeline.layer(Layer("spots", "halo"))
        self.names = timeline.layer(Layer("texts", "label above", glides=True))

        self.centers = np.empty((0, len(self.columns)))
        self.center_classes = self.classes[:0]
        self.name_words: list[int] = []
        self.draws = self.wrong = self.fenced = 0
        self.plain_codes = point_codes(self.classes, RIGHT)
        timeline.paint(self.plain_codes)
        timeline.frame(("lvq.ready", {"count": len(cloud), "classes": len(classes.categories)}), chapter=True)

    @property
    def accuracy(self) -> float:
        """In percent, to one decimal. It is 100 only if no point is wrong."""
        return min(round(100 - 100 * self.wrong / len(self.cloud), 1), 99.9 if self.wrong else 100)

    def draw(self, step: Placed | Learned) -> None:
        self._clear()
        if isinstance(step, Placed):
            self._place(step)
        elif step.draws == self.draws + 1:
            self._search(step)
            self._move(step)
        else:
            self._move_many(step)

    def _clear(self) -> None:
        for layer in (self.other_links, self.link, self.arrows, self.sample):
            layer.hide()

    def _place(self, step: Placed) -> None:
        self.centers, self.center_classes = step.centers, self.classes[step.rows]
        count, init = len(step.rows), self.settings["init"]
        if count <= MOST_NAMED:
            self.name_words = [self.names.word(f"p{prototype}") for prototype in range(count)]
        self._classify()
        self.timeline.edit_frame = len(self.timeline.frames)
        key = f"lvq.placed_{init}" if isinstance(init, str) else "lvq.placed_by_hand"
        values = {"count": count, "points": _listed([str(self.cloud.number(row)) for row in step.rows])}
        sentences: list[Sentence] = [(key, values), ("lvq.score", {"accuracy": self.accuracy})]
        if count > self.settings["prototypes"]:
            sentences.append(("lvq.one_each", {}))
        self.frame(*sentences, lines=[START_LINE], chapter=True)

    def _search(self, step: Learned) -> None:
        nearest = int(step.moved[0])
        distances = np.linalg.norm(self.centers - self.cloud.points[step.row], axis=1)
        here, places = self.cloud.xy[step.row].tolist(), self.cloud.project(self.centers).tolist()
        self.sample.show([step.row])
        self.link.show([(*here, *places[nearest], -1)])
        values = {"draw": step.draws, "point": self.cloud.number(step.row), "prototype": nearest}
        sentences: list[Sentence] = [("lvq.drawn", values | {"distance": distances[nearest]})]
        if 1 < len(places) <= MOST_LISTED:
            self.other_links.show([(*here, *place, -1) for place in places])
            listed = _listed(_to_equal_decimals(distances))
            sentences.append(("lvq.distances", {"last": len(places) - 1, "distances": listed}))
        self.frame(*sentences, lines=[DRAW_LINE, NEAREST_LINE], chapter=True)

    def _move(self, step: Learned) -> None:
        """The arrow is the whole of ±(x − p), since the share η of it would hide under the marker."""
        nearest = int(step.moved[0])
        before, here = self.cloud.project(self.centers[nearest]), self.cloud.xy[step.row]
        self.arrows.show([(*before, *(here if step.pulls else 2 * before - here), -1)])
        self.other_links.hide()
        if step.pulls:
            self.link.hide()
        self._learn(step)

        x, y = self.cloud.project(step.places[0])
        values = {"point": self.cloud.number(step.row), "prototype": nearest, "rate": self.settings["rate"]}
        values |= {"own": self._name(self.classes[step.row]), "x": x, "y": y}
        if step.pushes:
            values["other"] = self._name(self.center_classes[nearest])
        key = "lvq.pulled" if step.pulls else "lvq.fenced" if step.fenced else "lvq.pushed"
        self.frame((key, values), lines=[PULL_LINE if step.pulls else PUSH_LINE])

    def _move_many(self, step: Learned) -> None:
        before, after = self.cloud.project(self.centers[step.moved]), self.cloud.project(step.places)
        self.arrows.show(np.column_stack([before, after, np.full(len(after), -1)]))
        values = {"first": self.draws + 1, "last": step.draws, "pulls": step.pulls, "pushes": step.pushes}
        self._learn(step)
        sentences: list[Sentence] = [("lvq.many", values), ("lvq.score", {"accuracy": self.accuracy})]
        if step.fenced:
            sentences.append(("lvq.fenced_count", {"count": step.fenced}))
        self.frame(*sentences, lines=[LOOP_LINE], chapter=True)

    def finish(self, result: LvqResult) -> Scene[LvqResult, Prototypes]:
        self._clear()
        count, accuracy = len(result.centers), {"accuracy": self.accuracy}
        summary: list[Sentence] = [("lvq.prototype_count", {"count": count}), ("lvq.accuracy", accuracy)]
        sentences: list[Sentence] = [("lvq.done", {"draws": self.draws, **accuracy, "wrong": self.wrong})]
        if idle := [f"p{each}" for each in np.flatnonzero(np.bincount(result.labels, minlength=count) == 0)]:
            sentences.append(("lvq.idle", {"count": len(idle), "names": _listed(idle)}))
            summary.append(("lvq.idle_count", {"count": len(idle)}))
        if self.fenced:
            sentences.append(("lvq.fenced_count", {"count": self.fenced}))
        self.frame(*sentences, lines=[LABEL_LINE])

        draws, accuracies = zip(*self.curve, strict=True)
        trace = {"x": draws, "y": accuracies, "mode": "lines", "line": {"color": CHART_BLUE}}
        layout = {"yaxis": {"range": [max(min(accuracies) - 5, -2), 102], "ticksuffix": "%"}}
        predicted = self.center_classes.astype(np.intp)[result.labels]
        return Scene(self.timeline, result, summary, Chart(("lvq.chart", {}), [trace], layout), predicted)

    def _learn(self, step: Learned) -> None:
        self.centers[step.moved] = step.places
        self.draws = step.draws
        self.fenced += step.fenced
        self._classify()

    def _classify(self) -> None:
        """Show the prototypes, their regions, and the points that those regions get wrong."""
        wrong = self.center_classes.take(nearest_center(self.columns, self.centers)) != self.classes
        self.wrong = int(np.count_nonzero(wrong))
        self.curve.append((self.draws, self.accuracy))
        self.timeline.paint(self.plain_codes + WRONG * wrong)

        self.timeline.fact = Prototypes(self.centers.copy(), self.center_classes)
        places = self.cloud.project(self.centers)
        self.markers.show(np.column_stack([places, self.center_classes]))
        if self.name_words:
            self.names.show(np.column_stack([places, self.name_words, self.center_classes]))
        if self.cloud.is_flat:
            cells = voronoi_cells(places, self.cloud.box)
            cells[:, 3] = self.center_classes[cells[:, 2].astype(int)]
            self.cells.show(cells)

    def _name(self, code: int) -> str:
        name = self.timeline.class_names[code]
        return name if len(name) <= LONGEST_CLASS_NAME else name[:LONGEST_CLASS_NAME] + "…"

"""How mean shift looks: windows that climb over contours of the density and leave trails, and then merge."""

from typing import NamedTuple

import numpy as np

from clustering.algorithms.mean_shift.algorithm import (
    Assigned,
    MeanShiftResult,
    MeanShiftStep,
    Merged,
    Seeded,
    Shifted,
)
from clustering.algorithms.mean_shift.contours import density_contours
from clustering.arrays import Floats, Integers
from clustering.data.cloud import Cloud
from clustering.locales import Sentence
from clustering.steps import NO_CLUSTER
from clustering.timeline.layers import Layer, by_cluster
from clustering.timeline.rounds import RoundsView, Settings, rounds_taken
from clustering.timeline.scene import Scene
from clustering.timeline.timeline import Look, point_codes

WAITING, SETTLED = range(2)
LOOKS = [Look(opacity=0.6), Look()]
SEED_LINE, SHIFT_LINES, REST_LINE, MERGE_LINE, ASSIGN_LINE = 0, (2, 3), 4, 5, 6

MOST_TRAILS = 60
MOST_CIRCLES = 8
MOST_MODES_MARKED = 60
ROUNDS_ONE_BY_ONE, ROUNDS_TOGETHER = 20, 10
PLAYING_SECONDS = 20


class Climb(NamedTuple):
    """A frame's fact, until the modes are numbered and take its place."""

    seeds: Integers  # the row that each window starts on
    shifts: tuple[Shifted, ...]  # so far


class MeanShiftView(RoundsView[MeanShiftStep, MeanShiftResult, Climb | Floats]):
    """It follows a few windows, as all of them would hide the points. The curve counts those that climb."""

    looks = LOOKS

    def __init__(self, cloud: Cloud, settings: Settings) -> None:
        super().__init__(cloud, settings)
        timeline, self.bandwidth, self.kernel = self.timeline, settings["bandwidth"], settings["kernel"]
        contours = timeline.layer(Layer("lines", "probe thin faint"))
        self.circles = timeline.layer(Layer("circles", "probe", glides=True))
        self.trails = timeline.layer(Layer("segments", "trail thin", glides=True))
        self.windows = timeline.layer(Layer("markers", "bead", glides=True))
        self.modes = timeline.layer(Layer("markers", "center"))

        self.places = np.empty((0, 2))  # of all the windows
        self.drawn_places = np.empty((0, 2))  # of the followed ones, as last drawn
        self.followed: Integers = np.empty(0, np.intp)
        self.drawn_round, self.largest_shift = 0, 0.0

        sentences: list[Sentence] = [("mean_shift.ready", {"count": len(cloud), "bandwidth": self.bandwidth})]
        if cloud.is_flat:
            lines = density_contours(cloud.xy, cloud.box, self.bandwidth, self.kernel == "gaussian")
            contours.show(lines)
            sentences += [("mean_shift.contours", {})] if len(lines) else []
        timeline.frame(*sentences, chapter=True)

    def draw(self, step: MeanShiftStep) -> None:
        match step:
            case Seeded():
                self._seed(step)
            case Shifted():
                self._shift(step)
            case Merged():
                self._merge(step)
            case Assigned():
                self._assign(step)

    def finish(self, result: MeanShiftResult) -> Scene[MeanShiftResult, Climb | Floats]:
        self.timeline.steps_per_second = max(1.0, len(self.timeline.frames) / PLAYING_SECONDS)
        rounds = rounds_taken(result.iterations, result.converged)
        return self.scene_with(result, "mean_shift.chart", len(result.centers), rounds)

    def _show_windows(self) -> None:
        self.drawn_places = self.places[self.followed]
        self.windows.show(_with(self.drawn_places, NO_CLUSTER))
        self.circles.show(_with(self.drawn_places[:MOST_CIRCLES], self.bandwidth, NO_CLUSTER))

    def _seed(self, step: Seeded) -> None:
        self.timeline.fact = self.climb = Climb(step.rows, ())
        self.places = self.cloud.xy[step.rows]
        self.followed = _spread_out(self.places, MOST_TRAILS)
        self.curve.append((0, len(step.rows)))
        self._show_windows()
        key = "mean_shift.seeded_spaced" if step.spacing else "mean_shift.seeded"
        sentences: list[Sentence] = [(key, {"count": len(step.rows), "spacing": step.spacing})]
        if len(step.rows) > MOST_CIRCLES:
            drawn = {"followed": len(self.followed), "circles": min(MOST_CIRCLES, len(self.followed))}
            sentences.append(("mean_shift.drawn", drawn))
        self.frame(*sentences, lines=(SEED_LINE,), chapter=True)

    def _shift(self, step: Shifted) -> None:
        self.timeline.fact = self.climb = Climb(self.climb.seeds, (*self.climb.shifts, step))
        self.places[step.windows] = self.cloud.project(step.places)
        self.curve.append((step.round, step.climbing))
        self.largest_shift = max(self.largest_shift, step.shift)
        is_last = step.climbing == 0 or step.round == self.settings["max_iter"]
        if step.round > ROUNDS_ONE_BY_ONE and step.round % ROUNDS_TOGETHER and not is_last:
            return

        segments = np.hstack([self.drawn_places, self.places[self.followed]])
        self.trails.add(_with(segments[(segments[:, :2] != segments[:, 2:]).any(axis=1)], NO_CLUSTER))
        self._show_windows()
        first, count = self.drawn_round + 1, self.curve[self.drawn_round][1]
        key = f"shifted_{self.kernel}" if first == step.round else "shifted_many"
        values = {"first": first, "round": step.round, "count": count, "shift": self.largest_shift}
        state = "climbing" if not is_last else "limit" if step.climbing else "at_rest"
        sentences = (f"mean_shift.{key}", values), (f"mean_shift.{state}", {"count": step.climbing})
        self.frame(*sentences, lines=(*SHIFT_LINES, REST_LINE) if is_last else SHIFT_LINES, chapter=is_last)
        self.drawn_round, self.largest_shift = step.round, 0.0

    def _merge(self, step: Merged) -> None:
        self.places = self.places[step.winners]
        self._show_windows()
        values = {"count": len(step.winners), "modes": np.count_nonzero(np.bincount(step.winners))}
        self.frame(("mean_shift.merged", values), lines=(MERGE_LINE,), chapter=True)

    def _assign(self, step: Assigned) -> None:
        self.timeline.fact = step.centers
        self.timeline.paint(point_codes(step.labels, SETTLED))
        centers = self.cloud.project(step.centers[:MOST_MODES_MARKED])
        self.windows.hide()
        self.modes.show(by_cluster(centers))
        self.circles.show(_with(centers, self.bandwidth, NO_CLUSTER))
        sentences: list[Sentence] = [("mean_shift.assigned", {"count": len(step.centers)})]
        if len(step.centers) > len(centers):
            sentences.append(("mean_shift.many_modes", {"count": len(centers)}))
        if climbing := self.curve[-1][1]:
            sentences.append(("mean_shift.limit", {"count": climbing}))
        self.frame(*sentences, lines=(ASSIGN_LINE,), chapter=True)


def _with(places: Floats, *values: float) -> Floats:
    """Rows for a layer: each place, followed by the same values."""
    return np.column_stack([places, np.tile(values, (len(places), 1))])


def _spread_out(places: Floats, most: int) -> Integers:
    """Rows that are each the farthest from those before, so that any first few of them cover the picture."""
    xs, ys = places.T.copy()
    rows, gaps = [0], np.full(len(places), np.inf)
    while len(rows) < most:
        gaps = np.minimum(gaps, (xs - xs[rows[-1]]) ** 2 + (ys - ys[rows[-1]]) ** 2)
        if not gaps.any():
            break
        rows.append(int(gaps.argmax()))
    return np.array(rows)

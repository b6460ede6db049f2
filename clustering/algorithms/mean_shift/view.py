"""How mean shift looks: windows that climb over contours of the density and leave trails, and then merge."""

from collections.abc import Generator, Mapping
from typing import Any, NamedTuple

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
from clustering.steps import NO_CLUSTER, run
from clustering.timeline.layers import Layer, by_cluster
from clustering.timeline.rounds import rounds_chart, rounds_taken
from clustering.timeline.scene import Scene
from clustering.timeline.timeline import Look, Timeline, point_codes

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


def mean_shift_scene(
    steps: Generator[MeanShiftStep, None, MeanShiftResult], cloud: Cloud, settings: Mapping[str, Any]
) -> Scene:
    painter = _MeanShiftPainter(cloud, settings)
    result = run(steps, painter.draw)
    summary: list[Sentence] = [
        ("player.clusters", {"count": len(result.centers)}),
        rounds_taken(result.iterations, result.converged),
    ]
    chart = rounds_chart(("mean_shift.chart", {}), [list(enumerate(painter.climbing))])
    return Scene(painter.timeline, result, summary, chart)


class _MeanShiftPainter:
    """Turns steps into frames. It follows a few windows, as all of them would hide the points."""

    def __init__(self, cloud: Cloud, settings: Mapping[str, Any]) -> None:
        self.cloud = cloud
        self.bandwidth, self.kernel = settings["bandwidth"], settings["kernel"]
        self.max_iter = settings["max_iter"]
        self.timeline = timeline = Timeline(len(cloud), LOOKS)
        contours = timeline.layer(Layer("lines", "probe thin faint"))
        self.circles = timeline.layer(Layer("circles", "probe", glides=True))
        self.trails = timeline.layer(Layer("segments", "trail thin", glides=True))
        self.beads = timeline.layer(Layer("markers", "bead", glides=True))
        self.modes = timeline.layer(Layer("markers", "center"))

        self.places = np.empty((0, 2))  # of all the windows
        self.drawn_places = np.empty((0, 2))  # of the followed ones, as last drawn
        self.followed: Integers = np.empty(0, np.intp)
        self.climbing: list[int] = []  # by round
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

    def _show_windows(self) -> None:
        self.drawn_places = self.places[self.followed]
        self.beads.show(_with(self.drawn_places, NO_CLUSTER))
        self.circles.show(_with(self.drawn_places[:MOST_CIRCLES], self.bandwidth, NO_CLUSTER))

    def _frame(self, *sentences: Sentence, lines: tuple[int, ...]) -> None:
        self.timeline.frame(
            *sentences,
            lines=lines,
            cursor=(len(self.climbing) - 1, self.climbing[-1]),
            chapter=lines != SHIFT_LINES,
        )

    def _seed(self, step: Seeded) -> None:
        self.timeline.fact = self.climb = Climb(step.rows, ())
        self.places = self.cloud.xy[step.rows]
        self.followed = _spread_out(self.places, MOST_TRAILS)
        self.climbing.append(len(step.rows))
        self._show_windows()
        key = "mean_shift.seeded_spaced" if step.spacing else "mean_shift.seeded"
        sentences: list[Sentence] = [(key, {"count": len(step.rows), "spacing": step.spacing})]
        if len(step.rows) > MOST_CIRCLES:
            drawn = {"followed": len(self.followed), "circles": min(MOST_CIRCLES, len(self.followed))}
            sentences.append(("mean_shift.drawn", drawn))
        self._frame(*sentences, lines=(SEED_LINE,))

    def _shift(self, step: Shifted) -> None:
        self.timeline.fact = self.climb = Climb(self.climb.seeds, (*self.climb.shifts, step))
        self.places[step.windows] = self.cloud.project(step.places)
        self.climbing.append(step.climbing)
        self.largest_shift = max(self.largest_shift, step.shift)
        is_last = step.climbing == 0 or step.round == self.max_iter
        if step.round > ROUNDS_ONE_BY_ONE and step.round % ROUNDS_TOGETHER and not is_last:
            return

        segments = np.hstack([self.drawn_places, self.places[self.followed]])
        self.trails.add(_with(segments[(segments[:, :2] != segments[:, 2:]).any(axis=1)], NO_CLUSTER))
        self._show_windows()
        first = self.drawn_round + 1
        key = f"shifted_{self.kernel}" if first == step.round else "shifted_many"
        values = {
            "first": first,
            "round": step.round,
            "count": self.climbing[first - 1],
            "shift": self.largest_shift,
        }
        state = "climbing" if not is_last else "limit" if step.climbing else "at_rest"
        self._frame(
            (f"mean_shift.{key}", values),
            (f"mean_shift.{state}", {"count": step.climbing}),
            lines=(*SHIFT_LINES, REST_LINE) if is_last else SHIFT_LINES,
        )
        self.drawn_round, self.largest_shift = step.round, 0.0

    def _merge(self, step: Merged) -> None:
        self.places = self.places[step.winners]
        self._show_windows()
        values = {"count": len(step.winners), "modes": np.count_nonzero(np.bincount(step.winners))}
        self._frame(("mean_shift.merged", values), lines=(MERGE_LINE,))

    def _assign(self, step: Assigned) -> None:
        self.timeline.fact = step.centers
        self.timeline.paint(point_codes(step.labels, SETTLED))
        centers = self.cloud.project(step.centers[:MOST_MODES_MARKED])
        self.beads.hide()
        self.modes.show(by_cluster(centers))
        self.circles.show(_with(centers, self.bandwidth, NO_CLUSTER))
        sentences: list[Sentence] = [("mean_shift.assigned", {"count": len(step.centers)})]
        if len(step.centers) > len(centers):
            sentences.append(("mean_shift.many_modes", {"count": len(centers)}))
        if self.climbing[-1]:
            sentences.append(("mean_shift.limit", {"count": self.climbing[-1]}))
        self._frame(*sentences, lines=(ASSIGN_LINE,))
        self.timeline.steps_per_second = max(1.0, len(self.timeline.frames) / PLAYING_SECONDS)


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

"""What the views of algorithms that go in rounds have in common."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Mapping, Sequence
from typing import Any

import numpy as np

from clustering.arrays import Floats
from clustering.data.cloud import Cloud
from clustering.locales import Sentence
from clustering.steps import run
from clustering.timeline.layers import Layer, by_cluster
from clustering.timeline.panels import CHART_BLUE, CHART_GREY, Chart
from clustering.timeline.scene import Scene
from clustering.timeline.timeline import Look, Timeline

Settings = Mapping[str, Any]
Point = tuple[float, float]  # on the chart


class RoundsView[Step, Result, Fact](ABC):
    """Turns steps into frames, beside a chart that has a curve for each restart."""

    looks: Sequence[Look] = (Look(),)

    def __init__(self, cloud: Cloud, settings: Settings) -> None:
        self.cloud, self.settings = cloud, settings
        self.timeline = Timeline[Fact](len(cloud), self.looks)
        self.curve: list[Point] = []
        self.curves, self.best_restart = [self.curve], 1

    @classmethod
    def scene(
        cls, steps: Generator[Step, None, Result], cloud: Cloud, values: Settings
    ) -> Scene[Result, Fact]:
        view = cls(cloud, values)
        return view.finish(run(steps, view.draw))

    @abstractmethod
    def draw(self, step: Step) -> None: ...

    @abstractmethod
    def finish(self, result: Result) -> Scene[Result, Fact]: ...

    def frame(self, *sentences: Sentence, lines: Sequence[int], chapter: bool = False) -> None:
        """End a frame, with the chart's cursor at the end of the curve."""
        cursor = self.curve[-1] if self.curve else None
        self.timeline.frame(*sentences, lines=lines, chapter=chapter, cursor=cursor)

    def begin_restart(self, restart: int) -> list[Sentence]:
        """Give it a new curve, and return what to say of it."""
        self.curve = []
        self.curves[restart - 1 :] = [self.curve]
        return [("kmeans.restart", {"restart": restart, "of": self.settings["restarts"]})] * (restart > 1)

    def keep_restart(self, restart: int) -> None:
        self.best_restart, self.curve = restart, self.curves[restart - 1]

    def scene_with(
        self, result: Result, title: str, clusters: int, *summary: Sentence
    ) -> Scene[Result, Fact]:
        """`title` is the chart's."""
        chart = rounds_chart((title, {}), self.curves, self.best_restart)
        return Scene(self.timeline, result, [("player.clusters", {"count": clusters}), *summary], chart)


class Centers:
    """Markers that glide from place to place, and leave trails."""

    def __init__(self, timeline: Timeline, sets: str | None = None) -> None:
        self.trails = timeline.layer(Layer("segments", "trail", glides=True))
        self.markers = timeline.layer(Layer("markers", "center", glides=True, sets=sets))
        self.places = np.empty((0, 2))

    def show(self, places: Floats, trail: bool = False) -> None:
        if trail:
            self.trails.add(by_cluster(np.hstack([self.places, places])))
        self.places = places
        self.markers.show(by_cluster(places))


def rounds_chart(title: Sentence, curves: Sequence[Sequence[Point]], best: int = 1) -> Chart:
    """A curve of (round, value) for each restart. The `best` one, counting from 1, stands out."""
    traces = [
        {
            "x": [round_ for round_, _ in curve],
            "y": [value for _, value in curve],
            "mode": "lines+markers" if len(curve) < 40 else "lines",
            "line": {"color": CHART_BLUE if restart == best else CHART_GREY},
            "zorder": int(restart == best),
        }
        for restart, curve in enumerate(curves, start=1)
    ]
    whole_rounds = {"dtick": 1} if max(curve[-1][0] for curve in curves) <= 10 else {}
    return Chart(title, traces, {"xaxis": whole_rounds, "yaxis": {"rangemode": "tozero"}})


def rounds_taken(count: int, converged: bool) -> Sentence:
    return ("kmeans.rounds" if converged else "kmeans.unconverged", {"count": count})

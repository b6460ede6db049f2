"""How bisecting k-means looks: trial cuts with what they would save, the winner, and the tree of splits."""

from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from clustering.algorithms.bisecting_kmeans.algorithm import (
    BisectingResult,
    BisectingStep,
    Gathered,
    Indivisible,
    Split,
    Tried,
)
from clustering.arrays import Floats
from clustering.data.cloud import Cloud
from clustering.locales import Sentence
from clustering.parameters import Values
from clustering.steps import run
from clustering.timeline.layers import Layer, by_cluster
from clustering.timeline.panels import Chart
from clustering.timeline.scene import Scene
from clustering.timeline.timeline import Look, Timeline, point_codes
from clustering.timeline.voronoi import as_polygons, nearer_part, whole_plane

STAYING, LEAVING = range(2)
LOOKS = [Look(), Look("bisecting_kmeans.leaving", "ring")]
START_LINE, LOOP_LINE, TRY_LINE, SAVING_LINE, CHOOSE_LINE, SPLIT_LINE = range(6)
MOST_POINTS_WITH_RINGS = 30_000  # any more are drawn too small to have a hole
MOST_LABELLED = 8  # clusters; beyond, only the saving in question is printed, and none in the tree
MOST_NUMBERED_LEAVES = 12


class Bisection(NamedTuple):
    """A frame's fact."""

    centers: Floats
    halves: dict[int, Floats]  # by cluster: the two centres of its trial split, the staying half's first


def bisecting_scene(
    steps: Generator[BisectingStep, None, BisectingResult], cloud: Cloud, settings: Values
) -> Scene[BisectingResult, Bisection]:
    seen: list[BisectingStep] = []
    result = run(steps, seen.append)
    view = _BisectingView(cloud, [step for step in seen if isinstance(step, Split)])
    for step in seen:
        view.draw(step)
    view.finish(result)
    summary: list[Sentence] = [
        ("player.clusters", {"count": len(result.centers)}),
        ("bisecting_kmeans.sse", {"sse": result.sse}),
    ]
    if not result.converged:
        summary.append(("bisecting_kmeans.unconverged", {}))
    return Scene(view.timeline, result, summary, view.tree.chart())


class _BisectingView:
    """Turns each step into a frame, and a split into two: the choice, then its outcome."""

    def __init__(self, cloud: Cloud, splits: list[Split]) -> None:
        self.cloud, self.k = cloud, len(splits) + 1
        self.has_rings = len(cloud) <= MOST_POINTS_WITH_RINGS
        self.timeline = timeline = Timeline[Bisection](
            len(cloud), LOOKS if self.has_rings else LOOKS[:LEAVING]
        )
        timeline.steps_per_second = max(0.7, self.k / 8)
        self.cells = timeline.layer(Layer("polygons", "cell"))
        self.waiting_cuts = timeline.layer(Layer("segments", "stroke dashed"))
        self.cut = timeline.layer(Layer("segments", "trail thick dashed"))
        self.link = timeline.layer(Layer("segments", "probe"))
        self.halves = timeline.layer(Layer("markers", "plus", name="bisecting_kmeans.trial_center"))
        self.markers = timeline.layer(Layer("markers", "center"))
        self.savings = timeline.layer(Layer("texts", "label above strong"))
        self.tree = _Tree(timeline, splits)

        self.centers = np.empty((0, 2))
        self.regions = [whole_plane(*cloud.box)]
        self.trials: dict[int, Tried] = {}
        self.cuts: dict[int, tuple[float, ...]] = {}  # their segments, on flat data

    def draw(self, step: BisectingStep) -> None:
        match step:
            case Gathered():
                self.timeline.paint(point_codes(np.zeros(len(self.cloud), int), STAYING))
                self._show_clusters(step.center[None])
                values = {"count": len(self.cloud), "sse": step.sse, "k": self.k}
                self.timeline.frame(("bisecting_kmeans.gathered", values), lines=[START_LINE], chapter=True)
            case Tried():
                self._try(step)
            case Indivisible():
                self._show_trials(None)
                sentence = ("bisecting_kmeans.indivisible", {"cluster": step.cluster})
                self.timeline.frame(sentence, lines=[TRY_LINE])
            case Split():
                self._choose(step)
                self._split(step)

    def _try(self, step: Tried) -> None:
        self.trials[step.cluster] = step
        if self.cloud.is_flat:
            staying, leaving = self._parts(step)
            if len(ends := staying[(staying[:, None] == leaving).all(axis=2).any(axis=1)]) == 2:
                self.cuts[step.cluster] = (*ends.flat, step.cluster)
        self._mark_leaving(step, LEAVING)
        self._show_trials(step)
        after = max(step.sse - step.saving, 0)
        values = {"cluster": step.cluster, "sse": step.sse, "saving": step.saving, "after": after}
        sentences: list[Sentence] = [("bisecting_kmeans.tried", values)]
        if not step.converged:
            sentences.append(("bisecting_kmeans.cut_short", {}))
        self.timeline.frame(*sentences, lines=[TRY_LINE, SAVING_LINE])

    def _parts(self, trial: Tried) -> tuple[Floats, Floats]:
        """Its cluster's region, cut in two."""
        region, (staying, leaving) = self.regions[trial.cluster], trial.centers
        return nearer_part(region, staying, leaving), nearer_part(region, leaving, staying)

    def _choose(self, step: Split) -> None:
        others = [trial for trial in self.trials.values() if trial.cluster != step.cluster]
        if not others:
            return
        self._show_trials(self.trials[step.cluster])
        second = max(others, key=lambda trial: trial.saving)
        values = {"cluster": step.cluster, "saving": step.saving, "count": len(self.trials)}
        values |= {"second": second.cluster, "second_saving": second.saving}
        self.timeline.frame(("bisecting_kmeans.chosen", values), lines=[CHOOSE_LINE])

    def _split(self, step: Split) -> None:
        trial = self.trials.pop(step.cluster)
        self.cuts.pop(step.cluster, None)
        if self.cloud.is_flat:
            self.regions[step.cluster], leaving = self._parts(trial)
            self.regions.append(leaving)
        self.timeline.change(step.rows, point_codes(np.full(len(step.rows), step.new_cluster), STAYING))
        self._show_clusters(step.centers)
        self._show_trials(None)
        self.tree.grow(step)
        values = {"cluster": step.cluster, "new": step.new_cluster, "count": len(step.rows), "sse": step.sse}
        self.timeline.frame(("bisecting_kmeans.split", values), lines=[SPLIT_LINE], chapter=True)

    def finish(self, result: BisectingResult) -> None:
        for trial in self.trials.values():
            self._mark_leaving(trial, STAYING)
        self.trials, self.cuts = {}, {}
        self._show_trials(None)
        self.timeline.frame(("bisecting_kmeans.done", {"k": self.k, "sse": result.sse}), lines=[LOOP_LINE])

    def _mark_leaving(self, trial: Tried, look: int) -> None:
        if self.has_rings:
            self.timeline.change(trial.rows, point_codes(np.full(len(trial.rows), trial.cluster), look))

    def _show_clusters(self, centers: Floats) -> None:
        self.timeline.fact = self.fact = Bisection(centers, {})
        self.centers = self.cloud.project(centers)
        self.markers.show(by_cluster(self.centers))
        if self.cloud.is_flat:
            self.cells.show(as_polygons(self.regions))

    def _show_trials(self, current: Tried | None) -> None:
        """Every trial that stands, with the `current` one in bold."""
        trial_centers = {cluster: trial.centers for cluster, trial in self.trials.items()}
        self.timeline.fact, lines = self.fact._replace(halves=trial_centers), dict(self.cuts)
        bold = lines.pop(current.cluster, None) if current else None
        self.cut.show([bold] if bold else [])
        self.waiting_cuts.show(list(lines.values()))
        halves = self.cloud.project(current.centers) if current else np.empty((0, 2))
        self.halves.show([(*half, -1) for half in halves])
        self.link.show([(*halves.flat, -1)] if current else [])

        self.savings.hide()
        for cluster, trial in self.trials.items():
            if trial is current or len(self.centers) <= MOST_LABELLED:
                word = self.savings.word(("bisecting_kmeans.saves", {"saving": trial.saving}))
                self.savings.add([(*self.centers[cluster], word, cluster)])


class _Tree:
    """The tree of splits, growing downward: at height j it has a branch for each of j clusters."""

    def __init__(self, timeline: Timeline[Bisection], splits: list[Split]) -> None:
        self.k = len(splits) + 1
        leaves = [0]
        for split in splits:
            leaves.insert(leaves.index(split.cluster) + 1, split.new_cluster)
        # From the leaves up, each fork stands midway between its two branches.
        self.xs: list[float] = [leaves.index(cluster) for cluster in range(self.k)]
        self.forks: dict[int, tuple[float, float]] = {}  # by the new cluster
        for split in reversed(splits):
            left, right = self.forks[split.new_cluster] = self.xs[split.cluster], self.xs[split.new_cluster]
            self.xs[split.cluster] = (left + right) / 2

        self.branches = timeline.layer(Layer("segments", "stroke", on_chart=True, glides=True))
        self.savings = timeline.layer(Layer("texts", "label small beside", on_chart=True))
        style = "center" if self.k <= MOST_NUMBERED_LEAVES else "bead"
        self.tips = timeline.layer(Layer("markers", style, on_chart=True))
        self.tips.show([(self.xs[0], 1, 0)])

    def grow(self, split: Split) -> None:
        count = split.new_cluster + 1
        top, fork, stem = count - 1, count - 0.5, self.xs[split.cluster]
        self.xs[split.cluster], self.xs[split.new_cluster] = self.forks[split.new_cluster]
        halves = (split.cluster, split.new_cluster)
        self.branches.add([(stem, top, stem, fork, split.cluster)])
        self.branches.add([(stem, fork, self.xs[half], fork, half) for half in halves])
        self.branches.add(
            [(x, fork if each in halves else top, x, count, each) for each, x in enumerate(self.xs[:count])]
        )
        self.tips.show([(x, count, cluster) for cluster, x in enumerate(self.xs[:count])])
        if self.k <= MOST_LABELLED:
            word = self.savings.word(("bisecting_kmeans.saved", {"saving": split.saving}))
            self.savings.add([(stem, fork, word, -1)])

    def chart(self) -> Chart:
        counts = {"range": [1.1 * self.k, max(1 - 0.1 * self.k, 0.1)], "showgrid": False}
        layout = {
            "xaxis": {"range": [-0.6, self.k - 0.4], "visible": False},
            "yaxis": counts | ({"dtick": 1} if self.k <= MOST_LABELLED else {}),
        }
        return Chart(("bisecting_kmeans.chart", {}), [{"x": [], "y": []}], layout)

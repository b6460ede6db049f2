"""How a Gaussian mixture looks: ellipses that glide and turn, blended colours, weights and the likelihood."""

import math
from collections.abc import Sequence

import numpy as np

from clustering.algorithms.gaussian_mixture.algorithm import (
    Expected,
    Maximized,
    MixtureResult,
    MixtureStep,
    Started,
)
from clustering.algorithms.gaussian_mixture.kernels import Leaders, Mixture, leaders
from clustering.arrays import Floats
from clustering.data.cloud import Cloud
from clustering.errors import InputError
from clustering.locales import Sentence, Words
from clustering.pauses import pause
from clustering.timeline.layers import Layer, by_cluster
from clustering.timeline.panels import Row, Table
from clustering.timeline.rounds import RoundsView, Settings, rounds_taken
from clustering.timeline.scene import Scene
from clustering.timeline.timeline import point_codes

START_LINE, EXPECT_LINE, MAXIMIZE_LINES, STOP_LINE, LABEL_LINE = 0, 2, (3, 4), 5, 6
MOST_ROUNDS_SHOWN, FEWEST_ROUNDS_SHOWN = 50, 5
POINTS_TO_COLOR = 100_000  # over all the rounds shown. It keeps a slider quick on larger data.
MOST_POINTS_WITH_TOOLTIPS = 1000  # each E step sends one posterior per point
MOST_POSTERIORS_LISTED = 5
MOST_COVARIANCES = 50_000_000  # numbers, at 8 bytes each: every step keeps k·d² of them
FEWEST_STEPS = 10  # a run with no room for these is not begun, as its working arrays are as large
POSTERIORS_AT_ONCE = 10_000_000
PLAYING_SECONDS = 30


def _rounds_to_show(rounds: int, size: int) -> set[int]:
    """All of a short run. Of a long one, the first rounds, where most happens, and then an even spread."""
    most = min(max(POINTS_TO_COLOR // size, FEWEST_ROUNDS_SHOWN), MOST_ROUNDS_SHOWN)
    if rounds <= most:
        return set(range(1, rounds + 1))
    early = most // 2
    stride = math.ceil(rounds / (most - early))
    return {*range(1, early + 1), *range(stride, rounds, stride), rounds}


class MixtureView(RoundsView[MixtureStep, MixtureResult, Mixture]):
    """Which rounds to show is known only at the end, so `draw` keeps the steps and `finish` draws them."""

    expected: Expected  # the latest

    def __init__(self, cloud: Cloud, settings: Settings) -> None:
        super().__init__(cloud, settings)
        timeline, self.k = self.timeline, settings["k"]
        most_steps = MOST_COVARIANCES // (self.k * len(cloud.axes) ** 2)
        if most_steps < FEWEST_STEPS:
            raise InputError("gaussian_mixture.too_wide")
        self.most_rounds, self.stride = most_steps // 2 - 1, 1
        self.rounds: list[tuple[Expected, Maximized]] = []
        self.outer = timeline.layer(Layer("ellipses", "stroke", glides=True))
        self.inner = timeline.layer(Layer("ellipses", "reach thin", glides=True))
        self.spot = timeline.layer(Layer("spots", "halo"))
        self.markers = timeline.layer(Layer("markers", "center", glides=True, sets="init"))
        self.tooltips = timeline.layer(Layer("tooltips", name="gaussian_mixture.posterior"))
        self.round = 0
        timeline.table_share = 0.2

    def draw(self, step: MixtureStep) -> None:
        match step:
            case Started():
                self._place(step)
                self.curve.append((0, step.log_likelihood))
                values = {"k": self.k, "variance": step.covariances[0, 0, 0], "value": step.log_likelihood}
                self.frame(("gaussian_mixture.started", values), lines=[START_LINE], chapter=True)
            case Expected():
                self.expected = step
            case Maximized():
                self.curve.append((step.round, step.log_likelihood))
                while len(self.rounds) >= self.most_rounds:  # keep only every second, fourth, eighth… round
                    self.rounds = [pair for pair in self.rounds if (pair[0].round - 1) % self.stride == 0]
                    self.stride *= 2 if len(self.rounds) >= self.most_rounds else 1
                self.rounds.append((self.expected, step))

    def _expect(self, step: Expected) -> None:
        sentences: list[Sentence] = []
        if skipped := step.round - self.round - 1:
            self._place(step)
            sentences.append(("gaussian_mixture.skipped", {"count": skipped}))
        self.round = step.round

        likeliest = _leaders_of(step, self.cloud.points)
        share = likeliest.second_posterior / (likeliest.first_posterior + likeliest.second_posterior)
        blended = self.timeline.blend(likeliest.first, likeliest.second, share, self.k)
        self.timeline.paint(point_codes(blended, 0))
        self._show_tooltips(likeliest.first_posterior)
        sentences.append(("gaussian_mixture.expected", {"round": step.round}))
        if self.k > 1:
            sentences.append(self._example(step, likeliest))
        self.timeline.frame(*sentences, lines=[EXPECT_LINE], chapter=True, cursor=self.curve[step.round - 1])
        self.spot.hide()

    def _maximize(self, step: Maximized) -> None:
        self._place(step)
        values = {"round": step.round, "value": step.log_likelihood, "gain": step.gain}
        cursor = self.curve[step.round]
        self.timeline.frame(("gaussian_mixture.maximized", values), lines=MAXIMIZE_LINES, cursor=cursor)

    def finish(self, result: MixtureResult) -> Scene[MixtureResult, Mixture]:
        for place in sorted(_rounds_to_show(len(self.rounds), len(self.cloud))):
            pause()
            expected, maximized = self.rounds[place - 1]
            self._expect(expected)
            self._maximize(maximized)

        self.timeline.paint(point_codes(result.labels, 0))
        self._show_tooltips(result.posteriors[np.arange(len(result.labels)), result.labels])
        sizes = np.bincount(result.labels, minlength=self.k)
        self._show_table(result.weights, size=sizes.tolist())
        key = "gaussian_mixture.converged" if result.converged else "gaussian_mixture.unconverged"
        sentences: list[Sentence] = [(key, {"rounds": result.iterations})]
        if empty := np.flatnonzero(sizes == 0).tolist():
            listed = ", ".join(map(str, empty))
            sentences.append(("gaussian_mixture.empty", {"count": len(empty), "components": listed}))
        self.frame(*sentences, lines=[STOP_LINE, LABEL_LINE])
        self.timeline.steps_per_second = max(1.0, len(self.timeline.frames) / PLAYING_SECONDS)

        likelihood = ("gaussian_mixture.likelihood", {"value": result.log_likelihood})
        summary = likelihood, rounds_taken(result.iterations, result.converged)
        scene = self.scene_with(result, "gaussian_mixture.chart", int(np.count_nonzero(sizes)), *summary)
        assert scene.chart
        scene.chart.layout["yaxis"] = {"nticks": 4}  # a logarithm has no natural zero to start from
        return scene

    def _example(self, step: Expected, likeliest: Leaders) -> Sentence:
        """One point's posteriors: at first the first point's, as in the book, then the most divided one's."""
        point = 0 if step.round == 1 else int(likeliest.first_posterior.argmin())
        self.spot.show([point])
        values: dict[str, Words] = {"point": self.cloud.number(point)}
        if self.k <= MOST_POSTERIORS_LISTED:
            (posteriors,) = step.posteriors_of(self.cloud.points[[point]])
            listed = " / ".join(f"{posterior:.3f}" for posterior in posteriors)
            return "gaussian_mixture.example", values | {"posteriors": listed}
        values |= {"component": likeliest.first[point], "posterior": likeliest.first_posterior[point]}
        return "gaussian_mixture.example_largest", values

    def _place(self, mixture: Mixture) -> None:
        self.timeline.fact = mixture
        centers, directions = self.cloud.project(mixture.centers), self.cloud.plane[1]
        roots = _square_roots(directions.T @ mixture.covariances @ directions)
        self.markers.show(by_cluster(centers))
        self.inner.show(by_cluster(np.hstack([centers, roots])))
        self.outer.show(by_cluster(np.hstack([centers, 2 * roots])))
        self._show_table(mixture.weights)

    def _show_table(self, weights: Floats, **others: Sequence[Words]) -> None:
        columns = {"number": range(self.k), "weight": [f"{weight:.3f}" for weight in weights], **others}
        header: list[Sentence] = [(f"gaussian_mixture.column_{name}", {}) for name in columns]
        rows = [Row(cells, cluster=cells[0]) for cells in zip(*columns.values(), strict=True)]
        self.timeline.table(Table(("gaussian_mixture.table", {}), header, rows))

    def _show_tooltips(self, posteriors: Floats) -> None:
        if len(self.cloud) <= MOST_POINTS_WITH_TOOLTIPS:
            self.tooltips.show(posteriors)


def _leaders_of(mixture: Mixture, points: Floats) -> Leaders:
    """Piece by piece, as all the posteriors at once can take 800 MB."""
    size = POSTERIORS_AT_ONCE // sum(mixture.centers.shape)
    parts = [
        leaders(mixture.posteriors_of(points[at : at + size]), 0.0) for at in range(0, len(points), size)
    ]
    return Leaders(*map(np.concatenate, zip(*parts, strict=True)))


def _square_roots(covariances: Floats) -> Floats:
    """For each 2 × 2 covariance, a, b and c of the symmetric matrix that stretches the unit circle to 1σ."""
    variances, directions = np.linalg.eigh(covariances)
    roots: Floats = (directions * np.sqrt(np.maximum(variances, 0))[:, None]) @ directions.mT
    return roots[:, [0, 0, 1], [0, 1, 1]]

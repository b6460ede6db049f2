import numpy as np
import pytest
from scipy.stats import multivariate_normal
from sklearn.mixture import GaussianMixture

import clustering as cl
from clustering.algorithms.gaussian_mixture.algorithm import COVARIANCES, Expected, Maximized
from clustering.algorithms.gaussian_mixture.page import GAUSSIAN_MIXTURE
from clustering.compiled.vectorised import decay
from clustering.data.samples import make_sample, watermelon
from clustering.timeline.timeline import BLEND_LEVELS, LOOKS_PER_CLUSTER
from clustering.ui.links import follow_link
from clustering.ui.visitor import Visitor
from tests.scenes import cloud_of, frames_saying, scene_of, shapes

MELONS = watermelon()[["density", "sugar"]].to_numpy()
BOOK_MEANS = MELONS[[5, 21, 26]]


def fit(*arguments, **options):
    steps = []
    return cl.run(cl.gaussian_mixture(*arguments, **options), steps.append), steps


def of_kind(steps, kind):
    return [step for step in steps if isinstance(step, kind)]


def tilted(size, columns, seed=0):
    rng = np.random.default_rng(seed)
    return (rng.normal(size=(size, columns)) + 3 * rng.integers(3, size=(size, 1))) @ (
        np.eye(columns) + 0.3 * rng.normal(size=(columns, columns))
    )


def test_the_watermelon_example():
    result, steps = fit(MELONS, 3, init=BOOK_MEANS, variance=0.1, max_iter=50)
    posteriors = of_kind(steps, Expected)[0].posteriors_of(MELONS)
    assert posteriors[0] == pytest.approx([0.218751, 0.404372, 0.376876], abs=1e-6)
    rounds = of_kind(steps, Maximized)
    assert rounds[0].weights == pytest.approx([0.361041, 0.323263, 0.315696], abs=1e-6)
    assert rounds[0].centers[0] == pytest.approx([0.490912, 0.251019], abs=1e-6)
    assert rounds[0].covariances[0].ravel() == pytest.approx(
        [0.025309, 0.004139, 0.004139, 0.015862], abs=1e-6
    )
    likelihoods = [rounds[number - 1].log_likelihood for number in (1, 5, 50)]
    assert likelihoods == pytest.approx([32.144955, 32.410296, 40.603795], abs=1e-6)
    assert (result.iterations, result.converged) == (50, False)


def test_the_defaults_cross_the_books_plateau_and_reach_its_optimum():
    book, plain = fit(MELONS, 3, init=BOOK_MEANS, variance=0.1)[0], fit(MELONS, 3, init=BOOK_MEANS)[0]
    assert book.converged and plain.converged
    assert book.log_likelihood > 41.6
    np.testing.assert_array_equal(plain.labels, book.labels)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("covariance", COVARIANCES)
@pytest.mark.parametrize(("size", "columns"), [(300, 1), (700, 5), (40_000, 2)])
def test_agrees_with_scikit_learn(covariance, size, columns):
    points = tilted(size, columns)
    result, _ = fit(points, 3, init=points[:3], covariance=covariance, variance=1, max_iter=8, tol=0)
    precision = {"full": np.eye(columns), "diagonal": np.ones(columns), "spherical": 1.0}[covariance]
    peer = GaussianMixture(
        3,
        covariance_type=covariance.removesuffix("onal"),
        weights_init=np.full(3, 1 / 3),
        means_init=points[:3],
        precisions_init=np.array([precision] * 3),
        init_params="random",
        reg_covar=0,
        max_iter=8,
        tol=0,
    ).fit(points)
    covariances = [each if covariance == "full" else each * np.eye(columns) for each in peer.covariances_]
    np.testing.assert_allclose(result.covariances, covariances, atol=1e-9)
    np.testing.assert_allclose(result.centers, peer.means_, atol=1e-9)
    np.testing.assert_allclose(result.weights, peer.weights_, atol=1e-9)
    np.testing.assert_allclose(result.posteriors, peer.predict_proba(points), atol=1e-9)
    np.testing.assert_array_equal(result.labels, peer.predict(points))
    assert result.log_likelihood == pytest.approx(peer.score(points) * size)


def test_decay_is_the_exponential():
    exponents = np.linspace(-64, 0, 500)
    np.testing.assert_allclose([decay(each) for each in exponents], np.exp(exponents), rtol=1e-12)
    assert decay(-65.0) == decay(-np.inf) == 0


@pytest.mark.parametrize("covariance", COVARIANCES)
@pytest.mark.parametrize(
    ("points", "k"),
    [
        ([(i * 1e6, i * 1e6) for i in range(10)], 1),
        ([(i * 1e6, i * 1e6) for i in range(10)], 3),
        ([(5, 5)] * 4, 1),
        ([0, 0, 0, 1, 1, 1], 2),
        ([(i, 7) for i in range(10)], 2),
        (tilted(6, 12), 2),
        ([(0, 0), (1e-100, 0), (0, 1e-100), (1e60, -1e60), (1e59, 1e60)], 2),
    ],
)
def test_flat_and_collapsed_components_stay_finite(points, k, covariance):
    result, _ = fit(points, k, covariance=covariance)
    assert result.converged and np.isfinite(result.log_likelihood)
    assert (np.linalg.eigvalsh(result.covariances) > 0).all()
    np.testing.assert_allclose(result.posteriors.sum(axis=1), 1)


@pytest.mark.parametrize("covariance", COVARIANCES)
def test_the_likelihood_never_falls(covariance):
    points = np.random.default_rng(0).integers(4, size=(60, 2))  # components collapse onto lines and points
    for seed in range(5):
        rounds = of_kind(fit(points, 5, covariance=covariance, seed=seed)[1], Maximized)
        assert min(step.gain for step in rounds) > -1e-5


def test_a_far_outlier_does_not_blur_the_rest():
    points = np.vstack([tilted(200, 2), [(1e9, 1e9)]])
    result, _ = fit(points, 2, init=points[[0, -1]])
    np.testing.assert_allclose(result.covariances[0], np.cov(points[:-1].T, bias=True))


def test_a_far_start_loses_no_digits():
    points = tilted(200, 2)
    result, _ = fit(points, 1, init=[(1e12, -1e12)], max_iter=1)
    np.testing.assert_allclose(result.centers[0], points.mean(axis=0))
    np.testing.assert_allclose(result.covariances[0], np.cov(points.T, bias=True))


@pytest.mark.parametrize(("unit", "shift"), [(1, 0), (0.1, -37.3), (0.3, 1.7e9), (1e-9, 0)])
def test_a_point_midway_joins_the_lower_component(unit, shift):
    points = np.array([-3, -2, -1, 0, 1, 2, 3]) * unit + shift
    for means in (points[[1, 5]], points[[5, 1]]):
        assert fit(points, 2, init=means, max_iter=5)[0].labels[3] == 0


def test_steps_hold_nothing_for_each_point():
    _, steps = fit(tilted(5000, 2), 3, max_iter=3)
    assert max(np.size(getattr(step, name)) for step in steps for name in step.__dataclass_fields__) == 12


def test_bad_input_is_named():
    with pytest.raises(cl.InputError, match="Only 2 distinct points"):
        fit([0, 0, 0, 1, 1, 1], 3)
    with pytest.raises(cl.InputError, match="3 × 2"):
        fit(MELONS, 3, init=BOOK_MEANS[:2])
    with pytest.raises(cl.InputError, match="as many columns"):
        fit(MELONS, 2)[0].posteriors_of([1, 2, 3])


def test_the_textbook_link_shows_the_books_numbers():
    visitor = Visitor()
    follow_link(visitor, GAUSSIAN_MIXTURE, GAUSSIAN_MIXTURE.textbook)
    job = visitor.job(GAUSSIAN_MIXTURE)
    timeline = GAUSSIAN_MIXTURE.scene(job.cloud, job.values).timeline
    _, example = frames_saying(timeline, "gaussian_mixture.example")[0]
    assert example == {"point": 1, "posteriors": "0.219 / 0.404 / 0.377"}
    rounds = frames_saying(timeline, "gaussian_mixture.maximized")
    assert [values["round"] for _, values in rounds] == list(range(1, 51))
    sent = timeline.describe()
    table = sent["tables"][timeline.frames[rounds[0][0]]["table"]]
    assert [row.cells[1] for row in table.rows] == ["0.361", "0.323", "0.316"]

    blend = int(sent["codes"][0]) // LOOKS_PER_CLUSTER - 1 - 3  # x1: component 1, with nearly half of 2
    assert divmod(blend, BLEND_LEVELS) == (1 * 3 + 2, BLEND_LEVELS - 1)


@pytest.mark.parametrize("columns", [1, 2, 4])
def test_an_ellipse_is_the_spread_of_the_drawn_points(columns):
    points = tilted(200, columns)
    xy = cloud_of(points).xy
    ((x, y, a, b, c, _),) = shapes(scene_of(GAUSSIAN_MIXTURE, points, k=1).timeline, "reach thin", -1)
    np.testing.assert_allclose([x, y], xy.mean(axis=0), atol=1e-9)
    np.testing.assert_allclose(
        np.linalg.matrix_power([[a, b], [b, c]], 2), np.cov(xy.T, bias=True), atol=1e-9
    )


def test_a_component_with_no_points_is_named():
    scene = scene_of(GAUSSIAN_MIXTURE, MELONS, k=3, init=((0.4, 0.2), (50, 50), (0.7, 0.4)))
    assert scene.result.weights[1] == 0
    assert set(scene.result.labels) == {0, 2}
    assert frames_saying(scene.timeline, "gaussian_mixture.empty")[0][1] == {"count": 1, "components": "1"}
    assert scene.summary[0] == ("player.clusters", {"count": 2})


def test_a_long_run_accounts_for_the_rounds_that_it_does_not_show():
    points = make_sample("uniform", 3000, 0.3, 0)[["x", "y"]]
    timeline = scene_of(GAUSSIAN_MIXTURE, points, tol=0.0).timeline
    skipped = sum(values["count"] for _, values in frames_saying(timeline, "gaussian_mixture.skipped"))
    assert len(frames_saying(timeline, "gaussian_mixture.maximized")) + skipped == 300
    assert len(timeline.frames) < 80


def test_the_exported_posterior_is_that_of_the_label():
    result, _ = fit(MELONS, 3)
    parts = zip(result.weights, result.centers, result.covariances, strict=True)
    joint = np.array([weight * multivariate_normal(*shape).pdf(MELONS) for weight, *shape in parts])
    exported = GAUSSIAN_MIXTURE.extra_columns(result)["posterior"]
    np.testing.assert_allclose(exported, joint.max(axis=0) / joint.sum(axis=0))


def test_a_run_whose_steps_would_fill_the_memory_keeps_fewer_rounds(monkeypatch):
    whole = scene_of(GAUSSIAN_MIXTURE, MELONS, tol=0.0)
    monkeypatch.setattr("clustering.algorithms.gaussian_mixture.view.MOST_COVARIANCES", 20 * 3 * 2 * 2)
    thinned = scene_of(GAUSSIAN_MIXTURE, MELONS, tol=0.0)
    rounds = [values["round"] for _, values in frames_saying(thinned.timeline, "gaussian_mixture.maximized")]
    assert len(rounds) < 10 and (rounds[0], rounds[-1]) == (1, 300)
    assert thinned.chart == whole.chart
    assert thinned.timeline.frames[-1]["says"] == whole.timeline.frames[-1]["says"]


def test_a_run_with_no_room_for_its_covariances_is_refused(monkeypatch):
    monkeypatch.setattr("clustering.algorithms.gaussian_mixture.view.MOST_COVARIANCES", 100)
    with pytest.raises(cl.InputError, match="fewer columns"):
        scene_of(GAUSSIAN_MIXTURE, MELONS, tol=0.0)

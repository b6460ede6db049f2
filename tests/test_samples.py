import numpy as np
import pytest
from sklearn.cluster import DBSCAN, KMeans
from sklearn.metrics import adjusted_rand_score

from clustering.data.samples import SHAPES, make_sample, watermelon
from clustering.errors import InputError
from clustering.locales import LANGUAGES, text


def usual(name):
    table = make_sample(name, size=500, noise=0.3, seed=0)
    return table[["x", "y"]].to_numpy(), table["class"].to_numpy()


def test_watermelon_is_the_published_table():
    table = watermelon()
    assert list(table) == ["number", "density", "sugar", "good"]
    assert table["number"].tolist() == list(range(1, 31))
    assert table.iloc[0].tolist() == [1, 0.697, 0.460, 1]
    assert table.iloc[-1].tolist() == [30, 0.446, 0.459, 1]
    assert table.loc[table["good"] == 0, "number"].tolist() == list(range(9, 22))


@pytest.mark.parametrize("name", SHAPES)
def test_every_shape_has_the_size_asked_for_and_a_name(name):
    for size in (1, 2, 3, 7, 101):
        for noise in (0, 1):
            table = make_sample(name, size, noise, seed=1)
            assert list(table) == ["x", "y", "class"]
            assert len(table) == size
            assert np.isfinite(table.to_numpy()).all()
    assert all(text(f"samples.{name}", language) for language in LANGUAGES)


@pytest.mark.parametrize("name", SHAPES)
def test_the_seed_decides_the_sample(name):
    assert make_sample(name, 50, 0.3, 4).equals(make_sample(name, 50, 0.3, 4))
    assert not make_sample(name, 50, 0.3, 4).equals(make_sample(name, 50, 0.3, 5))


@pytest.mark.parametrize("name", ["blobs", "moons", "rings", "spirals", "smiley"])
@pytest.mark.parametrize("eps", [0.45, 0.65])
def test_dbscan_finds_the_shapes(name, eps):
    points, classes = usual(name)
    labels = DBSCAN(eps, min_samples=5).fit_predict(points)
    assert labels.max() + 1 == classes.max()
    assert adjusted_rand_score(classes, labels) > 0.9


@pytest.mark.parametrize("name", ["moons", "rings", "spirals", "smiley", "stretched", "unequal_size"])
def test_kmeans_misses_the_shapes(name):
    points, classes = usual(name)
    labels = KMeans(classes.max(), n_init=3, random_state=0).fit_predict(points)
    assert adjusted_rand_score(classes, labels) < 0.6


def test_kmeans_finds_unequal_scales_only_after_scaling():
    points, classes = usual("unequal_scale")
    kmeans = KMeans(2, n_init=5, random_state=0)
    assert adjusted_rand_score(classes, kmeans.fit_predict(points)) < 0.1
    assert adjusted_rand_score(classes, kmeans.fit_predict(points / points.std(axis=0))) == 1


@pytest.mark.parametrize(
    "settings",
    [
        ("cubes", 5, 0, 0),
        ("moons", 0, 0, 0),
        ("moons", 5, np.nan, 0),
        ("moons", 5, 0, -1),
        ("moons", 2.5, 0, 0),
    ],
)
def test_bad_settings_are_refused(settings):
    with pytest.raises(InputError):
        make_sample(*settings)

"""Generated data with known clusters, on which to judge the suggested eps and k.

A family draws its own size, spacing and noise, and returns one array for each cluster. The constants of the
rules were chosen on the `TUNING` families with seeds below `FIRST_UNSEEN_SEED`, on `NO_CLUSTERS`
with the same seeds, and on nothing else here.
"""

from collections.abc import Callable
from functools import partial
from zlib import crc32

import numpy as np
from numpy.random import Generator
from scipy.spatial.distance import cdist

from clustering.arrays import Floats, Integers

Family = Callable[[Generator], list[Floats]]
FIRST_UNSEEN_SEED = 100


def draw(name: str, seed: int) -> tuple[Floats, Integers]:
    """Shuffled points of a family, and their classes. Background noise is one class."""
    random = np.random.default_rng([crc32(name.encode()), seed])
    clusters = FAMILIES[name](random)
    classes = np.repeat(np.arange(len(clusters)), [len(each) for each in clusters])
    order = random.permutation(len(classes))
    return np.vstack(clusters)[order], classes[order]


def _between(random: Generator, low: int, high: int) -> int:
    """Evenly on a log scale, so that small values are as common as they are in practice."""
    return round(float(np.exp(random.uniform(np.log(low), np.log(high)))))


def _centers(random: Generator, k: int, columns: int, gap: float) -> Floats:
    """Random places at least `gap` apart, in a box that is only just large enough."""
    centers, side = np.zeros((1, columns)), gap / np.sqrt(columns)
    while len(centers) < k:
        place = random.uniform(-side, side, (1, columns))
        if cdist(place, centers).min() >= gap:
            centers = np.vstack([centers, place])
        else:
            side *= 1.002
    return centers


def _directions(random: Generator, count: int, columns: int) -> Floats:
    steps = random.normal(size=(count, columns))
    units: Floats = steps / np.linalg.norm(steps, axis=1, keepdims=True)
    return units


def _ball(random: Generator, count: int, columns: int = 2) -> Floats:
    return _directions(random, count, columns) * random.random((count, 1)) ** (1 / columns)


def _along(random: Generator, count: int) -> Floats:
    """Places from 0 to 1: evenly spaced in half of the sets, and with chance gaps in the others."""
    return np.linspace(0, 1, count) if random.random() < 0.5 else random.random(count)


def _arc(random: Generator, count: int, radius: float, blur: float, turns: float = 1) -> Floats:
    angles = 2 * np.pi * turns * _along(random, count)
    circle: Floats = np.column_stack([np.cos(angles), np.sin(angles)])
    return radius * circle + random.normal(0, blur, (count, 2))


def _lattice(random: Generator, step: float) -> Floats:
    """A shaken grid over the square from -1 to 1, as even as points that are placed by hand."""
    grid = np.mgrid[-1:1:step, -1:1:step].reshape(2, -1).T
    return grid + random.normal(0, step * random.uniform(0.1, 0.3), grid.shape)


def blobs(
    random: Generator,
    ks: tuple[int, int] = (2, 20),
    columns: tuple[int, int] = (2, 2),
    gaps: tuple[float, float] = (4.5, 9),
    sizes: float = 1,
    widths: float = 1,
    form: str = "normal",
) -> list[Floats]:
    """`gaps` is in standard deviations. `sizes` and `widths` are how many times they may differ."""
    k, width, each = _between(random, *ks), _between(random, *columns), _between(random, 30, 250)
    clusters = []
    for center in _centers(random, k, width, random.uniform(*gaps) * (width / 2) ** 0.2):
        count = max(15, round(each * sizes ** random.uniform(-0.5, 0.5)))
        cloud = random.normal(size=(count, width))
        if form == "stretched":
            turn = np.linalg.qr(random.normal(size=(width, width))).Q
            cloud = cloud * random.uniform(0.4, 1.3, width) @ turn
        elif form == "tailed":
            cloud *= 0.8 / np.sqrt(random.chisquare(6, (count, 1)) / 6)
        elif form == "even":
            cloud = _ball(random, count, width) * np.sqrt(width + 2)
        clusters.append(center + cloud * widths ** random.uniform(-0.7, 0.3))
    return clusters


def grid(random: Generator) -> list[Floats]:
    across, down = random.integers(2, 8, 2)
    gap, each = random.uniform(4, 7), _between(random, 30, 200)
    return [gap * center + random.normal(size=(each, 2)) for center in np.argwhere(np.ones((across, down)))]


def scattered_blobs(random: Generator) -> list[Floats]:
    """Centres anywhere in a box, as scikit-learn's `make_blobs` has them, so that some may coincide."""
    k, columns, each = _between(random, 2, 30), _between(random, 3, 64), _between(random, 30, 200)
    return [center + random.normal(size=(each, columns)) for center in random.uniform(-10, 10, (k, columns))]


def idle_columns(random: Generator) -> list[Floats]:
    """Clusters that differ in a few columns only."""
    idle = _between(random, 2, 20)
    clusters = blobs(random, (2, 10), (2, 5), (6, 10))
    return [np.hstack([each, random.normal(size=(len(each), idle))]) for each in clusters]


def moons(random: Generator) -> list[Floats]:
    each, blur = _between(random, 100, 1000), random.uniform(0.03, 0.13)
    return [_arc(random, each, 1, blur, 0.5), (1, 0.5) - _arc(random, each, 1, blur, 0.5)]


def two_rings(random: Generator) -> list[Floats]:
    each, inner = _between(random, 150, 1000), random.uniform(0.3, 0.7)
    blur = (1 - inner) * _between(random, 1, 16) / 100
    return [_arc(random, each, radius, blur) for radius in (1, inner)]


def thin_rings(random: Generator) -> list[Floats]:
    each, blur = _between(random, 200, 800), random.uniform(0, 0.05)
    return [_arc(random, each, radius, blur) for radius in range(1, random.integers(4, 6))]


def spirals(random: Generator) -> list[Floats]:
    arms, each, blur = random.integers(2, 4), _between(random, 100, 700), random.uniform(0, 0.2)
    angles = 2 + 8 * np.linspace(0, 1, each) ** random.uniform(0.5, 1)
    curves = [angles * np.exp(1j * (angles + 2 * np.pi * arm / arms)) for arm in range(arms)]
    return [
        np.column_stack([each.real, each.imag]) + random.normal(0, blur, (len(each), 2)) for each in curves
    ]


def bridged_discs(random: Generator) -> list[Floats]:
    """Even discs of different sizes, some of which a line of points joins."""
    points, k = _lattice(random, random.uniform(0.02, 0.04)), int(random.integers(3, 8))
    centers = _centers(random, k, 2, 1)
    scale = 0.65 / np.abs(centers).max()
    centers, radii = centers * scale, min(scale, 0.7) * random.uniform(0.25, 0.49, k)
    clusters = [points[row < radius] for row, radius in zip(cdist(centers, points), radii, strict=True)]
    for one in (0, 1):
        other = np.argsort(cdist(centers, centers)[one])[1]
        line = np.linspace(centers[one], centers[other], round(25 * scale))
        clusters[one] = np.vstack([clusters[one], line[(cdist(line, centers) > radii).all(axis=1)]])
    return clusters


def ball_in_cup(random: Generator) -> list[Floats]:
    """Two even shapes, with only a thinner strip between them."""
    step = random.uniform(0.05, 0.1)
    points = _lattice(random, step)
    away = np.hypot(points[:, 0], points[:, 1] - 0.3)
    kept = (np.abs(away - 0.55) > 0.8 * step) | (random.random(len(points)) < random.uniform(0.15, 0.4))
    return [
        points[kept & (away < 0.55)],
        points[kept & (away >= 0.55) & (away < 1.15) & (points[:, 1] < 0.1)],
    ]


def diamonds(random: Generator) -> list[Floats]:
    """They touch at their corners."""
    step, count = random.uniform(0.05, 0.1), random.integers(2, 5)
    squares = [_lattice(random, step) for _ in range(count)]
    return [each[np.abs(each).sum(axis=1) < 1] + (2 * place, 0) for place, each in enumerate(squares)]


def slabs(random: Generator) -> list[Floats]:
    """Two slabs across a narrow gap, each denser towards one end."""
    each, gap = _between(random, 300, 1000), random.uniform(0.1, 0.2)
    halves = random.random((2, each, 2)) ** (1.2, 1.4) * (1, 2) + (gap / 2, -1)
    return [halves[0], -halves[1]]


def _with_background(random: Generator, clusters: list[Floats]) -> list[Floats]:
    points = np.vstack(clusters)
    count = round(len(points) * random.uniform(0.03, 0.15))
    return [*clusters, random.uniform(points.min(axis=0) - 0.3, points.max(axis=0) + 0.3, (count, 2))]


def shapes_in_noise(random: Generator) -> list[Floats]:
    """Discs, bands and bars of one density, a background, and a thin line through them all."""
    density, gap, clusters = _between(random, 150, 500), random.uniform(2.15, 2.5), []
    for cell in np.argwhere(np.ones((random.integers(2, 5), 2))):
        points = random.uniform(-1, 1, (4 * density, 2))
        away = np.hypot(*points.T)
        inside = (away < 1, (away < 1) & (away > 0.55), np.abs(points).min(axis=1) < 0.3, points[:, 0] < 0)
        clusters.append(points[inside[random.integers(4)]] + gap * cell)
    *clusters, background = _with_background(random, clusters)
    xs = random.uniform(-1, background[:, 0].max(), density // 3)
    return [*clusters, np.vstack([background, np.column_stack([xs, 1 + np.sin(2 * xs)])])]


def waves_in_noise(random: Generator) -> list[Floats]:
    each, thickness = _between(random, 400, 1500), random.uniform(0.3, 0.55)
    xs = random.uniform(0, 8, (random.integers(3, 7), each))
    ys = 0.6 * np.sin(xs) + random.uniform(0, thickness, xs.shape) + np.arange(len(xs))[:, None]
    return _with_background(random, list(np.stack([xs, ys], axis=2)))


def ring_round_blobs(random: Generator) -> list[Floats]:
    each, width = _between(random, 90, 400), random.uniform(0.12, 0.18)
    inside = [random.normal((x, 0), width, (each, 2)) for x in (-0.4, 0.4)]
    return [_arc(random, each, 1.1, 0.04, 0.8), *inside]


def linked_rings(random: Generator) -> list[Floats]:
    each, blur = _between(random, 200, 800), random.uniform(0.01, 0.12)
    one, other = (np.pad(_arc(random, each, 1, 0), ((0, 0), (0, 1))) for _ in range(2))
    return [ring + random.normal(0, blur, ring.shape) for ring in (one, other[:, [0, 2, 1]] + (1, 0, 0))]


def core_and_shell(random: Generator) -> list[Floats]:
    each, columns = _between(random, 200, 800), int(random.integers(2, 4))
    shell = _directions(random, each, columns) * random.uniform(0.9, 1.1, (each, 1))
    return [shell, _ball(random, each, columns) * random.uniform(0.15, 0.5)]


def bars(random: Generator) -> list[Floats]:
    """Two bars at a right angle, and a blob."""
    each, gap = _between(random, 100, 500), random.uniform(0.4, 0.8)
    flat, upright = random.random((2 * each, 2)) * (4, 0.8), random.random((each, 2)) * (0.8, 3)
    return [flat, upright + np.array([0, 0.8 + gap]), random.normal((3, 3), 0.4, (each, 2))]


def uniform(random: Generator) -> list[Floats]:
    return [random.random((_between(random, 100, 5000), _between(random, 1, 64)))]


def one_cloud(random: Generator) -> list[Floats]:
    columns = _between(random, 2, 64)
    return [random.normal(size=(_between(random, 100, 5000), columns)) * random.uniform(0.5, 1.5, columns)]


def long_box(random: Generator) -> list[Floats]:
    columns = _between(random, 2, 8)
    return [random.random((_between(random, 100, 5000), columns)) * 10 ** random.random(columns)]


COMPACT_TUNING: dict[str, Family] = {
    "blobs": blobs,
    "touching blobs": partial(blobs, ks=(2, 35), gaps=(3.3, 4.5)),
    "wide blobs": partial(blobs, ks=(2, 50), columns=(3, 64)),
    "unequal sizes": partial(blobs, columns=(2, 16), sizes=10),
    "unequal widths": partial(blobs, columns=(2, 8), widths=3),
    "grid": grid,
}
COMPACT_HELD_OUT: dict[str, Family] = {
    "many blobs": partial(blobs, ks=(20, 50), gaps=(4, 6)),
    "stretched blobs": partial(blobs, columns=(2, 32), form="stretched"),
    "heavy tails": partial(blobs, columns=(2, 16), form="tailed"),
    "even balls": partial(blobs, columns=(2, 8), form="even"),
    "all unequal": partial(blobs, ks=(2, 50), columns=(2, 64), sizes=5, widths=2),
    "scattered blobs": scattered_blobs,
    "idle columns": idle_columns,
}


def _named(*families: Family) -> dict[str, Family]:
    return {each.__name__.replace("_", " "): each for each in families}


SHAPES_TUNING = _named(moons, two_rings, spirals, bridged_discs, ball_in_cup, shapes_in_noise)
SHAPES_HELD_OUT = _named(
    thin_rings, diamonds, slabs, waves_in_noise, ring_round_blobs, linked_rings, core_and_shell, bars
)
NO_CLUSTERS = _named(uniform, one_cloud, long_box)
FAMILIES = COMPACT_TUNING | COMPACT_HELD_OUT | SHAPES_TUNING | SHAPES_HELD_OUT | NO_CLUSTERS

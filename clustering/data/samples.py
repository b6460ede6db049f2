"""Built-in data: generated shapes, and the watermelon table of the textbook."""

from collections.abc import Callable, Sequence
from numbers import Integral, Real
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

from clustering.errors import InputError

MAX_SIZE = 1_000_000
DECIMALS = 5

# A point is the complex number x + iy, which makes arcs and rotations one-liners.
Plane = NDArray[np.complexfloating]
# (random, size, noise) -> the points of each class
Shape = Callable[[Generator, int, float], list[Plane]]

MIDDLE = 5 + 4j


def watermelon() -> pd.DataFrame:
    """Watermelon data set 4.0, from Zhou Zhihua, Machine Learning, chapter 9."""
    return pd.read_csv(Path(__file__).with_name("watermelon.csv"), comment="#")


def make_sample(name: str, size: int, noise: float, seed: int) -> pd.DataFrame:
    """`size` shuffled points of one of the `SHAPES`, as columns x, y and class (from 1).

    `noise` is how far points stray from the ideal shape: crisp at 0, running together at 1.
    """
    if name not in SHAPES:
        raise InputError("samples.unknown", options=", ".join(SHAPES))
    are_numbers = all(map(isinstance, (size, noise, seed), (Integral, Real, Integral), strict=True))
    if not (are_numbers and 1 <= size <= MAX_SIZE and 0 <= noise <= 1 and seed >= 0):
        raise InputError("samples.out_of_range", limit=MAX_SIZE)
    random = np.random.default_rng(seed)
    classes = SHAPES[name](random, size, noise)
    labels = np.repeat(np.arange(1, len(classes) + 1), [len(points) for points in classes])
    order = random.permutation(size)
    points = np.concatenate(classes)[order].round(DECIMALS)
    return pd.DataFrame({"x": points.real, "y": points.imag, "class": labels[order]})


def _counts(size: int, weights: ArrayLike) -> list[int]:
    """Whole numbers in proportion to the weights, which add up to `size`."""
    ends = np.cumsum(weights)
    return [int(count) for count in np.diff(np.rint(size * ends / ends[-1]), prepend=0)]


def _normal(random: Generator, count: int) -> Plane:
    return random.standard_normal(2 * count).view(np.complex128)


def _box(random: Generator, count: int) -> Plane:
    return random.uniform((0, 0), (10, 8), (count, 2)).view(np.complex128).ravel()


def _blur(noise: float) -> float:
    """A blob's width as a multiple of its usual one. It is not 0 at noise 0, where a blob would be a dot."""
    return 0.55 + 1.5 * noise


def _clouds(
    random: Generator, size: int, noise: float, clouds: Sequence[tuple[complex, float, float]]
) -> list[Plane]:
    """Round Gaussian clouds, each given as (centre, width, share of the points)."""
    counts = _counts(size, [share for _, _, share in clouds])
    return [
        center + width * _blur(noise) * _normal(random, count)
        for (center, width, _), count in zip(clouds, counts, strict=True)
    ]


def _along(random: Generator, count: int) -> NDArray[np.float64]:
    """Positions from 0 to 1, one in each equal stretch, so that chance leaves no gap in a curve."""
    return (np.arange(count) + random.random(count)) / max(count, 1)


def _scatter(random: Generator, curve: Plane, noise: float) -> Plane:
    """Points about a curve. A few stray much further than the rest, as in real measurements."""
    width = np.where(random.random(len(curve)) < 0.03, 1.3, 0.36)
    return curve + noise * width * _normal(random, len(curve))


def _arc(
    random: Generator, count: int, noise: float, center: complex, radius: float, degrees: tuple[int, int]
) -> Plane:
    angles = np.radians(np.interp(_along(random, count), (0, 1), degrees))
    return _scatter(random, center + radius * np.exp(1j * angles), noise)


def _blobs(random: Generator, size: int, noise: float) -> list[Plane]:
    centers = (1.8 + 2.2j, 3.4 + 6j, 6.3 + 1.9j, 8.2 + 5.6j)
    return _clouds(random, size, noise, [(center, 0.6, 1) for center in centers])


def _moons(random: Generator, size: int, noise: float) -> list[Plane]:
    upper, lower = _counts(size, (1, 1))
    return [
        _arc(random, upper, noise, 3.4 + 3.4j, 3.2, (0, 180)),
        _arc(random, lower, noise, 6.6 + 4.6j, 3.2, (180, 360)),
    ]


def _rings(random: Generator, size: int, noise: float) -> list[Plane]:
    radii = (4.1, 2.45, 0.8)
    rings = [
        _arc(random, count, noise, 0, radius, (0, 360))
        for radius, count in zip(radii, _counts(size, radii), strict=True)
    ]
    return [MIDDLE + ring + 0.15 * ring.real for ring in rings]


def _spirals(random: Generator, size: int, noise: float) -> list[Plane]:
    arms = []
    for side, count in zip((1, -1), _counts(size, (1, 1)), strict=True):
        # Length grows as the square of the angle, so the root spaces the points evenly.
        angles = np.pi * np.sqrt(np.interp(_along(random, count), (0, 1), (0.5**2, 3**2)))
        arms.append(_scatter(random, MIDDLE + side * 0.52 * angles * np.exp(1j * angles), noise))
    return arms


def _smiley(random: Generator, size: int, noise: float) -> list[Plane]:
    face, mouth, eyes = _counts(size, (6, 1.8, 2.2))
    outline = _arc(random, face, noise, 0, 4.1, (0, 360))
    return [
        MIDDLE + outline + 0.15 * outline.real,
        _arc(random, mouth, noise, 5 + 4.2j, 2.4, (205, 335)),
        *_clouds(random, eyes, noise, [(3.5 + 5.2j, 0.25, 1), (6.5 + 5.2j, 0.25, 1)]),
    ]


def _unequal_density(random: Generator, size: int, noise: float) -> list[Plane]:
    # The dense pair are closer together than the sparse cloud's own points, so no single eps fits.
    return _clouds(random, size, noise, [(1 + 3.3j, 0.2, 1), (1.4 + 4.7j, 0.2, 1), (6.5 + 4j, 1.35, 1)])


def _unequal_size(random: Generator, size: int, noise: float) -> list[Plane]:
    return _clouds(random, size, noise, [(3.7 + 4j, 1.25, 10), (8.5 + 5.6j, 0.3, 1), (8.5 + 2.4j, 0.3, 1)])


def _unequal_scale(random: Generator, size: int, noise: float) -> list[Plane]:
    """Two clouds that differ only in y, with x in a unit so small that it drowns the difference."""
    clouds = _clouds(random, size, noise, [(-1j, 0.25, 1), (1j, 0.25, 1)])
    return [MIDDLE + 12 * cloud.real + 1j * cloud.imag for cloud in clouds]


def _stretched(random: Generator, size: int, noise: float) -> list[Plane]:
    tilt = np.exp(1j * np.radians(30))
    bands = []
    for offset, count in zip((-1.6, 0, 1.6), _counts(size, (1, 1, 1)), strict=True):
        cloud = _normal(random, count)
        bands.append(MIDDLE + tilt * (1.9 * cloud.real + 1j * (offset + 0.18 * _blur(noise) * cloud.imag)))
    return bands


def _outliers(random: Generator, size: int, noise: float) -> list[Plane]:
    """Three blobs, and a fourth class of points scattered over the whole picture."""
    inliers, outliers = _counts(size, (9, 1))
    centers = (2.6 + 2.6j, 4.8 + 5.8j, 7.4 + 3j)
    return [
        *_clouds(random, inliers, noise, [(center, 0.42, 1) for center in centers]),
        _box(random, outliers),
    ]


def _far_outliers(random: Generator, size: int, noise: float) -> list[Plane]:
    """Three blobs, each with a few points far off on one side, which pull its mean that way."""
    sides = ((3.2 + 2.2j, -1.6 + 1.2j), (6.8 + 2.2j, 11.6 + 1.2j), (5 + 5j, 9.2 + 7.6j))
    return [
        np.concatenate(_clouds(random, count, noise, [(center, 0.45, 4), (far_off, 0.6, 1)]))
        for (center, far_off), count in zip(sides, _counts(size, (1, 1, 1)), strict=True)
    ]


def _uniform(random: Generator, size: int, noise: float) -> list[Plane]:
    return [_scatter(random, _box(random, size), noise)]


SHAPES: dict[str, Shape] = {
    "blobs": _blobs,
    "moons": _moons,
    "rings": _rings,
    "spirals": _spirals,
    "smiley": _smiley,
    "unequal_density": _unequal_density,
    "unequal_size": _unequal_size,
    "unequal_scale": _unequal_scale,
    "stretched": _stretched,
    "outliers": _outliers,
    "far_outliers": _far_outliers,
    "uniform": _uniform,
}

"""A photo's palette: the centres that `kmeans` finds among its pixels, taken as points in RGB space."""

from collections.abc import Generator
from dataclasses import dataclass

import numpy as np

from clustering.algorithms.kmeans.algorithm import KMeansResult, KMeansStep, kmeans
from clustering.arrays import Floats
from clustering.images.decoding import Pixels
from clustering.images.photo import Photo

MOST_COLORS = 256  # in an indexed PNG
TOLERANCE = 0.001  # on a photo, about a tenth of one level
DISTANCES_A_ROUND = 2**23  # more colours get fewer pixels, so that the slider keeps its pace


@dataclass(frozen=True, slots=True)
class Sampled:
    """k-means will look for k colours among this many pixels."""

    count: int
    k: int


PaletteStep = Sampled | KMeansStep


def find_palette(
    photo: Photo, k: int, *, init: str = "merged", max_iter: int = 300, tol: float = TOLERANCE, seed: int = 0
) -> Generator[PaletteStep, None, KMeansResult]:
    """`init` is one of k-means's starts. A photo with fewer than k colours keeps them all."""
    k = min(k, photo.color_count, most_colors(photo))
    points = photo.points(DISTANCES_A_ROUND // k, distinct=k)
    yield Sampled(len(points), k)
    return (yield from kmeans(points, k, init=init, max_iter=max_iter, tol=tol, seed=seed))


def most_colors(photo: Photo) -> int:
    return MOST_COLORS - photo.has_transparency  # "transparent" needs an entry too


def as_palette(centers: Floats) -> Pixels:
    return np.rint(centers).astype(np.uint8)

"""A photo's palette: the centres that `kmeans` finds among its pixels, taken as points in RGB space."""

from collections.abc import Generator
from dataclasses import dataclass

import numpy as np

from clustering.algorithms.agnes import agnes
from clustering.algorithms.kmeans import KMeansResult, KMeansStep, kmeans
from clustering.algorithms.merges import cut
from clustering.algorithms.steps import run
from clustering.geometry.compiled import Floats
from clustering.geometry.means import cluster_means
from clustering.images.decoding import Pixels
from clustering.images.photo import Photo

MOST_COLORS = 256  # in an indexed PNG
TOLERANCE = 0.001  # on a photo, about a tenth of one level
DISTANCES_A_ROUND = 2**23  # more colours get fewer pixels, so that the slider keeps its pace
ROUGH_POINTS, ROUGH_TOLERANCE, POINTS_PER_COPY = 2**14, 0.005, 4


@dataclass(frozen=True, slots=True)
class Sampled:
    """k-means will look for k colours among this many pixels."""

    count: int
    k: int


@dataclass(frozen=True, slots=True)
class Grouped:
    """One level of the tree over the `rough` colours of a quick run. The level with k groups is the start."""

    rough: int
    centers: Floats


PaletteStep = Sampled | Grouped | KMeansStep


def find_palette(
    photo: Photo, k: int, *, init: str = "merged", max_iter: int = 300, tol: float = TOLERANCE, seed: int = 0
) -> Generator[PaletteStep, None, KMeansResult]:
    """`init` is "merged" or one of k-means's own starts. A photo with fewer than k colours keeps them all."""
    k = min(k, photo.color_count, MOST_COLORS - photo.has_transparency)  # "transparent" needs an entry too
    points = photo.points(DISTANCES_A_ROUND // k, distinct=k)
    yield Sampled(len(points), k)
    start = (yield from _merged_start(photo, k, seed)) if init == "merged" else init
    return (yield from kmeans(points, k, init=start, max_iter=max_iter, tol=tol, seed=seed))


def as_palette(centers: Floats) -> Pixels:
    return np.rint(centers).astype(np.uint8)


def _merged_start(photo: Photo, k: int, seed: int) -> Generator[Grouped, None, Floats]:
    """Find twice as many colours roughly, and merge them by Ward's linkage. It beats k-means++ alone."""
    count = min(2 * k, photo.color_count)
    rough = run(kmeans(photo.points(ROUGH_POINTS, distinct=count), count, tol=ROUGH_TOLERANCE, seed=seed))
    # AGNES takes no weights, so a colour is repeated in proportion to its pixels.
    copies = np.repeat(rough.centers, np.bincount(rough.labels) // POINTS_PER_COPY + 1, axis=0)
    tree = run(agnes(copies, 1, linkage="ward", max_steps=1)).merges
    for groups in [*(2**level for level in range((k - 1).bit_length())), k]:
        centers = cluster_means(copies.T.copy(), cut(tree, groups).labels.astype(np.uint8), groups).means
        yield Grouped(count, centers)
    return centers

"""Indices that compare a clustering with reference classes, by counting pairs of points.

A noise point is in no cluster, so it is apart from every other point, other noise included. Leaving it out
would reward a clustering for calling its hard points noise. A row with a missing class is left out.
Reference: Zhou, *Machine Learning*, section 9.2.
"""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from clustering.arrays import Integers
from clustering.metrics.labels import MISSING, Coded, check_length, code, code_labels, is_noise


class PairCounts(NamedTuple):
    """Python's integers, so that their products cannot overflow."""

    a: int  # together in both
    b: int  # together in the clustering only
    c: int  # together in the reference only
    d: int  # apart in both

    def jaccard(self) -> float:
        return _ratio(self.a, self.a + self.b + self.c)

    def fowlkes_mallows(self) -> float:
        return math.sqrt(_ratio(self.a**2, (self.a + self.b) * (self.a + self.c)))

    def rand(self) -> float:
        return _ratio(self.a + self.d, sum(self))

    def adjusted_rand(self) -> float:
        a, b, c, d = self
        return _ratio(2 * (a * d - b * c), (a + b) * (b + d) + (a + c) * (c + d))


@dataclass(frozen=True, eq=False)
class Contingency:
    """The cells that are not 0: `counts[i]` points are in `clusters[rows[i]]` and `classes[columns[i]]`."""

    clusters: NDArray[Any]  # sorted, with -1 if there is noise
    classes: NDArray[Any]  # sorted
    rows: Integers
    columns: Integers
    counts: Integers

    def dense(self) -> Integers:
        """The whole table, with a row for each cluster and a column for each class."""
        table = np.zeros((len(self.clusters), len(self.classes)), np.int64)
        table[self.rows, self.columns] = self.counts
        return table

    def pair_counts(self) -> PairCounts:
        clustered = ~is_noise(self.clusters)[self.rows]
        both = _pairs(self.counts[clustered])
        in_clusters = _pairs(np.bincount(self.rows[clustered], self.counts[clustered]))
        in_classes = _pairs(np.bincount(self.columns, self.counts))
        apart = math.comb(int(self.counts.sum()), 2) - in_clusters - in_classes + both
        return PairCounts(both, in_clusters - both, in_classes - both, apart)


def contingency(labels: ArrayLike, reference: ArrayLike) -> Contingency:
    """How many points each cluster has of each class. Memory is linear in the points."""
    return tabulate(code_labels(labels), reference)


def tabulate(labels: Coded, reference: ArrayLike) -> Contingency:
    classes = code(reference, "reference")
    check_length(labels, "reference", len(classes.codes))
    cells = (labels.codes * len(classes.names) + classes.codes)[classes.codes != MISSING]
    filled, counts = np.unique(cells, return_counts=True)
    rows, columns = np.divmod(filled, len(classes.names))
    return Contingency(labels.names, classes.names, rows, columns, counts)


def pair_counts(labels: ArrayLike, reference: ArrayLike) -> PairCounts:
    """The pairs that are together in both, in the clustering only, in the reference only, and in neither."""
    return contingency(labels, reference).pair_counts()


def jaccard(labels: ArrayLike, reference: ArrayLike) -> float:
    """a / (a + b + c), from 0 to 1. Higher is better."""
    return pair_counts(labels, reference).jaccard()


def fowlkes_mallows(labels: ArrayLike, reference: ArrayLike) -> float:
    """a / √((a + b)(a + c)), from 0 to 1. Higher is better."""
    return pair_counts(labels, reference).fowlkes_mallows()


def rand(labels: ArrayLike, reference: ArrayLike) -> float:
    """(a + d) / all pairs, from 0 to 1. Higher is better."""
    return pair_counts(labels, reference).rand()


def adjusted_rand(labels: ArrayLike, reference: ArrayLike) -> float:
    """Rand's index, rescaled so that chance gives 0 and agreement gives 1. It can be negative."""
    return pair_counts(labels, reference).adjusted_rand()


def _pairs(sizes: NDArray[Any]) -> int:
    sizes = sizes.astype(np.int64)
    return int((sizes * (sizes - 1) // 2).sum())


def _ratio(part: int, whole: int) -> float:
    return part / whole if whole else math.nan

"""The tree that AGNES and DIANA build, as SciPy's linkage matrix.

Nodes 0 to n − 1 are the points. Row i of the matrix makes node n + i: its two children, height and size.
"""

from dataclasses import dataclass

import numpy as np

from clustering.arrays import Floats, Integers
from clustering.compiled.jit import kernel

HEIGHT, SIZE = 2, 3
NONE = -1  # in place of a point or a cluster


@dataclass(frozen=True, slots=True)
class Hierarchy:
    labels: Integers
    merges: Floats


def cut(merges: Floats, k: int) -> Hierarchy:
    """The k clusters from before the last k − 1 merges, numbered in the order of their first rows."""
    return Hierarchy(_labels(merges, k), merges)


@kernel
def _labels(merges: Floats, k: int) -> Integers:
    count = len(merges) + 1
    top = np.arange(2 * count - 1)
    for merge in range(count - k - 1, -1, -1):
        top[int(merges[merge, 0])] = top[int(merges[merge, 1])] = top[count + merge]
    labels, label_of, used = np.empty(count, np.intp), np.full(len(top), -1), 0
    for row in range(count):
        if label_of[top[row]] < 0:
            label_of[top[row]] = used
            used += 1
        labels[row] = label_of[top[row]]
    return labels

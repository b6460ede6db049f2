"""The region nearest to each centre, as polygons. A region's corners are rows, in order around it."""

import numpy as np

from clustering.arrays import Floats
from clustering.compiled.jit import kernel

REACH = 20  # how many of the picture's widths the outer regions reach beyond it
_SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])


def voronoi_cells(centers: Floats, box: tuple[Floats, Floats]) -> Floats:
    """Rows for a layer of polygons, one for each centre."""
    plane = whole_plane(np.minimum(box[0], centers.min(axis=0)), np.maximum(box[1], centers.max(axis=0)))
    return as_polygons(_cells(plane, np.ascontiguousarray(centers)))


def whole_plane(low: Floats, high: Floats) -> Floats:
    corners: Floats = (low + high) / 2 + REACH * (float((high - low).max()) or 1.0) * _SQUARE
    return corners


def as_polygons(regions: list[Floats]) -> Floats:
    """Rows for a layer, with one region for each cluster in turn."""
    owners = np.arange(len(regions)).repeat(list(map(len, regions)))
    return np.column_stack([np.concatenate(regions), owners, owners])


@kernel
def nearer_part(corners: Floats, center: Floats, other: Floats) -> Floats:
    """The part of a convex region that is nearer to `center` (Sutherland and Hodgman's clipping)."""
    x, y = (center[0] + other[0]) / 2, (center[1] + other[1]) / 2
    dx, dy = other[0] - center[0], other[1] - center[1]
    part, count = np.empty((2 * len(corners), 2)), 0
    for i in range(len(corners)):
        before = (corners[i - 1, 0] - x) * dx + (corners[i - 1, 1] - y) * dy  # above 0 on the far side
        here = (corners[i, 0] - x) * dx + (corners[i, 1] - y) * dy
        if before < 0 < here or here < 0 < before:
            for axis in range(2):
                start = corners[i - 1, axis]
                part[count, axis] = start + (corners[i, axis] - start) * (before / (before - here))
            count += 1
        if here <= 0:
            part[count, 0], part[count, 1] = corners[i, 0], corners[i, 1]
            count += 1
    return part[:count]


@kernel
def _cells(plane: Floats, centers: Floats) -> list[Floats]:
    """Each cell is clipped by every centre that may be within twice the distance to its farthest corner."""
    cells = []
    for i in range(len(centers)):
        cell, (x, y), radius = plane, centers[i], np.inf
        for j in range(len(centers)):
            if abs(centers[j, 0] - x) + abs(centers[j, 1] - y) < 3 * radius:  # Manhattan, so 3 > 2√2
                cell, radius = nearer_part(cell, centers[i], centers[j]), 0.0
                for corner in range(len(cell)):
                    radius = max(radius, abs(cell[corner, 0] - x) + abs(cell[corner, 1] - y))
        cells.append(cell)
    return cells

"""Convex regions of the plane, cut in two between a pair of centres."""

from typing import NamedTuple

import numpy as np

from clustering.arrays import Floats

REACH = 20  # how many of its own widths the first region reaches beyond the picture


class Cut(NamedTuple):
    """Corners are rows, in order around a region."""

    first: Floats  # the corners of the part that is nearer to the first centre
    second: Floats
    ends: Floats  # of the line between the parts; none if it misses the region


def whole_plane(box: tuple[Floats, Floats]) -> Floats:
    low, high = box
    reach = REACH * (float((high - low).max()) or 1.0)
    corners: Floats = (low + high) / 2 + reach * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
    return corners


def cut_between(corners: Floats, centers: Floats) -> Cut:
    """Cut a region along the perpendicular bisector of two centres (Sutherland and Hodgman's clipping)."""
    heights = ((corners - centers.mean(axis=0)) @ (centers[1] - centers[0])).tolist()
    parts: tuple[list[Floats], list[Floats], list[Floats]] = [], [], []
    for index, (corner, height) in enumerate(zip(corners, heights, strict=True)):
        before, height_before = corners[index - 1], heights[index - 1]
        if (height > 0) != (height_before > 0):
            crossing = before + (corner - before) * height_before / (height_before - height)
            for part in parts:
                part.append(crossing)
        parts[height > 0].append(corner)
    return Cut(*(np.reshape(part, (-1, 2)) for part in parts))

"""Contours of the density that mean shift climbs."""

import numpy as np
from contourpy import contour_generator

from clustering.arrays import Floats

CELLS = 128
LEVELS = np.array([0.04, 0.12, 0.25, 0.42, 0.62, 0.85])  # shares of the highest density
GAUSSIAN_MARGIN = 3  # bandwidths
FEWEST_CELLS_IN_REACH = 2
NO_CONTOURS = np.empty((0, 4))


def density_contours(xy: Floats, box: tuple[Floats, Floats], bandwidth: float, gaussian: bool) -> Floats:
    """Rows for a "lines" layer. There are none if the window is too small for the grid to show.

    A flat window climbs the density of the Epanechnikov kernel, 1 − (distance / bandwidth)².
    """
    reach = GAUSSIAN_MARGIN * bandwidth if gaussian else bandwidth
    low, high = box
    cell = ((high - low).max() + 2 * reach) / (CELLS - 2)
    if reach < FEWEST_CELLS_IN_REACH * cell:
        return NO_CONTOURS

    # The margin of one reach keeps the transform from wrapping the density around the edges.
    steps = np.fft.fftfreq(CELLS, 1 / CELLS) * cell / bandwidth
    squared = steps[:, None] ** 2 + steps**2
    window = np.exp(-squared / 2) if gaussian else np.maximum(1 - squared, 0)
    density = np.fft.irfft2(np.fft.rfft2(_counts((xy - low + reach) / cell)) * np.fft.rfft2(window))

    tracer = contour_generator(z=density)
    lines = [np.asarray(line) for level in LEVELS * density.max() for line in tracer.lines(level)]
    corners = np.concatenate(lines) * cell - reach + low
    shapes = np.repeat(np.arange(len(lines)), [len(line) for line in lines])
    return np.column_stack([corners, shapes, np.full(len(shapes), -1)])


def _counts(places: Floats) -> Floats:
    """A grid by y and x. Each point is shared among the four nodes around it, so that none seems to move."""
    (x, y), (right, up) = places.astype(np.intp).T, (places % 1).T
    counts = np.zeros(CELLS**2)
    for dx, x_share in enumerate((1 - right, right)):
        for dy, y_share in enumerate((1 - up, up)):
            counts += np.bincount((y + dy) * CELLS + x + dx, x_share * y_share, CELLS**2)
    return counts.reshape(CELLS, CELLS)

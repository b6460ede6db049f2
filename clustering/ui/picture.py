"""A small still picture of a clustering."""

import numpy as np

from clustering.arrays import Floats, Integers
from clustering.timeline.colors import COLOR_COUNT, PALETTES
from clustering.timeline.panels import CHART_GREY


def picture_svg(xy: Floats, labels: Integers, width: int, height: int) -> str:
    low, high = xy.min(axis=0), xy.max(axis=0)
    scale = ((high - low) / [width - 10, height - 10]).max() or 1.0
    places = (xy - (low + high) / 2) * [1, -1] / scale
    colors = np.where(labels < 0, CHART_GREY, np.array(PALETTES["light"])[labels % COLOR_COUNT])
    radius = min(height / 40, height / 25 * len(xy) ** -0.2)
    dots = "".join(_dots(places[colors == color], color) for color in np.unique(colors))
    pen = f'stroke-width="{2 * radius:.1f}" stroke-linecap="round"'
    box = f"{-width / 2} {-height / 2} {width} {height}"
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{box}" {pen}>{dots}</svg>'


def _dots(places: Floats, color: str) -> str:
    """Strokes of no length, with round ends: a browser draws one path far sooner than many circles."""
    strokes = "M%.1f %.1fh0" * len(places) % tuple(places.ravel().tolist())
    return f'<path stroke="{color}" d="{strokes}"/>'

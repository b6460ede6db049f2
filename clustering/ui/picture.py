"""A small still picture of a clustering."""

import numpy as np

from clustering.geometry.compiled import Floats, Integers
from clustering.views.colors import COLOR_COUNT, PALETTES
from clustering.views.panels import CHART_GREY


def picture_svg(xy: Floats, labels: Integers, width: int, height: int) -> str:
    low, high = xy.min(axis=0), xy.max(axis=0)
    scale = ((high - low) / [width - 10, height - 10]).max() or 1.0
    places = (xy - (low + high) / 2) * [1, -1] / scale
    colors = np.where(labels < 0, CHART_GREY, np.array(PALETTES["light"])[labels % COLOR_COUNT])
    radius = min(height / 40, height / 25 * len(xy) ** -0.2)
    dots = "".join(
        f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:.1f}" fill="{color}"/>'
        for (x, y), color in zip(places, colors, strict=True)
    )
    box = f"{-width / 2} {-height / 2} {width} {height}"
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{box}">{dots}</svg>'

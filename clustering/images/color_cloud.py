"""A photo's pixels as a cloud of points, each in its own colour."""

import numpy as np
import pandas as pd
from PIL import Image, ImageDraw

from clustering.arrays import Floats
from clustering.data.cloud import Cloud
from clustering.images.palette import MOST_COLORS
from clustering.images.photo import Photo
from clustering.images.repainting import png_of
from clustering.timeline.figures import Picture

SIZE = (900, 330)
MARGIN, DOT_RADIUS, DOTS = 18, 3, 6000


class ColorCloud:
    """RGB space seen along its two principal directions, with equal scales."""

    def __init__(self, photo: Photo) -> None:
        colors = np.random.default_rng(0).permutation(photo.points(DOTS, distinct=MOST_COLORS))
        axes = ("red", "green", "blue")
        self._cloud = Cloud(colors.astype(np.float64), axes, np.arange(len(colors)), pd.DataFrame())
        image = Image.new("RGBA", SIZE)
        pen = ImageDraw.Draw(image)
        for place, color in zip(self.places(self._cloud.points) * SIZE, colors.tolist(), strict=True):
            pen.circle(place.tolist(), DOT_RADIUS, fill=tuple(color))
        png = png_of(image)
        self.picture = Picture(lambda: png)

    def places(self, colors: Floats) -> Floats:
        """From 0 to 1 across and down the picture."""
        low, high = self._cloud.box
        levels_per_pixel = ((high - low) / np.subtract(SIZE, 2 * MARGIN)).max() or 1.0
        places: Floats = 0.5 + (self._cloud.project(colors) - (low + high) / 2) / levels_per_pixel / SIZE
        return places

"""What is kept of a photo while the slider moves: its file, and a few megabytes whatever its size."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from clustering.arrays import Integers
from clustering.errors import InputError
from clustering.images.decoding import Pixels, decode, is_visible
from clustering.pauses import pause

Progress = Callable[[float], object]  # is told the share of the work that is done

SAMPLE_FILE = Path(__file__).with_name("china.jpg")
PREVIEW_PIXELS, PREVIEW_SIDE = 400_000, 2000
SAMPLE_SIZE = 2**17
SPARE_COLORS = 512
STRIP = 2**20  # pixels worked on at a time

# Interleaving the bits of red, green and blue (Morton order) makes similar colours sort side by side.
_SPREAD_BITS = np.array([int(f"{level:b}", base=8) for level in range(256)], dtype=np.uint32)


@dataclass(frozen=True, eq=False)
class Photo:
    content: bytes  # the file, to decode again for a download
    width: int
    height: int
    preview: Pixels
    visible_count: int
    color_count: int
    sample: Pixels  # visible pixels, evenly spaced in order of colour: far more typical than a random draw
    spares: Pixels  # distinct colours, however rare

    @property
    def is_previewed_whole(self) -> bool:
        return self.preview.shape[:2] == (self.height, self.width)

    @property
    def has_transparency(self) -> bool:
        return bool(self.preview.shape[2] == 4)

    def points(self, count: int, distinct: int) -> Pixels:
        """About `count` typical pixels, in at least `distinct` colours if the photo has so many."""
        points = self.sample[_evenly(len(self.sample), count)]
        found = 1 + np.count_nonzero(np.diff(_color_codes(points)))
        return points if found >= min(distinct, self.color_count) else np.vstack([points, self.spares])


def open_photo(content: bytes, progress: Progress = lambda share: None) -> Photo:
    pixels = decode(content)
    height, width, channels = pixels.shape
    counts = np.zeros(2**24, np.uint32)  # of the visible pixels, by colour code
    for strip in strips(pixels.reshape(-1, channels), progress):
        codes, repeats = np.unique(_color_codes(strip[is_visible(strip)]), return_counts=True)
        counts[codes] += repeats.astype(np.uint32)
    distinct = np.flatnonzero(counts > 0)
    if not len(distinct):
        raise InputError("image.invisible")
    pause()
    ends = np.cumsum(counts[distinct], dtype=np.intp)  # of each colour's pixels, were they sorted
    visible = int(ends[-1])
    sample = _colors_of(distinct[np.searchsorted(ends, _evenly(visible, SAMPLE_SIZE), side="right")])
    spares = _colors_of(distinct[_evenly(len(distinct), SPARE_COLORS)])
    return Photo(content, width, height, _preview(pixels), visible, len(distinct), sample, spares)


def strips(pixels: np.ndarray, progress: Progress = lambda share: None) -> Iterator[np.ndarray]:
    for start in range(0, len(pixels), STRIP):
        pause()
        progress(start / len(pixels))
        yield pixels[start : start + STRIP]


def _preview(pixels: Pixels) -> Pixels:
    """Pixels are picked, never averaged, so the preview has the photo's own colours and about its error."""
    height, width, _ = pixels.shape
    scale = min((PREVIEW_PIXELS / (height * width)) ** 0.5, PREVIEW_SIDE / max(height, width))
    rows, columns = (_evenly(side, max(round(side * scale), 1)) for side in (height, width))
    return pixels.take(rows, axis=0).take(columns, axis=1)


def _evenly(total: int, count: int) -> Integers:
    """The middles of `count` equal parts of range(total), or all of it."""
    count = min(count, total)
    return (2 * np.arange(count) + 1) * total // (2 * count)


def _color_codes(pixels: Pixels) -> Integers:
    red, green, blue = (_SPREAD_BITS.take(pixels[:, channel]) for channel in range(3))
    return red | green << 1 | blue << 2


def _colors_of(codes: Integers) -> Pixels:
    channels = [np.searchsorted(_SPREAD_BITS, codes >> channel & _SPREAD_BITS[-1]) for channel in range(3)]
    return np.column_stack(channels).astype(np.uint8)

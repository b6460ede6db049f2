"""Giving every pixel its palette entry, and writing the result as a PNG."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from clustering.distances.centers import nearest_center
from clustering.distances.means import cluster_means
from clustering.images.decoding import PIXEL_WORK, Pixels, is_visible
from clustering.images.files import PausingFile
from clustering.images.palette import MOST_COLORS
from clustering.images.photo import Progress, strips
from clustering.pauses import pause, pieces


@dataclass(frozen=True)
class Repainted:
    png: bytes
    is_indexed: bool
    error: float


def repaint(
    pixels: Pixels, palette: Pixels, chosen_by: Pixels | None = None, progress: Progress = lambda share: None
) -> Repainted:
    """Each pixel takes its nearest colour, and keeps its opacity.

    After k-means moves its centres, pixels still have the entries `chosen_by` the palette before.
    """
    height, width, channels = pixels.shape
    centers = (palette if chosen_by is None else chosen_by).astype(np.float64)
    parts, sse, count = [], 0.0, 0
    for strip in strips(pixels.reshape(-1, channels), progress):
        visible = is_visible(strip)
        columns = np.array(strip[visible, :3].T, dtype=np.float64, order="C")
        labels = np.zeros(len(strip), np.uint8)
        if columns.size:
            labels[visible] = nearest_center(columns, centers)
            sse += cluster_means(columns, labels[visible], len(centers)).sse_about(palette.astype(np.float64))
            count += columns.shape[1]
        parts.append(labels)
    entries = np.concatenate(parts).reshape(height, width)
    image = _indexed(entries, palette) if channels == 3 else _with_opacity(entries, palette, pixels[..., 3])
    return Repainted(png_of(image), image.mode == "P", rms_error(sse, max(count, 1)))


def rms_error(sse: float, pixel_count: int) -> float:
    """How far a channel of a pixel typically is from the truth, in levels from 0 to 255."""
    return float(np.sqrt(sse / (3 * pixel_count)))


def png_of(image: Image.Image) -> bytes:
    file = PausingFile()
    image.save(file, "PNG")
    return file.getvalue()


def _indexed(entries: Pixels, palette: Pixels) -> Image.Image:
    """Pillow writes 1, 2, 4 or 8 bits a pixel, as the palette's length allows."""
    image = Image.fromarray(entries)
    image.putpalette(palette.tobytes(), "RGBA" if palette.shape[1] == 4 else "RGB")
    return image


def _with_opacity(entries: Pixels, palette: Pixels, opacity: Pixels) -> Image.Image:
    """Each pair of colour and opacity needs an entry. If they do not fit, the image is not indexed."""
    pairs = np.empty(entries.shape, np.uint16)
    for top, bottom in pieces(len(pairs), PIXEL_WORK * len(pairs[0])):
        pairs[top:bottom] = entries[top:bottom].astype(np.uint16) << 8 | opacity[top:bottom]
    is_used = np.zeros(2**16, dtype=bool)
    for strip in strips(pairs.ravel()):
        is_used[strip] = True
    used = np.flatnonzero(is_used)
    if len(used) > MOST_COLORS:
        image = _indexed(entries, palette).convert("RGBA")
        pause()
        image.putalpha(Image.fromarray(opacity))
        pause()
        return image
    entry_of_pair = (np.cumsum(is_used) - 1).astype(np.uint8)
    entries = np.concatenate([entry_of_pair[strip] for strip in strips(pairs.ravel())]).reshape(pairs.shape)
    return _indexed(entries, np.column_stack([palette[used >> 8], used & 255]).astype(np.uint8))

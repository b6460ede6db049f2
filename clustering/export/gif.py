"""Joins the pictures that the browser drew into an animated GIF."""

import struct
from collections.abc import Iterator
from io import BytesIO
from typing import NamedTuple

import numpy as np
from PIL import Image
from scipy.spatial import KDTree

from clustering.isolation import call_isolated

MOST_FRAMES = 120
MOST_BYTES = 64_000_000
LARGEST_SIZE = (1600, 1200)
MEMORY_BYTES = (MOST_FRAMES + 50) * LARGEST_SIZE[0] * LARGEST_SIZE[1]  # Pillow holds every frame
SHORTEST_MS, LONGEST_MS = 20, 60_000  # browsers slow anything shorter down to 100 ms
_EXACT_COLORS = 96
_HEADER = struct.Struct("<II")  # before each PNG: its length, and how many milliseconds it shows


class BadFramesError(ValueError):
    """What was sent is not a short series of PNG pictures of one size."""


class _Frame(NamedTuple):
    png: bytes
    milliseconds: int


def encode_gif(body: bytes) -> bytes:
    """In a process of its own, as Pillow holds the GIL for long enough to make others' sliders lag."""
    if (gif := call_isolated(_encode_if_valid, body)) is None:
        raise BadFramesError
    return gif


def _encode_if_valid(body: bytes) -> bytes | None:
    try:
        return _encode(body)
    except BadFramesError:
        return None


def _encode(body: bytes) -> bytes:
    frames = list(_split(body))
    if not frames:
        raise BadFramesError
    pictures = map(_in_256_colors, _decode(frames))
    gif = BytesIO()
    durations = [frame.milliseconds for frame in frames]
    next(pictures).save(gif, "GIF", save_all=True, append_images=pictures, duration=durations, loop=0)
    return gif.getvalue()


def _split(body: bytes) -> Iterator[_Frame]:
    start = 0
    for _ in range(MOST_FRAMES):
        if start + _HEADER.size > len(body):
            break
        length, milliseconds = _HEADER.unpack_from(body, start)
        start += _HEADER.size + length
        yield _Frame(body[start - length : start], min(max(milliseconds, SHORTEST_MS), LONGEST_MS))
    if start != len(body):
        raise BadFramesError


def _decode(frames: list[_Frame]) -> Iterator[Image.Image]:
    """Decode the pictures one at a time, each only if its header shows that it is small enough."""
    size = None
    for frame in frames:
        try:
            picture = Image.open(BytesIO(frame.png), formats=["PNG"])
            size = size or picture.size
            if picture.size != size or size[0] > LARGEST_SIZE[0] or size[1] > LARGEST_SIZE[1]:
                raise BadFramesError
            yield picture.convert("RGB")
        except OSError, SyntaxError, ValueError, Image.DecompressionBombError:
            raise BadFramesError from None


def _in_256_colors(picture: Image.Image) -> Image.Image:
    """The commonest colours stay exact, where a quantiser's averages would make flat areas flicker."""
    pixels = np.asarray(picture.convert("RGBX")).view("<u4")[..., 0] & 0xFFFFFF
    counts, colors = map(np.array, zip(*picture.getcolors(pixels.size) or [], strict=True))
    commonest = colors[np.argsort(-counts, kind="stable")[:_EXACT_COLORS]]
    # The rest of the palette covers the rare ones: smoothed edges, and a cluster of a few points.
    rare = Image.fromarray(colors.astype(np.uint8)[None]).quantize(
        256 - _EXACT_COLORS, Image.Quantize.FASTOCTREE
    )
    palette = np.concatenate([commonest, np.reshape(rare.getpalette() or [], (-1, 3))])[:256]
    nearest = np.zeros(1 << 24, np.uint8)
    nearest[colors @ [1, 1 << 8, 1 << 16]] = KDTree(palette).query(colors)[1]
    indexed = Image.fromarray(nearest[pixels])
    indexed.putpalette(palette.astype(np.uint8).tobytes())
    return indexed

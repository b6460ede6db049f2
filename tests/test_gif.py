import struct
from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageSequence

from clustering.export.gif import LARGEST_SIZE, MOST_FRAMES, BadFramesError, encode_gif


def frame(picture, milliseconds=100, kind="PNG"):
    file = BytesIO()
    picture.save(file, kind)
    return struct.pack("<II", file.tell(), milliseconds) + file.getvalue()


def plain(size=(4, 4)):
    return Image.new("RGB", size, "white")


def test_frames_keep_their_order_their_time_and_their_flat_colors():
    pictures = np.full((3, 60, 80, 3), (14, 17, 23), np.uint8)
    pictures[:, :20] = np.random.default_rng(0).integers(256, size=(3, 20, 80, 3))
    for index, picture in enumerate(pictures):
        picture[30:40, 10 * index : 10 * index + 10] = (0, 114, 178)
    body = b"".join(map(frame, map(Image.fromarray, pictures), (0, 500, 2500), strict=True))

    frames = [each.copy() for each in ImageSequence.Iterator(Image.open(BytesIO(encode_gif(body))))]
    shown = np.array([each.convert("RGB") for each in frames])
    assert [each.info["duration"] for each in frames] == [20, 500, 2500]
    assert (shown[:, 20:] == pictures[:, 20:]).all()
    assert np.abs(shown[:, :20].astype(int) - pictures[:, :20]).mean() < 16


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"not pictures at all",
        frame(plain())[:-5],
        frame(plain(), kind="JPEG"),
        frame(plain()) + frame(plain((5, 4))),
        frame(plain((LARGEST_SIZE[0] + 1, 1))),
        frame(plain()) * (MOST_FRAMES + 1),
    ],
    ids=["empty", "text", "cut short", "not PNG", "two sizes", "too wide", "too many"],
)
def test_anything_else_is_refused(body):
    with pytest.raises(BadFramesError):
        encode_gif(body)

"""Helpers for looking at a timeline as the player would."""

import atexit
import json
import os
import shutil
import subprocess
from functools import cache
from pathlib import Path

import msgspec
import numpy as np
import pandas as pd
import pytest

from clustering.data.selection import Needs, Selection, make_cloud
from clustering.data.tables import load_sample, sample_selection
from clustering.server.files import File
from clustering.timeline.layers import Layer
from clustering.ui.packing import pack
from clustering.ui.upload import Upload


def cloud_of(points, needs=Needs.NUMBERS):
    """The points, with three classes and three columns of categories that depend on the row alone."""
    table = pd.DataFrame(np.array(points, dtype=float)).rename(columns=str)
    numbers = tuple(table.columns)
    for name, column in zip(
        "abcd", np.random.default_rng(0).choice(list("uvw"), (4, len(table))), strict=True
    ):
        table[name] = column
    return make_cloud(table, Selection(numbers, ("a", "b", "c"), "d"), needs)


def upload_of(name, content, *more, **options):
    return Upload(name, File(content), *more, **options)


def built_in_table(name, language):
    table = load_sample(name, language=language)
    return table, sample_selection(name, table)


def scene_of(algorithm, points, **chosen):
    cloud = cloud_of(points, algorithm.needs)
    return algorithm.scene(cloud, algorithm.complete(cloud, chosen))


def pack_finite(message):
    """`pack`, which would write NaN or infinity in a sentence as null."""

    def plain(value):
        if isinstance(value, Layer):
            return value.describe()
        return value.item() if isinstance(value, np.generic) else None

    json.dumps(msgspec.to_builtins(message, enc_hook=plain), allow_nan=False)
    return pack(message)


def node():
    if not (path := shutil.which("node")):
        advice = "This test runs the player's JavaScript. Install Node.js 26 or later, and put it on PATH."
        (pytest.fail if os.environ.get("CI") else pytest.skip)(advice)
    return path


@cache
def _replayer():
    script = Path(__file__).parent / "player" / "replay.js"
    process = subprocess.Popen([node(), script], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    atexit.register(process.communicate)
    return process


def replay(timeline):
    """Each frame's cluster and look for every point, as the player's own timeline has them."""
    process, packed = _replayer(), pack({"scene": timeline.describe(), "size": timeline.size})
    process.stdin.write(len(packed).to_bytes(4, "little") + packed)
    process.stdin.flush()
    states = np.empty((len(timeline.frames), 2, timeline.size), np.int32)
    if process.stdout.readinto(states) < states.nbytes:
        _replayer.cache_clear()
        pytest.fail("The player's timeline failed. Its error is under 'Captured stderr'.")
    return map(tuple, states)


def shapes(timeline, style, frame):
    """The rows that the layer with this style shows at a frame."""
    (layer,) = (layer for layer in timeline.describe()["layers"] if layer["style"] == style)
    start, end = layer["spans"][frame]
    return layer["rows"][start:end]


def frames_saying(timeline, key):
    """The index of each frame with this sentence, and the sentence's values."""
    return [
        (index, values)
        for index, frame in enumerate(timeline.frames)
        for said, values in frame["says"]
        if said == key
    ]

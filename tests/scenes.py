"""Helpers for looking at a timeline as the player would."""

import json

import msgspec
import numpy as np
import pandas as pd

from clustering.data.selection import Needs, Selection, make_cloud
from clustering.data.tables import load_sample, sample_selection
from clustering.server.files import File
from clustering.timeline.layers import Layer
from clustering.timeline.timeline import LOOKS_PER_CLUSTER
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


def replay(timeline):
    """Each frame's cluster and look for every point, from the arrays that go to the browser."""
    sent = timeline.describe()
    codes = np.zeros(timeline.size, dtype=int)
    for (first_row, first_code), (end_row, end_code) in zip(sent["ends"], sent["ends"][1:], strict=False):
        changes = sent["codes"][first_code:end_code]
        rows = sent["rows"][first_row:end_row] if end_row > first_row else range(len(changes))
        for row, code in zip(rows, changes, strict=True):
            codes[row] = code
        clusters, k = codes // LOOKS_PER_CLUSTER - 1, sent["blend"]["clusters"]
        if k:
            clusters = np.where(clusters < k, clusters, (clusters - k) // sent["blend"]["levels"] // k)
        yield clusters, codes % LOOKS_PER_CLUSTER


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

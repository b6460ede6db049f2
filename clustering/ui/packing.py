"""One message for the player: JSON, with its arrays as raw bytes behind it. `unpack.js` reads it."""

import math
import struct
from collections.abc import Mapping
from typing import Any

import msgspec
import numpy as np

from clustering.server.files import File
from clustering.timeline.layers import Layer

_BROWSER_TYPES = ("uint8", "uint16", "uint32", "float64")


def pack(message: Mapping[str, object], largest_part: float = math.inf) -> bytes:
    """The JSON's length in four bytes, the JSON, then the arrays that it points to.

    A `File` is a part that is packed already. The browser must fetch one of over `largest_part` bytes.
    """
    blobs: list[memoryview] = []

    def set_aside(value: Any) -> object:
        if isinstance(value, float):  # NumPy's, whose own `item` is slow
            return float(value)
        if isinstance(value, np.generic):
            return value.item()
        if isinstance(value, Layer):
            return value.describe()
        if isinstance(value, File):
            is_large = len(value.content) > largest_part
            return {"$file": value.id} if is_large else {"$packed": np.frombuffer(value.content, np.uint8)}
        start = sum(blob.nbytes for blob in blobs)
        if value.dtype.name not in _BROWSER_TYPES:
            value = value.astype(np.float64)
        blobs.append(value.ravel().data)  # not copied until they are all joined
        return {"$array": value.dtype.name, "start": start, "bytes": value.nbytes}

    header = msgspec.json.encode(message, enc_hook=set_aside)
    return b"".join([struct.pack("<I", len(header)), header, *blobs])

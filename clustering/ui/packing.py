"""One message for the player: JSON, with its arrays as raw bytes behind it. `unpack.js` reads it."""

import json
import struct
from dataclasses import is_dataclass
from typing import Any

import numpy as np

from clustering.views.layers import Layer

_BROWSER_TYPES = ("uint8", "uint16", "uint32", "float64")


def pack(message: dict[str, Any]) -> bytes:
    """The JSON's length in four bytes, the JSON, then the arrays that it points to."""
    blobs: list[bytes] = []

    def set_aside(value: Any) -> object:
        if isinstance(value, Layer):
            return value.describe()
        if is_dataclass(value):
            return vars(value)
        if isinstance(value, np.generic):
            return value.item()
        start = sum(map(len, blobs))
        if value.dtype.name not in _BROWSER_TYPES:
            value = value.astype(np.float64)
        blobs.append(value.tobytes())
        return {"$array": value.dtype.name, "start": start, "bytes": value.nbytes}

    header = json.dumps(message, default=set_aside, separators=(",", ":"), allow_nan=False).encode()
    return b"".join([struct.pack("<I", len(header)), header, *blobs])

"""One message for the player: JSON, with its arrays as raw bytes behind it. `unpack.js` reads it."""

import json
import struct
from typing import Any

import numpy as np


def pack(message: dict[str, Any]) -> bytes:
    """The JSON's length in four bytes, the JSON, then the arrays that it points to."""
    blobs: list[bytes] = []

    def set_aside(value: np.ndarray | np.generic) -> object:
        if isinstance(value, np.generic):
            return value.item()
        start = sum(map(len, blobs))
        blobs.append(value.tobytes())
        return {"$array": value.dtype.name, "start": start, "bytes": value.nbytes}

    header = json.dumps(message, default=set_aside, separators=(",", ":"), allow_nan=False).encode()
    return b"".join([struct.pack("<I", len(header)), header, *blobs])

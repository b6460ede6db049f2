"""A file in memory that lets a run stop while Pillow reads or writes it."""

from io import BytesIO
from typing import Any

from clustering.pauses import pause


class PausingFile(BytesIO):
    """Pillow works through a JPEG or a PNG block by block, so each block is a chance to pause."""

    def read(self, size: int | None = -1, /) -> bytes:
        pause()
        return super().read(size)

    def write(self, block: Any, /) -> int:
        pause()
        return super().write(block)

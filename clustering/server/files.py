"""Bytes that travel between a browser and the server. They are only ever in memory."""

from collections.abc import Callable
from uuid import uuid4
from weakref import WeakValueDictionary

from clustering.server.memory import counted


class File:
    """Its id is random, and only the browser that it belongs to is told it."""

    def __init__(self, content: bytes | Callable[[], bytes], id: str | None = None) -> None:
        """A function makes the content when that is first wanted."""
        self.id = id or uuid4().hex
        self._content = content
        if isinstance(content, bytes):
            counted(self, len(content))
        FILES[self.id] = self

    @property
    def is_made(self) -> bool:
        return isinstance(self._content, bytes)

    @property
    def content(self) -> bytes:
        content = self._content
        if not isinstance(content, bytes):
            content = self._content = content()
            counted(self, len(content))
        return content


FILES: WeakValueDictionary[str, File] = WeakValueDictionary()  # for as long as somebody holds them

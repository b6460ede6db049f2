"""Knows when Numba is compiling, and makes the moment before each kernel is compiled a pause."""

from numba.core import event
from numba.core.compiler_lock import global_compiler_lock

from clustering.pauses import pause


class _Compiler(event.Listener):  # type: ignore[misc]
    _depth = 0  # a kernel compiles those that it calls

    @property
    def is_busy(self) -> bool:
        return self._depth > 0

    def on_start(self, compiling: event.Event) -> None:
        self._depth += 1

    def on_end(self, compiling: event.Event) -> None:
        self._depth -= 1


class _PauseBeforeCompiling(event.Listener):  # type: ignore[misc]
    def on_start(self, locking: event.Event) -> None:
        if not global_compiler_lock.is_locked():  # by this thread, which must not wait while it has the lock
            pause()

    def on_end(self, locking: event.Event) -> None:
        pass


COMPILER = _Compiler()
event.register("numba:compile", COMPILER)
event.register("numba:compiler_lock", _PauseBeforeCompiling())

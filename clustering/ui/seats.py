"""What the server holds for each browser tab, and when it lets go."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

import streamlit as st
from streamlit.runtime import Runtime

from clustering.ui.allocator import release_memory
from clustering.ui.classroom import Classroom
from clustering.ui.runs import Runs
from clustering.ui.visitor import Visitor
from clustering.ui.weighing import bytes_held

MOST_IDLE_BYTES = 500_000_000  # in all idle seats together
IDLE_SECONDS = 10  # since the last request
AWAY_SECONDS = 10  # a shorter break in the connection changes nothing
SWEEP_SECONDS = 2


@dataclass
class Seat:
    visitor: Visitor = field(default_factory=Visitor)
    classroom: Classroom = field(default_factory=Classroom)
    runs: defaultdict[str, Runs] = field(default_factory=lambda: defaultdict(Runs))  # one for each player
    used_at: float = field(default_factory=time.monotonic)
    connected_at: float = field(default_factory=time.monotonic)  # when it was last seen to be
    idle_bytes: int | None = None  # None until it is weighed, and 0 once it has forgotten

    def use(self) -> None:
        self.used_at, self.idle_bytes = time.monotonic(), None

    def forget_runs(self) -> None:
        for runs in list(self.runs.values()):
            runs.forget()

    def forget(self) -> None:
        """Drop all that can be worked out again. Uploads, drawings, lessons and settings stay."""
        self.idle_bytes = 0
        self.forget_runs()
        self.visitor.forget()
        self.classroom.guest.forget()


SEATS: WeakValueDictionary[str, Seat] = WeakValueDictionary()  # by session id


def make_room(seats: Iterable[Seat], now: float, most_bytes: int = MOST_IDLE_BYTES) -> bool:
    """Seats forget if their visitors are away, or if later ones fill `most_bytes`. Whether any did."""
    held, has_forgotten = 0, False
    for seat in sorted(seats, key=lambda seat: -seat.used_at):
        if seat.idle_bytes == 0 or now - seat.used_at < IDLE_SECONDS:
            continue
        size = seat.idle_bytes or bytes_held(seat)
        if seat.used_at > now:  # the visitor came back while it was weighed
            continue
        seat.idle_bytes = size
        if held + size > most_bytes or now - seat.connected_at > AWAY_SECONDS:
            seat.forget()
            has_forgotten = True
        else:
            held += size
    return has_forgotten


async def keep_tidy() -> None:
    """Runs for as long as the server does."""
    was_freed = False
    while True:
        await asyncio.sleep(SWEEP_SECONDS)
        try:
            has_closed = _close_abandoned(Runtime.instance(), time.monotonic())
            is_freed = (
                await asyncio.to_thread(make_room, list(SEATS.values()), time.monotonic()) or has_closed
            )
            if is_freed or was_freed:  # a stopped run lets go only at its next pause
                await asyncio.to_thread(release_memory)
            was_freed = is_freed
        except Exception:
            logging.getLogger(__name__).exception("Memory could not be freed this time.")


def _close_abandoned(runtime: Runtime, now: float) -> bool:
    """Streamlit frees a session that has expired only when some other visitor leaves, so this goes first."""
    longest_absence = st.get_option("server.disconnectedSessionTTL") - 2 * SWEEP_SECONDS
    has_closed = False
    for session, seat in list(SEATS.items()):
        if runtime.is_active_session(session):
            seat.connected_at = now
        elif now - seat.connected_at > longest_absence:
            runtime.close_session(session)
            del SEATS[session]
            has_closed = True
    return has_closed

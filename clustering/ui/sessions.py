"""What the server holds for each browser tab, and when it lets go."""

import asyncio
import logging
import time
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple
from uuid import uuid4
from weakref import WeakValueDictionary

import streamlit as st

from clustering.server.files import File
from clustering.server.memory import held_bytes
from clustering.server.scheduler import SCHEDULER
from clustering.ui.address import Address
from clustering.ui.allocator import release_memory
from clustering.ui.documents import Documents
from clustering.ui.runs import Runs
from clustering.ui.streamlit_internals import close_session, is_connected
from clustering.ui.visitor import Visitor
from clustering.ui.visitor_lessons import VisitorLessons

IDLE_SECONDS = 3  # since the last request
AWAY_SECONDS = 10  # a shorter break in the connection changes nothing
SWEEP_SECONDS = 2
RELEASED_BYTES = 20_000_000  # a fall that is worth handing back to the system


class NamedFile(NamedTuple):
    name: str
    file: File


class Answer(NamedTuple):
    clusters: list[int | None]  # of each point
    core: list[bool]


@dataclass(eq=False)
class Session:
    streamlit_id: str = ""
    id: str = field(default_factory=lambda: uuid4().hex)  # known only to its own browser tab
    browser: str | None = None  # the id that all tabs of one browser give, until it is told to forget
    visitor: Visitor = field(default_factory=Visitor)
    lessons: VisitorLessons = field(default_factory=VisitorLessons)
    address: Address = field(default_factory=Address)
    documents: Documents = field(default_factory=Documents)
    photo: NamedFile | None = None
    answers: dict[str, Answer] = field(default_factory=dict)  # by exercise
    received: dict[str, File] = field(default_factory=dict)  # by id, until a message says what they are
    arrived: dict[str, NamedFile] = field(default_factory=dict)  # by kind, until a page has opened them
    runs: defaultdict[str, Runs] = field(default_factory=lambda: defaultdict(Runs))  # one for each player
    used_at: float = field(default_factory=time.monotonic)
    connected_at: float = field(default_factory=time.monotonic)  # when it was last seen to be
    has_caches: bool = False

    def use(self) -> None:
        self.used_at, self.has_caches = time.monotonic(), True

    def drop_runs(self) -> None:
        for runs in list(self.runs.values()):
            runs.drop()

    def drop_caches(self) -> None:
        """Drop all that can be worked out again. Uploads, drawings, lessons and settings stay."""
        self.has_caches = False
        self.drop_runs()
        self.visitor.drop_caches()
        self.lessons.scene_visitor.drop_caches()


SESSIONS: WeakValueDictionary[str, Session] = WeakValueDictionary()  # by id
_is_short_of_memory = False


def free_some() -> bool:
    """Drop the caches of the visitor who has been idle longest. Returns whether there was one."""
    global _is_short_of_memory
    idle_since = time.monotonic() - IDLE_SECONDS
    idle = [each for each in list(SESSIONS.values()) if each.has_caches and each.used_at < idle_since]
    if idle:
        min(idle, key=lambda each: each.used_at).drop_caches()
    _is_short_of_memory = not idle
    return bool(idle)


def close(session: Session) -> None:
    """End a session and free its files. Call this from the server's event loop."""
    # Streamlit's reference cycles would keep the session, and so its files, until the next full collection.
    session.lessons.own.clear()
    vars(session).update(vars(Session(session.streamlit_id, session.id)))
    SESSIONS.pop(session.id, None)
    close_session(session.streamlit_id)


async def clean_up_regularly() -> None:
    """Close absent visitors' sessions and release memory, for as long as the server runs."""
    most_held, swept_at = 0, 0.0
    while True:
        await asyncio.sleep(SWEEP_SECONDS)
        try:
            _clean_up_absent(time.monotonic())
            most_held = max(most_held, held := held_bytes())
            if most_held - held > RELEASED_BYTES or SCHEDULER.large_at > swept_at:
                most_held, swept_at = held, time.monotonic()
                await asyncio.to_thread(release_memory)
        except Exception:
            logging.getLogger(__name__).exception("Memory could not be freed this time.")


def _clean_up_absent(now: float) -> None:
    """Streamlit frees an expired session only when some other visitor leaves, so this closes it first."""
    global _is_short_of_memory
    longest_absence = st.get_option("server.disconnectedSessionTTL") - 2 * SWEEP_SECONDS
    if _is_short_of_memory:  # their browsers have their files, and send them again
        longest_absence, _is_short_of_memory = SWEEP_SECONDS, False
    for session in list(SESSIONS.values()):
        if is_connected(session.streamlit_id):
            session.connected_at = now
        elif now - session.connected_at > longest_absence:
            close(session)
        elif now - session.connected_at > AWAY_SECONDS and session.has_caches:
            session.drop_caches()

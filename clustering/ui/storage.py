"""Keeps a visitor's work in their browser, and brings it back, with `player/storage_component.js`.

The server's copy is only a cache. A new session waits for the browser's first message, which says what
it has kept. From then on, each run of the script or of a fragment ends by sending the tab's state.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal
from urllib.parse import parse_qsl

import msgspec
import streamlit as st
from msgspec import Struct

from clustering.data.limits import MAX_MEGABYTES
from clustering.errors import InputError
from clustering.locales import LANGUAGES, texts
from clustering.server.files import FILES, File
from clustering.ui.address import Address
from clustering.ui.assets import component
from clustering.ui.documents import Entry
from clustering.ui.saved_tab import SavedFile, SavedTab, restore_tab, save_tab
from clustering.ui.session import language, say, session
from clustering.ui.sessions import NamedFile

CHANNEL = "storage"  # the key of the component that is on every page
FileKind = Literal["table", "lesson", "photo"]


class _Greeting(Struct):
    browser: str
    search: str  # the address's query, as the browser has it
    tab: str | None


class _Message(Struct):
    number: int
    greeting: _Greeting | None = None
    documents: dict[str, Entry | None] = {}  # all of them with a greeting, and later other tabs' changes
    lacks: frozenset[str] = frozenset()  # ids of files that the browser was asked for, and does not have
    upload: tuple[FileKind, SavedFile] | None = None


class _Outbox(Struct):
    session: str
    messages: list[_Message]


@dataclass
class _Channel:
    is_restored: bool = False
    handled: int = 0  # the number of the last message that was
    wanted: list[str] = field(default_factory=list)  # files that the next message needs
    seen: object = None  # what the browser had last sent, when the script last looked
    revision: int = 0


def _channel() -> _Channel:
    channel: _Channel = st.session_state.setdefault("channel", _Channel())
    return channel


def _outbox() -> Any:
    return st.session_state.get(CHANNEL, {}).get("outbox")


def has_new_messages() -> bool:
    """Streamlit may send a message along with a slider's move, and then run just the slider's fragment."""
    return bool(_outbox() != _channel().seen)


def take_messages() -> None:
    """Call this before anything reads the visitor's state."""
    channel, sent = _channel(), _outbox()
    channel.seen = sent
    if not sent or sent["session"] != session().id:  # or it was meant for the server before a restart
        return
    for message in msgspec.convert(sent, _Outbox).messages:
        if message.number > channel.handled:
            if not _handle(message):
                return
            channel.handled = message.number


def wait_for_greeting(status: Callable[[str], None]) -> None:
    """Wait until the browser's first message interrupts us. Ending would remove the player."""
    if st.context.url and not _channel().is_restored:  # a client that is no browser has no address
        time.sleep(0.5)
        while True:
            status(say("server.restoring"))
            time.sleep(0.5)


def send_state(key: str = CHANNEL) -> None:
    own, channel = session(), _channel()
    channel.revision += 1
    data: dict[str, Any] = {"session": own.id, "revision": channel.revision, "handled": channel.handled}
    data["address"] = own.address.replacement
    if channel.is_restored:
        tab = save_tab(own)
        own.documents.note_changes(own.visitor, own.lessons)
        data["state"] = {
            "tab": msgspec.json.encode(tab).decode(),
            "files": tab.file_ids,
            "documents": msgspec.to_builtins(own.documents.changes),
            "hasUnsaved": own.documents.has_unsaved,
        }
    if key == CHANNEL:
        data["channel"] = {
            "wanted": channel.wanted,
            "language": language(),
            "texts": texts("storage", language()),
        }
    component("storage")(key=key, data=data, on_outbox_change=lambda: None)


def upload_button(kind: FileKind, caption: str) -> None:
    """The file turns up in `session().arrived`, under its kind."""
    data = {"kind": kind, "caption": caption, "limit": MAX_MEGABYTES}
    component("upload")(key="upload", data=data, width="content")


def _handle(message: _Message) -> bool:
    """Returns False if the browser must first send some files."""
    own, channel = session(), _channel()
    tab = _saved_tab(message.greeting.tab) if message.greeting else None
    ids = [entry.id for entry in message.documents.values() if entry] + (tab.file_ids if tab else [])
    ids += [message.upload[1].id] if message.upload else []
    files = {id: file for id in ids if (file := FILES.get(id))}
    own.received |= files  # so that they last while others are sent
    channel.wanted = [id for id in ids if id not in files and id not in message.lacks]
    if channel.wanted:
        return False

    is_whole = _open_documents(message.documents, files) and len(files) == len(set(ids))
    if message.upload and message.upload[1].id in files:
        kind, saved = message.upload
        own.arrived[kind] = NamedFile(saved.name, files[saved.id])
    if message.greeting:
        _restore(message.greeting, tab, files)
    own.received = {id: file for id, file in own.received.copy().items() if id not in files}
    if not is_whole:
        own.visitor.problems.append(InputError("storage.lost"))
    return True


def _saved_tab(text: str | None) -> SavedTab | None:
    try:
        return msgspec.json.decode(text, type=SavedTab) if text else None
    except msgspec.DecodeError:  # a tab that stayed open through an upgrade still has its address
        return None


def _open_documents(entries: dict[str, Entry | None], files: dict[str, File]) -> bool:
    """Returns whether all could be read. One that cannot stays in the browser as it is."""
    own, is_whole = session(), True
    for name, entry in sorted(entries.items(), key=lambda item: item[1].order if item[1] else 0):
        try:
            if entry is None:
                own.documents.delete(own.lessons, name)
            elif entry.id in files:
                own.documents.open(own.visitor, own.lessons, name, entry, files[entry.id])
        except InputError:
            is_whole = False
    return is_whole


def _restore(greeting: _Greeting, tab: SavedTab | None, files: dict[str, File]) -> None:
    own, query = session(), dict(parse_qsl(greeting.search.removeprefix("?"), keep_blank_values=True))
    if tab:
        restore_tab(own, tab, files)
        own.address = Address(tab.page, tab.query, query)
    if query.get("lang") in LANGUAGES:
        own.visitor.chosen_language = query["lang"]
    own.browser, _channel().is_restored = greeting.browser, True

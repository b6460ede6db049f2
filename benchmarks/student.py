"""A visitor without a browser. It sends the server the messages that the player would."""

import asyncio
import json
import struct
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any, Unpack
from uuid import uuid4

import msgspec
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.real_app import Server
from clustering.ui.assets import ASSETS
from clustering.ui.protocol import Change, Request


class RefusedError(Exception):
    """The server has said why it will not do something."""


class Pane(msgspec.Struct, rename="camel"):
    """The parts of the player's message that a student acts on."""

    cloud_id: str
    scene_id: str
    run_id: str | None
    progress: dict[str, Any] | None
    controls: list[dict[str, Any]]
    problems: list[str]
    cloud: dict[str, Any] = {}  # a large part is a file to fetch
    scene: dict[str, Any] = {}


class _Message(msgspec.Struct):
    answers: str | None
    panes: list[Pane]


class Student:
    panes: list[Pane]  # the latest

    def __init__(self, server: Server, socket: ClientConnection, page: str, query: str) -> None:
        self._server, self._socket = server, socket
        self._rerun = BackMsg()
        self._rerun.rerun_script.page_name, self._rerun.rerun_script.query_string = page, query
        self._widget = self._storage = self._session = ""
        self._answered: object = None
        self._posted = 0

    @property
    def pane(self) -> Pane:
        return self.panes[0]

    async def arrive(self) -> None:
        """With a greeting, as from a browser that has kept nothing, so that the server saves its state."""
        await self._exchange(None)
        await self._post(greeting={"browser": uuid4().hex, "search": "", "tab": None})

    async def move(self, **settings: object) -> None:
        """Release a slider, and wait for its run."""
        await self.ask(settings={name: str(value) for name, value in settings.items()})
        await self.wait_for_run()

    async def wait_for_run(self) -> None:
        while any(pane.progress for pane in self.panes):
            await self.ask()

    async def ask(self, **change: Unpack[Change]) -> None:
        has = [id for pane in self.panes for id in (pane.cloud_id, pane.scene_id)]
        request = Request(
            id=uuid4().hex, sides={"a": change} if change else {}, dragging=False, sent=1, has=has
        )
        self._set(self._widget, request=request)
        await self._exchange(request["id"])

    async def upload(self, name: str, content: bytes) -> None:
        """Raises `RefusedError` if the server will not take the file."""
        file = uuid4().hex
        await self.fetch(f"file/{file}", "PUT", content)
        await self._post(upload=["table", {"id": file, "name": name}])

    async def _post(self, **message: object) -> None:
        self._posted += 1
        self._set(
            self._storage, outbox={"session": self._session, "messages": [message | {"number": self._posted}]}
        )
        self._rerun.rerun_script.fragment_id = ""
        await self._exchange(self._answered)
        await self.wait_for_run()

    async def fetch(self, path: str, method: str = "GET", body: bytes = b"") -> bytes:
        """Ask one of the player's routes. Returns the end of the answer."""
        reader, writer = await asyncio.open_connection("127.0.0.1", self._server.port)
        try:
            head = f"{method} /{ASSETS}/{path} HTTP/1.0\r\nX-Session: {self._session}\r\n"
            writer.write(f"{head}Host: 127.0.0.1\r\nContent-Length: {len(body)}\r\n\r\n".encode() + body)
            status, end = await reader.readline(), b""
            while chunk := await reader.read(1 << 20):
                end = (end + chunk)[-100_000:]
        finally:
            writer.close()
        if not status.split()[1].startswith(b"2"):
            raise RefusedError(end.rpartition(b"\r\n\r\n")[2].decode() or status.decode())
        return end

    def _set(self, widget: str, **value: object) -> None:
        widgets = self._rerun.rerun_script.widget_states.widgets
        del widgets[:]
        widgets.add(id=widget, json_value=json.dumps(value))

    async def _exchange(self, request_id: object) -> None:
        await self._socket.send(self._rerun.SerializeToString())
        state = self._rerun.rerun_script
        while True:
            message = ForwardMsg.FromString(await self._socket.recv(decode=False))
            element = message.delta.new_element
            if message.HasField("navigation"):
                state.page_script_hash = message.navigation.page_script_hash
            elif message.HasField("page_info_changed"):
                state.query_string = message.page_info_changed.query_string
            elif element.HasField("exception"):
                raise RuntimeError(f"The page shows {element.exception.type}: {element.exception.message}")
            elif element.HasField("text") and "memory" in element.text.body:
                raise RefusedError(element.text.body)
            elif '"channel"' in (sent := element.bidi_component.json or element.bidi_component.mixed.json):
                self._storage, self._session = element.bidi_component.id, json.loads(sent)["session"]
            elif element.bidi_component.component_name == "player":
                self._widget, state.fragment_id = element.bidi_component.id, message.delta.fragment_id
                data = element.bidi_component.bytes
                header = msgspec.json.decode(data[4 : 4 + struct.unpack_from("<I", data)[0]], type=_Message)
                if header.answers == request_id:
                    self.panes, self._answered = header.panes, request_id
                    parts = [part for pane in self.panes for part in (pane.cloud, pane.scene)]
                    for file in filter(None, (part.get("$file") for part in parts)):
                        await self.fetch(f"file/{file}")
                    return


@asynccontextmanager
async def student(server: Server, page: str, query: str) -> AsyncIterator[Student]:
    address = f"ws://127.0.0.1:{server.port}/_stcore/stream"
    async with connect(
        address, max_size=None, open_timeout=None, ping_interval=None, proxy=None, compression=None
    ) as socket:
        arrived = Student(server, socket, page, query)
        await arrived.arrive()
        yield arrived

"""A visitor without a browser. It sends the server the messages that the player would."""

import json
import struct
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any
from uuid import uuid4

import msgspec
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.real_app import Server


class Pane(msgspec.Struct, rename="camel"):
    """The parts of the player's message that a student acts on."""

    cloud_id: str
    scene_id: str
    run_id: str | None
    progress: dict[str, int] | None
    controls: list[dict[str, Any]]
    problems: list[str]


class _Message(msgspec.Struct):
    answers: str | None
    panes: list[Pane]


class Student:
    pane: Pane  # the latest

    def __init__(self, socket: ClientConnection, page: str, query: str) -> None:
        self._socket = socket
        self._rerun = BackMsg()
        self._rerun.rerun_script.page_name, self._rerun.rerun_script.query_string = page, query
        self._widget = ""

    async def arrive(self) -> None:
        await self._exchange(None)
        await self.wait_for_run()

    async def move(self, **settings: object) -> None:
        """Release a slider, and wait for its run."""
        await self.ask(settings={name: str(value) for name, value in settings.items()})
        await self.wait_for_run()

    async def wait_for_run(self) -> None:
        while self.pane.progress:
            await self.ask()

    async def ask(self, **wish: object) -> None:
        request = {
            "id": uuid4().hex,
            "sides": {"a": {"settings": {}, **wish}} if wish else {},
            "has": [self.pane.cloud_id, self.pane.scene_id],
        }
        widgets = self._rerun.rerun_script.widget_states.widgets
        del widgets[:]
        widgets.add(id=self._widget, json_value=json.dumps({"request": request}))
        await self._exchange(request["id"])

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
            elif element.HasField("bidi_component"):
                self._widget, state.fragment_id = element.bidi_component.id, message.delta.fragment_id
                data = element.bidi_component.bytes
                header = msgspec.json.decode(data[4 : 4 + struct.unpack_from("<I", data)[0]], type=_Message)
                if header.answers == request_id:
                    self.pane = header.panes[0]
                    return


@asynccontextmanager
async def student(server: Server, page: str, query: str) -> AsyncIterator[Student]:
    address = f"ws://127.0.0.1:{server.port}/_stcore/stream"
    async with connect(address, max_size=None, proxy=None, compression=None) as socket:
        arrived = Student(socket, page, query)
        await arrived.arrive()
        yield arrived

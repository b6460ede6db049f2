"""The routes by which files travel, and what the other routes need to wait for a task."""

import asyncio
import re
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from io import BytesIO

from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response, StreamingResponse

from clustering.data.limits import MAX_BYTES
from clustering.errors import InputError
from clustering.server.files import FILES, File
from clustering.server.memory import counted
from clustering.server.tasks import REPORT_SECONDS, Task
from clustering.ui.sessions import SESSIONS, close

CHUNK_BYTES = 1 << 19
SILENT_SECONDS = 60  # after which an upload's memory is taken back
_RANDOM_ID = re.compile("[0-9a-f]{32}")
# "identity" keeps Streamlit from compressing them anew for each visitor.
PRIVATE = {"Cache-Control": "no-store", "Content-Disposition": "attachment", "Content-Encoding": "identity"}


class TooLargeError(Exception):
    """A request's body is over its limit, or does not say how long it is."""


async def finish[Result](request: Request, work: Callable[[], Result], memory: int = 0) -> Result:
    """The result of background work, which stops if the browser hangs up. Read the request's body first."""
    task = Task(work, memory, in_background=True)
    while not await is_done(task):
        if await request.is_disconnected():
            raise ClientDisconnect
    return task.result()


async def is_done[Result](task: Task[Result]) -> bool:
    """Wait a moment for the task, and return whether it is done."""
    done, loop = asyncio.Event(), asyncio.get_running_loop()
    task.outcome.add_done_callback(lambda outcome: loop.call_soon_threadsafe(done.set))
    with suppress(TimeoutError):
        await asyncio.wait_for(done.wait(), REPORT_SECONDS)
    return done.is_set()


async def read_body(request: Request, most_bytes: int) -> bytes:
    """Read a request's body, once the queue has memory for it."""
    length = request.headers.get("Content-Length", "")
    if not length.isdecimal() or int(length) > most_bytes:
        raise TooLargeError
    room = Task(lambda: counted(BytesIO(), int(length)), int(length), loads_data=True)
    while not await is_done(room):
        pass
    body, chunks = room.result(), request.stream()
    try:
        while chunk := await asyncio.wait_for(anext(chunks), SILENT_SECONDS):
            body.write(chunk)
    except TimeoutError:
        raise ClientDisconnect from None
    return body.getvalue()


def send_bytes(content: bytes, media_type: str = "application/octet-stream") -> Response:
    """In chunks, so that a class that wants the same bytes does not each hold a copy in its socket."""

    async def chunks() -> AsyncIterator[bytes]:
        for start in range(0, len(content), CHUNK_BYTES):
            yield content[start : start + CHUNK_BYTES]

    return StreamingResponse(chunks(), 200, PRIVATE | {"Content-Length": str(len(content))}, media_type)


async def send_file(request: Request) -> Response:
    file = FILES.get(request.path_params["id"])
    if file is None:
        return Response(status_code=204)
    return send_bytes(file.content if file.is_made else await finish(request, lambda: file.content))


async def receive_file(request: Request) -> Response:
    session, id = SESSIONS.get(request.headers.get("X-Session", "")), request.path_params["id"]
    if session is None or not _RANDOM_ID.fullmatch(id):
        return Response(status_code=404)
    content = await read_body(request, MAX_BYTES)
    session.received[id] = FILES.get(id) or File(content, id)
    return Response(status_code=204)


async def forget_browser(request: Request) -> Response:
    """Ends the sessions of all its tabs, open or closed."""
    browser = request.headers.get("X-Browser", "")
    for session in list(SESSIONS.values()):
        if session.browser == browser:
            close(session)
    return Response(status_code=204)


def explain_failure(request: Request, error: Exception) -> Response:
    if isinstance(error, InputError):
        language = "zh" if request.query_params.get("language") == "zh" else "en"
        return PlainTextResponse(error.message(language), 503)
    return Response(status_code=413 if isinstance(error, TooLargeError) else 400)

"""Answers the player's tabs over a connection of their own, so that a slider never waits behind them."""

import asyncio
import base64
from collections.abc import AsyncIterator, Callable
from typing import Any

from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from clustering.errors import InputError
from clustering.locales import LANGUAGES, fill, texts
from clustering.pauses import pause
from clustering.server.tasks import Task
from clustering.tabs.answers import Answer, Note, Question, Tab
from clustering.tabs.offered import tabs_of
from clustering.ui.packing import pack
from clustering.ui.runs import ON_SCREEN

SILENT_SECONDS = 1  # before a tab that has nothing to show says why


async def answer_question(request: Request) -> Response:
    """A stream of answers, which stops when the browser hangs up. Only its own tab knows a run's id."""
    run = ON_SCREEN.get(request.path_params["run"])
    tab = tabs_of(run.job.algorithm).get(request.path_params["tab"]) if run else None
    query = request.query_params
    if not (run and tab):
        return Response(status_code=204)  # tells the browser not to try again
    try:
        step, points = int(query.get("step", 0)), tuple(map(int, query.getlist("point")[-2:]))
    except ValueError:
        return Response(status_code=400)
    in_range = 0 <= step < len(run.scene.timeline.frames) and all(
        0 <= at < len(run.job.cloud) for at in points
    )
    if not in_range or query.get("language") not in LANGUAGES:
        return Response(status_code=400)
    beside = ON_SCREEN.get(query.get("other", ""))
    other = Question(beside.job, beside.scene, beside.colors) if beside else None
    events = _events(tab, Question(run.job, run.scene, run.colors, step, points, other), query["language"])
    return StreamingResponse(events, media_type="text/event-stream", headers={"Cache-Control": "no-store"})


async def _events(tab: Tab, question: Question, language: str) -> AsyncIterator[bytes]:
    events: asyncio.Queue[bytes | None] = asyncio.Queue()
    loop = asyncio.get_running_loop()

    def send(event: bytes | None) -> None:
        loop.call_soon_threadsafe(events.put_nowait, event)

    def note(words: str, progress: float | None = None) -> bytes:
        return _event(Answer([Note([words])], progress), {})

    memory = sum(tab.memory(each.job) for each in (question, question.other) if each)
    task = Task(lambda: _answer(tab, question, language, send), memory, in_background=True)
    task.outcome.add_done_callback(lambda outcome: send(None))
    try:
        has_answered = False
        while True:
            try:
                if (event := await asyncio.wait_for(events.get(), SILENT_SECONDS)) is None:
                    break
                has_answered = True
                yield event
            except TimeoutError:
                if not has_answered:
                    progress = task.progress
                    yield note(fill(f"server.{progress.state}", language, progress._asdict()), 0)
        task.result()
    except InputError as problem:
        yield note(problem.message(language))
    finally:
        del task  # which stops it, even if a traceback keeps these variables


def _answer(tab: Tab, question: Question, language: str, send: Callable[[bytes], None]) -> None:
    words = {topic: texts(topic, language) for topic in tab.topics}
    for answer in tab.answer(question):
        send(_event(answer, words))
        pause()


def _event(answer: Answer, words: dict[str, Any]) -> bytes:
    return b"data: " + base64.b64encode(pack({"answer": answer, "texts": words})) + b"\n\n"

"""Answers the player's tabs over a connection of their own, so that a slider never waits behind them."""

import base64
from collections.abc import Iterator
from typing import Any

from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from clustering.errors import InputError
from clustering.insights import TABS
from clustering.insights.answers import Answer, Note, Question, Tab
from clustering.locales import LANGUAGES, texts
from clustering.practice.predict import PREDICT
from clustering.ui.packing import pack
from clustering.ui.runs import ON_SCREEN

ANSWERED = TABS | {PREDICT.name: PREDICT}


def answer_question(request: Request) -> Response:
    """A stream of answers, which stops when the browser hangs up. Only its own tab knows a run's id."""
    run, tab = ON_SCREEN.get(request.path_params["run"]), ANSWERED.get(request.path_params["tab"])
    query = request.query_params
    if not (run and tab and tab.suits(run.job.algorithm)):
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


def _events(tab: Tab, question: Question, language: str) -> Iterator[bytes]:
    words = {topic: texts(topic, language) for topic in tab.topics}
    try:
        for answer in tab.answer(question):
            yield _event(answer, words)
    except InputError as problem:
        yield _event(Answer([Note([problem.message(language)])]), words)


def _event(answer: Answer, words: dict[str, Any]) -> bytes:
    return b"data: " + base64.b64encode(pack({"answer": answer, "texts": words})) + b"\n\n"

"""What the server does besides running pages: serving the player, and warming up."""

import asyncio
import gc
import threading
import time
import zlib
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from pathlib import Path

import streamlit as st
from starlette.responses import FileResponse
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from streamlit import net_util

from clustering.catalog import ALGORITHMS, HEADLINE
from clustering.catalog.algorithm import Algorithm
from clustering.images.palette import MOST_COLORS, find_palette
from clustering.images.photo import SAMPLE_FILE, open_photo
from clustering.insights import TABS
from clustering.insights.answers import Question
from clustering.ui.exports import export_gif, export_html
from clustering.ui.figures import send_picture
from clustering.ui.first_page import send_first_page
from clustering.ui.message import describe_run
from clustering.ui.offline_page import PLAYER, PLOTLY
from clustering.ui.questions import answer_question
from clustering.ui.runs import Run, Runs
from clustering.ui.seats import keep_tidy
from clustering.ui.visitor import Visitor

FIRST_PICTURE_SECONDS = 4
COLLECTOR_THRESHOLDS = (50_000, 10, 10)  # a run makes thousands of small objects, and hardly any cycles
# The path changes with the player's code, so a browser never mixes cached and new modules.
ASSETS = f"player-{zlib.crc32(b''.join(map(Path.read_bytes, sorted(PLAYER.iterdir())))):x}"


def routes(pages: Iterable[str]) -> list[BaseRoute]:
    base = "/".join(["", *filter(None, [st.get_option("server.baseUrlPath").strip("/")])])
    root = f"{base}/{ASSETS}"
    return [
        *(Route(f"{base}/{page}", send_first_page) for page in ("", *pages)),
        Route(f"{root}/plotly.min.js", lambda request: FileResponse(PLOTLY)),
        Route(f"{root}/ask/{{run}}/{{tab}}", answer_question),
        Route(f"{root}/picture/{{id}}", send_picture),
        Route(f"{root}/export/{{run}}/html", export_html),
        Route(f"{root}/export/{{run}}/gif", export_gif, methods=["POST"]),
        Mount(root, StaticFiles(directory=PLAYER)),
    ]


def stay_offline() -> None:
    """Streamlit asks a web service for this machine's public address, and has no setting to stop that."""
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    """Compile the kernels while the browser is still loading, and free memory as visitors go."""
    gc.set_threshold(*COLLECTOR_THRESHOLDS)
    threading.Thread(target=_run_every_algorithm, daemon=True).start()
    tidying = asyncio.create_task(keep_tidy())
    yield
    tidying.cancel()


def _run_every_algorithm() -> None:
    runs = [_opening_run(algorithm) for algorithm in HEADLINE]
    time.sleep(FIRST_PICTURE_SECONDS)  # the rest can wait until the first visitor has a picture
    runs += [_opening_run(algorithm) for algorithm in ALGORITHMS.values() if algorithm not in HEADLINE]
    for run in runs[: len(HEADLINE)]:
        question = Question(run.job, run.scene, run.colors, len(run.scene.timeline.frames) - 1, points=(0, 1))
        for tab in (tab for tab in TABS.values() if tab.suits(run.job.algorithm)):
            list(tab.answer(question))
    list(find_palette(open_photo(SAMPLE_FILE.read_bytes()), MOST_COLORS))  # so many need kernels of their own
    gc.freeze()


def _opening_run(algorithm: Algorithm) -> Run:
    visitor = Visitor()
    run = Runs().run(visitor.job(algorithm))
    describe_run(run, visitor)
    gc.freeze()  # or each full collection walks the compiler's objects, and a slider stutters
    return run

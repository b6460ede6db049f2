"""What the server does besides running pages: its routes, and its start and end."""

import asyncio
import gc
import os
import signal
import socket
import sys
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager

import streamlit as st
from starlette.requests import ClientDisconnect
from starlette.routing import BaseRoute, Route

from clustering.errors import InputError
from clustering.export.gif import BadFramesError
from clustering.server.memory import BUDGET_VARIABLE, DEFAULT_GIGABYTES
from clustering.server.scheduler import SCHEDULER
from clustering.ui.assets import ASSETS, send_asset
from clustering.ui.exports import export_gif, export_html
from clustering.ui.figures import send_picture
from clustering.ui.first_page import send_first_page
from clustering.ui.questions import answer_question
from clustering.ui.sessions import clean_up_regularly, free_some
from clustering.ui.transfers import TooLargeError, explain_failure, forget_browser, receive_file, send_file
from clustering.ui.warm_up import start_warm_up

SWITCH_SECONDS = 0.002  # a request passes between threads many times, and waits this long for a task at each
OBJECTS_BETWEEN_COLLECTIONS = (
    50_000  # a run makes thousands, and no cycles: the default searches them in vain
)
FAILURES = dict.fromkeys([InputError, TooLargeError, BadFramesError, ClientDisconnect], explain_failure)


def routes(pages: Iterable[str]) -> list[BaseRoute]:
    base = "/".join(["", *filter(None, [st.get_option("server.baseUrlPath").strip("/")])])
    root = f"{base}/{ASSETS}"
    return [
        *(Route(f"{base}/{page}", send_first_page) for page in ("", *pages)),
        Route(f"{root}/ask/{{run}}/{{tab}}", answer_question),
        Route(f"{root}/picture/{{id}}", send_picture),
        Route(f"{root}/export/{{run}}/html", export_html),
        Route(f"{root}/export/{{run}}/gif", export_gif, methods=["POST"]),
        Route(f"{root}/file/{{id}}", send_file),
        Route(f"{root}/file/{{id}}", receive_file, methods=["PUT"]),
        Route(f"{root}/forget", forget_browser, methods=["POST"]),
        Route(f"{root}/{{name:path}}", send_asset),
    ]


def send_without_delay() -> None:
    """Without uvloop, as on Windows, an answer could wait 40 ms in the socket (Nagle's algorithm).

    asyncio turns that off only if a socket names its protocol, which Streamlit's does not.
    """

    def set_no_delay(connection: socket.socket) -> None:
        if connection.family in (socket.AF_INET, socket.AF_INET6) and connection.type == socket.SOCK_STREAM:
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    asyncio.base_events._set_nodelay = set_no_delay  # type: ignore[attr-defined]


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    # The browsers have all the work, so there is nothing to finish: the process just ends.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.SIG_DFL)
    sys.setswitchinterval(SWITCH_SECONDS)
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    SCHEDULER.budget = 1e9 * float(os.environ.get(BUDGET_VARIABLE, DEFAULT_GIGABYTES))
    SCHEDULER.free_some = free_some
    start_warm_up()
    cleaning = asyncio.create_task(clean_up_regularly())
    yield
    cleaning.cancel()

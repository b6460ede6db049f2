"""The real server, without a browser."""

import asyncio
import gzip
import signal
import subprocess
import sys
from http.client import HTTPConnection

import psutil
import pytest

from benchmarks.real_app import COMMAND, ROOT, serve
from benchmarks.student import student
from clustering.ui.assets import ASSETS
from clustering.ui.offline_page import PLOTLY

LONG = "sample=uniform&size=200000&k=100&max_iter=1000&tol=0"


@pytest.fixture(scope="module")
def small_server():
    with serve([*COMMAND[:-1], "--memory", "1", COMMAND[-1]]) as server:
        yield server


def ask(server, method, path, body=None, **headers):
    connection = HTTPConnection("127.0.0.1", server.port)
    connection.request(method, f"/{ASSETS}/{path}", body, headers)
    return connection.getresponse()


def test_plotly_is_compressed_and_may_be_kept(small_server):
    answer = ask(small_server, "GET", PLOTLY.name, **{"Accept-Encoding": "gzip"})
    assert "immutable" in answer.headers["Cache-Control"]
    assert gzip.decompress(answer.read()) == PLOTLY.read_bytes()


def test_a_file_is_taken_only_from_a_session(small_server):
    assert ask(small_server, "PUT", f"file/{'a' * 32}", b"1,2").status == 404
    assert ask(small_server, "GET", f"file/{'a' * 32}").status == 204


def test_a_run_over_the_budget_is_told_why_and_a_smaller_one_is_served(small_server):
    async def visit():
        async with student(small_server, "gaussian_mixture", "sample=uniform&size=900000&k=100") as one:
            assert "the server may use 1 GB" in one.pane.problems[0]
            await one.move(k=1)
            assert (one.pane.problems, bool(one.pane.run_id)) == ([], True)

    asyncio.run(visit())


@pytest.mark.skipif(sys.platform == "win32", reason="a signal cannot be sent to one process there")
def test_ctrl_c_ends_the_server_without_waiting_for_a_sweep():
    async def interrupt(server):
        async with student(server, "gaussian_mixture", LONG.replace("k=100", "k=1")) as one:
            sweep = ask(server, "GET", f"ask/{one.pane.run_id}/choose_k?language=en")
            sweep.readline()  # and minutes of work are still to come
            process = psutil.Process(server.pid)
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == -signal.SIGINT

    with serve() as server:
        asyncio.run(interrupt(server))


def test_answers_do_not_wait_in_the_socket_without_uvloop():
    script = """
import asyncio, socket, app
from streamlit.web.server.starlette.starlette_server import _bind_socket

async def main():
    accepted, listening = asyncio.Queue(), _bind_socket("127.0.0.1", 0, 1)
    await asyncio.start_server(lambda reader, writer: accepted.put_nowait(writer), sock=listening)
    with socket.create_connection(listening.getsockname()):
        writer = await accepted.get()
        print(bool(writer.get_extra_info("socket").getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)))

asyncio.run(main())
"""
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).strip() == "True"

"""The real server and a real browser, for the benchmarks and the tests."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import psutil
from playwright.sync_api import Browser, Page, ViewportSize, sync_playwright

ROOT = Path(__file__).parent.parent
PROJECTOR: ViewportSize = {"width": 1366, "height": 768}
COMMAND = (sys.executable, "-c", "from clustering.cli import main; main()", "--port")
QUIET_SECONDS = 5  # longer than the pause in the server's warm-up
_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")


class Server(NamedTuple):
    url: str
    port: int
    pid: int


def find_chromium() -> str | None:
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, _BROWSERS)), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium(), args=["--disable-gpu"])


@contextmanager
def serve(
    command: Sequence[str] = COMMAND, folder: Path = ROOT, env: Mapping[str, str] = {}
) -> Iterator[Server]:
    """Run `command`, which ends with its flag for the port, until the block ends."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with subprocess.Popen(
        [*command, str(port)], cwd=folder, env={**os.environ, **env}, stdout=subprocess.DEVNULL
    ) as process:
        try:
            while not _is_listening(port):
                if process.poll() is not None:
                    raise RuntimeError("The server stopped before it listened.")
                time.sleep(0.02)
            yield Server(f"http://127.0.0.1:{port}", port, process.pid)
        finally:
            process.kill()


@contextmanager
def warm_server() -> Iterator[Server]:
    """One that has finished compiling, or loading what it compiled before."""
    with serve() as server:
        while psutil.Process(server.pid).cpu_percent(QUIET_SECONDS) > 2:
            pass
        yield server


def wait_for_picture(page: Page) -> None:
    """Until every request is answered, and the answer is drawn."""
    page.wait_for_selector("[data-testid=player][data-step][aria-busy=false]", timeout=90_000)
    page.evaluate("new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))")


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0

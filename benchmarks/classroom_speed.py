"""Sixty students on one server, alone and beside heavy jobs; and the server's memory as they come and go."""

import asyncio
import base64
import itertools
import random
import struct
import time
from contextlib import AsyncExitStack
from io import BytesIO

import numpy as np
import psutil
from PIL import Image, ImageDraw

from benchmarks.real_app import Server, warm_server
from benchmarks.student import Student, student
from benchmarks.timing import print_table
from clustering.export.gif import MOST_FRAMES
from clustering.timeline.colors import PALETTES

STUDENTS, PAUSE_SECONDS, CLASS_SECONDS, HEAVY_SECONDS = 60, 3, 60, 20
SWEEP_COUNTS = (5, STUDENTS)
MOVES = 2000
LEAVING_SECONDS = 16
# (page, slider, sample), dealt out to the students in turn
PAGES = [
    ("kmeans", "k", "blobs"),
    ("dbscan", "eps", "smiley"),
    ("kmedoids", "k", "blobs"),
    ("agnes", "k", "blobs"),
    ("gaussian_mixture", "k", "stretched"),
    ("dbscan", "min_pts", "moons"),
    ("diana", "k", "blobs"),
    ("lvq", "prototypes", "moons"),
    ("mean_shift", "bandwidth", "blobs"),
    ("bisecting_kmeans", "k", "blobs"),
]
SWEPT = [page for page, slider, _ in PAGES if slider == "k"]
# (name, page, query): they strain the cores, the interpreter and the connection.
# Each is begun again with another seed whenever it ends.
HEAVY_JOBS = [
    (
        "a mixture of 100 on 1,000,000 points",
        "gaussian_mixture",
        "sample=uniform&size=1000000&k=100&max_iter=1000&tol=0",
    ),
    (
        "50 genetic k-means restarts at k = 100",
        "kmeans",
        "sample=uniform&size=3000&k=100&restarts=50&init=genetic",
    ),
    ("k-means on 1,000,000 points", "kmeans", "sample=uniform&size=1000000&k=15"),
]


def _megabytes(server: Server) -> str:
    return f"{psutil.Process(server.pid).memory_info().rss / 1e6:,.0f}"


async def _follow_class(server: Server, number: int, times: list[float]) -> None:
    page, slider, sample = PAGES[number % len(PAGES)]
    chance = random.Random(number)
    await asyncio.sleep(chance.uniform(0, PAUSE_SECONDS))
    async with student(server, page, f"sample={sample}&size=1000&sample_seed={number}") as one:
        track = next(each["slider"] for each in one.pane.controls if each["name"] == slider)
        stops = [f"{stop:.6g}" for stop in np.arange(track["min"], track["max"], track["step"])]
        value = None
        while True:
            start = time.perf_counter()
            value = chance.choice([stop for stop in stops if stop != value])
            await one.move(**{slider: value})
            times.append(taken := time.perf_counter() - start)
            if not one.pane.run_id:
                raise RuntimeError(f"{page} gave no run: {one.pane.problems}")
            await asyncio.sleep(PAUSE_SECONDS - taken)


async def _run_heavy(server: Server, page: str, query: str) -> None:
    async with student(server, page, query) as one:
        for seed in itertools.count(1):
            await one.move(seed=seed)


async def _sweep(one: Student) -> None:
    answers = await one.fetch(f"ask/{one.pane.run_id}/choose_k?language=en")
    if b'"progress":null' not in base64.b64decode(answers.rpartition(b"data: ")[2].split()[0]):
        raise RuntimeError("A sweep did not reach its end.")


async def _open_choose_k(server: Server, count: int, times: list[float]) -> list[str]:
    """In further tabs, all at once. Each has data of its own, so that none shares another's work."""
    async with AsyncExitStack() as stack:
        tabs = [
            await stack.enter_async_context(
                student(server, page, f"sample=blobs&size=1000&sample_seed={seed}")
            )
            for seed, page in zip(range(100 * count, 101 * count), itertools.cycle(SWEPT), strict=False)
        ]
        times.clear()
        start = time.perf_counter()
        await asyncio.gather(*map(_sweep, tabs))
        return _figures(time.perf_counter() - start, times, [_megabytes(server)])


def _gif_frames() -> bytes:
    """As many as the player sends at most, of a slide's size, with thousands of smooth dots."""
    chance, body = random.Random(0), b""
    large = Image.new("RGB", (2560, 1440), "white")
    for _ in range(MOST_FRAMES):
        for _ in range(50):
            place = (chance.uniform(0, 2560), chance.uniform(0, 1440))
            ImageDraw.Draw(large).circle(place, 7, chance.choice(PALETTES["light"]))
        large.reduce(2).save(png := BytesIO(), "PNG", compress_level=1)
        body += struct.pack("<II", png.tell(), 100) + png.getvalue()
    return body


async def _export_gifs(server: Server, frames: bytes) -> None:
    async with student(server, "kmeans", "") as one:
        while True:
            await one.fetch(f"export/{one.pane.run_id}/gif", "POST", frames)


def _figures(seconds: float, times: list[float], memory: list[str]) -> list[str]:
    milliseconds = [f"{1000 * each:,.0f} ms" for each in np.percentile(times, [50, 95, 100])]
    return [f"{seconds:.0f} s", f"{len(times):,}", *milliseconds, ", ".join(memory)]


async def _watch(server: Server, seconds: int, times: list[float]) -> list[str]:
    """Figures for the moves that are answered from now on."""
    times.clear()
    memory = []
    for _ in range(4):
        await asyncio.sleep(seconds / 4)
        memory.append(_megabytes(server))
    return _figures(seconds, times, memory)


async def _hold_class(server: Server) -> list[list[str]]:
    """An error for any student ends the benchmark."""
    times: list[float] = []
    frames = _gif_frames()
    async with asyncio.TaskGroup() as group:
        students = [group.create_task(_follow_class(server, number, times)) for number in range(STUDENTS)]
        rows = [["The class alone, from its arrival", *await _watch(server, CLASS_SECONDS, times)]]
        for name, page, query in HEAVY_JOBS:
            job = group.create_task(_run_heavy(server, page, query))
            rows.append([f"Beside {name}", *await _watch(server, HEAVY_SECONDS, times)])
            job.cancel()
        for count in SWEEP_COUNTS:
            figures = await _open_choose_k(server, count, times)
            rows.append([f"While {count} open Choose k, until the last sweep ends", *figures])
        exports = [group.create_task(_export_gifs(server, frames)) for _ in range(2)]
        rows.append(["Beside 2 GIF exports", *await _watch(server, HEAVY_SECONDS, times)])
        for each in (*students, *exports):
            each.cancel()
    await asyncio.sleep(LEAVING_SECONDS)
    return [*rows, ["After all have left", f"{LEAVING_SECONDS} s", "", "", "", "", _megabytes(server)]]


async def _keep_moving(server: Server) -> list[str]:
    memory = [_megabytes(server)]
    async with student(server, "kmeans", "sample=blobs&size=5000") as one:
        for move in range(1, MOVES + 1):
            await one.move(k=2 + move % 14, seed=move)
            if move % (MOVES // 4) == 0:
                memory.append(_megabytes(server))
    return memory


def main() -> None:
    with warm_server() as server:
        print_table(
            "The server's memory in MB, as one visitor moves a slider",
            [f"{moves:,} moves" for moves in range(0, MOVES + 1, MOVES // 4)],
            [asyncio.run(_keep_moving(server))],
        )
        print_table(
            f"{STUDENTS} students, each moving a slider every {PAUSE_SECONDS} s on 1,000 points",
            ["When", "For", "Moves", "Median", "95th percentile", "Slowest", "Server's MB at each quarter"],
            asyncio.run(_hold_class(server)),
        )

"""Sixty students on one server, alone and beside heavy jobs; and the server's memory as they come and go."""

import asyncio
import itertools
import random
import time
from collections.abc import Iterator

import numpy as np
import psutil

from benchmarks.real_app import Server, warm_server
from benchmarks.student import student
from benchmarks.timing import print_table

STUDENTS, PAUSE_SECONDS, CLASS_SECONDS, HEAVY_SECONDS = 60, 3, 300, 40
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
# (what it strains, page, query). Each is begun again with another seed whenever it ends.
HEAVY_JOBS = [
    ("both cores", "gaussian_mixture", "sample=uniform&size=1000000&k=30&max_iter=1000&tol=0"),
    ("the interpreter", "kmeans", "sample=uniform&size=3000&k=100&restarts=50&init=genetic"),
    ("the connection", "kmeans", "sample=uniform&size=1000000&k=15"),
]


def _megabytes(server: Server) -> str:
    return f"{psutil.Process(server.pid).memory_info().rss / 1e6:,.0f}"


async def _follow_class(server: Server, number: int, until: float, times: list[float]) -> None:
    page, slider, sample = PAGES[number % len(PAGES)]
    chance = random.Random(number)
    await asyncio.sleep(chance.uniform(0, PAUSE_SECONDS))
    async with student(server, page, f"sample={sample}&size=1000&sample_seed={number}") as one:
        track = next(each["slider"] for each in one.pane["controls"] if each["name"] == slider)
        stops = [f"{stop:.6g}" for stop in np.arange(track["min"], track["max"], track["step"])]
        value = None
        while (start := time.perf_counter()) < until:
            value = chance.choice([stop for stop in stops if stop != value])
            await one.move(**{slider: value})
            times.append(time.perf_counter() - start)
            if not one.pane["runId"]:
                raise RuntimeError(f"{page} gave no run: {one.pane['problems']}")
            await asyncio.sleep(PAUSE_SECONDS - times[-1])


async def _run_heavy(server: Server, page: str, query: str) -> None:
    async with student(server, page, query) as one:
        for seed in itertools.count(1):
            await one.move(seed=seed)


async def _hold_class(server: Server, seconds: int, heavy: tuple[str, ...] = ()) -> list[str]:
    times: list[float] = []
    memory = []
    async with asyncio.TaskGroup() as group:
        until = time.perf_counter() + seconds
        for number in range(STUDENTS):
            group.create_task(_follow_class(server, number, until, times))
        jobs = [group.create_task(_run_heavy(server, *heavy))] if heavy else []
        for _ in range(4):
            await asyncio.sleep(seconds / 4)
            memory.append(_megabytes(server))
        for job in jobs:
            job.cancel()
    milliseconds = [f"{1000 * each:,.0f} ms" for each in np.percentile(times, [50, 95, 100])]
    await asyncio.sleep(LEAVING_SECONDS)
    return [f"{seconds} s", f"{len(times):,}", *milliseconds, ", ".join(memory), _megabytes(server)]


def _classes(server: Server) -> Iterator[list[str]]:
    yield ["nobody", *asyncio.run(_hold_class(server, CLASS_SECONDS))]
    for strain, page, query in HEAVY_JOBS:
        yield [f"a job that fills {strain}", *asyncio.run(_hold_class(server, HEAVY_SECONDS, (page, query)))]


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
            [
                "Beside",
                "For",
                "Moves",
                "Median",
                "95th percentile",
                "Slowest",
                "MB at each quarter",
                "MB after",
            ],
            _classes(server),
        )

"""The server's peak memory when visitors ask for more than its budget, and how each of them is answered."""

import asyncio
import time

import numpy as np
import pandas as pd
import psutil

from benchmarks.real_app import Server, warm_server
from benchmarks.student import RefusedError, student
from benchmarks.timing import print_table

UPLOAD_BYTES = 145_000_000
MIXTURES = "a=gaussian_mixture&b=gaussian_mixture&a.k=100&b.k=100&a.max_iter=3&b.max_iter=3"


def _large_table() -> bytes:
    rows = pd.DataFrame(np.random.default_rng(0).normal(size=(50_000, 10)).round(5)).add_prefix("x")
    header, _, body = rows.to_csv(index=False).encode().partition(b"\n")
    body *= UPLOAD_BYTES // len(body) + 1
    return header + b"\n" + body[: body.rindex(b"\n", 0, UPLOAD_BYTES) + 1]


async def _crowd(server: Server, page: str, queries: list[str], upload: bytes) -> list[str]:
    """Everybody stays until the last has been answered."""
    process, peak, answered = psutil.Process(server.pid), 0, asyncio.Barrier(len(queries))

    async def visit(query: str) -> bool:
        try:
            async with student(server, page, query) as one:
                if upload:
                    await one.upload("large.csv", upload)
                await answered.wait()
                problems = [problem for pane in one.panes for problem in pane.problems]
                if problems and "memory" not in problems[0]:
                    raise RuntimeError(problems[0])
                return not problems
        except RefusedError:
            await answered.wait()
            return False

    start, visits = time.perf_counter(), asyncio.gather(*map(visit, queries))
    while not visits.done():
        peak = max(peak, process.memory_info().rss)
        await asyncio.sleep(0.01)
    served = sum(visits.result())
    return [
        str(served),
        str(len(queries) - served),
        f"{time.perf_counter() - start:.0f} s",
        f"{peak / 1e6:,.0f}",
    ]


def _measure(name: str, page: str, queries: list[str], upload: bytes) -> list[str]:
    with warm_server() as server:
        return [name, *asyncio.run(_crowd(server, page, queries, upload))]


def main() -> None:
    million = "sample=blobs&size=1000000"
    cases: list[tuple[str, str, list[str], bytes]] = [
        ("60 follow one link to DBSCAN on 1,000,000 points", "dbscan", [million] * 60, b""),
        (
            "20 do so, each with a sample of their own",
            "dbscan",
            [f"{million}&sample_seed={n}" for n in range(20)],
            b"",
        ),
        (
            "3 compare two 100-part mixtures on 1,000,000 points",
            "compare",
            [f"{million}&{MIXTURES}&a.seed={n}&b.seed={n + 10}" for n in range(3)],
            b"",
        ),
        ("4 upload 145 MB each", "kmeans", [""] * 4, _large_table()),
    ]
    rows = (_measure(*case) for case in cases)
    print_table(
        "At the default budget of 4 GB", ["Visitors", "Served", "Told why not", "In", "Peak MB"], rows
    )

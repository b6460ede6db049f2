"""The app as a user meets it: starting, moving a slider and playing, in headless Chromium."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import Browser, Page

from benchmarks.inputs import AWKWARD, overlapping_blobs
from benchmarks.real_app import PROJECTOR, Server, chromium, serve, wait_for_picture, warm_server
from benchmarks.timing import print_table
from clustering.data.samples import SHAPES

MIXED = "numbers and categories"
# (page, slider, sample, points)
CASES = [
    *(
        (page, slider, sample, size)
        for size in (5_000, 100_000, 1_000_000)
        for page, slider, sample in [
            ("kmeans", "k", "blobs"),
            ("kmeans", "k", "uniform"),
            ("dbscan", "eps", "smiley"),
            ("dbscan", "min_pts", "smiley"),
        ]
    ),
    *(
        (page, slider, name, 100_000)
        for page, slider in [("kmeans", "k"), ("dbscan", "eps")]
        for name in AWKWARD
    ),
    ("bisecting_kmeans", "k", "blobs", 5_000),
    ("lvq", "prototypes", "moons", 5_000),
    ("gaussian_mixture", "k", "stretched", 5_000),
    ("mean_shift", "bandwidth", "blobs", 5_000),
    ("distances", "p", "uniform", 5_000),
    ("kmodes", "k", MIXED, 5_000),
    ("kprototypes", "k", MIXED, 5_000),
    ("compare", "k", "moons", 5_000),
    ("compare", "eps", "moons", 5_000),
    ("kmedoids", "k", "blobs", 1_000),
    ("agnes", "k", "blobs", 1_000),
    ("diana", "k", "blobs", 1_000),
    ("image", "k", "the photo", 273_280),
]
MOVES = 40
IN_THE_PAGE = Path(__file__).with_name("browser_moves.js")


def _open(browser: Browser, url: str) -> Page:
    page = browser.new_page(viewport=PROJECTOR)
    page.goto(url)
    wait_for_picture(page)
    return page


def _starts(browser: Browser) -> Iterator[list[str]]:
    for path in ("kmeans", "dbscan"):
        row = [path]
        with tempfile.TemporaryDirectory() as kernels:
            for _ in ("compiling", "compiled"):
                start = time.perf_counter()
                with serve(env={"NUMBA_CACHE_DIR": kernels}) as server:
                    _open(browser, f"{server.url}/{path}").close()
                    row.append(f"{time.perf_counter() - start:.1f} s")
                    _open(browser, f"{server.url}/dbscan").close()  # lets the warm-up finish
        yield row


def _mixed_table(size: int) -> pd.DataFrame:
    xy, rng = overlapping_blobs(size), np.random.default_rng(0)
    bands = (xy[:, [0, 1, 0, 1]] + rng.normal(0, 15, (size, 4))).clip(0, 99) // 20
    categories = pd.DataFrame(bands, columns=list("abcd")).map("band {}".format)
    return pd.DataFrame(xy, columns=["x", "y"]).join(categories)


def _upload(page: Page, table: pd.DataFrame) -> None:
    content = table.to_csv(index=False).encode()
    page.set_input_files("input[type=file]", {"name": "mine.csv", "mimeType": "text/csv", "buffer": content})
    page.wait_for_selector(f"[data-points='{len(table)}']")
    wait_for_picture(page)


def _interaction(
    browser: Browser, server: Server, path: str, slider: str, sample: str, size: int
) -> list[str]:
    page = _open(browser, f"{server.url}/{path}" + f"?sample={sample}&size={size}" * (sample in SHAPES))
    if sample == MIXED:
        _upload(page, _mixed_table(size))
    elif sample in AWKWARD:
        _upload(page, pd.DataFrame(AWKWARD[sample](size), columns=["x", "y"]))
    page.add_script_tag(path=IN_THE_PAGE)
    count = MOVES if size < 1_000_000 else MOVES // 2
    moves, empty_trips = page.evaluate(f"benchmark.moveSlider('{slider}', {count})")
    wait_for_picture(page)
    rate = page.evaluate("benchmark.play()")
    page.close()
    median, slow, empty = *np.percentile(moves, [50, 95]), np.percentile(empty_trips, 95)
    times = [f"{each:,.0f} ms" for each in (median, slow, empty)]
    return [path, slider, sample, f"{size:,}", *times, f"{slow / empty:.1f}×", f"{rate:.0f}"]


def _overview(browser: Browser, server: Server) -> list[str]:
    """Its slider is Streamlit's own, which reports on release. A move ends when every tile is drawn."""
    page = browser.new_page(viewport=PROJECTOR)
    page.goto(f"{server.url}/overview?sample=smiley&size=5000&k=1")
    page.wait_for_selector("[data-test-script-state=notRunning] a[href*='k=1']")
    page.add_script_tag(path=IN_THE_PAGE)
    moves = page.evaluate(f"benchmark.stepOverview({MOVES})")
    page.close()
    times = [f"{each:,.0f} ms" for each in np.percentile(moves, [50, 95])]
    return ["overview", "k", "smiley", "5,000", *times, "", "", ""]


def _interactions(browser: Browser) -> Iterator[list[str]]:
    with warm_server() as server:
        yield from (_interaction(browser, server, *case) for case in CASES)
        yield _overview(browser, server)


def main() -> None:
    with chromium() as browser:
        times = ["Median", "95th percentile", "Of an empty round trip", "Ratio"]
        header = ["Page", "Slider", "Data", "Points", *times, "Frames a second"]
        print_table("Slider to repaint, and playback", header, _interactions(browser))
        print_table("Start to first picture", ["Page", "First time, compiling", "Later"], _starts(browser))

"""The app as a user meets it: starting, moving a slider and playing, in headless Chromium."""

import tempfile
import time
from collections.abc import Iterator

import numpy as np
from playwright.sync_api import Browser, Page

from benchmarks.real_app import PROJECTOR, chromium, serve, wait_for_picture
from benchmarks.timing import print_table

# (page, slider, sample, points)
CASES = [
    *(
        (page, slider, sample, size)
        for size in (5_000, 100_000)
        for page, slider, sample in [
            ("kmeans", "k", "blobs"),
            ("kmeans", "k", "uniform"),
            ("dbscan", "eps", "smiley"),
            ("dbscan", "min_pts", "smiley"),
        ]
    ),
    ("kmeans", "k", "blobs", 1_000_000),
    ("dbscan", "eps", "smiley", 1_000_000),
    ("bisecting_kmeans", "k", "blobs", 5_000),
    ("lvq", "prototypes", "moons", 5_000),
    ("gaussian_mixture", "k", "stretched", 5_000),
    ("mean_shift", "bandwidth", "blobs", 5_000),
    ("distances", "p", "uniform", 5_000),
    ("kmedoids", "k", "blobs", 1_000),
    ("agnes", "k", "blobs", 1_000),
    ("diana", "k", "blobs", 1_000),
]
MOVES = 40
WARM_UP_SECONDS = 12  # with the kernels on disk; run the tests or the app once first

# Milliseconds from each input event until the frame that shows its run has been painted.
_MOVE_SLIDER = """async ([name, moves]) => {
    const player = document.querySelector("[data-testid=player]");
    const slider = player.querySelector(`[name=${name}]`);
    const times = [];
    for (let move = 0; times.length < moves; move++) {
        const [before, run] = [slider.value, player.dataset.run];
        const share = (move * 0.618034) % 1;  // visits the whole range evenly
        slider.value = Number(slider.min) + share * (slider.max - slider.min);
        if (slider.value === before) continue;
        const start = performance.now();
        slider.dispatchEvent(new Event("input"));
        await new Promise((drawn) => {
            const watch = new MutationObserver(() => player.dataset.run !== run && drawn(watch.disconnect()));
            watch.observe(player, { attributeFilter: ["data-run"] });
        });
        await new Promise((painted) => setTimeout(painted));
        times.push(performance.now() - start);
    }
    slider.dispatchEvent(new Event("change"));
    return times;
}"""

# Frames a second, when every frame takes a step. The run starts over if it ends too soon.
_PLAY = """async () => {
    const player = document.querySelector("[data-testid=player]");
    const press = (name) => player.querySelector(`[aria-label="${name}"]`).click();
    const start = performance.now();
    let frames = 0;
    for (; performance.now() - start < 2000; frames++) {
        press(player.dataset.step == player.dataset.steps - 1 ? "First step" : "Next step");
        await new Promise(requestAnimationFrame);
    }
    return (1000 * frames) / (performance.now() - start);
}"""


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


def _interactions(browser: Browser) -> Iterator[list[str]]:
    with serve() as server:
        time.sleep(WARM_UP_SECONDS)
        for path, slider, sample, size in CASES:
            page = _open(browser, f"{server.url}/{path}?sample={sample}&size={size}")
            median, slow = np.percentile(
                page.evaluate(_MOVE_SLIDER, [slider, MOVES if size < 1_000_000 else MOVES // 3]), [50, 95]
            )
            wait_for_picture(page)
            rate = page.evaluate(_PLAY)
            page.close()
            yield [path, slider, sample, f"{size:,}", f"{median:.0f} ms", f"{slow:.0f} ms", f"{rate:.0f}"]


def main() -> None:
    with chromium() as browser:
        header = ["Page", "Slider", "Sample", "Points", "Median", "95th percentile", "Frames a second"]
        print_table("Slider to repaint, and playback", header, _interactions(browser))
        print_table("Start to first picture", ["Page", "First time, compiling", "Later"], _starts(browser))

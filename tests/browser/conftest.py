import os
from urllib.parse import parse_qs, urlparse

import pytest
from playwright.sync_api import expect

from benchmarks.real_app import PROJECTOR, chromium, find_chromium, serve, wait_for_picture
from tests.browser.relay import Relay

expect.set_options(timeout=30_000)  # a slow machine is no fault


@pytest.fixture(scope="session")
def browser():
    if not find_chromium():
        advice = (
            "The browser tests need Chromium or Chrome. Install one (on Debian: apt install chromium), "
            "and put it on PATH or give its path in the CHROMIUM variable."
        )
        (pytest.fail if os.environ.get("CI") else pytest.skip)(advice)
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def server(browser):
    with serve() as server:
        yield server


@pytest.fixture
def relay(server):
    cable = Relay(server.port)
    yield cable
    cable.close()


class Tab:
    """One browser tab, used the way a person would."""

    def __init__(self, page):
        self.page = page
        self.player = page.get_by_test_id("player")
        self.sentence = page.get_by_test_id("sentence")
        self.summary = page.get_by_test_id("summary")
        self.problems = self.player.get_by_role("alert")

    def wait(self):
        wait_for_picture(self.page)

    def state(self, name):
        return int(self.player.get_attribute(f"data-{name}"))

    def query(self):
        return {name: values[0] for name, values in parse_qs(urlparse(self.page.url).query).items()}

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()
        self.wait()

    def box(self, name):
        return self.page.get_by_role("spinbutton", name=f"{name} value", exact=True)

    def type(self, name, value):
        self.box(name).fill(str(value))
        self.box(name).press("Enter")
        self.wait()

    def scrub(self, step):
        self.page.get_by_role("slider", name="Step").fill(str(step))
        self.wait()

    def go_to(self, title, menu=None):
        menu = self.page.get_by_text(
            menu or {"k-means": "Prototypes", "DBSCAN": "Density", "Lessons": "Teach"}[title], exact=True
        )
        menu.click()
        self.page.get_by_role("menuitem", name=title, exact=True).click()

    def choose(self, label, option):
        self.page.get_by_role("combobox", name=label).click()
        self.page.get_by_role("option", name=option, exact=True).click()

    def upload(self, content, name="mine.csv"):
        content = content.encode() if isinstance(content, str) else content
        file = {"name": name, "mimeType": "text/plain", "buffer": content}
        self.page.locator("input[type=file]").set_input_files(file)

    def view(self):
        """The axis ranges: left, right, bottom, top."""
        return self.page.evaluate(
            "['xaxis', 'yaxis'].flatMap((axis) => document.querySelector('.axes')._fullLayout[axis].range)"
        )

    def pixel_of(self, x, y):
        """Where Plotly's axes put a place, in the window."""
        left, right, bottom, top = self.view()
        area = self.page.locator(".nsewdrag").bounding_box()
        return (
            area["x"] + area["width"] * (x - left) / (right - left),
            area["y"] + area["height"] * (top - y) / (top - bottom),
        )

    def paint_at(self, x, y):
        """The point cloud's red, green, blue and opacity at a place."""
        return self.page.locator("canvas.cloud").evaluate(
            """(canvas, [x, y]) => {
                const { left, top } = canvas.getBoundingClientRect();
                const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
                copy.drawImage(canvas, 0, 0);
                return [...copy.getImageData(x - left, y - top, 1, 1).data];
            }""",
            self.pixel_of(x, y),
        )


@pytest.fixture(scope="session")
def profile(browser, tmp_path_factory):
    """A browser with a folder of its own keeps compiled scripts, which halves the time to load a page."""
    folder, options = tmp_path_factory.mktemp("profile"), {"viewport": PROJECTOR, "args": ["--disable-gpu"]}
    with browser.browser_type.launch_persistent_context(
        folder, executable_path=find_chromium(), **options
    ) as context:
        yield context


def forget_everything(profile, url):
    """All but its caches. Its first page stays blank, and keeps the browser open."""
    blank, *others = profile.pages
    for page in others:
        page.close()
    kinds = "cookies,local_storage,indexeddb"
    profile.new_cdp_session(blank).send("Storage.clearDataForOrigin", {"origin": url, "storageTypes": kinds})


@pytest.fixture
def visit(browser, profile, server):
    """Opens tabs. Whatever a test does, no script may fail or log an error, and no other host is asked."""
    pages, faults = [], []

    def open_tab(path, url=server.url, wait=True, may_log_errors=False, **options):
        # Each further tab is a stranger's, with storage of its own.
        is_plain = not (pages or options) and url == server.url
        page = (profile if is_plain else browser.new_context(viewport=PROJECTOR, **options)).new_page()
        pages.append(page)

        def check_host(request):
            if urlparse(request.url.removeprefix("blob:")).netloc != urlparse(url).netloc:
                faults.append(request.url)

        page.on("request", check_host)
        page.on("websocket", check_host)
        page.on("pageerror", faults.append)
        if not may_log_errors:
            page.on(
                "console", lambda line: line.type == "error" and faults.append((line.text, line.location))
            )
        page.goto(url + path)
        tab = Tab(page)
        if wait:
            tab.wait()
        return tab

    yield open_tab
    for context in (page.context for page in pages):
        for page in context.pages:
            faults += page.get_by_test_id("stException").all_inner_texts()
        if context is profile:
            forget_everything(profile, server.url)
        else:
            context.close()
    assert faults == []

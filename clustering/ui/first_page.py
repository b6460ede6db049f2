"""The HTML that a browser gets first: Streamlit's own, with settings that it reads from a host."""

from functools import cache
from importlib.resources import files

from starlette.requests import Request
from starlette.responses import HTMLResponse

from clustering.catalog import PAGES
from clustering.ui.assets import ASSETS
from clustering.ui.offline_page import PLOTLY
from clustering.ui.warm_up import expect_page

# Without the address, a link to a page first asks for the server under the page's path, and fails.
# The dialog would cover a run that can go on playing when the connection drops; page.css shows a note.
# The origin lets storage_component.js ask for the page to be run again.
_SETTINGS = """<script>window.__streamlit = {
    BACKEND_BASE_URL: new URL(".", location).href,
    HOST_CONFIG: { blockErrorDialogs: true, allowedOrigins: [location.origin] },
};</script>"""


async def send_first_page(request: Request) -> HTMLResponse:
    page = request.url.path.rpartition("/")[2]
    expect_page(page)
    return HTMLResponse(_html(has_player=page in PAGES), headers={"Cache-Control": "no-cache"})


@cache
def _html(has_player: bool) -> str:
    own = (files("streamlit") / "static" / "index.html").read_text(encoding="utf-8")
    early = f'<link rel="modulepreload" href="{ASSETS}/storage_component.js">'
    early += f'<link rel="preload" as="script" href="{ASSETS}/{PLOTLY.name}">' * has_player
    return own.replace("</head>", f"{_SETTINGS}{early}</head>")

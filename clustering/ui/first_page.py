"""The HTML that a browser gets first: Streamlit's own, with settings that it reads from a host."""

from functools import cache
from importlib.resources import files

from starlette.requests import Request
from starlette.responses import HTMLResponse

# Without the address, a link to a page first asks for the server under the page's path, and fails.
# The dialog would cover a run that can go on playing when the connection drops; page.css shows a note.
# The origin lets connection.js ask for the page to be run again.
_SETTINGS = """<script>window.__streamlit = {
    BACKEND_BASE_URL: new URL(".", location).href,
    HOST_CONFIG: { blockErrorDialogs: true, allowedOrigins: [location.origin] },
};</script>"""


async def send_first_page(request: Request) -> HTMLResponse:
    return HTMLResponse(_html(), headers={"Cache-Control": "no-cache"})


@cache
def _html() -> str:
    own = (files("streamlit") / "static" / "index.html").read_text(encoding="utf-8")
    return own.replace("</head>", f"{_SETTINGS}</head>")

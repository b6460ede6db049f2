"""The HTML that a browser gets first: Streamlit's own, with the player's largest files asked for early."""

from functools import cache

from starlette.requests import Request
from starlette.responses import HTMLResponse

from clustering.catalog import PAGES
from clustering.ui.assets import ASSETS
from clustering.ui.offline_page import PLOTLY
from clustering.ui.streamlit_internals import index_html
from clustering.ui.warm_up import expect_page


async def send_first_page(request: Request) -> HTMLResponse:
    page = request.url.path.rpartition("/")[2]
    expect_page(page)
    return HTMLResponse(_html(has_player=page in PAGES), headers={"Cache-Control": "no-cache"})


@cache
def _html(has_player: bool) -> str:
    early = f'<link rel="modulepreload" href="{ASSETS}/storage_component.js">'
    early += f'<link rel="preload" as="script" href="{ASSETS}/{PLOTLY.name}">' * has_player
    return index_html(early)

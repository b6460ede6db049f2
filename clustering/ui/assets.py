"""The player's files: how they are served, and how Streamlit's components load them."""

import gzip
import threading
import zlib
from collections.abc import Callable
from functools import cache
from importlib.metadata import version
from pathlib import Path

import streamlit as st
from starlette.requests import Request
from starlette.responses import Response

from clustering.ui.offline_page import PLAYER, PLOTLY

_TYPES = {".js": "text/javascript", ".css": "text/css"}
_FILES = {path.relative_to(PLAYER).as_posix(): path for path in PLAYER.rglob("*") if path.suffix in _TYPES}
_CODE = b"".join(name.encode() + path.read_bytes() for name, path in sorted(_FILES.items()))
_FILES[PLOTLY.name] = PLOTLY
# The path changes with the code, so a browser may keep each file for good.
ASSETS = f"player-{zlib.crc32(_CODE + version('plotly').encode()):x}"
_COMPRESSING = threading.Lock()


def send_asset(request: Request) -> Response:
    path = _FILES.get(request.path_params["name"])
    if path is None:
        return Response(status_code=404)
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    if "gzip" not in request.headers.get("Accept-Encoding", ""):
        return Response(path.read_bytes(), headers=headers, media_type=_TYPES[path.suffix])
    with _COMPRESSING:  # a class that arrives together must not each compress Plotly
        content = _compressed(path)
    return Response(content, headers=headers | {"Content-Encoding": "gzip"}, media_type=_TYPES[path.suffix])


@cache
def _compressed(path: Path) -> bytes:
    return gzip.compress(path.read_bytes(), 6, mtime=0)


def component(name: str) -> Callable[..., object]:
    """The component that the `mount` function of `player/NAME_component.js` draws."""
    # One import, and no top-level await in what it loads: WebKit fails on a second import meanwhile.
    loader = f"""
        const loading = import(new URL("{ASSETS}/{name}_component.js", document.baseURI));
        export default async (component) => (await loading).mount(component);
    """
    return st.components.v2.component(name, js=loader, isolate_styles=False)

"""The routes behind the Export menu. Only its own tab knows a run's id, and it is good while the run is."""

from anyio import CapacityLimiter, to_thread
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from clustering.locales import LANGUAGES
from clustering.ui.gif import MOST_BYTES, BadFramesError, encode_gif
from clustering.ui.offline_page import offline_page
from clustering.ui.opening import parse_opening
from clustering.ui.runs import ON_SCREEN

# A whole class may press the button at once, and each export holds much memory for a few seconds.
_WORKERS = CapacityLimiter(2)
_NOT_KEPT = {"Cache-Control": "no-store", "Content-Disposition": "attachment"}


async def export_html(request: Request) -> Response:
    run, language = ON_SCREEN.get(request.path_params["run"]), request.query_params.get("language", "")
    if run is None:
        return Response(status_code=404)
    opening, problems = parse_opening(request.query_params)
    if problems or language not in LANGUAGES:
        return Response(status_code=400)
    page = await to_thread.run_sync(offline_page, run, language, opening, limiter=_WORKERS)
    return Response(page, media_type="text/html", headers=_NOT_KEPT)


async def export_gif(request: Request) -> Response:
    if request.path_params["run"] not in ON_SCREEN:
        return Response(status_code=404)
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > MOST_BYTES:
                return Response(status_code=413)
        gif = await to_thread.run_sync(encode_gif, bytes(body), limiter=_WORKERS)
    except (BadFramesError, ClientDisconnect):
        return Response(status_code=400)
    return Response(gif, media_type="image/gif", headers=_NOT_KEPT)

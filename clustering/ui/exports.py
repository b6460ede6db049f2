"""The routes behind the Export menu. Only its own tab knows a run's id, and it is good while the run is."""

from starlette.requests import Request
from starlette.responses import Response

from clustering.export.gif import MEMORY_BYTES, MOST_BYTES, encode_gif
from clustering.locales import LANGUAGES
from clustering.ui.offline_page import offline_page
from clustering.ui.opening import parse_opening
from clustering.ui.runs import ON_SCREEN
from clustering.ui.transfers import finish, read_body, send_bytes

PAGE_COPIES = 5  # of the run, while it is packed, compressed and put in base64


async def export_html(request: Request) -> Response:
    run, language = ON_SCREEN.get(request.path_params["run"]), request.query_params.get("language", "")
    if run is None:
        return Response(status_code=404)
    opening, problems = parse_opening(request.query_params)
    if problems or language not in LANGUAGES:
        return Response(status_code=400)
    memory = PAGE_COPIES * (len(run.packed_scene.content) + run.job.cloud.xy.nbytes)
    page = await finish(request, lambda: offline_page(run, language, opening).encode(), memory)
    return send_bytes(page, "text/html")


async def export_gif(request: Request) -> Response:
    if request.path_params["run"] not in ON_SCREEN:
        return Response(status_code=404)
    frames = await read_body(request, MOST_BYTES)
    return send_bytes(await finish(request, lambda: encode_gif(frames), MEMORY_BYTES), "image/gif")

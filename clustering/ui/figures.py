"""Telling the player about a scene of figures, and handing it the picture for a step."""

from collections.abc import Sequence

import numpy as np
from starlette.requests import Request
from starlette.responses import Response

from clustering.data.cloud import EMPTY
from clustering.locales import texts
from clustering.timeline.colors import PALETTES
from clustering.timeline.figures import PICTURES, Figure
from clustering.timeline.scene import Scene
from clustering.ui.message import describe_cloud
from clustering.ui.protocol import Pane
from clustering.ui.transfers import finish
from clustering.ui.visitor import Visitor


def describe_figures(topic: str, scene: Scene, figures: Sequence[Figure], visitor: Visitor) -> Pane:
    """A pane like `describe_run`'s, with no points to plot. The page adds its controls and remarks."""
    own = texts(topic, visitor.language)
    return {
        "topic": topic,
        "language": visitor.language,
        "texts": {topic: own, "player": texts("player", visitor.language) | {"limit": own["limit"]}},
        "palettes": PALETTES,
        "problems": [problem.message(visitor.language) for problem in visitor.problems],
        "remarks": [],
        "controls": [],
        "limit": 0,
        "canReshuffle": False,
        "colors": np.empty(0, np.uint8),
        "tabs": [],
        "axes": [],
        "cloudId": "none",
        "cloud": describe_cloud(EMPTY) | {"drawn": False},
        "sceneId": scene.timeline.id,
        "scene": {
            **scene.timeline.describe(),
            "summary": scene.summary,
            "chart": scene.chart,
            "figures": [each.describe() for each in figures],
        },
    }


async def send_picture(request: Request) -> Response:
    """Only the tab that was sent a scene knows its pictures' ids, and an id never gets another picture."""
    picture = PICTURES.get(request.path_params["id"])
    if picture is None:
        return Response(status_code=204)
    png = await finish(request, picture.draw)
    return Response(png, media_type="image/png", headers={"Cache-Control": "no-store"})

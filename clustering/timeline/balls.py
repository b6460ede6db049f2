"""The shape of "everything within a radius" under each metric, as it lies in the picture."""

import math

import numpy as np

from clustering.arrays import Floats
from clustering.data.cloud import Cloud
from clustering.distances.metric import EARTH_RADIUS_KM, GreatCircle, Minkowski
from clustering.timeline.layers import Kind, Layer

CORNERS = 96
ENDLESS = 100  # times the data's extent: how far a ball reaches along a column of weight 0


def minkowski_outline(cloud: Cloud, metric: Minkowski, radius: float) -> Floats:
    """Corners around (0, 0). With more than two columns, they outline the ball's shadow on the picture."""
    scales = metric.scales(len(cloud.axes))
    endless = np.full(len(scales), ENDLESS * (radius + np.ptp(cloud.box, axis=0).max()))
    semi_axes = np.divide(radius, scales, out=endless, where=scales > 0)
    to_picture = semi_axes[:, None] * cloud.plane[1]
    # The unit ball's farthest point in each direction that the picture can show (Hölder's equality case).
    plane = np.linalg.qr(to_picture).Q
    angles = np.linspace(0, 2 * np.pi, CORNERS, endpoint=False)
    directions = np.column_stack([np.cos(angles), np.sin(angles)])[:, : plane.shape[1]] @ plane.T
    sizes = np.abs(directions) / np.abs(directions).max(axis=1, keepdims=True)
    sizes **= 1 / (metric.p - 1) if metric.p > 1 else math.inf
    farthest = np.sign(directions) * sizes / np.sum(sizes**metric.p, axis=1, keepdims=True) ** (1 / metric.p)
    corners: Floats = farthest @ to_picture
    return corners


def globe_outlines(latitudes: Floats, kilometres: float) -> Floats:
    """For each latitude, corners around (0, 0) in degrees east and north. Over a pole they span the map."""
    reach = min(kilometres / EARTH_RADIUS_KM, math.pi)
    center = np.radians(latitudes)[:, None]
    south, north = np.maximum(-reach, -np.pi / 2 - center), np.minimum(reach, np.pi / 2 - center)
    rise = south + (north - south) * np.sin(np.linspace(0, np.pi / 2, CORNERS // 2)) ** 2
    # The haversine formula, solved for the difference in longitude.
    haversine = (np.sin(reach / 2) ** 2 - np.sin(rise / 2) ** 2) / np.abs(
        np.cos(center) * np.cos(center + rise)
    )
    east = 2 * np.arcsin(np.sqrt(np.clip(haversine, 0, 1)))
    corners: Floats = np.degrees(np.hstack([np.dstack([east, rise]), np.dstack([-east, rise])[:, ::-1]]))
    return corners


class Ball:
    """A ball that can be drawn around any place."""

    def __init__(self, cloud: Cloud, metric: Minkowski | GreatCircle, radius: float) -> None:
        self._radius = radius
        self._stencil: tuple[Floats, Floats] | None = None  # none for a circle, which is exact at any zoom
        self._stencil_axis = 1
        self._copies = [(0.0, 0.0)]
        if isinstance(metric, GreatCircle):
            self._wrap_around_globe(cloud, metric.latitude_in(cloud.points))
        elif metric != Minkowski(2):
            self._stencil = np.zeros(1), minkowski_outline(cloud, metric, radius)[None]

    def _wrap_around_globe(self, cloud: Cloud, latitude: int) -> None:
        low, high = cloud.box
        margin = (high - low).max() / 2  # the pointer can leave the data's box
        south, north = max(low[latitude] - margin, -90), min(high[latitude] + margin, 90)
        bands = np.linspace(south, north, math.ceil(north - south) + 2)  # under a degree apart
        outlines = globe_outlines(bands, self._radius)
        self._stencil, self._stencil_axis = (bands, outlines if latitude else outlines[..., ::-1]), latitude
        if (high - low)[1 - latitude] + outlines[..., 0].max() >= 360:  # it may reach over the date line
            self._copies += [(turn, 0.0) if latitude else (0.0, turn) for turn in (-360.0, 360.0)]

    def layer(self, style: str, follows_pointer: bool = False) -> Layer:
        kind: Kind = "circles" if self._stencil is None else "stencils"
        return Layer(
            kind,
            style,
            follows_pointer=follows_pointer,
            stencil=self._stencil,
            stencil_axis=self._stencil_axis,
        )

    def around(self, x: float, y: float, cluster: int) -> list[tuple[float, ...]]:
        """The layer's rows for a ball around this place."""
        if self._stencil is None:
            return [(x, y, self._radius, cluster)]
        return [(x + right, y + up, cluster) for right, up in self._copies]

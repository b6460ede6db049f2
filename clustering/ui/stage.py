"""The player on a page: it asks for settings, and gets back the run to play."""

import secrets
from dataclasses import dataclass
from typing import Any

import numpy as np
import streamlit as st

from clustering.catalog import Algorithm
from clustering.errors import InputError
from clustering.geometry.compiled import Integers
from clustering.locales import texts
from clustering.parameters import Values
from clustering.ui.controls import describe_controls
from clustering.ui.packing import pack
from clustering.ui.server import ASSETS
from clustering.ui.session import language, visitor, write_address
from clustering.ui.source import Source
from clustering.views.cloud import Cloud
from clustering.views.colors import PALETTES, match_colors, point_colors
from clustering.views.scene import Scene
from clustering.views.timeline import NO_CLUSTER, Timeline

_LOADER = f"""
const assets = new URL("{ASSETS}/", document.baseURI);
export default async (component) => (await import(`${{assets}}streamlit.js`)).mount(component);
"""


@dataclass(frozen=True)
class Run:
    """An algorithm's run on some data, or the problem that stopped it."""

    algorithm: Algorithm
    source: Source
    values: Values
    scene: Scene
    colors: Integers
    problem: InputError | None = None


@dataclass
class Stage:
    """Holds a visitor's latest run, where a download can reach it from another thread."""

    run: Run | None = None
    _point_colors: tuple[str, Integers] | None = None  # with their cloud's id

    def update(self, algorithm: Algorithm, source: Source, values: Values) -> Run:
        if self.run and (self.run.algorithm, self.run.source, self.run.values) == (algorithm, source, values):
            return self.run
        try:
            scene, problem = algorithm.scene(source.cloud, values), None
        except InputError as error:
            scene, problem = _bare_points(source.cloud), error.with_traceback(None)
        self.run = Run(algorithm, source, values, scene, self._colors(source.cloud, scene.labels), problem)
        return self.run

    def _colors(self, cloud: Cloud, labels: Integers) -> Integers:
        colored_cloud, earlier = self._point_colors or (None, None)
        colors = match_colors(labels, earlier if colored_cloud == cloud.id else None)
        if len(colors):
            self._point_colors = (cloud.id, point_colors(labels, colors))
        return colors


def stage() -> Stage:
    current: Stage = st.session_state.setdefault("stage", Stage())
    return current


@st.fragment
def show_player(algorithm: Algorithm) -> None:
    """A fragment, so a slider move reruns this and nothing else."""
    key = f"player_{algorithm.name}"
    request = st.session_state.get(key, {}).get("request") or {}
    run = stage().update(algorithm, visitor().source(algorithm), visitor().values(algorithm))
    if not request.get("dragging"):  # each address is an entry in the browser's history
        write_address(algorithm)
    player = st.components.v2.component("player", js=_LOADER, isolate_styles=False)
    player(key=key, data=pack(_message(run, request)), on_request_change=lambda: _obey(algorithm, key))


def _obey(algorithm: Algorithm, key: str) -> None:
    request = st.session_state[key].get("request") or {}
    if request.get("settings") or request.get("reshuffle"):
        visitor().problems = []
        visitor().choose(algorithm, request["settings"])
    if request.get("reshuffle") and algorithm.reshuffle:
        changes = algorithm.reshuffle(visitor().values(algorithm))
        visitor().choose(algorithm, {**changes, "seed": str(secrets.randbelow(100_000))})


def _message(run: Run, request: Values) -> dict[str, Any]:
    """The points and the run travel only if the browser has not said that it has them."""
    cloud, scene, has = run.source.cloud, run.scene, request.get("has", [])
    problems = [*visitor().problems, *filter(None, [run.problem])]
    message: dict[str, Any] = {
        "answers": request.get("id"),
        "topic": run.algorithm.name,
        "language": language(),
        "texts": {topic: texts(topic, language()) for topic in ("player", run.algorithm.name)},
        "palettes": PALETTES,
        "problems": [problem.message(language()) for problem in problems],
        "controls": describe_controls(run.algorithm, cloud, run.values),
        "canReshuffle": run.algorithm.reshuffle is not None,
        "axes": _axis_titles(run.source),
        "cloudId": cloud.id,
        "sceneId": scene.timeline.id,
    }
    if cloud.id not in has:
        message["cloud"] = {
            "id": cloud.id,
            "xy": cloud.points,
            "box": np.concatenate(cloud.box),
            "rows": cloud.rows.astype(np.uint32),
            "numbered": cloud.numbered,
        }
    if scene.timeline.id not in has:
        message["scene"] = scene.timeline.describe() | {
            "colors": run.colors.astype(np.uint8),
            "summary": scene.summary,
            "chart": scene.chart and vars(scene.chart),
            "probeRadius": scene.probe_radius,
        }
    return message


def _axis_titles(source: Source) -> list[str]:
    return [source.column_title(axis, language()) for axis in source.cloud.axes]


def _bare_points(cloud: Cloud) -> Scene:
    timeline = Timeline(len(cloud))
    timeline.frame()
    return Scene(timeline, np.full(len(cloud), NO_CLUSTER))

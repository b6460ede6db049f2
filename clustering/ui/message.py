"""What the player is told about a run."""

from collections.abc import Collection
from typing import Any

import numpy as np

from clustering.data.cloud import Cloud
from clustering.locales import text, texts
from clustering.ui.controls import describe_controls
from clustering.ui.runs import Run
from clustering.ui.visitor import PAST_LIMIT, Job, Visitor
from clustering.views.colors import PALETTES
from clustering.views.panels import Sentence


def describe_run(run: Run, visitor: Visitor, already_has: Collection[str] = ()) -> dict[str, Any]:
    """The points and the scene travel only if the browser has not said that it has them."""
    job, scene, language = run.job, run.scene, visitor.language
    limit = job.algorithm.most_rows(job.values)
    offer = {"says": ("player.use_sample", {"limit": limit}), "settings": {PAST_LIMIT.name: "sample"}}
    message: dict[str, Any] = {
        "topic": job.algorithm.name,
        "language": language,
        "texts": {
            topic: texts(topic, language) for topic in ("player", job.algorithm.name, *job.algorithm.topics)
        },
        "palettes": PALETTES,
        "problems": [problem.message(language) for problem in (*visitor.problems, run.problem) if problem],
        "offer": offer if len(job.cloud) > limit else None,
        "remarks": _remarks(job, visitor),
        "limit": limit,
        "controls": describe_controls(job),
        "canReshuffle": job.algorithm.reshuffle is not None,
        "axes": _axis_titles(job, language),
        "cloudId": job.cloud.id,
        "sceneId": scene.timeline.id,
    }
    if job.cloud.id not in already_has:
        message["cloud"] = _describe_cloud(job.cloud)
    if scene.timeline.id not in already_has:
        message["scene"] = scene.timeline.describe() | {
            "colors": run.colors.astype(np.uint8),
            "summary": scene.summary,
            "chart": scene.chart,
        }
    return message


def _describe_cloud(cloud: Cloud) -> dict[str, Any]:
    return {
        "id": cloud.id,
        "drawn": bool(cloud.axes),
        "xy": cloud.xy,
        "box": np.concatenate(cloud.box),
        "rows": cloud.rows.astype(np.uint32),
        "numbered": cloud.numbered,
    }


def _axis_titles(job: Job, language: str) -> list[str]:
    if len(job.cloud.axes) > 2:
        return [text("player.component", language).format(number=number) for number in (1, 2)]
    return [job.source.column_title(axis, language) for axis in job.cloud.axes]


def _remarks(job: Job, visitor: Visitor) -> list[Sentence]:
    """Whatever makes the picture other than all of the chosen data, as it is."""
    cloud = job.cloud
    remarks: list[Sentence] = []
    if job.source.is_sample and visitor.data.get("sample", job.source.name) != job.source.name:
        remarks.append(("player.own_sample", {}))
    if not job.problem and len(cloud) < (total := len(job.source.cloud(job.algorithm.needs))):
        remarks.append(("player.sampled", {"count": len(cloud), "total": total}))
    if len(cloud.axes) > 2:
        kept = cloud.remember(
            "kept", None, lambda: cloud.xy.var(axis=0).sum() / (cloud.points.var(axis=0).sum() or 1)
        )
        remarks.append(("player.projected", {"count": len(cloud.axes), "percent": round(100 * kept)}))
    return remarks

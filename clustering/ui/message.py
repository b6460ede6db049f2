"""What the player is told about a run."""

from collections.abc import Collection

import numpy as np

from clustering.data.cloud import Cloud
from clustering.export.gif import MOST_FRAMES
from clustering.export.listing import listing_of
from clustering.job import PAST_LIMIT, Job
from clustering.locales import Sentence, fill, text, texts
from clustering.server.files import File
from clustering.server.tasks import compute
from clustering.source import UPLOAD
from clustering.tabs.offered import tabs_of
from clustering.tabs.predict import PREDICT
from clustering.timeline.colors import COLOR_COUNT, PALETTES
from clustering.ui.controls import describe_controls
from clustering.ui.drawing import can_draw
from clustering.ui.links import exact_link
from clustering.ui.packing import pack
from clustering.ui.protocol import Control, Offer, PackedCloud, Pane, Sharing
from clustering.ui.remarks import remarks_on
from clustering.ui.runs import Run
from clustering.ui.visitor import Visitor
from clustering.ui.visitor_lessons import VisitorLessons

MOST_NAMES = 200_000
LONGEST_NAME = 80


def describe_run(run: Run, visitor: Visitor, already_has: Collection[str] = ()) -> Pane:
    """The points and the scene travel only if the browser has not said that it has them."""
    job, progress, language = run.job, run.progress, visitor.language
    topics = ("player", "exports", "server", job.algorithm.name, *job.algorithm.topics)
    limit = job.algorithm.most_rows(job.values)
    chosen_sample = visitor.data.get("sample")
    key = ("data", job.algorithm.name, job.data_id, repr(job.values), chosen_sample)
    cloud, controls, remarks = compute(lambda: _describe_data(job, chosen_sample), key=key)
    reading = visitor.loaded and visitor.loaded.reading
    if reading and reading.skipped and chosen_sample == UPLOAD:
        remarks = [*remarks, ("player.skipped", {"count": reading.skipped})]
    pane: Pane = {
        "topic": job.algorithm.name,
        "language": language,
        "texts": {topic: texts(topic, language) for topic in topics},
        "palettes": PALETTES,
        "problems": [problem.message(language) for problem in (*visitor.problems, run.problem) if problem],
        "remarks": remarks,
        "controls": controls,
        "offer": _offer(run, limit),
        "progress": progress
        and {"state": progress.state, "seconds": progress.seconds, "steps": progress.steps},
        "limit": limit,
        "canReshuffle": job.algorithm.reshuffle is not None,
        "tabs": [name for name in tabs_of(job.algorithm) if name != PREDICT.name],
        "canDraw": can_draw(job),
        "canUndo": bool(visitor.drawing and visitor.drawing.history),
        "axes": _axis_titles(job, language),
        "listing": listing_of(job.algorithm, job.values),
        "fileStem": job.file_stem,
        "mostGifFrames": MOST_FRAMES,
        "coordinatesId": job.source.coordinates_id,
        "colors": run.colors.astype(np.uint8),
        "cloudId": job.data_id,
        "sceneId": run.scene_id,
        "runId": run.id if run.scene.result else None,
    }
    if job.data_id not in already_has:
        pane["cloud"] = cloud
    if pane["sceneId"] not in already_has:
        pane["scene"] = run.packed_scene
    return pane


def _describe_data(job: Job, chosen_sample: str | None) -> tuple[File, list[Control], list[Sentence]]:
    """The parts that take a pass over the data when they are first wanted."""
    cloud = job.cloud.remember("packed", None, lambda: File(pack(describe_cloud(job.cloud))))
    with job.algorithm.without_compiling(job.cloud):
        controls = describe_controls(job)
    return cloud, controls, remarks_on(job, chosen_sample)


def describe_cloud(cloud: Cloud) -> PackedCloud:
    names = cloud.details[cloud.name_column] if cloud.name_column and len(cloud) <= MOST_NAMES else None
    classes = cloud.classes if cloud.class_column else None
    return {
        "drawn": bool(cloud.axes),
        "xy": cloud.xy,
        "box": np.concatenate(cloud.box),
        "rows": cloud.rows.astype(np.uint32),
        "numbered": cloud.numbered,
        "isFlat": cloud.is_flat,
        "scaling": cloud.scaling,
        "dates": cloud.dates,
        "names": None if names is None else names.astype("str").fillna("").str[:LONGEST_NAME].tolist(),
        "classNames": classes.categories[:COLOR_COUNT].tolist() if classes is not None else [],
        "classes": None
        if classes is None
        else ((classes.codes + 1) * (classes.codes < COLOR_COUNT)).astype(np.uint8),
    }


def _offer(run: Run, limit: int) -> Offer | None:
    if len(run.job.cloud) > limit:
        return {"says": ("player.use_sample", {"limit": limit}), "settings": {PAST_LIMIT.name: "sample"}}
    return {"says": ("player.run_again", {}), "again": True} if run.can_be_repeated else None


def _axis_titles(job: Job, language: str) -> list[str]:
    if len(job.cloud.axes) > 2:
        return [fill("player.component", language, {"number": number}) for number in (1, 2)]
    scaling = (
        f" ({text(f'page.scaling_{job.source.selection.scaling}', language)})" if job.cloud.scaling else ""
    )
    return (
        [] if job.problem else [job.source.column_title(axis, language) + scaling for axis in job.cloud.axes]
    )


def with_teaching(pane: Pane, job: Job, visitor: Visitor, lessons: VisitorLessons) -> Pane:
    """For a page with one player: where it opens, how to share it, and predict mode."""
    share: Sharing = {
        "query": exact_link(visitor, job),
        "isSample": job.source.is_sample,
        "added": visitor.scene_added,
        "lessons": list(lessons.own_titles(visitor.language).items()),
        "addingTo": lessons.adding_to,
    }
    predict = text("predict.title", visitor.language) if job.algorithm.questions else None
    return pane | {"opening": visitor.opening, "share": share, "predict": predict}

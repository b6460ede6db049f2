"""Jobs of any size for any algorithm, run and asked about as the server does it."""

import numpy as np
import pandas as pd

from clustering.data.selection import Needs, Selection
from clustering.job import make_job
from clustering.source import Source
from clustering.tabs.answers import Question
from clustering.timeline.colors import match_colors
from clustering.ui.packing import pack


def job_on(algorithm, rows, columns, chosen=()):
    """Five blobs, with a random class and random categories. Settings that it does not have are ignored."""
    rng = np.random.default_rng(0)
    points = rng.normal(size=(rows, columns)) + 3 * rng.normal(size=(5, columns))[rng.integers(5, size=rows)]
    numbers = pd.DataFrame(points).add_prefix("x")
    count = 3 if Needs.NUMBERS in algorithm.needs else columns
    words = pd.DataFrame(rng.choice(list("uvw"), (rows, 1 + count))).add_prefix("c")
    selection = Selection(tuple(numbers), tuple(words)[1:], "c0")
    source = Source("blobs", pd.concat([numbers, words], axis=1), selection, None)
    names = {each.name for each in algorithm.parameters}
    return make_job(algorithm, source, {name: chosen[name] for name in chosen if name in names})


def packed_scene(job):
    scene = job.algorithm.scene(job.cloud, job.values)
    return pack(scene.timeline.describe() | {"summary": scene.summary, "chart": scene.chart})


def question_about(job, points=(0, 1)):
    """At the last step of its run."""
    scene = job.algorithm.scene(job.cloud, job.values)
    colors = match_colors(scene.result.labels, None)
    return Question(job, scene, colors, len(scene.timeline.frames) - 1, points)


def answer(tab, question):
    *_, last = tab.answer(question)
    return pack({"answer": last})

"""Mean shift: the climb of the window that starts on a point, and in the end the point's nearest mode."""

import numpy as np

from clustering.algorithms.mean_shift.algorithm import MeanShiftResult
from clustering.algorithms.mean_shift.view import Climb
from clustering.arrays import Floats
from clustering.steps import NO_CLUSTER
from clustering.tabs.answers import Answer, Note
from clustering.tabs.point.centers import distances_to, explain_nearest
from clustering.tabs.point.subject import Subject
from clustering.timeline.layers import layer_of
from clustering.timeline.panels import Row, Table

ROUNDS_LISTED = 6  # the latest


def explain_climb(subject: Subject[MeanShiftResult, Climb | Floats]) -> Answer:
    if not isinstance(subject.fact, Climb):
        return explain_nearest(subject, subject.fact, "mode")
    cloud, (seeds, shifts) = subject.cloud, subject.fact
    gaps = distances_to(subject, cloud.points[seeds])
    window = int(gaps.argmin())
    moves = [shift.places[shift.windows == window] for shift in shifts]  # empty once the window rests
    path = np.vstack([cloud.points[seeds[window]], *moves])
    lengths, distances = np.linalg.norm(np.diff(path, axis=0), axis=1), distances_to(subject, path)

    key = "other_window" if gaps[window] else "own_window"
    says = [subject.say(key, seed=cloud.number(seeds[window]), distance=gaps[window])]
    if len(lengths) < len(shifts):
        says.append(subject.say("window_rests", round=len(lengths)))
    rows = [Row([0, "", distances[0]])]
    rows += [Row([index + 1, length, distances[index + 1]]) for index, length in enumerate(lengths)]
    header = [subject.say(name) for name in ("round", "shift", "from_point")]

    corners = cloud.project(path)
    layers = [
        layer_of("circles", "reach", [(*corners[-1], subject.values["bandwidth"], NO_CLUSTER)]),
        layer_of("lines", "trail thick", [(*corner, 0, NO_CLUSTER) for corner in corners]),
    ]
    table = Table(None, header, rows[-ROUNDS_LISTED:])
    return Answer([Note(says), table, Note([subject.say("modes_later"), *subject.caveats()])], layers=layers)

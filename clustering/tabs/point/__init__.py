"""Explain this point: its arithmetic at the step on screen. There is one file for each kind of reasoning."""

from collections.abc import Callable, Iterator

from clustering.tabs.answers import Answer
from clustering.tabs.answers import Note
from clustering.tabs.answers import Question
from clustering.tabs.answers import Tab
from clustering.algorithms.kmodes import explain as categories
from clustering.tabs.point import centers
from clustering.algorithms.dbscan import explain as density
from clustering.algorithms.hierarchy import explain as hierarchy
from clustering.algorithms.gaussian_mixture import explain as mixture
from clustering.algorithms.mean_shift import explain as windows
from clustering.tabs.point.subject import Subject
from clustering.job import Job

EXPLAINERS: dict[str, Callable[[Subject], Answer]] = {
    "kmeans": centers.explain_means,
    "bisecting_kmeans": centers.explain_bisection,
    "kmedoids": centers.explain_medoids,
    "lvq": centers.explain_prototypes,
    "gaussian_mixture": mixture.explain_posteriors,
    "dbscan": density.explain_neighbourhood,
    "mean_shift": windows.explain_climb,
    "agnes": hierarchy.explain_merging,
    "diana": hierarchy.explain_splitting,
    "kmodes": categories.explain_mismatches,
    "kprototypes": categories.explain_mismatches,
}


def _answer(question: Question) -> Iterator[Answer]:
    name = question.job.algorithm.name
    if not question.points:
        yield density.show_contested(question) if name == "dbscan" else Answer([Note([("explain.how", {})])])
        return
    subject = Subject(question, question.points[-1])
    if subject.fact is None and name != "dbscan":  # whose neighbourhoods are there from the start
        yield Answer([Note([subject.say("too_early")])])
    else:
        yield EXPLAINERS[name](subject)


def _memory(job: Job) -> int:
    covariances: int = job.values["k"] * job.width**2 if "covariance" in job.values else 0
    return 2_000_000 + len(job.cloud) * (40 + 24 * job.width) + 24 * covariances


POINT = Tab("point", _answer, ("explain",), lambda algorithm: algorithm.name in EXPLAINERS, _memory)

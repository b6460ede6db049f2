"""Explain this point: its arithmetic at the step on screen. There is one file for each kind of reasoning."""

from collections.abc import Callable, Iterator

from clustering.insights.answers import Answer, Note, Question, Tab
from clustering.insights.point import categories, centers, density, hierarchy, mixture, windows
from clustering.insights.point.subject import Subject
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

"""A point's distance to each medoid."""

import numpy as np

from clustering.algorithms.kmedoids.algorithm import KMedoidsResult
from clustering.arrays import Integers
from clustering.distances.metric import as_space
from clustering.distances.space import fill_distances
from clustering.locales import Words
from clustering.tabs.answers import Answer
from clustering.tabs.point.centers import distances_answer
from clustering.tabs.point.ranking import Ranking
from clustering.tabs.point.subject import Subject


def explain_medoids(subject: Subject[KMedoidsResult, Integers]) -> Answer:
    medoids, cloud = subject.fact, subject.cloud
    points, metric = subject.question.job.points_and_metric
    space, distances = as_space(points, metric), np.empty(len(medoids))
    of_medoids = space._replace(columns=space.columns.take(medoids, axis=1))
    fill_distances(of_medoids, space.columns[:, subject.point].copy(), 0, distances)

    def name(index: int) -> Words:
        return subject.say("medoid", index=index, number=cloud.number(medoids[index]))

    ranking = Ranking(subject, distances, subject.cluster)
    return distances_answer(ranking, ranking.verdict(name), cloud.points[medoids], distances, name, metric)

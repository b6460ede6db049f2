"""What the built-in lessons say is what their scenes show.

Each scene has a function here, in the lesson's order. It asserts what the text says in words, and returns
every number of the text, in order, as the run gives it.
"""

import re
from collections import defaultdict
from functools import cache

import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.spatial.distance import cdist, pdist
from sklearn import metrics

import clustering as cl
from clustering import locales
from clustering.algorithms.dbscan.eps import knee
from clustering.catalog import PAGES
from clustering.tabs.offered import tabs_of
from clustering.teaching.lessons import built_in_lessons
from clustering.ui.runs import Runs
from clustering.ui.visitor_lessons import VisitorLessons
from tests.scenes import replay, shapes

LESSONS = built_in_lessons()
NUMBER = re.compile(r"−?\d+(?:,\d{3})*(?:\.\d+)?")
CLAIMS = defaultdict(list)

every_scene = pytest.mark.parametrize(
    ("lesson", "number"),
    [(name, place + 1) for name, lesson in LESSONS.items() for place in range(len(lesson.scenes))],
)


class Shown:
    """A scene as a visitor finds it, or after they change some settings. Points count from 1."""

    def __init__(self, lesson, number, **changes):
        lessons = VisitorLessons()
        lessons.go_to(lesson, number - 1)
        lessons.scene_visitor.choose(
            PAGES[lessons.scene.algorithm], {name: str(value) for name, value in changes.items()}
        )
        run = Runs().run(lessons.job())
        self.lesson, self.number, self.scene, self.job = lesson, number, lessons.scene, run.job
        self.problems = [*lessons.scene_visitor.problems, *filter(None, [run.problem])]
        self.values, self.points, self.classes = run.job.values, run.job.cloud.points, run.job.cloud.classes
        self.timeline, self.result, self.labels = (
            run.scene.timeline,
            run.scene.result,
            run.scene.result.labels,
        )
        self.step = len(self.timeline.frames) - 1 if self.scene.step is None else self.scene.step
        self.sizes = np.bincount(self.labels[self.labels >= 0]).tolist()
        self.noise = numbers_of(self.labels < 0)
        self.picked = [point + 1 for point in self.scene.points]

    def but(self, **changes):
        return shown(self.lesson, self.number, **changes)

    @property
    def before(self):
        return shown(self.lesson, self.number - 1)

    def says(self, name, later=0):
        """The values in one sentence of the step on screen, or of a later one."""
        sentences = self.timeline.frames[self.step + later]["says"]
        (values,) = (values for key, values in sentences if key.endswith(f".{name}"))
        return values

    def steps(self, kind):
        steps = self.job.algorithm.steps(self.job.cloud, self.values)
        return [step for step in steps if type(step).__name__ == kind]

    def centers_at(self, step):
        return shapes(self.timeline, "center", step)[:, :2]

    def at(self, point):
        return self.points[point - 1]

    def points_at(self, places):
        distances = cdist(places, self.points)
        assert distances.min(axis=1).max() < 1e-6
        return (distances.argmin(axis=1) + 1).tolist()

    def cluster_of(self, point):
        return numbers_of(self.labels == self.labels[point - 1])

    def neighbours(self, point):
        return numbers_of(cdist([self.at(point)], self.points)[0] <= self.values["eps"])

    def cores(self):
        everyone = range(1, len(self.points) + 1)
        return {point for point in everyone if len(self.neighbours(point)) >= self.values["min_pts"]}

    def reachable_from(self, point):
        cores, reached, queue = self.cores(), set(), [point]
        while queue:
            if (start := queue.pop()) in cores:
                queue += set(self.neighbours(start)) - reached
                reached.update(queue)
        return reached

    def overlaps(self):
        """How many points each true class (down) has in each cluster (across), without the noise."""
        return np.array(
            [
                np.bincount(self.classes.codes[self.labels == label], minlength=len(self.classes.categories))
                for label in range(len(self.sizes))
            ]
        ).T

    def classes_by_cluster(self):
        """For each cluster, the classes that it holds a good part of."""
        shares = self.overlaps() / np.bincount(self.classes.codes)[:, None]
        return sorted(numbers_of(column > 0.2) for column in shares.T)

    @property
    def sse(self):
        return sse_of(self.points, self.labels)

    @property
    def silhouette(self):
        return metrics.silhouette_score(self.points[self.labels >= 0], self.labels[self.labels >= 0])

    @property
    def adjusted_rand(self):
        return metrics.adjusted_rand_score(self.classes, self.labels)


shown = cache(Shown)


def numbers_of(mask):
    return (np.flatnonzero(mask) + 1).tolist()


def numbers_in(*texts):
    return [float(each.replace(",", "").replace("−", "-")) for text in texts for each in NUMBER.findall(text)]


def sse_of(points, labels):
    return sum(
        ((points[labels == each] - points[labels == each].mean(axis=0)) ** 2).sum() for each in set(labels)
    )


def scene_of(lesson):
    return lambda claims: CLAIMS[lesson].append(claims)


@every_scene
def test_a_scene_opens_as_it_was_written(lesson, number):
    run = shown(lesson, number)
    assert run.problems == []
    assert run.step < len(run.timeline.frames)
    assert all(point < len(run.points) for point in run.scene.points)
    assert run.scene.tab is None or run.scene.tab in tabs_of(run.job.algorithm)
    assert set(run.scene.text) == set(LESSONS[lesson].title) == set(locales.LANGUAGES)


@every_scene
def test_a_scene_shows_what_its_text_claims(lesson, number):
    assert len(CLAIMS[lesson]) == len(LESSONS[lesson].scenes)
    run = shown(lesson, number)
    facts = CLAIMS[lesson][number - 1](run) or []
    for text in run.scene.text.values():
        written = NUMBER.findall(text)
        assert len(written) == len(facts), text
        for digits, fact in zip(written, facts, strict=True):
            last_place = 10 ** -len(digits.partition(".")[2])
            assert abs(numbers_in(digits)[0] - fact) <= last_place / 2, text


@pytest.mark.parametrize("language", locales.LANGUAGES)
def test_quoted_names_are_the_apps_own(language):
    names = {name for topic in locales.topics() for name in locales.texts(topic, language).values()}
    texts = [scene.text[language] for lesson in LESSONS.values() for scene in lesson.scenes]
    assert set(re.findall("“(.*?)”", " ".join(texts))) <= names


def test_the_textbook_lesson_has_every_worked_example():
    scenes = LESSONS["textbook"].scenes
    for page in (page for page in PAGES.values() if page.textbook):
        assert any(
            each.algorithm == page.name and page.textbook.items() <= each.settings.items() for each in scenes
        )


# The textbook, exactly


@scene_of("textbook")
def kmeans_starts(run):
    assert run.job.cloud.numbered
    data_set, chapter, asked_about = 4.0, 9, 1
    return [data_set, chapter, len(run.points), *run.points_at(run.centers_at(run.step)), asked_about]


@scene_of("textbook")
def first_means(run):
    assert run.says("moved")["round"] == 1
    return [*run.centers_at(run.step).ravel(), run.says("assigned", later=1)["changed"]]


@scene_of("textbook")
def kmeans_settles(run):
    errors = [frame["says"][0][1]["sse"] for frame in run.timeline.frames[2:]]
    assert errors == sorted(errors, reverse=True)
    return [run.result.iterations, run.result.iterations - 1, *run.sizes, run.sse]


@scene_of("textbook")
def early_printings(run):
    *same, third = run.points_at(run.values["init"])
    assert same == run.points_at(run.before.values["init"])[:2]
    assert run.sse > run.before.sse
    return [third, *run.centers_at(3).ravel(), run.result.iterations, run.sse]


@scene_of("textbook")
def lvq_draws(run):
    prototypes, drawn = list(run.values["init"]), run.says("drawn")["point"]
    return [*np.add(prototypes, 1), drawn, *cdist([run.at(drawn)], run.points[prototypes])[0]]


@scene_of("textbook")
def lvq_pulls(run):
    pull = run.says("pulled")
    assert pull["own"] == "1"
    return [pull[name] for name in ("prototype", "rate", "point", "x", "y")]


@scene_of("textbook")
def first_posteriors(run):
    (start,), example = run.steps("Started"), run.says("example")
    assert np.ptp(start.weights) == 0
    variance = start.covariances[0, 0, 0]
    return [*run.points_at(start.centers), variance, example["point"], *numbers_in(example["posteriors"])]


@scene_of("textbook")
def first_refit(run):
    fit = run.steps("Maximized")[run.says("maximized")["round"] - 1]
    return [*fit.weights, *fit.centers[0], *np.diag(fit.covariances[0]), fit.covariances[0, 0, 1]]


@scene_of("textbook")
def flat_likelihood(run):
    fits = run.steps("Maximized")
    return [len(fits), *(fits[place].log_likelihood for place in (0, 4, -1))]


@scene_of("textbook")
def dbscan_starts(run):
    point = run.says("visit_start")["point"]
    return [run.values["eps"], run.values["min_pts"], len(run.cores()), point, len(run.neighbours(point))]


@scene_of("textbook")
def dbscan_ends(run):
    assert len(run.but(eps=0.15).sizes) != len(run.sizes)
    return [*np.add(run.values["order"], 1), *run.sizes, *run.noise]


@scene_of("textbook")
def first_merge(run):
    assert run.values["linkage"] == "complete"
    pair = run.says("closest")
    return [*numbers_in(pair["first"], pair["second"]), pdist(run.points).min()]


@scene_of("textbook")
def seven_clusters(run):
    assert [run.cluster_of(point) for point in (1, 5, 11)] == [[1, 26, 29], [5, 7], [11, 12]]
    assert len(set(zip(run.labels, run.but(k=4).labels, strict=True))) == len(run.sizes)
    next_heights = run.result.merges[1 - len(run.sizes) :, 2][:3]
    return [len(run.sizes), *next_heights, len(run.sizes) - 3]


# Where k-means fails


@scene_of("kmeans_fails")
def wrong_k(run):
    assert sorted(map(len, run.classes_by_cluster())) == [1, 1, 2]
    shared = np.argmax(run.sizes)
    assert cdist([run.result.centers[shared]], run.points[run.labels == shared]).mean() > 2
    assert [len(classes) for classes in run.but(k=6).classes_by_cluster()] == [1] * 6
    return [len(run.sizes), 6]


@scene_of("kmeans_fails")
def elbow(run):
    runs = [run.but(k=k, restarts=3) for k in range(2, 8)]
    drops = -np.diff([each.sse for each in runs])
    assert drops[:2].min() > 10 * drops[2:].max()
    return [run.sse, max(runs, key=lambda each: each.silhouette).values["k"], run.silhouette]


@scene_of("kmeans_fails")
def bad_start(run):
    assert np.bincount(run.classes.codes[np.array(run.points_at(run.centers_at(1))) - 1]).max() == 3
    assert sorted(map(len, run.classes_by_cluster())) == [1, 1, 1, 2]
    assert run.says("stopped_settled")["sse"] > 4 * run.before.sse
    return [run.sse]


@scene_of("kmeans_fails")
def spread_out_start(run):
    assert run.says("weighted_pick")
    assert run.adjusted_rand == 1
    return [run.sse]


def far_from_the_crowd(run, centers):
    """For each cluster, how far its centre and each of its points lie from its median."""
    for label, center in enumerate(centers):
        members = run.points[run.labels == label]
        median = np.median(members, axis=0)
        yield np.linalg.norm(center - median), np.linalg.norm(members - median, axis=1)


@scene_of("kmeans_fails")
def dragged_means(run):
    counts = set()
    for center, members in far_from_the_crowd(run, run.result.centers):
        assert center > np.median(members[members < 2])
        counts.add((sum(members < 2), sum(members > 2)))
    (near_and_far,) = counts
    return near_and_far


@scene_of("kmeans_fails")
def steady_medoids(run):
    assert metrics.adjusted_rand_score(run.labels, run.before.labels) == 1
    for center, members in far_from_the_crowd(run, run.points[run.result.medoids]):
        assert center < np.median(members[members < 2])


@scene_of("kmeans_fails")
def cut_moons(run):
    assert run.classes_by_cluster() == [[1, 2], [1, 2]]
    sides = np.where(run.classes.codes == 0, 1, -1)[:, None]
    on_its_side = sides * np.column_stack([run.points, np.ones(len(run.points))])
    a_line = linprog(np.zeros(3), -on_its_side, -np.ones(len(sides)), bounds=(None, None))
    assert not a_line.success


@scene_of("kmeans_fails")
def whole_moons(run):
    assert run.adjusted_rand == 1
    return [run.values["eps"]]


@scene_of("kmeans_fails")
def unequal_sizes(run):
    assert run.classes_by_cluster() == [[1], [1], [2, 3]]
    assert run.but(restarts=10).adjusted_rand < 0.4
    return [run.sse, sse_of(run.points, run.classes.codes)]


@scene_of("kmeans_fails")
def own_widths(run):
    assert run.adjusted_rand == 1
    assert np.linalg.det(run.result.covariances).argmax() == np.argmax(run.sizes)
    assert run.but(seed=0).adjusted_rand < 0.5
    return sorted(run.sizes, reverse=True)


@scene_of("kmeans_fails")
def unscaled(run):
    assert run.classes_by_cluster() == [[1, 2], [1, 2]]
    return list(run.points.std(axis=0))


@scene_of("kmeans_fails")
def scaled(run):
    assert run.scene.settings == run.before.scene.settings | {"scaling": "zscore"}
    assert run.adjusted_rand == 1


# Density


@scene_of("density")
def core_point(run):
    point = run.says("visit_start")["point"]
    return [run.values["eps"], run.values["min_pts"], point, len(run.neighbours(point))]


@scene_of("density")
def border_point(run):
    point = run.says("visit_border")["point"]
    (core,) = run.cores() & set(run.neighbours(point)) & set(run.cluster_of(point))
    return [point, len(run.neighbours(point)), core]


@scene_of("density")
def noise_so_far(run):
    _, looks = list(replay(run.timeline))[run.step]
    assert sum(run.timeline.looks[look].shape == "cross" for look in looks) == 6
    return [run.says("visit_start", later=1)["point"], run.says("rescues", later=1)["count"], *run.noise]


@scene_of("density")
def one_way(run):
    core, border = run.picked
    assert border in run.reachable_from(core) - set(run.neighbours(core))
    assert core not in run.reachable_from(border)
    return [border, core, border]


@scene_of("density")
def connected(run):
    assert not run.cores() & set(run.picked)
    assert any(set(run.picked) <= run.reachable_from(core) for core in run.cores())
    return run.picked


@scene_of("density")
def contested(run):
    (point,), book = run.picked, run.but(order=PAGES["dbscan"].textbook["order"])
    cores = run.cores() & set(run.neighbours(point))
    assert (run.noise, run.result.core.tolist()) == (book.noise, book.result.core.tolist())
    return [point, *sorted(cores), *cores & set(run.cluster_of(point)), *cores & set(book.cluster_of(point))]


@scene_of("density")
def right_eps(run):
    curve = np.sort(np.sort(cdist(run.points, run.points))[:, run.values["min_pts"] - 1])
    assert 1 < run.values["eps"] / curve[knee(curve)] < 2
    assert run.classes_by_cluster() == [[1], [2], [3], [4]]
    return [run.values["eps"], len(run.sizes), len(run.noise)]


@scene_of("density")
def small_eps(run):
    assert run.but(min_pts=8).result.core.sum() < run.result.core.sum()
    return [run.values["eps"], len(run.sizes), len(run.noise)]


@scene_of("density")
def large_eps(run):
    assert run.classes_by_cluster() == [[1, 2], [3], [4]]
    assert run.but(eps=1.7).sizes == [len(run.points)]
    return [run.values["eps"], 1.7]


@scene_of("density")
def sparse_cloud_is_noise(run):
    assert run.classes_by_cluster() == [[1], [2]]
    assert not run.overlaps()[2].any()
    return [run.values["eps"]]


@scene_of("density")
def no_eps_fits(run):
    assert run.classes_by_cluster() == [[1, 2], [3]]
    # Clusters only grow with eps, so this one value between the two rules out all the others.
    between = run.but(eps=0.43)
    assert [1, 2] in between.classes_by_cluster()
    sparse = run.classes.codes == 2
    assert np.mean(between.labels[sparse] < 0) == pytest.approx(1 / 3, abs=0.03)
    assert run.overlaps()[2].max() > 0.9 * sum(sparse)
    return [between.values["eps"], run.values["eps"]]


@scene_of("density")
def own_densities(run):
    assert run.adjusted_rand == 1
    return [len(run.sizes)]


# Hierarchies


def about_to_merge(run):
    """The points of the two clusters, and the distances between them."""
    first, second = (np.array(numbers_in(run.says("closest")[side]), int) for side in ("first", "second"))
    return first, second, cdist(run.at(first), run.at(second))


@scene_of("hierarchies")
def closest_points(run):
    first, second, _ = about_to_merge(run)
    return [pdist(run.points).min(), *first, *second]


@scene_of("hierarchies")
def single_linkage(run):
    assert run.but(k=4).sizes == [2, 2, 2, 2]
    first, second, distances = about_to_merge(run)
    return [*run.says("measure_single").values(), distances.min(), *first, *second]


@scene_of("hierarchies")
def complete_linkage(run):
    assert run.but(k=4).labels.tolist() == run.before.but(k=4).labels.tolist()
    first, second, distances = about_to_merge(run)
    return [*first, *second, distances.max()]


@scene_of("hierarchies")
def average_linkage(run):
    *_, distances = about_to_merge(run)
    return [run.says("measure_average")["pairs"], distances.mean()]


@scene_of("hierarchies")
def single_follows_moons(run):
    assert run.adjusted_rand == 1
    assert run.result.merges[-1, 2] > 2 * run.result.merges[-2, 2]


@scene_of("hierarchies")
def others_break_moons(run):
    for linkage in ("complete", "average", "ward"):
        assert [1, 2] in run.but(linkage=linkage).classes_by_cluster()
    return run.sizes


@scene_of("hierarchies")
def chaining(run):
    assert sorted(map(len, run.classes_by_cluster())) == [0, 1, 1, 2]
    return [max(run.sizes), min(run.sizes)]


@scene_of("hierarchies")
def no_chaining(run):
    assert np.array_equal(run.points, run.before.points)
    assert run.classes_by_cluster() == [[1], [2], [3], [4]]
    return run.sizes


@scene_of("hierarchies")
def early_merge(run):
    first, second, distances = about_to_merge(run)
    return [*first, *second, distances.item(), *first]


@scene_of("hierarchies")
def regretted_merge(run):
    (point,), (partner,), _ = about_to_merge(run.before)
    own, other = run.cluster_of(point), run.cluster_of(7)
    means = np.array([run.at(np.array(members)).mean(axis=0) for members in (own, other)])
    assert partner in own
    assert means[0, 0] < run.at(point)[0]
    return [point, partner, *other, *cdist([run.at(point)], means)[0][::-1], run.sse]


@scene_of("hierarchies")
def polished(run):
    tree = run.before
    means = [tree.points[tree.labels == label].mean(axis=0) for label in range(len(tree.sizes))]
    assert np.allclose(run.values["init"], means, atol=0.005)
    return [*numbers_of(run.labels != tree.labels), tree.sse, run.sse]


# Hard and soft assignment


@scene_of("soft")
def nearly_a_tie(run):
    (point,) = run.picked
    return [point, *np.sort(cdist([run.at(point)], run.result.centers)[0])[:2]]


@scene_of("soft")
def shared_point(run):
    example = run.says("example")
    assert [example["point"]] == run.before.picked
    return [example["point"], *numbers_in(example["posteriors"])]


@scene_of("soft")
def doubtful_points(run):
    assert np.array_equal(run.labels, run.result.posteriors.argmax(axis=1))
    return [sum(run.result.posteriors.max(axis=1) < 0.9), len(run.points), 0.9]


@scene_of("soft")
def cut_bands(run):
    assert max(map(len, run.classes_by_cluster())) > 1
    assert run.adjusted_rand < 0.4


@scene_of("soft")
def e_step(run):
    assert run.says("expected")["round"] == 1
    clusters, _ = list(replay(run.timeline))[run.step]
    assert metrics.adjusted_rand_score(run.classes, clusters) < 0.4


@scene_of("soft")
def m_step(run):
    assert run.says("maximized")["round"] == 1
    assert np.diff([fit.log_likelihood for fit in run.steps("Maximized")]).min() >= 0


@scene_of("soft")
def whole_bands(run):
    assert run.adjusted_rand == 1
    return [run.result.iterations]


@scene_of("soft")
def only_full_ellipses_tilt(run):
    assert run.values["covariance"] == "spherical"
    assert max(run.adjusted_rand, run.but(covariance="diagonal").adjusted_rand) < 0.4


# Judging a clustering


@scene_of("judging")
def internal_indices(run):
    return [
        run.silhouette,
        cl.metrics.dunn(run.points, run.labels),
        metrics.davies_bouldin_score(run.points, run.labels),
        cl.metrics.davies_bouldin(run.points, run.labels, scatter="pairwise"),
    ]


@scene_of("judging")
def external_indices(run):
    (d, b), (c, a) = metrics.pair_confusion_matrix(run.classes, run.labels) // 2
    return [a, b, c, d, a / (a + b + c), a + b + c + d, metrics.rand_score(run.classes, run.labels)]


@scene_of("judging")
def luck(run):
    assert run.classes_by_cluster() == [[1, 2], [1, 2]]
    return [metrics.rand_score(run.classes, run.labels), run.adjusted_rand]


@scene_of("judging")
def too_many_clusters(run):
    right = run.but(k=4)
    assert right.adjusted_rand == 1
    return [len(run.sizes), run.sse, right.sse, right.silhouette, run.silhouette]


@scene_of("judging")
def no_structure(run):
    assert run.job.source.name == "uniform"
    assert run.silhouette == pytest.approx(shown("judging", 1).silhouette, abs=0.02)
    return [len(run.sizes), run.silhouette]


@scene_of("judging")
def wrong_but_compact(run):
    assert run.classes_by_cluster() == [[1, 2], [1, 2]]
    return [run.adjusted_rand, run.silhouette]


@scene_of("judging")
def right_but_not_compact(run):
    assert run.adjusted_rand == 1
    assert run.silhouette < run.before.silhouette
    return [run.adjusted_rand, run.silhouette]


@scene_of("judging")
def flattered_by_noise(run):
    return [run.silhouette, 100 * len(run.noise) / len(run.points)]


@scene_of("judging")
def indices_disagree(run):
    best, three = max((run.but(k=k) for k in range(2, 7)), key=lambda each: each.silhouette), run.but(k=3)
    return [len(best.sizes), run.silhouette, 3, three.silhouette, run.adjusted_rand, three.adjusted_rand]

"""The estimates of peak memory by which the server admits work, against measured peaks."""

import tracemalloc

import pytest

from clustering.catalog import PAGES, TABS
from clustering.tabs.offered import tabs_of
from tests.jobs import answer, job_on, packed_scene, question_about

FACTOR = 6  # how many rounds a run will take is not known beforehand
SLACK = 25_000_000  # nobody waits for this little

# The rows and columns at which each algorithm is measured with its defaults.
TALL = {"kmedoids": 5000, "agnes": 10_000, "diana": 2000, "mean_shift": 20_000}
WIDE = (1000, 200)
AWKWARD = [
    ("kmeans", 3000, 2, {"k": 100, "restarts": 4}),
    ("kmeans", 2000, 100, {"k": 100, "max_iter": 10}),
    ("bisecting_kmeans", 1000, 100, {"k": 100}),
    ("kmedoids", 3000, 2, {"k": 100}),
    ("lvq", 1000, 100, {"prototypes": 100, "max_steps": 200}),
    ("lvq", 1000, 2, {"draws": 3_000_000}),
    ("gaussian_mixture", 20_000, 2, {"k": 100, "max_iter": 3}),
    ("gaussian_mixture", 2000, 50, {"k": 20, "covariance": "diagonal", "max_iter": 60, "tol": 0}),
    ("dbscan", 1000, 2, {"eps": 100.0}),
    ("dbscan", 1000, 200, {"eps": 20.0, "weights": (2.0,) * 200}),
    ("agnes", 30_000, 2, {"linkage": "single"}),
    ("agnes", 5000, 2, {"linkage": "single", "metric": "minkovdm"}),
    ("kmodes", 1000, 100, {"k": 50, "max_iter": 5}),
    ("kprototypes", 5000, 2, {"k": 50, "max_iter": 30}),
]
# A wide mixture's estimate allows for all of its rounds, as each keeps large matrices.
CHOSEN = {"gaussian_mixture": {"max_iter": 10}}
USUAL = [
    (name, *shape, CHOSEN.get(name, {})) for name in PAGES for shape in ((TALL.get(name, 100_000), 2), WIDE)
]


def peak_of(work, *arguments):
    """Numba's arrays are traced too."""
    tracemalloc.start()
    try:
        work(*arguments)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(("name", "rows", "columns", "chosen"), USUAL + AWKWARD)
def test_a_runs_estimate_covers_its_peak(name, rows, columns, chosen):
    packed_scene(job_on(PAGES[name], 120, columns, chosen | {"max_iter": 1, "draws": 9}))  # compiles it
    job = job_on(PAGES[name], rows, columns, chosen)
    peak = peak_of(packed_scene, job)
    assert peak <= job.memory <= FACTOR * peak + SLACK


@pytest.mark.parametrize("tab", TABS.values(), ids=TABS)
@pytest.mark.parametrize(("rows", "columns"), [(20_000, 2), (300, 100)])
def test_a_tabs_estimate_covers_its_peak(tab, rows, columns):
    algorithm = next(each for each in PAGES.values() if tab.name in tabs_of(each))
    answer(tab, question_about(job_on(algorithm, rows, columns)))  # compiling takes memory too
    question = question_about(job_on(algorithm, rows, columns))
    peak = peak_of(answer, tab, question)
    assert peak <= tab.memory(question.job) <= FACTOR * peak + SLACK


def test_a_job_with_too_many_rows_needs_no_memory_to_be_refused():
    assert job_on(PAGES["diana"], 5001, 2).memory == 0

"""What a real table gets when nobody chooses: its columns, its scaling, and the settings that reach it."""

import msgspec
import numpy as np
import pandas as pd
import pytest
from sklearn import datasets
from sklearn.metrics import adjusted_rand_score

import clustering as cl
from clustering.catalog import ALGORITHMS, PAGES
from clustering.export.results import summary_table
from clustering.ui.links import exact_link, follow_link
from clustering.ui.live_player import apply_settings
from clustering.ui.message import describe_run
from clustering.ui.opening import Opening
from clustering.ui.runs import Runs
from clustering.ui.settings import Settings
from clustering.ui.visitor import Visitor
from clustering.ui.visitor_lessons import VisitorLessons
from tests.jobs import job_on
from tests.scenes import upload_of

KMEANS, DBSCAN, AGNES = (ALGORITHMS[name] for name in ("kmeans", "dbscan", "agnes"))
WINE = datasets.load_wine(as_frame=True).frame
ROWS = 200
RANDOM = np.random.default_rng(0)
PLAIN = pd.DataFrame(RANDOM.normal(size=(ROWS, 3)), columns=["a", "b", "c"])
# A town on the date line, and two others.
TOWNS = pd.DataFrame(
    {"longitude": [179.8, 179.9, -179.9, -179.7, 150, 150.2, -150, -150.1], "latitude": [-17.0, -17.1] * 4}
)


def whole(low, high):
    return RANDOM.integers(low, high, ROWS)


def distinct(low, high):
    return low + RANDOM.choice(high - low, ROWS, replace=False)


def with_file(table, algorithm=KMEANS, visitor=None):
    visitor = visitor or Visitor()
    visitor.bring(algorithm, upload_of("mine.csv", table.to_csv(index=False).encode()))
    assert visitor.problems == []
    return visitor


def finish(job):
    return cl.run(job.algorithm.steps(job.cloud, job.values))


LABELS = {
    "Customer Key": whole(11_000, 30_000),
    "customerid": distinct(1, 9000),
    "CustomerNo": whole(100, 900),
    "CUST_NBR": whole(100, 900),
    "vehicleid": distinct(1, 90_000),
    "id_client": whole(1, 50),
    "Policy Number": distinct(1, 900_000),
    "postcode": whole(2000, 2900),
    "ZIP": whole(10_000, 99_999),
    "area_code": RANDOM.choice([408, 415, 510], ROWS),
    "Region": whole(1, 9),
    "gender": whole(0, 2),
    "tier": whole(1, 4),
    "order_date": 20240100 + whole(1, 29),
    "joined": pd.Timestamp("2024-01-01") + pd.to_timedelta(whole(0, 300), "D"),
    "Kunde": distinct(100_000, 999_999),
    "": distinct(100_000, 999_999),
    "n": np.arange(1, ROWS + 1),
    "ref": RANDOM.permutation(ROWS) + 5000,
    "学号": distinct(1, 9000),
    "cultivar": whole(1, 6),
    "cluster": whole(-1, 40),
}
MEASUREMENTS = {
    "age": np.sort(whole(18, 80)),
    "year": np.arange(1820, 1820 + ROWS),
    "Year_Birth": whole(1940, 2000),
    "salary": distinct(100_000, 999_999),
    "SalePrice": distinct(100_000, 999_999),
    "Einwohner": np.sort(distinct(500, 900_000)),
    "elevation": np.cumsum(whole(1, 9)),
    "bedrooms": whole(1, 4),
    "children": whole(0, 3),
    "number of orders": whole(0, 40),
    "No_of_visits": whole(1, 4),
    "education-num": whole(1, 17),
    "lines of code": whole(10, 9000),
    "amount_paid": distinct(10, 9000),
    "uric_acid": whole(150, 500),
    "humid": whole(20, 100),
    "NO": whole(0, 90),
    "ID": RANDOM.uniform(1, 3, ROWS),  # an inner diameter
    "price index": whole(90, 130),
    "mpg_city": whole(15, 35),
    "group size": whole(1, 9),
    "students per class": whole(15, 35),
    "member": whole(0, 2) == 1,
}


@pytest.mark.parametrize("name", LABELS)
def test_ids_codes_dates_and_classes_are_left_out(name):
    table = pd.concat([pd.Series(LABELS[name], name=name), PLAIN], axis=1)
    assert cl.choose(table).axes == ("a", "b", "c")
    assert with_file(table).job(KMEANS).cloud.axes == ("a", "b", "c")


@pytest.mark.parametrize("name", MEASUREMENTS)
def test_measurements_that_look_a_little_like_them_are_kept(name):
    column = pd.Series(MEASUREMENTS[name], name=name)
    for table in (pd.concat([column, PLAIN], axis=1), pd.concat([PLAIN, column], axis=1)):
        assert cl.choose(table).axes == tuple(table.columns)
    assert with_file(table).job(KMEANS).cloud.axes == tuple(table.columns)


def test_six_digit_coordinates_without_a_header_are_no_ids():
    table = pd.DataFrame(RANDOM.integers(100_000, 999_999, (ROWS, 3)))
    assert cl.choose(table).axes == (0, 1, 2)


def test_a_long_table_sorted_by_its_class_is_judged_all_along():
    table = pd.DataFrame({"a": RANDOM.normal(size=12_000), "b": RANDOM.normal(size=12_000)})
    data = cl.choose(table.assign(n=np.arange(12_000), label=np.arange(12_000) // 6000))
    assert (data.axes, data.class_column) == (("a", "b"), "label")


def test_a_column_goes_before_many_rows_do():
    table = PLAIN.assign(few=PLAIN["a"].where(PLAIN.index >= 5), many=PLAIN["b"].where(PLAIN.index >= 120))
    data = cl.choose(table)
    assert (data.axes, len(data)) == (("a", "b", "c", "few"), ROWS - 5)


def test_wine_is_clustered_well_by_the_library_and_the_page():
    data = cl.choose(WINE)
    assert adjusted_rand_score(data.classes, cl.run(cl.kmeans(data.points, 3, restarts=10)).labels) > 0.89
    visitor = with_file(WINE, AGNES)
    visitor.choose(AGNES, {"k": "3"})
    job = visitor.job(AGNES)
    np.testing.assert_allclose(job.cloud.points, data.points)
    assert adjusted_rand_score(data.classes, finish(job).labels) > 0.78


@pytest.mark.parametrize(
    ("table", "is_scaled"),
    [
        (pd.DataFrame({"age": whole(18, 80), "income": whole(20_000, 90_000)}), True),
        ((PLAIN * 10_000).assign(age=whole(18, 80)), True),
        (datasets.load_breast_cancer().data, True),
        (datasets.load_iris().data, False),
        (datasets.load_digits().data, False),
        (pd.DataFrame({"x": PLAIN["a"] * 100, "y": PLAIN["b"]}), False),
        (pd.DataFrame({"length (cm)": PLAIN["a"] * 100, "width_cm": PLAIN["b"]}), False),
        (PLAIN.assign(constant=7), False),
    ],
)
def test_columns_are_scaled_if_a_few_would_decide_alone(table, is_scaled):
    assert (cl.choose(table).scaling is not None) == is_scaled


def test_named_columns_keep_their_units_and_a_named_class_is_not_measured():
    np.testing.assert_array_equal(cl.choose(WINE, ["ash", "proline"]).points, WINE[["ash", "proline"]])
    assert cl.choose(WINE, scaling="none").scaling is None
    assert "hue" not in cl.choose(WINE, classes="hue").axes


@pytest.mark.parametrize("scaling", [None, "zscore", "minmax"])
@pytest.mark.parametrize("level", [0, 1, 1e20])
def test_a_column_that_varies_only_by_rounding_stays_constant(level, scaling):
    rounded = level + whole(0, 3) * 2.0**-52 * (level or 1)
    assert np.ptp(rounded) > 0
    data = cl.choose(PLAIN.assign(c=rounded, d=PLAIN["c"] * 1e-19), scaling=scaling)
    assert np.ptp(data.points[:, 2]) == 0
    assert np.ptp(data.points[:, 3]) >= 1  # tiny, and yet a measurement


def test_scaling_follows_the_columns_until_it_is_chosen():
    visitor = with_file(WINE)
    visitor.select(KMEANS, numbers=("alcohol", "malic_acid"))
    assert visitor.job(KMEANS).source.selection.scaling == "none"
    visitor.select(KMEANS, numbers=("alcohol", "proline"))
    assert visitor.job(KMEANS).source.selection.scaling == "zscore"
    assert visitor.job(KMEANS) == visitor.job(KMEANS)  # or the page would run it again and again
    visitor.select(KMEANS, scaling="none")
    assert visitor.job(KMEANS).cloud.scaling is None


def test_a_links_eps_is_in_the_files_units_on_its_own_page_even_after_a_nudge():
    visitor = Visitor()
    follow_link(visitor, DBSCAN, {"eps": "40"})
    job = with_file(WINE, DBSCAN, visitor).job(DBSCAN)
    assert (job.values["eps"], job.cloud.scaling) == (40, None)
    apply_settings(visitor, job, {"settings": {"eps": "45"}}, "dbscan")
    assert (visitor.job(DBSCAN).values["eps"], visitor.job(DBSCAN).cloud.scaling) == (45, None)
    assert visitor.job(KMEANS).cloud.scaling is not None


def test_a_link_made_on_a_scaled_file_gives_the_same_run_on_that_file():
    sender, receiver = with_file(WINE, DBSCAN), Visitor()
    sent = sender.job(DBSCAN)
    follow_link(receiver, DBSCAN, exact_link(sender, sent))
    received = with_file(WINE, DBSCAN, receiver).job(DBSCAN)
    assert (received.values, received.source.selection) == (sent.values, sent.source.selection)


def test_both_sides_of_a_comparison_have_one_scale():
    visitor = Visitor()
    visitor.choose(DBSCAN, {"eps": "40"}, "b.dbscan")
    assert with_file(WINE, visitor=visitor).job(KMEANS, slot="a.kmeans").cloud.scaling is None


def test_an_eps_from_the_slider_belongs_to_its_table_and_scale():
    visitor = Visitor(data={"sample": "moons"})
    apply_settings(visitor, visitor.job(DBSCAN), {"settings": {"eps": "0.123", "min_pts": "7"}}, "dbscan")
    visitor.choose_data(DBSCAN, size=300)
    assert visitor.job(DBSCAN).values["eps"] == 0.123
    job = with_file(WINE, DBSCAN, visitor).job(DBSCAN)
    assert (job.source.selection.scaling, job.values["min_pts"]) == ("zscore", 7)
    assert 1 < job.values["eps"] < 5
    apply_settings(visitor, job, {"settings": {"eps": "2.345"}}, "dbscan")
    assert (visitor.job(DBSCAN).values["eps"], visitor.job(DBSCAN).source) == (2.345, job.source)
    visitor.select(DBSCAN, scaling="none")
    assert visitor.job(DBSCAN).values["eps"] > 10


def test_a_seed_and_a_start_stay_with_their_table_and_survive_being_stored():
    visitor, fresh = Visitor(data={"sample": "moons"}), with_file(WINE).job(KMEANS).values
    apply_settings(visitor, visitor.job(KMEANS), {"settings": {"init": "first"}, "reshuffle": True}, "kmeans")
    chosen = visitor.job(KMEANS).values
    visitor.settings = msgspec.json.decode(msgspec.json.encode(visitor.settings), type=Settings)
    assert with_file(WINE, visitor=visitor).job(KMEANS).values == fresh != chosen
    visitor.choose_data(KMEANS, sample="moons")
    assert visitor.job(KMEANS).values == chosen


def test_agnes_opens_a_file_on_ward_where_the_distance_allows_it():
    assert Visitor().job(AGNES).values["linkage"] == "average"
    assert with_file(TOWNS).job(AGNES).values["linkage"] == "average"
    visitor = with_file(WINE)
    assert visitor.job(AGNES).values["linkage"] == "ward"
    visitor.choose(AGNES, {"metric": "manhattan"})
    assert visitor.job(AGNES).values["linkage"] == "average"


@pytest.mark.parametrize("table", [WINE, TOWNS], ids=["wine", "towns"])
def test_a_lesson_shows_the_points_that_its_author_saw(table):
    author, lessons = with_file(table), VisitorLessons()
    job = author.job(KMEANS)
    lessons.add_scene(author, job, Opening(), "")
    lessons.go_to(next(iter(lessons.own)))
    assert lessons.scene.data.scaling in ("none", "zscore")
    np.testing.assert_array_equal(lessons.job().cloud.points, job.cloud.points)


@pytest.mark.parametrize("algorithm", PAGES.values(), ids=PAGES)
def test_every_page_takes_an_id_and_one_measurement(algorithm):
    table = pd.DataFrame(
        {"id": range(ROWS), "spend": PLAIN["a"], "shop": list("pqrs") * 50, "class": whole(0, 2)}
    )
    visitor = with_file(table, algorithm)
    run = Runs().run(visitor.job(algorithm))
    assert describe_run(run, visitor)["problems"] == []
    assert "id" not in run.job.columns_used


def test_kprototypes_takes_yes_or_no_columns_as_its_categories_if_there_are_no_others():
    cloud = with_file(PLAIN.assign(b=whole(0, 2))).job(ALGORITHMS["kprototypes"]).cloud
    assert (cloud.axes, cloud.categories) == (("a", "c"), ("b",))


@pytest.mark.parametrize("order", [["longitude", "latitude"], ["latitude", "longitude"]])
@pytest.mark.parametrize("metric", ["great_circle", cl.GreatCircle()])
def test_names_tell_great_circle_distance_which_column_is_the_latitude(order, metric):
    table = pd.DataFrame({"longitude": [10.0, 11.0], "latitude": [60.0, 60.0]})[order]
    named = cl.choose(table, order).points
    for points in (table, cl.choose(table).points, named, named[[True, True]].copy(), cl.choose(table).table):
        assert cl.run(cl.agnes(points, 1, metric=metric)).merges[0, 2] == pytest.approx(55.6, abs=0.01)


def test_points_that_were_turned_round_by_hand_are_latitude_first():
    points = cl.choose(pd.DataFrame({"lon": [10.5, 11.5], "lat": [60.0, 60.0]})).points
    for turned in (points[:, ::-1], points[:, [1, 0]], np.fliplr(points), points @ [[0, 1], [1, 0]]):
        assert cl.run(cl.agnes(turned, 1, metric="great_circle")).merges[0, 2] == pytest.approx(
            55.6, abs=0.01
        )


@pytest.mark.parametrize("table", [TOWNS, TOWNS.assign(longitude=(TOWNS["longitude"] + 180) % 360)])
def test_a_town_on_the_files_cut_stays_whole_and_the_summary_keeps_the_files_range(table):
    towns = [0, 0, 0, 0, 1, 1, 2, 2]
    assert adjusted_rand_score(towns, cl.run(cl.kmeans(cl.choose(table).points, 3)).labels) == 1
    visitor = with_file(table)
    visitor.choose(KMEANS, {"k": "3"})
    job = visitor.job(KMEANS)
    result = finish(job)
    assert adjusted_rand_score(towns, result.labels) == 1
    summary = summary_table(job, result).set_index("cluster").loc[result.labels[[0, 4, 6]]]
    means = [-179.975, 150.1, -150.05] if table is TOWNS else [0.025, 330.1, 29.95]
    for figure in ("center", "mean"):
        assert summary[f"longitude_{figure}"].tolist() == pytest.approx(means)
    assert set(summary["longitude_min"]) | set(summary["longitude_max"]) <= set(table["longitude"])
    assert summary["longitude_std"].max() < 0.3
    eastward = (summary["longitude_max"] - summary["longitude_min"]) % 360
    assert eastward.max() < 1


@pytest.mark.filterwarnings("error")
def test_a_wide_summary_comes_without_a_warning():
    job = job_on(ALGORITHMS["kmeans"], 20, 60)
    assert summary_table(job, cl.run(job.algorithm.steps(job.cloud, job.values))).shape[1] > 300


def test_a_map_that_is_cut_at_sea_keeps_its_longitudes():
    table = pd.DataFrame({"lon": [-122.4, -74.0, 2.3, 77.2, 139.7], "lat": [37.8, 40.7, 48.9, 28.6, 35.7]})
    np.testing.assert_array_equal(cl.choose(table).points, table)


def test_masked_cells_are_gaps():
    cells = np.ma.masked_equal([[1.5, 2], [3.5, -999], [5.5, 6]], -999)
    with pytest.raises(cl.InputError, match="missing or infinite value in row 2"):
        cl.run(cl.kmeans(cells, 2))
    assert cl.choose(cells).rows.tolist() == [0, 2]
    assert cl.run(cl.kmodes(np.ma.masked_equal([[9], [9], [1]], 9), 1)).centers.tolist() == [[None]]
    masked, plain = np.ma.masked_equal([0, 0, 1, 1, 9], 9), [0, 0, 1, 1, None]
    labels = [0, 0, 1, 1, 1]
    assert cl.metrics.adjusted_rand(labels, masked) == cl.metrics.adjusted_rand(labels, plain)


@pytest.mark.parametrize("cells", [pd.date_range("2024-01-01", periods=ROWS), "word"], ids=["dates", "text"])
def test_a_column_that_is_not_numbers_is_refused_by_name(cells):
    with pytest.raises(cl.InputError, match="Column “joined” of points is not numbers"):
        cl.run(cl.kmeans(PLAIN.assign(joined=cells), 2))

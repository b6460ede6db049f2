"""The summary, and the Python code that repeats a run."""

import numpy as np
import pandas as pd
import pytest

import clustering as cl
from clustering.catalog import ALGORITHMS
from clustering.export.results import rows_csv, summary_table
from clustering.export.snippet import python_snippet
from clustering.ui.links import follow_link
from clustering.ui.settings import Settings
from clustering.ui.visitor import Visitor
from tests.scenes import upload_of

AWKWARD = "a'); raise SystemExit #\\"


def messy_file():
    table = cl.load_sample("blobs", size=60).rename(columns={"x": AWKWARD})
    table["z"] = table["y"] * 100 % 7
    table["kind"] = np.resize(["猫", "=dog", "", "eel"], 60)
    table.loc[[3, 17], "y"] = np.nan
    return table.to_csv(sep=";", decimal=",", index=False).encode()


def finish(job):
    return cl.run(job.algorithm.steps(job.cloud, job.values))


def assert_snippet_repeats(job, folder):
    expected = finish(job)
    (folder / "rows.csv").write_bytes(rows_csv(job, expected))
    names = {}
    exec(python_snippet(job, "rows.csv"), names)
    np.testing.assert_array_equal(names["result"].labels, expected.labels)
    np.testing.assert_array_equal(names["data"].rows, job.cloud.rows)


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("algorithm", ALGORITHMS.values(), ids=ALGORITHMS)
def test_the_code_repeats_the_opening_page_and_the_textbook_example(algorithm, tmp_path):
    visitor = Visitor()
    assert_snippet_repeats(visitor.job(algorithm), tmp_path)
    follow_link(visitor, algorithm, algorithm.textbook)
    assert visitor.problems == []
    assert_snippet_repeats(visitor.job(algorithm), tmp_path)


@pytest.mark.parametrize("algorithm", ALGORITHMS.values(), ids=ALGORITHMS)
@pytest.mark.parametrize("pasted", [False, True])
def test_the_code_repeats_a_run_on_a_messy_scaled_file(algorithm, pasted, tmp_path):
    (tmp_path / "it's.csv").write_bytes(messy_file())
    visitor = Visitor()
    visitor.bring(algorithm, upload_of("it's.csv", messy_file(), pasted))
    visitor.select(algorithm, numbers=(AWKWARD, "y", "z"), scaling="zscore")
    assert_snippet_repeats(visitor.job(algorithm), tmp_path)


def test_the_summary_is_in_the_tables_own_units():
    visitor, kmeans = Visitor(), ALGORITHMS["kmeans"]
    visitor.bring(
        kmeans, upload_of("a", b"x,y,pet\n0,100,cat\n2,300,cat\n1,200,dog\n10,900,eel\n12,900,eel\n")
    )
    visitor.select(kmeans, scaling="minmax")
    visitor.choose(kmeans, {"init": "0,0;1,1"})
    job = visitor.job(kmeans)
    summary = summary_table(job, finish(job))
    expected = {"cluster": [0, 1], "rows": [3, 2], "share": [0.6, 0.4], "x_center": [1.0, 11.0]}
    expected |= {"y_mean": [200.0, 900.0], "y_std": [100.0, 0.0], "pet_commonest": ["cat", "eel"]}
    pd.testing.assert_frame_equal(summary[list(expected)], pd.DataFrame(expected))


def test_cells_are_downloaded_as_the_file_spells_them():
    rows = ['1E5,1.10,"$1,200.50",0.50,1', "2E3,1.1,$3.00,NA,2", "3E1,2.0,$4.00,7,3.250"]
    visitor, kmeans = Visitor(settings=Settings({"kmeans": {"k": 1}})), ALGORITHMS["kmeans"]
    visitor.bring(kmeans, upload_of("a", "\n".join(["code,version,price,x,y", *rows]).encode()))
    job = visitor.job(kmeans)
    assert rows_csv(job, finish(job)).decode().split()[1:] == [f"{rows[0]},0", f"{rows[1]},", f"{rows[2]},0"]


@pytest.mark.parametrize(
    ("content", "column", "expected"),
    [
        (b"lat,lon\n1,179.5\n1.1,-179.75\n1.2,179.5\n", "lon_mean", 179.75),
        (b"day,y\n2024-01-01,1\n2024-01-02,2.5\n2024-01-06,1\n", "day_mean", "2024-01-03"),
    ],
)
def test_the_summary_knows_the_date_line_and_dates(content, column, expected):
    visitor, dbscan = Visitor(settings=Settings({"dbscan": {"eps": 200, "min_pts": 2}})), ALGORITHMS["dbscan"]
    visitor.bring(dbscan, upload_of("a", content))
    job = visitor.job(dbscan)
    assert summary_table(job, finish(job))[column].tolist() == [expected]

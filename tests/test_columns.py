import numpy as np
import pandas as pd
import pytest

from clustering.data.columns import choose_points, numeric_columns
from clustering.data.reading import read_table
from clustering.data.samples import make_sample, watermelon
from clustering.data.selection import choose
from clustering.errors import InputError


def first_choice(table):
    return choose(table).axes


def test_axes_are_mostly_numbers_or_dates():
    table = read_table(b"name,x,stray,day,none\nAnn,1,2,2024-01-02,\nBob,2,oops,2024-01-03,\n7,3,4,,\n")
    assert numeric_columns(table) == ["x", "stray", "day"]


@pytest.mark.parametrize(
    ("text", "choice"),
    [
        ("CustomerID,age,income\n17,30,5\n4,41,7\n", ("age", "income")),
        ("1,0.5,0.2,1\n2,0.7,0.1,1\n3,0.1,0.9,0\n4,0.3,0.8,0\n", ("2", "3")),
        ("class,a,b\n1,0.5,0.2\n2,0.7,0.1\n", ("a", "b")),
        ("depth,Lat,Lon\n5.5,31.2,121.5\n6.5,31.3,121.4\n", ("Lon", "Lat")),
        ("纬度,经度\n31.2,121.5\n31.3,121.4\n", ("经度", "纬度")),
        ("size,y,x\n5.5,1.5,2.5\n6.5,3.5,4.5\n", ("x", "y")),
        ("post,a,b\n01067,0.5,0.2\n04109,0.7,0.1\n", ("a", "b")),
        ("kind,a,b\n" + "0,0.5,0.2\n1,0.7,0.1\n" * 5, ("a", "b")),
        ("id,a\n1,5\n2,7\n3,2\n", ("a",)),
        ("t,a\n1,5\n2,7\n3,2\n", ("t", "a")),
        ("day,a\n2024-01-01,5\n2024-01-03,7\n", ("day", "a")),
        ("mass,z,x,y\n5.5,1.5,2.5,1.5\n6.5,3.5,4.5,0.5\n", ("x", "y", "z")),
        ("X,a,b,y\n" + "".join(f"{row},{row}.5,0.{row},{row % 2}\n" for row in range(1, 9)), ("a", "b")),
    ],
)
def test_first_choice(text, choice):
    assert first_choice(read_table(text.encode())) == choice


def test_first_choice_of_the_samples():
    assert first_choice(watermelon()) == ("density", "sugar")
    assert first_choice(make_sample("moons", 1, 0.3, 0)) == ("x", "y")


@pytest.mark.parametrize(
    ("data", "cause"), [(b"x\n1\n2\n", "one column"), (b"x,y\n1,tall\n2,short\n", "tall")]
)
def test_too_few_axes_names_the_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        first_choice(read_table(data))


def test_only_faults_in_chosen_columns_leave_a_row_out():
    table = read_table(b"x,y,z\n1,2,\n,3,1\n4,inf,1\n5,oops,1\n6,0.1,bad\n")
    points = choose_points(table, ["y", "x"])
    assert points.values.tolist() == [[2, 1], [0.1, 6]]
    assert points.values.dtype == np.float64
    assert (points.rows.tolist(), points.left_out.tolist()) == ([0, 4], [1, 2, 3])


def test_a_row_of_totals_is_left_out():
    table = read_table(b"name,x,y\nAnn,1,2\nBob,3,4\nTotal,4,6\n")
    assert choose_points(table, ["x", "y"]).left_out.tolist() == [2]


def test_a_column_of_summary_words_is_data():
    table = read_table(b"rating,x,y\naverage,1,2\ngood,3,4\naverage,5,6\n")
    assert choose_points(table, ["x", "y"]).left_out.tolist() == []


def test_money_and_percentages():
    table = read_table(b'price,share\n"$1,200.50",12.5%\n-$3,7%\n')
    assert choose_points(table, ["price", "share"]).values.tolist() == [[1200.5, 0.125], [-3, 0.07]]


@pytest.mark.parametrize(
    "dates",
    [
        ["1970-01-02", "1970-01-31"],
        ["1970-01-02T08:00:00+08:00", "1970-01-31 00:00"],
        ["02/01/1970", "31/01/1970"],
        ["1/2/1970", "1/31/1970"],
        ["02.01.1970", "31.01.1970"],
        ["1970/1/2", "1970年1月31日"],
        ["2 Jan 1970", "January 31, 1970"],
        pd.to_datetime(["1970-01-02", "1970-01-31"]),
    ],
)
def test_dates_count_days(dates):
    table = pd.DataFrame({"day": dates}, index=[7, 7])
    assert choose_points(table, ["day"]).values.tolist() == [[1], [30]]


def test_a_doubtful_date_is_refused():
    with pytest.raises(InputError, match="“01/02/2024” in row 2"):
        choose_points(pd.DataFrame({"day": ["01/01/2024", "01/02/2024"]}), ["day"])


@pytest.mark.parametrize(
    ("names", "key"), [([], "no_columns"), (["z"], "no_such_column"), (["x", "y"], "no_points")]
)
def test_no_points_is_an_error(names, key):
    with pytest.raises(InputError) as caught:
        choose_points(pd.DataFrame({"x": [1, None], "y": [None, 2]}), names)
    assert caught.value.key == f"reading.{key}"

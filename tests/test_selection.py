"""Choosing and scaling columns, and drawing on a table."""

import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA
from sklearn.preprocessing import minmax_scale, scale

import clustering as cl
from clustering.algorithms.dbscan.page import DBSCAN
from clustering.data.editing import add_rows, move_rows
from clustering.data.export import labelled_csv
from clustering.data.selection import Selection, first_selection
from clustering.ui.links import follow_link, make_link
from clustering.ui.visitor import Visitor

IRIS = cl.load_sample("iris")
MEASURES = list(IRIS.columns[:4])


def test_each_column_gets_a_sensible_part():
    rows = "".join(
        f"{row},pet {row},{row * 7 % 5}.5,{row % 3}.25,{'ab'[row % 2]},{row % 3}\n" for row in range(12)
    )
    table = cl.read_table(f"id,name,weight,height,coat,Class\n{rows}".encode())
    assert first_selection(table) == Selection(("weight", "height"), ("coat",), "Class", "name", "automatic")


def test_a_table_of_codes_is_all_categories():
    table = pd.DataFrame(np.random.default_rng(0).integers(0, 2, (30, 4)), columns=["a", "b", "c", "label"])
    assert first_selection(table).categories == ("a", "b", "c")


@pytest.mark.parametrize(("name", "oracle"), [("zscore", scale), ("minmax", minmax_scale)])
def test_scaling_agrees_with_scikit_learn_and_can_be_undone(name, oracle):
    table = IRIS.assign(flat=0.1)
    data = cl.choose(table, [*MEASURES, "flat"], scaling=name)
    np.testing.assert_allclose(data.points, oracle(table[[*MEASURES, "flat"]]), atol=1e-12)
    np.testing.assert_allclose(data.unscaled(data.points), table[[*MEASURES, "flat"]])


def test_the_pca_view_agrees_with_scikit_learn():
    np.testing.assert_allclose(cl.choose(IRIS, MEASURES).xy, PCA(2).fit_transform(IRIS[MEASURES]), atol=1e-9)


def test_rows_are_left_out_only_for_gaps_that_matter():
    table = cl.read_table(b"x,y,kind,class\n1,2,a,p\n,3,b,q\n4,5,,q\n6,7,a,\n")
    assert cl.choose(table, ["x", "y"], categories=["kind"], classes="class").rows.tolist() == [0, 2, 3]
    assert cl.choose(table, ["x", "y"], classes="class", labelled_only=True).rows.tolist() == [0, 2]
    assert cl.choose(table, categories=["kind"]).rows.tolist() == [0, 1, 2, 3]


def test_a_samples_columns_and_scaling_live_in_its_link():
    sender, receiver = Visitor(data={"sample": "iris"}), Visitor()
    sender.select(DBSCAN, numbers=("sepal_width", "petal_width"), classes=None, scaling="zscore")
    follow_link(receiver, DBSCAN, make_link(sender, sender.job(DBSCAN)))
    assert receiver.source(DBSCAN).selection == Selection(("sepal_width", "petal_width"), scaling="zscore")
    follow_link(receiver, DBSCAN, {"sample": "iris", "columns": "nope,petal_width"})
    assert "columns must name columns" in str(receiver.problems[0])


def test_drawing_leaves_every_other_value_as_it_was():
    table = cl.read_table(b"id,x,y,note\n9007199254740993,1,$2,a\n12,3,$4,b\n")
    before = table.copy()
    drawn = add_rows(table, ("x", "y"), np.array([[0.5, 7.25]]), "class", "2")
    drawn = move_rows(drawn, ("x", "y"), pd.Index([1]), np.array([[-3.5, 9.0]]))
    assert labelled_csv(drawn, [], {}).decode().split() == [
        "id,x,y,note,class",
        "9007199254740993,1,$2,a,",
        "12,-3.5,9.0,b,",
        ",0.5,7.25,,2",
    ]
    pd.testing.assert_frame_equal(table, before)


def dot(visitor, stroke):
    visitor.draw(
        visitor.job(DBSCAN),
        {"tool": "point", "stroke": stroke, "places": [[1, 2]], "pixel": 0.01, "label": "1"},
    )


def test_each_drawing_is_kept_and_undo_touches_only_the_rows_on_screen():
    visitor = Visitor(data={"sample": "watermelon"})
    dot(visitor, 1)
    visitor.choose_data(DBSCAN, sample="rings")
    visitor.draw(visitor.job(DBSCAN), {"tool": "undo"})
    assert visitor.data["sample"] == "rings"
    dot(visitor, 2)
    dot(visitor, 3)
    visitor.select(DBSCAN, scaling="minmax")
    visitor.draw(visitor.job(DBSCAN), {"tool": "undo"})
    assert [len(source.table) for source in visitor.own_data.values()] == [31, 501]
    assert visitor.source(DBSCAN).selection.scaling == "minmax"


def test_without_a_header_a_last_column_of_few_values_is_the_class():
    rows = "".join(f"{row * 7 % 11}.5 {row * 3 % 13}.25 {row % 2}\n" for row in range(12))
    assert first_selection(cl.read_table(rows.encode())) == Selection(
        ("1", "2"), classes="3", scaling="automatic"
    )

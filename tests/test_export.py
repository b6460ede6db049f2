import csv
import io

import numpy as np
import pandas as pd

from clustering.data.export import labelled_csv
from clustering.data.reading import read_table


def cells(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def test_all_rows_come_back_with_their_results():
    table = read_table('id,城市,x,n\n007,北京,-1.5,3\n008,"a,""b""",oops,\n009,NA,0.1,5\n'.encode())
    data = labelled_csv(table, np.array([0, 2]), {"cluster": np.array([0, -1]), "role": ["core", "noise"]})
    assert data.startswith(b"\xef\xbb\xbf")
    assert cells(data) == [
        ["id", "城市", "x", "n", "cluster", "role"],
        ["007", "北京", "-1.5", "3", "0", "core"],
        ["008", 'a,"b"', "oops", "", "", ""],
        ["009", "NA", "0.1", "5", "-1", "noise"],
    ]


def test_floats_survive_exactly():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 2)) * [1e-9, 1e22], columns=["x", "y"])
    assert read_table(labelled_csv(table, range(200), {})).equals(table)


def test_an_existing_column_is_kept():
    table = pd.DataFrame({"cluster": [7], "cluster_2": [8]}, index=[5])
    data = labelled_csv(table, [0], {"cluster": [1]})
    assert cells(data) == [["cluster", "cluster_2", "cluster_3"], ["7", "8", "1"]]


def test_plain_text_gets_a_header_and_no_byte_order_mark():
    assert labelled_csv(read_table(b"5,7\n"), [0], {"cluster": [0]}) == b"1,2,cluster\n5,7,0\n"


def test_nothing_runs_as_a_formula():
    formulas = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", " =1", "-1\n=2"]
    harmless = ["-2.5", "+3", "-1e-5", "-", "a=b"]
    data = labelled_csv(pd.DataFrame({"=name": formulas + harmless}), [], {})
    assert [row[0] for row in cells(data)] == ["'=name", *(f"'{cell}" for cell in formulas), *harmless]

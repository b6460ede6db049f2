import io

import numpy as np
import pandas as pd
import pytest

from clustering.catalog import PAGES
from clustering.data import limits
from clustering.data.reading import read, read_table
from clustering.data.selection import choose
from clustering.errors import InputError
from clustering.export.results import rows_csv
from clustering.job import make_job
from clustering.locales import LANGUAGES
from clustering.source import from_reading
from tests.workbooks import workbook

POINTS = [[1.5, -2.25], [3.0, 4.5], [1234.5, 0.75]]
BODY = "1.5,-2.25\n3,4.5\n1234.5,0.75\n"


def table_of(text, **options):
    return read_table(text.encode(), **options)


def refusal(source, **options):
    with pytest.raises(InputError) as caught:
        read(source.encode() if isinstance(source, str) else source, **options)
    assert all(caught.value.message(language) for language in LANGUAGES)
    return caught.value


BODIES = {
    "commas": (",", BODY),
    "tabs": ("\t", BODY.replace(",", "\t")),
    "semicolons": (";", BODY.replace(",", ";")),
    "spaces": (" ", BODY.replace(",", " ")),
    "full-width commas": ("，", BODY.replace(",", "，")),
    "aligned": (" ", "    1.5  -2.25 \n    3     4.5\n 1234.5\t0.75\n"),
    "doubled tabs": ("\t", "1.5\t-2.25\n3\t\t4.5\n1234.5\t0.75\n"),
    "padded": (", ", BODY.replace(",", ", ")),
    "quoted": (",", '"1.5", "-2.25"\n"3", "4.5"\n"1,234.5", "0.75"\n'),
    "decimal commas": (";", "1,5;-2,25\n3;4,5\n1.234,5;0,75\n"),
    "decimal commas and spaces": (" ", "1,5 -2,25\n3 4,5\n1234,5 0,75\n"),
    "decimal commas and tabs": ("\t", "1,5\t-2,25\n3\t4,5\n1\u00a0234,5\t0,75\n"),
    "typed numbers": (",", "１．５,−2.25\n+3,45e-1\n1'234.5,.75\n"),
    "accounting": (",", BODY.replace("-2.25", "(2.25)")),
    "Windows line ends": (",", BODY.replace("\n", "\r\n")),
    "old Mac line ends": (",", BODY.replace("\n", "\r")),
    "no last line end": (",", BODY.strip()),
    "blank rows": (",", BODY.replace("\n", "\n\n,\n  \n")),
    "trailing separators": (",", BODY.replace("\n", ",\n")),
    "comments": (",", BODY.replace("\n3", '\n# second, "part\n#note\n3')),
}


@pytest.mark.parametrize("kind", BODIES)
@pytest.mark.parametrize("header", [True, False])
def test_every_spelling_gives_the_same_table(kind, header):
    separator, body = BODIES[kind]
    reading = read(((f"x{separator}y\n" if header else "") + body).encode())
    assert reading.header == header
    assert list(reading.table) == (["x", "y"] if header else ["1", "2"])
    assert reading.table.to_numpy().tolist() == POINTS


@pytest.mark.parametrize(
    "top",
    [
        "Survey of 2024\n\nx,y\n",
        "Survey,\n,\nx,y\n",
        "Source,Lab\nRuns,30\n\nx,y\n",
        "Taken in May, June, and July\nx,y\n",
        "# a comment\n% another\nx,y\n",
        "sep=,\nx,y\n",
        "# x,y\n",
        "\ufeff x , y \n\n",
    ],
)
def test_what_is_above_the_header_is_skipped(top):
    table = table_of(top + BODY)
    assert list(table) == ["x", "y"]
    assert table.to_numpy().tolist() == POINTS


@pytest.mark.parametrize("first", ["NA,NA", "?,2", "oops,2", ",2", "#N/A,2"])
@pytest.mark.parametrize("header", ["", "x,y\n"])
def test_a_faulty_first_row_is_kept(first, header):
    reading = read(f"{header}{first}\n{BODY}".encode())
    assert (len(reading.table), reading.header) == (4, bool(header))


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("1,2", ["1", "2"], 1),
        ("x,y\n1,2", ["x", "y"], 1),
        ("0,1\n2,3\n", ["1", "2"], 2),
        ("0,1\n" + "0.5,1.5\n" * 10, ["0", "1"], 10),
        (",0,1\n0,5,6\n1,7,8\n", ["1_2", "0", "1"], 2),
        ("land,2020,2021\nPeru,5,6\nChad,7,8\n", ["land", "2020", "2021"], 2),
        ("Ann,1,2\nBob,3,4\n", ["1", "2", "3"], 2),
        ("Plot 1\t5\t6\nPlot 2\t7\t8\n", ["1", "2", "3"], 2),
        ("x\ty\nAnn\t1\t2\nBob\t3\t4\n", ["1", "x", "y"], 2),
        ('"x" "y"\n"1" 5 6\n"2" 7 8\n', ["1", "x", "y"], 2),
        ("#,x,y\n#1,5,6\n#2,7,8\n", ["#", "x", "y"], 2),
        ("x,x,x_2\n1,2,3\n", ["x", "x_3", "x_2"], 1),
        ("x,y\ncm,kg\n1,2\n3,4\n5,6\n", ["x", "y"], 3),
        ("x,y,note\n1,2\n3,4\n5,6,late\n", ["x", "y", "note"], 3),
        ("x,y,z\n1,2,3\n4,5\n6,7\n8,9\n", ["x", "y", "z"], 4),
        ("x,y,z\n1,,\n2,,3\n4,5,\n", ["x", "y", "z"], 3),
        ("| x | y |\n|---|---|\n| 1 | 2 |\n| 3 | 4 |\n", ["x", "y"], 2),
        ("colour,root\ngreen,curly\nblack,curly\n", ["colour", "root"], 2),
        ("green,curly\nblack,curly\n", ["1", "2"], 2),
        ("body mass\n1\n2\n", ["body mass"], 2),
        ("<b>x</b>,=y\n1,2\n", ["<b>x</b>", "=y"], 1),
        ("30\n" + "1,2\n" * 30, ["1", "2"], 30),
        ("# Sizes\nx,y\n" + "1,2\n" * 5000 + "# more\n3,4\n", ["x", "y"], 5001),
    ],
)
def test_names_and_rows(text, names, rows):
    table = table_of(text)
    assert (list(table), len(table)) == (names, rows)


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("utf-8", ["北京", "São Paulo"]),
        ("utf-8-sig", ["北京", "São Paulo"]),
        ("utf-16", ["北京", "São Paulo"]),
        ("gbk", ["北京", "上海"]),
        ("cp1252", ["Orléans", "São Paulo"]),
    ],
)
def test_encodings(encoding, names):
    data = f"city,x,y\n{names[0]},1,2\n{names[1]},3,4\n".encode(encoding)
    assert read_table(data)["city"].tolist() == names


@pytest.mark.parametrize(
    ("encoding", "word"),
    [
        *[("utf-8", word) for word in ["üüü", "να", "≤😀", "رائد", "Ηρακλής", "女"]],
        *[("gbk", word) for word in ["色泽", "安哥拉", "否"]],
        *[("cp1252", word) for word in ["Åre", "año", "temp °C"]],
        ("utf-16-le", "größe"),
    ],
)
def test_one_foreign_word_is_enough(encoding, word):
    data = ("name,x,y\n" + "plot,1.5,2\n" * 150 + f"{word},3,4\n").encode(encoding)
    assert read_table(data)["name"].iloc[-1] == word


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_a_letter_after_megabytes_of_ascii_counts(encoding):
    text = "name,x\n" + f"{'plot' * 25},1\n" * 50_000 + "Orléans,3\n"
    assert read_table(text.encode(encoding))["name"].iloc[-1] == "Orléans"


def test_paths_bytes_and_files_are_read_alike(tmp_path):
    path = tmp_path / "points.xlsx"
    path.write_text(BODY)
    for source in (path, str(path), BODY.encode(), io.BytesIO(BODY.encode())):
        assert read_table(source).to_numpy().tolist() == POINTS
    assert refusal(tmp_path / "absent.csv").key == "reading.cannot_open"


def test_floats_are_exact():
    random = np.random.default_rng(0)
    values = random.normal(size=(2000, 2)) * 10.0 ** random.integers(-30, 30, (2000, 2))
    text = "".join(f"{x!r};{y!r}\n" for x, y in values.tolist())
    assert (table_of(text).to_numpy() == values).all()
    assert (table_of(text.replace(".", ",")).to_numpy() == values).all()


def test_codes_and_text_stay_as_written():
    table = table_of(
        "id,long,big,land,note\n"
        '007,123456789012345678901,9007199254740993,NA,"a, ""b""\n# c"\n'
        "12,123456789012345678902,,DE,5 in\n"
        "13,123456789012345678903,1,FR,x\n"
    )
    assert table.iloc[0].tolist() == ["007", "123456789012345678901", 9007199254740993, "NA", 'a, "b"\n# c']


def test_gaps_and_stray_text():
    table = table_of("x;y\n1,5;2,5\nn/a;oops\n#DIV/0!;4,5\n")
    assert table["x"].isna().tolist() == [False, True, True]
    assert table["y"].tolist() == ["2.5", "oops", "4.5"]


def test_a_late_fraction_is_not_lost():
    assert table_of("x;y\n" + "1;2\n" * 5003 + "1,5;2\n")["x"].iloc[-1] == 1.5


def test_other_columns_settle_a_doubtful_one():
    assert table_of("x;y\n1.200;0,5\n35.000;2\n")["x"].tolist() == [1200, 35000]
    assert table_of('x,y\n"1,200",0.5\n"35,000",2\n')["x"].tolist() == [1200, 35000]
    assert table_of("x,y\n1.200,3\n35.125,2\n")["x"].tolist() == [1.2, 35.125]


def test_a_doubtful_number_is_left_to_the_user():
    text = 'x,y\n7,8\n"64,558",9\n'
    assert "“64,558” on line 3 could be 64558 or 64.558" in str(refusal(text))
    assert table_of(text, decimal=".")["x"].tolist() == [7, 64558]
    assert table_of(text, decimal=",")["x"].tolist() == [7, 64.558]


def test_a_line_that_gives_the_size_is_skipped():
    text = "30 2\n" + "5 6\n" * 30
    assert (len(table_of(text)), read(text.encode()).skipped) == (30, 1)
    assert len(table_of(text, skip=0)) == len(table_of(text.replace("30 2", "30 7"))) == 31
    assert len(table_of(text, header=True)) == 30
    assert len(table_of(text, header=False)) == 31


def test_options_override_guesses():
    data = "Имя:x\nЯ:1,5\n".encode("cp1251")
    reading = read(data, separator=":", decimal=",", header=True, encoding="cp1251")
    assert reading.table.to_dict("list") == {"Имя": ["Я"], "x": [1.5]}
    assert len(table_of("x,y\n" + BODY, header=False)) == 4


@pytest.mark.parametrize(
    ("text", "key", "line"),
    [
        ("x,y\n1,2\n3,4,5\n6,7\n", "ragged", 3),
        ("x,y\n1,5,2,5\n3,5,4,5\n", "ragged", 2),
        ("x y z\n1 2 3\n4  6\n7 8 9\n", "ragged", 3),
        ('x,y,z\n1,2,a\n3,4,"b\n5,6,c\n', "open_quote", 3),
        ("x,y,z\n" + "1,2,a\n" * 9000 + '3,4,"b\n5,6,"c\n7,8,d\n', "open_quote", 9002),
        ("x,y\n1,2\n3,4\n\na,b,c\n1,2,3\n", "two_tables", 5),
        ("x;y\n1,5;1\n1.5;2\n2,5;3\n1.250;4\n", "doubtful_number", 5),
    ],
    ids=range(7),
)
def test_a_broken_row_is_named(text, key, line):
    error = refusal(text)
    assert (error.key, error.values["line"]) == (f"reading.{key}", line)


@pytest.mark.parametrize(
    ("source", "options", "key"),
    [
        ("", {}, "empty"),
        ("\n # nothing\n", {}, "empty"),
        ("x,y\n", {}, "no_rows"),
        ('[{"x": 1, "y": 2}]', {}, "not_a_table"),
        (np.random.default_rng(0).bytes(2000), {}, "unknown_encoding"),
        (b"PK\x03\x04 cut short", {}, "damaged"),
        (b"\xd0\xcf\x11\xe0 cut short", {}, "damaged"),
        (BODY, {"encoding": "klingon"}, "wrong_encoding"),
        ("x,北京\n1,北京".encode()[:-1], {}, "unknown_encoding"),
        (BODY, {"separator": "ab"}, "bad_separator"),
        (BODY, {"decimal": ";"}, "bad_decimal"),
        ("@relation r\n@attribute x real\n@data\n{0 1}\n", {}, "sparse_arff"),
    ],
    ids=range(12),
)
def test_what_cannot_be_read_says_why(source, options, key):
    assert refusal(source, **options).key == f"reading.{key}"


@pytest.mark.parametrize(
    ("limit", "key"),
    [("MAX_BYTES", "bytes"), ("MAX_ROWS", "rows"), ("MAX_COLUMNS", "columns"), ("MAX_CELLS", "cells")],
)
def test_limits(monkeypatch, limit, key):
    exact = {"bytes": len(BODY), "rows": 3, "columns": 2, "cells": 6}[key]
    monkeypatch.setattr(limits, limit, exact)
    assert len(table_of(BODY)) == 3
    monkeypatch.setattr(limits, limit, exact - 1)
    assert refusal(BODY).key == f"reading.too_many_{key}"


def test_arff():
    table = table_of(
        "% note\n@RELATION r\n@ATTRIBUTE 'body mass' REAL\n@attribute kind {a,b}\n@DATA\n"
        "1.5,'it\\'s, here'\n%1,2\n?,b\n"
    )
    assert list(table) == ["body mass", "kind"]
    assert table["body mass"].fillna(0).tolist() == [1.5, 0]
    assert table["kind"].tolist() == ["it's, here", "b"]


def test_workbook():
    points = {"B1": "Title", "B3": "x", "C3": "y", "B4": 1.234, "C4": "2,5", "B5": 7, "C5": 3}
    data = workbook(cover={"A1": "Read me"}, points=points, more={"A1": 5, "B1": 6})
    reading = read(data)
    assert (reading.sheet, reading.sheets) == ("points", ("cover", "points", "more"))
    assert reading.table.to_dict("list") == {"x": [1.234, 7], "y": [2.5, 3]}
    assert read_table(data, sheet="more").to_numpy().tolist() == [[5, 6]]
    assert refusal(data, sheet="other").key == "reading.no_such_sheet"


@pytest.mark.parametrize("days", ["1e12", "-1e59"])
def test_a_cell_that_calamine_fails_on_is_refused(days):
    assert refusal(workbook(sheet=f'<row><c s="2"><v>{days}</v></c></row>')).key == "reading.damaged"


def test_a_workbook_that_lost_its_middle_is_refused():
    data = workbook(sheet={"A1": 1})
    assert refusal(data[:50] + data[400:]).key == "reading.damaged"


@pytest.mark.parametrize(
    ("text", "options"),
    [("é,y\n1,2\n" + "\0" * 100, {}), ("é,y\n1,2\n\x1a", {}), ("é\x1fy\n1\x1f2\n", {"separator": "\x1f"})],
)
def test_control_characters_do_not_hide_utf8(text, options):
    assert read(text.encode(), **options).table.to_dict("list") == {"é": [1], "y": [2]}


def test_arff_comments_quotes_and_nominal_numbers():
    table = table_of(
        "@relation r\n@attribute 'mother\\'s age' real % years\n@attribute grade{1,2,3}\n"
        "@attribute class {p,'5 %'}\n@data\n30,1,p % note, it's here\n41,?,'5 %'% more\n"
    )
    assert list(table) == ["mother's age", "grade", "class"]
    assert table["class"].tolist() == ["p", "5 %"]
    assert table["grade"].cat.categories.tolist() == ["1"]
    assert table["grade"].isna().tolist() == [False, True]


@pytest.mark.parametrize("number", ["1.5", "1,5"])
def test_true_and_false_are_1_and_0_and_keep_their_spelling(number):
    reading = read(f"x;paid;seen;note\n{number};True;TRUE;true\n2;False;;maybe\n3;True;FALSE;true\n".encode())
    assert choose(reading.table, ["x", "paid"]).points[:, 1].tolist() == [1, 0, 1]
    assert choose(reading.table, ["x", "seen"]).points[:, 1].tolist() == [1, 0]
    assert reading.table["seen"].astype("Int64").fillna(-1).tolist() == [1, -1, 0]
    assert reading.table["note"].tolist() == ["true", "maybe", "true"]
    assert rows_csv(make_job(PAGES["agnes"], from_reading("file", reading, {}), {}), None) == (
        b"x,paid,seen,note\n1.5,True,TRUE,true\n2,False,,maybe\n3,True,FALSE,true\n"
    )


def test_a_wide_table_with_every_kind_of_column():
    random = np.random.default_rng(0)
    kinds = [
        lambda: random.integers(-99, 99, 300),
        lambda: np.where(random.random(300) < 0.2, np.nan, random.normal(size=300)),
        lambda: np.where(np.arange(300) == 177, 0.5, np.nan),
        lambda: random.choice(["007", "12"], 300),
        lambda: random.choice(["北京", "a b"], 300),
    ]
    table = pd.DataFrame({f"v{at}": kinds[at % len(kinds)]() for at in range(400)})
    for options in ({}, {"sep": "\t", "decimal": ",", "na_rep": "NA"}):
        pd.testing.assert_frame_equal(table_of(table.to_csv(index=False, **options)), table, check_exact=True)

"""No row or header vanishes, and what is skipped is counted and can be kept."""

from random import Random

import pandas as pd
import pytest

from clustering.data.reading import read
from clustering.data.selection import first_selection
from clustering.errors import InputError

PEOPLE = "P3,40,7.5\nP4,52,9\nP5,33,2.5\nP6,28,4\n"


def reading_of(text, **options):
    return read(text.encode(), **options)


def summary(text, **options):
    reading = reading_of(text, **options)
    return ",".join(reading.table), len(reading.table), reading.skipped


@pytest.mark.parametrize(
    "header",
    [
        "name,code,2019,2020",
        "name,code,2020,2010",
        "name,code,area,2020",
        "name,code,2020-01-01,2020-02-01",
        "% urban,code,a,b",
        "# of rooms,code,a,b",
        "#id,code,a,b",
        "//,code,a,b",
    ],
)
@pytest.mark.parametrize("top", ["", '"Source","Bank",\n\n"Updated","2023-03-01",\n\n'])
def test_a_header_is_kept_whatever_it_starts_with(header, top):
    assert summary(f"{top}{header}\nPeru,PE,5.5,6\nChad,TD,,8\nCuba,CU,2,1\n") == (header, 3, 2 * bool(top))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("% urban,income,country\n55,900,Peru\n20,300,Chad\n", ("% urban,income,country", 2, 0)),
        ("name,code,2019,2020\nA,a,2010,1950\nB,b,3000,900\nC,c,70,80\n", ("name,code,2019,2020", 3, 0)),
        ("sample,400,402,404,406,408\na,1,5,2,7,3\nb,2,2,8,1,1\n", ("sample,400,402,404,406,408", 2, 0)),
        ("2019,2020,2021\n5,6,7.5\n1,8,2\n", ("2019,2020,2021", 2, 0)),
        ("Ann,1950,2010\nBob,1931,2001\nCy,1960,2020\n", ("1,2,3", 3, 0)),
        ("Ann,2000\nBob,3500\nCy,1200\n", ("1,2", 3, 0)),
        ("Ann,1,2,3\nBob,5,1,4\nCy,2,2,5\n", ("1,2,3,4", 3, 0)),
        ("name,born,died\nAnn,1950,2010\nBede,673,735\nCid,1043,1099\n", ("name,born,died", 3, 0)),
    ],
)
def test_numbers_are_names_only_when_unlike_the_rows(text, expected):
    assert summary(text) == expected


@pytest.mark.parametrize(
    "first",
    [
        "P1,31,\nP2,unknown,unknown\n",
        "P1,31,\nP2,absent,refused\n",
        "P1,31,refused\nP2,absent,refused\n",
        "P1,absent,absent\nP2,1,2\n",
        "P1,absent,refused\nP2,1,2\n",
        "Ann,absent,\nP2,1,2\n",
        "Ann,-,-\nP2,1,2\n",
        "P1,,\nP2,absent,refused\n",
        "# 2 pencil,1,2\n% Arabica,3,\n",
        '"# quoted",1,2\n//x,3,4\n',
    ],
)
def test_odd_rows_under_the_header_are_rows(first):
    assert summary(f"name,age,spend\n{first}{PEOPLE}") == ("name,age,spend", 6, 0)
    assert summary(f"name,age,spend\n{PEOPLE * 100}{first}") == ("name,age,spend", 402, 0)


def test_a_table_whose_rows_all_start_like_comments():
    assert summary("item,x,y\n# 1 pen,1,2\n# 2 pencil,3,4\n") == ("item,x,y", 2, 0)
    assert summary("#ff0000,1,2\n#00ff00,3,4\n") == ("1,2,3", 2, 0)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("colour,status\nred,ok\nblue,status\ngreen,ok\n", ("colour,status", 3, 0)),
        ("colour,status\n" + "red,ok\nblue,status\nred,bad\n" * 9, ("colour,status", 27, 0)),
        ("Ann,yes\nBob,no\nCy,yes\nDi,yes\n", ("1,2", 4, 0)),
        ("Source,Lab\n\ncolour,root\n" + "green,curly\nblack,curly\n" * 3, ("colour,root", 6, 1)),
        ("Two words\ncolour\troot\n" + "green\tcurly\nblack\tcurly\n" * 3, ("colour,root", 6, 1)),
        ("# Melons, 2024\ncolour,root\n" + "green,curly\nblack,curly\n" * 3, ("colour,root", 6, 1)),
        ("% share,root\n" + "high,curly\n# 1,curly\n" * 3, ("% share,root", 6, 0)),
    ],
)
def test_a_table_of_words(text, expected):
    assert summary(text) == expected


@pytest.mark.parametrize(
    "second", [",years,$", ",cm,cm", ",-,-", ",,kg", "Name,Age in years,Spending", "text,int,float"]
)
def test_a_second_header_row_is_skipped_and_can_be_kept(second):
    text = f"name,age,spend\n{second}\n{PEOPLE}"
    reading = reading_of(text)
    assert (reading.table["age"].tolist(), reading.header_rows, reading.skipped) == ([40, 52, 33, 28], 2, 1)
    assert summary(text, header_rows=1) == ("name,age,spend", 5, 0)


def test_everything_that_is_skipped_is_counted_and_can_be_kept():
    text = "Survey\n\n# by post\nx,y\ncm,kg\n1,2\n# 3,4\n5,6\n\n% end\n7,8\n"
    reading = reading_of(text)
    assert (len(reading.table), reading.skip, reading.header_rows, reading.skipped) == (3, 3, 2, 5)
    assert summary(text, skip=3, header_rows=2) == ("x,y", 3, 5)
    assert summary(text, comments=False, skip=3) == ("x,y", 5, 3)
    assert summary(text, skip=4) == ("cm,kg", 3, 5)
    assert summary(text, skip=0, header=False, comments=False) == ("1,2", 9, 0)
    assert summary(text, skip=0, header=True, comments=False) == ("Survey,2", 8, 0)


@pytest.mark.parametrize("options", [{"skip": 99}, {"header_rows": 99}, {"skip": -1}, {"header_rows": "2"}])
def test_a_count_that_cannot_be_used_is_refused(options):
    with pytest.raises(InputError):
        reading_of(PEOPLE, **options)


@pytest.mark.parametrize("roles", ["meta\t\tclass\t\n", "\t\t\t\n"])
def test_orange(roles):
    reading = reading_of(f"name\tx\tfur\tkind\nstring\tc\t0 1\td\n{roles}a\t1.5\t0\t1\nb\t?\t1\t2\n")
    assert reading.table.dtypes.astype(str).tolist() == ["category", "float64", "category", "category"]
    assert reading.table["kind"].tolist() == ["1", "2"]
    chosen = first_selection(pd.concat([reading.table] * 3))
    assert (chosen.classes == "fur") == ("class" in roles)
    assert "fur" not in chosen.numbers


def test_words_are_not_mistaken_for_oranges_types():
    assert summary("a\tb\nc\td\nm\tw\nd\tc\n") == ("a,b", 3, 0)
    assert summary("city\tsize\nNew York\t5 km\nSan Jose\t\nLa Paz\t3 km\n") == ("city,size", 3, 0)


@pytest.mark.parametrize("header", ["", "town\tx\ty\n"])
def test_trailing_tabs_and_spaces_inside_values(header):
    text = header + "Lima\t1\t2\t\nLa Paz\t3\t4\nQuito\t5\t6\t\t\nCali\t7\t8\nSan Jose\t9\t1\t\n"
    table = reading_of(text).table
    assert table.iloc[:, 0].tolist() == ["Lima", "La Paz", "Quito", "Cali", "San Jose"]
    assert table.shape == (5, 3)


@pytest.mark.parametrize(
    "text", ["12,500\n8,200\n950\n", "pay\n950\n12,500\n8,200\n", "12,500\t1\n8,200\t2\n950\t3"]
)
def test_pasted_thousands_are_settled_by_the_decimal_mark(text):
    with pytest.raises(InputError, match=r"12500 or 12\.500"):
        reading_of(text)
    assert sorted(reading_of(text, decimal=".").table.iloc[:, 0]) == [950, 8200, 12500]
    assert sorted(reading_of(text, decimal=",").table.iloc[:, 0]) == [8.2, 12.5, 950]


def test_a_comma_in_every_line_separates_unless_told_otherwise():
    assert reading_of("12,500\n8,200\n").table.to_numpy().tolist() == [[12, 500], [8, 200]]
    assert reading_of("12,500\n8,200\n", separator="", decimal=".").table["1"].tolist() == [12500, 8200]


def test_every_line_of_a_made_up_table_is_a_row_the_header_or_counted():
    random = Random(0)
    makers = [
        lambda: str(random.randint(1, 5)),
        lambda: str(random.randint(0, 5000)),
        lambda: f"{random.gauss(0, 9):.2f}",
        lambda: random.choice(["red", "# 2", "% fat", "New York", ""]),
    ]
    for _ in range(300):
        kinds = [*random.choices(makers, k=random.randint(1, 5)), makers[2]]
        rows = [[make() for make in kinds] for _ in range(random.randint(3, 30))]
        titles = random.choice([[], ["Survey"], ["# a note", "", "Taken in May by post in the north"]])
        header = random.choice([[], [[f"v{at}" for at in range(len(kinds))]]])
        text = "\n".join([*titles, *map(random.choice(",;\t").join, header + rows)])
        reading = reading_of(text)
        found = (len(reading.table), reading.header, reading.skipped)
        assert found == (len(rows), bool(header), sum(map(bool, titles))), text
        again = {name: getattr(reading, name) for name in ("separator", "skip", "header_rows", "decimal")}
        assert reading_of(text, **again).table.equals(reading.table), text

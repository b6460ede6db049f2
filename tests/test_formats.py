"""Compressed and binary files, and the encodings of text."""

import bz2
import gzip
import io
import lzma
import pickle
import tarfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.io import savemat

from clustering.data import archives, binary, limits
from clustering.data.encodings import ENCODINGS
from clustering.data.reading import read, read_table
from clustering.errors import InputError
from clustering.locales import text
from tests.workbooks import workbook, zipped

CSV = b"x,y\n1.5,2\n3,4\n"
MATRIX = np.array([[1.5, 2], [3, 4], [0.1, -7]])
PACKERS = {
    "gzip": gzip.compress,
    "bzip2": bz2.compress,
    "xz": lzma.compress,
    "zip": lambda data: zipped({"a/": "", "a/table.csv": data, "__MACOSX/a/._table.csv": "x"}),
}


def saved(write):
    write(file := io.BytesIO())
    return file.getvalue()


def npy(array):
    return saved(lambda file: np.save(file, array))


def mat(**variables):
    return saved(lambda file: savemat(file, variables, do_compression=True))


def refusal(work, *arguments, **options):
    with pytest.raises(InputError) as caught:
        work(*arguments, **options)
    return caught.value.key.removeprefix("reading.")


@pytest.mark.parametrize("pack", PACKERS.values(), ids=PACKERS)
def test_a_compressed_table_is_read_within_the_limit(pack, monkeypatch):
    assert read_table(pack(CSV)).equals(read_table(CSV))
    assert refusal(read, pack(CSV)[:-9]) == "damaged"
    for module in (archives, limits):
        monkeypatch.setattr(module, "MAX_BYTES", 1000)
    assert refusal(read, pack(CSV * 100)) == "too_many_bytes"


def test_archives():
    def tar(file):
        with tarfile.open(fileobj=file, mode="w:gz") as archive:
            archive.addfile(tarfile.TarInfo("table.csv"))

    assert read_table(zipped({"book.xlsx": workbook(one={"A1": 5, "B1": 6})})).shape == (1, 2)
    assert refusal(read, zipped({"a.csv": CSV, "b.csv": CSV})) == "many_files"
    assert refusal(read, saved(tar)) == "not_a_table"


def test_parquet():
    table = pd.DataFrame(
        {
            "x": [0.1, np.nan],
            "n": pd.array([None, 2], "Int8"),
            "code": ["007", "012"],
            "kind": pd.Categorical(["1", "2"]),
            "paid": [True, False],
            "day": pd.to_datetime(["2024-01-31", "2024-02-01"]).date,
        },
        index=["Ann", "Bob"],
    )
    found = read_table(saved(table.to_parquet))
    assert found.iloc[1].tolist()[1:] == [2, "012", "2", 0, "2024-02-01", "Bob"]
    assert found.dtypes.astype(str).tolist()[:5] == ["float64", "Int64", "str", "category", "bool"]
    assert found["x"].equals(table["x"].reset_index(drop=True))


def test_npy():
    reading = read(npy(np.asfortranarray(MATRIX).astype(">f8")))
    assert (list(reading.table), reading.header) == (["1", "2"], False)
    assert (reading.table.to_numpy() == MATRIX).all()


def test_mat_gives_its_largest_matrix_or_the_one_named():
    data = mat(note="text", y=[[1], [2], [3]], X=MATRIX, few=sparse.csc_array(np.eye(2)))
    reading = read(data)
    assert (reading.sheet, reading.sheets) == ("X", ("y", "X", "few"))
    assert (reading.table.to_numpy() == MATRIX).all()
    assert [each.to_pylist() for each in binary.read_binary_table(data, "few").grid.columns] == [
        [1, 0],
        [0, 1],
    ]


def test_nothing_is_unpickled(tmp_path):
    class Touch:
        def __reduce__(self):
            return Path.touch, (tmp_path / "touched",)

    assert refusal(read, npy(np.array([Touch()]))) == "pickled"
    assert refusal(read, pickle.dumps(Touch())) == "not_a_table"
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("data", "key"),
    [
        (npy(np.zeros((2, 2, 2))), "no_matrix"),
        (npy(np.zeros((2, 2), complex)), "no_matrix"),
        (npy(np.zeros((2, 2))).replace(b"(2, 2), }     ", b"(2, 222222), }"), "too_many_columns"),
        (npy(np.zeros((2, 2))).replace(b"(2, 2), }       ", b"(999999, 30), } "), "too_many_bytes"),
        (mat(note="text"), "no_matrix"),
        (mat(wide=sparse.csc_array((1_000_000, 100))), "too_many_cells"),
        (b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM", "new_mat"),
        (saved(pd.DataFrame({"x": [[1, 2]]}).to_parquet), "bad_column"),
        (saved(pd.DataFrame({"x": np.zeros(limits.MAX_ROWS + 1, bool)}).to_parquet), "too_many_rows"),
    ],
    ids=range(9),
)
def test_a_binary_file_that_is_no_table_or_too_large_says_so(data, key):
    assert refusal(binary.read_binary_table, data, None) == key


@pytest.mark.parametrize("kind", ["str", "category"])
def test_one_parquet_value_cannot_fill_memory(kind, monkeypatch):
    data = saved(pd.DataFrame({"x": ["a" * 1000] * 5000}, dtype=kind).to_parquet)
    monkeypatch.setattr(limits, "MAX_BYTES", 100_000)
    assert len(data) < 10_000
    assert refusal(binary.read_binary_table, data, None) == "too_many_bytes"


def people(*words):
    return "id,kind,height\n" + "".join(f"{row},{words[row % len(words)]},17{row % 9}\n" for row in range(60))


@pytest.mark.parametrize(
    ("language", "encoding", "words"),
    [
        *[(language, "gb18030", ["男", "女"]) for language in ("en", "zh-CN", "ru")],
        ("en", "gb18030", ["是", "否"]),
        ("ja", "cp932", ["東京", "大阪"]),
        ("ru-RU", "cp1251", ["муж", "жен"]),
        ("zh-TW", "big5hkscs", ["臺北", "高雄"]),
        ("zh-Hant-HK", "big5hkscs", ["男", "女"]),
        ("ko", "cp949", ["서울", "부산"]),
        ("pl", "cp1250", ["Łódź", "Gdańsk"]),
        *[(language, "cp1252", ["Orléans", "Köln"]) for language in ("en", "zh-CN", "nonsense")],
    ],
)
def test_the_language_chooses_the_candidate_encodings(language, encoding, words):
    reading = read(people(*words).encode(encoding), language=language)
    assert (reading.table["kind"][:2].tolist(), reading.encoding) == (words, encoding)


def test_chinese_after_much_ascii():
    data = ("kind,x\n" + "plot,2.5\n" * 40_000 + "男,3\n女,4\n").encode("gbk")
    assert read_table(data)["kind"].iloc[-1] == "女"


def test_the_computers_language_is_the_default(monkeypatch):
    data = people("東京", "さいたま").encode("cp932")
    monkeypatch.setenv("LC_ALL", "ja_JP.UTF-8")
    assert read(data).encoding == "cp932"
    assert read(data, language="en").encoding != "cp932"


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_each_encoding_on_offer_works_and_has_a_label(encoding):
    assert read(CSV.decode().encode(encoding), encoding=encoding).table.shape == (2, 2)
    assert text(f"files.{encoding}", "zh")

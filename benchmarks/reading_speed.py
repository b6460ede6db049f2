"""Reading long and wide files, beside `pandas.read_csv` told how the file is written."""

import io

import numpy as np
import pandas as pd

from benchmarks.timing import best_time, print_table
from clustering.data.reading import read_table
from clustering.data.samples import make_sample

ROWS = 1_000_000
WIDE = (2_500, 2_000)


def compare(name: str, table: pd.DataFrame, separator: str = ",", decimal: str = ".") -> list[str]:
    data = table.to_csv(index=False, sep=separator, decimal=decimal).encode()
    ours, result = best_time(lambda: read_table(data), repeats=3)
    theirs, _ = best_time(lambda: pd.read_csv(io.BytesIO(data), sep=separator, decimal=decimal), repeats=3)
    pd.testing.assert_frame_equal(result, table, check_exact=True)
    return [
        name,
        f"{len(data) / 1e6:.0f}",
        f"{ours * 1e3:.0f}",
        f"{theirs * 1e3:.0f}",
        f"{ours / theirs:.2f}",
    ]


def main() -> None:
    random = np.random.default_rng(0)
    sample = make_sample("blobs", ROWS, noise=0.3, seed=0)
    cases = [
        ("x, y and class", sample),
        ("17-digit numbers", pd.DataFrame(random.normal(size=(ROWS, 2)), columns=["x", "y"])),
        ("With Chinese text", sample.assign(city=random.choice(["北京", "上海", "New York"], ROWS))),
    ]
    rows = [compare(name, table) for name, table in cases]
    rows.append(compare("Semicolons and decimal commas", sample, ";", ","))
    header = ["File", "MB", "read_table (ms)", "pandas (ms)", "Time relative to pandas"]
    print_table(f"Reading {ROWS:,} rows", header, rows)

    names = [f"v{column}" for column in range(WIDE[1])]
    fractions = pd.DataFrame(random.normal(size=WIDE).round(4), columns=names)
    rows = [
        compare("Four decimals", fractions),
        compare("Whole numbers to 255", pd.DataFrame(random.integers(256, size=WIDE), columns=names)),
        compare("One cell in ten empty", fractions.mask(random.random(WIDE) < 0.1)),
        compare("Semicolons and decimal commas", fractions, ";", ","),
    ]
    print_table(f"Reading {WIDE[0]:,} rows of {WIDE[1]:,} columns", header, rows)

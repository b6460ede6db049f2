"""`clustering-explorer run`, from starting the process to the last row written."""

import compileall
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import clustering as cl
from benchmarks.timing import best_time, print_table

OURS = [sys.executable, "-c", "from clustering.cli import main; main()", "run"]
# The script that an analyst would write instead.
PEER = """import sys, pandas as pd
from sklearn.cluster import DBSCAN
table = pd.read_csv(sys.argv[1])
table["cluster"] = DBSCAN(eps=float(sys.argv[2]), min_samples=10, n_jobs=-1).fit_predict(table[["x", "y"]])
table.to_csv(sys.stdout, index=False)
"""


def _output(command: list[str]) -> bytes:
    return subprocess.check_output(command)


def _clusters(output: bytes) -> list[int]:
    return [int(cluster) for cluster in cl.read_table(output)["cluster"]]


def _rows(folder: Path) -> Iterator[list[str]]:
    for size in (1_000, 100_000, 1_000_000):
        file, eps = str(folder / f"{size}.csv"), f"{15 / size**0.5:.6f}"
        cl.load_sample("uniform", size=size, seed=7).to_csv(file, index=False)
        ours = [*OURS, "dbscan", file, "--eps", eps, "--min-pts", "10", "--quiet"]
        our_time, our_output = best_time(partial(_output, ours), 2)
        peer_time, peer_output = best_time(partial(_output, [sys.executable, "-c", PEER, file, eps]), 2)
        same = "yes" if _clusters(our_output) == _clusters(peer_output) else "NO"
        yield [f"{size:,}", f"{our_time:.2f} s", f"{peer_time:.2f} s", f"{peer_time / our_time:.1f}×", same]


def main() -> None:
    compileall.compile_dir(Path(cl.__file__).parent, quiet=1)  # as pip has done for the peers
    with tempfile.TemporaryDirectory() as folder:
        header = ["Rows", "Ours", "pandas and scikit-learn", "Speed-up", "Equal labels"]
        print_table("DBSCAN on a CSV file, from the command line", header, _rows(Path(folder)))

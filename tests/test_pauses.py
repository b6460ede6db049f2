"""Long work comes in pieces, and can be stopped between them."""

from contextvars import Context

import pytest

from clustering.algorithms import pauses
from clustering.catalog import ALGORITHMS
from tests.test_contract import blobs, grid, record, start

CASES = [
    ("agnes", {}),
    ("agnes", {"linkage": "single"}),
    ("agnes", {"linkage": "complete"}),
    ("bisecting_kmeans", {}),
    ("diana", {}),
    ("gaussian_mixture", {}),
    ("kmedoids", {}),
    ("kmedoids", {"method": "alternate"}),
    ("kprototypes", {}),
    ("lvq", {"max_steps": 9}),
    ("mean_shift", {}),
]


@pytest.mark.parametrize(("name", "options"), CASES)
@pytest.mark.parametrize("make", [blobs, grid])
def test_the_size_of_the_pieces_changes_no_step(name, options, make, monkeypatch):
    expected = record(start((ALGORITHMS[name], options), make()))
    monkeypatch.setattr(pauses, "PIECE", 700)
    assert record(start((ALGORITHMS[name], options), make())) == expected


@pytest.mark.parametrize(("name", "options"), CASES)
def test_a_run_can_be_stopped_at_a_pause(name, options):
    def stop():
        raise InterruptedError

    context = Context()
    context.run(pauses.ON_PAUSE.set, stop)
    with pytest.raises(InterruptedError):
        context.run(list, start((ALGORITHMS[name], options), blobs()))

"""Making a source's cloud and suggested settings, through the queue. A class on one sample shares both."""

from clustering.data.cloud import Cloud
from clustering.data.selection import Needs
from clustering.declaration.algorithm import Algorithm
from clustering.errors import InputError
from clustering.job import Job, make_job
from clustering.parameters import Values
from clustering.server.memory import counted
from clustering.server.tasks import compute
from clustering.source import Source

BYTES_PER_ROW = 100  # a cloud's row numbers and places, and the trees and curves that it remembers
COPIES_HELD, COPIES_AT_PEAK = 3, 5  # of its points


def prepare_job(algorithm: Algorithm, source: Source, chosen: Values) -> Job:
    has_problem = cloud_problem(source, algorithm.needs) is not None

    def prepare() -> Job:
        if has_problem:
            return make_job(algorithm, source, chosen)
        with algorithm.without_compiling(source.cloud(algorithm.needs)):
            job = make_job(algorithm, source, chosen)
        _count(job.cloud)
        return job

    memory = _memory(source, COPIES_AT_PEAK - COPIES_HELD)
    return compute(prepare, memory, key=("job", id(algorithm), id(source), repr(chosen)))


def cloud_problem(source: Source, needs: Needs) -> InputError | None:
    """Why the source gives no cloud that meets these needs, if it does not."""

    def prepare() -> InputError | None:
        try:
            _count(source.cloud(needs))
        except InputError as problem:
            return problem.with_traceback(None)
        return None

    if source.has_cloud(needs):
        return None
    return compute(prepare, _memory(source, COPIES_AT_PEAK), ("cloud", id(source), needs), loads_data=True)


def _memory(source: Source, copies: int) -> int:
    return len(source.table) * (BYTES_PER_ROW + copies * 8 * len(source.selection.numbers))


def _count(cloud: Cloud) -> None:
    counted(cloud, BYTES_PER_ROW * len(cloud) + COPIES_HELD * cloud.points.nbytes)

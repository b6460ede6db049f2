"""Whatever makes the picture other than all of the chosen data as it is, said above the plot."""

import numpy as np

from clustering.job import Job
from clustering.views.panels import Sentence

ROWS_LISTED = 12
LOPSIDED = 30  # one column this many times as spread out as another all but decides every distance


def remarks_on(job: Job, chosen_sample: str | None) -> list[Sentence]:
    stands_in = job.source.is_sample and chosen_sample not in (None, job.source.name)
    on_data = [] if job.problem else job.cloud.remember("remarks", None, lambda: _on_data(job))
    return [("player.own_sample", {}), *on_data] if stands_in else on_data


def _on_data(job: Job) -> list[Sentence]:
    cloud, table = job.cloud, job.source.table
    remarks: list[Sentence] = []
    if job.usable_rows < len(table):
        left_out = np.delete(np.arange(1, len(table) + 1), job.source.cloud(job.algorithm.needs).rows)
        rows = ", ".join(map(str, left_out[:ROWS_LISTED])) + (", …" if len(left_out) > ROWS_LISTED else "")
        remarks.append(("player.left_out", {"count": len(left_out), "rows": rows}))
    if cloud.is_sample:
        remarks.append(("player.sampled", {"count": len(cloud), "total": job.usable_rows}))

    variances = cloud.points.var(axis=0)
    if len(cloud.axes) > 2:
        percent = round(100 * cloud.xy.var(axis=0).sum() / variances.sum()) if variances.any() else 100
        remarks.append(("player.projected", {"count": len(cloud.axes), "percent": percent}))
    if cloud.axes and not cloud.scaling and variances.max() > LOPSIDED**2 * variances.min() > 0:
        wide, narrow = (cloud.axes[axis][:40] for axis in (variances.argmax(), variances.argmin()))
        remarks.append(("player.lopsided", {"wide": wide, "narrow": narrow}))
    return remarks

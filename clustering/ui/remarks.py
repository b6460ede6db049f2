"""Whatever makes the picture other than all of the chosen data as it is, said above the plot."""

from functools import reduce

import numpy as np

from clustering.data.roles import Role, column_roles
from clustering.job import Job
from clustering.locales import Sentence

ROWS_LISTED = 8
COLUMNS_LISTED = 4
LONGEST_NAME = 24
LOPSIDED = 30  # one column this many times as spread out as another all but decides every distance


def remarks_on(job: Job, chosen_sample: str | None) -> list[Sentence]:
    stands_in = job.source.is_sample and chosen_sample not in (None, job.source.name)
    on_data = [] if job.problem else job.cloud.remember("remarks", job.columns_used, lambda: _on_data(job))
    return [("player.own_sample", {}), *on_data] if stands_in else on_data


def _on_data(job: Job) -> list[Sentence]:
    return _on_columns(job) + _on_rows(job)


def _on_rows(job: Job) -> list[Sentence]:
    cloud, table = job.cloud, job.source.table
    remarks: list[Sentence] = []
    if job.usable_rows < len(table):
        left_out = np.delete(np.arange(1, len(table) + 1), job.source.cloud(job.algorithm.needs).rows)
        rows = ", ".join(map(str, left_out[:ROWS_LISTED])) + (", …" if len(left_out) > ROWS_LISTED else "")
        remarks.append(("player.left_out", {"count": len(left_out), "rows": rows}))
    if cloud.is_sample:
        remarks.append(("player.sampled", {"count": len(cloud), "total": job.usable_rows}))
    return remarks


def _on_columns(job: Job) -> list[Sentence]:
    cloud = job.cloud
    remarks: list[Sentence] = []
    variances = cloud.points.var(axis=0)
    if len(cloud.axes) > 2:
        percent = round(100 * cloud.xy.var(axis=0).sum() / variances.sum()) if variances.any() else 100
        values = {"count": len(cloud.axes), "percent": percent}
        if cloud.is_from_file:
            scaling: Sentence = (f"player.scaling_{job.source.selection.scaling}", {})
            names = _listed([("player.quoted", {"name": _short(axis)}) for axis in cloud.axes])
            remarks.append(("player.used", values | {"names": names, "scaling": scaling}))
        else:
            remarks.append(("player.projected", values))
    if cloud.is_from_file and (unused := _unused(job)):
        remarks.append(("player.unused", {"names": _listed(unused)}))
    if cloud.axes and not cloud.scaling and variances.max() > LOPSIDED**2 * variances.min() > 0:
        wide, narrow = (cloud.axes[axis][:40] for axis in (variances.argmax(), variances.argmin()))
        remarks.append(("player.lopsided", {"wide": wide, "narrow": narrow}))
    return remarks


def _unused(job: Job) -> list[Sentence]:
    """The columns that are left out, each with what it was taken for. Those of numbers come first."""
    roles, classes = column_roles(job.source.table), job.source.selection.classes
    roles = {name: Role.MEASUREMENT if role is Role.CLASS else role for name, role in roles.items()}
    if classes is not None:
        roles[classes] = Role.CLASS
    used = set(job.columns_used)
    names = [name for name, role in roles.items() if name not in used and role is not Role.EMPTY]
    if job.cloud.is_flat and names == [classes]:
        return []  # not worth a line, which would also move the plot when a first stroke adds a class
    names.sort(key=lambda name: roles[name] is Role.TEXT)
    return [(f"player.unused_{roles[name].value}", {"name": _short(name)}) for name in names]


def _short(name: str) -> str:
    return name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1] + "…"


def _listed(items: list[Sentence]) -> Sentence:
    """The first few, and how many more there are."""
    shown = items if len(items) <= COLUMNS_LISTED else items[: COLUMNS_LISTED - 1]
    listed = reduce(lambda first, second: ("player.pair", {"first": first, "second": second}), shown)
    more = len(items) - len(shown)
    return ("player.and_more", {"names": listed, "count": more}) if more else listed

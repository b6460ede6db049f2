"""A chart of some value by k, whose points can be clicked."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from clustering.locales import Sentence
from clustering.tabs.answers import Figure, Pick
from clustering.timeline.panels import CHART_BLUE, CHART_GREY, CHART_ORANGE, Chart


def k_curve(
    title: Sentence,
    picks: Sequence[Pick],
    most: int,
    now: tuple[int, float | None],
    suggested: int | None,
    is_log: bool = False,
) -> Figure:
    """A ring marks the run on screen, which is off the curve if its start was a worse one."""
    points = {"x": [pick.x for pick in picks], "y": [pick.y for pick in picks]}
    traces = [{**points, "mode": "lines+markers", "marker": {"color": CHART_BLUE, "size": 5}}]
    if now[0] <= most and now[1] is not None:
        ring = {"symbol": "circle-open", "size": 13, "color": CHART_ORANGE, "line": {"width": 2.5}}
        traces.append({"x": [now[0]], "y": [now[1]], "mode": "markers", "marker": ring})
    upright = {
        "type": "line",
        "yref": "paper",
        "y0": 0,
        "y1": 1,
        "line": {"color": CHART_GREY, "dash": "dot"},
    }
    layout = {
        "showlegend": False,
        "xaxis": {
            "range": [0.4, most + 0.6],
            "dtick": 5 if most > 24 else 2 if most > 12 else 1,
            "tickangle": 0,
        },
        "yaxis": _log_axis([pick.y for pick in picks if pick.y]) if is_log and picks else {"nticks": 4},
        "shapes": [{**upright, "x0": suggested, "x1": suggested}] if suggested else [],
    }
    return Figure(Chart(title, traces, layout), picks, height=5.8)


def _log_axis(values: Sequence[float]) -> dict[str, Any]:
    """Plotly's own ticks are too many for so low a chart."""
    ticks = [float(f"{tick:.1g}") for tick in np.geomspace(1.2 * min(values), max(values) / 1.2, 3)]
    return {"type": "log", "tickvals": ticks, "tickformat": "~s" if ticks[0] >= 1 else "~g"}

"""The chart and the summary of an algorithm that goes in rounds, and may be restarted."""

from collections.abc import Sequence

from clustering.locales import Sentence
from clustering.timeline.panels import CHART_BLUE, CHART_GREY, Chart


def rounds_chart(title: Sentence, curves: Sequence[Sequence[tuple[float, float]]], best: int = 1) -> Chart:
    """A curve of (round, value) for each restart. The `best` one, counting from 1, stands out."""
    traces = [
        {
            "x": [round_ for round_, _ in curve],
            "y": [value for _, value in curve],
            "mode": "lines+markers" if len(curve) < 40 else "lines",
            "line": {"color": CHART_BLUE if restart == best else CHART_GREY},
            "zorder": int(restart == best),
        }
        for restart, curve in enumerate(curves, start=1)
    ]
    whole_rounds = {"dtick": 1} if max(curve[-1][0] for curve in curves) <= 10 else {}
    return Chart(title, traces, {"xaxis": whole_rounds, "yaxis": {"rangemode": "tozero"}})


def rounds_taken(count: int, converged: bool) -> Sentence:
    return ("kmeans.rounds" if converged else "kmeans.unconverged", {"count": count})

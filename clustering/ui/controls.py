"""Describes an algorithm's parameters to the player, which shows them as live controls."""

import math
from typing import Any

from clustering.catalog import Algorithm
from clustering.parameters import Choice, Length, Number, Parameter, Values, spell
from clustering.views.cloud import Cloud

SLIDER_REACH = 4  # a length's slider ends at this many times its usual value


def describe_controls(algorithm: Algorithm, cloud: Cloud, values: Values) -> list[dict[str, Any]]:
    return [
        {"name": each.name, "value": spell(values[each.name]), "rare": each.rare}
        | _details(each, cloud, values)
        for each in algorithm.parameters
    ]


def _details(parameter: Parameter, cloud: Cloud, values: Values) -> dict[str, Any]:
    match parameter:
        case Choice():
            return {"options": parameter.options, "picks": parameter.picks}
        case Number(slider=(least, most)):
            return {"slider": {"min": least, "max": most, "step": 1}}
        case Length():
            suggestion = parameter.suggestion(cloud, values)
            step = float(f"1e{math.floor(math.log10(suggestion / 5))}")
            slider = {"min": step, "max": float(f"{SLIDER_REACH * suggestion:.1g}"), "step": step}
            return {"slider": slider, "suggestion": spell(suggestion)}
    return {}

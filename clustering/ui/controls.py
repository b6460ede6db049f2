"""Describes an algorithm's parameters to the player, which shows them as live controls."""

import math
from collections.abc import Iterable
from typing import Any

from clustering.data.cloud import EMPTY, Cloud
from clustering.job import Job
from clustering.parameters import Choice, Length, Number, Parameter, Values, spell


def describe_controls(job: Job) -> list[dict[str, Any]]:
    return describe_parameters(job.algorithm.parameters, job.values, job.cloud)


def describe_parameters(
    parameters: Iterable[Parameter], values: Values, cloud: Cloud = EMPTY
) -> list[dict[str, Any]]:
    return [
        {"name": each.name, "value": spell(values[each.name]), "rare": each.rare}
        | {"shown": each.shown(values), "numeric": isinstance(each, Number | Length)}
        | _details(each, values, cloud)
        for each in parameters
    ]


def _details(parameter: Parameter, values: Values, cloud: Cloud) -> dict[str, Any]:
    match parameter:
        case Choice():
            return {"options": parameter.options, "picks": parameter.picks}
        case Number(slider=(least, most, step)):
            return {"slider": {"min": least, "max": most, "step": step}}
        case Length():
            suggestion = parameter.suggestion(cloud, values)
            step = float(f"1e{math.floor(math.log10(suggestion / 5))}")
            most = float(f"{parameter.reach * suggestion:.1g}")
            slider = {"min": 0 if parameter.may_be_zero else step, "max": most, "step": step}
            return {"slider": slider, "suggestion": spell(suggestion)}
    return {}

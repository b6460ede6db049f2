"""Describes an algorithm's parameters to the player, which shows them as live controls."""

import math
from typing import Any

from clustering.job import Job
from clustering.parameters import Choice, Length, Number, Parameter, spell


def describe_controls(job: Job) -> list[dict[str, Any]]:
    return [
        {"name": each.name, "value": spell(job.values[each.name]), "rare": each.rare}
        | {"shown": each.shown(job.values), "numeric": isinstance(each, Number | Length)}
        | _details(each, job)
        for each in job.algorithm.parameters
    ]


def _details(parameter: Parameter, job: Job) -> dict[str, Any]:
    match parameter:
        case Choice():
            return {"options": parameter.options, "picks": parameter.picks}
        case Number(slider=(least, most, step)):
            return {"slider": {"min": least, "max": most, "step": step}}
        case Length():
            suggestion = parameter.suggestion(job.cloud, job.values)
            step = float(f"1e{math.floor(math.log10(suggestion / 5))}")
            most = float(f"{parameter.reach * suggestion:.1g}")
            slider = {"min": 0 if parameter.may_be_zero else step, "max": most, "step": step}
            return {"slider": slider, "suggestion": spell(suggestion)}
    return {}

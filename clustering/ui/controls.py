"""Describes an algorithm's parameters to the player, which shows them as live controls."""

import math
from collections.abc import Iterable

from clustering.data.cloud import EMPTY, Cloud
from clustering.job import Job
from clustering.parameters import Choice, Length, Number, Parameter, Values, spell
from clustering.ui.protocol import Control


def describe_controls(job: Job) -> list[Control]:
    return describe_parameters(job.algorithm.parameters, job.values, job.cloud)


def describe_parameters(
    parameters: Iterable[Parameter], values: Values, cloud: Cloud = EMPTY
) -> list[Control]:
    return [_control(each, values, cloud) for each in parameters]


def _control(parameter: Parameter, values: Values, cloud: Cloud) -> Control:
    name, numeric = parameter.name, isinstance(parameter, Number | Length)
    control = Control(
        name=name,
        value=spell(values[name]),
        rare=parameter.rare,
        shown=parameter.shown(values),
        numeric=numeric,
    )
    match parameter:
        case Choice():
            control |= {"options": parameter.options, "picks": parameter.picks}
        case Number(slider=(least, most, step)):
            control["slider"] = {"min": least, "max": most, "step": step}
        case Length():
            suggestion = parameter.suggestion(cloud, values)
            step = float(f"1e{math.floor(math.log10(suggestion / 5))}")
            most = float(f"{parameter.reach * suggestion:.1g}")
            control["slider"] = {"min": 0 if parameter.may_be_zero else step, "max": most, "step": step}
            control["suggestion"] = spell(suggestion)
    return control

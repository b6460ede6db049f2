"""Widgets that show the visitor's state. They cannot hold it themselves, as they die with their page."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from clustering.ui.parts import noting_problems
from clustering.ui.session import language, visitor


def bound(name: str, value: object, apply: Callable[[Any], None]) -> dict[str, Any]:
    """Arguments for a widget that shows `value` and hands a change to `apply`.

    `name` must change whenever the options' captions do, since the browser knows an option by its caption.
    """
    key = f"{name}_{language()}"
    st.session_state[key] = value

    def on_change() -> None:
        visitor().problems = []
        with noting_problems():
            apply(st.session_state[key])

    return {"key": key, "on_change": on_change}

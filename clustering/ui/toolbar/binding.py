"""Widgets that show the visitor's state. They cannot hold it themselves, as they die with their page."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import streamlit as st

from clustering.ui.parts import noting_problems
from clustering.ui.session import language, visitor


@dataclass
class _Widget:
    number: int
    value: object  # as the browser has it


def bound(
    name: str, value: object, apply: Callable[[Any], None], clears_problems: bool = True
) -> dict[str, Any]:
    """Arguments for a widget that shows `value` and hands the user's changes to `apply`.

    `name` must change whenever the options' captions do, since the browser knows an option by its caption.
    """
    # A request that is already on its way carries each widget's old value, which Streamlit takes for a
    # change. So a value that the app has changed gets a new widget, and the old one ignores its own value.
    widgets: dict[str, _Widget] = st.session_state.setdefault("widgets", {})
    widget = widgets.setdefault(name, _Widget(0, value))
    if widget.value != value:
        widget = widgets[name] = _Widget(widget.number + 1, value)
    key = f"{name}_{language()}_{widget.number}"
    st.session_state[key] = value

    def on_change() -> None:
        if st.session_state[key] == widget.value:
            return
        widget.value = st.session_state[key]
        if clears_problems:
            visitor().problems = []
        with noting_problems():
            apply(widget.value)

    return {"key": key, "on_change": on_change}

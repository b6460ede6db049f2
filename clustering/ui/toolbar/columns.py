"""The part that each column plays, and scaling."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from clustering.data.scaling import SCALINGS
from clustering.data.selection import Needs
from clustering.declaration.algorithm import DataUse
from clustering.ui.session import language, say, visitor
from clustering.ui.toolbar.binding import bound


def choose_columns(page: DataUse) -> None:
    source = visitor().source(page)
    selection, columns = source.selection, list(source.table.columns)
    # Streamlit keeps a widget's functions, so none of them may hold the source, or it could not be forgotten.
    titles = {column: source.column_title(column, language()) for column in columns}

    def menu(
        label: str, options: Sequence[str], value: object, apply: Callable[[Any], None]
    ) -> dict[str, Any]:
        return {
            "label": say(f"page.{label}"),
            "options": options,
            "format_func": titles.__getitem__,
            "placeholder": say("page.none"),
        } | bound(f"{label}_{hash((*columns, source.has_header))}", value, apply)

    def setting(part: str) -> Callable[[Any], None]:
        def apply(new: Any) -> None:
            changes = {part: tuple(new) if isinstance(new, list) else new}
            if part in ("classes", "categories") and Needs.NUMBERS in page.needs:
                added = set(new) - set(selection.categories) if part == "categories" else {new}
                numbers = tuple(name for name in selection.numbers if name not in added)
                if 2 <= len(numbers) < len(selection.numbers):  # what becomes a label is no longer measured
                    changes["numbers"] = numbers
            visitor().select(page, **changes)

        return apply

    def without_class(options: Sequence[str], chosen: Sequence[str]) -> list[str]:
        """The columns other than the class, so that "Select all" never takes it."""
        return [name for name in options if name != selection.classes or name in chosen]

    def setting_axis(axis: int) -> Callable[[str], None]:
        def apply(column: str) -> None:
            numbers = list(selection.numbers)
            if column not in numbers:
                numbers[axis : axis + 1] = [column]
            elif axis < len(numbers):  # the two swap places
                numbers[numbers.index(column)], numbers[axis] = numbers[axis], column
            setting("numbers")(numbers)

        return apply

    with st.popover(say("page.columns"), key="columns"), st.container(width=400):
        if Needs.NUMBERS in page.needs and selection.numbers:
            axes, more = selection.numbers[:2], list(selection.numbers[2:])
            numeric = list(dict.fromkeys([*source.numeric_columns, *selection.numbers]))
            left, right = st.columns(2)
            left.selectbox(**menu("x", numeric, axes[0], setting_axis(0)))
            y = axes[1] if len(axes) == 2 else None
            right.selectbox(index=0 if y else None, **menu("y", numeric, y, setting_axis(1)))
            others = without_class([name for name in numeric if name not in axes], more)
            st.multiselect(
                **menu("more_numbers", others, more, lambda new: setting("numbers")([*axes, *new]))
            )
        categories = list(selection.categories)
        options = without_class(columns, categories)
        st.multiselect(**menu("category_columns", options, categories, setting("categories")))
        left, right = st.columns(2)
        left.selectbox(index=None, **menu("class_column", columns, selection.classes, setting("classes")))
        right.selectbox(index=None, **menu("name_column", columns, selection.names, setting("names")))


def choose_scaling(page: DataUse) -> None:
    if Needs.NUMBERS not in page.needs:
        return
    scaling = visitor().settings.resolved(visitor().source(page), page.name).selection.scaling
    titles = {name: say(f"page.scaling_{name}") for name in SCALINGS}
    st.selectbox(
        say("page.scaling"),
        titles,
        format_func=titles.__getitem__,
        label_visibility="collapsed",
        width=140,
        **bound("scaling", scaling, lambda new: visitor().select(page, scaling=new)),
    )

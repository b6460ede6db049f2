"""What surrounds each run of the script or of a fragment: progress, refusals, and saving the tab's state."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps

import streamlit as st

from clustering.errors import InputError
from clustering.server.tasks import ON_WAIT, Progress
from clustering.ui.session import language, say, visitor
from clustering.ui.storage import has_new_messages, send_state


class Status:
    """A line over the page while the script waits. Writing it also lets Streamlit interrupt the script."""

    def __init__(self) -> None:
        self._place = st.empty()
        self._is_shown = False

    def show(self, words: str | None) -> None:
        if words:
            self._place.html(f'<p class="status" role="status">{words}</p>')
        else:
            self._place.empty()
        self._is_shown = bool(words)

    @contextmanager
    def of_tasks(self) -> Iterator[None]:
        def report(progress: Progress | None) -> None:
            if progress and progress.seconds:  # a shorter wait needs no words
                self.show(say(f"server.{progress.state}", seconds=progress.seconds))
            elif progress or self._is_shown:
                self.show(None)

        outer = ON_WAIT.set(report)
        try:
            yield
        finally:
            ON_WAIT.reset(outer)


@contextmanager
def page_part(name: str, status: Status) -> Iterator[None]:
    try:
        with status.of_tasks():
            yield
    except InputError as problem:  # the queue has refused some work that the page cannot do without
        st.container(key="problem").text(problem.message(language()))
        with st.container(horizontal=True):
            st.button(say("server.try_again"), type="primary", key=f"again_{name}")
            if st.button(say("server.use_sample"), key=f"sample_{name}"):
                visitor().data = {}
                st.rerun()
    send_state(f"storage_{name}")


def with_status[**Arguments](show: Callable[Arguments, None]) -> Callable[Arguments, None]:
    """For a fragment or a dialog, which Streamlit runs without the rest of the script."""

    @wraps(show)
    def shown(*arguments: Arguments.args, **options: Arguments.kwargs) -> None:
        if has_new_messages():
            st.rerun()
        with page_part(show.__name__.strip("_"), Status()):
            show(*arguments, **options)

    return shown


@contextmanager
def noting_problems() -> Iterator[None]:
    """For a widget's callback, which cannot show anything itself."""
    try:
        yield
    except InputError as problem:
        visitor().problems = [problem.with_traceback(None)]

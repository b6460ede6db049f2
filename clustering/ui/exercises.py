"""The exercise page: a problem from a seed, an answer to check, and a sheet to print."""

import secrets
from collections.abc import Mapping
from functools import partial
from operator import setitem

import pandas as pd
import streamlit as st

from clustering.catalog import ALGORITHMS
from clustering.data.selection import Selection
from clustering.declaration.exercise import Problem
from clustering.parameters import Choice, Number, spell
from clustering.server.tasks import compute
from clustering.source import Source
from clustering.steps import NO_CLUSTER
from clustering.teaching.exercises.marking import find_mistakes
from clustering.teaching.exercises.paper import STYLES, plot_svg, sheet_html, solution_html, statement_html
from clustering.teaching.exercises.problems import EXERCISES, make_problem
from clustering.timeline.wording import spell_out
from clustering.ui.drawing import Drawing
from clustering.ui.links import follow_link
from clustering.ui.page import page_of, show_problem
from clustering.ui.session import language, read_address, say, session, visitor, write_address
from clustering.ui.sessions import Answer
from clustering.ui.toolbar.binding import bound

PAGE = "exercises"
ALGORITHM = Choice("algorithm", options=tuple(EXERCISES))
SEEDS = 1_000_000
SEED = Number("seed", default=1, least=0, most=SEEDS - 1)
CHOICES_WITH_NOISE = (0, 1, 2, NO_CLUSTER)  # ten points make no more than three clusters
MOST_ON_A_SHEET = 12
MOST_ANSWERS = 100  # that are kept


def show_exercises() -> None:
    if query := read_address(PAGE):
        _choose(query)
    settings = visitor().page_values(PAGE, [ALGORITHM, SEED])
    write_address({name: spell(value) for name, value in settings.items()})
    problem = _problem(settings["algorithm"], settings["seed"])

    st.html(STYLES)
    _show_toolbar(problem)
    show_problem()
    question, answer = st.columns(2, gap="medium")
    with answer:
        clusters = _take_answer(problem)
    with question:
        _show_paper(statement_html(problem, language()) + plot_svg(problem, language(), clusters))
    st.space("small")
    with st.expander(say("exercises.solution"), key=f"solution_{problem.algorithm}_{problem.seed}"):
        _show_paper(solution_html(problem, language()))


def _choose(settings: Mapping[str, object]) -> None:
    visitor().problems = []
    visitor().choose_on_page(PAGE, [ALGORITHM, SEED], {name: str(value) for name, value in settings.items()})


def _problem(algorithm: str, seed: int) -> Problem:
    return visitor().cache.get(PAGE, (PAGE, algorithm, seed), lambda: make_problem(algorithm, seed))


def _show_paper(html: str) -> None:
    st.markdown(f'<div class="paper">{html}</div>', unsafe_allow_html=True)  # `st.html` would drop the plot


def _show_toolbar(problem: Problem) -> None:
    def draw_seed() -> None:
        _choose({"seed": secrets.randbelow(SEEDS)})

    titles = {name: say(f"{name}.title") for name in EXERCISES}
    with st.container(key="toolbar", horizontal=True, vertical_alignment="center"):
        st.title(say("exercises.title"), anchor=False, width="content")
        st.segmented_control(
            say("exercises.algorithm"),
            titles,
            format_func=titles.__getitem__,
            required=True,
            label_visibility="collapsed",
            **bound("exercise_algorithm", problem.algorithm, lambda new: _choose({"algorithm": new})),
        )
        st.text(say("player.seed"))
        st.number_input(
            say("player.seed"),
            0,
            SEEDS - 1,
            label_visibility="collapsed",
            width=150,
            **bound("exercise_seed", problem.seed, lambda new: _choose({"seed": new})),
        )
        st.button(say("exercises.another"), icon=":material/casino:", on_click=draw_seed)
        with st.popover(say("exercises.print"), icon=":material/print:"):
            _offer_sheet(problem)


def _offer_sheet(first: Problem) -> None:
    count = st.slider(say("exercises.how_many"), 1, MOST_ON_A_SHEET, 6, key="sheet_count")
    mixed = st.checkbox(say("exercises.mixed"), value=True, key="sheet_mixed")
    names = [first.algorithm, *(name for name in EXERCISES if mixed and name != first.algorithm)]
    chosen_language = language()  # the file is made outside this script run

    def sheet() -> str:
        # Each algorithm counts up from the seed, and so goes through its variants.
        turns = (divmod(index, len(names)) for index in range(count))
        problems = [make_problem(names[name], (first.seed + turn) % SEEDS) for turn, name in turns]
        return sheet_html(problems, chosen_language)

    st.caption(say("exercises.print_help"))
    name = f"exercises-{first.seed}.html"
    st.download_button(
        say("exercises.download"),
        lambda: compute(sheet),
        name,
        "text/html",
        type="primary",
        on_click="ignore",
    )


def _answer_so_far(problem: Problem) -> Answer:
    name, size, answers = f"{problem.algorithm} {problem.seed}", len(problem.points), session().answers
    answer = answers.pop(name, Answer([None] * size, [False] * size))
    answers[name] = answer
    for oldest in list(answers)[:-MOST_ANSWERS]:
        del answers[oldest]
    return answer


def _take_answer(problem: Problem) -> list[int | None]:
    has_core = problem.exercise.has_core
    choices = CHOICES_WITH_NOISE if has_core else range(problem.settings["k"])
    captions = {choice: say("dbscan.noise") if choice == NO_CLUSTER else str(choice) for choice in choices}
    clusters, core = _answer_so_far(problem)
    st.markdown(say("exercises.your_answer"))
    with st.container(gap="xxsmall"):
        for point in range(len(clusters)):
            key, name = f"{problem.algorithm}_{problem.seed}_{point}", say("player.point", number=point + 1)
            with st.container(horizontal=True, vertical_alignment="center", key=f"row_{key}"):
                st.text(name, width=60)
                st.radio(
                    name,
                    captions,
                    index=None,
                    format_func=captions.__getitem__,
                    horizontal=True,
                    label_visibility="collapsed",
                    **bound(f"cluster_{key}", clusters[point], partial(setitem, clusters, point)),
                )
                if has_core:
                    tick = bound(f"core_{key}", core[point], partial(setitem, core, point))
                    st.checkbox(say("dbscan.core"), **tick)

    with st.container(horizontal=True):
        checks = st.button(say("exercises.check"), type="primary")
        if st.button(say("exercises.open"), icon=":material/play_arrow:", help=say("exercises.open_help")):
            _open_in_player(problem)
    if checks and (mistakes := find_mistakes(problem, clusters, core)):
        st.warning(" ".join(spell_out(mistake, language()) for mistake in mistakes))
    elif checks:
        st.success(say("exercises.right"))
    return clusters


def _open_in_player(problem: Problem) -> None:
    table = pd.DataFrame(problem.points, columns=["x", "y"])
    visitor().begin(Drawing(Source(PAGE, table, Selection(("x", "y")), None)))
    query = {name: spell(value) for name, value in problem.settings.items()} | visitor().data
    algorithm = ALGORITHMS[problem.algorithm]
    # Not as the new page's query, which Streamlit would first write into this page's address.
    follow_link(visitor(), algorithm, query)
    st.switch_page(page_of(algorithm))

"""Choosing k: the algorithm's objective and the silhouette over k, and the silhouette plot of this run."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count, takewhile
from typing import NamedTuple

from clustering.errors import InputError
from clustering.insights.answers import Answer, Block, Note, Pick, Question, Tab
from clustering.insights.k_curve import k_curve
from clustering.insights.reruns import Reruns, watched
from clustering.insights.silhouettes import profile_of, silhouette_plot, silhouette_words
from clustering.metrics import Profile
from clustering.tuning.attempts import Outcome, sweep_k
from clustering.tuning.elbow import CLEAR_SILHOUETTE, bic_elbow, cost_elbow, first_trough, widest_gap
from clustering.views.panels import Sentence, Words

MOST_K = 24  # an elbow at 20 shows only if the curve goes on
MOST_ROWS = 100_000  # more would draw the same curves, only later
WORK = 600_000  # coordinates clustered for each k: see `Reruns.seeds`
SECOND_LOOK = 20  # times as much, for the k before a suggestion
MOST_STARTS = 40


@dataclass(frozen=True)
class Measured:
    """The best run found for one k."""

    k: int
    seed: int
    starts: int  # that were tried
    value: float
    silhouette: float | None
    estimated_from: int | None


class Advice(NamedTuple):
    k: int | None
    says: list[Sentence]


def _answer(question: Question) -> Iterator[Answer]:
    reruns, job = Reruns(question, MOST_ROWS), question.job
    most = min(MOST_K, len(job.cloud))
    known: dict[int, Measured] = reruns.remembered("sweep")
    profile = profile_of(job, question.scene.result.labels)

    def curve() -> list[Measured]:
        return [known[k] for k in takewhile(known.__contains__, count(1))]

    def measure(ks: Sequence[int], seeds: range) -> Iterator[Answer]:
        def keep(best: Outcome) -> None:
            found = profile_of(reruns.job, best.labels)
            known[best.k] = Measured(
                best.k, best.seed, len(seeds), best.value, _mean(found), found.estimated_from
            )

        for _ in watched(sweep_k(reruns.attempt, ks, seeds), keep):
            done = len(known)
            says = (
                ("choose_k.trying", {"k": done + 1, "most": most})
                if done < most
                else ("choose_k.checking", {})
            )
            yield Answer([Note([says]), *_figures(reruns, curve(), most, profile)], done / (most + 1))

    with suppress(InputError):  # the run on screen worked, so only k can be at fault: the data allows no more
        yield from measure(range(len(curve()) + 1, most + 1), reruns.seeds(WORK, 1, MOST_STARTS))
    most = len(known)

    # Bad luck at the right k makes the elbow come late, so the k before a suggestion gets more starts.
    seeds = reruns.seeds(SECOND_LOOK * WORK, 3, MOST_STARTS)
    while (advice := _advice(reruns, curve())).k and known[advice.k - 1].starts < len(seeds):
        yield from measure([advice.k - 1], seeds)

    k, says = advice
    use = (("choose_k.use", {"k": k}), reruns.action(k, known[k].seed)) if k else None
    figures = _figures(reruns, curve(), most, profile, k)
    yield Answer([Note(says, use), *figures, _remarks(reruns, curve(), profile)])


def _mean(profile: Profile) -> float | None:
    return None if profile.undefined_because else float(profile.values.mean())


def _advice(reruns: Reruns, curve: Sequence[Measured]) -> Advice:
    """The elbow if it is clear, or else the highest silhouette if that is."""
    name, point_count = reruns.objective.name, len(reruns.job.cloud)
    curve = curve[: point_count // 2 + 1]  # beyond that, clusters are mostly single points
    values = [each.value for each in curve]
    if name == "bic":
        k = bic_elbow(values, point_count)
    else:
        k = widest_gap(values) if name == "height" else cost_elbow(values)
    says: list[Sentence] = [(f"choose_k.{name}_elbow", {"k": k}) if k else ("choose_k.no_elbow", {})]
    if name == "bic" and (trough := first_trough(values)) not in (k, len(values)):
        says.append(("choose_k.trough", {"k": trough}))

    if silhouettes := {each.k: each.silhouette for each in curve if each.silhouette is not None}:
        peak = max(silhouettes, key=silhouettes.__getitem__)
        if k:
            says.append(("choose_k.agrees" if peak == k else "choose_k.differs", {"k": peak}))
        elif silhouettes[peak] > CLEAR_SILHOUETTE:
            return Advice(peak, [*says, ("choose_k.peak", {"k": peak})])
        else:
            says.append(("choose_k.no_peak", {}))
    return Advice(k, says)


def _figures(
    reruns: Reruns, curve: Sequence[Measured], most: int, profile: Profile, suggested: int | None = None
) -> list[Block]:
    name, k = reruns.objective.name, reruns.job.values["k"]
    values, silhouettes = [], []
    for each in curve:
        action = reruns.action(each.k, each.seed)
        values.append(Pick(each.k, each.value, _label(each.k, name, each.value), action))
        if each.silhouette is not None:
            label = _label(each.k, "silhouette", silhouette_words(each.silhouette, each.estimated_from))
            silhouettes.append(Pick(each.k, each.silhouette, label, action))

    now = reruns.value_on_screen
    # On a plain axis the first few values would flatten the rest, elbow and all.
    shown = [value for value in (now, *(each.value for each in curve)) if value is not None]
    is_log = name != "bic" and 0 < 10 * min(shown, default=0) < max(shown)
    key = "choose_k.logarithmic" if is_log else "choose_k.by_k"
    title: Sentence = (key, {"name": (f"choose_k.{name}_name", {})})
    blocks: list[Block] = [k_curve(title, values, most, (k, now), suggested, is_log)]
    if silhouettes:
        estimated = any(each.estimated_from for each in curve)
        title = ("choose_k.silhouettes_estimated" if estimated else "choose_k.silhouettes", {})
        blocks.append(k_curve(title, silhouettes, most, (k, _mean(profile)), suggested))
    return blocks if profile.undefined_because else [*blocks, silhouette_plot(profile)]


def _label(k: int, name: str, value: Words) -> Sentence:
    return ("choose_k.pick", {"k": k, "value": (f"choose_k.{name}", {"value": value})})


def _remarks(reruns: Reruns, curve: Sequence[Measured], profile: Profile) -> Note:
    job, values = reruns.job, [each.value for each in curve]
    how = "choose_k.how_sampled" if reruns.on_sample else "choose_k.how"
    says: list[Sentence] = [(how, {"count": len(job.cloud)})]
    if job.algorithm.reshuffle:
        says.append(("choose_k.starts", {"starts": min(each.starts for each in curve)}))
    if reruns.objective.name == "bic" and min(values) < values[first_trough(values) - 1]:
        says.append(("choose_k.collapse", {}))
    if job.cloud.axes and job.columns_used != job.cloud.axes:
        says.append(("choose_k.numbers_only", {}))
    samples = [profile.estimated_from, *(each.estimated_from for each in curve)]
    if any(samples):
        says.append(("scores.estimated", {"count": min(filter(None, samples))}))
    if profile.undefined_because:
        says += [("choose_k.no_profile", {}), (f"scores.because_{profile.undefined_because}", {})]
    # The slider and this button reach every point of the curve without a pointer.
    best, now = next((each for each in curve if each.k == job.values["k"]), None), reruns.value_on_screen
    if best and now is not None and now - best.value > 1e-6 * abs(now):
        return Note(says, (("choose_k.use_best", {"k": best.k}), reruns.action(best.k, best.seed)))
    return Note(says)


CHOOSE_K = Tab("choose_k", _answer, ("choose_k", "scores"), lambda algorithm: algorithm.objective is not None)

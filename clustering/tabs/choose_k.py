"""Choosing k: the algorithm's objective and the silhouette over k, and the silhouette plot of this run."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from clustering.data.cloud import Cloud
from clustering.errors import InputError
from clustering.locales import Sentence, Words
from clustering.metrics import Profile
from clustering.tabs.answers import Answer, Block, Note, Pick, Question, Tab
from clustering.tabs.k_curve import k_curve
from clustering.tabs.reruns import Reruns, watched
from clustering.tabs.silhouettes import profile_of, silhouette_plot, silhouette_words
from clustering.tuning.attempts import Outcome, sweep_k
from clustering.tuning.elbow import AHEAD, bic_elbow, cost_elbow, first_trough, widest_gap
from clustering.tuning.k import MOST_ROWS, EvenPoints, clear_peak, sweep_ends, telling_ks

WORK = 200_000  # coordinates clustered for each k: see `Reruns.seeds`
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
    reruns, job = Reruns(question, MOST_ROWS, best_start=True), question.job
    known: dict[int, Measured] = reruns.remembered("sweep")  # other visitors' threads may be adding to it
    profile = profile_of(job, question.scene.result.labels)
    usual, _ = ends = sweep_ends(len(reruns.job.cloud))

    def curve(most: int) -> list[Measured]:
        return [known[k] for k in takewhile(known.__contains__, range(1, most + 1))]

    def measure(ks: Iterable[int], seeds: range, most: int) -> Iterator[Answer]:
        def is_wanted(k: int) -> bool:
            return k not in known or known[k].starts < len(seeds)

        def keep(best: Outcome) -> None:
            found = profile_of(reruns.job, best.labels)
            if is_wanted(best.k):
                known[best.k] = Measured(
                    best.k, best.seed, len(seeds), best.value, _mean(found), found.estimated_from
                )

        for _ in watched(sweep_k(reruns.attempt, filter(is_wanted, ks), seeds), keep):
            so_far = curve(most)
            trying: Sentence = ("choose_k.trying", {"k": len(so_far) + 1, "most": most})
            says = trying if len(so_far) < most else ("choose_k.checking", {})
            yield Answer([Note([says]), *_figures(reruns, so_far, most, profile)], len(so_far) / (most + 1))

    for most in dict.fromkeys(ends):
        with suppress(InputError):  # the run on screen worked, so k is at fault: the data allows no more
            yield from measure(range(1, most + 1), reruns.seeds(WORK, 1, MOST_STARTS), most)
        # Bad luck at the right k makes the elbow come late, so the k before it gets more starts.
        seeds = reruns.seeds(SECOND_LOOK * WORK, 3, MOST_STARTS)
        while (elbow := _elbow(reruns, curve(most))) and known[elbow - 1].starts < len(seeds):
            yield from measure([elbow - 1], seeds, most)
        if elbow or _has_stopped_falling(reruns, curve(most)):
            break

    k, says = _advice(reruns, curve(most), elbow)
    shown = curve(most if max(k or 0, job.values["k"]) > usual - AHEAD else usual)
    use = (("choose_k.use", {"k": k}), reruns.action(k, known[k].seed)) if k else None
    figures = _figures(reruns, shown, len(shown), profile, k)
    yield Answer([Note(says, use), *figures, _remarks(reruns, shown, profile)])


def _mean(profile: Profile) -> float | None:
    return None if profile.undefined_because else float(profile.values.mean())


def _even_points(cloud: Cloud) -> EvenPoints:
    return cloud.remember("even_points", None, lambda: EvenPoints(cloud.points))


def _elbow(reruns: Reruns, curve: Sequence[Measured]) -> int | None:
    job, name = reruns.job, reruns.objective.name
    values = [each.value for each in curve[: telling_ks(len(job.cloud))]]
    if name == "bic":
        return bic_elbow(values, len(job.cloud))
    if name == "height":
        return widest_gap(values)
    k = cost_elbow(values)
    if k is None or job.columns_used != job.cloud.axes:  # the silhouette does not see all that the cost does
        return k
    return k if _even_points(job.cloud).score_below(curve[k - 1].silhouette or 0, k) else None


def _has_stopped_falling(reruns: Reruns, curve: Sequence[Measured]) -> bool:
    """Whether BIC has turned upward. Its elbow comes before that, so a longer sweep would find none."""
    values = [each.value for each in curve]
    return reruns.objective.name == "bic" and first_trough(values) <= len(values) - AHEAD


def _advice(reruns: Reruns, curve: Sequence[Measured], k: int | None) -> Advice:
    """The elbow `k` if there is one, or else the highest silhouette if that is clear."""
    name, cloud = reruns.objective.name, reruns.job.cloud
    curve = curve[: telling_ks(len(cloud))]
    values = [each.value for each in curve]
    says: list[Sentence] = [(f"choose_k.{name}_elbow", {"k": k}) if k else ("choose_k.no_elbow", {})]
    if name == "bic" and (trough := first_trough(values)) not in (k, len(values)):
        says.append(("choose_k.trough", {"k": trough}))

    if silhouettes := {each.k: each.silhouette for each in curve if each.silhouette is not None}:
        if k:
            peak = max(silhouettes, key=silhouettes.__getitem__)
            says.append(("choose_k.agrees" if peak == k else "choose_k.differs", {"k": peak}))
        else:
            k = clear_peak(silhouettes, _even_points(cloud))
            says.append(("choose_k.peak", {"k": k}) if k else ("choose_k.no_peak", {}))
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
    if reruns.is_merged:
        says.append(("choose_k.merged", {}))
    elif job.algorithm.reshuffle:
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


CHOOSE_K = Tab("choose_k", _answer, ("choose_k", "scores"))

"""Which statements of the real code each of the player's sentences is about.

A statement is named by a quotation and not by a line number, so edits around it do no harm. One that
no longer fits exactly one statement of its function is reported on the page, and fails a test.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from clustering.algorithms import (
    agnes,
    dbscan,
    diana,
    gaussian_mixture,
    kmeans,
    kmedoids,
    kmodes,
    linkage,
    lvq,
    mean_shift,
    merged_start,
    single_linkage,
    starts,
)
from clustering.algorithms import bisecting_kmeans as bisecting
from clustering.parameters import Values
from clustering.views import distance_steps, vdm_steps


class Quote(NamedTuple):
    sentences: str  # texts' names, between spaces; "*" is a wildcard, and "topic.name" is another topic's
    function: Callable[..., Any]
    statement: str  # any part of it that no other statement of the function has
    only_if: Callable[[Values], bool] = lambda values: True


def _is(name: str, *options: object) -> Callable[[Values], bool]:
    return lambda values: values[name] in options


_SINGLE, _NOT_SINGLE = _is("linkage", "single"), _is("linkage", "average", "complete", "ward")

_MODES = (
    Quote("started", kmodes._best_run, "prototypes = rows.at(chosen)"),
    Quote("kmodes.given", kmodes._best_run, "coding.encode_start("),
    Quote("kmodes.best_kept", kmodes._best_run, "restart, labels, prototypes, end = best"),
    Quote("first_assigned assigned", kmodes._alternate, "nearest_prototype("),
    Quote("settled cut_short", kmodes._alternate, "if changed == 0"),
    Quote("reseeded", kmodes._alternate, "_reseed("),
    Quote("updated", kmodes._alternate, "cluster_modes("),
)

QUOTES: dict[str, tuple[Quote, ...]] = {
    "kmeans": (
        Quote("started_*", kmeans.kmeans, "choose_centers("),
        Quote("best_kept", kmeans.kmeans, "yield BestKept("),
        Quote("first_assigned assigned", kmeans.lloyd, "changed = yield from"),
        Quote("stopped_settled", kmeans.lloyd, "if changed == 0"),
        Quote("reseeded", kmeans.lloyd, "_reseed(members, centers, iteration)"),
        Quote("moved", kmeans.lloyd, "centers = members.clusters.means"),
        Quote("stopped_tolerance", kmeans.lloyd, "if shift < least_shift"),
        Quote("stopped_limit", kmeans.lloyd, "for iteration in"),
        Quote("oversampled", merged_start._try_once, "greedy_plus_plus(", _is("init", "merged")),
        Quote("refined", merged_start._try_once, "run_rounds(sample", _is("init", "merged")),
        Quote("merged", merged_start._try_once, "merge_by_ward(", _is("init", "merged")),
        Quote("first_pick", starts._plus_plus, "rng.integers(", _is("init", "k-means++")),
        Quote("weighted_pick farthest_pick", starts._plus_plus, "_row_at_weight(", _is("init", "k-means++")),
        Quote("first_pick", starts.choose_centers, "row = int(rng.integers(", _is("init", "farthest")),
        Quote("farthest_pick", starts._farthest_first, "farthest_row(", _is("init", "farthest")),
        Quote("evolved", starts._genetic_search, "yield Evolved(", _is("init", "genetic")),
    ),
    "bisecting_kmeans": (
        Quote("gathered", bisecting.bisecting_kmeans, "clusters = [_Cluster("),
        Quote("indivisible", bisecting.bisecting_kmeans, "_is_divisible("),
        Quote("tried", bisecting.bisecting_kmeans, "_try_split("),
        Quote("chosen", bisecting.bisecting_kmeans, "_lowest("),
        Quote("split", bisecting.bisecting_kmeans, "clusters[winner] ="),
        Quote("split", bisecting.bisecting_kmeans, "clusters.append("),
        Quote("done", bisecting.bisecting_kmeans, "return BisectingResult("),
    ),
    "kmedoids": (
        Quote("started_*", kmedoids.kmedoids, "choose_medoids("),
        Quote("first_assigned", kmedoids.kmedoids, "yield Assigned("),
        Quote("swapped", kmedoids._pam, "assignment.swap(", _is("method", "pam")),
        Quote("stopped_pam stopped_limit", kmedoids._pam, "Stopped(index", _is("method", "pam")),
        Quote("moved", kmedoids._alternate, "most_central", _is("method", "alternate")),
        Quote("assigned", kmedoids._alternate, "Assignment(assignment.space", _is("method", "alternate")),
        Quote("stopped_alternate", kmedoids._alternate, "if np.array_equal(", _is("method", "alternate")),
        Quote("stopped_limit", kmedoids._alternate, "Stopped(changed == 0", _is("method", "alternate")),
    ),
    "lvq": (
        Quote("placed_*", lvq.lvq, "_starting_rows("),
        Quote("done", lvq.lvq, "nearest_center("),
        Quote("drawn many", lvq._learn, "for row in drawn"),
        Quote("drawn", lvq._learn, "nearest_to_row("),
        Quote("pulled pushed fenced", lvq._learn, "shift = rate"),
        Quote("pulled pushed fenced", lvq._learn, "shift if agree else -shift"),
        Quote("fenced", lvq._learn, "fence[0, axis]"),
    ),
    "gaussian_mixture": (
        Quote("started", gaussian_mixture.gaussian_mixture, "_round_components("),
        Quote("expected", gaussian_mixture.gaussian_mixture, "yield Expected("),
        Quote("maximized", gaussian_mixture.gaussian_mixture, "_maximize("),
        Quote("converged", gaussian_mixture.gaussian_mixture, "if converged :="),
        Quote("unconverged", gaussian_mixture.gaussian_mixture, "for iteration in"),
        Quote("converged unconverged", gaussian_mixture.gaussian_mixture, "leaders("),
    ),
    "dbscan": (
        Quote("done", dbscan.dbscan, "return DbscanResult("),
        Quote("visit_many", dbscan._visit_all, "for start in starts"),
        Quote("visit_noise", dbscan._visit_all, "mark(start, State.NOISE"),
        Quote("visit_start", dbscan._visit_all, "clusters += 1"),
        Quote("visit_start", dbscan._visit_all, "queue[0], head, searched, tail ="),
        Quote("visit_start visit_core", dbscan._visit_all, "mark(point, State.CORE"),
        Quote("visit_start visit_core", dbscan._visit_all, "claim(tree"),
        Quote("rescues", dbscan._visit_all, "mark(neighbour, State.BORDER"),
        Quote("visit_border", dbscan._visit_all, "mark(point, State.BORDER"),
    ),
    "mean_shift": (
        Quote("seeded*", mean_shift.mean_shift, "_choose_seeds("),
        Quote("shifted_*", mean_shift.mean_shift, "windows.means("),
        Quote("shifted_*", mean_shift.mean_shift, "places[climbing] = means"),
        Quote("at_rest", mean_shift.mean_shift, "if len(climbing) == 0"),
        Quote("merged", mean_shift.mean_shift, ".claim("),
        Quote("assigned", mean_shift.mean_shift, "nearest_center("),
    ),
    "agnes": (
        Quote("ready", agnes.agnes, "clusters = NearestPoints("),
        Quote("hierarchy.cut*", agnes.agnes, "return cut("),
        Quote("closest merged_pair merged_many", linkage._merge_closest, "_closest_pair(", _NOT_SINGLE),
        Quote("merged*", linkage._merge_closest, "_join_centroids(", _NOT_SINGLE),
        Quote("merged*", linkage._merge_closest, "_join_members(", _NOT_SINGLE),
        # Single linkage takes the edges of a minimum spanning tree, shortest first.
        Quote("closest merged_pair merged_many", single_linkage._as_merges, "root_of(parents", _SINGLE),
        Quote("merged*", single_linkage._as_merges, "parents[first] = parents[second]", _SINGLE),
    ),
    "diana": (
        Quote("ready", diana.diana, "clusters = {0:"),
        Quote("chosen", diana.diana, "_first_largest("),
        Quote("split_many", diana.diana, "for merge in"),
        Quote("split split_one_left", diana.diana, "splinter = cluster.rows[inside]"),
        Quote("split split_one_left", diana.diana, "for side, rows in"),
        Quote("hierarchy.cut*", diana.diana, "return cut("),
        Quote("founded", diana._grow_splinter, "moved[:1]"),
        Quote("moved*", diana._move_points, "_first_largest("),
        Quote("moved*", diana._move_points, "inside[point], moved[count]"),
    ),
    "kmodes": _MODES,
    "kprototypes": _MODES,
    "distances": (
        Quote("measured*", distance_steps.distances, "distances_from("),
        Quote("measured*", distance_steps.distances, "inside = lengths"),
        Quote("made_up", vdm_steps.work_out_vdm, "made_up = not"),
        Quote("counted", vdm_steps._tally, "class_counts("),
        Quote("shared", vdm_steps._tally, "class_shares("),
        Quote("compared", vdm_steps.work_out_vdm, "yield Compared("),
        Quote("combined", vdm_steps.work_out_vdm, "yield Combined("),
    ),
}

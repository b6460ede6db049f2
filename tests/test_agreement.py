import numpy as np

from clustering.timeline.agreement import disagreeing, pair_clusters, partner_colors


def test_numbering_makes_no_difference():
    first = np.random.default_rng(0).integers(-1, 30, 500)
    second = np.append(np.random.default_rng(1).permutation(30), -1)[first]
    assert not disagreeing(first, second, pair_clusters(first, second, 30)).any()


def test_the_smaller_part_of_a_split_and_noise_on_one_side_disagree():
    first, second = np.array([0, 0, 0, 1, 1, -1, -1, 1]), np.array([2, 2, 0, 1, 1, -1, 0, -1])
    partners = pair_clusters(first, second, 3)
    assert partners.tolist() == [-1, 1, 0]
    assert np.flatnonzero(disagreeing(first, second, partners)).tolist() == [2, 6, 7]
    assert partner_colors(np.array([0, 5]), partners).tolist() == [1, 5, 0]


def test_a_side_of_nothing_but_noise():
    some, none = np.array([0, 1, -1]), np.full(3, -1)
    assert disagreeing(some, none, pair_clusters(some, none, 0)).tolist() == [True, True, False]
    assert partner_colors(np.empty(0, int), pair_clusters(none, some, 2)).tolist() == [0, 1]

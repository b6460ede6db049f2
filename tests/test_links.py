"""Settings, as links and the controls set them."""

import numpy as np
import pytest

from clustering.algorithms.dbscan.page import DBSCAN
from clustering.algorithms.kmeans.page import KMEANS
from clustering.catalog import PAGES
from clustering.source import DATA_PARAMETERS, UPLOAD
from clustering.teaching.lessons.picture import COLORS, read_colors, spell_colors
from clustering.timeline.colors import COLOR_COUNT, match_colors
from clustering.ui.controls import describe_controls
from clustering.ui.links import exact_link, follow_link, make_link
from clustering.ui.visitor import Visitor
from tests.scenes import upload_of

KILOMETRES = b"easting,northing\n" + b"".join(b"%d,%d\n" % (i * 1000, i % 7 * 1000) for i in range(40))


def arriving(algorithm, **query):
    visitor = Visitor()
    follow_link(visitor, algorithm, query)
    return visitor


def upload(visitor):
    visitor.bring(DBSCAN, upload_of("mine.csv", KILOMETRES))


@pytest.mark.parametrize(
    ("algorithm", "texts"),
    [
        (KMEANS, {"k": "7", "init": "farthest", "tol": "1e-05", "seed": "12"}),
        (KMEANS, {"init": "0.1,-2.5;1700000000.25,3"}),
        (DBSCAN, {"eps": "0.30000000000000004", "order": "7"}),
        (DBSCAN, {"min_pts": "25"}),
    ],
)
def test_a_link_restores_what_was_on_screen(algorithm, texts):
    sender = Visitor(data={"sample": "moons", "size": 200})
    sender.job(algorithm)
    sender.choose(algorithm, texts)
    receiver = arriving(algorithm, **make_link(sender, sender.job(algorithm)))
    assert sender.problems == receiver.problems == []
    assert receiver.job(algorithm).values == sender.job(algorithm).values
    assert receiver.source(algorithm).table.equals(sender.source(algorithm).table)


@pytest.mark.parametrize("silly", ["abc", "-3", "nan", "-inf", "-" + "9" * 5000, "1,2;3", "<b>"])
@pytest.mark.parametrize("algorithm", PAGES.values(), ids=PAGES)
def test_a_silly_value_is_named_and_changes_nothing(algorithm, silly):
    for parameter in (*algorithm.parameters, *DATA_PARAMETERS):
        visitor = arriving(algorithm, **{parameter.name: silly})
        (problem,) = visitor.problems
        assert parameter.name in str(problem)
        assert len(str(problem)) < 250
        assert make_link(visitor, visitor.job(algorithm)) == make_link(Visitor(), Visitor().job(algorithm))


def test_a_links_columns_can_suit_a_sample_to_a_page():
    visitor = arriving(PAGES["kmodes"], sample="iris", categories="species")
    assert (visitor.problems, len(visitor.job(PAGES["kmodes"]).cloud)) == ([], 150)


def test_an_unescaped_plus_still_means_kmeans_plus_plus():
    visitor = arriving(KMEANS, init="k-means  ")
    assert (visitor.problems, visitor.settings.slots["kmeans"]) == ([], {"init": "k-means++"})


def test_placed_centres_set_k_unless_the_link_does():
    assert arriving(KMEANS, init="0,0;1,1").job(KMEANS).values["k"] == 2
    assert arriving(KMEANS, init="0,0;1,1", k="3").job(KMEANS).values["k"] == 3


def test_eps_follows_the_data_only_until_someone_sets_it():
    undecided, decided = Visitor(), arriving(DBSCAN, eps="0.25")
    assert undecided.job(DBSCAN).values["eps"] < 1
    for visitor in (undecided, decided):
        upload(visitor)
    assert 1000 < undecided.job(DBSCAN).values["eps"] < 10_000
    assert decided.job(DBSCAN).values["eps"] == 0.25
    slider = describe_controls(decided.job(DBSCAN))[0]["slider"]
    assert slider["min"] < 1000 < 10_000 <= slider["max"]


def test_moving_min_pts_leaves_eps_alone():
    visitor = Visitor()
    eps = visitor.job(DBSCAN).values["eps"]
    visitor.choose(DBSCAN, {"min_pts": "30"})
    assert visitor.job(DBSCAN).values["eps"] == eps


def test_a_link_to_an_upload_says_that_it_holds_no_data():
    visitor = arriving(DBSCAN, sample=UPLOAD, eps="2")
    assert "Upload the file again" in str(visitor.problems[0])
    assert visitor.job(DBSCAN).values["eps"] == 2


@pytest.mark.parametrize("huge", ["", "inf", "1e999", "9" * 5000])
def test_an_empty_or_endless_number_is_refused(huge):
    assert len(arriving(DBSCAN, eps=huge, min_pts=huge, size=huge, noise=huge).problems) == 4


def test_a_length_that_is_all_but_zero_is_refused():
    assert len(arriving(PAGES["mean_shift"], size="1", bandwidth="5e-324").problems) == 1


def test_picks_hold_only_for_the_data_that_they_were_made_on():
    visitor = arriving(DBSCAN, **DBSCAN.textbook)
    upload(visitor)
    assert visitor.job(DBSCAN).values["order"] == "rows"
    visitor.choose_data(DBSCAN, sample="watermelon")
    assert visitor.job(DBSCAN).values["order"] == (7, 2, 28, 23)


@pytest.mark.parametrize("count", [1, 5, 12, 13, 300, 20_000])
def test_colours_are_spelt_exactly_and_briefly(count):
    random = np.random.default_rng(count)
    labels = np.concatenate([np.arange(count), random.integers(count, size=3 * count)])
    colors = match_colors(labels, random.integers(COLOR_COUNT, size=len(labels)))
    text = COLORS.parse(spell_colors(colors))
    assert read_colors(text, count).tolist() == colors.tolist()
    assert len(text) <= min(count, 1000)
    assert spell_colors(read_colors(text, count + 1)) == ""  # as when someone edits k in the address


@pytest.mark.parametrize("name", ["colors", "zoom"])
@pytest.mark.parametrize(
    "silly", ["<b>", "0,1,0", "1,0,0,1", "0,inf,0,1", "nan,1,0,1", "٣", "9" * 60_000], ids=range(7)
)
def test_silly_colours_and_zooms_are_named(name, silly):
    (problem,) = arriving(KMEANS, **{name: silly}).problems
    assert name in str(problem)


def test_the_address_names_only_chosen_data_and_a_shared_link_what_is_shown():
    agnes, kmodes = PAGES["agnes"], PAGES["kmodes"]
    visitor = Visitor()
    for page in PAGES.values():
        assert make_link(visitor, visitor.job(page)) == {}
    assert exact_link(visitor, visitor.job(agnes))["size"] == "12"
    visitor = arriving(agnes, size="500")
    assert make_link(visitor, visitor.job(agnes)) == {"size": "500"}
    visitor = arriving(kmodes, sample="moons")  # which has no categories, so the page shows its own sample
    assert make_link(visitor, visitor.job(kmodes)) == {"sample": "moons"}
    assert exact_link(visitor, visitor.job(kmodes))["sample"] == kmodes.opens_on["sample"]


def test_picks_still_belong_to_their_data_after_a_reload():
    visitor = Visitor()
    visitor.choose(KMEANS, {"init": "0,0;1,1"}, on=visitor.source(KMEANS))
    reloaded = arriving(KMEANS, **make_link(visitor, visitor.job(KMEANS)))
    assert reloaded.job(KMEANS).values["init"] == ((0, 0), (1, 1))
    reloaded.choose_data(KMEANS, sample="moons")
    assert isinstance(reloaded.job(KMEANS).values["init"], str)


def test_reading_a_file_again_keeps_its_columns_and_scaling():
    visitor = Visitor()
    upload(visitor)
    visitor.select(DBSCAN, numbers=("northing", "easting"), scaling="zscore")
    chosen = visitor.upload.selection
    visitor.bring(DBSCAN, visitor.loaded.corrected({"encoding": "cp1252"}))
    assert visitor.loaded.reading.encoding == "cp1252"
    assert visitor.upload.selection == chosen

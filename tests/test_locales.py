import re
import tomllib
from collections import defaultdict
from pathlib import Path

import pytest

import clustering.locales
from clustering.catalog import PAGES
from clustering.locales import LANGUAGES, fill, text, topics
from clustering.parameters import Choice

FOLDER = Path(clustering.locales.__file__).parent
TOPICS = topics()


@pytest.mark.parametrize("topic", TOPICS)
def test_both_languages_have_every_text_with_the_same_placeholders(topic):
    for name, entry in TOPICS[topic].items():
        assert entry.keys() == LANGUAGES.keys(), name
        english, chinese = (set(re.findall(r"\{(\w+)", entry[language])) for language in LANGUAGES)
        assert english == chinese, name


def test_every_text_that_the_code_names_exists():
    sources = [*FOLDER.parent.rglob("*.py"), *FOLDER.parent.rglob("*.js")]
    code = "".join(path.read_text(encoding="utf-8") for path in sources)
    named = set(re.findall(rf'(?<!get_option\()"({"|".join(TOPICS)})\.(?!(?:css|js|toml)")(\w+)"', code))
    assert len(named) > 50
    assert {(topic, name) for topic, name in named if name not in TOPICS[topic]} == set()


@pytest.mark.parametrize("algorithm", PAGES.values(), ids=PAGES)
def test_every_setting_has_a_label_and_the_pseudocode_lines_match(algorithm):
    choices = [each for each in algorithm.parameters if isinstance(each, Choice)]
    needed = {each.name for each in algorithm.parameters} | {"title", "idea"}
    needed |= {f"{each.name}_{option}" for each in choices for option in each.options}
    assert needed <= TOPICS[algorithm.name].keys() | TOPICS["player"].keys()
    english, chinese = (
        re.findall("(?m)^ *", text(f"{algorithm.name}.code", language)) for language in LANGUAGES
    )
    assert english == chinese


def test_no_two_files_define_one_text():
    tables = [{path.stem: tomllib.loads(path.read_text(encoding="utf-8"))} for path in FOLDER.glob("*.toml")]
    tables += [tomllib.loads(path.read_text(encoding="utf-8")) for path in FOLDER.parent.rglob("text.toml")]
    defined = sum(len(entries) for each in tables for entries in each.values())
    assert defined == sum(map(len, TOPICS.values()))


@pytest.mark.parametrize("language", LANGUAGES)
def test_python_fills_every_placeholder_of_every_text(language):
    for topic, entries in TOPICS.items():
        for name in entries:
            filled = fill(f"{topic}.{name}", language, defaultdict(lambda: 2))
            assert not re.search(r"\{[a-z_]+[:!|}]", filled), (topic, name)


def test_a_word_agrees_with_its_number():
    said = [fill("kmeans.rounds", "en", {"count": count}) for count in (1, 1200)]
    assert said == ["1 round", "1,200 rounds"]

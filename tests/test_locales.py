import re
import tomllib
from pathlib import Path

import pytest

import clustering.locales
from clustering.catalog import PAGES
from clustering.locales import LANGUAGES, text
from clustering.parameters import Choice

FOLDER = Path(clustering.locales.__file__).parent
TOPICS = {path.stem: tomllib.loads(path.read_text(encoding="utf-8")) for path in FOLDER.glob("*.toml")}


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

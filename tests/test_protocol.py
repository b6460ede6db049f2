"""Python's records and the player's `message.d.ts` declare the same fields, with the same types."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import is_dataclass
from types import NoneType
from typing import Any, Literal, TypeAliasType, Union, get_args, get_origin, get_type_hints, is_typeddict

import pytest

from clustering.arrays import Floats, Integers
from clustering.locales import Sentence, Words
from clustering.server.files import File
from clustering.tabs.answers import Answer
from clustering.tabs.predict import Quiz
from clustering.teaching.lessons.picture import Zoom
from clustering.timeline.figures import Figure, Picture, Shot
from clustering.timeline.layers import Kind, Layer
from clustering.timeline.timeline import PackedLayer
from clustering.ui.offline_page import PLAYER
from clustering.ui.protocol import Message, Request

NAMED = {
    **{str: "string", int: "number", float: "number", bool: "boolean", NoneType: "null", Any: "unknown"},
    **{Floats: "Floats", Integers: "Integers", Sentence: "Sentence", Words: "Words", Zoom: "Zoom"},
    **{File: "File", Layer: "Layer", PackedLayer: "Layer"},
}
# These travel as the dictionary that their `describe` gives.
DESCRIBED = {
    "Layer": Layer("spots"),
    "PackedFigure": Figure(("", {}), []),
    "Shot": Shot(),
    "Picture": Picture(bytes),
}


def declared():
    """Each interface's fields and their types. An optional field's name ends with "?"."""
    source, interfaces = (PLAYER / "message.d.ts").read_text(encoding="utf-8"), {}
    for name, base, body in re.findall(r"interface (\w+)(?: extends (\w+))? \{(.*?)\}", source, re.DOTALL):
        own = dict(field.strip().split(": ", 1) for field in body.split(";") if field.strip())
        interfaces[name] = (base, own)
    return {name: (interfaces[base][1] if base else {}) | own for name, (base, own) in interfaces.items()}


def spelt(hint, records):
    """A type in TypeScript's spelling. Each record that it holds is added to `records`."""
    origin, parts = get_origin(hint), get_args(hint)
    if hint in NAMED:
        return NAMED[hint]
    if isinstance(hint, TypeAliasType):
        return hint.__name__
    if origin is Literal:
        return " | ".join(f'"{part}"' for part in parts)
    if origin is Union:
        if set(get_args(Words)) <= set(parts):
            parts = [Words if part in get_args(Words) else part for part in parts]
        return " | ".join(dict.fromkeys(spelt(part, records) for part in parts))
    if origin in (dict, Mapping):
        return f"Record<string, {spelt(parts[1], records)}>"
    if origin in (list, Sequence) or ... in parts:
        item = spelt(parts[0], records)
        return f"({item})[]" if " | " in item else f"{item}[]"
    if origin is tuple:
        return f"[{', '.join(spelt(part, records) for part in parts)}]"
    assert is_typeddict(hint) or is_dataclass(hint), f"{hint} has no spelling in TypeScript"
    optional = getattr(hint, "__optional_keys__", ())
    fields = {
        name + "?" * (name in optional): spelt(each, records) for name, each in get_type_hints(hint).items()
    }
    if isinstance(kind := getattr(hint, "kind", None), str):  # it tells the members of a union apart
        fields["kind"] = f'"{kind}"'
    assert records.setdefault(hint.__name__, fields) == fields, f"two records are named {hint.__name__}"
    return hint.__name__


DECLARED, RECORDS = declared(), {}
for root in (Message, Request, Answer, Quiz):
    spelt(root, RECORDS)


@pytest.mark.parametrize("name", RECORDS)
def test_a_record_is_declared_as_python_has_it(name):
    assert DECLARED.get(name) == RECORDS[name]


@pytest.mark.parametrize("name", DESCRIBED)
def test_a_described_object_has_the_declared_fields(name):
    assert DECLARED[name].keys() == DESCRIBED[name].describe().keys()


def test_the_kinds_of_layer_are_the_same():
    assert DECLARED["Layer"]["kind"] == spelt(Kind, {})


def test_nothing_else_is_declared():
    assert DECLARED.keys() - RECORDS.keys() - DESCRIBED.keys() == {"PackedTimeline"}  # a scene's base

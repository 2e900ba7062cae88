"""A recipe that was written for the first release must mean the same in every later one."""

import json
import tomllib
from dataclasses import fields
from pathlib import Path
from typing import Literal, get_args, get_origin

import pytest

import tenfold
from tenfold.preparation import Convert, Join, Recipe, Sample
from tenfold.preparation.catalog import STEPS, step_class

FOLDER = Path(__file__).parent / "first_release"
RECIPE, LINES = FOLDER / "every_step.toml", FOLDER / "lines.csv"


def outcome(step, target):
    """The names, the number of rows, and the cells of each column that is new or has changed."""
    before, after = tenfold.read(LINES), tenfold.prepare(LINES, recipe=Recipe([step], target))
    # NumPy does not promise the same random numbers in every release.
    made = [] if isinstance(step, Sample) else [c for c in after if not is_in(c, before)]
    cells = {c.name: (c.round(4) if c.dtype.is_float() else c).to_list() for c in made}
    return json.loads(json.dumps([step.word(), after.columns, after.height, cells], default=str))


def is_in(column, table):
    return column.name in table and column.equals(table[column.name])


def choices(hint):
    if get_origin(hint) is Literal:
        return set(get_args(hint))
    return {choice for part in get_args(hint) for choice in choices(part)}


def test_each_step_gives_what_it_gave():
    recipe, expected = Recipe.read(RECIPE), (FOLDER / "expected.jsonl").read_text().splitlines()
    for step, line in zip(recipe.steps, expected, strict=True):
        assert outcome(step, recipe.target) == json.loads(line), step


@pytest.mark.parametrize("word", STEPS)
def test_the_sample_has_every_key_and_choice(word):
    steps = [each for each in tomllib.loads(RECIPE.read_text())["step"] if each["do"] == word]
    for key in fields(step_class(word)):
        given = [each[key.name] for each in steps if key.name in each]
        assert given, key.name
        assert {choice for choice in choices(key.type) if repr(choice) not in repr(given)} == set()


@pytest.mark.parametrize(
    "units",
    [
        "m mm cm km in ft yd mi",
        "kg mg g t oz lb",
        "l ml us_gal uk_gal",
        "s min h day week",
        "celsius fahrenheit kelvin",
    ],
)
def test_units_keep_their_names(units):
    first, *others = units.split()
    assert [Convert(columns="x", unit=first, to=other).to for other in others] == others


def test_keys_for_reading_other_formats_keep_their_names():
    reading = {"table": "crm", "sheet": "2024", "visit_timeout": 15}
    assert Join(source="crm.xlsx", on="id", reading=reading).links[0].reading == reading

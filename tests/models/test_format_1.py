"""Files of format 1 must score the same in every release. Never remake a sample to pass."""

import io
import json
import re
import runpy
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Literal, get_args, get_origin

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import tenfold
from tenfold.models.file import VERSION, load_data
from tenfold.models.schema import Column
from tenfold.models.stored import saved_fields

ROOT = Path(__file__).resolve().parents[2]
FOLDER = Path(__file__).with_name("format_1")
SAMPLES = sorted(FOLDER.glob("*.tenfold"))
MAKER = runpy.run_path(str(FOLDER / "make.py"))
FIELDS = json.loads((FOLDER / "fields.json").read_text())


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.stem)
def test_a_kept_sample_gives_what_it_gave(path):
    found = pl.read_csv(io.StringIO(MAKER["applied"](path).write_csv()))
    # Only the last digits may differ, as processors add in different orders.
    expected = pl.read_csv(path.with_suffix(".expected.csv"))
    assert_frame_equal(found, expected, rel_tol=1e-9, abs_tol=1e-11)


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.stem)
def test_a_kept_model_gives_reasons_and_is_monitored(path):
    fitted, (table, sources) = load_data(path), MAKER["inputs"](path)
    if isinstance(fitted, tenfold.Model):
        assert fitted.score(table, sources=sources, reasons=1)["reason_1"].count()
        # "overseas" is no class of the model that predicts the region.
        where = "region <> 'overseas'" if fitted.target.name == "region" else None
        drift = tenfold.monitor(fitted, table, sources=sources, where=where).drift
        assert set(drift["column"]) == set(fitted.features)


def parts_of(value):
    if is_dataclass(value):
        yield value
        value = tuple(getattr(value, each.name) for each in fields(value))
    for each in value if isinstance(value, tuple) else ():
        yield from parts_of(each)


def choices_of(hint):
    if get_origin(hint) is Literal:
        return set(get_args(hint))
    return set().union(*map(choices_of, get_args(hint)))


@pytest.fixture(scope="module")
def parts():
    return list(parts_of(tuple(map(load_data, SAMPLES))))


def test_the_samples_hold_every_type_and_choice(parts):
    assert {type(each).__name__ for each in parts} == set(FIELDS)
    wanted, held = set(), set()
    for part in parts:
        for name, hint in saved_fields(type(part).__name__).items():
            if choices := {False, True} if hint is bool else choices_of(hint):
                # A link is the same in every form.
                owner, value = name if name == "link" else (type(part), name), getattr(part, name)
                wanted |= {(owner, each) for each in choices}
                held |= {(owner, each) for each in (value if type(value) is tuple else [value])}
    assert wanted - held == {((Column, "kind"), "text")}


def test_the_samples_hold_every_style(parts):
    styles = {key for each in parts if isinstance(each, Column) for key in each.style}
    assert styles == {"decimal", "date_order", "date_format", "true", "false", "range"}


def test_saved_fields_change_only_with_the_version():
    kept = json.loads((FOLDER.with_name(f"format_{VERSION}") / "fields.json").read_text())
    assert MAKER["field_lists"]() == kept, "raise VERSION, keep reading the old, and add samples"


def test_the_manual_lists_every_field():
    page = (ROOT / "docs" / "model-file.md").read_text(encoding="utf-8")
    rows = dict(re.findall(r"^\| `([A-Z]\w+)` \|(.*)$", page, re.MULTILINE))
    assert rows.keys() == FIELDS.keys()
    assert [(t, f) for t, names in FIELDS.items() for f in names if f"`{f}`" not in rows[t]] == []
